//! Tables and matrices.

use oddsmith_engine::working::Shape;
use oddsmith_engine::{Number, Value};

use crate::chart::name;
use crate::figures::{self, Detail};
use crate::picture::escape;
use crate::{Cell, Style, Table};

const LONGEST_FRACTION: usize = 41;

/// A table from headings that are still text, and rows of finished cells.
pub(super) fn grid(headings: &[String], rows: impl IntoIterator<Item = String>) -> String {
    let head: String = headings.iter().map(|heading| format!("<th>{}</th>", escape(heading))).collect();
    let rows: String = rows.into_iter().map(|row| format!("<tr>{row}</tr>\n")).collect();
    format!(
        "<div class=\"wide\"><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{rows}</tbody></table></div>\n"
    )
}

pub(super) fn plain(text: &str) -> String {
    format!("<td>{}</td>", escape(text))
}

/// A figure, with what stands behind it in small type.
pub(super) fn backed(figure: &str, behind: &str) -> String {
    match behind {
        "" => plain(figure),
        _ => format!("<td>{}<small>{}</small></td>", escape(figure), escape(behind)),
    }
}

/// The fraction behind a figure, if there is one and it is not whole.
pub(super) fn fraction(number: &Number, style: &Style) -> String {
    match number.fraction().map(ToString::to_string).filter(|text| text.contains('/')) {
        Some(text) if text.len() > LONGEST_FRACTION && !style.full => figures::abridged(&text),
        text => text.unwrap_or_default(),
    }
}

pub(super) fn value(value: &Value, style: &Style) -> String {
    if style.full && matches!(value, Value::Number(_)) { value.plain() } else { name(value) }
}

fn cell(cell: &Cell, style: &Style) -> String {
    match cell {
        Cell::Empty => plain(""),
        Cell::Text(text) => plain(text),
        Cell::Value(each) => plain(&value(each, style)),
        Cell::Number(number) => backed(&figures::amount(number).to_string(), &fraction(number, style)),
        Cell::Chance(chance) => {
            backed(&figures::chance(chance, Detail::Brief).to_string(), &fraction(chance, style))
        }
    }
}

pub(super) fn table(table: &Table, style: &Style) -> String {
    grid(&table.columns, table.rows.iter().map(|row| row.iter().map(|each| cell(each, style)).collect()))
}

/// A step of the working. A matrix is in fractions, as it would be by hand.
pub(super) fn shaped(matrix: &Table, shape: Shape, style: &Style) -> String {
    let ends = match shape {
        Shape::Table => return table(matrix, style),
        Shape::Matrix => None,
        Shape::Canonical(ends) => Some(ends),
    };
    let entry = |row: usize, column: usize, each: &Cell| {
        let text = match each {
            Cell::Empty => String::new(),
            Cell::Text(text) => text.clone(),
            Cell::Value(each) => value(each, style),
            Cell::Number(number) | Cell::Chance(number) => match fraction(number, style) {
                text if text.is_empty() || text.contains('…') => figures::amount(number).to_string(),
                text => text,
            },
        };
        let block = ends.map_or("", |ends| match (row < ends, column <= ends) {
            (true, true) => "i",
            (true, false) => "o",
            (false, true) => "r",
            (false, false) => "q",
        });
        match column {
            0 => format!("<th>{}</th>", escape(&text)),
            _ => format!(
                "<td class=\"{block}{}\">{}</td>",
                if text == "0" { " soft" } else { "" },
                escape(&text)
            ),
        }
    };
    let row = |(row, cells): (usize, &Vec<Cell>)| {
        cells.iter().enumerate().map(|(column, each)| entry(row, column, each)).collect()
    };
    let key = "<p class=\"key\"><b class=\"i\">I</b> end to end <b class=\"o\">0</b> end to state \
               <b class=\"r\">R</b> state to end <b class=\"q\">Q</b> state to state</p>\n";
    grid(&matrix.columns, matrix.rows.iter().enumerate().map(row)) + ends.map_or("", |_| key)
}
