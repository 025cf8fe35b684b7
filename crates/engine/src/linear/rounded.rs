//! Solving a component in floating point, with a proven bound on the error.

use super::eliminate::{Factors, Field};
use super::{System, factor_sparse};
use crate::numbers::ROUNDING;
use crate::{Amount, Ball, Diagnostic, Hold, Result, Work};

/// Doubles within these limits can be multiplied without underflow or overflow.
const SAFE: std::ops::Range<f64> = 1e-150..1e150;

impl Field for f64 {
    const NOTHING: Self = 0.0;

    #[inline]
    fn is_nothing(&self) -> bool {
        *self == 0.0
    }

    #[inline]
    fn increase(&mut self, by: &Self) {
        *self += by;
    }

    #[inline]
    fn product(&self, other: &Self) -> Self {
        self * other
    }

    fn reciprocal(&self) -> Self {
        1.0 / self
    }
}

/// Factors in floating point.
///
/// Each step of elimination is exact for a chain in which a few rows are off by a few roundings. By the Markov chain
/// tree theorem, changing one row by a relative e changes every entry of `(I - Q)^-1` by at most 2e. The sum over all
/// steps is `blur`.
pub(crate) struct Rounded {
    method: Method,
    blur: f64,
    _hold: Hold,
}

enum Method {
    Doubles(Factors<f64>),
    /// For chances beyond the range of a double.
    Wide(Factors<Ball>),
}

impl Rounded {
    pub(super) fn new(system: &System<Ball>, work: &Work) -> Result<Self> {
        // Two for the tree theorem, times a product, a sum, a quotient and a pairwise sum of up to 2^12 terms.
        const ROUNDINGS_PER_ENTRY: f64 = 2.0 * 18.0;
        let mut hold = work.budget.hold("solving this loop");
        let given = system.numbers().map(Ball::relative_error).fold(0.0, f64::max);
        let is_safe = |number: &f64| *number == 0.0 || SAFE.contains(number);
        let mut doubles = None;
        if system.numbers().all(|chance| chance.is_zero() || SAFE.contains(&chance.to_f64())) {
            doubles = factor_sparse(&system.map(Ball::to_f64), |same| same, &mut hold, &mut |_| true)?;
        }
        let (entries, method) = match doubles.filter(|factors| factors.numbers().all(is_safe)) {
            Some(factors) => (factors.entry_count(), Method::Doubles(factors)),
            None => {
                let factors = factor_sparse(
                    &system.map(|chance| chance.middle()),
                    Ball::middle,
                    &mut hold,
                    &mut |_| true,
                )?;
                let factors = factors.ok_or_else(|| {
                    Diagnostic::limit("the chances in this loop are too uncertain to solve it")
                })?;
                (factors.entry_count(), Method::Wide(factors))
            }
        };
        let blur = 2.0 * given * system.len() as f64
            + ROUNDINGS_PER_ENTRY * ROUNDING * (entries + system.entry_count()) as f64;
        Ok(Self { method, blur, _hold: hold })
    }

    /// Multiplies a row vector by `(I - Q)^-1`, or a column vector if `pull`.
    pub(super) fn solve<W: Amount>(&self, system: &System<W>, vector: &mut [Ball], pull: bool) {
        // Past this, the bound from the residual is usually much better.
        const WORTH_CHECKING: f64 = 1e-11;
        let given = (self.blur > WORTH_CHECKING).then(|| vector.to_vec());
        self.substitute(vector, pull);
        let Some(mut residual) = given else { return };
        for row in 0..system.len() {
            let own = vector[row].middle();
            residual[row].add_product(&-own, &system.leaks[row].to_ball());
            for (column, chance) in system.row(row) {
                let (column, chance) = (*column as usize, &chance.to_ball());
                residual[row].add_product(&-own, chance);
                let (from, to) = if pull { (column, row) } else { (row, column) };
                residual[to].add_product(&vector[from].middle(), chance);
            }
        }
        self.substitute(&mut residual, pull);
        for (solved, mut corrected) in vector.iter_mut().zip(residual) {
            corrected.add(&solved.middle());
            if corrected.relative_error() < solved.relative_error() {
                *solved = corrected;
            }
        }
    }

    fn substitute(&self, vector: &mut [Ball], pull: bool) {
        vector.iter_mut().for_each(|entry| *entry = entry.blurred(self.blur));
        let add_double = |sum: &mut Ball, a: &Ball, b: &f64| sum.add_product(a, &Ball::exactly(*b));
        let add_wide = |sum: &mut Ball, a: &Ball, b: &Ball| sum.add_product(a, &b.middle());
        match (&self.method, pull) {
            (Method::Doubles(factors), false) => factors.visits(vector, add_double),
            (Method::Doubles(factors), true) => factors.values(vector, add_double),
            (Method::Wide(factors), false) => factors.visits(vector, add_wide),
            (Method::Wide(factors), true) => factors.values(vector, add_wide),
        }
    }
}
