//! Answers each point of a sweep, and gathers the answers into one report.

use std::collections::HashSet;
use std::sync::Arc;

use oddsmith_engine::{Budget, Diagnostic, Distribution, Hold, Result, Value};
use oddsmith_report::{Odds, Report, Subject, Swept};

use super::sweep::{Grid, Setting};
use super::{Options, threads};

pub const THE_REPORT: &str = "the report";

/// What one job adds to the report.
pub struct Piece {
    content: Report,
    memory: Hold,
}

impl Piece {
    /// Its tables and working get the `owner` and the point in their titles.
    pub fn new(mut content: Report, owner: Option<&str>, point: &[Setting], budget: &Budget) -> Result<Self> {
        let mut memory = budget.hold(THE_REPORT);
        memory.set(content.bytes())?;
        let owner: Vec<String> = owner.map(String::from).into_iter().chain(spelled(point)).collect();
        let tables = content.tables.iter_mut().map(|table| &mut table.name);
        let titles = tables.chain(content.working.iter_mut().map(|working| &mut working.title));
        titles
            .filter(|_| !owner.is_empty())
            .for_each(|title| *title = format!("{title} ({})", owner.join(", ")));
        Ok(Self { content, memory })
    }
}

/// Does `per_point` jobs at each point, on threads. The answers are in the order of points, then jobs.
pub fn each<T: Send>(
    grid: &Grid,
    per_point: usize,
    budget: &Budget,
    job: impl Fn(&[Setting], usize, &Budget) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let jobs = grid.points().saturating_mul(per_point);
    budget.foresee(THE_REPORT, jobs as f64 * (size_of::<Odds>() + size_of::<T>()) as f64)?;
    threads::in_order(jobs, budget, |index, budget| {
        budget.check()?;
        let point = grid.point(index / per_point);
        job(&point, index % per_point, budget).map_err(|error| at_point(error, &point))
    })
}

/// Named distributions as the results of a point.
pub fn results(
    named: impl Iterator<Item = (Subject, String, Distribution)>,
    params: Vec<(String, Value)>,
    point: &[Setting],
    options: &Options,
) -> Vec<Odds> {
    let swept: Arc<[Swept]> = point.iter().map(|setting| swept(setting, &params)).collect();
    let params: Arc<[_]> = params.into();
    let odds = |(subject, name, distribution)| {
        let odds = Odds { name, subject, params: params.clone(), swept: swept.clone(), distribution };
        if options.settings.mean_only { odds.mean_only() } else { odds }
    };
    named.map(odds).collect()
}

/// Adds the pieces to `report`, with each note and warning once.
pub fn gather(
    mut report: Report,
    pieces: impl Iterator<Item = Result<Piece>>,
    budget: &Budget,
) -> Result<(Report, Hold)> {
    let mut memory = budget.hold(THE_REPORT);
    for piece in pieces {
        let Piece { content, memory: own } = piece?;
        drop(own);
        memory.grow(content.bytes())?;
        report.results.extend(content.results);
        report.tables.extend(content.tables);
        report.charts.extend(content.charts);
        report.notes.extend(content.notes);
        report.readings.extend(content.readings);
        report.working.extend(content.working);
        report.warnings.extend(content.warnings);
    }
    let mut seen = HashSet::new();
    report.notes.retain(|note| seen.insert(note.clone()));
    let mut seen = HashSet::new();
    report.readings.retain(|reading| seen.insert(reading.clone()));
    let mut seen = HashSet::new();
    report.warnings.retain(|warning| {
        seen.insert((warning.message.clone(), warning.span, warning.source.as_ref().map(Arc::as_ptr)))
    });
    Ok((report, memory))
}

fn spelled(point: &[Setting]) -> Vec<String> {
    point.iter().map(|setting| format!("{} = {}", setting.name, setting.text)).collect()
}

fn at_point(error: Diagnostic, point: &[Setting]) -> Diagnostic {
    if point.is_empty() {
        error
    } else {
        error.note(format!("in the sweep, at {}", spelled(point).join(", ")))
    }
}

/// The name may be no param of this program: another program's, or a function that stands for a die.
fn swept(setting: &Setting, params: &[(String, Value)]) -> Swept {
    let param = params.iter().find(|(name, _)| name == setting.name).map(|(_, value)| value.clone());
    let value = param.or_else(|| setting.number.clone().map(Value::from));
    let value = value.or_else(|| oddsmith_lang::constant(&setting.text).ok());
    let value = value.unwrap_or_else(|| setting.text.as_str().into());
    Swept { name: setting.name.into(), value, label: setting.text.clone() }
}
