//! Strongly connected components, by Tarjan's algorithm without recursion.

use super::graph::{Edge, Graph};

use super::states::Node;
use crate::Work;
use oddsmith_core::Result;

const UNSEEN: u32 = 0;

/// The nodes of a graph in an order in which no edge leads to an earlier component.
pub(super) struct Components {
    nodes: Vec<Node>,
    /// Where each node is in `nodes`.
    positions: Vec<u32>,
    /// Where each component starts in `nodes`, and then the end.
    starts: Vec<u32>,
}

/// Nodes that can all reach each other.
#[derive(Clone, Copy)]
pub(super) struct Component<'a> {
    pub nodes: &'a [Node],
    /// The position of its first node.
    pub start: u32,
    positions: &'a [u32],
}

impl Component<'_> {
    /// Where `node` is in this component, if it is.
    #[inline]
    pub fn find(&self, node: Node) -> Option<usize> {
        let offset = self.positions[node].wrapping_sub(self.start) as usize;
        (offset < self.nodes.len()).then_some(offset)
    }
}

impl Components {
    /// The components that the edges which pass `follow` make.
    pub fn of(graph: &Graph, follow: impl Fn(&Edge) -> bool, work: &Work) -> Result<Self> {
        Self::find(graph.len(), |node| graph.edges(node), follow, work)
    }

    /// Pearce's form of Tarjan's algorithm, which keeps one number for each node.
    pub fn find<'a>(
        size: usize,
        edges: impl Fn(Node) -> &'a [Edge],
        follow: impl Fn(&Edge) -> bool,
        work: &Work,
    ) -> Result<Self> {
        const DONE: u32 = u32::MAX;
        let mut low = vec![UNSEEN; size];
        let (mut nodes, mut starts) = (vec![Node::default(); size], vec![size as u32]);
        let (mut path, mut open, mut visited, mut placed) = (Vec::new(), Vec::<Node>::new(), 0, size);
        // Most edges lead to later nodes, so from the last one back the search stays shallow, and the components
        // come out nearly in the order of memory.
        for root in Node::all(0..size).rev() {
            if low[root] != UNSEEN {
                continue;
            }
            visited += 1;
            low[root] = visited;
            path.push((root, visited, edges(root)));
            while let Some((node, number, rest)) = path.last_mut() {
                let (node, number) = (*node, *number);
                let mut lowest = low[node];
                let unseen = rest.iter().position(|edge| {
                    let theirs = if follow(edge) { low[edge.to] } else { DONE };
                    lowest = if theirs == UNSEEN { lowest } else { lowest.min(theirs) };
                    theirs == UNSEEN
                });
                low[node] = lowest;
                if let Some(at) = unseen {
                    // The edge stays in `rest`, to be read again once its end is done.
                    *rest = &rest[at..];
                    let next = rest[0].to;
                    visited += 1;
                    low[next] = visited;
                    path.push((next, visited, edges(next)));
                    if visited % (1 << 16) == 0 {
                        work.budget.check()?;
                    }
                    continue;
                }
                path.pop();
                open.push(node);
                if lowest == number {
                    let end = placed;
                    while let Some(member) = open.pop_if(|member| low[*member] >= number) {
                        low[member] = DONE;
                        placed -= 1;
                        nodes[placed] = member;
                    }
                    // In the order of discovery, which is breadth first, sweeps and banded elimination do best.
                    nodes[placed..end].sort_unstable();
                    starts.push(placed as u32);
                }
            }
        }
        starts.reverse();
        for (position, &node) in nodes.iter().enumerate() {
            low[node] = position as u32;
        }
        Ok(Self { nodes, positions: low, starts })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, index: usize) -> Component<'_> {
        let (start, end) = (self.starts[index], self.starts[index + 1]);
        Component { nodes: &self.nodes[start as usize..end as usize], start, positions: &self.positions }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Component<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }
}
