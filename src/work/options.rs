//! The options that all questions share.

use oddsmith_core::Settings;
use oddsmith_syntax::Dialect;

use super::given::Input;
use crate::files::Library;
use crate::{TableFile, Value};

/// What any question may be asked with.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub sets: Vec<(String, Input<Value>)>,
    pub sweeps: Vec<(String, Input<Vec<Input<Value>>>)>,
    pub settings: Settings,
    /// How many runs to sample, instead of solving.
    pub runs: Option<u64>,
    pub seed: u64,
    /// Observed games per player, for a ladder.
    pub activity: Option<TableFile>,
    pub dialect: Option<Dialect>,
    /// The names of the usual builds to compare with.
    pub baselines: Vec<String>,
    /// The param that figures are wanted as functions of.
    pub formula: Option<String>,
    pub files: Library,
    /// The one table that is wanted.
    pub table: Option<String>,
}
