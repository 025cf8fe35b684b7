//! What a game has to say about one set of options.

use oddsmith_engine::working::Working;
use oddsmith_engine::{Diagnostic, Distribution, Result, Table};
use oddsmith_report::chart::Chart;

/// One point's share of a report.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// Each with the position of its build or ladder, and its name.
    pub results: Vec<(usize, String, Distribution)>,
    /// What the positions in `results` are called, where they are not simply the builds.
    pub subjects: Vec<String>,
    /// For a subject, an option that listed several values, with the one that this subject is for.
    pub settings: Vec<(usize, &'static str, i64)>,
    pub warnings: Vec<Diagnostic>,
    pub tables: Vec<Table>,
    pub notes: Vec<String>,
    pub readings: Vec<oddsmith_report::Reading>,
    pub working: Vec<Working>,
    pub charts: Vec<Chart>,
}

impl Part {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let results: usize = self.results.iter().map(|(.., odds)| odds.bytes()).sum();
        results + oddsmith_report::bytes_of(&self.tables, &self.working, &self.charts)
    }

    /// The results of the only subject.
    pub(crate) fn of(names: &[&str], results: Vec<Distribution>) -> Self {
        Self {
            results: names.iter().zip(results).map(|(name, odds)| (0, name.to_string(), odds)).collect(),
            ..Self::default()
        }
    }

    /// Adds another subject's part. With an `owner`, everything in it is named after that.
    pub(crate) fn include(&mut self, mut part: Part, owner: Option<&String>) {
        if let Some(owner) = owner {
            part.subjects.iter_mut().for_each(|subject| *subject = format!("{owner}, {subject}"));
            part.subjects.extend(part.subjects.is_empty().then(|| owner.clone()));
            let titles = part
                .tables
                .iter_mut()
                .map(|table| &mut table.name)
                .chain(part.charts.iter_mut().map(|chart| &mut chart.title));
            titles
                .chain(part.working.iter_mut().map(|working| &mut working.title))
                .for_each(|title| *title = format!("{title}: {owner}"));
        }
        self.results.extend(
            part.results.into_iter().map(|(subject, name, odds)| (self.subjects.len() + subject, name, odds)),
        );
        let settings = part.settings.into_iter();
        self.settings
            .extend(settings.map(|(subject, name, value)| (self.subjects.len() + subject, name, value)));
        self.subjects.extend(part.subjects);
        self.warnings.extend(part.warnings);
        self.tables.extend(part.tables);
        self.notes.extend(part.notes);
        self.working.extend(part.working);
        self.charts.extend(part.charts);
    }

    /// Sets the subjects' tables of this name, which have the same first column, side by side.
    pub(crate) fn join_tables(&mut self, name: &str) {
        let alike = self
            .tables
            .extract_if(.., |table| table.name.strip_prefix(name).is_some_and(|rest| rest.starts_with(':')));
        let joined = alike.reduce(|mut joined, mut table| {
            joined.columns.extend(table.columns.drain(1..));
            joined
                .rows
                .iter_mut()
                .zip(table.rows)
                .for_each(|(row, more)| row.extend(more.into_iter().skip(1)));
            joined
        });
        self.tables.extend(joined.map(|table| Table { name: name.into(), ..table }));
    }

    pub(crate) fn result(&self, subject: usize, name: &str) -> Option<&Distribution> {
        self.results.iter().find(|(own, called, _)| *own == subject && called == name).map(|(.., odds)| odds)
    }
}

/// Refuses an option that is outside its range.
pub(crate) fn within(option: &str, value: i64, range: std::ops::RangeInclusive<i64>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Diagnostic::error(format!(
        "`{option}` must be from {} to {}, not {value}",
        range.start(),
        range.end()
    )))
}

pub(crate) fn headings<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(String::from).into()
}
