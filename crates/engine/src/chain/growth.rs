//! Telling the user which variables make the states many.

use std::collections::{BTreeMap, BTreeSet};

use oddsmith_core::{Diagnostic, Severity, Value};

use super::Model;
use super::states::{FIRST, Node, States};

/// Adds to a refusal which variables take the most values.
pub(super) fn with_growth(refusal: Diagnostic, states: &States, model: &dyn Model) -> Diagnostic {
    let varied = if refusal.severity == Severity::Limit { most_varied(states, model) } else { Vec::new() };
    let Some((name, values)) = varied.first() else { return refusal };
    let [least, most] =
        [values.first(), values.last()].map(|value| value.map(Value::brief).unwrap_or_default());
    let others =
        varied[1..].iter().take(3).map(|(name, values)| format!("`{name}` ({} or more)", values.len()));
    let others = (varied.len() > 1)
        .then(|| format!("next in their number of values are {}", Vec::from_iter(others).join(", ")));
    let refusal = refusal.note(format!("`{name}` grows the most: it took values from {least} to {most}"));
    let hint = match values.first() {
        Some(Value::List(_)) => {
            format!("keep in `{name}` only what matters later, or count its items by kind")
        }
        _ => format!("keep `{name}` within a limit"),
    };
    others.into_iter().fold(refusal, Diagnostic::note).hint(hint).offer_set(
        "to estimate the answer",
        "simulate",
        "100000",
    )
}

/// The variables with their values in a sample of the states, those with the most first.
pub(super) fn most_varied(states: &States, model: &dyn Model) -> Vec<(String, BTreeSet<Value>)> {
    const SAMPLE: usize = 2000;
    let mut values: BTreeMap<String, BTreeSet<_>> = BTreeMap::new();
    for node in (FIRST..states.len() as Node).step_by(states.len() / SAMPLE + 1) {
        for (name, value) in model.variables(states.get(node)) {
            values.entry(name).or_default().insert(value);
        }
    }
    let mut varied = Vec::from_iter(values.into_iter().rev().filter(|(_, values)| values.len() > 2));
    varied.sort_by_key(|(_, values)| std::cmp::Reverse(values.len()));
    varied
}
