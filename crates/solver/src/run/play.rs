//! The best way to play a routine, in the terms of its text.

use std::rc::Rc;

use oddsmith_core::{Interval, Number, Result};
use oddsmith_engine::chain::{self, Decision, Goal, Location, Policy, TieError, Word};

use super::World;
use super::compile::{Code, Compiled};
use super::machine::Machine;
use oddsmith_ir::code::{Choice, Observation, PolicyTable, Reg, Register};
use oddsmith_ir::operations::lists;

pub struct Play {
    /// In the order of the text.
    pub policy_tables: Vec<PolicyTable>,
    /// Whether the tables have every situation that best play can get to.
    pub is_complete: bool,
    /// Those that the tables name.
    pub registers: Vec<Register>,
    pub policy: Option<Rc<Policy>>,
    pub tie_error: Option<TieError>,
    /// The best mean, where that is all that is wanted.
    pub mean: Option<Number>,
}

/// How many situations are to be put into the tables.
#[derive(Clone, Copy)]
pub enum Detail {
    /// Enough to say what each choice sees.
    Sample,
    All,
}

impl World<'_> {
    /// The best choices of a routine whose one output is the objective.
    pub fn best_play(&mut self, compiled: Rc<Compiled>, goal: Goal, detail: Detail) -> Result<Play> {
        let (work, mut reservation) = (self.work, self.work.budget.reserve("the strategy"));
        let mut machine = Machine::new(self, compiled.clone(), &[])?;
        let chain::Strategy { policy, tie_error, mean } = chain::best_play(&mut machine, goal, work)?;
        let most = match detail {
            Detail::Sample => 30_000,
            Detail::All => usize::MAX,
        };
        let decisions = policy.as_ref().map(|policy| policy.decisions(&mut machine, most, work));
        let (decisions, is_complete) = decisions.transpose()?.unwrap_or_default();
        let (mut policy_tables, options): (Vec<PolicyTable>, Vec<Reg>) = compiled.choices().unzip();
        for Decision { state, option, next_best, is_played } in decisions {
            let choice = policy_tables.partition_point(|own| own.observation.location < state[0]);
            reservation.grow(200 + 24 * state.len())?;
            let options = machine.held(&state, options[choice]);
            let options = lists::items(&options)?;
            let next_best = next_best.map(|(other, cost)| (options[other].clone(), cost));
            let PolicyTable { observation, choices, .. } = &mut policy_tables[choice];
            let values = observation.seen.iter().map(|&(reg, _)| machine.held(&state, reg)).collect();
            choices.insert(values, Choice { option, choice: options[option].clone(), next_best, is_played });
        }
        let registers = compiled.registers.clone();
        Ok(Play { policy_tables, is_complete, registers, policy: policy.map(Rc::new), tie_error, mean })
    }

    /// From now on, the choices of every routine follow this policy.
    pub fn follow(&mut self, policy: Option<Rc<Policy>>) {
        self.policy = policy;
    }
}

impl Compiled {
    /// What each choice sees, and the register of its options.
    fn choices(&self) -> impl Iterator<Item = (PolicyTable, Reg)> {
        (0..).zip(&self.layouts).filter_map(|(location, layout): (Word, _)| {
            let kind = Some(self.locations[location as usize]).filter(|kind| kind.is_choice())?;
            let Code::Choose(chosen, options) = self.code[layout.resume as usize] else { return None };
            let bounds = |at: usize| layout.bounds(at).cloned().unwrap_or(Interval::ALL);
            let seen = layout.regs.iter().enumerate().map(|(at, &reg)| (reg, bounds(at))).collect();
            let observation = Observation { location, seen };
            Some((
                PolicyTable {
                    chosen,
                    is_opposed: kind == Location::Opposed,
                    observation,
                    ..PolicyTable::default()
                },
                options,
            ))
        })
    }
}
