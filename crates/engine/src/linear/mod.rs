//! Multiplying by `(I - Q)^-1` for one component of a chain. The method is chosen here, by size and kind of number.

mod digits;
mod doubles;
mod eliminate;
mod factors;
mod fronts;
mod interpolate;
mod lift;
mod order;
mod reconstruct;
mod residue;
mod rounded;
mod sparse;
mod sweeps;
mod system;

use std::cmp::Ordering;

pub use digits::read_off;
pub(crate) use eliminate::Field;
use factors::Factors;
pub use interpolate::interpolate;
pub(crate) use lift::{Coupled, Lifter};
pub(crate) use residue::Residue;
use rounded::Rounded;
pub(crate) use system::System;

use crate::Work;
use crate::work::{Allowance, product_cost};
use oddsmith_core::{Arithmetic, Ball, Fraction, Number, Result};

/// A factored system.
#[expect(clippy::large_enum_variant, reason = "the large one is made a million times, and must not allocate")]
pub(crate) enum Solver<W> {
    /// Eliminated in the numbers themselves, which is best for small components.
    Direct(Factors<W>),
    Lifted(Box<Lifter>),
    Rounded(Box<Rounded>),
}

/// The kinds of number that chains are solved in.
pub(crate) trait Scalar: eliminate::Weight {
    fn from_number(number: &Number) -> Self;

    /// The sign, unless the error leaves it open.
    fn order(&self) -> Option<Ordering>;

    /// The allowance that work in these numbers is paid from, if it is limited.
    fn allowance(fractions: &Allowance) -> Option<&Allowance>;

    /// Factors a system from which something leaves. `None` when `allowance` runs out.
    fn solver(
        system: &mut System<Self>,
        allowance: Option<&Allowance>,
        work: &Work,
    ) -> Result<Option<Solver<Self>>>;
}

impl Scalar for Ball {
    fn from_number(number: &Number) -> Self {
        number.to_ball()
    }

    #[inline]
    fn order(&self) -> Option<Ordering> {
        self.sign()
    }

    fn allowance(_: &Allowance) -> Option<&Allowance> {
        None
    }

    #[inline]
    fn solver(system: &mut System<Self>, _: Option<&Allowance>, work: &Work) -> Result<Option<Solver<Self>>> {
        // A radius that is carried through elimination grows quickly with the number of steps.
        const FEW_STATES: usize = 4;
        if system.len() <= FEW_STATES {
            let mut factors = system.spare_factors.take().unwrap_or_default();
            if factors.factor(system, order::natural(system.len()), |same| same, |_| Ok(true))? {
                return Ok(Some(Solver::Direct(factors)));
            }
        }
        Ok(Some(Solver::Rounded(Box::new(Rounded::new(system, work)?))))
    }
}

impl Scalar for Number {
    fn from_number(number: &Number) -> Self {
        number.clone()
    }

    fn order(&self) -> Option<Ordering> {
        self.compare(&Number::ZERO)
    }

    fn allowance(fractions: &Allowance) -> Option<&Allowance> {
        Some(fractions)
    }

    fn solver(
        system: &mut System<Self>,
        allowance: Option<&Allowance>,
        work: &Work,
    ) -> Result<Option<Solver<Self>>> {
        // Fractions are eliminated as they are while that stays small, which suits a long right-hand side best.
        const FEW_WORDS: usize = 3;
        const FEW_PRODUCTS: usize = 2000;
        if !system.numbers().all(Number::is_exact) {
            return Ok(Some(Solver::Rounded(Box::new(Rounded::new(system, work)?))));
        }
        let mut factors = system.spare_factors.take().unwrap_or_default();
        let (size, mut products) = (system.len(), 0);
        let reduce = |number: Number| if size > 2 { number.reduced() } else { number };
        let done = factors.factor(system, order::natural(size), reduce, |row| {
            products = row.products;
            Ok(size <= 2 || (row.stay.words() <= FEW_WORDS && row.products <= FEW_PRODUCTS))
        })?;
        if allowance.is_some_and(|allowance| !allowance.affords(400.0 * (products + size) as f64)) {
            return Ok(None);
        }
        if done {
            return Ok(Some(Solver::Direct(factors)));
        }
        // Measured on a long, thin loop with a counter: what lifting takes for each entry before its first digit.
        const BYTES: f64 = 1200.0;
        const COST: f64 = 1000.0;
        let entries = system.numbers().count() as f64;
        let fits = BYTES * entries <= work.budget.max_memory().saturating_sub(work.budget.taken()) as f64;
        if work.settings.arithmetic != Arithmetic::Exact
            && allowance.is_some_and(|allowance| !fits || !allowance.covers(COST * entries))
        {
            return Ok(None);
        }
        work.budget.foresee("solving this loop in fractions", BYTES * entries)?;
        let fractions = system.map(|chance| chance.fraction().cloned().unwrap_or(Fraction::ZERO));
        Ok(Lifter::new(&fractions, allowance, work)?.map(|lifter| Solver::Lifted(Box::new(lifter))))
    }
}

impl<W: Scalar> Solver<W> {
    /// Multiplies a row vector by `(I - Q)^-1`, or a column vector if `pull`. `false` when `allowance` runs out.
    #[inline]
    pub fn solve(
        &self,
        system: &System<W>,
        vector: &mut [W],
        pull: bool,
        allowance: Option<&Allowance>,
        work: &Work,
    ) -> Result<bool> {
        let rounded = |solver: &Rounded, vector: &mut [W]| -> Result<()> {
            let mut balls: Vec<Ball> = vector.iter().map(W::to_ball).collect();
            solver.solve(system, &mut balls, pull, work)?;
            vector
                .iter_mut()
                .zip(balls)
                .for_each(|(entry, ball)| *entry = W::from_number(&Number::Approximate(ball)));
            Ok(())
        };
        match self {
            Solver::Direct(factors) => {
                if pull {
                    factors.values(vector, W::add_product)
                } else {
                    factors.visits(vector, W::add_product)
                }
                let cost = factors.entry_count() as f64 * product_cost(vector[0].words(), 1);
                return Ok(allowance.is_none_or(|allowance| allowance.affords(cost)));
            }
            Solver::Rounded(solver) => rounded(solver, vector)?,
            Solver::Lifted(lifter) => {
                let mut problem = Coupled::new(vector.len(), 1);
                for (state, entry) in vector.iter().enumerate() {
                    let Number::Exact(entry) = entry.clone().into_number() else {
                        rounded(&Rounded::new(system, work)?, vector)?;
                        return Ok(true);
                    };
                    problem.enter(0, state, entry);
                    problem.ask(state, (0, state), Fraction::ONE);
                }
                let Some(answers) = lifter.solve(&problem, pull, allowance, work)? else { return Ok(false) };
                for (entry, answer) in vector.iter_mut().zip(answers) {
                    *entry = W::from_number(&Number::Exact(answer));
                }
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests;

impl<W> System<W> {
    pub fn recycle(&mut self, solver: Solver<W>) {
        if let Solver::Direct(factors) = solver {
            self.spare_factors = Some(factors);
        }
    }
}
