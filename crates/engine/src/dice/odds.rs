//! The distribution of one roll, which may have a tail that is not listed.

use super::series::{Series, merged};
use oddsmith_core::{Ball, Diagnostic, Interval, Number, Rational, Result, Value};

/// What a roll may give. The chances of the outcomes and of the tail add up to 1.
#[derive(Clone, Debug)]
pub struct Odds {
    /// Rising, each with a chance above 0.
    pub(crate) outcomes: Vec<(Value, Number)>,
    pub(crate) tail: Option<Tail>,
}

/// The rolls that are not listed, because there is no end to them.
#[derive(Clone, Debug)]
pub(crate) struct Tail {
    pub chance: Number,
    /// Where their values lie. A listed value in this range may lack part of its chance.
    pub range: Interval,
    /// The mean and the mean square of the whole roll, where a formula gives them.
    pub moments: Option<[Number; 2]>,
    /// A bound on the eighth root of the whole roll's mean eighth power, or infinity.
    pub size: f64,
}

impl Tail {
    /// A tail of which only the chance is known.
    pub fn unknown(chance: Number) -> Option<Self> {
        (!chance.is_zero()).then_some(Self {
            chance,
            range: Interval::ALL,
            moments: None,
            size: f64::INFINITY,
        })
    }
}

impl Odds {
    pub fn certain(value: Value) -> Self {
        Self { outcomes: vec![(value, Number::ONE)], tail: None }
    }

    /// Values with chances that add up to 1, in any order.
    pub fn new(outcomes: Vec<(Value, Number)>) -> Self {
        Self { outcomes: merged(outcomes), tail: None }
    }

    /// Values with chances, and the chance of anything else.
    pub fn with_rest(outcomes: Vec<(Value, Number)>, rest: Number) -> Self {
        Self { outcomes: merged(outcomes), tail: Tail::unknown(rest) }
    }

    /// Yes with chance `p`.
    pub fn chance(p: &Rational) -> Result<Self> {
        if !Interval::new(0, 1).contains(p) {
            return Err(Diagnostic::error(format!(
                "a chance must be from 0 to 1, not {}",
                Value::from(p.clone()).brief()
            ))
            .hint("a percentage is written `55%`; to keep a chance in range, write `clamp(p, 0, 1)`"));
        }
        Ok(Self::new(vec![(false.into(), (&(&Rational::ONE - p)).into()), (true.into(), p.into())]))
    }

    pub(crate) fn from_series(series: Series, tail: Option<Tail>) -> Self {
        let outcomes = series.0.into_iter().map(|(value, chance)| (value.into(), chance)).collect();
        Self { outcomes, tail: tail.filter(|tail| !tail.chance.is_zero()) }
    }

    /// The listed values with their chances, rising.
    pub fn outcomes(&self) -> &[(Value, Number)] {
        &self.outcomes
    }

    /// The chance of the rolls that are not listed.
    pub fn unlisted(&self) -> Option<&Number> {
        self.tail.as_ref().map(|tail| &tail.chance)
    }

    pub(crate) fn unlisted_or_zero(&self) -> Number {
        self.unlisted().cloned().unwrap_or(Number::ZERO)
    }

    /// The outcomes that are numbers or booleans.
    pub(crate) fn series(&self) -> Series {
        Series::collect(
            self.outcomes.iter().filter_map(|(value, chance)| Some((value.as_number()?, chance.clone()))),
        )
    }

    /// Where the values of a roll of numbers lie, tail included.
    pub fn range(&self) -> Interval {
        let mut range = self.tail.as_ref().map(|tail| tail.range.clone());
        let numbers = || self.outcomes.iter().filter_map(|(value, _)| value.as_number());
        if let Some((low, high)) = numbers().min().zip(numbers().max()) {
            Interval::include(&mut range, &Interval::new(low, high));
        }
        range.unwrap_or(Interval::ALL)
    }

    /// See [`Tail::size`].
    pub(crate) fn size(&self) -> f64 {
        let bounded = self.range().ends().map(|(low, high)| low.abs().max(high.abs()).to_f64());
        bounded.or(self.tail.as_ref().map(|tail| tail.size)).unwrap_or(f64::INFINITY)
    }

    /// The mean and mean square of a roll of numbers, if the tail leaves no doubt of them.
    pub(crate) fn sure_moments(&self) -> Option<[Number; 2]> {
        self.tail.as_ref().map_or_else(|| Some(self.series().moments()), |tail| tail.moments.clone())
    }

    /// The mean and mean square of a roll of numbers, with what the tail may add in their error.
    pub fn moments(&self) -> [Number; 2] {
        self.sure_moments().unwrap_or_else(|| {
            let (chance, size) = (self.unlisted_or_zero().to_f64().max(1e-300) * 1.001, self.size());
            let bounded = self.range().ends().is_some();
            let mut power = 0;
            self.series().moments().map(|listed| {
                power += 1;
                // Hölder's inequality, or the plain bound where every value is within `size`.
                let most = size.powi(power)
                    * if bounded { chance } else { chance.powf(1.0 - f64::from(power) / 8.0) };
                let listed = listed.to_ball();
                Number::Approximate(if most.is_finite() {
                    listed.widened(&Ball::exactly(most))
                } else {
                    listed.unbounded()
                })
            })
        })
    }

    /// Whether there is a listed value that may lack part of its chance.
    pub fn overlaps_tail(&self) -> bool {
        let inside = |tail: &Tail| {
            self.outcomes
                .iter()
                .any(|(value, _)| value.as_number().is_none_or(|value| tail.range.contains(&value)))
        };
        self.tail.as_ref().is_some_and(inside)
    }

    /// The least value above which no more than `chance` lies, for a roll whose tail is at the top.
    pub fn reach(&self, chance: f64) -> Option<Rational> {
        self.tail.as_ref()?.range.low.as_ref()?;
        let mut above = self.unlisted_or_zero().to_f64();
        let mut falling = self.outcomes.iter().rev();
        let (value, _) = falling.find(|(_, weight)| {
            above += weight.to_ball().to_f64();
            above > chance
        })?;
        value.as_number()
    }

    /// Records that every value is within `known`, which bounds what the tail can do to a mean.
    pub fn within(mut self, known: &Interval) -> Self {
        if let Some(tail) = &mut self.tail {
            tail.range = tail.range.clamped(known);
        }
        self
    }

    /// The memory that the outcomes take.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.outcomes.iter().map(|(value, chance)| value.bytes() + chance.bytes()).sum::<usize>()
    }
}
