//! Solving a program: lower it, then solve its outputs together or one at a time.

use std::collections::HashSet;
use std::rc::Rc;

use oddsmith_engine::{Budget, Distribution, Result, Settings, Value, Work};

use crate::code::Routine;
use crate::lower::lower;
use crate::optimize::slice;
use crate::run::{Compiled, World};
use crate::{Answer, Program};

impl Program {
    /// The distribution of every output.
    pub fn solve(&self, settings: Settings, budget: &Budget) -> Result<Answer> {
        Work::refine(settings, budget, |work| {
            let lowered = lower(self, work)?;
            let mut world = World::new(&lowered.routines, &self.text, work);
            let distributions = distributions(&lowered.main, &mut world)?;
            let names = lowered.main.outputs.iter().map(|output| output.name.clone());
            Ok(Answer {
                params: lowered.params,
                outputs: names.zip(distributions).collect(),
                warnings: Vec::new(),
            })
        })
    }
}

/// Outputs are solved together only if they share a loop, and that loop's state is no larger for it.
fn distributions(main: &Routine, world: &mut World) -> Result<Vec<Distribution>> {
    // Each slice is a copy of the whole program.
    const MOST_COPIED: usize = 2_000_000;
    let count = main.outputs.len();
    if count <= 1 || count * (main.instrs().count() + main.blocks.len()) > MOST_COPIED {
        let whole = world.compile(main.clone())?;
        return world.solve(whole);
    }
    let mut slices =
        (0..count).map(|output| world.compile(slice(main, output))).collect::<Result<Vec<_>>>()?;
    if !main.loops.is_empty() {
        let whole = world.compile(main.clone())?;
        let covers = |slice: &Rc<Compiled>| {
            let own: HashSet<_> = slice.carried().into_iter().collect();
            whole.carried().iter().all(|carried| own.contains(carried))
        };
        if slices.iter().any(covers) {
            slices = vec![whole];
        }
    }
    Ok(slices.into_iter().map(|slice| world.solve(slice)).collect::<Result<Vec<_>>>()?.concat())
}

/// The value of a routine's last output, if every run gives the same.
pub fn only_value(
    routine: Routine,
    routines: &[Routine],
    program: &Program,
    work: &Work,
) -> Result<Option<Value>> {
    let mut world = World::new(routines, &program.text, work);
    let compiled = world.compile(slice(&routine, routine.outputs.len() - 1))?;
    let odds = world.roll(compiled)?;
    Ok(match odds.outcomes() {
        [(value, _)] if odds.unlisted().is_none() => Some(value.clone()),
        _ => None,
    })
}
