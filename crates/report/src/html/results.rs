//! Results: their summaries and outcomes, alone or across a sweep.

use std::collections::HashSet;

use oddsmith_engine::{Amount, Ball, Number, Value};

use super::paragraph;
use super::tables::{backed, fraction, grid, plain, value};
use crate::derived::{Chances, Measure, Outcomes, PERCENTILES, Row, Sweep, caveats, mean_interval, wilson};
use crate::figures::{self, Detail};
use crate::picture::escape;
use crate::{Kind, Odds, Report, Style, View};

/// The params that are not swept, for each program.
pub(super) fn params(report: &Report) -> String {
    let mut seen = HashSet::new();
    let line = |first: &Odds| {
        let own = || report.results.iter().filter(|odds| odds.subject.index == first.subject.index);
        let steady = first.params.iter().filter(|param| own().all(|odds| odds.params.contains(param)));
        let items: Vec<_> =
            steady.map(|(name, value)| format!("{name} = {}", figures::setting(value))).collect();
        let owner = first.subject.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        (!items.is_empty()).then(|| paragraph("soft", &(owner + &items.join(", "))))
    };
    report.results.iter().filter(|odds| seen.insert(odds.subject.index)).filter_map(line).collect()
}

pub(super) fn all(report: &Report, style: &Style) -> String {
    let sweep = Sweep::of(report);
    let mut out = sweep.as_ref().map(|sweep| swept(sweep, style)).unwrap_or_default();
    // Labels too many for columns would otherwise not be shown at all.
    if sweep.is_none_or(|sweep| style.full || sweep.series.iter().any(|series| series.measures().is_empty()))
    {
        for (title, odds) in report.titles().iter().zip(&report.results) {
            let point: String = odds.swept.iter().map(|at| format!(", {} = {}", at.name, at.label)).collect();
            out += &format!("<h2>{}{}</h2>\n", escape(title), escape(&point));
            out.extend([summary(odds, style), outcomes(odds, style), warned(&[odds])]);
        }
    }
    out
}

fn warned(results: &[&Odds]) -> String {
    caveats(results).iter().map(|caveat| paragraph("caveat", caveat)).collect()
}

fn interval(ends: [f64; 2], unit: &str) -> String {
    let [low, high] = ends.map(|end| figures::rough(&Ball::exactly(end), 5));
    format!("{low}{unit} to {high}{unit}")
}

fn chance(odds: &Odds, chance: Option<&Number>, detail: Detail, style: &Style) -> String {
    let Some(chance) = chance else { return plain("–") };
    let Some(samples) = odds.distribution.samples else {
        return backed(&figures::chance(chance, detail).to_string(), &fraction(chance, style));
    };
    // What a sample always or never showed is not thereby certain or impossible.
    let figure = match (chance.to_f64() * samples as f64).round() as u64 {
        0 => "no run".into(),
        runs if runs >= samples => "all runs".into(),
        _ => figures::chance(&Number::Approximate(chance.to_ball().unbounded()), Detail::Brief).to_string(),
    };
    backed(&figure, &interval(wilson(chance, samples).map(|end| 100.0 * end), "%"))
}

fn mean(odds: &Odds, style: &Style) -> String {
    let Some(mean) = &odds.distribution.mean else { return plain("–") };
    let behind =
        mean_interval(&odds.distribution).map_or_else(|| fraction(mean, style), |ends| interval(ends, ""));
    backed(&figures::amount(mean).to_string(), &behind)
}

fn summary(odds: &Odds, style: &Style) -> String {
    let distribution = &odds.distribution;
    if odds.kind() == Kind::YesNo {
        let cells =
            [true, false].map(|yes| chance(odds, odds.chance_of(&yes.into()).as_ref(), Detail::Fine, style));
        return grid(&["yes".into(), "no".into()], [cells.concat()]);
    }
    if distribution.mean.is_none() {
        return if distribution.outcomes.is_empty() {
            paragraph("note", "No value to show.")
        } else {
            String::new()
        };
    }
    let mut cells = vec![("mean".to_string(), mean(odds, style))];
    cells.extend(odds.variance().map(|v| ("deviation".into(), plain(&figures::deviation(v).to_string()))));
    if !distribution.outcomes.is_empty() {
        let exact = distribution.outcomes.iter().all(|(_, chance)| chance.is_exact());
        let mark = if exact && distribution.samples.is_none() { "" } else { "≈" };
        for (percent, found) in PERCENTILES.into_iter().zip(distribution.percentiles(&PERCENTILES)) {
            let heading = if percent == 50 { "median".into() } else { format!("{percent}th percentile") };
            let found = found.map_or("unlisted".into(), |found| format!("{mark}{}", value(&found, style)));
            cells.push((heading, plain(&found)));
        }
    }
    let (headings, row): (Vec<_>, String) = cells.into_iter().unzip();
    grid(&headings, [row])
}

fn outcomes(odds: &Odds, style: &Style) -> String {
    let views: &[View] = match odds.kind() {
        _ if odds.distribution.outcomes.is_empty() => return String::new(),
        Kind::YesNo => return String::new(),
        Kind::Numbers => &[View::Exactly, View::AtLeast, View::AtMost],
        Kind::Labels => &[View::Exactly],
    };
    let table = Outcomes::of(&[odds], style.full);
    let row = |(row, chances): (&Row, &Chances)| {
        let label = match row {
            Row::One(one) => value(one, style),
            Row::Span(low, high) => format!("{}..{}", value(low, style), value(high, style)),
            Row::Others(count) => format!("({} others)", figures::count(*count as u64)),
        };
        let cells: String =
            views.iter().map(|&view| chance(odds, chances.get(view), Detail::Brief, style)).collect();
        plain(&label) + &cells
    };
    let headings: Vec<_> =
        ["value"].into_iter().chain(views.iter().map(|view| view.name())).map(String::from).collect();
    grid(&headings, table.rows.iter().zip(table.columns.iter().flatten()).map(row))
}

fn swept(sweep: &Sweep, style: &Style) -> String {
    let mut out = String::new();
    for series in &sweep.series {
        let measures = series.measures();
        if measures.is_empty() {
            continue;
        }
        let heading = |measure: &Measure| match measure {
            Measure::Mean => "mean".into(),
            Measure::Chance(Value::Bool(true)) => "chance of yes".into(),
            Measure::Chance(label) => value(label, style),
        };
        let params = series.results[0].1.swept.iter().map(|swept| swept.name.clone());
        let headings: Vec<_> = params.chain(measures.iter().map(heading)).collect();
        let row = |&(_, odds): &(usize, &Odds)| {
            let cell = |measure: &Measure| match measure {
                Measure::Mean => mean(odds, style),
                Measure::Chance(_) => chance(odds, measure.of(odds).as_ref(), Detail::Fine, style),
            };
            odds.swept.iter().map(|swept| plain(&swept.label)).chain(measures.iter().map(cell)).collect()
        };
        out += &format!("<h2>{}</h2>\n", escape(&series.title));
        out.extend([grid(&headings, series.results.iter().map(row)), warned(&series.odds())]);
    }
    out
}
