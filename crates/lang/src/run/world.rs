//! What all the routines of one program share.

use std::rc::Rc;

use oddsmith_core::{Hold, Rational, Result, Span, Value};
use oddsmith_engine::Work;
use oddsmith_engine::dice::Odds;
use rustc_hash::FxHashMap;

use super::compile::{self, Compiled};
use super::heap::Heap;
use crate::code::{RollKind, Routine, RoutineId};
use crate::optimize::inference::Inference;
use crate::optimize::optimize;

/// A roll's kind and arguments, and how deeply its tail was listed.
type RollKey = (RollKind, Vec<Value>, Option<(Option<Rational>, u64)>);

pub struct World<'a> {
    pub work: &'a Work,
    pub(super) text: &'a str,
    pub(super) inference: Inference<'a>,
    pub(super) heap: Heap,
    compiled: Vec<Option<Rc<Compiled>>>,
    pub(super) known: FxHashMap<RollKey, Rc<Odds>>,
    pub(super) hold: Hold,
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

    /// The same program, with other work and nothing remembered.
    pub fn afresh<'b>(&'b self, work: &'b Work) -> World<'b> {
        World::new(self.inference.routines, self.text, work)
    }

    pub fn compile(&mut self, routine: Routine) -> Result<Rc<Compiled>> {
        // Measured on long chains of `else if` and of `+`.
        const BYTES_PER_STEP: usize = 2000;
        let steps = routine.instrs().count() + routine.blocks.len();
        self.work.budget.foresee("this long program", (BYTES_PER_STEP * steps) as f64)?;
        let draft = optimize(routine, &mut self.inference);
        self.work.budget.check()?;
        compile::compile(&draft, &mut self.heap).map(Rc::new)
    }

    pub(super) fn compiled(&mut self, id: RoutineId) -> Result<Rc<Compiled>> {
        if let Some(compiled) = &self.compiled[id] {
            return Ok(compiled.clone());
        }
        let compiled = self.compile(self.inference.routines[id].clone())?;
        Ok(self.compiled[id].insert(compiled).clone())
    }

    /// The text of a short expression. A function's body that `--set` replaced has none.
    pub(super) fn written(&self, span: Span) -> Option<&str> {
        self.text
            .get(span.start..span.end)
            .filter(|text| !text.is_empty() && text.len() <= 60 && !text.contains(['\n', '{']))
    }
}
