//! The states that a search has found, and the index that finds them again.
//!
//! Where the states of a location fill much of the box that their variables span, a table with a cell for each point of
//! that box finds one without hashing or comparing. The others are hashed.

use std::ops::Deref;

use oddsmith_core::{Budget, Count};

use super::states::{Node, States, Word, hash};
use super::transitions::{Edge, Transitions};

/// A grid is started if it has at most so many entries for each of its states, and is given up at the second number.
const DENSITY: (usize, usize) = (8, 24);
/// The entries that any grid may have beyond that.
const ALLOWANCE: usize = 1 << 12;

pub(super) struct StateSpace {
    states: States,
    /// The nodes before this one are the sinks and the starts, which are not to be found.
    first_indexed: Node,
    /// By location.
    grids: Vec<Option<Grid>>,
    /// The number of states at which hashed locations are next tried as grids.
    next_review: usize,
    /// The positions of edges that wait for the hash table, with their states' hashes.
    waiting: Vec<(usize, u64)>,
    budget: Budget,
}

impl Deref for StateSpace {
    type Target = States;

    #[inline]
    fn deref(&self) -> &States {
        &self.states
    }
}

impl StateSpace {
    pub fn new<'a>(starts: impl IntoIterator<Item = &'a [Word]>, budget: &Budget) -> Self {
        let mut states = States::with_sinks();
        for start in starts {
            states.add(start);
        }
        Self {
            first_indexed: Node::new(states.len()),
            next_review: states.len() + budget.tuning().large_space,
            states,
            grids: Vec::new(),
            waiting: Vec::new(),
            budget: budget.clone(),
        }
    }

    #[inline]
    pub fn find(&self, state: &[Word]) -> Option<Node> {
        match self.grids.get(state[0] as usize) {
            Some(Some(grid)) => grid.find(&state[1..]),
            _ => self.states.find(state),
        }
    }

    /// The number of a state, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, state: &[Word]) -> Node {
        match self.grids.get(state[0] as usize) {
            Some(Some(grid)) => grid.find(&state[1..]).unwrap_or_else(|| self.add_to_grid(state)),
            _ => self.states.intern(state),
        }
    }

    /// Adds an edge for each transition, and the states that are new.
    pub fn look_up(&mut self, transitions: &Transitions, edges: &mut Vec<Edge>) {
        /// The slots of so many hashes are read before any is needed, so that their cache misses overlap.
        const AT_ONCE: usize = 128;
        if self.states.len() >= self.next_review {
            self.review();
        }
        let first = edges.len();
        edges.reserve(transitions.len());
        for (at, (transition, state)) in transitions.with_states().enumerate() {
            let to = match state.split_first() {
                None => transition.sink,
                Some((&location, variables)) if let Some(Some(grid)) = self.grids.get(location as usize) => {
                    grid.find(variables).unwrap_or_else(|| self.add_to_grid(state))
                }
                Some(_) => {
                    self.waiting.push((at, hash(state)));
                    EMPTY
                }
            };
            edges.push(Edge { to, label: transition.label });
        }
        for some in self.waiting.chunks(AT_ONCE) {
            self.states.warm(some.iter().map(|&(_, hash)| hash));
            for &(at, hash) in some {
                edges[first + at].to = self.states.find_or_add(transitions.next_state(at), hash);
            }
        }
        self.waiting.clear();
    }

    #[inline(never)]
    fn add_to_grid(&mut self, state: &[Word]) -> Node {
        let (location, node) = (state[0] as usize, self.states.add(state));
        if let Some(grid) = &mut self.grids[location]
            && !grid.insert(&state[1..], node, DENSITY.1 * grid.count + ALLOWANCE)
        {
            for other in Node::all(grid.first_unhashed.index()..self.states.len()) {
                if self.states.get(other)[0] == state[0] {
                    self.states.index(other);
                }
            }
            self.grids[location] = None;
        }
        node
    }

    /// Gives a grid to each hashed location that is dense enough.
    #[cold]
    fn review(&mut self) {
        let nodes = Node::all(self.first_indexed.index()..self.states.len());
        self.next_review = 2 * self.states.len();
        let mut counts = vec![0; self.grids.len()];
        for location in nodes.clone().map(|node| self.states.get(node)[0] as usize) {
            counts.resize(counts.len().max(location + 1), 0);
            counts[location] += 1;
        }
        self.grids.resize_with(counts.len(), || None);
        // Giving up a grid takes a search of all the states, so only the fullest locations get one.
        const MOST_GRIDS: usize = 32;
        let mut ranked = counts.clone();
        ranked.sort_unstable_by(|a, b| b.cmp(a));
        let too_few = ranked.get(MOST_GRIDS).copied().unwrap_or(0);
        let is_candidate = |location: usize| self.grids[location].is_none() && counts[location] > too_few;
        let mut trials = Vec::from_iter(
            (0..counts.len())
                .map(|location| is_candidate(location).then(|| Grid::new(Node::new(self.states.len())))),
        );
        let mut open = trials.iter().flatten().count();
        for node in nodes {
            if open == 0 {
                return;
            }
            let (location, variables) = (self.states.get(node)[0] as usize, &self.states.get(node)[1..]);
            let most = DENSITY.0 * counts[location] + ALLOWANCE;
            if trials[location].as_mut().is_some_and(|grid| !grid.insert(variables, node, most)) {
                trials[location] = None;
                open -= 1;
            }
        }
        self.budget.count(Count::Grids, open);
        for (grid, trial) in self.grids.iter_mut().zip(trials).filter(|(_, trial)| trial.is_some()) {
            *grid = trial;
        }
    }

    /// Frees the index, once no more states will be looked up.
    pub fn close(&mut self) {
        self.states.close();
        self.grids = Vec::new();
    }

    pub fn make_room(&mut self) {
        self.states.make_room();
    }

    pub fn bytes(&self) -> usize {
        self.states.bytes() + self.grids.iter().flatten().map(|grid| 4 * grid.entries()).sum::<usize>()
    }
}

/// The states of one location. The values of each variable are numbered as they turn up, and a cell's position has the
/// bits of all those numbers. A variable that needs another bit takes the next free one, so no cell ever moves.
struct Grid {
    axes: Vec<Axis>,
    cells: Vec<Node>,
    count: usize,
    /// The states from before the grid was started are in the hash table too.
    first_unhashed: Node,
}

#[derive(Default)]
struct Axis {
    /// By [`slot`]: what each value adds to a position.
    offsets: Vec<u32>,
    values: u32,
    /// For each bit of a value's number, the bit of a position that it sets.
    bits: Vec<u32>,
}

/// In a cell that has no state. It is the number of a sink.
const EMPTY: Node = Node::new(0);

/// An offset that takes any position beyond the cells.
const UNSEEN: u32 = u32::MAX;

/// Small for words near 0, on either side.
#[inline]
fn slot(word: Word) -> usize {
    (word << 1 ^ (word as i32 >> 31) as Word) as usize
}

impl Grid {
    fn new(first_unhashed: Node) -> Self {
        Self { axes: Vec::new(), cells: vec![EMPTY], count: 0, first_unhashed }
    }

    fn entries(&self) -> usize {
        self.cells.len() + self.axes.iter().map(|axis| axis.offsets.len()).sum::<usize>()
    }

    #[inline]
    fn position(&self, variables: &[Word]) -> usize {
        let offset = |(axis, &word): (&Axis, &Word)| axis.offsets.get(slot(word)).copied().unwrap_or(UNSEEN);
        self.axes.iter().zip(variables).map(offset).fold(0, |all, offset| all | offset) as usize
    }

    #[inline]
    fn find(&self, variables: &[Word]) -> Option<Node> {
        self.cells.get(self.position(variables)).copied().filter(|&node| node != EMPTY)
    }

    /// `false` if that would take more than `most` entries.
    #[inline]
    fn insert(&mut self, variables: &[Word], node: Node, most: usize) -> bool {
        let is_known = self.count > 0 && self.position(variables) < self.cells.len();
        if !is_known && !self.learn(variables, most.min(1 << 30)) {
            return false;
        }
        let position = self.position(variables);
        self.cells[position] = node;
        self.count += 1;
        true
    }

    /// Numbers those of these values that are new.
    fn learn(&mut self, variables: &[Word], most: usize) -> bool {
        self.axes.resize_with(variables.len(), Axis::default);
        let Some(mut room) = most.checked_sub(self.entries()) else { return false };
        let mut takes = |entries: usize| room.checked_sub(entries).map(|left| room = left).is_some();
        for (axis, slot) in self.axes.iter_mut().zip(variables.iter().map(|&word| slot(word))) {
            if slot >= axis.offsets.len() {
                if !takes((slot - axis.offsets.len()).saturating_add(1)) {
                    return false;
                }
                axis.offsets.resize(slot + 1, UNSEEN);
            }
            if axis.offsets[slot] != UNSEEN {
                continue;
            }
            if axis.values == 1 << axis.bits.len() {
                if !takes(self.cells.len()) {
                    return false;
                }
                axis.bits.push(self.cells.len() as u32);
                self.cells.resize(2 * self.cells.len(), EMPTY);
            }
            let set = axis.bits.iter().enumerate().filter(|(at, _)| axis.values >> at & 1 == 1);
            axis.offsets[slot] = set.map(|(_, bit)| bit).sum();
            axis.values += 1;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use oddsmith_core::{Stats, Tuning};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::chain::Label;
    use crate::chain::states::FIRST;

    /// The values are few, then many, then few again, so that grids are started, given up and started anew.
    #[test]
    fn each_state_keeps_one_number() {
        let budget =
            Budget::default().with_tuning(&Tuning::LOWEST).with_stats(Stats::new(Default::default, false));
        let (mut space, mut bits) = (StateSpace::new([], &budget), Xoshiro256PlusPlus::seed_from_u64(1));
        let mut known: HashMap<Vec<Word>, Node> = HashMap::new();
        for (width, steps) in [(4, 50), (150, 4000), (6, 50), (1 << 31, 50)] {
            for _ in 0..steps {
                let (mut transitions, mut edges) = (Transitions::default(), Vec::new());
                for _ in 0..8 {
                    let location = bits.next_u32() % 4;
                    let variables = (0..location).map(|_| (bits.next_u32() % width).wrapping_sub(2));
                    transitions.go_to(Label::CERTAIN, location, variables);
                }
                space.look_up(&transitions, &mut edges);
                for (at, edge) in edges.iter().enumerate() {
                    let state = transitions.next_state(at);
                    assert_eq!(*known.entry(state.to_vec()).or_insert(edge.to), edge.to);
                    assert_eq!((space.get(edge.to), space.find(state)), (state, Some(edge.to)));
                }
            }
        }
        assert_eq!(space.len(), FIRST.index() + known.len());
        assert!(budget.stats().unwrap().count(Count::Grids) >= 4);
    }
}
