//! The memory that a listing takes.

use super::lockstep::Step;
use oddsmith_core::{Budget, Reservation, Result};

/// One listed total, but for its digits.
const LISTED_BYTES: usize = 200;

pub(super) struct Memory {
    listed: usize,
    reservation: Reservation,
}

impl Memory {
    pub fn new(budget: &Budget) -> Self {
        Self { listed: 0, reservation: budget.reserve("the outcomes of this result") }
    }

    pub fn list(&mut self, totals: usize, words: usize) {
        self.listed += totals * (LISTED_BYTES + 20 * words);
    }

    pub fn check(&mut self, pending: usize) -> Result<()> {
        self.reservation.set(self.listed + pending)
    }

    pub fn levels_that_fit(&self, sinks: usize) -> usize {
        self.reservation.budget().max_memory() / (4 * LISTED_BYTES * sinks.max(1))
    }
}

/// The steps of one component, and the factors of one that is a cycle.
pub(super) fn component_bytes<W>(steps: usize, is_cycle: bool) -> usize {
    steps * 2 * size_of::<Step<W>>() + if is_cycle { 600 + 4 * steps * size_of::<W>() } else { 0 }
}
