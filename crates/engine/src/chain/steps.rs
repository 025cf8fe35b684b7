//! A chain that is explored once and then stepped many times.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Label, Labels, Location, Model, Output, Transitions, Word, long_run};
use crate::Work;
use oddsmith_core::{Amount, Number, Reservation, Result, Value};

/// States and the chances between them, in one kind of number.
pub struct Steps<S, W> {
    /// The starts come first, in the order given.
    pub states: IndexSet<S, FxBuildHasher>,
    /// Where each state's row ends in `edges`.
    ends: Vec<usize>,
    edges: Vec<(u32, W)>,
    _reservation: Reservation,
}

impl<S: Clone + Eq + Hash, W: Amount> Steps<S, W> {
    /// Finds every state that `step` leads to from `starts`.
    pub fn explore(
        starts: impl IntoIterator<Item = S>,
        mut step: impl FnMut(&S) -> Vec<(S, W)>,
        work: &Work,
    ) -> Result<Self> {
        let (mut states, mut ends, mut edges): (IndexSet<S, FxBuildHasher>, _, _) =
            (starts.into_iter().collect(), Vec::new(), Vec::new());
        let mut reservation = work.budget.reserve("the states of this chain");
        while let Some(state) = states.get_index(ends.len()) {
            let transitions = step(state).into_iter().filter(|(_, chance)| !chance.is_zero());
            edges.extend(transitions.map(|(next, chance)| (states.insert_full(next).0 as u32, chance)));
            ends.push(edges.len());
            reservation.set(
                2 * edges.len() * size_of::<(u32, W)>()
                    + states.len() * (2 * size_of::<S>() + 4 * size_of::<W>()),
            )?;
        }
        Ok(Self { states, ends, edges, _reservation: reservation })
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub(super) fn row(&self, state: usize) -> &[(u32, W)] {
        &self.edges[state.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[state]]
    }

    /// Where the shares of the states are one step later.
    pub fn advance(&self, shares: &[W]) -> Vec<W> {
        let mut next = vec![W::ZERO; shares.len()];
        for (state, share) in shares.iter().enumerate().filter(|(_, share)| !share.is_zero()) {
            self.row(state).iter().for_each(|(to, chance)| next[*to as usize].add_product(share, chance));
        }
        next
    }

    /// The share of all steps that is spent in each state in the long run, from these shares at the start.
    pub fn long_run(&self, start: &[W], work: &Work) -> Result<Vec<Number>> {
        let mut shares = vec![Number::ZERO; self.states.len()];
        for (state, share) in
            long_run(&mut Stepping { steps: self, start, labels: Labels::default() }, 1, work)?.shares
        {
            shares[state[1] as usize] = share;
        }
        Ok(shares)
    }

    /// The period of each class of states that is never left.
    pub fn closed_periods(&self) -> Vec<usize> {
        let distances = |from: usize| {
            let (mut distances, mut queue) =
                (vec![None; self.states.len()], std::collections::VecDeque::from([(from, 0usize)]));
            while let Some((state, distance)) = queue.pop_front() {
                if distances[state].is_none() {
                    distances[state] = Some(distance);
                    queue.extend(self.row(state).iter().map(|(to, _)| (*to as usize, distance + 1)));
                }
            }
            distances
        };
        let all: Vec<Vec<Option<usize>>> = (0..self.states.len()).map(distances).collect();
        let reached = |from: usize| {
            all[from].iter().enumerate().filter_map(|(state, distance)| Some((state, (*distance)?)))
        };
        let firsts = (0..all.len())
            .filter(|&from| reached(from).all(|(state, _)| state >= from && all[state][from].is_some()));
        let period = |from: usize| {
            let slack = |(state, distance): (usize, usize)| {
                self.row(state).iter().map(move |(to, _)| (distance + 1, *to as usize))
            };
            let lengths =
                reached(from).flat_map(slack).map(|(length, to)| length - all[from][to].unwrap_or(0));
            lengths.filter(|&length| length > 0).reduce(dashu_base::Gcd::gcd).unwrap_or(1)
        };
        firsts.map(period).collect()
    }
}

struct Stepping<'a, S, W> {
    steps: &'a Steps<S, W>,
    start: &'a [W],
    labels: Labels,
}

impl<S: Clone + Eq + Hash, W: Amount> Model for Stepping<'_, S, W> {
    fn locations(&self) -> &[Location] {
        &[Location::Barrier, Location::Loop]
    }

    fn outputs(&self) -> &[Output] {
        &[]
    }

    fn labels(&mut self) -> &mut Labels {
        &mut self.labels
    }

    fn start(&mut self) -> Vec<Word> {
        vec![0]
    }

    fn step(&mut self, state: &[Word], transitions: &mut Transitions) -> Result<()> {
        let mut go = |to: Word, chance: &W| {
            transitions.go(self.labels.times(Label::CERTAIN, &chance.clone().into_number()), [1, to])
        };
        match state.get(1) {
            Some(&from) => self.steps.row(from as usize).iter().for_each(|(to, chance)| go(*to, chance)),
            None => (0..)
                .zip(self.start)
                .filter(|(_, share)| !share.is_zero())
                .for_each(|(to, share)| go(to, share)),
        }
        Ok(())
    }

    fn outcome(&self, _: &[Word]) -> Option<Value> {
        None
    }

    fn variables(&self, _: &[Word]) -> Vec<(String, Value)> {
        Vec::new()
    }
}
