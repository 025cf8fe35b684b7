//! Solving a program: lower it, then solve its outputs together or one at a time.

use std::collections::HashSet;
use std::rc::Rc;

use oddsmith_engine::chain::NO_RUN_LEFT;
use oddsmith_engine::{Budget, Diagnostic, Distribution, Result, Settings, Value, Work};

use crate::code::Routine;
use crate::explain::explain;
use crate::lower::{Lowered, lower};
use crate::optimize::slice;
use crate::run::{Compiled, World};
use crate::strategy::Strategy;
use crate::syntax::tree::{Statement, StatementKind};
use crate::syntax::walk::Node;
use crate::{Answer, Program};

impl Program {
    /// The distribution of every output.
    pub fn solve(&self, settings: Settings, budget: &Budget) -> Result<Answer> {
        Work::refine(settings, budget, |work| {
            let Lowered { mut main, routines, params, objective } = lower(self, work)?;
            let mut world = World::new(&routines, &self.text, work);
            let strategy = best_play(&mut main, objective, &mut world)?;
            let names = main.outputs.iter().map(|output| output.name.clone());
            let mut answer = Answer {
                params,
                outputs: names
                    .zip(distributions(&main, &mut world).map_err(|fault| self.blame_observe(fault))?)
                    .collect(),
                ..Answer::default()
            };
            self.describe(strategy.as_ref(), settings.strategy, &mut answer);
            if settings.explain {
                answer.working = explain(&main, &mut world)?;
                let warning = Diagnostic::warning(
                    "there is no working to show, because no run of this program repeats a loop",
                );
                answer.warnings.extend(answer.working.is_empty().then_some(warning));
            }
            // The strategy itself is then in doubt, so nothing that follows from it is exact.
            if strategy.is_some_and(|strategy| strategy.has_near_ties) {
                answer.outputs.iter_mut().for_each(|(_, distribution)| distribution.round());
            }
            Ok(answer)
        })
    }

    /// The best way to play, if the program has a choice to make.
    pub(crate) fn strategy(&self, budget: &Budget) -> Result<Option<Strategy>> {
        if !self
            .tree
            .statements
            .iter()
            .any(|statement| matches!(statement.kind, StatementKind::Objective { .. }))
        {
            return Ok(None);
        }
        let work = Work::new(Settings::default(), budget);
        let Lowered { mut main, routines, objective, .. } = lower(self, &work)?;
        best_play(&mut main, objective, &mut World::new(&routines, &self.text, &work))
    }

    /// Where no run is left, points at the program's one `observe`, if no `given` could be to blame instead.
    fn blame_observe(&self, mut fault: Diagnostic) -> Diagnostic {
        let mut conditions = Vec::new();
        self.tree.walk(&mut |node| match node {
            Node::Statement(Statement { kind: StatementKind::Observe(condition), .. }) => {
                conditions.push(condition.span)
            }
            Node::Statement(Statement { kind: StatementKind::Output(output), .. }) => {
                conditions.extend(output.given.iter().map(|given| given.span))
            }
            _ => {}
        });
        if let ([only], true) = (&conditions[..], fault.message == NO_RUN_LEFT) {
            (fault.span, fault.label) = (Some(*only), Some("this never holds".into()));
        }
        fault
    }

    /// Adds to an answer what each choice sees, and the strategy's tables if they are `wanted`.
    pub(crate) fn describe(&self, strategy: Option<&Strategy>, wanted: bool, answer: &mut Answer) {
        let Some(strategy) = strategy else {
            let warning =
                Diagnostic::warning("there is no strategy to show, because the program makes no choice");
            return answer
                .warnings
                .extend(wanted.then(|| warning.hint("a choice is written `choose([\"hold\", \"roll\"])`")));
        };
        answer.notes.extend(strategy.sights(&self.text));
        answer.tables.extend(if wanted { strategy.tables(&self.text) } else { Vec::new() });
        if strategy.has_near_ties {
            let warning =
                Diagnostic::warning("some choices are too close for floating point to tell which is better");
            answer
                .warnings
                .push(warning.note("the earliest of them is taken").hint("`--exact` settles them"));
        }
    }
}

/// Finds the best choices, if there are any to make, and writes them into `main`.
fn best_play(
    main: &mut Routine,
    objective: Option<(usize, bool)>,
    world: &mut World,
) -> Result<Option<Strategy>> {
    let objective = objective.filter(|_| main.chooses());
    objective.map(|(output, maximize)| Strategy::fix(main, output, maximize, world)).transpose()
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
