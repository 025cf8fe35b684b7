//! What a command has to say, before any format.

use std::collections::HashMap;

use oddsmith_engine::working::Working;
use oddsmith_engine::{Diagnostic, Table};

use crate::Odds;
use crate::chart::Chart;

/// The answer to one request.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// In the order of sweep values, then programs or builds, then outputs.
    pub results: Vec<Odds>,
    pub tables: Vec<Table>,
    /// Drawn after those that the results suggest.
    pub charts: Vec<Chart>,
    /// Whether `charts` show the results too, so that none need be derived.
    pub charts_its_results: bool,
    /// Whether a terminal shows `tables` before the results, because they give the answer in the user's words.
    pub leads_with_tables: bool,
    /// Remarks on the answer as a whole, each a sentence.
    pub notes: Vec<String>,
    pub working: Vec<Working>,
    pub readings: Vec<Reading>,
    pub warnings: Vec<Diagnostic>,
}

impl Report {
    /// Each result's name, with its program or build where the name alone would not tell it from another.
    pub fn titles(&self) -> Vec<String> {
        let mut owners = HashMap::new();
        let mut shared = HashMap::new();
        for odds in &self.results {
            let owner = *owners.entry(&odds.name).or_insert(odds.subject.index);
            *shared.entry(&odds.name).or_insert(false) |= owner != odds.subject.index;
        }
        let title = |odds: &Odds| match &odds.subject.name {
            Some(subject) if shared[&odds.name] => format!("{} ({subject})", odds.name),
            _ => odds.name.clone(),
        };
        self.results.iter().map(title).collect()
    }
}

/// How a dice term was understood.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reading {
    pub term: String,
    pub words: String,
}
