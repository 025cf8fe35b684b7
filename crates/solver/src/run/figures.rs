//! `prob`, `mean` and `quantile`: a routine is solved, and one figure of its result becomes a value.

use std::cmp::Ordering;

use oddsmith_core::{Diagnostic, Distribution, Interval, Number, Result, Side, Value};
use oddsmith_engine::chain;

use super::World;
use super::machine::Machine;
use oddsmith_ir::code::RoutineId;
use oddsmith_ir::operations::number;
use oddsmith_ir::reals;

impl World<'_> {
    pub(super) fn mean(&mut self, routine: RoutineId, args: &[Value]) -> Result<Value> {
        let odds = self.figure(routine, args, true)?;
        let mean = reals::of_number(&odds.mean.filter(|_| odds.divergent.is_none()).ok_or_else(|| {
            Diagnostic::error("this mean has no bound, and may be infinite").hint("cap the value with `min`")
        })?)?;
        // Rounding must not carry a chance past 0 or 1.
        let chances =
            mean.ends().filter(|_| odds.yes_no).map(|ends| ends.map(|end| Interval::new(0, 1).clamp(&end)));
        Ok(chances.map_or(mean, Value::between))
    }

    /// The share is the last of `args`.
    pub(super) fn quantile(&mut self, routine: RoutineId, args: &[Value]) -> Result<Value> {
        let (share, args) = (&args[args.len() - 1], &args[..args.len() - 1]);
        if !Interval::new(0, 1).contains(&number(share)?) {
            return Err(Diagnostic::error(format!(
                "the share of a quantile is from 0 to 1, not {}",
                share.brief()
            ))
            .hint("a percentage is written `90%`"));
        }
        let (odds, wanted) = (self.figure(routine, args, false)?, Number::from(&number(share)?));
        let (mut sums, is_whole) = (odds.at_most(), odds.unlisted.as_ref().is_none_or(Number::is_zero));
        sums.last_mut().filter(|_| is_whole).into_iter().for_each(|last| *last = Number::ONE);
        let reaches = |sum: &Number| sum.compare(&wanted).map(Ordering::is_ge);
        // The quantile may be an unlisted value that lies before the first listed one to reach the share.
        let may_be_unlisted = |at: usize| {
            let rest = odds.unlisted.as_ref().filter(|_| !is_whole && odds.unlisted_side() != Side::Above);
            let before = at.checked_sub(1).map_or(Number::ZERO, |before| sums[before].clone());
            rest.is_some_and(|rest| reaches(&before.plus(rest)) != Some(false))
        };
        match sums.iter().position(|sum| reaches(sum) != Some(false)).filter(|&at| !may_be_unlisted(at)) {
            Some(at) if reaches(&sums[at]).is_some() => Ok(odds.outcomes[at].0.clone()),
            Some(at) => Err(Diagnostic::error(format!(
                "it cannot be told whether the chance of at most {} reaches {}",
                odds.outcomes[at].0.brief(),
                share.brief()
            ))
            .label("too close to call")
            .hint("move the share a little")),
            None => Err(Diagnostic::error("this quantile lies among values that are too rare to be listed")
                .hint("take a share nearer to 50%")),
        }
    }

    fn figure(&mut self, routine: RoutineId, args: &[Value], mean_only: bool) -> Result<Distribution> {
        let (routines, program, work) =
            (self.inference.routines, self.program, self.work.for_figure(mean_only));
        let world = match self.is_for_figures {
            true => self,
            false => self.figures.get_or_insert_with(|| Box::new(World::new(routines, program, work))),
        };
        world.is_for_figures = true;
        let outer = std::mem::replace(&mut world.work, work);
        let solved = world
            .compiled(routine)
            .and_then(|compiled| chain::solve(&mut Machine::new(world, compiled, args)?, work));
        world.work = outer;
        let odds = solved?.remove(0);
        // Where runs were cut off, this is 0 with a bound, and the figure allows for them.
        if odds.never_ends.to_ball().rough_sign().is_gt() {
            return Err(Diagnostic::error("this roll may never end, so it has no such figure")
                .hint("give each of its loops a way out that every run finds"));
        }
        Ok(odds)
    }
}
