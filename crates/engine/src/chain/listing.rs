//! The totals that a counter reaches in one layer.

use rustc_hash::FxHashMap;

use super::effects::{Lister, followed_by};
use super::flow::Flow;
use super::graph::Edge;
use super::levels::{Direction, Levels};
use super::states::FIRST;
use super::states::Node;
use super::tally::Listing;
use super::weights::Weights;
use crate::dice::series::Series;
use crate::linear::Scalar;
use crate::work::product_cost;
use oddsmith_core::{Arithmetic, Ball, Interval, Number, Rational, Result};

/// The listings of the sinks.
pub(super) struct Listed {
    pub sinks: FxHashMap<Node, Listing>,
    /// Whether listing stopped for the work it took, so that a finer tolerance would not help.
    pub gave_up: bool,
}

impl Lister<'_> {
    /// Carries the listings of the starting states to the sinks.
    pub fn list(
        &self,
        entering: Vec<Listing>,
        weights: &(Weights<Number>, Weights<Ball>),
        exact: bool,
    ) -> Result<Listed> {
        let (mut rises, mut falls, mut has_cycles) = (false, false, false);
        for component in self.components.iter() {
            let inner = component
                .nodes
                .iter()
                .flat_map(|&node| self.graph.edges(node))
                .filter(|edge| component.find(edge.to).is_some());
            for edge in inner {
                has_cycles = true;
                if let Some(range) = self.effect(edge).and_then(Listing::range) {
                    rises |= range.high.is_none_or(|high| high > Rational::ZERO);
                    falls |= range.low.is_none_or(|low| low.is_negative());
                }
            }
        }
        if !has_cycles {
            return Ok(Listed { sinks: self.in_order(entering, exact)?, gave_up: false });
        }
        let direction = match (rises, falls) {
            (false, false) => Direction::Finite,
            (true, false) => Direction::Up,
            (false, true) => Direction::Down,
            (true, true) => Direction::Both,
        };
        let forced =
            self.work.settings.arithmetic == Arithmetic::Exact && exact && direction != Direction::Both;
        if forced && let Some(listed) = self.by_levels(&entering, direction, &weights.0)? {
            return Ok(listed.0);
        }
        // Floating point goes first because it is quick, and tells what fractions would cost.
        let (listed, steps) = self
            .by_levels(&entering, direction, &weights.1)?
            .unwrap_or_else(|| (Listed { sinks: FxHashMap::default(), gave_up: true }, 0.0));
        let promising =
            exact && direction != Direction::Both && self.work.listed_fractions.covers(steps * 150.0);
        let exactly = if promising { self.by_levels(&entering, direction, &weights.0)? } else { None };
        Ok(exactly.map_or(listed, |(listed, _)| listed))
    }

    /// With no cycles, each state's whole listing moves on at once, and sums of big rolls are convolutions.
    fn in_order(&self, entering: Vec<Listing>, exact: bool) -> Result<FxHashMap<Node, Listing>> {
        let mut waiting: FxHashMap<Node, Listing> = self.graph.starts().zip(entering).collect();
        let mut reservation = self.work.budget.reserve("the outcomes of this result");
        let mut bytes: usize = waiting.values().map(|listing| listing.listed.bytes()).sum();
        let size = |listing: &Listing| listing.listed.0.len() * (100 + 10 * listing.listed.words());
        let (mut edges, mut exact) = (Vec::new(), exact);
        for node in self
            .components
            .iter()
            .map(|component| component.nodes[0])
            .filter(|&node| !self.graph.edges(node).is_empty())
        {
            let Some(mut here) = waiting.remove(&node) else { continue };
            edges.clear();
            edges.extend(self.graph.edges(node).iter().filter(|edge| edge.to >= FIRST));
            edges.sort_by_key(|edge: &Edge| edge.to);
            let cost = (edges.len() * here.listed.0.len()) as f64 * product_cost(here.listed.words(), 0);
            exact = exact && self.work.listed_fractions.affords(cost);
            if !exact {
                here.listed.0.iter_mut().for_each(|(_, chance)| *chance = chance.rounded());
            }
            for parallel in edges.chunk_by(|a, b| a.to == b.to) {
                let there = waiting.entry(parallel[0].to).or_default();
                bytes = bytes.saturating_sub(size(there));
                match (
                    parallel,
                    self.effect(&parallel[0]).map(|effect| (&effect.listed.0[..], &effect.lost_range)),
                ) {
                    ([edge], None) if here.lost_range.is_none() => {
                        let chance = if exact {
                            self.labels.chance(edge.label).clone()
                        } else {
                            Number::Approximate(self.labels.rounded(edge.label))
                        };
                        there.listed.add_shifted(&here.listed, &Rational::ZERO, &chance);
                    }
                    ([_], Some(([(gain, chance)], None))) if here.lost_range.is_none() => {
                        there.listed.add_shifted(
                            &here.listed,
                            gain,
                            &if exact { chance.clone() } else { chance.rounded() },
                        );
                    }
                    _ => there.add(followed_by(&here, &self.together(parallel), self.work)?),
                }
                bytes += size(there);
            }
            bytes = bytes.saturating_sub(size(&here));
            reservation.set(bytes)?;
        }
        Ok(waiting)
    }

    /// What several edges to one state add, as one weighted listing.
    fn together(&self, edges: &[Edge]) -> Listing {
        let (mut all, mut terms) = (Listing::default(), Vec::new());
        for edge in edges {
            match self.effect(edge) {
                None => terms.push((Rational::ZERO, self.labels.chance(edge.label).clone())),
                Some(effect) => {
                    terms.extend(effect.listed.0.iter().cloned());
                    effect.lost_range.iter().for_each(|range| all.lose(&effect.lost, range));
                }
            }
        }
        all.listed = Series::collect(terms);
        all
    }

    /// Lists one total at a time, and then finds where what was not listed ends up. Also gives the steps taken.
    fn by_levels<W: Scalar>(
        &self,
        entering: &[Listing],
        direction: Direction,
        weights: &Weights<W>,
    ) -> Result<Option<(Listed, f64)>> {
        let Some(levels) = Levels::new(self, weights, direction)? else { return Ok(None) };
        let Some(outcome) = levels.run(entering)? else { return Ok(None) };
        let mut sinks: FxHashMap<Node, Listing> = FxHashMap::default();
        for (node, terms) in outcome.listed {
            sinks.entry(node).or_default().listed =
                Series::collect(terms.into_iter().map(|(total, chance)| (total, chance.into_number())));
        }
        let mut lost = outcome.lost;
        for (node, listing) in self.graph.starts().zip(entering) {
            let chance = W::from_number(&listing.lost);
            lost.extend(listing.lost_range.iter().map(|range| (node, chance.clone(), range.clone())));
        }
        if !lost.is_empty() {
            let mut flow = Flow::new(self.graph, weights, &[], 1, self.work)?;
            let mut ranges = vec![None; self.graph.len()];
            for (node, chance, range) in lost {
                flow.at(node)[0].add(&chance);
                Interval::include(&mut ranges[node], &range);
            }
            self.spread(&mut ranges);
            let mut reached = self
                .graph
                .nodes()
                .filter(|&node| self.graph.edges(node).is_empty() && ranges[node].is_some());
            // With one way out and no trap, all that is lost ends there, and nothing need be solved.
            if let (Some(only), None, false) = (reached.next(), reached.next(), outcome.has_traps) {
                for node in self.graph.nodes().filter(|&node| node != only) {
                    let chance = flow.at(node)[0].take();
                    flow.at(only)[0].add(&chance);
                }
            } else if !flow.push(self.components, W::allowance(&self.work.listed_fractions))? {
                return Ok(None);
            }
            for (node, range) in
                self.graph.nodes().zip(&ranges).filter(|(node, _)| self.graph.edges(*node).is_empty())
            {
                if let Some(range) = range {
                    sinks.entry(node).or_default().lose(&flow.at(node)[0].take().into_number(), range);
                }
            }
        }
        Ok(Some((Listed { sinks, gave_up: outcome.gave_up }, outcome.steps)))
    }

    /// Carries ranges of totals along every edge. A cycle that can add or take opens that end.
    fn spread(&self, ranges: &mut [Option<Interval>]) {
        let gain = |edge: &Edge| self.effect(edge).and_then(Listing::range);
        for component in self.components.iter() {
            let mut range = None;
            component
                .nodes
                .iter()
                .filter_map(|&node| ranges[node].as_ref())
                .for_each(|own| Interval::include(&mut range, own));
            let Some(mut range) = range else { continue };
            let edges = || component.nodes.iter().flat_map(|&node| self.graph.edges(node));
            for added in edges().filter(|edge| component.find(edge.to).is_some()).filter_map(gain) {
                range = range.plus(&added.times(&Interval { low: Some(Rational::ZERO), high: None }));
            }
            for edge in edges().filter(|edge| component.find(edge.to).is_none()) {
                Interval::include(
                    &mut ranges[edge.to],
                    &gain(edge).map_or_else(|| range.clone(), |added| range.plus(&added)),
                );
            }
        }
    }
}
