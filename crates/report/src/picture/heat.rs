//! Heat maps, and the colour bar that surfaces share.

use super::canvas::{Canvas, MARGIN, SMALL, SOFT, measure};
use super::frame::Frame;
use super::palette;
use crate::chart::scale::{Scale, whole};
use crate::chart::{Chart, Grid, runs};

const MOST_CELLS: usize = 180;
/// Without it, pale seams show between cells.
const CRISP: &str = r#"<g shape-rendering="crispEdges">"#;

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, grid: &Grid) {
    let (columns, rows) = (runs(&grid.xs, MOST_CELLS), runs(&grid.ys, MOST_CELLS));
    let (xs, ys) = (edges(&grid.xs, &columns), edges(&grid.ys, &rows));
    let span = |edges: &[f64], places: &[f64]| (Scale::over(edges.to_vec()), whole(places.to_vec()));
    let frame = Frame::draw(canvas, chart, span(&xs, &grid.xs), span(&ys, &grid.ys), bar_width(grid));
    let z = crate::chart::grid_scale(grid);
    canvas.add(CRISP);
    for (row, y) in rows.iter().zip(ys.windows(2)) {
        let colour = |column: &Vec<usize>| grid.peak(column, row).map(|value| palette::ramp(z.share(value)));
        let cells: Vec<_> = columns.iter().map(colour).zip(xs.windows(2)).collect();
        for same in cells.chunk_by(|a, b| a.0 == b.0) {
            let Some(colour) = &same[0].0 else { continue };
            let (from, to) = (frame.at((same[0].1[0], y[1])), frame.at((same[same.len() - 1].1[1], y[0])));
            let size = ((to.0 - from.0).abs() + 0.3, (to.1 - from.1).abs() + 0.3);
            canvas.rect((from.0.min(to.0), from.1.min(to.1)), size, &format!(r#"fill="{colour}""#));
        }
    }
    canvas.add("</g>");
    bar(canvas, grid, frame.top);
    caption(canvas, grid, MOST_CELLS);
}

/// Where each run of cells meets the next, and the two outer edges.
fn edges(places: &[f64], runs: &[Vec<usize>]) -> Vec<f64> {
    let all: Vec<f64> = runs.iter().flatten().map(|&index| places[index]).collect();
    let (first, last) = match all[..] {
        [] => return Vec::new(),
        [only] => (only - 0.5, only + 0.5),
        [a, b] => (a - (b - a) / 2.0, b + (b - a) / 2.0),
        [a, b, ..] => (a - (b - a) / 2.0, all[all.len() - 1] * 1.5 - all[all.len() - 2] / 2.0),
    };
    let between =
        runs.windows(2).map(|pair| places[pair[0][pair[0].len() - 1]] / 2.0 + places[pair[1][0]] / 2.0);
    let edges = [first].into_iter().chain(between).chain([last]);
    edges.map(|edge| if edge.is_nan() { 0.0 } else { edge }).collect()
}

fn bar_width(grid: &Grid) -> f64 {
    let ticks = crate::chart::grid_scale(grid).ticks(&grid.z, 8, false);
    62.0 + ticks.iter().map(|tick| measure(&tick.1, SMALL)).fold(0.0, f64::max).min(150.0)
}

pub(super) fn bar(canvas: &mut Canvas, grid: &Grid, top: f64) {
    const BANDS: u32 = 66;
    let height = canvas.plot_height();
    let (z, left, band) = (
        crate::chart::grid_scale(grid),
        canvas.width - MARGIN - bar_width(grid) + 18.0,
        height / f64::from(BANDS),
    );
    canvas.add(CRISP);
    for index in (0..BANDS).map(f64::from) {
        let colour = palette::ramp(1.0 - index / f64::from(BANDS - 1));
        canvas.rect((left, top + index * band), (14.0, band + 0.3), &format!(r#"fill="{colour}""#));
    }
    canvas.add("</g>");
    for (value, name) in z.ticks(&grid.z, 8, false) {
        canvas.text((left + 20.0, top + height * (1.0 - z.share(value))), &name, SMALL, "start", SOFT);
    }
    canvas.upright((canvas.width - MARGIN - 6.0, top + height / 2.0), &grid.z.label, height);
}

/// Says how the picture departs from the grid.
pub(super) fn caption(canvas: &mut Canvas, grid: &Grid, most: usize) {
    let merged = grid.xs.len().max(grid.ys.len()) > most;
    canvas.caption(crate::chart::cut(grid));
    canvas.caption(
        merged.then(|| "Neighbouring cells are merged, and show the highest of their values.".into()),
    );
}
