//! Tables and matrices.

use oddsmith_core::Number;
use oddsmith_core::working::Shape;

use crate::document::{Entry, Grid, block_name};
use crate::picture::escape;
use crate::wording::Wording;

const KEY: &str = "<p class=\"key\"><b class=\"i\">I</b> end to end <b class=\"o\">0</b> end to state \
                   <b class=\"r\">R</b> state to end <b class=\"q\">Q</b> state to state</p>\n";

pub(super) fn table(grid: &Grid, wording: &Wording) -> String {
    let sides: Vec<_> =
        (0..grid.headings.len()).map(|at| if grid.is_words(at) { "words" } else { "" }).collect();
    let classed = |tag: &str, classes: &[&str], content: String| match classes.join(" ").trim() {
        "" => format!("<{tag}>{content}</{tag}>"),
        classes => format!("<{tag} class=\"{classes}\">{content}</{tag}>"),
    };
    let cell = |row: usize, column: usize, entry: &Entry| {
        let text = escape(entry.text());
        match (entry, grid.shape) {
            (_, Shape::Matrix | Shape::Canonical(_)) if column == 0 => classed("th", &[sides[column]], text),
            (_, Shape::Canonical(ends)) => {
                let block = block_name(ends, row, column).to_lowercase().replace('0', "o");
                classed("td", &[&block, if text == "0" { "soft" } else { "" }], text)
            }
            (Entry::Exact(_, number), _) => classed("td", &[], text + &fraction(number, wording)),
            _ => classed("td", &[sides[column]], text),
        }
    };
    let head: String = grid
        .headings
        .iter()
        .zip(&sides)
        .map(|(heading, side)| classed("th", &[side], escape(heading)))
        .collect();
    let mut rows = String::new();
    for (row, entries) in grid.rows.iter().enumerate() {
        let cells: String =
            entries.iter().enumerate().map(|(column, entry)| cell(row, column, entry)).collect();
        rows += &format!("<tr>{cells}</tr>\n");
    }
    let key = if matches!(grid.shape, Shape::Canonical(_)) { KEY } else { "" };
    format!(
        "<div class=\"wide\"><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{rows}</tbody></table></div>\n{key}"
    )
}

/// The fraction behind a figure, in small type.
pub(super) fn fraction(number: &Number, wording: &Wording) -> String {
    match wording.fraction(number).as_str() {
        "" => String::new(),
        fraction => format!("<small class=\"fraction\">{fraction}</small>"),
    }
}
