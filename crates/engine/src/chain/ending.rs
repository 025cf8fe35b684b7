//! Which choices let a run end with certainty.

use std::collections::VecDeque;

use super::graph::{Edge, Graph};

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
            graph.nodes().flat_map(|from| graph.edges(from).iter().map(move |edge| (from, edge.to as usize)))
        };
        edges().for_each(|(_, to)| starts[to + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut nodes = vec![0; starts[graph.len() + 1] as usize];
        for (from, to) in edges() {
            nodes[starts[to + 1] as usize] = from;
            starts[to + 1] += 1;
        }
        Self { starts, nodes }
    }

    fn to(&self, node: Node) -> &[Node] {
        &self.nodes[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Adds to `reached`, nearest first, each node that `joins` once it has an edge to one that is reached.
    pub fn spread(&self, reached: &mut [bool], mut joins: impl FnMut(Node, &[bool]) -> bool) {
        let mut queue: VecDeque<Node> =
            (0..reached.len() as Node).filter(|&node| reached[node as usize]).collect();
        while let Some(node) = queue.pop_front() {
            for &source in self.to(node) {
                if !reached[source as usize] && joins(source, reached) {
                    reached[source as usize] = true;
                    queue.push_back(source);
                }
            }
        }
    }
}

/// Removes every option that risks never ending, and gives a policy that surely ends. `None` if there is none.
pub(super) fn keep_to_endings(
    graph: &mut Graph,
    sources: &Sources,
    is_choice: &[bool],
    is_end: &[bool],
) -> Option<Vec<Edge>> {
    let mut policy = vec![Edge::NONE; graph.len()];
    let mut doomed = vec![false; graph.len()];
    loop {
        let mut ends = is_end.to_vec();
        sources.spread(&mut ends, |node, ends| {
            let way = graph
                .edges(node)
                .iter()
                .find(|edge| ends[edge.to as usize])
                .filter(|_| !doomed[node as usize]);
            way.map(|&way| policy[node as usize] = way).is_some()
        });
        let known = std::mem::replace(&mut doomed, ends.iter().map(|ends| !ends).collect());
        sources.spread(&mut doomed, |node, doomed| {
            !is_choice[node as usize] || graph.edges(node).iter().all(|edge| doomed[edge.to as usize])
        });
        if doomed[graph.starts.start as usize] {
            return None;
        }
        if graph
            .nodes()
            .all(|node| known[node as usize] == doomed[node as usize] || graph.edges(node).is_empty())
        {
            break;
        }
    }
    graph
        .nodes()
        .for_each(|node| graph.retain(node, |edge| !doomed[node as usize] && !doomed[edge.to as usize]));
    Some(policy)
}

/// The nodes that the edges which pass `follow` lead to from `starts`.
pub(super) fn reachable(
    graph: &Graph,
    starts: impl IntoIterator<Item = Node>,
    follow: impl Fn(Node, &Edge) -> bool,
) -> Vec<bool> {
    let (mut reached, mut stack) = (vec![false; graph.len()], Vec::from_iter(starts));
    while let Some(node) = stack.pop() {
        if !std::mem::replace(&mut reached[node as usize], true) {
            stack.extend(
                graph
                    .edges(node)
                    .iter()
                    .filter(|edge| !reached[edge.to as usize] && follow(node, edge))
                    .map(|edge| edge.to),
            );
        }
    }
    reached
}
