//! Solving a component in floating point, with a proven bound on the error.

use std::cell::RefCell;

use super::doubles::{Doubles, FLOOR, scaled_down};
use super::eliminate::Field;
use super::factors::Factors;
use super::fronts::Fronts;
use super::order::Neighbours;
use super::sparse::factor_sparse;
use super::{System, sweeps};
use crate::Work;
use oddsmith_core::numbers::ROUNDING;
use oddsmith_core::{Amount, Ball, Diagnostic, Reservation, Result, Severity};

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

/// A component ready to be solved in floating point. It starts with the cheapest method that may do, and moves on to
/// another when one fails.
///
/// Each step of elimination is exact for a chain in which a few rows are off by a few roundings. By the Markov chain
/// tree theorem, changing one row by a relative e changes every entry of `(I - Q)^-1` by at most 2e. The sum over all
/// steps is the blur.
pub(crate) struct Rounded {
    method: RefCell<Method>,
    /// The largest relative error among the system's own numbers.
    given: f64,
    reservation: RefCell<Reservation>,
    _factors: Reservation,
}

enum Method {
    /// For a chain that is long and thin.
    Sparse(Factors<f64>),
    /// With what may be left waiting, and the work that is still worth spending.
    Sweeps(Doubles, f64, f64),
    Fronts(Doubles, Fronts),
    /// For chances beyond the range of a double.
    Wide(Factors<Ball>),
}

const FIRST_TOLERANCE: f64 = 1e-13;

impl Rounded {
    pub(super) fn new<W: Amount>(system: &System<W>, work: &Work) -> Result<Self> {
        let mut reservation = work.budget.reserve("solving this loop");
        reservation.set(system.entry_count() * (size_of::<(u32, W)>() + 16) + system.len() * 200)?;
        let (mut given, mut fits) = (0f64, true);
        for chance in system.numbers().map(W::to_ball).filter(|chance| !chance.is_zero()) {
            (given, fits) = (given.max(chance.relative_error()), fits && SAFE.contains(&chance.to_f64()));
        }
        let mut own = work.budget.reserve("solving this loop");
        let in_doubles = || system.map(|chance| chance.to_ball().to_f64());
        let worth = sweeps::worth(system);
        // Sweeps are not tried unless at least a few dozen are cheaper than elimination.
        let is_wide = worth > 30.0 * system.entry_count() as f64;
        let thin = if fits && !(is_wide && system.len() > 20_000) {
            factor_sparse(&in_doubles(), false, |same| same, &mut own, &mut |_| true)?
        } else {
            None
        };
        let method = match thin {
            Some(factors) if factors.numbers().all(|number| *number == 0.0 || SAFE.contains(number)) => {
                Method::Sparse(factors)
            }
            None if fits && is_wide => Method::Sweeps(Doubles::new(system, given), FIRST_TOLERANCE, worth),
            None if fits => Self::fronts(system, given, &mut reservation)?,
            _ => Self::wide(system, &mut own)?,
        };
        Ok(Self { method: method.into(), given, reservation: reservation.into(), _factors: own })
    }

    /// Dense fronts, or endless sweeps if those would not fit in memory.
    fn fronts<W: Amount>(system: &System<W>, given: f64, reservation: &mut Reservation) -> Result<Method> {
        let doubles = Doubles::new(system, given);
        match Fronts::new(&doubles, &Neighbours::of(system), reservation) {
            Err(refusal) if refusal.severity == Severity::Limit => {
                Ok(Method::Sweeps(doubles, FIRST_TOLERANCE, f64::INFINITY))
            }
            fronts => Ok(Method::Fronts(doubles, fronts?)),
        }
    }

    fn wide<W: Amount>(system: &System<W>, reservation: &mut Reservation) -> Result<Method> {
        let factors = factor_sparse(
            &system.map(|chance| chance.to_ball().middle()),
            true,
            Ball::middle,
            reservation,
            &mut |_| true,
        )?;
        factors
            .map(Method::Wide)
            .ok_or_else(|| Diagnostic::limit("the chances in this loop are too uncertain to solve it"))
    }

    fn blur<W>(&self, system: &System<W>, entries: usize) -> f64 {
        // Two for the tree theorem, times a product, a sum, a quotient and a pairwise sum of up to 2^12 terms.
        const ROUNDINGS_PER_ENTRY: f64 = 2.0 * 18.0;
        2.0 * self.given * system.len() as f64
            + ROUNDINGS_PER_ENTRY * ROUNDING * (entries + system.entry_count()) as f64
    }

    /// Whether the errors so far are small only beside the largest entries, and not beside each.
    pub fn may_lose_small_entries(&self) -> bool {
        matches!(&*self.method.borrow(), Method::Sweeps(..) | Method::Fronts(..))
    }

    /// Makes later solutions keep much smaller entries.
    pub fn tighten<W: Amount>(&self, system: &System<W>) -> Result<()> {
        match &mut *self.method.borrow_mut() {
            Method::Sweeps(_, tolerance, _) if *tolerance > 1e-200 => *tolerance *= *tolerance,
            method => *method = Self::wide(system, &mut self.reservation.borrow_mut())?,
        }
        Ok(())
    }

    /// Multiplies a row vector by `(I - Q)^-1`, or a column vector if `pull`.
    pub(super) fn solve<W: Amount>(
        &self,
        system: &System<W>,
        vector: &mut [Ball],
        pull: bool,
        work: &Work,
    ) -> Result<()> {
        let method = &mut *self.method.borrow_mut();
        while let Method::Sweeps(..) | Method::Fronts(..) = method {
            let (factor, given, radii) = scaled_down(vector);
            if let Some((x, errors)) = self.in_doubles(method, system, &given, &radii, pull, work)? {
                vector
                    .iter_mut()
                    .zip(x)
                    .zip(errors)
                    .for_each(|((entry, x), error)| *entry = Ball::within(x, error) * factor);
                return Ok(());
            }
            *method = match method {
                Method::Sweeps(.., patience) if patience.is_finite() => {
                    Self::fronts(system, self.given, &mut self.reservation.borrow_mut())?
                }
                _ => Self::wide(system, &mut self.reservation.borrow_mut())?,
            };
        }
        self.by_factors(method, system, vector, pull);
        Ok(())
    }

    /// The solution and bounds on its errors, if this method can prove any.
    fn in_doubles<W>(
        &self,
        method: &mut Method,
        system: &System<W>,
        given: &[f64],
        radii: &[f64],
        pull: bool,
        work: &Work,
    ) -> Result<Option<(Vec<f64>, Vec<f64>)>> {
        match method {
            Method::Sweeps(doubles, tolerance, patience) => {
                let transposed = pull.then(|| doubles.transposed());
                let (doubles, floor) =
                    (transposed.as_ref().unwrap_or(doubles), (*tolerance / system.len() as f64).max(FLOOR));
                // A stiff chain may hold its residuals for ever, so bounding them has a limit too.
                let allowed = 4.0 * *patience;
                let little = |_, so_far: f64| floor + 5e-14 * so_far.abs();
                let Some(x) = sweeps::solve(doubles, given, pull, little, patience, &work.budget)? else {
                    return Ok(None);
                };
                let rough = |residuals: &[f64]| {
                    sweeps::solve(
                        doubles,
                        residuals,
                        pull,
                        |state, _| residuals[state] / 2.0,
                        &mut { allowed },
                        &work.budget,
                    )
                    .ok()?
                };
                let errors = doubles.errors(&x, given, radii, floor, rough);
                work.budget.check()?;
                Ok(errors.map(|errors| (x, errors)))
            }
            Method::Fronts(doubles, fronts) => {
                let transposed = pull.then(|| doubles.transposed());
                let x = fronts.solve(given, pull);
                let proved =
                    transposed
                        .as_ref()
                        .unwrap_or(doubles)
                        .errors(&x, given, radii, FLOOR, |residuals| Some(fronts.solve(residuals, pull)));
                let blur = self.blur(system, fronts.entry_count());
                let is_tight = |errors: &Vec<f64>| {
                    errors.iter().sum::<f64>() <= blur * x.iter().map(|x| x.abs()).sum::<f64>()
                };
                // In a stiff chain the residual says little, but the blur still holds if nothing underflowed.
                let errors = match proved {
                    Some(errors) if fronts.has_dropped || is_tight(&errors) => errors,
                    _ if fronts.has_dropped => return Ok(None),
                    _ => fronts.solve(
                        &given
                            .iter()
                            .zip(radii)
                            .map(|(given, radius)| given.abs() * blur + radius * (1.0 + blur) + FLOOR)
                            .collect::<Vec<_>>(),
                        pull,
                    ),
                };
                Ok(x.iter().chain(&errors).all(|number| number.is_finite()).then_some((x, errors)))
            }
            Method::Sparse(_) | Method::Wide(_) => Ok(None),
        }
    }

    fn by_factors<W: Amount>(&self, method: &Method, system: &System<W>, vector: &mut [Ball], pull: bool) {
        // Past this, the bound from the residual is usually much better.
        const WORTH_CHECKING: f64 = 1e-11;
        let blur = match method {
            Method::Sparse(factors) => self.blur(system, factors.entry_count()),
            Method::Wide(factors) => self.blur(system, factors.entry_count()),
            Method::Sweeps(..) | Method::Fronts(..) => return,
        };
        let given = (blur > WORTH_CHECKING).then(|| vector.to_vec());
        method.substitute(vector, blur, pull);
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
        method.substitute(&mut residual, blur, pull);
        for (solved, mut corrected) in vector.iter_mut().zip(residual) {
            corrected.add(&solved.middle());
            if corrected.relative_error() < solved.relative_error() {
                *solved = corrected;
            }
        }
    }
}

impl Method {
    fn substitute(&self, vector: &mut [Ball], blur: f64, pull: bool) {
        vector.iter_mut().for_each(|entry| *entry = entry.blurred(blur));
        let add_double = |sum: &mut Ball, a: &Ball, b: &f64| sum.add_product(a, &Ball::exactly(*b));
        let add_wide = |sum: &mut Ball, a: &Ball, b: &Ball| sum.add_product(a, &b.middle());
        match (self, pull) {
            (Method::Sparse(factors), false) => factors.visits(vector, add_double),
            (Method::Sparse(factors), true) => factors.values(vector, add_double),
            (Method::Wide(factors), false) => factors.visits(vector, add_wide),
            (Method::Wide(factors), true) => factors.values(vector, add_wide),
            (Method::Sweeps(..) | Method::Fronts(..), _) => {}
        }
    }
}
