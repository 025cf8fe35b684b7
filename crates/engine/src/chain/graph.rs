//! The explored part of a model.

use std::ops::Range;

use super::labels::{Label, Labels};
pub(crate) use super::model::Edge;
use super::states::{FIRST, Node, States, bytes, make_room};
use super::{Model, Place, Transitions, Word};
use crate::Work;
use oddsmith_core::{Diagnostic, Hold, Result};

/// The bytes that solving takes for each node.
const FOR_SOLVING: usize = 48;

/// States and the steps between them. A node with no edges is a sink.
pub(crate) struct Graph {
    pub(super) states: States,
    rows: Vec<[u32; 2]>,
    edges: Vec<Edge>,
    pub(super) starts: Range<Node>,
    /// Whether exploration left states unexplored.
    pub(super) is_cut: bool,
    /// About how many steps from the start a search by distance has come.
    pub(super) depth: usize,
    transitions: Transitions,
    hold: Hold,
}

impl Graph {
    /// A graph of just the starting states. They are not indexed: a run that comes back to one has paused there.
    pub fn new<'a>(starts: impl IntoIterator<Item = &'a [Word]>, work: &Work) -> Self {
        let mut states = States::default();
        for _ in 0..FIRST {
            states.add(&[]);
        }
        for start in starts {
            states.add(start);
        }
        let (starts, rows) = (FIRST..states.len() as Node, vec![[0; 2]; states.len()]);
        Self {
            states,
            rows,
            edges: Vec::new(),
            starts,
            is_cut: false,
            depth: 0,
            transitions: Transitions::default(),
            hold: work.budget.hold("the states of this rule"),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.len() as Node
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub fn edges(&self, node: Node) -> &[Edge] {
        let [start, end] = self.rows[node as usize];
        &self.edges[start as usize..end as usize]
    }

    pub fn all_edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The place of a node that is a state.
    #[inline]
    pub fn place(&self, node: Node, places: &[Place]) -> Option<Place> {
        self.states.get(node).first().map(|&place| places[place as usize])
    }

    /// Finds the transitions from `nodes`, and adds the states that they lead to.
    ///
    /// Looking states up is mostly waiting for memory, so it is done for several nodes at a time.
    pub fn expand(&mut self, nodes: &[Node], model: &mut dyn Model) -> Result<()> {
        const FEW_EDGES: usize = 12;
        const MANY_TRANSITIONS: usize = 128;
        let mut waiting = nodes;
        while !waiting.is_empty() {
            self.transitions.clear();
            let mut count = 0;
            while let Some(&node) =
                waiting.get(count).filter(|_| self.transitions.found.len() < MANY_TRANSITIONS)
            {
                if let Err(fault) = self.transitions.follow(model, self.states.get(node)) {
                    // The caller may go on with what was found before, so no row may be left half made.
                    waiting[..count].iter().for_each(|&node| self.rows[node as usize] = [0; 2]);
                    return Err(fault);
                }
                self.rows[node as usize][1] = self.transitions.found.len() as u32;
                count += 1;
            }
            self.states.warm(self.transitions.found.iter().map(|transition| transition.hash));
            let (mut first, mut start) = (0, 0);
            for &node in waiting.split_off(..count).unwrap_or_default() {
                let (last, row) = (self.rows[node as usize][1] as usize, self.edges.len());
                for transition in &self.transitions.found[std::mem::replace(&mut first, last)..last] {
                    let to = match &self.transitions.words
                        [std::mem::replace(&mut start, transition.end)..transition.end]
                    {
                        [] => transition.hash as Node,
                        state => self.states.find_or_add(state, transition.hash),
                    };
                    self.edges.push(Edge { to, label: transition.label });
                }
                if self.edges.len() - row > FEW_EDGES
                    && self.place(node, model.places()) != Some(Place::Choice)
                {
                    self.merge_from(row, model.labels());
                }
                self.rows[node as usize] = [row as u32, self.edges.len() as u32];
            }
            self.rows.resize(self.states.len(), [0; 2]);
            if self.transitions.found.len() > 64 * MANY_TRANSITIONS {
                self.account()?;
            }
        }
        Ok(())
    }

    /// Joins the last edges where they have the same end and gains.
    fn merge_from(&mut self, start: usize, labels: &mut Labels) {
        self.edges[start..]
            .sort_unstable_by_key(|edge| (edge.to, labels.gains_number(edge.label), edge.label));
        let (mut kept, mut at, mut run) = (start, start, Vec::new());
        while let Some(&first) = self.edges.get(at) {
            let alike = |edge: &&Edge| {
                edge.to == first.to && labels.gains_number(edge.label) == labels.gains_number(first.label)
            };
            let count = self.edges[at..].iter().take_while(alike).count();
            self.edges[kept] = first;
            if count > 1 {
                run.clear();
                run.extend(self.edges[at..at + count].iter().map(|edge| edge.label));
                self.edges[kept].label = labels.sum(&run);
            }
            (kept, at) = (kept + 1, at + count);
        }
        self.edges.truncate(kept);
    }

    /// Labels each option of a choice with its position, since options have no chances.
    pub fn number_options(&mut self, node: Node) {
        let [start, end] = self.rows[node as usize];
        (0..)
            .zip(&mut self.edges[start as usize..end as usize])
            .for_each(|(position, edge)| edge.label = Label(position));
    }

    /// A copy of the edges alone.
    pub fn without_states(&self, work: &Work) -> Self {
        Self { rows: self.rows.clone(), edges: self.edges.clone(), ..Self::new([], work) }
    }

    /// Keeps only the edges of `node` that pass `keep`.
    pub fn retain(&mut self, node: Node, mut keep: impl FnMut(&Edge) -> bool) {
        let [start, end] = self.rows[node as usize];
        let mut kept = start;
        for at in start..end {
            let edge = self.edges[at as usize];
            if keep(&edge) {
                self.edges[kept as usize] = edge;
                kept += 1;
            }
        }
        self.rows[node as usize][1] = kept;
    }

    /// Charges the budget for the graph, and for the little that solving it needs for each node.
    pub fn account(&mut self) -> Result<()> {
        self.states.make_room();
        make_room(&mut self.rows);
        make_room(&mut self.edges);
        if self.states.is_full() || self.edges.len() > (u32::MAX / 2) as usize {
            return Err(Diagnostic::limit("this rule has more than two billion steps between its states"));
        }
        self.hold.set(self.states.bytes() + bytes(&self.rows) + bytes(&self.edges) + FOR_SOLVING * self.len())
    }

    /// The memory that is in use, without any room to grow.
    pub fn least_bytes(&self) -> usize {
        self.states.bytes() / 2
            + size_of_val(&self.rows[..])
            + size_of_val(&self.edges[..])
            + FOR_SOLVING * self.len()
    }
}
