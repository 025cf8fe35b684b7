//! The order of elimination.

use super::System;

/// Last found first. Chains that are long and thin, like a ladder, then fill only a band.
pub(super) fn natural(size: usize) -> impl Iterator<Item = u32> {
    (0..size as u32).rev()
}

/// How many products the natural order may take before a better one is worth finding.
pub(super) fn natural_limit<W>(system: &System<W>) -> usize {
    12 * system.entry_count() + 20_000
}

/// For each state, the states that it steps to or from, rising.
pub(super) struct Neighbours {
    starts: Vec<u32>,
    states: Vec<u32>,
}

impl Neighbours {
    pub fn of<W>(system: &System<W>) -> Self {
        let size = system.len();
        let pairs = || (0..size).flat_map(|row| system.row(row).iter().map(move |(column, _)| (row, *column as usize)));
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

    /// An order that keeps fill low: approximate minimum degree.
    pub fn fill_reducing(&self) -> Vec<u32> {
        let signed = |numbers: &[u32]| numbers.iter().map(|&number| number as i32).collect::<Vec<_>>();
        match amd::order(self.len() as i32, &signed(&self.starts), &signed(&self.states), &amd::Control::default()) {
            Ok((order, ..)) => order.into_iter().map(|state| state as u32).collect(),
            Err(_) => natural(self.len()).collect(),
        }
    }
}
