//! The charts that an answer gets.

mod distributions;
pub(crate) mod scale;
mod sweeps;

use std::borrow::Cow;

use crate::Style;
use crate::derived::Sweep;
use oddsmith_core::Answer;
pub(crate) use oddsmith_core::chart::{Axis, Card, Chart, Grid, Mark, Plot, Series};

pub(crate) use sweeps::of_sweep;

/// More would make a picture that no viewer opens.
pub(crate) const MOST_PANELS: usize = 24;

pub(crate) fn grid_scale(grid: &Grid) -> scale::Scale {
    scale::Scale::over(grid.values().map(|z| z.min(grid.ceiling.unwrap_or(z))))
}

/// What to tell the reader when the ceiling cuts.
pub(crate) fn cut(grid: &Grid) -> Option<String> {
    let ceiling = grid.ceiling.filter(|&ceiling| grid.values().any(|z| z > ceiling))?;
    Some(format!("Values above {0} are drawn as {0}.", scale::label(ceiling, ceiling / 100.0, &grid.z)))
}

/// The indices of the finite `places`, in at most `most` runs of neighbours.
pub(crate) fn runs(places: &[f64], most: usize) -> Vec<Vec<usize>> {
    let indices: Vec<usize> = (0..places.len()).filter(|&index| places[index].is_finite()).collect();
    indices.chunks(indices.len().div_ceil(most.max(1)).max(1)).map(Vec::from).collect()
}

/// The charts that the results suggest, unless the command draws those itself, and then its own.
pub fn charts<'a>(report: &'a Answer, style: &Style) -> Cow<'a, [Chart]> {
    if report.charts_its_results {
        return Cow::Borrowed(&report.charts);
    }
    let suggested = match Sweep::of(report) {
        Some(sweep) => of_sweep(&sweep),
        None => distributions::of_results(report, style),
    };
    suggested.into_iter().chain(report.charts.iter().cloned()).collect()
}

/// Whether doubles tell the places apart well enough to draw them to scale.
fn to_scale(places: &[f64]) -> bool {
    let apart = |pair: &[f64]| pair[1] - pair[0] > 1e-11 * pair[0].abs();
    places.iter().all(|place| place.abs() < 1e300) && places.windows(2).all(apart)
}

/// A value as a tick or a legend names it.
pub(crate) fn name(value: &oddsmith_core::Value) -> String {
    use oddsmith_core::Value;
    match value {
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        Value::Number(number) if number.bits() > 100 => {
            oddsmith_core::figures::amount(&number.into()).to_string()
        }
        Value::Text(text) if text.trim().is_empty() => value.to_string(),
        _ => value.plain(),
    }
}

/// Caveats, reworded for a picture, in which no figure carries a mark.
fn caption(caveats: Vec<String>) -> Vec<String> {
    let reword = |said: String| said.replace("Figures with ≈ are", "The figures are");
    caveats.into_iter().map(reword).collect()
}
