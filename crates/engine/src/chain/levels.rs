//! Listing a counter through a graph with cycles, one total at a time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::components::Components;
use super::flow::Weights;
use super::graph::{Edge, FIRST};
use super::labels::Label;
use super::listing::Lister;
use super::lockstep::Lockstep;
use super::pending::{Level, Pending};
use super::states::Node;
use super::tally::Listing;
use crate::linear::{Scalar, Solver, System};
use crate::work::product_cost;
use crate::{Amount, Ball, Hold, Interval, Rational, Result};

/// Which way the cycles move the counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    /// Not at all, so every total can be listed.
    Finite,
    Up,
    Down,
    Both,
}

/// The most work that goes into listing a counter with no bound.
const PATIENCE: f64 = 5e8;
/// The work of one step in floating point.
const STEP_COST: f64 = 4.0;
/// The memory of one listed total, but for its digits.
const LISTED_BYTES: usize = 200;

pub(super) struct Outcome<W> {
    pub listed: FxHashMap<Node, Vec<(Rational, W)>>,
    /// Where runs were left, with their chance and their totals there.
    pub lost: Vec<(Node, W, Interval)>,
    pub has_traps: bool,
    pub gave_up: bool,
    pub steps: f64,
    /// The work and the memory so far.
    spent: f64,
    bytes: usize,
}

/// A step with one definite gain. States are known by their position in the order of work.
pub(super) struct Step<W> {
    pub from: u32,
    pub to: u32,
    pub chance: W,
}

/// States that reach each other with no gain, and must be solved together at each total.
struct Knot<W> {
    start: usize,
    system: System<W>,
    solver: Solver<W>,
}

pub(super) struct Levels<'a, W> {
    lister: &'a Lister<'a>,
    direction: Direction,
    /// The node at each position, and the position of each node.
    nodes: Vec<Node>,
    positions: Vec<u32>,
    knots: Vec<Knot<W>>,
    /// The steps that gain nothing and leave their knot, in order of position.
    level: Vec<Step<W>>,
    /// The other steps by their gain, each list in order of position.
    gaining: Vec<(Rational, Vec<Step<W>>)>,
    /// The steps into the tail of a roll, with where the gain lies.
    beyond: Vec<(Step<W>, Interval)>,
    sinks: Vec<u32>,
    has_traps: bool,
    _hold: Hold,
}

/// An effect in the kind of number in use.
struct Split<W> {
    gains: Vec<(Rational, W)>,
    lost: W,
}

static NOTHING: Rational = Rational::ZERO;

impl Direction {
    /// Totals are worked through by rising key. The key of a key is the total again.
    fn key(self, total: &Rational) -> Rational {
        if self == Direction::Down { -total } else { total.clone() }
    }
}

impl<'a, W: Scalar> Levels<'a, W> {
    /// `None` when the allowance for fractions runs out.
    pub fn new(lister: &'a Lister<'a>, weights: &Weights<W>, direction: Direction) -> Result<Option<Self>> {
        let (graph, work) = (lister.graph, lister.work);
        let mut trapped = vec![false; graph.len()];
        for component in lister.components.iter() {
            let mut edges = component.nodes.iter().flat_map(|&node| graph.edges(node)).peekable();
            if edges.peek().is_some() && edges.all(|edge| component.find(edge.to).is_some()) {
                component.nodes.iter().for_each(|&node| trapped[node as usize] = true);
            }
        }
        // A roll may happen to add nothing, so one edge can be both a level step and several gaining ones.
        let split = |effect: &Listing| Split {
            gains: effect
                .listed
                .0
                .iter()
                .map(|(gain, chance)| (direction.key(gain), W::from_number(chance)))
                .collect(),
            lost: W::from_number(&effect.lost),
        };
        let splits: FxHashMap<Label, Split<W>> =
            lister.effects.iter().map(|(&label, effect)| (label, split(effect))).collect();
        let parts = |edge: &Edge| {
            let split = lister.effect(edge).and_then(|_| splits.get(&edge.label));
            let plain = split.is_none().then(|| (&NOTHING, weights.chance(edge.label)));
            split.into_iter().flat_map(|split| &split.gains).map(|(gain, chance)| (gain, chance)).chain(plain)
        };
        let order = Components::of(graph, |edge| parts(edge).any(|(gain, _)| gain.is_zero()), work)?;
        let nodes: Vec<Node> = order.iter().flat_map(|component| component.nodes).copied().collect();
        let mut positions = vec![0; nodes.len()];
        (0..).zip(&nodes).for_each(|(at, &node)| positions[node as usize] = at);
        let (mut knots, mut level, mut beyond, mut sinks) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut gaining: BTreeMap<Rational, Vec<Step<W>>> = BTreeMap::new();
        let mut hold = work.budget.hold("the outcomes of this result");
        for component in order.iter().filter(|component| !trapped[component.nodes[0] as usize]) {
            let inside = |edge: &Edge, gain: &Rational| component.find(edge.to).filter(|_| gain.is_zero());
            let (mut is_knot, mut count) = (false, 0);
            for &node in component.nodes {
                let from = positions[node as usize];
                sinks.extend((graph.edges(node).is_empty() && node >= FIRST).then_some(from));
                for edge in graph.edges(node).iter().filter(|edge| !trapped[edge.to as usize]) {
                    let step =
                        |chance: &W| Step { from, to: positions[edge.to as usize], chance: chance.clone() };
                    for (gain, chance) in parts(edge) {
                        count += 1;
                        match inside(edge, gain) {
                            Some(_) => is_knot = true,
                            None if gain.is_zero() => level.push(step(chance)),
                            None => gaining.entry(gain.clone()).or_default().push(step(chance)),
                        }
                    }
                    if let Some(range) = lister.effect(edge).and_then(|effect| effect.lost_range.as_ref()) {
                        beyond.push((step(&splits[&edge.label].lost), range.clone()));
                    }
                }
            }
            hold.grow(
                count * 2 * size_of::<Step<W>>() + if is_knot { 600 + 4 * count * size_of::<W>() } else { 0 },
            )?;
            if is_knot {
                let mut system = System::default();
                system.rebuild(component.nodes.iter().map(|&node| {
                    graph.edges(node).iter().flat_map(|edge| {
                        let lost = splits.get(&edge.label).map(|split| (None, &split.lost));
                        parts(edge).map(|(gain, chance)| (inside(edge, gain), chance)).chain(lost)
                    })
                }));
                let Some(solver) = W::solver(&mut system, W::allowance(&work.listed_fractions), work)? else {
                    return Ok(None);
                };
                knots.push(Knot { start: component.start as usize, system, solver });
            }
        }
        let (gaining, has_traps) = (gaining.into_iter().collect(), trapped.contains(&true));
        Ok(Some(Self {
            lister,
            direction,
            nodes,
            positions,
            knots,
            level,
            gaining,
            beyond,
            sinks,
            has_traps,
            _hold: hold,
        }))
    }

    /// Lists totals until little is left or patience runs out. `None` when the allowance for fractions does.
    pub fn run(&self, entering: &[Listing]) -> Result<Option<Outcome<W>>> {
        let work = self.lister.work;
        let mut pending = Pending::new(self.nodes.len());
        for (node, listing) in self.lister.graph.starts.clone().zip(entering) {
            for (total, chance) in &listing.listed.0 {
                pending.seed(
                    self.direction.key(total),
                    self.positions[node as usize],
                    W::from_number(chance),
                );
            }
        }
        let enough = pending.total() * Ball::exactly(work.tolerance * 1e3);
        let mut outcome = Outcome {
            listed: FxHashMap::default(),
            lost: Vec::new(),
            has_traps: self.has_traps,
            gave_up: false,
            steps: 0.0,
            spent: 0.0,
            bytes: 0,
        };
        let mut hold = work.budget.hold("the outcomes of this result");
        let (mut has_tried_lockstep, mut unchecked) = (false, 0.0);
        while let Some((key, mut here)) = pending.next(self.direction == Direction::Both) {
            // It takes every step at every total, which pays once the runs have spread.
            let has_spread =
                outcome.spent > 1e5 && 2 * here.high.saturating_sub(here.low) >= self.nodes.len();
            if has_spread
                && pending.size() == 0
                && !std::mem::replace(&mut has_tried_lockstep, true)
                && let Some(lockstep) = self.lockstep()
                && self.in_lockstep(&lockstep, (&key, &here), enough, &mut pending, &mut outcome)?
            {
                unchecked = f64::INFINITY;
                continue;
            }
            let Some(steps) = self.settle(&mut here)? else { return Ok(None) };
            let steps = (steps + self.move_on(&key, &here, &mut pending, &mut outcome) + 40) as f64;
            let words = here.occupied().next().map_or(0, |(_, chance)| chance.words());
            for &sink in within(&self.sinks, |&at| at, &here) {
                let chance = here.chances[sink as usize].take();
                if !chance.is_zero() {
                    outcome.bytes += LISTED_BYTES + 20 * chance.words();
                    outcome
                        .listed
                        .entry(self.nodes[sink as usize])
                        .or_default()
                        .push((self.direction.key(&key), chance));
                }
            }
            pending.recycle(here);
            let allowance = W::allowance(&work.listed_fractions);
            // A listed fraction is also reduced and printed.
            let cost = allowance.map_or(STEP_COST * steps, |_| {
                steps * product_cost(words, 0) + 20.0 * (words * words) as f64
            });
            if allowance.is_some_and(|allowance| !allowance.affords(cost)) {
                return Ok(None);
            }
            outcome.spent += cost;
            outcome.steps += steps;
            unchecked += steps;
            let holds = hold.set(outcome.bytes + pending.bytes(words));
            if self.direction == Direction::Finite {
                holds?;
                continue;
            }
            work.budget.check()?;
            outcome.gave_up = holds.is_err() || outcome.spent > PATIENCE;
            // Adding up what is pending costs about as much as the steps that lead to it.
            let due = unchecked > (8 * pending.size()) as f64 || outcome.spent < 1e5;
            if outcome.gave_up || (due && pending.total().log10() <= enough.log10()) {
                break;
            }
            unchecked = if due { 0.0 } else { unchecked };
        }
        for (key, at, chance) in pending.rest() {
            outcome.lost.push((self.nodes[at], chance, Interval::point(self.direction.key(&key))));
        }
        Ok(Some(outcome))
    }

    /// The quick way, where there is one.
    fn lockstep(&self) -> Option<Lockstep> {
        let [(_, gaining)] = &self.gaining[..] else { return None };
        let is_rounded = W::allowance(&self.lister.work.listed_fractions).is_none();
        let has_no_bound = matches!(self.direction, Direction::Up | Direction::Down);
        let fits = is_rounded && has_no_bound && self.knots.is_empty() && self.beyond.is_empty();
        fits.then(|| Lockstep::new(self.nodes.len(), &self.level, gaining)).flatten()
    }

    /// Works through many totals from this one on, and leaves the runs pending. `false` if doubles will not do.
    fn in_lockstep(
        &self,
        lockstep: &Lockstep,
        (key, here): (&Rational, &Level<W>),
        enough: Ball,
        pending: &mut Pending<W>,
        outcome: &mut Outcome<W>,
    ) -> Result<bool> {
        let (budget, (gain, gaining)) = (&self.lister.work.budget, &self.gaining[0]);
        let steps = (self.level.len() + gaining.len() + 40) as f64;
        let fitting = budget.max_memory() / (4 * LISTED_BYTES * self.sinks.len().max(1));
        let most = fitting.min(((PATIENCE - outcome.spent) / (STEP_COST * steps)) as usize);
        let start: Vec<Ball> = here.chances.iter().map(W::to_ball).collect();
        let Some(stretch) = lockstep.run(&start, &self.sinks, enough.to_f64(), most, budget)? else {
            return Ok(false);
        };
        let key_after = |totals: usize| key + &(gain * &Rational::from(totals as i64));
        let scalar = |ball: Ball| W::from_number(&ball.into_number());
        outcome.bytes += LISTED_BYTES * stretch.listed.len();
        outcome.steps += steps * stretch.totals as f64;
        outcome.spent += STEP_COST * steps * stretch.totals as f64;
        for (totals, sink, chance) in stretch.listed {
            let listed = outcome.listed.entry(self.nodes[sink as usize]).or_default();
            listed.push((self.direction.key(&key_after(totals)), scalar(chance)));
        }
        let there = pending.level(key_after(stretch.totals));
        (0..).zip(stretch.rest).for_each(|(at, chance)| there.add(at, &scalar(chance), &W::ONE));
        Ok(true)
    }

    /// Follows the steps that gain nothing, and gives how many there were.
    fn settle(&self, here: &mut Level<W>) -> Result<Option<usize>> {
        let work = self.lister.work;
        let first = self.knots.partition_point(|knot| knot.start + knot.system.len() <= here.low);
        let mut level = &self.level[self.level.partition_point(|step| (step.from as usize) < here.low)..];
        let mut steps = 0;
        for knot in self.knots[first..].iter().map(Some).chain([None]) {
            let end = knot.map_or(usize::MAX, |knot| knot.start);
            while let Some((step, rest)) =
                level.split_first().filter(|(step, _)| (step.from as usize) < end.min(here.high))
            {
                let passing = here.chances[step.from as usize].take();
                here.add(step.to, &passing, &step.chance);
                here.chances[step.from as usize] = passing;
                (level, steps) = (rest, steps + 1);
            }
            let Some(knot) = knot.filter(|knot| knot.start < here.high) else { break };
            let range = knot.start..knot.start + knot.system.len();
            if here.chances[range.clone()].iter().any(|chance| !chance.is_zero()) {
                if !knot.solver.solve(
                    &knot.system,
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
                    gain.plus(&Interval::point(self.direction.key(key))),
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
