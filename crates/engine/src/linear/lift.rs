//! Exact solutions by p-adic lifting (Dixon): factor once modulo a prime, then find one digit of the answer per solve.
//!
//! For A x = b over the integers, the digit x_k = A^-1 r_k mod p leaves the residual r_(k+1) = (r_k - A x_k) / p.

use dashu_base::{BitTest, DivRemEuclid, RemEuclid};
use dashu_int::{IBig, UBig};

use super::System;
use super::eliminate::Field;
use super::factors::Factors;
use super::reconstruct::{self, MARGIN_BITS};
use super::residue::Residue;
use super::sparse::factor_sparse;
use crate::Work;
use crate::work::Allowance;
use oddsmith_core::numbers::Denominator;
use oddsmith_core::{Diagnostic, Fraction, Reservation, Result};

/// A lane and a state.
type Unknown = (usize, usize);

/// Several systems with one matrix, where earlier lanes feed later ones, and the sums that are wanted of the solution.
pub(crate) struct Coupled {
    size: usize,
    lanes: usize,
    entering: Vec<(usize, Fraction)>,
    /// (from, to, factor), with unknowns numbered lane by lane.
    couplings: Vec<(usize, usize, Fraction)>,
    /// (from, question, factor).
    terms: Vec<(usize, usize, Fraction)>,
    questions: usize,
}

impl Coupled {
    pub fn new(size: usize, lanes: usize) -> Self {
        Self { size, lanes, entering: Vec::new(), couplings: Vec::new(), terms: Vec::new(), questions: 0 }
    }

    fn number(&self, (lane, state): Unknown) -> usize {
        lane * self.size + state
    }

    /// Sets one entry of the right-hand side.
    pub fn enter(&mut self, lane: usize, state: usize, amount: Fraction) {
        self.entering.push((self.number((lane, state)), amount));
    }

    /// Adds `factor` times an unknown to the right-hand side of one in a later lane.
    pub fn couple(&mut self, from: Unknown, to: Unknown, factor: Fraction) {
        self.couplings.push((self.number(from), self.number(to), factor));
    }

    /// Adds `factor` times an unknown to the answer to `question`.
    pub fn ask(&mut self, question: usize, from: Unknown, factor: Fraction) {
        self.terms.push((self.number(from), question, factor));
        self.questions = self.questions.max(question + 1);
    }
}

/// A system in whole numbers, with its factors modulo a prime.
pub(crate) struct Lifter {
    /// Each row of `I - Q` times its denominator.
    whole: System<IBig>,
    bottoms: Vec<Denominator>,
    factors: Modular,
    _reservation: Reservation,
}

/// The first prime divides a pivot only by design or once in 10^18 times.
enum Modular {
    First(Factors<Residue<1>>),
    Spare(Factors<Residue<31>>),
}

/// The whole numbers of the residual: machine words while they fit.
trait Whole: Clone {
    const NIL: Self;
    fn of(big: &IBig) -> Self;
    fn add_times(&mut self, factor: &Self, digit: u64);
    fn residue<const GAP: u64>(&self) -> Residue<GAP>;
    /// Divides by the prime, which goes evenly. `inverse` is its inverse modulo 2^128.
    fn shift_down(&mut self, prime: u64, inverse: i128);
}

impl Whole for i128 {
    const NIL: Self = 0;

    fn of(big: &IBig) -> Self {
        big.try_into().unwrap_or(0)
    }

    #[inline]
    fn add_times(&mut self, factor: &Self, digit: u64) {
        *self += i128::from(*factor as i64) * i128::from(digit as i64);
    }

    #[inline]
    fn residue<const GAP: u64>(&self) -> Residue<GAP> {
        Residue::from_signed(*self)
    }

    #[inline]
    fn shift_down(&mut self, _: u64, inverse: i128) {
        *self = self.wrapping_mul(inverse);
    }
}

impl Whole for IBig {
    const NIL: Self = IBig::ZERO;

    fn of(big: &IBig) -> Self {
        big.clone()
    }

    fn add_times(&mut self, factor: &Self, digit: u64) {
        *self += factor * digit;
    }

    fn residue<const GAP: u64>(&self) -> Residue<GAP> {
        Residue::from_big(self)
    }

    fn shift_down(&mut self, prime: u64, _: i128) {
        *self /= prime;
    }
}

/// A problem in whole numbers: z A = b, and answers that are sums over z.
struct Integral {
    entering: Vec<(usize, IBig)>,
    /// What a digit of each unknown adds to the residual, as (to, factor): `-A`, and the couplings.
    feeds: Vec<Vec<(u32, IBig)>>,
    terms: Vec<(usize, usize, IBig)>,
    /// What each answer must be divided by.
    bottoms: Vec<Denominator>,
}

impl Lifter {
    /// `None` when `allowance` does not cover the factorisation.
    pub(super) fn new(
        system: &System<Fraction>,
        allowance: Option<&Allowance>,
        work: &Work,
    ) -> Result<Option<Self>> {
        let chances = |row: usize| system.row(row).iter().map(|(_, chance)| chance);
        let bottom = |row: usize| {
            chances(row).fold(system.leaks[row].bottom.clone(), |all, chance| all.common(&chance.bottom))
        };
        let bottoms: Vec<Denominator> = (0..system.len()).map(bottom).collect();
        let entries = bottoms
            .iter()
            .enumerate()
            .flat_map(|(row, bottom)| chances(row).map(|chance| chance.top_over(bottom)));
        let whole = system.with_numbers(
            entries,
            system.leaks.iter().zip(&bottoms).map(|(leak, all)| leak.top_over(all)).collect(),
        );
        let mut reservation = work.budget.reserve("solving this loop in fractions");
        let mut refused = false;
        let mut pay = |products: usize| {
            refused = allowance.is_some_and(|allowance| !allowance.affords(3.0 * products as f64));
            !refused
        };
        let factors = match factor_sparse(
            &whole.map(Residue::from_big),
            true,
            |same| same,
            &mut reservation,
            &mut pay,
        )? {
            Some(factors) => Some(Modular::First(factors)),
            None => {
                factor_sparse(&whole.map(Residue::from_big), true, |same| same, &mut reservation, &mut pay)?
                    .map(Modular::Spare)
            }
        };
        match factors {
            Some(factors) => Ok(Some(Self { whole, bottoms, factors, _reservation: reservation })),
            None if refused => Ok(None),
            None => Err(Diagnostic::limit("these chances defeat both primes of the exact solver")
                .offer_set("", "float", "")),
        }
    }

    /// The answers to a problem about row vectors, or column vectors if `pull`. `None` when `allowance` runs out.
    pub fn solve(
        &self,
        problem: &Coupled,
        pull: bool,
        allowance: Option<&Allowance>,
        work: &Work,
    ) -> Result<Option<Vec<Fraction>>> {
        let integral = self.integral(problem, pull);
        // A residual sums one product with a 61-bit digit for each number that feeds it.
        let mut loads = vec![0f64; integral.feeds.len()];
        integral
            .feeds
            .iter()
            .flatten()
            .for_each(|(to, factor)| loads[*to as usize] += factor.to_f64().value().abs());
        let fits = loads.iter().all(|&load| load < 4e18);
        match (&self.factors, fits) {
            (Modular::First(factors), true) => lift::<i128, 1>(factors, &integral, pull, allowance, work),
            (Modular::First(factors), false) => lift::<IBig, 1>(factors, &integral, pull, allowance, work),
            (Modular::Spare(factors), _) => lift::<IBig, 31>(factors, &integral, pull, allowance, work),
        }
    }

    /// Clears denominators. Pushing, z is x over the row's denominator; pulling, each equation is multiplied by it.
    /// Each lane is also scaled as a whole, by enough to make what feeds it whole.
    fn integral(&self, problem: &Coupled, pull: bool) -> Integral {
        let size = problem.size;
        let by_row = |unknown: usize, factor: &Fraction, applies: bool| {
            if applies {
                Fraction::new(&factor.top * self.bottoms[unknown % size].expand(), factor.bottom.clone())
                    .tidied()
            } else {
                factor.clone()
            }
        };
        let entering: Vec<_> =
            problem.entering.iter().map(|(to, amount)| (*to, by_row(*to, amount, pull))).collect();
        let scaled =
            |(from, to, factor): &(usize, usize, Fraction)| (*from, *to, by_row(*from, factor, !pull));
        let (couplings, terms): (Vec<_>, Vec<_>) =
            (problem.couplings.iter().map(scaled).collect(), problem.terms.iter().map(scaled).collect());

        let shared = entering.iter().fold(Denominator::ONE, |all, (_, amount)| all.common(&amount.bottom));
        let mut scales = vec![Denominator::ONE; problem.lanes];
        for lane in 0..problem.lanes {
            for (from, _, factor) in couplings.iter().filter(|(_, to, _)| to / size == lane) {
                scales[lane] = scales[lane].common(&scales[from / size].times(&factor.bottom));
            }
        }
        let mut bottoms = vec![Denominator::ONE; problem.questions];
        for (from, question, factor) in &terms {
            bottoms[*question] = bottoms[*question].common(&scales[from / size].times(&factor.bottom));
        }
        let over = |from: usize, factor: &Fraction, bottom: &Denominator| {
            &factor.top * bottom.over(&scales[from / size].times(&factor.bottom))
        };

        let mut feeds: Vec<Vec<(u32, IBig)>> = vec![Vec::new(); size * problem.lanes];
        for (unknown, row) in (0..size * problem.lanes).map(|unknown| (unknown, unknown % size)) {
            let mut diagonal = -&self.whole.leaks[row];
            for (column, entry) in self.whole.row(row) {
                let other = unknown - row + *column as usize;
                let (from, to) = if pull { (other, unknown) } else { (unknown, other) };
                feeds[from].push((to as u32, entry.clone()));
                diagonal -= entry;
            }
            feeds[unknown].push((unknown as u32, diagonal));
        }
        for (from, to, factor) in &couplings {
            feeds[*from].push((*to as u32, over(*from, factor, &scales[to / size])));
        }
        Integral {
            entering: entering
                .iter()
                .map(|(to, amount)| (*to, amount.top_over(&shared.times(&scales[to / size]))))
                .collect(),
            feeds,
            terms: terms
                .iter()
                .map(|(from, question, factor)| (*from, *question, over(*from, factor, &bottoms[*question])))
                .collect(),
            bottoms: bottoms.iter().map(|bottom| bottom.times(&shared)).collect(),
        }
    }
}

fn lift<R: Whole, const GAP: u64>(
    factors: &Factors<Residue<GAP>>,
    problem: &Integral,
    pull: bool,
    allowance: Option<&Allowance>,
    work: &Work,
) -> Result<Option<Vec<Fraction>>> {
    let (prime, size, unknowns) = (Residue::<GAP>::PRIME, factors.len(), problem.feeds.len());
    let inverse = (0..7).fold(1i128, |inverse, _| {
        inverse.wrapping_mul(2i128.wrapping_sub(inverse.wrapping_mul(prime.into())))
    });
    let feeds: Vec<(u32, u32, R)> = (0..)
        .zip(&problem.feeds)
        .flat_map(|(from, feeds)| feeds.iter().map(move |(to, factor)| (from, *to, R::of(factor))))
        .collect();
    let mut entering = problem.entering.clone();
    // A small answer could fit the digits so far by accident until the whole right-hand side has gone in.
    let mut next_try = entering.iter().map(|(_, amount)| amount.bit_len()).max().unwrap_or(0) / 61 + 4;
    let (mut residual, mut digits) = (vec![R::NIL; unknowns], vec![Residue::<GAP>::NOTHING; size]);
    let (mut sums, mut modulus) = (vec![IBig::ZERO; problem.bottoms.len()], UBig::ONE);
    let mut reservation = work.budget.reserve("the fractions of this loop");
    let step_cost = (2 * feeds.len() + 3 * factors.entry_count() * unknowns / size) as f64
        * if size_of::<R>() > 16 { 25.0 } else { 1.0 };
    let one = R::of(&IBig::ONE);
    for step in 1.. {
        // Long numbers come in from earlier components. Each is divided once in a step.
        let long_words: usize = entering.iter().map(|(_, amount)| amount.bit_len() / 64).sum();
        let cost = step_cost + (sums.len() * (100 + step) + 8 * long_words) as f64;
        if allowance.is_some_and(|allowance| !allowance.affords(cost)) {
            return Ok(None);
        }
        reservation.set(feeds.len() * 64 + sums.len() * step * 20)?;
        work.budget.progress("digits found", step as u64 * 18)?;
        for (to, amount) in entering.iter_mut().filter(|(_, amount)| !amount.is_zero()) {
            let (rest, digit) = (&*amount).div_rem_euclid(IBig::from(prime));
            residual[*to].add_times(&one, digit.try_into().unwrap_or(0));
            *amount = rest;
        }
        let mut found = vec![IBig::ZERO; sums.len()];
        let mut feeds = feeds.iter().peekable();
        for base in (0..unknowns).step_by(size) {
            digits
                .iter_mut()
                .zip(&residual[base..])
                .for_each(|(digit, residual)| *digit = residual.residue());
            if pull {
                factors.values(&mut digits, Field::accumulate)
            } else {
                factors.visits(&mut digits, Field::accumulate)
            }
            while let Some((from, to, factor)) = feeds.next_if(|(from, ..)| (*from as usize) < base + size) {
                residual[*to as usize].add_times(factor, digits[*from as usize - base].0);
            }
            for (from, question, factor) in
                problem.terms.iter().filter(|(from, ..)| (base..base + size).contains(from))
            {
                found[*question] += factor * digits[from - base].0;
            }
        }
        residual.iter_mut().for_each(|residual| residual.shift_down(prime, inverse));
        sums.iter_mut().zip(found).for_each(|(sum, found)| *sum += found * &modulus);
        modulus *= prime;
        if step >= next_try {
            next_try = step + step / 6 + 1;
            if let Some(answers) = answers(&sums, &modulus, &problem.bottoms, work)? {
                return Ok(Some(answers));
            }
        }
    }
    Ok(None)
}

/// The fractions that the sums stand for, once the modulus is large enough to tell.
///
/// The answers mostly share a denominator, so each is first tried with the one found so far.
fn answers(
    sums: &[IBig],
    modulus: &UBig,
    bottoms: &[Denominator],
    work: &Work,
) -> Result<Option<Vec<Fraction>>> {
    let (mut known, mut factored) = (UBig::ONE, Denominator::ONE);
    let mut answers = Vec::with_capacity(sums.len());
    for (sum, bottom) in sums.iter().zip(bottoms) {
        let residue = (sum * &known).rem_euclid(IBig::from(modulus.clone()));
        let Some((top, extra)) = reconstruct::fraction(&residue, modulus, &work.budget)? else {
            return Ok(None);
        };
        if top.bit_len() + extra.bit_len() + MARGIN_BITS > modulus.bit_len() {
            return Ok(None);
        }
        if !extra.is_one() {
            known *= &extra;
            factored = factored.times(&Denominator::of(extra));
        }
        answers.push(if top.is_zero() { Fraction::ZERO } else { Fraction::new(top, factored.times(bottom)) });
    }
    Ok(Some(answers))
}
