//! Solves x (I - Q) = b by sparse LU elimination without subtraction (Grassmann, Taksar and Heyman).
//!
//! A pivot is 1 minus the chance of staying, but is computed as the sum of the chances of going, so every number is a
//! sum of products of positive ones and keeps its relative accuracy however stiff the chain is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::System;
use super::factors::{Factors, Scratch};
use oddsmith_core::{Amount, Result};

/// What elimination needs of its numbers.
pub(crate) trait Field: Clone {
    const NOTHING: Self;

    fn is_nothing(&self) -> bool;
    fn increase(&mut self, by: &Self);
    fn product(&self, other: &Self) -> Self;
    fn reciprocal(&self) -> Self;

    #[inline]
    fn accumulate(&mut self, a: &Self, b: &Self) {
        self.increase(&a.product(b));
    }
}

/// The core's numbers. Since `Amount` is another crate's, it cannot itself tell them from `f64`.
pub(crate) trait Weight: Amount {}

impl Weight for oddsmith_core::Ball {}
impl Weight for oddsmith_core::Fraction {}
impl Weight for oddsmith_core::Number {}

impl<W: Weight> Field for W {
    const NOTHING: Self = W::ZERO;

    #[inline]
    fn is_nothing(&self) -> bool {
        self.is_zero()
    }

    #[inline]
    fn increase(&mut self, by: &Self) {
        self.add(by);
    }

    #[inline]
    fn product(&self, other: &Self) -> Self {
        self.times(other)
    }

    fn reciprocal(&self) -> Self {
        self.inverse()
    }

    #[inline]
    fn accumulate(&mut self, a: &Self, b: &Self) {
        self.add_product(a, b);
    }
}

type Row<F> = [(u32, F)];

/// What one row of elimination took, for a caller that may want to stop.
pub(super) struct RowDone<'a, F> {
    pub rows: usize,
    /// Products so far.
    pub products: usize,
    /// Entries so far.
    pub entries: usize,
    pub stay: &'a F,
}

impl<F: Field> Factors<F> {
    /// Eliminates the states in `order`. Gives `false` if a pivot is 0 or `go_on` says so.
    #[inline]
    pub(super) fn factor(
        &mut self,
        system: &System<F>,
        order: impl Iterator<Item = u32>,
        tidy: impl Fn(F) -> F,
        mut go_on: impl FnMut(RowDone<F>) -> Result<bool>,
    ) -> Result<bool> {
        let Self { order: kept_order, starts, entries, stays, leaks, scratch } = self;
        let Scratch { steps, row, earlier, later, present } = scratch;
        kept_order.clear();
        kept_order.extend(order);
        starts.clear();
        entries.clear();
        stays.clear();
        leaks.clear();
        steps.resize(system.len(), 0);
        row.resize(system.len(), F::NOTHING);
        present.resize(system.len(), false);
        for (step, &state) in kept_order.iter().enumerate() {
            steps[state as usize] = step as u32;
        }
        let mut products = 0;
        for (step, &state) in (0..).zip(kept_order.iter()) {
            let mut note = |column: u32, present: &mut [bool], earlier: &mut BinaryHeap<Reverse<u32>>| {
                if !std::mem::replace(&mut present[column as usize], true) {
                    if column < step { earlier.push(Reverse(column)) } else { later.push(column) }
                }
            };
            let (left, mut leak) = (entries.len(), system.leaks[state as usize].clone());
            for (column, chance) in system.row(state as usize) {
                row[steps[*column as usize] as usize].increase(chance);
                note(steps[*column as usize], present, earlier);
            }
            while let Some(Reverse(through)) = earlier.pop() {
                let through = through as usize;
                present[through] = false;
                let chance = tidy(std::mem::replace(&mut row[through], F::NOTHING));
                let onward =
                    &entries[starts[through][1]..starts.get(through + 1).map_or(left, |next| next[0])];
                for (column, share) in onward.iter().filter(|(column, _)| *column != step) {
                    row[*column as usize].accumulate(&chance, share);
                    note(*column, present, earlier);
                }
                leak.accumulate(&chance, &leaks[through]);
                products += onward.len() + 1;
                entries.push((through as u32, chance));
            }
            let right = entries.len();
            starts.push([left, right]);
            for column in later.drain(..) {
                present[column as usize] = false;
                entries.push((column, std::mem::replace(&mut row[column as usize], F::NOTHING)));
            }
            let mut pivot = pairwise_sum(&entries[right..]);
            pivot.increase(&leak);
            if pivot.is_nothing() {
                return Ok(false);
            }
            let stay = pivot.reciprocal();
            entries[right..].iter_mut().for_each(|(_, chance)| *chance = tidy(chance.product(&stay)));
            leaks.push(tidy(leak.product(&stay)));
            if !go_on(RowDone { rows: step as usize + 1, products, entries: entries.len(), stay: &stay })? {
                return Ok(false);
            }
            stays.push(stay);
        }
        Ok(true)
    }

    #[inline]
    fn sides(&self, step: usize) -> (&Row<F>, &Row<F>) {
        let ([left, right], end) =
            (self.starts[step], self.starts.get(step + 1).map_or(self.entries.len(), |next| next[0]));
        (&self.entries[left..right], &self.entries[right..end])
    }

    /// Replaces the row vector b by b (I - Q)^-1. `convert` brings a factor into the vector's kind of number.
    #[inline]
    pub(super) fn visits<V: Field>(&self, vector: &mut [V], add: impl Fn(&mut V, &V, &F)) {
        let state = |step: u32| self.order[step as usize] as usize;
        for step in 0..self.order.len() {
            let passing = std::mem::replace(&mut vector[state(step as u32)], V::NOTHING);
            if !passing.is_nothing() {
                self.sides(step)
                    .1
                    .iter()
                    .for_each(|(to, share)| add(&mut vector[state(*to)], &passing, share));
            }
            vector[state(step as u32)] = passing;
        }
        for step in (0..self.order.len()).rev() {
            let mut visits = V::NOTHING;
            add(&mut visits, &vector[state(step as u32)], &self.stays[step]);
            self.sides(step).0.iter().for_each(|(to, chance)| add(&mut vector[state(*to)], &visits, chance));
            vector[state(step as u32)] = visits;
        }
    }

    /// Replaces the column vector b by (I - Q)^-1 b.
    #[inline]
    pub(super) fn values<V: Field>(&self, vector: &mut [V], add: impl Fn(&mut V, &V, &F)) {
        let state = |step: u32| self.order[step as usize] as usize;
        let gather = |vector: &mut [V], step: usize, side: &[(u32, F)]| {
            let mut sum = std::mem::replace(&mut vector[state(step as u32)], V::NOTHING);
            side.iter().for_each(|(from, chance)| add(&mut sum, &vector[state(*from)], chance));
            sum
        };
        for step in 0..self.order.len() {
            let sum = gather(vector, step, self.sides(step).0);
            add(&mut vector[state(step as u32)], &sum, &self.stays[step]);
        }
        for step in (0..self.order.len()).rev() {
            vector[state(step as u32)] = gather(vector, step, self.sides(step).1);
        }
    }

    /// Every number in the factors.
    pub(super) fn numbers(&self) -> impl Iterator<Item = &F> {
        self.entries.iter().map(|(_, number)| number).chain(&self.stays).chain(&self.leaks)
    }

    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    pub(super) fn entry_count(&self) -> usize {
        self.entries.len() + self.stays.len()
    }
}

/// A sum whose rounding error grows only with the logarithm of its length.
#[inline]
fn pairwise_sum<F: Field>(entries: &[(u32, F)]) -> F {
    if entries.len() > 4 {
        let (first, second) = entries.split_at(entries.len() / 2);
        let mut sum = pairwise_sum(first);
        sum.increase(&pairwise_sum(second));
        return sum;
    }
    let mut sum = F::NOTHING;
    entries.iter().for_each(|(_, term)| sum.increase(term));
    sum
}
