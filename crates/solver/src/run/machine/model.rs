//! What the interpreter tells the engine, and the user, of its states.

use oddsmith_core::{Diagnostic, Result, Value};
use oddsmith_engine::chain::{Labels, Location, Model, Output, Transitions, Word};

use super::Machine;
use crate::run::World;
use crate::run::compile::Compiled;
use crate::run::heap::small;
use crate::run::layout::{Clamp, Layout};
use oddsmith_engine::Work;
use oddsmith_engine::chain::Cloner;
use oddsmith_ir::code::Routine;
use oddsmith_ir::code::{Part, Reg};
use std::hash::BuildHasher;

impl Machine<'_, '_> {
    pub(super) fn read_output(&self, state: &[Word]) -> Option<Value> {
        let (value, counts) = self.compiled.layouts[state[0] as usize].output?;
        (self.held(state, counts) == true.into()).then(|| self.held(state, value))
    }

    /// Adds to a fault the variables and rolls that lead to it.
    #[cold]
    pub(super) fn with_values(&self, fault: Diagnostic, layout: &Layout, state: &[Word]) -> Diagnostic {
        // A value at one of its clamps stands for many, so it would mislead.
        let is_clamped = |reg: Reg| {
            let at_bound = |(at, Clamp { bounds, .. }): &(usize, Clamp)| {
                let value = self.world.heap.value(state[at + 1]).as_number();
                layout.regs[*at] == reg && (value == bounds.low || value == bounds.high)
            };
            layout.clamps.iter().any(at_bound)
        };
        self.world.with_values(fault, &self.compiled, &self.regs, is_clamped)
    }
}

/// What another thread needs to make the same machine.
struct Blueprint<'a> {
    routines: &'a [Routine],
    program: &'a oddsmith_syntax::Program,
    compiled: &'a Compiled,
    constants: Vec<Value>,
}

impl Cloner for Blueprint<'_> {
    fn lend(&self, work: &Work, job: &mut dyn FnMut(&mut dyn Model) -> Result<()>) -> Result<()> {
        let (mut world, mut compiled) =
            (World::new(self.routines, self.program, work), self.compiled.clone());
        for (word, value) in compiled.words[self.compiled.registers.len()..].iter_mut().zip(&self.constants) {
            *word = world.heap.word(value)?;
        }
        let compiled = world.adopt(compiled);
        job(&mut Machine::new(&mut world, compiled, &[])?)
    }
}

impl Model for Machine<'_, '_> {
    fn part(&self, state: &[Word]) -> u64 {
        let invariant = self.compiled.layouts[state[0] as usize].invariant.iter();
        invariant.fold(0, |hash, &at| rustc_hash::FxBuildHasher.hash_one((hash, state[at + 1])))
    }

    fn pass_counter(&self, state: &[Word]) -> Option<(usize, u64)> {
        let layout = &self.compiled.layouts[state[0] as usize];
        let (at, count) = layout.passes?;
        let count = layout
            .regs
            .iter()
            .position(|&reg| reg == count)
            .map_or(self.compiled.words[count], |at| state[at + 1]);
        // The state is of the pass that is just done, and the last one leaves the loop.
        let alike = small(count)? - small(state[at + 1])? - 1;
        (alike > 0).then_some((at + 1, alike as u64))
    }

    fn is_ordinal(&self, state: &[Word], at: usize) -> bool {
        self.compiled.is_ordinal(self.compiled.layouts[state[0] as usize].regs[at - 1])
    }

    fn cloner(&self) -> Option<Box<dyn Cloner + '_>> {
        // Each thread would find the results of a recursion anew.
        if !self.world.calls.open.is_empty() {
            return None;
        }
        let constants = self.compiled.words[self.compiled.registers.len()..]
            .iter()
            .map(|&word| self.world.heap.value(word))
            .collect();
        Some(Box::new(Blueprint {
            routines: self.world.inference.routines,
            program: self.world.program,
            compiled: &self.compiled,
            constants,
        }))
    }

    fn export(&self, state: &[Word]) -> Vec<Value> {
        [i64::from(state[0]).into()]
            .into_iter()
            .chain(state[1..].iter().map(|&word| self.world.heap.value(word)))
            .collect()
    }

    fn import(&mut self, state: &[Value]) -> Result<Vec<Word>> {
        let mut words = state.iter().map(|value| self.world.heap.word(value)).collect::<Result<Vec<_>>>()?;
        words[0] /= 2;
        Ok(words)
    }

    fn locations(&self) -> &[Location] {
        &self.compiled.locations
    }

    fn outputs(&self) -> &[Output] {
        &self.compiled.outputs
    }

    fn labels(&mut self) -> &mut Labels {
        &mut self.labels
    }

    fn start(&mut self) -> Vec<Word> {
        self.start.clone()
    }

    fn step(&mut self, state: &[Word], transitions: &mut Transitions) -> Result<()> {
        self.step_from(state, transitions)
    }

    fn outcome(&self, state: &[Word]) -> Option<Value> {
        self.read_output(state)
    }

    fn variables(&self, state: &[Word]) -> Vec<(String, Value)> {
        let layout = &self.compiled.layouts[state[0] as usize];
        let variable = |(at, (&reg, &word)): (usize, (&Reg, &Word))| {
            let register = self.compiled.registers.get(reg.index())?;
            let name = register
                .name
                .as_deref()
                .or((register.origin.part == Part::Passes).then_some("passes done"))?;
            let value = self.world.heap.value(word);
            let value = match layout.bounds(at).zip(value.as_number()) {
                Some((bounds, number)) if bounds.high.as_ref() == Some(&number) => {
                    format!("≥{number}").as_str().into()
                }
                Some((bounds, number)) if bounds.low.as_ref() == Some(&number) => {
                    format!("≤{number}").as_str().into()
                }
                _ => value,
            };
            Some((name.to_string(), value))
        };
        layout.regs.iter().zip(&state[1..]).enumerate().filter_map(variable).collect()
    }
}
