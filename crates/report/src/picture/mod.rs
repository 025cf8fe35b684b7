//! A report's charts and state diagrams as one picture.

mod canvas;
mod diagram;
mod frame;
mod heat;
mod palette;
mod plots;
mod raster;
mod surface;

use oddsmith_engine::working::Working;
use oddsmith_engine::{Diagnostic, Result};

use crate::chart::{Chart, Plot, charts};
use crate::{Report, Style};
pub(crate) use canvas::{Canvas, escape};

/// More would make a picture that no viewer opens.
pub(crate) const MOST_PANELS: usize = 24;

pub fn svg(report: &Report, style: &Style) -> Result<String> {
    let charts = charts(report, style);
    let drawn = charts.iter().take(MOST_PANELS).map(chart);
    let mut panels: Vec<Canvas> =
        drawn.chain(report.working.iter().filter_map(states).take(MOST_PANELS)).collect();
    let Some(last) = panels.last_mut() else {
        return Err(Diagnostic::error("there is nothing to draw")
            .note("a picture needs a result with outcomes or a mean, or a state diagram of at most 40 states")
            .hint("write the report as text or HTML instead"));
    };
    last.caption(left_out(charts.len()));
    Ok(Canvas::stacked(panels).finish() + "\n")
}

/// The same picture as [`svg`], in a font that comes with the program.
pub fn png(report: &Report, style: &Style) -> Result<Vec<u8>> {
    raster::png(&svg(report, style)?)
}

pub(crate) fn left_out(charts: usize) -> Option<String> {
    (charts > MOST_PANELS).then(|| format!("Only the first {MOST_PANELS} of {charts} charts are drawn."))
}

pub(crate) fn chart(chart: &Chart) -> Canvas {
    let mut canvas = Canvas::titled(&chart.title, canvas::WIDTH);
    match &chart.plot {
        Plot::Bars(series) => plots::bars(&mut canvas, chart, series),
        Plot::Lines(series, marks) => plots::lines(&mut canvas, chart, series, marks),
        Plot::Heat(grid) => heat::draw(&mut canvas, chart, grid),
        Plot::Surface(grid) => surface::draw(&mut canvas, chart, grid),
    }
    canvas.caption(chart.caption.iter().cloned());
    canvas
}

/// `None` when there is no diagram, or it is too large to read.
pub(crate) fn states(working: &Working) -> Option<Canvas> {
    diagram::draw(&working.title, working.diagram.as_ref()?)
}
