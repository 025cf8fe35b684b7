//! The order of elimination.

use super::System;

/// Last found first. Chains that are long and thin, like a ladder, then fill only a band.
pub(super) fn natural(size: usize) -> impl Iterator<Item = u32> {
    (0..size as u32).rev()
}

/// How many products the natural order may have taken after so many rows, before a better order is worth finding.
pub(super) fn natural_limit<W>(system: &System<W>, rows: usize) -> usize {
    12 * rows * system.entry_count().div_ceil(system.len()) + 20_000
}

/// For each state, the states that it steps to or from, rising.
pub(super) struct Neighbours {
    starts: Vec<u32>,
    states: Vec<u32>,
}

impl Neighbours {
    pub fn of<W>(system: &System<W>) -> Self {
        let size = system.len();
        let pairs = || {
            (0..size).flat_map(|row| system.row(row).iter().map(move |(column, _)| (row, *column as usize)))
        };
        let mut ends = vec![0u32; size + 1];
        for (row, column) in pairs() {
            ends[row + 1] += 1;
            ends[column + 1] += 1;
        }
        (0..size).for_each(|state| ends[state + 1] += ends[state]);
        let mut states = vec![0; ends[size] as usize];
        for (from, to) in pairs().flat_map(|(row, column)| [(row, column), (column, row)]) {
            states[ends[from] as usize] = to as u32;
            ends[from] += 1;
        }
        let (mut starts, mut kept, mut start) = (vec![0], 0, 0);
        for &end in &ends[..size] {
            states[start..end as usize].sort_unstable();
            let first = kept;
            for at in start..end as usize {
                if kept == first || states[kept - 1] != states[at] {
                    states[kept] = states[at];
                    kept += 1;
                }
            }
            starts.push(kept as u32);
            start = end as usize;
        }
        states.truncate(kept);
        Self { starts, states }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of_state(&self, state: u32) -> &[u32] {
        &self.states[self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize]
    }

    /// For each step of an order, the first later step that its elimination touches (Liu's algorithm).
    fn parents(&self, order: &[u32]) -> Vec<u32> {
        let (positions, mut parents, mut highest) =
            (inverse(order), vec![ROOT; order.len()], vec![ROOT; order.len()]);
        for (step, &state) in (0..).zip(order) {
            for mut at in self.of_state(state).iter().map(|&other| positions[other as usize]) {
                while at < step {
                    let next = std::mem::replace(&mut highest[at as usize], step);
                    parents[at as usize] = if next == ROOT { step } else { parents[at as usize] };
                    at = next;
                }
            }
        }
        parents
    }

    /// An order that keeps fill low: approximate minimum degree.
    pub fn fill_reducing(&self) -> Vec<u32> {
        // The library takes for granted that there are as many entries as states.
        if self.states.len() < self.len() {
            return natural(self.len()).collect();
        }
        let signed = |numbers: &[u32]| numbers.iter().map(|&number| number as i32).collect::<Vec<_>>();
        match amd::order(
            self.len() as i32,
            &signed(&self.starts),
            &signed(&self.states),
            &amd::Control::default(),
        ) {
            Ok((order, ..)) => order.into_iter().map(|state| state as u32).collect(),
            Err(_) => natural(self.len()).collect(),
        }
    }
}

/// A fill-reducing order, cut into fronts, in which the fronts that feed one come just before it.
pub(super) struct Tree {
    pub order: Vec<u32>,
    /// The step at which each state is eliminated.
    pub positions: Vec<u32>,
    /// The first step of each front, and then the end.
    pub fronts: Vec<usize>,
    /// The entries of one triangle of the factors, and the size of the largest front.
    pub entries: usize,
    pub widest: usize,
}

const ROOT: u32 = u32::MAX;

impl Tree {
    pub fn of(neighbours: &Neighbours) -> Self {
        let order = neighbours.fill_reducing();
        let order: Vec<u32> = children_first(&neighbours.parents(&order))
            .into_iter()
            .map(|step| order[step as usize])
            .collect();
        let (positions, parents, size) = (inverse(&order), neighbours.parents(&order), order.len());
        // A row fills the columns on the way up the tree from each of its entries.
        let (mut later, mut seen) = (vec![0; size], vec![ROOT; size]);
        for (step, &state) in (0..).zip(&order) {
            for mut column in neighbours.of_state(state).iter().map(|&other| positions[other as usize]) {
                while column < step && std::mem::replace(&mut seen[column as usize], step) != step {
                    later[column as usize] += 1;
                    column = parents[column as usize];
                }
            }
        }
        // A step joins the front of its last child if that stores few zeros.
        let (mut fronts, mut needed) = (Vec::new(), 0);
        let stored = |pivots: usize, rest: usize| pivots * rest + pivots * (pivots - 1) / 2;
        for step in 0..size {
            let joined = stored(step + 1 - fronts.last().unwrap_or(&0), later[step]);
            needed += later[step];
            if step == 0 || parents[step - 1] != step as u32 || joined > needed + needed / 8 + 12 {
                fronts.push(step);
                needed = later[step];
            }
        }
        fronts.push(size);
        let shapes = || fronts.windows(2).map(|pair| (pair[1] - pair[0], later[pair[1] - 1]));
        let entries = shapes().map(|(pivots, rest)| stored(pivots, rest)).sum();
        let widest = shapes().map(|(pivots, rest)| pivots + rest).max().unwrap_or(0);
        Self { order, positions, fronts, entries, widest }
    }
}

fn inverse(order: &[u32]) -> Vec<u32> {
    let mut positions = vec![0; order.len()];
    (0..).zip(order).for_each(|(step, &state)| positions[state as usize] = step);
    positions
}

/// The steps in an order in which each subtree is together, with its root last. A parent is a later step.
fn children_first(parents: &[u32]) -> Vec<u32> {
    let mut sizes = vec![1; parents.len()];
    for (step, &parent) in parents.iter().enumerate().filter(|(_, parent)| **parent != ROOT) {
        sizes[parent as usize] += sizes[step];
    }
    // Where the room that is left for each step's children ends.
    let (mut ends, mut top, mut order) = (vec![0; parents.len()], parents.len(), vec![0; parents.len()]);
    for (step, &parent) in parents.iter().enumerate().rev() {
        let room = if parent == ROOT { &mut top } else { &mut ends[parent as usize] };
        let own = *room - 1;
        *room -= sizes[step];
        (order[own], ends[step]) = (step as u32, own);
    }
    order
}
