//! One result on its own.

use oddsmith_core::Value;

use super::grid::{self, Column, FAINT, INDENT, PLAIN, SHORTEST_BAR, STRONG};
use super::page::{LONGEST, Page, behind_heading, shares};
use crate::View;
use crate::derived::{Chances, Outcomes, PERCENTILES, Row, caveats};
use oddsmith_core::figures::Detail;
use oddsmith_core::{Odds, ValueType};

pub(super) fn draw(page: &mut Page, title: &str, odds: &Odds, lists: bool) {
    page.heading(title);
    if let Some(value) = odds.certainty() {
        let decimal = value.as_number().filter(|number| !number.is_whole());
        let decimal = decimal.map(|number| format!(" ({})", page.amount(Some(&(&number).into()))));
        page.flow([format!("always {}{}", page.value(value), decimal.unwrap_or_default())], INDENT, PLAIN);
    } else if odds.is_mean_only() && odds.distribution.divergent.is_some() {
        summary(page, odds);
    } else if odds.is_mean_only() && odds.distribution.mean.is_none() {
        page.prose("has no mean", INDENT, PLAIN);
    } else if odds.distribution.outcomes.is_empty() && odds.distribution.mean.is_none() {
        page.prose("has no value to show", INDENT, PLAIN);
    } else if odds.kind() == ValueType::YesNo {
        yes_no(page, odds);
    } else {
        summary(page, odds);
        if lists {
            outcomes(page, odds);
        }
    }
    page.caveats(caveats(&[odds]));
}

fn yes_no(page: &mut Page, odds: &Odds) {
    let known = |value: Value| odds.chance_of(&value).map(|chance| (value, chance));
    let rows: Vec<_> = [true.into(), false.into()].into_iter().filter_map(known).collect();
    let chances = || rows.iter().map(|(_, chance)| Some(chance));
    let mut columns = vec![
        Column::left("", rows.iter().map(|(value, _)| page.value(value))),
        Column::right("", chances().map(|chance| page.chance(odds, chance, Detail::Fine))).inked(STRONG),
        Column::left("", chances().map(|chance| page.behind_chance(odds, chance))),
    ];
    columns.push(Column::bars("", shares(chances(), Some(1.0)), grid::room(&columns, page.style.width), 0));
    page.grid(&columns);
}

fn summary(page: &mut Page, odds: &Odds) {
    let mean = odds.distribution.mean.as_ref();
    if mean.is_none() && odds.distribution.divergent.is_none() {
        return;
    }
    let behind = match page.behind_mean(odds) {
        behind if behind.is_empty() => behind,
        behind => format!(" ({behind})"),
    };
    let mut first =
        vec![format!("mean {}{behind}", mean.map_or("has no bound".into(), |mean| page.amount(Some(mean))))];
    first.extend(odds.variance().map(|_| format!("deviation {}", page.deviation(odds))));
    let mut second = Vec::new();
    for (percent, value) in PERCENTILES.into_iter().zip(page.percentiles(odds, &PERCENTILES)) {
        match percent {
            _ if value.is_empty() => {}
            50 => first.push(format!("median {value}")),
            _ if second.is_empty() => second.push(format!("percentiles  {percent}th: {value}")),
            _ => second.push(format!("{percent}th: {value}")),
        }
    }
    page.flow(first, INDENT, PLAIN);
    page.flow(second, INDENT, PLAIN);
}

fn outcomes(page: &mut Page, odds: &Odds) {
    let table = Outcomes::of(&[odds], page.style.full);
    let Some(rows) = table.columns.first().filter(|rows| !rows.is_empty()) else { return };
    if table.is_grouped() {
        page.abridge();
    }
    let ordered = odds.kind() == ValueType::Numbers;
    let percents = |heading: &str, view, detail| {
        Column::right(heading, rows.iter().map(|row| page.chance(odds, row.get(view), detail)))
    };
    let mut columns = vec![page.values(&table.rows)];
    if ordered {
        let views = [View::Exactly, View::AtLeast, View::AtMost];
        columns.extend(views.map(|view| percents(view.name(), view, Detail::Brief)));
    } else {
        columns.push(percents("chance", View::Exactly, Detail::Fine));
    }

    let behind = behind(page, odds, rows);
    let fits = grid::room(&columns, page.style.width) >= behind.span() + SHORTEST_BAR;
    let mut trailing = None;
    // Beyond the two tails, the fractions of spans of values are of no use to anyone.
    let spans = table.rows.iter().filter(|row| matches!(row, Row::Span(..))).count();
    if (fits && spans <= 2) || odds.distribution.samples.is_some() {
        columns.insert(2, behind);
    } else if page.style.full {
        // Long fractions go last, where they push nothing else off the screen.
        trailing = Some(behind.aligned_left());
    } else if !behind.is_blank() {
        page.abridge();
    }

    let view = if ordered { page.style.view } else { View::Exactly };
    let shares = shares(rows.iter().map(|row| row.get(view)), (view != View::Exactly).then_some(1.0));
    let heading = if view == View::Exactly { "" } else { view.name() };
    columns.push(Column::bars(heading, shares, grid::room(&columns, page.style.width), 0));
    columns.extend(trailing);
    if ordered {
        page.gap();
    }
    page.grid(&columns);
}

/// The fractions or intervals of the rows. A column of long fractions would only be noise.
fn behind(page: &Page, odds: &Odds, rows: &[Chances]) -> Column {
    let mut cells = Vec::new();
    let mut long = 0;
    for row in rows {
        let cell = page.behind_chance(odds, row.get(View::Exactly));
        long += usize::from(!page.style.full && cell.chars().count() > LONGEST);
        if long > 2 {
            return Column::right("", []);
        }
        cells.push(cell);
    }
    Column::right(behind_heading(odds), cells).inked(FAINT)
}
