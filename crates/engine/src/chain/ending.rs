//! Which choices let a run end with certainty.

use std::collections::VecDeque;

use oddsmith_core::{Diagnostic, Result};

use super::graph::{Edge, Graph};
use super::states::FIRST;
use super::states::Node;

/// For each node, the nodes with an edge to it.
pub(super) struct Sources {
    starts: Vec<u32>,
    nodes: Vec<Node>,
}

impl Sources {
    pub fn of(graph: &Graph) -> Self {
        let mut starts = vec![0u32; graph.len() + 2];
        let edges = || {
            graph.nodes().flat_map(|from| graph.edges(from).iter().map(move |edge| (from, edge.to.index())))
        };
        edges().for_each(|(_, to)| starts[to + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut nodes = vec![Node::default(); starts[graph.len() + 1] as usize];
        for (from, to) in edges() {
            nodes[starts[to + 1] as usize] = from;
            starts[to + 1] += 1;
        }
        Self { starts, nodes }
    }

    fn to(&self, node: Node) -> &[Node] {
        &self.nodes[self.starts[node] as usize..self.starts[node.index() + 1] as usize]
    }

    /// Adds to `reached`, nearest first, each node that `joins` once it has an edge to one that is reached.
    pub fn spread(&self, reached: &mut [bool], mut joins: impl FnMut(Node, &[bool]) -> bool) {
        let mut queue: VecDeque<Node> = Node::all(0..reached.len()).filter(|&node| reached[node]).collect();
        while let Some(node) = queue.pop_front() {
            for &source in self.to(node) {
                if !reached[source] && joins(source, reached) {
                    reached[source] = true;
                    queue.push_back(source);
                }
            }
        }
    }
}

/// Who says where a run goes from a node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mover {
    Chance,
    Player,
    Opponent,
}

impl Mover {
    #[inline]
    pub fn chooses(self) -> bool {
        self != Mover::Chance
    }
}

pub(super) fn endless_opponent() -> Diagnostic {
    Diagnostic::error("the opponent can make this game go on for ever")
        .hint("limit the number of turns, or give each turn a chance of ending the game")
}

/// Removes every option that risks never ending, and gives a policy that surely ends whatever an opponent does.
pub(super) fn keep_to_endings(
    graph: &mut Graph,
    sources: &Sources,
    movers: &[Mover],
    is_end: &[bool],
) -> Result<Vec<Edge>> {
    let mut policy = vec![Edge::NONE; graph.len()];
    let mut doomed = vec![false; graph.len()];
    loop {
        let mut ends = is_end.to_vec();
        sources.spread(&mut ends, |node, ends| {
            let (edges, leads_on) = (graph.edges(node), |edge: &&Edge| ends[edge.to]);
            let is_stalled = movers[node] == Mover::Opponent && !edges.iter().all(|edge| leads_on(&edge));
            let way = edges.iter().find(leads_on).filter(|_| !doomed[node] && !is_stalled);
            way.map(|&way| policy[node] = way).is_some()
        });
        let known = std::mem::replace(&mut doomed, ends.iter().map(|ends| !ends).collect());
        sources.spread(&mut doomed, |node, doomed| {
            movers[node] != Mover::Player || graph.edges(node).iter().all(|edge| doomed[edge.to])
        });
        if movers.iter().zip(&doomed).any(|(&mover, &doomed)| doomed && mover == Mover::Opponent) {
            return Err(endless_opponent());
        }
        if doomed[FIRST] {
            return Err(Diagnostic::error("no strategy is sure to end")
                .hint("give each loop a way out that some choice can always reach"));
        }
        if graph.nodes().all(|node| known[node] == doomed[node] || graph.edges(node).is_empty()) {
            break;
        }
    }
    graph.nodes().for_each(|node| graph.retain(node, |edge| !doomed[node] && !doomed[edge.to]));
    Ok(policy)
}

/// The nodes that the edges which pass `follow` lead to from `starts`.
pub(super) fn reachable(
    graph: &Graph,
    starts: impl IntoIterator<Item = Node>,
    follow: impl Fn(Node, &Edge) -> bool,
) -> Vec<bool> {
    let (mut reached, mut stack) = (vec![false; graph.len()], Vec::from_iter(starts));
    while let Some(node) = stack.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            stack.extend(
                graph
                    .edges(node)
                    .iter()
                    .filter(|edge| !reached[edge.to] && follow(node, edge))
                    .map(|edge| edge.to),
            );
        }
    }
    reached
}
