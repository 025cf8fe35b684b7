//! What the interpreter tells the engine of its choices.

use oddsmith_core::Result;
use oddsmith_engine::chain::{Carried, Mdp, Transitions, Word};
use oddsmith_ir::operations::lists::items;

use super::Machine;
use crate::run::compile::Code;
use crate::run::layout::Projection;

impl Mdp for Machine<'_, '_> {
    fn take(&mut self, state: &[Word], option: usize, transitions: &mut Transitions) -> Result<()> {
        self.only_option = Some(option);
        let outcome = self.follow(state, transitions);
        self.only_option = None;
        outcome
    }

    fn is_same_option(&self, state: &[Word], [a, b]: [usize; 2]) -> bool {
        let start = self.compiled.layouts[state[0] as usize].resume as usize;
        let Code::Choose(_, options) = self.compiled.code[start] else { return a == b };
        items(&self.held(state, options)).is_ok_and(|options| options[a] == options[b])
    }

    fn observe(&mut self, state: &[Word], observed: &mut Vec<Word>) -> Result<()> {
        let compiled = self.compiled.clone();
        let Some(Projection { location, seen }) = &compiled.layouts[state[0] as usize].observation else {
            observed.extend_from_slice(state);
            return Ok(());
        };
        observed.push(*location);
        for (at, clamp) in seen {
            let word = state[at + 1];
            observed.push(match clamp {
                Some(clamp) if !clamp.surely_keeps(word) => self.clamped(word, clamp)?,
                _ => word,
            });
        }
        Ok(())
    }

    fn follow_frame(
        &mut self,
        state: &[Word],
        frame: &[usize],
        is_short: bool,
        transitions: &mut Transitions,
    ) -> Result<Option<Carried>> {
        if !self.world.trace.is_free() {
            return Ok(None);
        }
        self.world.trace.begin(state, true, is_short);
        if !self.follow_symbols(state, frame, transitions)? {
            return Ok(None);
        }
        let trace = &self.world.trace;
        let origin = |word: &mut Word| {
            let Some(term) = trace.term(*word) else { return 0 };
            *word = state[term.input as usize];
            term.input as usize
        };
        Ok(Some(Carried {
            read: frame.iter().copied().filter(|&position| trace.is_pinned(position as u32)).collect(),
            origins: transitions.words_mut().iter_mut().map(origin).collect(),
        }))
    }
}
