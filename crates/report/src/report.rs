//! What a command has to say, before any format.

use std::collections::HashMap;

use oddsmith_engine::working::Working;
use oddsmith_engine::{Budget, Diagnostic, Result, Table};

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

/// The memory that these parts of a report take.
pub fn bytes_of(tables: &[Table], working: &[Working], charts: &[Chart]) -> usize {
    let steps = working.iter().flat_map(|working| &working.steps);
    let tables = tables.iter().chain(steps.clone().filter_map(|step| step.table.as_ref()));
    let diagrams = working.iter().filter_map(|working| working.diagram.as_ref());
    tables.map(Table::bytes).sum::<usize>()
        + 400 * steps.count()
        + diagrams.map(|diagram| 200 * (diagram.states.len() + diagram.arrows.len())).sum::<usize>()
        + charts.iter().map(Chart::bytes).sum::<usize>()
}

impl Report {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.results.iter().map(Odds::bytes).sum::<usize>()
            + bytes_of(&self.tables, &self.working, &self.charts)
    }

    /// Refuses to write every row in a format that is built in memory, if that would not fit.
    pub fn foresee_writing(&self, budget: &Budget) -> Result<()> {
        // Measured on xlsx and HTML, which take the most.
        const BYTES_PER_OUTCOME: usize = 2000;
        let outcomes: usize = self.results.iter().map(|odds| odds.distribution.outcomes.len()).sum();
        let bytes = (BYTES_PER_OUTCOME * outcomes) as f64 + 6.0 * self.bytes() as f64;
        budget
            .foresee("writing every row", bytes)
            .map_err(|refusal| refusal.hint("as JSON or CSV, the command line writes it row by row"))
    }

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
