//! The best choices, by the values that they see.

use oddsmith_core::{Diagnostic, Interval, Number, Result, Value};
use rustc_hash::FxHashMap;

use super::Reg;

/// What a policy knows of one `choose`.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    /// Its location in the routine that the policy was found for.
    pub location: u32,
    /// The registers that are seen, each with the bounds past which its value makes no difference.
    pub seen: Vec<(Reg, Interval)>,
}

/// What to choose at one `choose`, by the values that the choice sees.
#[derive(Debug, Default)]
pub struct PolicyTable {
    /// The register that takes the chosen item.
    pub chosen: Reg,
    pub is_opposed: bool,
    pub observation: Observation,
    pub choices: FxHashMap<Vec<Value>, Choice>,
}

#[derive(Debug)]
pub struct Choice {
    pub option: usize,
    pub choice: Value,
    pub next_best: Option<(Value, Number)>,
    /// Whether best play can get there.
    pub is_played: bool,
}

impl PolicyTable {
    /// The position of the option to take.
    pub fn option(&self, values: &[Value]) -> Result<usize> {
        let clamped = |(value, (_, bounds)): (&Value, &(Reg, Interval))| match value {
            Value::Number(number) => bounds.clamp(number).into(),
            other => other.clone(),
        };
        let situation =
            self.choices.get(&values.iter().zip(&self.observation.seen).map(clamped).collect::<Vec<Value>>());
        situation
            .map(|situation| situation.option)
            .ok_or_else(|| Diagnostic::error("the strategy does not cover this situation"))
    }
}
