//! Running routines as models of the engine.

mod compile;
mod heap;
mod lists;
mod machine;
pub mod operations;
mod pools;
mod rolls;

use std::rc::Rc;

use oddsmith_engine::chain::{self, Place};
use oddsmith_engine::dice::Odds;
use oddsmith_engine::{Distribution, Hold, Interval, Rational, Result, Span, Value, Work};
use rustc_hash::FxHashMap;

use crate::code::{Reg, RollKind, Routine, RoutineId};
use crate::optimize::facts::Inference;
use crate::optimize::optimize;
pub use compile::Compiled;
use heap::Heap;
use machine::Machine;

/// A roll's kind and arguments, and how deeply its tail was listed.
type RollKey = (RollKind, Vec<Value>, Option<(Option<Rational>, u64)>);

/// What all the routines of one program share.
pub struct World<'a> {
    work: &'a Work,
    text: &'a str,
    inference: Inference<'a>,
    heap: Heap,
    compiled: Vec<Option<Rc<Compiled>>>,
    known: FxHashMap<RollKey, Rc<Odds>>,
    hold: Hold,
}

impl<'a> World<'a> {
    pub fn new(routines: &'a [Routine], text: &'a str, work: &'a Work) -> Self {
        Self {
            work,
            text,
            inference: Inference::new(routines),
            heap: Heap::new(&work.budget),
            compiled: vec![None; routines.len()],
            known: FxHashMap::default(),
            hold: work.budget.hold("the outcomes of this program's rolls"),
        }
    }

    pub fn compile(&mut self, routine: Routine) -> Result<Rc<Compiled>> {
        let draft = optimize(routine, &mut self.inference);
        self.work.budget.check()?;
        compile::compile(&draft, &mut self.heap).map(Rc::new)
    }

    fn compiled(&mut self, id: RoutineId) -> Result<Rc<Compiled>> {
        if let Some(compiled) = &self.compiled[id] {
            return Ok(compiled.clone());
        }
        let compiled = self.compile(self.inference.routines[id].clone())?;
        Ok(self.compiled[id].insert(compiled).clone())
    }

    /// The distribution of each output of a routine that takes no arguments.
    pub fn solve(&mut self, compiled: Rc<Compiled>) -> Result<Vec<Distribution>> {
        let work = self.work;
        chain::solve(&mut Machine::new(self, compiled, &[])?, work)
    }

    /// The odds of the one output of a routine that takes no arguments.
    pub fn roll(&mut self, compiled: Rc<Compiled>) -> Result<Odds> {
        let work = self.work;
        chain::roll(&mut Machine::new(self, compiled, &[])?, work)
    }

    /// The text of a short expression. A function's body that `--set` replaced has none.
    fn written(&self, span: Span) -> Option<&str> {
        self.text
            .get(span.start..span.end)
            .filter(|text| !text.is_empty() && text.len() <= 60 && !text.contains(['\n', '{']))
    }
}

impl Compiled {
    /// The registers that the states in loops hold, each with the bounds that it is clamped to.
    pub fn carried(&self) -> Vec<(Reg, Option<&Interval>)> {
        let in_loops = self
            .layouts
            .iter()
            .zip(&self.places)
            .filter(|(_, place)| matches!(place, Place::Loop | Place::Pause));
        let mut carried = Vec::new();
        for (layout, _) in in_loops {
            let clamp =
                |at: usize| layout.clamps.iter().find(|(own, _)| *own == at).map(|(_, bounds)| bounds);
            carried.extend(layout.regs.iter().enumerate().map(|(at, &reg)| (reg, clamp(at))));
        }
        carried
    }
}
