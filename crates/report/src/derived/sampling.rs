//! 95% intervals for sampled numbers.

use oddsmith_core::{Distribution, Number};

/// The point of the normal distribution that leaves 2.5% above it.
const Z: f64 = 1.959_963_984_540_054;

/// The lowest and the highest value that a sample makes plausible.
pub type Interval = [f64; 2];

/// Wilson's interval for a chance, which stays sound near 0 and 1.
pub fn wilson(chance: &Number, samples: u64) -> Interval {
    let (p, n) = (chance.to_f64().clamp(0.0, 1.0), samples.max(1) as f64);
    let pull = Z * Z / n;
    let middle = (p + pull / 2.0) / (1.0 + pull);
    let half = Z * (p * (1.0 - p) / n + pull / (4.0 * n)).sqrt() / (1.0 + pull);
    [if p == 0.0 { 0.0 } else { middle - half }, if p == 1.0 { 1.0 } else { middle + half }]
}

/// The sampled runs that gave a value, which are all that a mean rests on.
fn finished(odds: &Distribution) -> Option<f64> {
    let lost = odds.never_ends.to_f64() + odds.cut_off.as_ref().map_or(0.0, Number::to_f64);
    Some((odds.samples? as f64 * (1.0 - lost)).round())
}

fn around(middle: f64, variance: f64, runs: f64) -> Option<Interval> {
    let half = Z * (variance.max(0.0) / runs).sqrt();
    Some([middle - half, middle + half]).filter(|ends| runs >= 2.0 && ends.iter().all(|end| end.is_finite()))
}

/// `None` when the result was not sampled, or its sample is too small or too wild to tell.
pub fn mean_interval(odds: &Distribution) -> Option<Interval> {
    let (mean, runs) = (odds.mean.as_ref()?, finished(odds)?);
    if odds.yes_no {
        return Some(wilson(mean, runs as u64));
    }
    around(mean.to_f64(), odds.variance.as_ref()?.to_f64(), runs)
}

/// A sample's variance has itself a variance of about `(m4 - variance^2) / n`, with `m4` the fourth moment.
pub fn variance_interval(odds: &Distribution) -> Option<Interval> {
    let (runs, mean) = (finished(odds)?, odds.mean.as_ref()?.to_f64());
    let variance = odds.variance.as_ref()?.to_f64();
    let (mut fourth, mut listed) = (0.0, 0.0);
    for (value, chance) in &odds.outcomes {
        fourth += (value.as_number()?.to_f64() - mean).powi(4) * chance.to_f64();
        listed += chance.to_f64();
    }
    let spread = fourth / listed - variance * variance * (runs - 3.0) / (runs - 1.0);
    let [low, high] = around(variance, Some(spread).filter(|spread| spread.is_finite())?, runs)?;
    Some([low.max(0.0), high])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_known_values() {
        let near = |got: Interval, wanted: Interval| (0..2).all(|end| (got[end] - wanted[end]).abs() < 1e-4);
        assert!(near(wilson(&Number::ratio(1, 2), 100), [0.4038, 0.5962]));
        assert!(near(wilson(&Number::ratio(0, 1), 20), [0.0, 0.1611]));
    }
}
