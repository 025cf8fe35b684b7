//! Rules with too many states: seeing that early, and telling the user which variables are to blame.

use std::collections::{BTreeMap, BTreeSet};

use std::ops::Range;

use oddsmith_core::{Diagnostic, Result, Severity, Value};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::states::{FIRST, Node, States};
use super::{Model, Transitions};
use crate::Work;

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

/// Once a search has taken a share of the memory, finds out whether it could end within all of it.
#[derive(Default)]
pub(super) struct Forecast {
    is_made: bool,
}

impl Forecast {
    /// `bytes` is what the `states` so far take. The first of them are the `starts`.
    pub fn check(
        &mut self,
        states: &States,
        starts: Range<Node>,
        bytes: usize,
        model: &mut dyn Model,
        stops: &[bool],
        work: &Work,
    ) -> Result<()> {
        if bytes < (work.budget.max_memory() / 10).max(100_000_000)
            || std::mem::replace(&mut self.is_made, true)
        {
            return Ok(());
        }
        // Half of it, since the estimate is itself a matter of chance.
        let per_state = bytes as f64 / states.len() as f64 / 2.0;
        let too_many = work.budget.max_memory() as f64 / per_state;
        let foreseen = fewest_states(states, starts, too_many, model, stops)? * per_state;
        let refused = |refusal: Diagnostic| {
            refusal.note("this is foreseen from a sample of its runs, which seldom met the same state twice")
        };
        if foreseen > work.budget.max_memory() as f64 {
            work.budget.foresee("the states of this rule", foreseen).map_err(refused)
        } else {
            Ok(())
        }
    }
}

/// The steps of a random walk.
const LONGEST: usize = 200;

/// Chao's lower bound on the number of states, f1^2 / 2 f2, where random walks met f1 of them once and f2 twice. The
/// walks end early if it stays far below `too_many`.
fn fewest_states(
    known: &States,
    starts: Range<Node>,
    too_many: f64,
    model: &mut dyn Model,
    stops: &[bool],
) -> Result<f64> {
    const MOST_MET: usize = 1_000_000;
    const MOST_WORK: usize = 20_000_000;
    let (mut bits, mut transitions) = (Xoshiro256PlusPlus::seed_from_u64(1), Transitions::default());
    // For each state that was met: by how many walks, by which last, and at which step first.
    let (mut met, mut visits, mut work) = (States::default(), Vec::<(u32, u32, usize)>::new(), 0);
    let (mut steps, mut checkpoint) = (0, 1 << 15);
    for walk in 1.. {
        let mut state = known.get(starts.start + bits.next_u32() % starts.len() as Node).to_vec();
        for step in 0..LONGEST {
            transitions.clear();
            model.step(&state, &mut transitions)?;
            work += 1 + transitions.len();
            state = transitions.next_state(bits.next_u32() as usize % transitions.len().max(1)).to_vec();
            if state.first().is_none_or(|&place| stops[place as usize]) {
                break;
            }
            steps += usize::from(step >= LONGEST / 8);
            let node = met.intern(&state) as usize;
            visits.resize(met.len(), (0, 0, step));
            let (count, last, _) = &mut visits[node];
            *count += u32::from(std::mem::replace(last, walk) != walk);
        }
        // Once the walks mostly meet known states, more of them would not raise the estimate by much.
        let is_saturated = walk > 500 && 8 * met.len() < steps;
        if met.len() > MOST_MET || work > MOST_WORK || is_saturated {
            break;
        }
        if met.len() > checkpoint {
            checkpoint *= 2;
            // While the walks seldom meet, the bound grows with the square of their number.
            let unmet = (met.len() * met.len()) as f64 / (6.0 * LONGEST as f64);
            if chao(&visits) < (too_many / 8.0).min(unmet / 8.0) {
                break;
            }
        }
    }
    Ok(chao(&visits))
}

/// The bound, from how many walks met each state, and at which step the first did.
fn chao(visits: &[(u32, u32, usize)]) -> f64 {
    // The few states near the start would hide the many beyond, so the bound is also taken without them.
    let beyond = |first: usize| {
        let [once, twice] = [1, 2]
            .map(|times| visits.iter().filter(|visit| visit.0 == times && visit.2 >= first).count() as f64);
        // Two walks that meet may share all their states, so a few such meetings are allowed for.
        once * once / (2.0 * (twice + 3.0 * LONGEST as f64))
    };
    [0, 4, 8, 16, 32, 64, 128].map(beyond).into_iter().fold(0.0, f64::max)
}
