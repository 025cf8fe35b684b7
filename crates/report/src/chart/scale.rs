//! Ranges of numbers, and round ticks along them.

use super::Axis;

/// A range that is finite and not empty, whatever it was made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    pub low: f64,
    pub high: f64,
}

impl Scale {
    pub fn over(values: impl IntoIterator<Item = f64>) -> Self {
        // Bounded so that no difference overflows.
        let values = values.into_iter().filter(|value| value.is_finite()).map(|v| v.clamp(-1e307, 1e307));
        let ends = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let size = low.abs().max(high.abs());
        match size {
            ..1e-300 => Self { low: 0.0, high: 1.0 },
            // A difference this small is rounding, which must not be blown up into a trend.
            _ if high - low <= size * 1e-12 => Self { low: low - size / 10.0, high: high + size / 10.0 },
            _ => Self { low, high },
        }
    }

    /// 0 at the low end and 1 at the high one.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The least of 1, 2 or 5 times a power of ten that makes at most `count` steps.
    fn step(&self, count: usize) -> f64 {
        let least = (self.high - self.low) / count.max(1) as f64;
        let power = 10f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0].into_iter().find(|n| n * power >= least * 0.999).unwrap_or(10.0) * power
    }

    /// Widened to the ticks on either side.
    pub fn rounded(&self, count: usize) -> Self {
        let step = self.step(count);
        Self { low: (self.low / step + 1e-6).floor() * step, high: (self.high / step - 1e-6).ceil() * step }
    }

    /// The axis's own ticks, or about `count` round ones. Between `whole` numbers there is nothing to mark.
    pub fn ticks(&self, axis: &Axis, count: usize, whole: bool) -> Vec<(f64, String)> {
        if !axis.ticks.is_empty() {
            return axis
                .ticks
                .iter()
                .filter(|tick| (self.low..=self.high).contains(&tick.0))
                .cloned()
                .collect();
        }
        let step = self.step(count).max(if whole { 1.0 } else { 0.0 });
        let first = (self.low / step - 1e-6).ceil();
        let places = (0..=count + 1).map(|index| (first + index as f64) * step);
        places.filter(|&at| at <= self.high + step * 1e-6).map(|at| (at, label(at, step, axis))).collect()
    }
}

pub(crate) fn whole(values: impl IntoIterator<Item = f64>) -> bool {
    values.into_iter().all(|value| value.fract() == 0.0)
}

/// A number with the digits that `step` calls for.
pub(crate) fn label(value: f64, step: f64, axis: &Axis) -> String {
    let (factor, unit) = if axis.percent { (100.0, "%") } else { (1.0, "") };
    let (value, power) = (value * factor, ((step * factor).abs().log10() + 1e-9).floor());
    let trim = |text: &str| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_string(),
        false => text.to_string(),
    };
    if value == 0.0 {
        return format!("0{unit}");
    }
    if (1e-4..1e7).contains(&value.abs()) {
        return trim(&format!("{value:.*}", (-power).clamp(0.0, 15.0) as usize)) + unit;
    }
    let written = format!("{value:.*e}", (value.abs().log10().floor() - power).clamp(0.0, 15.0) as usize);
    let (digits, exponent) = written.split_once('e').unwrap_or((&written, "0"));
    format!("{}e{exponent}{unit}", trim(digits))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(ends: [f64; 2], axis: Axis) -> String {
        let ticks = Scale::over(ends).rounded(5).ticks(&axis, 5, false);
        ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_at_any_size() {
        assert_eq!(ticks([0.0, 0.125], Axis::percent("")), "0% 5% 10% 15%");
        assert_eq!(ticks([-0.3, 0.1], Axis::new("")), "-0.3 -0.2 -0.1 0 0.1");
        assert_eq!(ticks([0.0, 2.4e21], Axis::new("")), "0 5e20 1e21 1.5e21 2e21 2.5e21");
        assert_eq!(ticks([f64::NAN, 0.0], Axis::new("")), "0 0.2 0.4 0.6 0.8 1");
    }
}
