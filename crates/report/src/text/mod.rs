//! The report for a person at a terminal.

mod charts;
mod compared;
mod grid;
mod page;
mod single;
mod swept;

use std::collections::HashSet;

use oddsmith_engine::Value;

use crate::derived::{Sweep, comparisons};
use crate::figures::{self, Detail};
use crate::{Cell, Odds, Report, Style, Table, visible};
use grid::{Column, FAINT, PLAIN};
use page::Page;

/// Warnings are not part of it: they go elsewhere, through [`crate::diagnostic`].
pub fn render(report: &Report, style: &Style) -> String {
    let mut page = Page::new(style);
    for reading in &report.readings {
        page.prose(&format!("{}: {}", reading.term, reading.words), "", FAINT);
    }
    params(&mut page, &report.results);
    match Sweep::of(report) {
        Some(sweep) => swept::draw(&mut page, &sweep, report),
        None => results(&mut page, report),
    }
    charts::supplied(&mut page, &report.charts);
    for each in &report.tables {
        table(&mut page, each);
    }
    for note in &report.notes {
        page.gap();
        page.prose(note, "", PLAIN);
    }
    page.finish()
}

/// The params that hold for all of a program's results.
fn params(page: &mut Page, results: &[Odds]) {
    let mut seen = HashSet::new();
    for first in results.iter().filter(|odds| seen.insert(odds.subject.index)) {
        let own = || results.iter().filter(|odds| odds.subject.index == first.subject.index);
        let steady = |&(index, param): &(usize, &(String, Value))| {
            first.swept.iter().all(|swept| swept.name != param.0)
                && own().all(|odds| odds.params.get(index) == Some(param))
        };
        let params = first.params.iter().enumerate().filter(steady);
        let mut items: Vec<_> = params
            .map(|(_, (name, value))| visible(&format!("{name} = {}", figures::setting(value))))
            .collect();
        if let (Some(subject), Some(item)) = (&first.subject.name, items.first_mut()) {
            *item = format!("{}: {item}", visible(subject));
        }
        page.flow(items, "", FAINT);
    }
}

fn results(page: &mut Page, report: &Report) {
    let titles = report.titles();
    for group in comparisons(&report.results) {
        let results: Vec<&Odds> = group.iter().map(|&index| &report.results[index]).collect();
        let titles: Vec<&str> = group.iter().map(|&index| titles[index].as_str()).collect();
        match results[..] {
            [odds] => single::draw(page, titles[0], odds),
            _ => compared::draw(page, &titles, &results),
        }
    }
}

fn table(page: &mut Page, table: &Table) {
    page.heading(&table.name);
    let show = |cell: Option<&Cell>| match cell {
        None | Some(Cell::Empty) => page::NOTHING.into(),
        Some(Cell::Text(text)) => visible(text),
        Some(Cell::Value(value)) => page.value(value),
        Some(Cell::Number(number)) => page.amount(Some(number)),
        Some(Cell::Chance(chance)) => page.figure(figures::chance(chance, Detail::Brief)),
    };
    let column = |(index, heading): (usize, &String)| {
        let cells = || table.rows.iter().map(|row| row.get(index));
        match cells().any(|cell| matches!(cell, Some(Cell::Text(_) | Cell::Value(Value::Text(_))))) {
            true => Column::left(visible(heading), cells().map(show)),
            false => Column::right(visible(heading), cells().map(show)),
        }
    };
    let columns: Vec<_> = table.columns.iter().enumerate().map(column).collect();
    page.grid(&columns);
}
