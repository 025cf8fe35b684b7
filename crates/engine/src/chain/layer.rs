//! The states from one barrier to the next. Where the passes of a loop are alike, one layer serves for them all.

use indexmap::IndexMap;
use oddsmith_core::{Ball, Count, Result};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::components::Components;
use super::flow::Flow;
use super::graph::Graph;
use super::powers::Passes;
use super::states::{FIRST, Node, Word};
use super::tally::Runs;
use super::weights::Weights;
use crate::Work;

/// The states at one barrier.
pub(super) type Frontier = IndexMap<Box<[Word]>, Runs, FxBuildHasher>;

pub(super) struct Layer {
    pub graph: Graph,
    pub components: Components,
    pub sinks: Vec<Node>,
    /// The position of the word that counts the passes, and its value at the graph's starts.
    counter: Option<(usize, Word)>,
    /// How far the counter is beyond that in the pass in hand.
    ahead: Word,
    /// Whether a leap over many passes was tried.
    has_leapt: bool,
}

impl Layer {
    pub fn new(graph: Graph, counter: Option<(usize, Word)>, work: &Work) -> Result<Self> {
        let components = Components::of(&graph, |_| true, work)?;
        work.budget.count(Count::Components, components.len() - FIRST.index());
        let sinks = graph.nodes().filter(|&node| graph.edges(node).is_empty()).collect();
        Ok(Self { graph, components, sinks, counter, ahead: 0, has_leapt: false })
    }

    pub fn may_repeat(&self) -> bool {
        self.counter.is_some() && !self.graph.is_cut
    }

    /// This layer for a later pass, if that starts from the same states, and where each of its starts is in `frontier`.
    pub fn again(mut self, frontier: &Frontier, (_, now): (usize, Word)) -> Option<(Self, Vec<usize>)> {
        self.ahead =
            now.wrapping_sub(self.counter.filter(|_| frontier.len() == self.graph.starts().len())?.1);
        let mut state = Vec::new();
        let find = |node| {
            self.read(node, &mut state);
            frontier.get_index_of(&state[..])
        };
        let order = self.graph.starts().map(find).collect::<Option<_>>()?;
        Some((self, order))
    }

    /// Whether so many passes are quicker taken at once.
    pub fn leap_pays(&self, passes: u64, work: &Work) -> bool {
        /// What carrying a state from one pass to the next costs, in steps.
        const CARRYING: usize = 30;
        let (starts, width) = (self.graph.starts().len(), self.sinks.len());
        let steps = self.graph.edge_count() + self.graph.len();
        let at_once = (starts * steps) as f64 + Passes::cost(starts, width, passes);
        !self.has_leapt
            && passes as f64 * (steps + CARRYING * starts) as f64 > work.budget.tuning().least_gain * at_once
            && Passes::bytes(starts, starts + width) < work.budget.max_memory() / 4
    }

    /// What arrives at each sink after so many passes, the last of which is then the pass in hand. `None` if a pass
    /// may end in a state that is no start, or has too small a chance.
    pub fn leap(
        &mut self,
        chances: Vec<Ball>,
        passes: u64,
        weights: &Weights<Ball>,
        work: &Work,
    ) -> Result<Option<Vec<Ball>>> {
        self.has_leapt = true;
        let Some((columns, stride)) = self.columns() else { return Ok(None) };
        let graph = &self.graph;
        let width = columns.iter().map(|column| column + 1).fold(graph.starts().len(), usize::max);
        let row = |start: usize| {
            let mut flow = Flow::new(graph, weights, &[], 1, work)?;
            flow.at(Node::new(FIRST.index() + start))[0] = Ball::ONE;
            flow.push(&self.components, None)?;
            let mut row = vec![Ball::ZERO; width];
            self.sinks.iter().zip(&columns).for_each(|(&sink, &column)| row[column] = flow.at(sink)[0]);
            Ok(row)
        };
        let Some(one) = Passes::new(graph.starts().len(), width, row, work)? else { return Ok(None) };
        let arrived = one.take(chances, passes, work)?;
        work.budget.count(Count::SquaredPasses, passes as usize);
        self.ahead = self.ahead.wrapping_add(stride.wrapping_mul(passes as Word - 1));
        Ok(Some(columns.into_iter().map(|column| arrived[column]).collect()))
    }

    /// For each sink, the start that it is one pass later, or else a column after those; and what a pass adds to its count.
    fn columns(&self) -> Option<(Vec<usize>, Word)> {
        let (states, (at, count)) = (&self.graph.states, self.counter?);
        let starts: FxHashMap<&[Word], usize> =
            self.graph.starts().map(|node| states.get(node)).zip(0..).collect();
        let location = states.get(FIRST).first();
        let (mut columns, mut ways_out, mut stride) = (Vec::new(), 0, 0);
        for &sink in &self.sinks {
            let mut state = states.get(sink).to_vec();
            if state.first() == location {
                stride = std::mem::replace(&mut state[at], count).wrapping_sub(count);
                columns.push(*starts.get(&state[..])?);
            } else {
                columns.push(starts.len() + ways_out);
                ways_out += 1;
            }
        }
        Some((columns, stride))
    }

    /// The state of a start or a sink, in the pass in hand.
    pub fn read(&self, node: Node, state: &mut Vec<Word>) {
        state.clear();
        state.extend_from_slice(self.graph.states.get(node));
        if let Some((at, _)) = self.counter.filter(|_| state.first() == self.graph.states.get(FIRST).first())
        {
            state[at] = state[at].wrapping_add(self.ahead);
        }
    }
}
