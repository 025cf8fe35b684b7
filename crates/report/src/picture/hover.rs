//! The figures behind a chart, so that a page can show the value at any place.

use serde_json::{Value, json};

use crate::chart::{Axis, Chart, Plot, runs};

/// Of a larger grid, only so many rows and columns can be read.
const MOST_CELLS: usize = 160;

fn axis(axis: &Axis) -> Value {
    json!({ "label": axis.label, "percent": axis.percent, "ticks": axis.ticks })
}

/// Short, since a grid has thousands. What is not finite becomes `null`.
fn short(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

/// `corners` has the left, right, bottom and top of the plot in pixels, and then in its units.
pub(crate) fn readings(chart: &Chart, corners: Option<[f64; 8]>) -> Option<Value> {
    let mut all = json!({ "x": axis(&chart.x), "y": axis(&chart.y), "corners": corners });
    match &chart.plot {
        Plot::Bars(series) | Plot::Lines(series, _) => {
            let points = series
                .iter()
                .map(|own| (&own.name, Vec::from_iter(own.finite().map(|(x, y)| (x, short(y))))));
            all["series"] = points.map(|(name, points)| json!({ "name": name, "points": points })).collect();
        }
        Plot::Heat(grid) | Plot::Surface(grid) => {
            let kept = |places: &[f64]| {
                Vec::from_iter(runs(places, MOST_CELLS).iter().map(|run| run[run.len() / 2]))
            };
            let (columns, rows) = (kept(&grid.xs), kept(&grid.ys));
            let row =
                |&row: &usize| Vec::from_iter(columns.iter().map(|&column| short(grid.rows[row][column])));
            all["grid"] = json!({
                "z": axis(&grid.z),
                "xs": Vec::from_iter(columns.iter().map(|&at| grid.xs[at])),
                "ys": Vec::from_iter(rows.iter().map(|&at| grid.ys[at])),
                "rows": Vec::from_iter(rows.iter().map(row)),
            });
        }
        Plot::Card(_) => return None,
    }
    Some(all)
}
