//! Playing a strategy: remembering what a choice may ask about.

use oddsmith_core::{Diagnostic, Result, Span, Value};
use rustc_hash::FxHashMap;

use crate::code::{Origin, Part};
use crate::strategy::Strategy;

/// The last value of every expression, variable and loop. It remembers nothing when there is no strategy.
#[derive(Default)]
pub struct Player<'s> {
    strategy: Option<&'s Strategy>,
    /// Which call, and which pass of a loop with outputs, is being played.
    pub context: u64,
    seen: FxHashMap<Origin, Value>,
}

impl<'s> Player<'s> {
    pub fn new(strategy: Option<&'s Strategy>) -> Self {
        Self { strategy, ..Self::default() }
    }

    pub fn is_playing(&self) -> bool {
        self.strategy.is_some()
    }

    pub fn origin(&self, span: Span, part: Part) -> Origin {
        Origin { context: self.context, span, part }
    }

    #[inline]
    pub fn see(&mut self, origin: Origin, value: impl FnOnce() -> Option<Value>) {
        if let Some(value) = self.is_playing().then(value).flatten() {
            self.seen.insert(origin, value);
        }
    }

    #[inline]
    pub fn see_here(&mut self, span: Span, part: Part, value: impl FnOnce() -> Option<Value>) {
        self.see(self.origin(span, part), value);
    }

    pub fn choose(&self, options: &[Value], span: Span) -> Result<Value> {
        let strategy =
            self.strategy.ok_or_else(|| Diagnostic::error("there is no strategy for this choice"))?;
        let option = strategy.play(self.context, span, |origin| self.seen.get(origin).cloned())?;
        options.get(option).cloned().ok_or_else(|| Diagnostic::error("there is nothing to choose from"))
    }
}
