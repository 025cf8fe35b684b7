//! What all the routines of one program share.

use std::rc::Rc;

use oddsmith_core::{Phase, Rational, Reservation, Result, Span, Value};
use oddsmith_engine::Work;
use oddsmith_engine::dice::Odds;
use rustc_hash::FxHashMap;

use super::compile::{self, Compiled};
use super::heap::Heap;
use super::results::Results;
use super::trace::Trace;
use oddsmith_engine::chain::{Policy, Word};
use oddsmith_ir::code::{RollKind, Routine, RoutineId};
use oddsmith_ir::optimize::facts::BOOLEAN;
use oddsmith_ir::optimize::inference::Inference;
use oddsmith_ir::optimize::{Freedom, optimize};
use oddsmith_syntax::Program;

/// A roll's kind and arguments, and how deeply its tail was listed.
pub(super) type RollKey = (RollKind, Vec<Value>, Option<(Option<Rational>, u64)>);

/// The calls of recursive functions that are being solved.
#[derive(Default)]
pub struct Calls {
    /// Those that wait for a result, outermost first.
    pub(super) open: indexmap::IndexSet<RollKey, rustc_hash::FxBuildHasher>,
    /// How many of them are on the stack.
    pub(super) nested: usize,
    /// Whether the stack is being unwound, for the last of them to be solved first.
    pub(super) is_unwinding: bool,
    /// A fault is looked into once, and not again by each call around it.
    pub(super) fault: Option<oddsmith_core::Diagnostic>,
}

/// The registers of a routine that is simply run, and room for the items that it is mapped over.
pub(super) struct Frame {
    pub called: Rc<Compiled>,
    pub regs: Vec<Word>,
    pub items: Vec<Word>,
}

pub struct World<'a> {
    pub work: &'a Work,
    pub(super) program: &'a Program,
    pub(super) inference: Inference<'a>,
    pub(super) heap: Heap,
    compiled: Vec<Option<Rc<Compiled>>>,
    pub(super) known: FxHashMap<RollKey, Rc<Odds>>,
    pub(super) reservation: Reservation,
    pub(super) results: Results,
    pub(super) frames: Vec<Option<Box<Frame>>>,
    /// The passes of loops so far.
    pub(super) passes: u64,
    /// How many more the interpreter makes within loops that have no bound, before it hands back.
    pub(super) passes_left: u64,
    /// The items that comprehensions have gone through so far.
    pub(super) mapped: u64,
    /// How many more states the functions with loops may have, all calls together.
    pub(super) room_for_loops: usize,
    pub(super) trace: Trace,
    /// How the choices are made, once that is known.
    pub(super) policy: Option<Rc<Policy>>,
    pub(super) calls: Calls,
    /// Where figures are solved, which may need fractions and states where this world has none.
    pub(super) figures: Option<Box<World<'a>>>,
    pub(super) is_for_figures: bool,
    freedom: Freedom,
    sites: u32,
}

impl<'a> World<'a> {
    pub fn new(routines: &'a [Routine], program: &'a Program, work: &'a Work) -> Self {
        Self {
            work,
            program,
            inference: Inference::new(routines, program.has_reals, work.budget.tuning()),
            heap: Heap::new(&work.budget, program.has_reals),
            calls: Calls::default(),
            figures: None,
            is_for_figures: false,
            compiled: vec![None; routines.len()],
            known: FxHashMap::default(),
            reservation: work.budget.reserve("the outcomes of this program's rolls"),
            results: Results::default(),
            frames: routines.iter().map(|_| None).collect(),
            passes: 0,
            mapped: 0,
            passes_left: u64::MAX,
            room_for_loops: 2_000_000,
            freedom: if work.settings.explain { Freedom::Values } else { Freedom::All },
            sites: 0,
            trace: Trace::default(),
            policy: None,
        }
    }

    pub fn for_sampling(routines: &'a [Routine], program: &'a Program, work: &'a Work) -> Self {
        Self { freedom: Freedom::Rolls, ..Self::new(routines, program, work) }
    }

    /// Takes the frame of a routine, to be put back. Only a routine that calls itself needs a second.
    pub(super) fn frame(&mut self, routine: RoutineId) -> Result<Box<Frame>> {
        match self.frames[routine].take() {
            Some(frame) => Ok(frame),
            None => self
                .compiled(routine)
                .map(|called| Box::new(Frame { regs: called.words.clone(), called, items: Vec::new() })),
        }
    }

    /// Numbers the instructions of a routine after all the others.
    pub(super) fn adopt(&mut self, compiled: Compiled) -> Rc<Compiled> {
        let first_site = self.sites + 1;
        self.sites += compiled.code.len() as u32;
        self.results.make_room(self.sites);
        Rc::new(Compiled { first_site, ..compiled })
    }

    /// Does a job with other work, and with nothing remembered but the words of the values.
    pub fn afresh<T>(&mut self, work: &Work, job: impl FnOnce(&mut World) -> T) -> T {
        let mut fresh = World::new(self.inference.routines, self.program, work);
        std::mem::swap(&mut fresh.heap, &mut self.heap);
        let outcome = job(&mut fresh);
        self.heap = fresh.heap;
        outcome
    }

    pub fn with_sorted_multisets(&mut self, routine: Routine) -> Routine {
        oddsmith_ir::optimize::with_sorted_multisets(routine, &mut self.inference)
    }

    pub fn compile(&mut self, routine: Routine) -> Result<Rc<Compiled>> {
        self.compile_with(routine, self.freedom)
    }

    pub fn compile_with(&mut self, routine: Routine, freedom: Freedom) -> Result<Rc<Compiled>> {
        // Measured on long chains of `else if` and of `+`.
        const BYTES_PER_STEP: usize = 2000;
        let _timing = self.work.budget.time(Phase::Compile);
        let steps = routine.instrs().count() + routine.blocks.len();
        self.work.budget.foresee("this long program", (BYTES_PER_STEP * steps) as f64)?;
        let ir = optimize(routine, freedom, &mut self.inference);
        self.work.budget.check()?;
        if let Some(stats) = self.work.budget.stats() {
            stats.keep_code(|| ir.routine.to_string());
        }
        compile::compile(&ir, self.inference.routines, &mut self.heap).map(|mut compiled| {
            compiled.study_locations();
            self.adopt(compiled)
        })
    }

    pub(super) fn compiled(&mut self, id: RoutineId) -> Result<Rc<Compiled>> {
        if let Some(compiled) = &self.compiled[id] {
            return Ok(compiled.clone());
        }
        let compiled = self.compile(self.inference.routines[id].clone())?;
        Ok(self.compiled[id].insert(compiled).clone())
    }

    /// Whether the output that ends a routine is always yes or no, or never. `None` if neither is known.
    pub fn is_yes_no(&mut self, routine: &Routine) -> Option<bool> {
        let oddsmith_ir::code::Action::Output { value, .. } = &routine.instrs().last()?.action else {
            return None;
        };
        let fact = self.inference.facts(routine, &[]).of(value);
        (fact.is(BOOLEAN) || fact.kinds & BOOLEAN == 0).then(|| fact.is(BOOLEAN))
    }

    /// The text of a short expression. A function's body that `--set` replaced has none.
    pub(super) fn written(&self, span: Span) -> Option<&str> {
        self.program
            .texts
            .written(span)
            .filter(|text| !text.is_empty() && text.len() <= 60 && !text.contains(['\n', '{']))
    }
}
