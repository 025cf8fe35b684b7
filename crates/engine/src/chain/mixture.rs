//! Where a chain stands after a random number of steps: the rows of `w_1 P + w_2 P^2 + …`.
//!
//! The rows advance side by side in plain doubles. Nothing is subtracted, so one relative bound covers every number.

use std::hash::Hash;

use oddsmith_core::numbers::ROUNDING;
use oddsmith_core::{Ball, Budget, Result};

use super::floor::{FLOOR, NEGLIGIBLE, floored};
use super::steps::Steps;

impl<S: Clone + Eq + Hash> Steps<S, Ball> {
    /// The row of each of the first `starts` states. `weights` has the chance of one step, of two, and so on.
    pub fn mixture(&self, starts: usize, weights: &[Ball], budget: &Budget) -> Result<Vec<Vec<Ball>>> {
        match self.mixture_in_doubles(starts, weights, budget)? {
            Some(rows) => Ok(rows),
            None => (0..starts).map(|start| self.mixed_row(start, weights, budget)).collect(),
        }
    }

    fn mixed_row(&self, start: usize, weights: &[Ball], budget: &Budget) -> Result<Vec<Ball>> {
        let mut mixed = vec![Ball::ZERO; self.states.len()];
        let mut shares = mixed.clone();
        shares[start] = Ball::ONE;
        for (step, weight) in (0..).zip(weights) {
            budget.progress("games played", step)?;
            shares = self.advance(&shares);
            mixed.iter_mut().zip(&shares).for_each(|(sum, share)| sum.add_product(share, weight));
        }
        Ok(mixed)
    }

    /// `None` if a number is too small for doubles, or too vague for one bound.
    fn mixture_in_doubles(
        &self,
        starts: usize,
        weights: &[Ball],
        budget: &Budget,
    ) -> Result<Option<Vec<Vec<Ball>>>> {
        let (states, steps) = (self.states.len(), weights.len() as f64);
        let edges = || (0..states).flat_map(|from| self.row(from));
        let mut arriving = vec![1.0; states];
        edges().for_each(|(to, _)| arriving[*to as usize] += 1.0);
        let growth = edges().map(|(to, chance)| chance.relative_error() + arriving[*to as usize] * ROUNDING);
        let error = steps * (growth.fold(0.0, f64::max) + ROUNDING)
            + weights.iter().map(Ball::relative_error).fold(0.0, f64::max);
        let mut factors = edges().map(|(_, chance)| chance).chain(weights);
        if error > 1e-6 || factors.any(|factor| !factor.is_zero() && factor.to_f64() < FLOOR) {
            return Ok(None);
        }

        let lane = |state: usize| state * starts..(state + 1) * starts;
        let mut here = vec![0.0; states * starts];
        let (mut next, mut mixed) = (here.clone(), here.clone());
        (0..starts).for_each(|start| here[lane(start)][start] = 1.0);
        for (step, weight) in (0..).zip(weights.iter().map(Ball::to_f64)) {
            budget.progress("games played", step)?;
            next.fill(0.0);
            for from in 0..states {
                for (to, chance) in self.row(from) {
                    let (sums, chance) = (next[lane(*to as usize)].iter_mut(), chance.to_f64());
                    sums.zip(&here[lane(from)]).for_each(|(sum, share)| *sum += share * chance);
                }
            }
            for (share, sum) in next.iter_mut().zip(&mut mixed) {
                *share = floored(*share);
                *sum += *share * weight;
            }
            std::mem::swap(&mut here, &mut next);
        }

        let raised = FLOOR * states as f64 * steps * weights.iter().map(Ball::to_f64).sum::<f64>();
        // The margin covers the raises, and the compounding of errors that are this small.
        let ball = |&chance: &f64| {
            (chance == 0.0 || raised <= chance * NEGLIGIBLE)
                .then(|| Ball::within(chance, 1.001 * chance * (error + ROUNDING)))
        };
        Ok((0..starts).map(|start| mixed[start..].iter().step_by(starts).map(ball).collect()).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use oddsmith_core::{Amount, Number, Settings};
    use proptest::prelude::*;

    use super::*;
    use crate::Work;

    /// Each state goes to one state with so many millionths, and else to another.
    fn chain<W: Amount>(rows: &[(usize, usize, i64)], convert: fn(&Number) -> W) -> Steps<usize, W> {
        let chance = |millionths| convert(&Number::ratio(millionths, 1_000_000));
        let step = |&from: &usize| {
            let (first, second, millionths) = rows[from];
            vec![(first, chance(millionths)), (second, chance(1_000_000 - millionths))]
        };
        Steps::explore(0..rows.len(), step, &Work::new(Settings::default(), &Budget::default())).unwrap()
    }

    #[test]
    fn both_ways_hold_the_fractions() {
        let chance = prop_oneof![Just(1i64), Just(0), 0..=1_000_000i64];
        let rows = prop::collection::vec((0..5usize, 0..5usize, chance), 5);
        let seed = prop::test_runner::RngSeed::Fixed(1);
        let config =
            ProptestConfig { cases: 64, rng_seed: seed, failure_persistence: None, ..Default::default() };
        let in_doubles = Cell::new(0);
        // A long wait lets some chances fall below the floor.
        proptest!(config, |(rows in rows, wait in 0..45usize, tail in prop::collection::vec(0..4i64, 1..6))| {
            let weights = Vec::from_iter([vec![0; wait], tail].concat().iter().map(|&n| Number::ratio(n, 7)));
            let (balls, budget) = (Vec::from_iter(weights.iter().map(Number::to_ball)), Budget::default());
            let (rounded, exact) = (chain(&rows, Number::to_ball), chain(&rows, Number::clone));
            let is_plain = rounded.mixture_in_doubles(3, &balls, &budget).unwrap().is_some();
            in_doubles.set(in_doubles.get() + usize::from(is_plain));
            for (start, row) in rounded.mixture(3, &balls, &budget).unwrap().iter().enumerate() {
                let (mut shares, mut mixed) = (vec![Number::ZERO; 5], vec![Number::ZERO; 5]);
                shares[start] = Number::ONE;
                for weight in &weights {
                    shares = exact.advance(&shares);
                    mixed.iter_mut().zip(&shares).for_each(|(sum, share)| sum.add_product(share, weight));
                }
                prop_assert_eq!(row.len(), 5);
                for (ball, exact) in row.iter().zip(&mixed) {
                    let off = (ball.to_f64() - exact.to_f64()).abs();
                    prop_assert!(ball.is_zero() == exact.is_zero() && off <= ball.error().unwrap().to_f64());
                    prop_assert!(ball.relative_error() < 1e-12);
                }
            }
        });
        assert!((32..64).contains(&in_doubles.get()), "{} of 64 cases were in doubles", in_doubles.get());
    }
}
