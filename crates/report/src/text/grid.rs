//! Aligned columns and bars.

use anstyle::{AnsiColor, Style as Ink};
use unicode_width::UnicodeWidthStr;

pub(super) const INDENT: &str = "  ";
const GAP: &str = "  ";
const LONGEST_BAR: usize = 40;
pub(super) const SHORTEST_BAR: usize = 6;

pub(super) const PLAIN: Ink = Ink::new();
pub(super) const STRONG: Ink = Ink::new().bold();
pub(super) const FAINT: Ink = Ink::new().dimmed();
pub(super) const CAUTION: Ink = AnsiColor::Yellow.on_default();
const BARS: [AnsiColor; 4] = [AnsiColor::Cyan, AnsiColor::Magenta, AnsiColor::Green, AnsiColor::Blue];

/// A heading over cells, all already safe to print.
#[derive(Clone)]
pub(super) struct Column {
    heading: String,
    cells: Vec<String>,
    left: bool,
    ink: Ink,
}

impl Column {
    pub fn right(heading: impl Into<String>, cells: impl IntoIterator<Item = String>) -> Self {
        Self { heading: heading.into(), cells: cells.into_iter().collect(), left: false, ink: PLAIN }
    }

    pub fn left(heading: impl Into<String>, cells: impl IntoIterator<Item = String>) -> Self {
        Self::right(heading, cells).aligned_left()
    }

    pub fn aligned_left(self) -> Self {
        Self { left: true, ..self }
    }

    /// Bars for `shares` from 0 to 1, in the colour of the `nth` result. No cells if `room` is too little.
    pub fn bars(heading: &str, shares: impl IntoIterator<Item = f64>, room: usize, nth: usize) -> Self {
        if room < SHORTEST_BAR {
            return Self::left("", []);
        }
        let cells = shares.into_iter().map(|share| bar(share, room.min(LONGEST_BAR)));
        let heading = if heading.width() <= room { heading } else { "" };
        Self::left(heading, cells).inked(BARS[nth % BARS.len()].on_default())
    }

    pub fn headed(self, heading: &str) -> Self {
        Self { heading: heading.into(), ..self }
    }

    pub fn inked(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(String::is_empty)
    }

    fn width(&self) -> usize {
        self.cells.iter().chain([&self.heading]).map(|cell| cell.width()).max().unwrap_or(0)
    }

    /// The room that the column takes, with the gap before it.
    pub fn span(&self) -> usize {
        if self.is_blank() { 0 } else { GAP.len() + self.width() }
    }
}

fn bar(share: f64, length: usize) -> String {
    const ENDS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (share.clamp(0.0, 1.0) * length as f64 * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ENDS[eighths % 8]
}

/// The columns of text that a grid takes.
pub(super) fn span(columns: &[Column]) -> usize {
    columns.iter().map(Column::span).sum()
}

/// What is left of `width` for one more column.
pub(super) fn room(columns: &[Column], width: usize) -> usize {
    // Some terminals wrap a line that fills the last column.
    width.saturating_sub(span(columns) + GAP.len() + 1)
}

pub(super) fn paint(text: &str, ink: Ink, color: bool) -> String {
    if color && !text.is_empty() { format!("{ink}{text}{ink:#}") } else { text.to_string() }
}

/// Adds the grid to `out`. Columns with nothing in them are left out.
pub(super) fn draw(columns: &[Column], color: bool, out: &mut String) {
    let columns: Vec<_> = columns.iter().filter(|c| !c.is_blank()).map(|c| (c, c.width())).collect();
    let headed = columns.iter().any(|(column, _)| !column.heading.is_empty());
    let rows = columns.iter().map(|(column, _)| column.cells.len()).max().unwrap_or(0);
    for row in headed.then_some(None).into_iter().chain((0..rows).map(Some)) {
        for (index, &(column, width)) in columns.iter().enumerate() {
            let (text, ink) = match row {
                Some(row) => (column.cells.get(row).map_or("", String::as_str), column.ink),
                None => (column.heading.as_str(), FAINT),
            };
            let (padding, text) = (" ".repeat(width - text.width()), paint(text, ink, color));
            out.push_str(if index == 0 { INDENT } else { GAP });
            out.extend(if column.left { [text, padding] } else { [padding, text] });
        }
        out.truncate(out.trim_end_matches(' ').len());
        out.push('\n');
    }
}
