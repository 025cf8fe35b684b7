//! What running a program gives.

use oddsmith_engine::working::Working;
use oddsmith_engine::{Diagnostic, Distribution, Table, Value};

/// A program's results, from the solver or the sampler.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// Each `param` with the value it had, in written order.
    pub params: Vec<(String, Value)>,
    /// Each output with its name, in the order they are reached.
    pub outputs: Vec<(String, Distribution)>,
    pub tables: Vec<Table>,
    /// Remarks on the answer, each a sentence.
    pub notes: Vec<String>,
    pub working: Vec<Working>,
    /// Warnings from this run; those from reading the text are on the program.
    pub warnings: Vec<Diagnostic>,
}
