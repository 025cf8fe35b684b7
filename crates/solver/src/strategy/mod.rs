//! Optimal play. The best choices are found for the objective alone. Every output is then solved with the choices
//! following that policy.

mod card;
mod table;

use oddsmith_core::{Arithmetic, Code, Distribution, Number, Result};
use oddsmith_engine::chain::{Goal, TieError};

use crate::run::{Detail, Play, World};
use oddsmith_ir::code::{Action, Observation, PolicyTable, Register, Routine, Safety};
use oddsmith_ir::optimize::{Freedom, objective_slice};

/// The best way to play a program.
#[derive(Default)]
pub struct Strategy {
    /// In the order of the text.
    pub policy_tables: Vec<PolicyTable>,
    /// Whether the tables have every situation that best play can get to.
    is_complete: bool,
    registers: Vec<Register>,
    pub tie_error: Option<TieError>,
    /// The whole result, where that is only the best mean.
    pub result: Option<Distribution>,
}

impl Strategy {
    /// Finds the best choices for output number `objective`, and makes those of `main` follow them.
    pub fn fix(
        main: &mut Routine,
        (objective, maximize): (usize, bool),
        detail: Detail,
        world: &mut World,
    ) -> Result<Self> {
        /// How many times the usual work goes into fractions, where nothing else gives a bound.
        const LAST_RESORT: f64 = 10.0;
        let (work, settings) = (world.work, world.work.settings);
        let wants_mean =
            settings.mean_only && !settings.strategy && !settings.explain && main.outputs.len() == 1;
        let yes_no = world.is_yes_no(main).filter(|_| wants_mean);
        let goal = Goal { counter: 0, maximize, is_all: yes_no.is_some() };
        let find = |world: &mut World| {
            let freedom = if goal.is_all { Freedom::All } else { Freedom::Values };
            let compiled = world.compile_with(objective_slice(main, objective), freedom);
            compiled.and_then(|compiled| world.best_play(compiled, goal, detail)).map_err(|mut fault| {
                if fault.code() == Code::MemoryLimit && !settings.mean_only {
                    fault = fault.offer_set("for the best mean alone, which needs less", "mean", "");
                }
                // A sample plays the strategy, so it would meet the same limit.
                fault.withdraw("simulate");
                fault.at(main.outputs[objective].span)
            })
        };
        // Near ties can only be settled if the chances of the rolls are fractions.
        let mut play = match settings.arithmetic {
            Arithmetic::Float if !goal.is_all => world.afresh(&work.in_fractions(1.0), find)?,
            _ => find(world)?,
        };
        if play.tie_error.is_some_and(|tie_error| tie_error.best.is_none()) {
            play = world.afresh(&work.in_fractions(LAST_RESORT), find)?;
        }
        let Play { policy_tables, is_complete, registers, policy, tie_error, mean } = play;
        let result = mean.zip(yes_no).map(|(mean, yes_no)| {
            let mut result = Distribution {
                mean: Some(mean),
                yes_no,
                ..Distribution::of_numbers(vec![(0.into(), Number::ONE)], true)
            };
            if settings.arithmetic == Arithmetic::Float {
                result.round();
            }
            result
        });
        world.follow(policy);
        for instr in main.blocks.iter_mut().flat_map(|block| &mut block.code) {
            if let Action::Choose { to, shown, policy, .. } = &mut instr.action {
                let own = policy_tables.iter().find(|policy_table| policy_table.chosen == *to);
                let unknown = Observation { location: u32::MAX, seen: Vec::new() };
                *policy = Some(own.map_or(unknown, |policy_table| policy_table.observation.clone()));
                shown.clear();
                instr.safety = Safety::Proven;
            }
        }
        Ok(Self { policy_tables, is_complete, registers, tie_error, result })
    }
}
