//! Running routines as models of the engine.

mod compile;
mod heap;
mod lists;
mod machine;
pub mod operations;
mod pools;
mod rolls;

use std::collections::BTreeMap;
use std::rc::Rc;

use oddsmith_engine::chain::{self, Decision, Doubt, Goal, Place, Word};
use oddsmith_engine::dice::Odds;
use oddsmith_engine::working::Working;
use oddsmith_engine::{Distribution, Hold, Interval, Rational, Result, Span, Value, Work};
use rustc_hash::FxHashMap;

use crate::code::{Reg, RollKind, Routine, RoutineId};
use crate::explain::line_of;
use crate::optimize::facts::Inference;
use crate::optimize::optimize;
use crate::strategy::{Advice, Situation};
use compile::Code;
pub use compile::Compiled;
use heap::Heap;
use machine::Machine;

/// A roll's kind and arguments, and how deeply its tail was listed.
type RollKey = (RollKind, Vec<Value>, Option<(Option<Rational>, u64)>);

/// What all the routines of one program share.
pub struct World<'a> {
    pub work: &'a Work,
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

    /// The best choices of a routine whose one output is the objective, and the doubt that near ties leave.
    pub fn decide(&mut self, compiled: Rc<Compiled>, goal: Goal) -> Result<(Vec<Advice>, Option<Doubt>)> {
        let (work, mut hold) = (self.work, self.work.budget.hold("the strategy"));
        let mut machine = Machine::new(self, compiled.clone(), &[])?;
        let strategy = chain::decide(&mut machine, goal, work)?;
        let mut choices = BTreeMap::new();
        for (place, layout) in compiled.layouts.iter().enumerate() {
            if let (Place::Choice, Some(&Code::Choose(chosen, options))) =
                (compiled.places[place], compiled.code.get(layout.resume as usize))
            {
                let mut seen: Vec<_> = layout.regs.iter().map(|&reg| (reg, Interval::ALL)).collect();
                layout.clamps.iter().for_each(|(at, bounds)| seen[*at].1 = bounds.clone());
                choices.insert(place as Word, (Advice { chosen, seen, ..Advice::default() }, options));
            }
        }
        for Decision { state, option, next_best } in strategy.decisions {
            let Some((advice, options)) = choices.get_mut(&state[0]) else { continue };
            hold.grow(200 + 24 * state.len())?;
            let options = machine.held(&state, *options);
            let options = lists::items(&options)?;
            let next_best = next_best.map(|(other, cost)| (options[other].clone(), cost));
            let values = advice.seen.iter().map(|&(reg, _)| machine.held(&state, reg)).collect();
            advice
                .situations
                .insert(values, Situation { option, choice: options[option].clone(), next_best });
        }
        Ok((choices.into_values().map(|(advice, _)| advice).collect(), strategy.doubt))
    }

    pub fn explain(
        &mut self,
        compiled: Rc<Compiled>,
        args: &[Value],
        title: &str,
        names: &[String],
    ) -> Result<Option<Working>> {
        let work = self.work;
        chain::explain(&mut Machine::new(self, compiled, args)?, title, names, work)
    }

    /// The working for each `repeat forever` so far, from the least of the states that it started in.
    pub fn explain_long_runs(&mut self) -> Result<Vec<Working>> {
        let solved = self.known.keys().filter_map(|(kind, args, _)| {
            if let RollKind::LongRun(id) = kind { Some((*id, args.clone())) } else { None }
        });
        let mut solved: Vec<(RoutineId, Vec<Value>)> = solved.collect();
        solved.sort();
        solved.dedup_by_key(|(id, _)| *id);
        let mut working = Vec::new();
        for (id, args) in solved {
            let line = line_of(self.text, self.inference.routines[id].outputs[0].span);
            let compiled = self.compiled(id)?;
            working.extend(self.explain(
                compiled,
                &args,
                &format!("The Markov chain of the loop on line {line}"),
                &[String::new()],
            )?);
        }
        Ok(working)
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
