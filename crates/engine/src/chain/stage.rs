//! The states from one pause to the next. Where the passes of a loop are alike, one stage serves for them all.

use indexmap::IndexMap;
use oddsmith_core::Result;
use rustc_hash::FxBuildHasher;

use super::components::Components;
use super::graph::Graph;
use super::states::{Node, Word};
use super::tally::Runs;
use crate::Work;

/// The states at one pause.
pub(super) type Frontier = IndexMap<Box<[Word]>, Runs, FxBuildHasher>;

pub(super) struct Stage {
    pub graph: Graph,
    pub components: Components,
    pub sinks: Vec<Node>,
    /// The position of the word that counts the passes, and its value at the graph's starts.
    counter: Option<(usize, Word)>,
    /// How far the counter is beyond that in the pass in hand.
    ahead: Word,
}

impl Stage {
    pub fn new(graph: Graph, counter: Option<(usize, Word)>, work: &Work) -> Result<Self> {
        let components = Components::of(&graph, |_| true, work)?;
        let sinks = graph.nodes().filter(|&node| graph.edges(node).is_empty()).collect();
        Ok(Self { graph, components, sinks, counter, ahead: 0 })
    }

    pub fn may_repeat(&self) -> bool {
        self.counter.is_some() && !self.graph.is_cut
    }

    /// This stage for a later pass, if that starts from the same states, and where each of its starts is in `frontier`.
    pub fn again(mut self, frontier: &Frontier, (_, now): (usize, Word)) -> Option<(Self, Vec<usize>)> {
        self.ahead = now.wrapping_sub(self.counter.filter(|_| frontier.len() == self.graph.starts.len())?.1);
        let mut state = Vec::new();
        let find = |node| {
            self.read(node, &mut state);
            frontier.get_index_of(&state[..])
        };
        let order = self.graph.starts.clone().map(find).collect::<Option<_>>()?;
        Some((self, order))
    }

    /// The state of a start or a sink, in the pass in hand.
    pub fn read(&self, node: Node, state: &mut Vec<Word>) {
        state.clear();
        state.extend_from_slice(self.graph.states.get(node));
        if let Some((at, _)) =
            self.counter.filter(|_| state.first() == self.graph.states.get(self.graph.starts.start).first())
        {
            state[at] = state[at].wrapping_add(self.ahead);
        }
    }
}
