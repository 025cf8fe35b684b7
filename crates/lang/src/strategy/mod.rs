//! Optimal play. The best choices are found for the objective alone, and then written into the program as look-ups,
//! so that every output is solved as usual.

mod card;
mod table;

use std::collections::HashMap;
use std::sync::Arc;

use oddsmith_core::{Arithmetic, Code, Diagnostic, Distribution, Number, Result, Span, Value};
use oddsmith_engine::chain::{Doubt, Goal};

use crate::code::{Action, Advice, Instr, Op, Operand, Reg, Register, Routine, Safety, Shared};
use crate::optimize::{Freedom, objective_slice};
use crate::run::{Play, World};

/// The best way to play a program.
#[derive(Default)]
pub struct Strategy {
    /// In the order of the text.
    advice: Vec<Arc<Advice>>,
    registers: Vec<Register>,
    /// Each choice's position in `advice`, by its context and place.
    by_place: HashMap<(u64, Span), usize>,
    pub doubt: Option<Doubt>,
    /// The whole result, where that is only the best mean, and was found without playing.
    pub result: Option<Distribution>,
}

impl Strategy {
    /// Finds the best choices for output number `objective`, and writes them into `main`.
    pub fn fix(main: &mut Routine, objective: usize, maximize: bool, world: &mut World) -> Result<Self> {
        /// How many times the usual work goes into fractions, where nothing else gives a bound.
        const LAST_RESORT: f64 = 10.0;
        let settings = world.work.settings;
        let is_all = settings.mean_only && !settings.strategy && main.outputs.len() == 1;
        let (goal, yes_no) = (
            Goal { counter: 0, maximize, is_all },
            world.is_yes_no(main).filter(|_| is_all && !settings.explain),
        );
        let decide = |world: &mut World| {
            let mut find = || {
                if yes_no.is_some()
                    && let Some(play) = world
                        .compile_with(objective_slice(main, objective), Freedom::All)
                        .and_then(|compiled| world.best_mean(compiled, goal))?
                {
                    return Ok(play);
                }
                world
                    .compile(objective_slice(main, objective))
                    .and_then(|compiled| world.decide(compiled, goal, yes_no.is_some()))
            };
            find().map_err(|mut fault| {
                if fault.code() == Code::MemoryLimit && !settings.mean_only {
                    fault = fault.offer_set("for the best mean alone, which needs far less", "mean", "");
                }
                // A sample plays the strategy, so it would meet the same limit.
                fault.withdraw("simulate");
                fault.at(main.outputs[objective].span)
            })
        };
        // Near ties can only be settled if the chances of the rolls are fractions.
        let mut play = match settings.arithmetic {
            Arithmetic::Float if !is_all => decide(&mut world.afresh(&world.work.in_fractions(1.0)))?,
            _ => decide(world)?,
        };
        if play.doubt.is_some_and(|doubt| doubt.best.is_none()) {
            play = decide(&mut world.afresh(&world.work.in_fractions(LAST_RESORT)))?;
        }
        let Play { advice, doubt, mean } = play;
        let result = mean.zip(yes_no).map(|(mean, yes_no)| {
            let mut result = Distribution {
                mean: Some(mean),
                yes_no,
                ..Distribution::of_numbers(vec![(0.into(), Number::ONE)], true)
            };
            (settings.arithmetic == Arithmetic::Float).then(|| result.round());
            result
        });
        let advice: Vec<Arc<Advice>> = advice.into_iter().map(Arc::new).collect();
        let by_reg: HashMap<Reg, &Arc<Advice>> =
            advice.iter().map(|advice| (advice.chosen, advice)).collect();
        for id in 0..main.blocks.len() {
            for instr in std::mem::take(&mut main.blocks[id].code) {
                let Action::Choose { to, options, .. } = instr.action else {
                    main.blocks[id].code.push(instr);
                    continue;
                };
                let (advice, option) = (
                    by_reg.get(&to).map_or_else(Arc::default, |&advice| advice.clone()),
                    main.add_register(instr.span),
                );
                let args = advice.seen.iter().map(|&(reg, _)| Operand::Reg(reg)).collect();
                let look_up = Action::Compute { to: option, op: Op::Advice(Shared(advice)), args };
                let take = Action::Compute { to, op: Op::Index, args: vec![options, Operand::Reg(option)] };
                main.blocks[id].code.extend(
                    [look_up, take]
                        .map(|action| Instr { safety: Safety::Proven, ..Instr::new(action, instr.span) }),
                );
            }
        }
        let place = |advice: &Advice| main.registers[advice.chosen as usize].origin;
        let by_place = advice
            .iter()
            .enumerate()
            .map(|(at, advice)| ((place(advice).context, place(advice).span), at))
            .collect();
        Ok(Self { advice, registers: main.registers.clone(), by_place, doubt, result })
    }

    /// The option to take at the `choose` at `span`, where `look` gives the present value of what the choice sees.
    pub fn play(
        &self,
        context: u64,
        span: Span,
        look: impl Fn(&crate::code::Origin) -> Option<Value>,
    ) -> Result<usize> {
        let unknown = || Diagnostic::error("the strategy does not cover this choice");
        let advice = &self.advice[*self.by_place.get(&(context, span)).ok_or_else(unknown)?];
        let values = advice
            .seen
            .iter()
            .map(|&(reg, _)| look(&self.registers[reg as usize].origin).ok_or_else(unknown));
        advice.option(&values.collect::<Result<Vec<_>>>()?)
    }
}
