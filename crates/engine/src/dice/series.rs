//! Weights on numbers: the form in which sums are worked out.

use std::collections::BTreeMap;

use dashu_base::Gcd;
use dashu_int::IBig;

use super::polynomial;
use crate::work::{Allowance, product_cost};
use oddsmith_core::numbers::Denominator;
use oddsmith_core::{Ball, Budget, Fraction, Interval, Number, Rational, Result};

/// Numbers with weights, rising. The weights need not add up to 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Series(pub Vec<(Rational, Number)>);

/// The numbers `first + i * step`, on which a series can be held as a plain vector.
struct Lattice {
    first: Rational,
    step: Rational,
}

impl Series {
    pub fn single(value: Rational, weight: Number) -> Self {
        Self(if weight.is_zero() { Vec::new() } else { vec![(value, weight)] })
    }

    /// Sorts terms and adds up those of one number.
    pub fn collect(terms: impl IntoIterator<Item = (Rational, Number)>) -> Self {
        Self(merged(terms.into_iter().collect()))
    }

    pub fn total(&self) -> Number {
        self.0.iter().map(|(_, weight)| weight).sum()
    }

    /// The sums of weight times number, and of weight times its square.
    pub fn moments(&self) -> [Number; 2] {
        let (mut first, mut second) = (Number::ZERO, Number::ZERO);
        for (value, weight) in &self.0 {
            first.add_product(weight, &value.into());
            second.add_product(weight, &(&(value * value)).into());
        }
        [first, second]
    }

    /// From the least number to the greatest; `None` when empty.
    pub fn range(&self) -> Option<Interval> {
        Some(Interval::new(self.0.first()?.0.clone(), self.0.last()?.0.clone()))
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(value, weight)| size_of::<Rational>() + value.bits() / 8 + weight.bytes()).sum()
    }

    /// The words of a typical weight.
    pub fn words(&self) -> usize {
        self.0.get(self.0.len() / 2).map_or(0, |(_, weight)| weight.words())
    }

    /// Every number times `factor`.
    pub fn stretched(self, factor: &Rational) -> Self {
        if *factor == Rational::ONE {
            return self;
        }
        Self::collect(self.0.into_iter().map(|(value, weight)| (&value * factor, weight)))
    }

    /// Adds `other`, with `shift` added to its numbers and its weights times `factor`.
    pub fn add_shifted(&mut self, other: &Series, shift: &Rational, factor: &Number) {
        if factor.is_zero() {
            return;
        }
        let known = self.0.len();
        let lowest = other.0.first().map(|(value, _)| value + shift);
        let mut at = self.0.partition_point(|(mine, _)| Some(mine) < lowest.as_ref());
        for (value, weight) in &other.0 {
            let value = value + shift;
            while at < known && self.0[at].0 < value {
                at += 1;
            }
            if at < known && self.0[at].0 == value {
                self.0[at].1.add_product(weight, factor);
            } else {
                self.0.push((value, weight.times(factor)));
            }
        }
        if known > 0 && self.0.len() > known && self.0[known].0 < self.0[known - 1].0 {
            self.0.sort_by(|a, b| a.0.cmp(&b.0));
        }
    }

    pub fn add(&mut self, other: Series) {
        if self.0.is_empty() {
            *self = other;
        } else {
            self.add_shifted(&other, &Rational::ZERO, &Number::ONE);
        }
    }

    /// The weights of the sum of a number from each.
    pub fn convolve(&self, other: &Series, fractions: &Allowance, budget: &Budget) -> Result<Series> {
        let (long, short) = if self.0.len() < other.0.len() { (other, self) } else { (self, other) };
        let lattice = (short.0.len() > 1).then(|| Lattice::of(&[long, short])).flatten();
        let Some(Lattice { first, step }) = lattice else {
            return long.convolve_terms(short, fractions, budget);
        };
        let values = (0..).map(|i| &first + &(&step * &i.into()));
        if let (Some((a, a_bottom)), Some((b, b_bottom))) = (long.whole(&step), short.whole(&step)) {
            let plan = polynomial::plan(&a, &b);
            if fractions.affords(plan.cost) {
                let bottom = a_bottom.times(&b_bottom);
                let tops = polynomial::multiply(&a, &b, &plan, budget)?;
                let weights = tops.into_iter().map(|top| Number::Exact(Fraction::new(top, bottom.clone())));
                return Ok(Self(values.zip(weights).filter(|(_, weight)| !weight.is_zero()).collect()));
            }
        }
        let (a, b) =
            (long.dense(&step, Ball::ZERO, Number::to_ball), short.dense(&step, Ball::ZERO, Number::to_ball));
        let mut sums = vec![Ball::ZERO; a.len() + b.len() - 1];
        for (shift, factor) in b.iter().enumerate().filter(|(_, factor)| !factor.is_zero()) {
            budget.check()?;
            sums[shift..].iter_mut().zip(&a).for_each(|(sum, term)| sum.add_product(term, factor));
        }
        Ok(Self(
            values.zip(sums.into_iter().map(Number::Approximate)).filter(|(_, sum)| !sum.is_zero()).collect(),
        ))
    }

    /// The convolution of numbers that lie far apart, pair by pair.
    fn convolve_terms(&self, short: &Series, fractions: &Allowance, budget: &Budget) -> Result<Series> {
        let pairs = self.0.len() as f64 * short.0.len() as f64;
        let exact = fractions.affords(pairs * product_cost(self.words(), short.words()));
        let factors = short
            .0
            .iter()
            .map(|(shift, factor)| (shift, if exact { factor.clone() } else { factor.rounded() }));
        if short.0.len() <= 8 {
            let mut sum = Series::default();
            factors.for_each(|(shift, factor)| sum.add_shifted(self, shift, &factor));
            return Ok(sum);
        }
        let mut reservation = budget.reserve("the outcomes of this sum");
        let mut sums: BTreeMap<Rational, Number> = BTreeMap::new();
        for (shift, factor) in factors {
            reservation.set(sums.len() * (200 + 10 * (self.words() + short.words())))?;
            for (value, weight) in &self.0 {
                sums.entry(value + shift).or_insert(Number::ZERO).add_product(weight, &factor);
            }
        }
        Ok(Self(sums.into_iter().collect()))
    }

    /// The weights of the sum of `n` numbers from this series.
    pub fn power(&self, n: u64, fractions: &Allowance, budget: &Budget) -> Result<Series> {
        if n <= 1 || self.0.is_empty() {
            return Ok(if n == 0 { Self::single(Rational::ZERO, Number::ONE) } else { self.clone() });
        }
        budget.foresee("the outcomes of this sum", (self.0.len() - 1) as f64 * n as f64 * 400.0)?;
        let times = Rational::from(i64::try_from(n).unwrap_or(i64::MAX));
        if let [(value, weight)] = &self.0[..] {
            return Ok(Self::single(value * &times, weight.pow(n)));
        }
        if let Some(Lattice { first, step }) = Lattice::of(&[self])
            && let Some((poly, bottom)) = self.whole(&step)
            // For a long die with few copies, squaring is quicker than the recurrence.
            && polynomial::power_terms(&poly) as u64 <= 100 + 4 * n
            && let Ok(exponent) = u32::try_from(n)
            && bottom.bits() * (n as f64) < 1e9
        {
            let (terms, bytes) = ((poly.len() - 1) as f64 * n as f64, bottom.bits() * n as f64 / 8.0);
            let cost = terms * polynomial::power_terms(&poly) as f64 * (60.0 + bytes / 4.0);
            // Fractions are paid for again when they are carried along and printed.
            let exact = fractions.affords(cost + terms * bytes * (8.0 + bytes.sqrt()));
            if exact || cost < terms * terms {
                budget.foresee("the fractions of this sum", if exact { 3.0 * terms * bytes } else { 0.0 })?;
                let bottom = bottom.pow(exponent);
                let scale = bottom.to_ball().inverse();
                let (mut value, mut sums) = (&first * &times, Vec::new());
                polynomial::power(&poly, exponent as usize, budget, |top| {
                    match top.as_ubig().filter(|top| !top.is_zero()) {
                        Some(top) if exact => sums
                            .push((value.clone(), Number::Exact(Fraction::new(top.clone(), bottom.clone())))),
                        Some(top) => {
                            sums.push((value.clone(), Number::Approximate(Ball::from_whole(top) * scale)))
                        }
                        None => {}
                    }
                    value = &value + &step;
                })?;
                return Ok(Self(sums));
            }
        }
        let half = self.power(n / 2, fractions, budget)?;
        let even = half.convolve(&half, fractions, budget)?;
        if n.is_multiple_of(2) { Ok(even) } else { even.convolve(self, fractions, budget) }
    }

    /// The weights at every `step` from the least number.
    fn dense<T: Clone>(&self, step: &Rational, gap: T, convert: impl Fn(&Number) -> T) -> Vec<T> {
        let mut dense = Vec::with_capacity(self.0.len());
        for (value, weight) in &self.0 {
            let index = (value - &self.0[0].0).checked_div(step).and_then(|index| index.to_i64());
            dense.resize(index.unwrap_or(0) as usize, gap.clone());
            dense.push(convert(weight));
        }
        dense
    }

    /// The dense weights as whole numbers over one denominator, if all are exact.
    fn whole(&self, step: &Rational) -> Option<(Vec<IBig>, Denominator)> {
        let bottom = common_bottom(self.0.iter().map(|(_, weight)| weight))?;
        let top =
            |weight: &Number| weight.fraction().map_or(IBig::ZERO, |fraction| fraction.top_over(&bottom));
        Some((self.dense(step, IBig::ZERO, top), bottom))
    }
}

impl Lattice {
    /// The lattice of the sum of these series, if it is not much larger than they are.
    fn of(all: &[&Series]) -> Option<Self> {
        let (mut first, mut unit, mut terms) = (Rational::ZERO, Rational::ONE, 0);
        for series in all {
            let least = &series.0.first()?.0;
            first = &first + least;
            terms += series.0.len() as u64;
            for (value, _) in series.0.iter().filter(|(value, _)| !value.is_whole() || !least.is_whole()) {
                unit = &unit * &(&(value - least) * &unit).denominator();
                unit.to_i64()?;
            }
        }
        let (mut step, mut span) = (0u64, 0u64);
        for series in all {
            for (value, _) in &series.0[1..] {
                let offset = (&(value - &series.0[0].0) * &unit).to_i64()? as u64;
                step = if step == 1 { 1 } else { offset.gcd(step) };
                span = span.max(offset);
            }
        }
        let step = Some(step).filter(|&step| step > 0 && span / step <= 8 * terms + 64)?;
        Some(Self { first, step: Rational::from(step as i64).checked_div(&unit)? })
    }
}

/// A denominator that all the weights divide, if all are exact.
pub(crate) fn common_bottom<'a>(weights: impl IntoIterator<Item = &'a Number>) -> Option<Denominator> {
    weights.into_iter().try_fold(Denominator::ONE, |common, weight| {
        let bottom = &weight.fraction()?.bottom;
        Some(if *bottom == common { common } else { common.common(bottom) })
    })
}

/// Sorts by key, adds up the weights of equal keys and drops those that are 0.
pub fn merged<K: Ord>(mut terms: Vec<(K, Number)>) -> Vec<(K, Number)> {
    terms.retain(|(_, weight)| !weight.is_zero());
    terms.sort_by(|a, b| a.0.cmp(&b.0));
    terms.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        if same {
            kept.1.add(&later.1);
        }
        same
    });
    terms
}
