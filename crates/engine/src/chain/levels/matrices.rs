//! The transitions of a layer, split by what they add to the counter into the matrices Q_g.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::lockstep::Step;
use super::memory::component_bytes;
use crate::chain::components::Components;
use crate::chain::effects::Lister;
use crate::chain::graph::Edge;
use crate::chain::labels::Label;
use crate::chain::states::{FIRST, Node};
use crate::chain::tally::Listing;
use crate::chain::weights::Weights;
use crate::linear::{Scalar, Solver, System};
use oddsmith_core::{Interval, Rational, Reservation, Result};

/// Which way the cycles move the counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::chain) enum Direction {
    /// Not at all, so every total can be listed.
    Finite,
    Up,
    Down,
    Both,
}

static NOTHING: Rational = Rational::ZERO;

/// Totals are worked through by rising key. Keys are whole numbers where that is cheap, since those compare quickly.
pub(super) struct Keys {
    factor: Rational,
}

impl Keys {
    fn new<'t>(direction: Direction, totals: impl Iterator<Item = &'t Rational>) -> Self {
        const MOST_BITS: usize = 24;
        let mut factor = Rational::ONE;
        for total in totals.filter(|total| !total.is_whole()) {
            let finer = &factor * &(total * &factor).denominator();
            if finer.bits() <= MOST_BITS {
                factor = finer;
            }
        }
        Self { factor: if direction == Direction::Down { -&factor } else { factor } }
    }

    pub fn key(&self, total: &Rational) -> Rational {
        total * &self.factor
    }

    pub fn total(&self, key: &Rational) -> Rational {
        match self.factor.to_i64() {
            Some(1 | -1) => key * &self.factor,
            _ => key.checked_div(&self.factor).expect("the factor is not 0"),
        }
    }
}

/// States that reach each other with no gain, and must be solved together at each total.
pub(super) struct Cycle<W> {
    pub start: usize,
    pub system: System<W>,
    pub solver: Solver<W>,
}

pub(in crate::chain) struct Levels<'a, W> {
    pub lister: &'a Lister<'a>,
    pub direction: Direction,
    pub(super) keys: Keys,
    /// The node at each position, and the position of each node.
    pub nodes: Vec<Node>,
    pub positions: Vec<u32>,
    pub(super) cycles: Vec<Cycle<W>>,
    /// The steps that gain nothing and leave their cycle, in order of position.
    pub(super) level: Vec<Step<W>>,
    /// The other steps by their gain, each list in order of position.
    pub(super) gaining: Vec<(Rational, Vec<Step<W>>)>,
    /// The steps into the tail of a roll, with where the gain lies.
    pub(super) beyond: Vec<(Step<W>, Interval)>,
    pub sinks: Vec<u32>,
    pub has_traps: bool,
    _reservation: Reservation,
}

/// An effect in the kind of number in use.
struct Split<W> {
    pub gains: Vec<(Rational, W)>,
    pub lost: W,
}

impl<'a, W: Scalar> Levels<'a, W> {
    /// `None` when the allowance for fractions runs out.
    pub fn new(lister: &'a Lister<'a>, weights: &Weights<W>, direction: Direction) -> Result<Option<Self>> {
        let (graph, work) = (lister.graph, lister.work);
        let mut trapped = vec![false; graph.len()];
        for component in lister.components.iter() {
            let mut edges = component.nodes.iter().flat_map(|&node| graph.edges(node)).peekable();
            if edges.peek().is_some() && edges.all(|edge| component.find(edge.to).is_some()) {
                component.nodes.iter().for_each(|&node| trapped[node] = true);
            }
        }
        let gains = graph.all_edges().iter().filter_map(|edge| lister.effect(edge));
        let keys = Keys::new(
            direction,
            gains.flat_map(|effect| effect.listed.0.iter().take(2)).map(|(gain, _)| gain),
        );
        // A roll may happen to add nothing, so one edge can be both a level step and several gaining ones.
        let split = |effect: &Listing| Split {
            gains: effect
                .listed
                .0
                .iter()
                .map(|(gain, chance)| (keys.key(gain), W::from_number(chance)))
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
        (0..).zip(&nodes).for_each(|(at, &node)| positions[node] = at);
        let (mut cycles, mut level, mut beyond, mut sinks) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut gaining: BTreeMap<Rational, Vec<Step<W>>> = BTreeMap::new();
        let mut reservation = work.budget.reserve("the outcomes of this result");
        for component in order.iter().filter(|component| !trapped[component.nodes[0]]) {
            let inside = |edge: &Edge, gain: &Rational| component.find(edge.to).filter(|_| gain.is_zero());
            let (mut is_cycle, mut count) = (false, 0);
            for &node in component.nodes {
                let from = positions[node];
                sinks.extend((graph.edges(node).is_empty() && node >= FIRST).then_some(from));
                for edge in graph.edges(node).iter().filter(|edge| !trapped[edge.to]) {
                    let step = |chance: &W| Step { from, to: positions[edge.to], chance: chance.clone() };
                    for (gain, chance) in parts(edge) {
                        count += 1;
                        match inside(edge, gain) {
                            Some(_) => is_cycle = true,
                            None if gain.is_zero() => level.push(step(chance)),
                            None => gaining.entry(gain.clone()).or_default().push(step(chance)),
                        }
                    }
                    if let Some(range) = lister.effect(edge).and_then(|effect| effect.lost_range.as_ref()) {
                        beyond.push((step(&splits[&edge.label].lost), range.clone()));
                    }
                }
            }
            reservation.grow(component_bytes::<W>(count, is_cycle))?;
            if is_cycle {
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
                cycles.push(Cycle { start: component.start as usize, system, solver });
            }
        }
        let (gaining, has_traps) = (gaining.into_iter().collect(), trapped.contains(&true));
        Ok(Some(Self {
            lister,
            direction,
            keys,
            nodes,
            positions,
            cycles,
            level,
            gaining,
            beyond,
            sinks,
            has_traps,
            _reservation: reservation,
        }))
    }
}
