//! Many passes of a loop at once. Where one pass is the matrix P, n passes are P^n, which squaring finds quickly.
//!
//! The matrix is in plain doubles. Nothing is subtracted, so one relative bound covers every entry.

use oddsmith_core::numbers::ROUNDING;
use oddsmith_core::{Ball, Reservation, Result, threads};

use super::floor::FLOOR;
use crate::Work;

/// Where the runs from each start are after some passes. The first columns are the starts again, and the others are
/// the ways out of the loop, which keep what they get.
pub(super) struct Passes {
    starts: usize,
    width: usize,
    cells: Vec<f64>,
    error: f64,
    _reservation: Reservation,
}

impl Passes {
    /// The work of taking so many passes by squaring, in the time of one step in a [`Ball`].
    pub fn cost(starts: usize, width: usize, passes: u64) -> f64 {
        let cells = (starts * width) as f64;
        let squarings = f64::from((passes / Self::few(starts)).max(1).ilog2());
        cells * (starts as f64 * squarings / 16.0 + 2.0 * Self::few(starts) as f64)
    }

    /// So few passes are quicker taken one by one than with another squaring.
    fn few(starts: usize) -> u64 {
        1 + starts as u64 / 16
    }

    /// One pass, from its rows. `None` if a chance is too small for doubles.
    pub fn new(
        starts: usize,
        width: usize,
        mut row: impl FnMut(usize) -> Result<Vec<Ball>>,
        work: &Work,
    ) -> Result<Option<Self>> {
        let mut reservation = work.budget.reserve("the passes of this loop");
        reservation.set(Self::bytes(starts, width))?;
        let (mut cells, mut error) = (Vec::with_capacity(starts * width), 0f64);
        for start in 0..starts {
            for chance in row(start)? {
                if !chance.is_zero() && (chance.to_f64() < FLOOR || chance.relative_error() > 1e-9) {
                    return Ok(None);
                }
                cells.push(chance.to_f64());
                error = error.max(chance.relative_error());
            }
        }
        Ok(Some(Self { starts, width, cells, error, _reservation: reservation }))
    }

    pub fn bytes(starts: usize, width: usize) -> usize {
        2 * starts * width * size_of::<f64>()
    }

    /// Where runs with these chances at the starts are after so many passes, by column.
    pub fn take(mut self, mut chances: Vec<Ball>, mut passes: u64, work: &Work) -> Result<Vec<Ball>> {
        chances.resize(self.width, Ball::ZERO);
        // Above the floor, no product underflows.
        while passes > Self::few(self.starts) && self.cells.iter().all(|&cell| cell == 0.0 || cell >= FLOOR) {
            work.budget.check()?;
            if passes % 2 == 1 {
                chances = self.after(&chances);
            }
            self.square();
            passes /= 2;
        }
        for _ in 0..passes {
            work.budget.check()?;
            chances = self.after(&chances);
        }
        Ok(chances)
    }

    fn after(&self, chances: &[Ball]) -> Vec<Ball> {
        let mut moved = vec![Ball::ZERO; self.width];
        for (chance, row) in chances.iter().zip(self.cells.chunks(self.width)) {
            for (sum, &cell) in
                moved.iter_mut().zip(row).filter(|(_, cell)| **cell != 0.0 && !chance.is_zero())
            {
                sum.add_product(chance, &Ball::exactly(cell));
            }
        }
        for (column, sum) in moved.iter_mut().enumerate() {
            if !sum.is_zero() {
                *sum = sum.blurred(self.error);
            }
            if column >= self.starts {
                sum.add(&chances[column]);
            }
        }
        moved
    }

    fn square(&mut self) {
        const ROWS: usize = 16;
        let (starts, width, cells) = (self.starts, self.width, &self.cells);
        let mut squared = vec![0.0; cells.len()];
        // A few rows at a time stay in the cache, while the whole matrix goes by.
        let multiply = |(sums, rows): (&mut [f64], &[f64])| {
            pulp::Arch::new().dispatch(
                #[inline(always)]
                || {
                    for (sums, row) in sums.chunks_mut(width).zip(rows.chunks(width)) {
                        sums[starts..].copy_from_slice(&row[starts..]);
                    }
                    for (middle, other) in cells.chunks(width).enumerate() {
                        for (sums, row) in sums.chunks_mut(width).zip(rows.chunks(width)) {
                            let factor = row[middle];
                            if factor != 0.0 {
                                sums.iter_mut().zip(other).for_each(|(sum, cell)| *sum += factor * cell);
                            }
                        }
                    }
                },
            )
        };
        threads::each(squared.chunks_mut(ROWS * width).zip(cells.chunks(ROWS * width)).collect(), multiply);
        self.cells = squared;
        self.error = self.error * (2.0 + self.error)
            + 1.01 * (1.0 + self.error).powi(2) * (starts + 1) as f64 * ROUNDING;
    }
}
