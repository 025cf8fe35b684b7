//! Where a run gets its luck.

use std::ops::Range;

use oddsmith_core::Rational;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The passes that stand for `repeat forever`. Their number is random, so that a cycle is left at each of
/// its phases alike: exactly so for every period that divides 840, and nearly for the others.
pub const LONG_RUN: Range<u64> = 300..300 + 840;

/// A source of chance. It answers `None` to give up on the run.
pub trait Chance {
    /// One of `0..n`, all equally likely. `n` is not 0.
    fn below(&mut self, n: u64) -> Option<u64>;
    /// An index, as likely as its weight. No weight is negative, and some are not 0.
    fn pick(&mut self, weights: &[Rational]) -> Option<usize>;
    /// How many passes of `repeat forever` to play.
    fn long_run(&mut self) -> Option<u64>;
}

/// For constants, which roll nothing.
pub struct Certain;

impl Chance for Certain {
    fn below(&mut self, _: u64) -> Option<u64> {
        None
    }

    fn pick(&mut self, _: &[Rational]) -> Option<usize> {
        None
    }

    fn long_run(&mut self) -> Option<u64> {
        None
    }
}

/// Pseudo-random numbers, the same on every platform.
pub struct Random {
    bits: Xoshiro256PlusPlus,
    shares: Vec<f64>,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { bits: Xoshiro256PlusPlus::seed_from_u64(seed), shares: Vec::new() }
    }
}

impl Chance for Random {
    fn below(&mut self, n: u64) -> Option<u64> {
        // Lemire's method: scale up, and reject the few values that would favour some results.
        loop {
            let scaled = u128::from(self.bits.next_u64()) * u128::from(n);
            if scaled as u64 >= n || scaled as u64 >= n.wrapping_neg() % n {
                return Some((scaled >> 64) as u64);
            }
        }
    }

    fn pick(&mut self, weights: &[Rational]) -> Option<usize> {
        self.shares.clear();
        if weights.iter().all(|weight| weight.bits() < 900) {
            self.shares.extend(weights.iter().map(Rational::to_f64));
        } else {
            // Beyond the range of a double, only their ratios can be held.
            let most = weights.iter().max()?;
            self.shares
                .extend(weights.iter().map(|weight| weight.checked_div(most).map_or(0.0, |r| r.to_f64())));
        }
        let uniform = (self.bits.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        let mut rest = uniform * self.shares.iter().sum::<f64>();
        let hit = self.shares.iter().position(|share| {
            rest -= share;
            rest < 0.0
        });
        hit.or_else(|| self.shares.iter().rposition(|&share| share > 0.0))
    }

    fn long_run(&mut self) -> Option<u64> {
        Some(LONG_RUN.start + self.below(LONG_RUN.end - LONG_RUN.start)?)
    }
}
