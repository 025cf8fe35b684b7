//! Sums of dice that explode.
//!
//! However `n` dice explode, just `n` rolls stop, and the number of rolls that explode is negative binomial.

use super::odds::{Odds, Tail};
use super::series::Series;
use crate::Work;
use crate::work::product_cost;
use oddsmith_core::{Interval, Number, Rational, Result};

/// How far a roll with no greatest value is listed.
#[derive(Clone, Debug)]
pub struct Depth {
    /// Every value up to this one is listed with all of its chance.
    pub reach: Option<Rational>,
    /// The tail has at most this chance.
    pub tolerance: f64,
}

impl Depth {
    /// Deep enough for any use.
    pub fn full(work: &Work) -> Self {
        Self { reach: None, tolerance: work.tolerance }
    }

    /// The depth that a part needs when the other parts add at least `least`.
    pub fn less(&self, least: Option<&Rational>) -> Self {
        Self {
            reach: self.reach.as_ref().zip(least).map(|(reach, least)| reach - least),
            tolerance: self.tolerance,
        }
    }
}

/// What the faces of one die score, apart for those that explode and those that stop.
pub(super) struct Exploding {
    pub again: Series,
    pub stops: Series,
}

impl Exploding {
    /// For each number of explosions up to some most, the orders in which they can fall among `n` stopping
    /// rolls; and the chance of more. The most is at least `least`, and leaves a chance within `tolerance`.
    pub fn orders(&self, n: u64, least: f64, tolerance: f64, work: &Work) -> Result<(Vec<Number>, Number)> {
        let (again, stops) = (self.again.total(), self.stops.total());
        let most = self.likely(n, tolerance, work)?.max(least);
        let bits = again.fraction().map_or(0.0, |chance| chance.bottom.bits());
        let exact = work
            .fractions
            .affords((most + n as f64) * product_cost(((most + n as f64) * bits / 64.0) as usize, 0));
        work.budget
            .foresee("these explosions", most * (400.0 + if exact { most * bits / 4.0 } else { 0.0 }))?;
        let start = if exact { Number::ONE } else { Number::ONE.rounded() };
        let most = most as u64;
        let mut orders = vec![start.clone()];
        for e in 1..=most {
            work.budget.check()?;
            orders.push(orders[e as usize - 1].times(&Number::ratio((n + e - 1) as i64, e)).whole());
        }
        // More than `most` explosions means fewer than `n` stops in the first `n + most` rolls.
        let (rolls, odds) = (n + most, stops.over(&again));
        let (mut term, mut more) = (start.times(&again).pow(rolls), Number::ZERO);
        let mut ways = start;
        for stopped in 0..n {
            work.budget.check()?;
            more.add_product(&ways, &term);
            ways = ways.times(&Number::ratio((rolls - stopped) as i64, stopped + 1)).whole();
            term = term.times(&odds).tidied();
        }
        Ok((orders, more))
    }

    /// A number of explosions that `n` dice exceed with a chance of at most `tolerance`.
    fn likely(&self, n: u64, tolerance: f64, work: &Work) -> Result<f64> {
        let (again, stops, n) = (self.again.total().to_f64(), self.stops.total().to_f64(), n as f64);
        if tolerance >= 1.0 {
            return Ok(0.0);
        }
        work.budget.foresee("these explosions", 400.0 * (n * again - tolerance.ln()) / stops)?;
        let (mut e, mut log_chance) = (0.0, n * stops.ln());
        loop {
            // Once the chances fall, they fall ever faster, so a geometric series bounds the rest.
            let ratio = again * (n + e) / (e + 1.0);
            if ratio < 1.0 && log_chance + (ratio / (1.0 - ratio)).ln() <= tolerance.ln() {
                return Ok(e);
            }
            (e, log_chance) = (e + 1.0, log_chance + ratio.ln());
        }
    }

    /// See [`Tail::size`]: `n` dice roll a geometric number of times each, and no roll scores more than the largest.
    pub fn size(&self, n: u64) -> f64 {
        let largest = self
            .again
            .0
            .iter()
            .chain(&self.stops.0)
            .map(|(score, _)| score.abs().to_f64())
            .fold(0.0, f64::max);
        3.8 * n as f64 * largest / self.stops.total().to_f64()
    }

    /// The total score of `n` dice. Some face stops.
    pub fn sum(mut self, n: u64, depth: &Depth, work: &Work) -> Result<Odds> {
        // A face that scores nothing and rolls again might as well not be on the die.
        if let Some(at) = self.again.0.iter().position(|(score, _)| score.is_zero()) {
            self.again.0.remove(at);
            let rest = self.again.total().plus(&self.stops.total());
            self.again
                .0
                .iter_mut()
                .chain(&mut self.stops.0)
                .for_each(|(_, chance)| *chance = chance.over(&rest));
        }
        let stopped = self.stops.power(n, &work.fractions, &work.budget)?;
        let (Some(step), Some(base), 1..) = (self.again.range(), stopped.range(), n) else {
            return Ok(Odds::from_series(stopped, None));
        };
        // Where totals only rise, a further explosion or two completes every total that is likely enough to list.
        let mut least = 0.0;
        if let (Some((low, high)), Some((base_low, base_high))) = (step.ends(), base.ends())
            && !low.is_negative()
        {
            let likely = base_high.to_f64() + high.to_f64() * self.likely(n, depth.tolerance, work)?;
            let reach = depth.reach.as_ref().map_or(likely, |reach| likely.max(reach.to_f64()));
            least = ((reach - base_low.to_f64()) / low.to_f64()).floor();
        }
        let (orders, more) = self.orders(n, least, depth.tolerance, work)?;
        let (mut exploded, mut power) = (Series::default(), Series::single(Rational::ZERO, Number::ONE));
        let mut reservation = work.budget.reserve("these explosions");
        for ways in &orders {
            reservation.set(exploded.0.len() * (200 + 30 * power.words()))?;
            exploded.add_shifted(&power, &Rational::ZERO, ways);
            power = power.convolve(&self.again, &work.fractions, &work.budget)?;
        }
        let beyond = Interval { low: Some((orders.len() as i64).into()), high: None };
        let range = base.plus(&step.times(&beyond));
        let mut tail = Tail { chance: more, range, moments: Some(self.moments(n)), size: self.size(n) };
        let mut listed = exploded.convolve(&stopped, &work.fractions, &work.budget)?;
        if let Some(low) = &tail.range.low {
            let incomplete = listed.0.split_off(listed.0.partition_point(|(total, _)| total < low));
            tail.chance.add(&Series(incomplete).total());
        }
        Ok(Odds::from_series(listed, Some(tail)))
    }

    /// One die's total X is a stopping score, or an exploding score plus a fresh X; solve that for its moments.
    fn moments(&self, n: u64) -> [Number; 2] {
        let ([again, again_square], [stops, stops_square]) = (self.again.moments(), self.stops.moments());
        let chance = self.stops.total();
        let mean = again.plus(&stops).over(&chance);
        let square =
            again_square.plus(&stops_square).plus(&again.times(&mean).times(&2.into())).over(&chance);
        let n = Number::from(n as i64);
        let others = mean.times(&mean).times(&n.minus(&Number::ONE));
        [mean.times(&n), square.plus(&others).times(&n)]
    }
}
