//! Charts as plain data, which any command can build and every format draws.

mod distributions;
pub(crate) mod scale;
mod sweeps;

use std::borrow::Cow;

use crate::derived::Sweep;
use crate::{Report, Style};

pub(crate) use sweeps::of_sweep;

/// One chart. Its numbers only place marks; a number that is not finite leaves a gap.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub plot: Plot,
    /// What a reader must know before trusting the picture, each a sentence.
    pub caption: Vec<String>,
}

/// What a chart draws.
#[derive(Clone, Debug, PartialEq)]
pub enum Plot {
    /// Bars from 0. Several series stand side by side, or become outlines when that would be a thicket.
    Bars(Vec<Series>),
    Lines(Vec<Series>, Vec<Mark>),
    Heat(Grid),
    Surface(Grid),
}

/// What a direction, or a colour, measures.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    pub label: String,
    /// Whether 0.25 reads as 25%.
    pub percent: bool,
    /// Places with names, rising, to show instead of round numbers.
    pub ticks: Vec<(f64, String)>,
}

/// Named points, rising in x.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

/// A place on the x axis where something happens.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub x: f64,
    pub label: String,
}

/// A value at each pair of rising `xs` and `ys`.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// A row for each of `ys`.
    pub rows: Vec<Vec<f64>>,
    pub z: Axis,
    /// The top of the scale, so that one spike does not flatten the rest. The picture says when it cuts.
    pub ceiling: Option<f64>,
}

impl Chart {
    pub(crate) fn bytes(&self) -> usize {
        1000 + match &self.plot {
            Plot::Bars(series) | Plot::Lines(series, _) => {
                series.iter().map(|own| 16 * own.points.len()).sum()
            }
            Plot::Heat(grid) | Plot::Surface(grid) => 8 * grid.xs.len() * grid.ys.len(),
        }
    }

    pub fn new(title: impl Into<String>, x: Axis, y: Axis, plot: Plot) -> Self {
        Self { title: title.into(), x, y, plot, caption: Vec::new() }
    }
}

impl Axis {
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn percent(label: impl Into<String>) -> Self {
        Self { percent: true, ..Self::new(label) }
    }

    /// Names at 0, 1, 2 and so on.
    pub fn named(label: impl Into<String>, names: impl IntoIterator<Item = String>) -> Self {
        Self { ticks: (0..).map(f64::from).zip(names).collect(), ..Self::new(label) }
    }
}

impl Series {
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect() }
    }

    pub(crate) fn finite(&self) -> impl Iterator<Item = (f64, f64)> {
        self.points.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite())
    }
}

impl Grid {
    pub fn new(xs: Vec<f64>, ys: Vec<f64>, rows: Vec<Vec<f64>>, z: Axis) -> Self {
        Self { xs, ys, rows, z, ceiling: None }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.rows.iter().flatten().copied().filter(|z| z.is_finite())
    }

    pub(crate) fn at(&self, column: usize, row: usize) -> Option<f64> {
        self.rows.get(row)?.get(column).copied().filter(|z| z.is_finite())
    }

    /// The value of a block of cells that must be drawn as one. The highest, so that a ridge survives.
    pub(crate) fn peak(&self, columns: &[usize], rows: &[usize]) -> Option<f64> {
        let cells = rows.iter().flat_map(|&row| columns.iter().filter_map(move |&at| self.at(at, row)));
        cells.reduce(f64::max)
    }

    pub(crate) fn scale(&self) -> scale::Scale {
        scale::Scale::over(self.values().map(|z| z.min(self.ceiling.unwrap_or(z))))
    }

    /// What to tell the reader when the ceiling cuts.
    pub(crate) fn cut(&self) -> Option<String> {
        let ceiling = self.ceiling.filter(|&ceiling| self.values().any(|z| z > ceiling))?;
        Some(format!("Values above {0} are drawn as {0}.", scale::label(ceiling, ceiling / 100.0, &self.z)))
    }
}

/// The indices of the finite `places`, in at most `most` runs of neighbours.
pub(crate) fn runs(places: &[f64], most: usize) -> Vec<Vec<usize>> {
    let indices: Vec<usize> = (0..places.len()).filter(|&index| places[index].is_finite()).collect();
    indices.chunks(indices.len().div_ceil(most.max(1)).max(1)).map(Vec::from).collect()
}

/// The charts that the results suggest, unless the command draws those itself, and then its own.
pub fn charts<'a>(report: &'a Report, style: &Style) -> Cow<'a, [Chart]> {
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
pub(crate) fn name(value: &oddsmith_engine::Value) -> String {
    use oddsmith_engine::Value;
    match value {
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        Value::Number(number) if number.bits() > 100 => crate::figures::amount(&number.into()).to_string(),
        Value::Text(text) if text.trim().is_empty() => value.to_string(),
        _ => value.plain(),
    }
}

/// Caveats, reworded for a picture, in which no figure carries a mark.
fn caption(caveats: Vec<String>) -> Vec<String> {
    let reword = |said: String| said.replace("Figures with ≈ are", "The figures are");
    caveats.into_iter().map(reword).collect()
}
