//! Independent rolls put together without listing every pair, with what is known of their tails.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::Comparison;
use super::odds::{Odds, Tail};
use super::series::{Series, merged};
use crate::Work;
use crate::work::product_cost;
use oddsmith_core::{Interval, Number, Rational, Result, Value};

impl Odds {
    /// Any function of the roll. Nothing is known of what it does to the tail.
    pub fn map(&self, mut apply: impl FnMut(&Value) -> Result<Value>) -> Result<Odds> {
        let outcomes = self.outcomes.iter().map(|(value, chance)| Ok((apply(value)?, chance.clone())));
        Ok(Odds {
            outcomes: merged(outcomes.collect::<Result<_>>()?),
            tail: Tail::unknown(self.unlisted_or_zero()),
        })
    }

    /// Any function of two independent rolls.
    pub fn pairs(
        &self,
        other: &Odds,
        work: &Work,
        mut apply: impl FnMut(&Value, &Value) -> Result<Value>,
    ) -> Result<Odds> {
        let words =
            |odds: &Odds| odds.outcomes.get(odds.outcomes.len() / 2).map_or(0, |(_, chance)| chance.words());
        let count = self.outcomes.len() as f64 * other.outcomes.len() as f64;
        let exact = work.fractions.affords(count * product_cost(words(self), words(other)));
        let chance_of = |chance: &Number| if exact { chance.clone() } else { chance.rounded() };
        let theirs: Vec<Number> = other.outcomes.iter().map(|(_, chance)| chance_of(chance)).collect();
        let mut reservation = work.budget.reserve("the outcomes of this roll");
        let mut sums: FxHashMap<Value, Number> = FxHashMap::default();
        for (a, mine) in &self.outcomes {
            let mine = chance_of(mine);
            for ((b, _), theirs) in other.outcomes.iter().zip(&theirs) {
                let value = apply(a, b)?;
                if !sums.contains_key(&value) {
                    reservation.grow(2 * (value.bytes() + mine.bytes() + theirs.bytes()))?;
                }
                sums.entry(value).or_insert(Number::ZERO).add_product(&mine, theirs);
            }
            work.budget.check()?;
        }
        Ok(Odds {
            outcomes: merged(sums.into_iter().collect()),
            tail: Tail::unknown(self.either_unlisted(other)),
        })
    }

    /// The chance that this roll or the other is in its tail.
    fn either_unlisted(&self, other: &Odds) -> Number {
        let mut chance = self.unlisted_or_zero();
        if let Some(theirs) = other.unlisted() {
            chance.add_product(theirs, &self.outcomes.iter().map(|(_, chance)| chance).sum());
        }
        chance
    }

    /// The tail of `join` of two rolls, where `join` also tells where its results lie.
    fn joint_tail(&self, other: &Odds, join: fn(&Interval, &Interval) -> Interval) -> Option<Tail> {
        let mut range = None;
        for (a, b) in [(self, other), (other, self)] {
            if let Some(tail) = &a.tail {
                Interval::include(&mut range, &join(&tail.range, &b.range()));
            }
        }
        let range = range?;
        Some(Tail {
            chance: self.either_unlisted(other),
            range,
            moments: None,
            size: self.size() + other.size(),
        })
    }

    /// The sum of two independent rolls of numbers.
    pub fn plus(&self, other: &Odds, work: &Work) -> Result<Odds> {
        let mut tail = self.joint_tail(other, Interval::plus);
        if let Some(tail) = &mut tail
            && let (Some([a, a2]), Some([b, b2])) = (self.sure_moments(), other.sure_moments())
        {
            tail.moments = Some([a.plus(&b), a2.plus(&b2).plus(&a.times(&b).times(&2.into()))]);
        }
        Ok(Odds::from_series(self.series().convolve(&other.series(), &work.fractions, &work.budget)?, tail))
    }

    /// A roll of numbers times a fixed number.
    pub fn scaled(&self, factor: &Rational) -> Odds {
        if factor.is_zero() {
            return Odds::certain(0.into());
        }
        let by = Number::from(factor);
        let tail = self.tail.as_ref().map(|tail| Tail {
            chance: tail.chance.clone(),
            range: tail.range.scaled(factor),
            moments: tail
                .moments
                .as_ref()
                .map(|[mean, square]| [mean.times(&by), square.times(&by).times(&by)]),
            size: tail.size * factor.abs().to_f64(),
        });
        Odds::from_series(self.series().stretched(factor), tail)
    }

    /// The sum of `n` independent rolls like this one.
    pub fn repeated(&self, n: u64, work: &Work) -> Result<Odds> {
        let tail = self.tail.as_ref().filter(|_| n > 0).map(|tail| {
            let others = Rational::from(i64::try_from(n - 1).unwrap_or(i64::MAX));
            let count = Number::from(&(&others + &Rational::ONE));
            let moments = tail.moments.as_ref().map(|[mean, square]| {
                [mean.times(&count), square.plus(&mean.times(mean).times(&(&others).into())).times(&count)]
            });
            let range = tail.range.plus(&self.range().scaled(&others));
            Tail { chance: self.any_unlisted(n), range, moments, size: self.size() * n as f64 }
        });
        Ok(Odds::from_series(self.series().power(n, &work.fractions, &work.budget)?, tail))
    }

    /// The chance that any of `n` such rolls is in the tail.
    pub(crate) fn any_unlisted(&self, n: u64) -> Number {
        let Some(once) = self.unlisted() else { return Number::ZERO };
        let listed: Number = self.outcomes.iter().map(|(_, chance)| chance).sum();
        // By doubling, since one minus a power would lose a small chance in floating point.
        let (mut any, mut none) = (Number::ZERO, Number::ONE);
        for bit in (0..u64::BITS - n.leading_zeros()).rev() {
            (any, none) = (any.plus(&none.times(&any)), none.times(&none));
            if n >> bit & 1 == 1 {
                (any, none) = (any.plus(&none.times(once)), none.times(&listed));
            }
        }
        any
    }

    /// The greater of two independent rolls of numbers.
    pub fn greater(&self, other: &Odds) -> Odds {
        let (a, b) = (self.series(), other.series());
        let wins = |mine: &Series, theirs: &Series, beaten: fn(Ordering) -> bool| {
            let (mut theirs, mut below) = (theirs.0.iter().peekable(), Number::ZERO);
            let terms = mine.0.iter().map(|(value, chance)| {
                while let Some((_, weight)) = theirs.next_if(|(other, _)| beaten(other.cmp(value))) {
                    below.add(weight);
                }
                (value.clone(), chance.times(&below))
            });
            terms.collect::<Vec<_>>()
        };
        let terms = wins(&a, &b, Ordering::is_le).into_iter().chain(wins(&b, &a, Ordering::is_lt));
        Odds::from_series(Series::collect(terms), self.joint_tail(other, Interval::greater))
    }

    /// The lesser of two independent rolls of numbers.
    pub fn lesser(&self, other: &Odds) -> Odds {
        // Nothing matters above the most that either roll can be, nor above the start of two open tails.
        let most = self.range().lesser(&other.range()).high;
        let start = |odds: &Odds| odds.tail.as_ref().and_then(|tail| tail.range.low.clone());
        let horizon = start(self).zip(start(other)).map(|(a, b)| a.min(b)).filter(|_| most.is_none());
        let (cap, minus) = (Interval { low: None, high: most.or(horizon.clone()) }, Rational::from(-1));
        let mut least =
            self.clamped(&cap).scaled(&minus).greater(&other.clamped(&cap).scaled(&minus)).scaled(&minus);
        if let Some((_, chance)) = least.outcomes.pop_if(|(value, _)| value.as_number() == horizon) {
            let (range, size) = (Interval { low: horizon, high: None }, self.size() + other.size());
            least.tail = Some(Tail { chance, range, moments: None, size });
        }
        least
    }

    /// The roll with numbers outside `bounds` moved to the nearer end. A tail that lands on one value is listed.
    pub fn clamped(&self, bounds: &Interval) -> Odds {
        let moved = |value: &Value| match value {
            Value::Number(number) => bounds.clamp(number).into(),
            other => other.clone(),
        };
        let mut outcomes: Vec<_> =
            self.outcomes.iter().map(|(value, chance)| (moved(value), chance.clone())).collect();
        let mut tail = self.tail.clone();
        if let Some(old) = &self.tail
            && self.range().clamped(bounds) != self.range()
        {
            let range = old.range.clamped(bounds);
            let ends =
                [&bounds.low, &bounds.high].map(|end| end.as_ref().map_or(0.0, |end| end.abs().to_f64()));
            tail = match range.ends() {
                Some((low, high)) if low == high => {
                    outcomes.push((low.clone().into(), old.chance.clone()));
                    None
                }
                _ => Some(Tail {
                    chance: old.chance.clone(),
                    range,
                    moments: None,
                    size: old.size + ends[0].max(ends[1]),
                }),
            };
        }
        Odds { outcomes: merged(outcomes), tail }
    }

    /// Whether this roll of numbers stands in `comparison` to the other.
    pub fn compared(&self, comparison: Comparison, other: &Odds, work: &Work) -> Result<Odds> {
        let lead = self.plus(&other.scaled(&(-1).into()), work)?.clamped(&Interval::new(-1, 1));
        let holds = |lead: &Rational| comparison.holds(lead.cmp(&Rational::ZERO));
        let mut answer = lead.map(|lead| Ok(lead.as_number().as_ref().is_some_and(holds).into()))?;
        if let Some(tail) = &lead.tail
            && let Some((low, high)) = tail.range.ends()
            && [high, &tail.range.clamp(&Rational::ZERO)].into_iter().all(|lead| holds(lead) == holds(low))
        {
            answer.outcomes.push((holds(low).into(), tail.chance.clone()));
            answer = Odds::new(answer.outcomes);
        }
        Ok(answer)
    }
}
