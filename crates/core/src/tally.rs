//! A distribution from the weights of runs, which were sampled or counted.

use std::collections::BTreeMap;

use crate::{Ball, Budget, Diagnostic, Distribution, Interval, Number, Rational, Result, Value};

/// `stopped` is the weight of the runs that did not end.
pub fn distribution(
    weights: BTreeMap<Value, Rational>,
    stopped: &Rational,
    sampled: bool,
    budget: &Budget,
) -> Result<Distribution> {
    let ended = weights.values().fold(Rational::ZERO, |sum, weight| &sum + weight);
    let total = &ended + stopped;
    let shown = |number: Number| if sampled { estimate(&number) } else { number };
    let share =
        |weight: &Rational| shown(Number::from(&weight.checked_div(&total).unwrap_or(Rational::ZERO)));
    let (mean, variance) =
        moments(&weights, &ended, sampled).map(|(mean, variance)| (shown(mean), shown(variance))).unzip();
    let yes_no = !weights.is_empty() && weights.keys().all(|value| matches!(value, Value::Bool(_)));
    let outcomes =
        weights.into_iter().map(|(value, weight)| budget.check().map(|()| (value, share(&weight))));
    Ok(Distribution {
        outcomes: outcomes.collect::<Result<_>>()?,
        mean,
        variance,
        never_ends: if stopped.is_zero() { Number::ZERO } else { share(stopped) },
        unlisted: Some(Number::ZERO),
        unlisted_range: Some(Interval::ALL),
        cut_off: None,
        divergent: None,
        yes_no,
        samples: total.to_i64().filter(|_| sampled).map(i64::unsigned_abs),
    })
}

/// The mean and variance, if all the values are numbers.
fn moments(weights: &BTreeMap<Value, Rational>, total: &Rational, sampled: bool) -> Option<(Number, Number)> {
    // Measured from the commonest value, so that rounding cannot swamp a small spread of large values.
    let origin = weights.iter().max_by_key(|(_, weight)| *weight)?.0.ends()?[0].clone();
    let (mut sum, mut squares) = (Number::ZERO, Number::ZERO);
    for (value, weight) in weights {
        let distance = Value::between(value.ends()?.map(|end| &end - &origin));
        // Many sampled fractions would have a huge common denominator.
        let inexact = sampled && distance.as_number().is_none_or(|distance| !distance.is_whole());
        let distance = if inexact { distance.to_number()?.rounded() } else { distance.to_number()? };
        let weighted = distance.times(&weight.into());
        sum.add(&weighted);
        squares.add_product(&weighted, &distance);
    }
    let shift = sum.over(&total.into());
    Some((shift.plus(&(&origin).into()), squares.over(&total.into()).minus(&shift.times(&shift))))
}

/// The number as an estimate, which has no bound on its error.
fn estimate(number: &Number) -> Number {
    let near = number.to_f64();
    let ball = if near.is_normal() || number.is_zero() { Ball::exactly(near) } else { number.to_ball() };
    Number::Approximate(ball.unbounded())
}

/// Among numbers, booleans become 1 and 0; text is refused.
pub fn of_one_kind(weights: BTreeMap<Value, Rational>) -> Result<BTreeMap<Value, Rational>> {
    let Some(number) = weights.keys().find(|value| matches!(value, Value::Number(_) | Value::Real(_))) else {
        return Ok(weights);
    };
    if let Some(text) = weights.keys().find(|value| matches!(value, Value::Text(_))) {
        let (text, number) = (text.brief(), number.brief());
        return Err(Diagnostic::error(format!("this result mixes text and numbers: {text} and {number}"))
            .hint("report them as two outputs"));
    }
    let mut merged = BTreeMap::new();
    for (value, weight) in weights {
        let sum = merged.entry(value.as_number().map_or(value, Value::from)).or_insert(Rational::ZERO);
        *sum = &*sum + &weight;
    }
    Ok(merged)
}
