//! The distribution of an accumulated reward in a chain with cycles, one total at a time.
//!
//! With Q_g the transitions that add g, the visits x_t at total t satisfy x_t (I - Q_0) = the sum over g != 0 of
//! x_(t-g) Q_g. So each level is one solve with the same matrix.

mod cost;
mod lockstep;
mod matrices;
mod memory;
mod pending;

use rustc_hash::FxHashMap;

use super::states::Node;
use super::tally::Listing;
use crate::linear::Scalar;
use cost::Cost;
use lockstep::Lockstep;
pub(super) use matrices::{Direction, Levels};
use memory::Memory;
use oddsmith_core::{Amount, Ball, Interval, Rational, Result};
use pending::{Level, Pending};

pub(super) struct Outcome<W> {
    pub listed: FxHashMap<Node, Vec<(Rational, W)>>,
    /// Where runs were left, with their chance and their totals there.
    pub lost: Vec<(Node, W, Interval)>,
    pub has_traps: bool,
    pub gave_up: bool,
    pub steps: f64,
}

impl<W: Scalar> Levels<'_, W> {
    /// Lists totals until little is left or patience runs out. `None` when the allowance for fractions does.
    pub fn run(&self, entering: &[Listing]) -> Result<Option<Outcome<W>>> {
        let work = self.lister.work;
        let mut pending = Pending::new(self.nodes.len());
        for (node, listing) in self.lister.graph.starts().zip(entering) {
            for (total, chance) in &listing.listed.0 {
                pending.seed(self.keys.key(total), self.positions[node], W::from_number(chance));
            }
        }
        let enough = pending.total() * Ball::exactly(work.tolerance * 1e3);
        let (negligible, wide_gap) = (pending.total() * Ball::exactly(work.tolerance), self.wide_gap());
        let mut outcome = Outcome {
            listed: FxHashMap::default(),
            lost: Vec::new(),
            has_traps: self.has_traps,
            gave_up: false,
            steps: 0.0,
        };
        let (mut cost, mut memory) =
            (Cost::new(W::allowance(&work.listed_fractions)), Memory::new(&work.budget));
        let mut has_tried_lockstep = false;
        while let Some((key, mut here)) = pending.next(self.direction == Direction::Both) {
            // It takes every step at every total, which pays once the runs have spread.
            let has_spread =
                cost.is_noticeable() && 2 * here.high.saturating_sub(here.low) >= self.nodes.len();
            if has_spread
                && pending.size() == 0
                && !std::mem::replace(&mut has_tried_lockstep, true)
                && let Some(lockstep) = self.lockstep()
                && self.in_lockstep(
                    &lockstep,
                    (&key, &here),
                    enough,
                    (&mut cost, &mut memory),
                    &mut pending,
                    &mut outcome,
                )?
            {
                continue;
            }
            let Some(steps) = self.settle(&mut here)? else { return Ok(None) };
            let steps = steps + self.move_on(&key, &here, &mut pending, &mut outcome);
            let words = here.occupied().next().map_or(0, |(_, chance)| chance.words());
            for &sink in within(&self.sinks, |&at| at, &here) {
                let chance = here.chances[sink as usize].take();
                if !chance.is_zero() {
                    memory.list(1, chance.words());
                    outcome
                        .listed
                        .entry(self.nodes[sink as usize])
                        .or_default()
                        .push((self.keys.total(&key), chance));
                }
            }
            pending.recycle(here);
            if !cost.pays_for_level(steps, words) {
                return Ok(None);
            }
            let holds = memory.check(pending.bytes(words));
            if self.direction == Direction::Finite {
                holds?;
                continue;
            }
            work.budget.check()?;
            outcome.gave_up = holds.is_err() || cost.is_exhausted();
            let is_check_due = cost.is_check_due(pending.size());
            if outcome.gave_up || (is_check_due && pending.total().log10() <= enough.log10()) {
                break;
            }
            if let Some(gap) = wide_gap.as_ref().filter(|_| is_check_due) {
                self.lose(pending.take_stragglers(gap, negligible), &mut outcome);
            }
        }
        outcome.steps = cost.steps;
        self.lose(pending.rest(), &mut outcome);
        Ok(Some(outcome))
    }

    /// A distance between totals that takes long to cover in the smallest steps. The few runs that are still in a loop
    /// must not hold up the many that have left it with a large gain.
    fn wide_gap(&self) -> Option<Rational> {
        const STEPS: i64 = 10_000;
        let least = self.gaining.iter().map(|(gain, _)| gain).find(|gain| **gain > Rational::ZERO);
        least.filter(|_| self.direction != Direction::Both).map(|least| least * &STEPS.into())
    }

    fn lose(&self, runs: impl IntoIterator<Item = (Rational, usize, W)>, outcome: &mut Outcome<W>) {
        for (key, at, chance) in runs {
            outcome.lost.push((self.nodes[at], chance, Interval::point(self.keys.total(&key))));
        }
    }

    /// The same recurrence in plain doubles, where all runs move from one total to the next together.
    fn lockstep(&self) -> Option<Lockstep> {
        let [(_, gaining)] = &self.gaining[..] else { return None };
        let is_rounded = W::allowance(&self.lister.work.listed_fractions).is_none();
        let has_no_bound = matches!(self.direction, Direction::Up | Direction::Down);
        let fits = is_rounded && has_no_bound && self.cycles.is_empty() && self.beyond.is_empty();
        fits.then(|| Lockstep::new(self.nodes.len(), &self.level, gaining)).flatten()
    }

    /// Works through many totals from this one on, and leaves the runs pending. `false` if doubles will not do.
    fn in_lockstep(
        &self,
        lockstep: &Lockstep,
        (key, here): (&Rational, &Level<W>),
        enough: Ball,
        (cost, memory): (&mut Cost, &mut Memory),
        pending: &mut Pending<W>,
        outcome: &mut Outcome<W>,
    ) -> Result<bool> {
        let (budget, (gain, gaining)) = (&self.lister.work.budget, &self.gaining[0]);
        let steps = self.level.len() + gaining.len();
        let most = memory.levels_that_fit(self.sinks.len()).min(cost.levels_left(steps));
        let start: Vec<Ball> = here.chances.iter().map(W::to_ball).collect();
        let Some(stretch) = lockstep.run(&start, &self.sinks, enough.to_f64(), most, budget)? else {
            return Ok(false);
        };
        let key_after = |totals: usize| key + &(gain * &Rational::from(totals as i64));
        let scalar = |ball: Ball| W::from_number(&ball.into_number());
        memory.list(stretch.listed.len(), 0);
        cost.pay_for_stretch(steps, stretch.totals);
        for (totals, sink, chance) in stretch.listed {
            let listed = outcome.listed.entry(self.nodes[sink as usize]).or_default();
            listed.push((self.keys.total(&key_after(totals)), scalar(chance)));
        }
        let there = pending.level(key_after(stretch.totals));
        (0..).zip(stretch.rest).for_each(|(at, chance)| there.add(at, &scalar(chance), &W::ONE));
        Ok(true)
    }

    /// Follows the steps that gain nothing, and gives how many there were.
    fn settle(&self, here: &mut Level<W>) -> Result<Option<usize>> {
        let work = self.lister.work;
        let first = self.cycles.partition_point(|cycle| cycle.start + cycle.system.len() <= here.low);
        let mut level = &self.level[self.level.partition_point(|step| (step.from as usize) < here.low)..];
        let mut steps = 0;
        for cycle in self.cycles[first..].iter().map(Some).chain([None]) {
            let end = cycle.map_or(usize::MAX, |cycle| cycle.start);
            while let Some((step, rest)) =
                level.split_first().filter(|(step, _)| (step.from as usize) < end.min(here.high))
            {
                let passing = here.chances[step.from as usize].take();
                here.add(step.to, &passing, &step.chance);
                here.chances[step.from as usize] = passing;
                (level, steps) = (rest, steps + 1);
            }
            let Some(cycle) = cycle.filter(|cycle| cycle.start < here.high) else { break };
            let range = cycle.start..cycle.start + cycle.system.len();
            if here.chances[range.clone()].iter().any(|chance| !chance.is_zero()) {
                if !cycle.solver.solve(
                    &cycle.system,
                    &mut here.chances[range.clone()],
                    false,
                    W::allowance(&work.listed_fractions),
                    work,
                )? {
                    return Ok(None);
                }
                level = if range.start < here.low {
                    &self.level[self.level.partition_point(|step| (step.from as usize) < range.start)..]
                } else {
                    level
                };
                (here.low, here.high) = (here.low.min(range.start), here.high.max(range.end));
                steps += 8 * range.len();
            }
        }
        Ok(Some(steps))
    }

    /// Follows the steps that gain something, and gives how many there were.
    fn move_on(
        &self,
        key: &Rational,
        here: &Level<W>,
        pending: &mut Pending<W>,
        outcome: &mut Outcome<W>,
    ) -> usize {
        let mut count = 0;
        for (gain, steps) in &self.gaining {
            let steps = within(steps, |step| step.from, here);
            count += steps.len() + 4;
            if steps.iter().any(|step| !here.chances[step.from as usize].is_zero()) {
                let there = pending.level(key + gain);
                let (mut low, mut high) = (there.low, there.high);
                for step in steps {
                    there.chances[step.to as usize]
                        .add_product(&here.chances[step.from as usize], &step.chance);
                    (low, high) = (low.min(step.to as usize), high.max(step.to as usize + 1));
                }
                (there.low, there.high) = (low, high);
            }
        }
        for (step, gain) in within(&self.beyond, |(step, _)| step.from, here) {
            let chance = here.chances[step.from as usize].times(&step.chance);
            if !chance.is_zero() {
                outcome.lost.push((
                    self.nodes[step.to as usize],
                    chance,
                    gain.plus(&Interval::point(self.keys.total(key))),
                ));
                count += 20;
            }
        }
        count
    }
}

/// The items, which are in order of position, that start where `level` may have runs.
fn within<'a, T, W>(items: &'a [T], position: impl Fn(&T) -> u32, level: &Level<W>) -> &'a [T] {
    let start = items.partition_point(|item| (position(item) as usize) < level.low);
    let items = &items[start..];
    &items[..items.partition_point(|item| (position(item) as usize) < level.high)]
}
