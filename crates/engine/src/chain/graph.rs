//! The explored part of a model.

use super::labels::{Label, Labels};
use super::space::StateSpace;
use super::states::{FIRST, Node, bytes, make_room};
pub(crate) use super::transitions::Edge;
use super::{Location, Model, Transitions, Word};
use crate::Work;
use oddsmith_core::{Count, Diagnostic, Reservation, Result};

/// The bytes that solving takes for each node.
const FOR_SOLVING: usize = 48;

/// States and the steps between them. A node with no edges is a sink.
pub(crate) struct Graph {
    pub(super) states: StateSpace,
    rows: Vec<[u32; 2]>,
    edges: Vec<Edge>,
    /// How many starts it has. They are the first nodes that are states.
    start_count: usize,
    /// Whether exploration left states unexplored.
    pub(super) is_cut: bool,
    /// About how many steps from the start a search by distance has come.
    pub(super) depth: usize,
    batch: Batch,
    reservation: Reservation,
}

impl Graph {
    /// A graph of just the starting states. They are not indexed: a run that comes back to one has stopped there.
    pub fn new<'a>(starts: impl IntoIterator<Item = &'a [Word]>, work: &Work) -> Self {
        let states = StateSpace::new(starts, &work.budget);
        Self {
            start_count: states.len() - FIRST.index(),
            rows: vec![[0; 2]; states.len()],
            states,
            edges: Vec::new(),
            is_cut: false,
            depth: 0,
            batch: Batch::default(),
            reservation: work.budget.reserve("the states of this rule"),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn starts(&self) -> impl ExactSizeIterator<Item = Node> + use<> {
        Node::all(FIRST.index()..FIRST.index() + self.start_count)
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node> + Clone + use<> {
        Node::all(0..self.len())
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    #[inline]
    pub fn edges(&self, node: Node) -> &[Edge] {
        let [start, end] = self.rows[node];
        &self.edges[start as usize..end as usize]
    }

    pub fn all_edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The location of a node that is a state.
    #[inline]
    pub fn location(&self, node: Node, locations: &[Location]) -> Option<Location> {
        self.states.get(node).first().map(|&location| locations[location as usize])
    }

    /// Finds the transitions from `nodes`, and adds the states that they lead to.
    ///
    /// Looking states up is mostly waiting for memory, so it is done for several nodes at a time.
    pub fn expand(&mut self, mut nodes: &[Node], model: &mut dyn Model) -> Result<()> {
        const FEW_TRANSITIONS: usize = 128;
        let mut batch = std::mem::take(&mut self.batch);
        while !nodes.is_empty() {
            batch.step(nodes.iter().map(|&node| (node, self.states.get(node))), FEW_TRANSITIONS, model)?;
            nodes = &nodes[batch.rows.len()..];
            let first = self.edges.len();
            self.states.look_up(&batch.transitions, &mut self.edges);
            self.file(&batch, first, model)?;
        }
        self.batch = batch;
        Ok(())
    }

    /// Makes rows of a batch's edges, which start at `first`.
    fn file(&mut self, batch: &Batch, first: usize, model: &mut dyn Model) -> Result<()> {
        let budget = self.reservation.budget();
        budget.count(Count::States, batch.rows.len());
        budget.count(Count::Transitions, batch.transitions.len());
        let few = budget.tuning().few_transitions;
        self.rows.resize(self.states.len(), [0; 2]);
        let (mut start, mut kept) = (first, first);
        for &(node, end) in &batch.rows {
            let row = std::mem::replace(&mut start, first + end)..first + end;
            let mut count = row.len();
            if kept < row.start {
                self.edges.copy_within(row, kept);
            }
            if count > few && !self.location(node, model.locations()).is_some_and(Location::is_choice) {
                count = merge(&mut self.edges[kept..kept + count], model.labels());
            }
            self.rows[node] = [kept as u32, (kept + count) as u32];
            kept += count;
        }
        self.edges.truncate(kept);
        if batch.transitions.len() > 1 << 13 { self.account() } else { Ok(()) }
    }

    /// Labels each option of a choice with its position, since options have no chances.
    pub fn number_options(&mut self, node: Node) {
        let [start, end] = self.rows[node];
        (0..)
            .zip(&mut self.edges[start as usize..end as usize])
            .for_each(|(position, edge)| edge.label = Label(position));
    }

    /// A copy of the edges that pass `keep`, without the states.
    pub fn part(&self, keep: impl Fn(Node, &Edge) -> bool, work: &Work) -> Self {
        let mut edges = Vec::with_capacity(self.edges.len());
        let row = |node| {
            let start = edges.len() as u32;
            edges.extend(self.edges(node).iter().filter(|edge| keep(node, edge)));
            [start, edges.len() as u32]
        };
        Self { rows: self.nodes().map(row).collect(), edges, ..Self::new([], work) }
    }

    /// Keeps only the edges of `node` that pass `keep`.
    pub fn retain(&mut self, node: Node, mut keep: impl FnMut(&Edge) -> bool) {
        let [start, end] = self.rows[node];
        let mut kept = start;
        for at in start..end {
            let edge = self.edges[at as usize];
            if keep(&edge) {
                self.edges[kept as usize] = edge;
                kept += 1;
            }
        }
        self.rows[node][1] = kept;
    }

    /// Charges the budget for the graph, and for the little that solving it needs for each node.
    pub fn account(&mut self) -> Result<()> {
        self.states.make_room();
        make_room(&mut self.rows);
        make_room(&mut self.edges);
        if self.states.is_full() || self.edges.len() > (u32::MAX / 2) as usize {
            return Err(Diagnostic::limit("this rule has more than two billion steps between its states"));
        }
        self.reservation
            .set(self.states.bytes() + bytes(&self.rows) + bytes(&self.edges) + FOR_SOLVING * self.len())
    }

    /// The memory that is in use, without any room to grow.
    pub fn least_bytes(&self) -> usize {
        self.states.bytes() / 2
            + size_of_val(&self.rows[..])
            + size_of_val(&self.edges[..])
            + FOR_SOLVING * self.len()
    }
}

/// The steps from some nodes, before their ends are looked up.
#[derive(Default)]
struct Batch {
    transitions: Transitions,
    /// Each node, with where its transitions end.
    rows: Vec<(Node, usize)>,
}

impl Batch {
    fn clear(&mut self) {
        self.transitions.clear();
        self.rows.clear();
    }

    /// Steps from the first of these states, until there are `enough` transitions.
    fn step<'s>(
        &mut self,
        sources: impl Iterator<Item = (Node, &'s [Word])>,
        enough: usize,
        model: &mut dyn Model,
    ) -> Result<()> {
        self.clear();
        for (node, state) in sources {
            self.transitions.add_step(|transitions| model.step(state, transitions))?;
            self.rows.push((node, self.transitions.len()));
            if self.transitions.len() >= enough {
                break;
            }
        }
        Ok(())
    }
}

/// Joins the edges that have the same end and rewards, and tells how many are left at the front.
fn merge(edges: &mut [Edge], labels: &mut Labels) -> usize {
    let mut seen = [0u64; 16];
    let may_repeat = |edge: &Edge| {
        let (word, bit) = (&mut seen[edge.to.index() / 64 % 16], 1 << (edge.to.index() % 64));
        std::mem::replace(word, *word | bit) & bit != 0
    };
    if !edges.iter().any(may_repeat) {
        return edges.len();
    }
    edges.sort_unstable_by_key(|edge| (edge.to, labels.rewards_number(edge.label), edge.label));
    let (mut kept, mut at, mut run) = (0, 0, Vec::new());
    while let Some(&first) = edges.get(at) {
        let alike = |edge: &&Edge| {
            edge.to == first.to && labels.rewards_number(edge.label) == labels.rewards_number(first.label)
        };
        let count = edges[at..].iter().take_while(alike).count();
        edges[kept] = first;
        if count > 1 {
            run.clear();
            run.extend(edges[at..at + count].iter().map(|edge| edge.label));
            edges[kept].label = labels.sum(&run);
        }
        (kept, at) = (kept + 1, at + count);
    }
    kept
}
