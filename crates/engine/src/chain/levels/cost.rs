//! What listing totals costs, which decides when fractions are given up and when the listing stops.

use crate::work::{Allowance, product_cost};

/// The most work that goes into listing a counter with no bound.
const PATIENCE: f64 = 5e8;
/// The work of one step in floating point.
const STEP_COST: f64 = 4.0;
/// Each level costs as much as this many steps besides its own.
const LEVEL_STEPS: usize = 40;

pub(super) struct Cost<'a> {
    /// `None` in floating point.
    allowance: Option<&'a Allowance>,
    spent: f64,
    pub steps: f64,
    /// The steps since what is pending was last added up.
    unchecked: f64,
}

impl<'a> Cost<'a> {
    pub fn new(allowance: Option<&'a Allowance>) -> Self {
        Self { allowance, spent: 0.0, steps: 0.0, unchecked: 0.0 }
    }

    /// `false` if fractions of this many words cost too much. A listed one is also reduced and printed.
    pub fn pays_for_level(&mut self, steps: usize, words: usize) -> bool {
        let steps = (steps + LEVEL_STEPS) as f64;
        let cost = self
            .allowance
            .map_or(STEP_COST * steps, |_| steps * product_cost(words, 0) + 20.0 * (words * words) as f64);
        (self.spent, self.steps, self.unchecked) =
            (self.spent + cost, self.steps + steps, self.unchecked + steps);
        self.allowance.is_none_or(|allowance| allowance.affords(cost))
    }

    pub fn pay_for_stretch(&mut self, steps: usize, levels: usize) {
        let steps = (steps + LEVEL_STEPS) as f64 * levels as f64;
        (self.spent, self.steps, self.unchecked) =
            (self.spent + STEP_COST * steps, self.steps + steps, f64::INFINITY);
    }

    pub fn levels_left(&self, steps: usize) -> usize {
        ((PATIENCE - self.spent) / (STEP_COST * (steps + LEVEL_STEPS) as f64)) as usize
    }

    pub fn is_noticeable(&self) -> bool {
        self.spent > 1e5
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent > PATIENCE
    }

    /// Adding up what is pending costs about as much as the steps that lead to it, so it is done only now and then.
    pub fn is_check_due(&mut self, pending: usize) -> bool {
        let is_due = self.unchecked > (8 * pending) as f64 || !self.is_noticeable();
        self.unchecked = if is_due { 0.0 } else { self.unchecked };
        is_due
    }
}
