//! What a game has to say about one set of options.

use oddsmith_engine::working::Working;
use oddsmith_engine::{Diagnostic, Distribution, Result, Table};
use oddsmith_report::chart::Chart;

/// One point's share of a report.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// Each with the position of its build or ladder, and its name.
    pub results: Vec<(usize, String, Distribution)>,
    pub tables: Vec<Table>,
    pub notes: Vec<String>,
    pub working: Vec<Working>,
    pub charts: Vec<Chart>,
}

impl Part {
    /// The results of the only subject.
    pub(crate) fn of(names: &[&str], results: Vec<Distribution>) -> Self {
        Self {
            results: names.iter().zip(results).map(|(name, odds)| (0, name.to_string(), odds)).collect(),
            ..Self::default()
        }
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
