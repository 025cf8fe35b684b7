//! A component in plain doubles, and the proof of how far a solution in them can be off.
//!
//! If x leaves the residual r, its error is r (I - Q)^-1. Any v with v (I - Q) >= |r| bounds that, entry by entry.

use super::System;
use oddsmith_core::numbers::ROUNDING;
use oddsmith_core::{Amount, Ball};

/// Below this, doubles are near underflow, so every residual is taken to be at least this large.
pub(super) const FLOOR: f64 = 1e-290;

/// The chances between the states, by the state that they lead from; or, transposed, to.
pub(super) struct Doubles {
    starts: Vec<u32>,
    columns: Vec<u32>,
    chances: Vec<f64>,
    pub leaks: Vec<f64>,
    /// The chance of leaving each state, for another or for good.
    pub leaving: Vec<f64>,
    /// A bound on the relative error of one entry of a product with `I - Q`, term by term.
    slack: f64,
}

impl Doubles {
    /// `given` is the relative error that the system's numbers have.
    pub fn new<W: Amount>(system: &System<W>, given: f64) -> Self {
        let (size, entries) = (system.len(), system.entry_count());
        let (mut starts, mut columns, mut chances) =
            (vec![0], Vec::with_capacity(entries), Vec::with_capacity(entries));
        let leaks: Vec<f64> = system.leaks.iter().map(|leak| leak.to_ball().to_f64()).collect();
        let (mut leaving, mut terms) = (leaks.clone(), vec![4u32; size]);
        for row in 0..size {
            for (column, chance) in system.row(row) {
                columns.push(*column);
                chances.push(chance.to_ball().to_f64());
                leaving[row] += chances[chances.len() - 1];
                terms[row] += 1;
                terms[*column as usize] += 1;
            }
            starts.push(columns.len() as u32);
        }
        let slack = given + ROUNDING * f64::from(terms.into_iter().max().unwrap_or(0));
        Self { starts, columns, chances, leaks, leaving, slack }
    }

    pub fn len(&self) -> usize {
        self.leaving.len()
    }

    pub fn entry_count(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, f64)> {
        let range = self.starts[row] as usize..self.starts[row + 1] as usize;
        self.columns[range.clone()]
            .iter()
            .zip(&self.chances[range])
            .map(|(&column, &chance)| (column as usize, chance))
    }

    /// The system for which a row vector is a column vector of this one.
    pub fn transposed(&self) -> Self {
        let mut starts = vec![0u32; self.len() + 2];
        self.columns.iter().for_each(|&column| starts[column as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let (mut columns, mut chances) = (vec![0; self.entry_count()], vec![0.0; self.entry_count()]);
        for row in 0..self.len() {
            for (column, chance) in self.row(row) {
                let at = starts[column + 1] as usize;
                (columns[at], chances[at]) = (row as u32, chance);
                starts[column + 1] += 1;
            }
        }
        Self {
            starts,
            columns,
            chances,
            leaks: self.leaks.clone(),
            leaving: self.leaving.clone(),
            slack: self.slack,
        }
    }

    /// Each entry of `x (I - Q)`, with a bound on its error.
    fn product(&self, x: &[f64]) -> Vec<[f64; 2]> {
        let mut sums: Vec<[f64; 2]> =
            x.iter().zip(&self.leaving).map(|(x, leaving)| [x * leaving, x.abs() * leaving]).collect();
        for (row, &own) in x.iter().enumerate().filter(|(_, own)| **own != 0.0) {
            for (column, chance) in self.row(row) {
                sums[column] = [sums[column][0] - own * chance, sums[column][1] + own.abs() * chance];
            }
        }
        sums.iter_mut().for_each(|sum| sum[1] *= self.slack);
        sums
    }

    /// Bounds on the error of `x` as the solution for `given ± radii`, or `None` if none can be proved.
    ///
    /// `solve` need only be roughly right: what it gives is checked. Residuals count as at least `floor`.
    pub fn errors(
        &self,
        x: &[f64],
        given: &[f64],
        radii: &[f64],
        floor: f64,
        solve: impl FnOnce(&[f64]) -> Option<Vec<f64>>,
    ) -> Option<Vec<f64>> {
        let residual = |(([sum, doubt], given), radius): (([f64; 2], &f64), &f64)| {
            (given - sum).abs() * (1.0 + 4.0 * ROUNDING) + doubt + radius + floor
        };
        let residuals: Vec<f64> = self.product(x).into_iter().zip(given).zip(radii).map(residual).collect();
        let bounds: Vec<f64> = solve(&residuals)?.into_iter().map(|bound| 2.5 * bound).collect();
        self.product(&bounds)
            .iter()
            .zip(&residuals)
            .all(|([sum, doubt], residual)| sum - doubt >= *residual)
            .then_some(bounds)
    }
}

/// A vector as doubles of size 1 at the most: the factor that was taken out, the middles and the radii.
pub(super) fn scaled_down(vector: &[Ball]) -> (Ball, Vec<f64>, Vec<f64>) {
    let size = |entry: &Ball| {
        if entry.rough_sign().is_eq() { entry.error().unwrap_or(Ball::ONE) } else { entry.middle() }
    };
    let largest = vector
        .iter()
        .filter(|entry| !entry.is_zero())
        .map(size)
        .max_by(|a, b| a.log10().total_cmp(&b.log10()))
        .unwrap_or(Ball::ONE);
    let unit = largest.inverse();
    let split = |entry: &Ball| match entry.times(&unit) {
        scaled if scaled.is_zero() => (0.0, 0.0),
        scaled => (scaled.to_f64(), scaled.error().map_or(f64::INFINITY, |error| error.to_f64())),
    };
    let (middles, radii) = vector.iter().map(split).unzip();
    (largest, middles, radii)
}
