//! Rules with too many states: seeing that early, and telling the user which variables are to blame.

use std::collections::{BTreeMap, BTreeSet};

use oddsmith_core::{Diagnostic, Result, Severity, Value};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::states::{FIRST, Node, States};
use super::{Model, Transitions, Word};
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
        _ => format!("keep `{name}` within a limit, as in `{name} = min({name}, 100)`"),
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
    for node in Node::all(FIRST.index()..states.len()).step_by(states.len() / SAMPLE + 1) {
        for (name, value) in model.variables(states.get(node)) {
            values.entry(name).or_default().insert(value);
        }
    }
    let mut varied = Vec::from_iter(values.into_iter().rev().filter(|(_, values)| values.len() > 2));
    varied.sort_by_key(|(_, values)| std::cmp::Reverse(values.len()));
    varied
}

/// Once a search is large, finds out whether it could end within the memory.
pub(super) struct Forecast {
    is_made: bool,
    /// Whether the search is the backward sweep of a game.
    is_backward: bool,
}

impl Forecast {
    pub fn new(is_backward: bool) -> Self {
        Self { is_made: false, is_backward }
    }

    /// `bytes` is what the `states` so far take. So many of the first are `starts`.
    pub fn check(
        &mut self,
        states: &States,
        starts: usize,
        bytes: usize,
        model: &mut dyn Model,
        stops: &[bool],
        work: &Work,
    ) -> Result<()> {
        const LARGE: usize = 100_000_000;
        if bytes < LARGE || std::mem::replace(&mut self.is_made, true) {
            return Ok(());
        }
        // Half of it, since the estimate is itself a matter of chance.
        let per_state = bytes as f64 / states.len() as f64 / 2.0;
        let too_many = work.budget.max_memory() as f64 / per_state;
        let mut sample =
            Sample { known: states, starts, too_many, model, stops, is_backward: self.is_backward };
        let mut foreseen = sample.fewest_states(None)? * per_state;
        if !self.is_backward {
            foreseen = foreseen.max(sample.fewest_states(Some(work.tolerance))? * per_state);
        }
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

/// Whether the runs that are likelier than the tolerance seem to meet over `too_many` states.
pub(super) fn are_too_many_likely(
    known: &States,
    starts: usize,
    too_many: f64,
    model: &mut dyn Model,
    work: &Work,
) -> Result<bool> {
    let stops = Vec::from_iter(model.locations().iter().map(|location| location.is_barrier()));
    let mut sample = Sample { known, starts, too_many, model, stops: &stops, is_backward: false };
    Ok(sample.fewest_states(Some(work.tolerance))? > too_many)
}

/// The steps of a random walk that takes every way alike.
const LONGEST: usize = 200;

/// Random walks from the starts.
struct Sample<'a> {
    known: &'a States,
    starts: usize,
    /// The walks end early if the states seem more than this, or far fewer.
    too_many: f64,
    model: &'a mut dyn Model,
    stops: &'a [bool],
    is_backward: bool,
}

impl Sample<'_> {
    /// Chao's lower bound on the number of states, f1^2 / 2 f2, where the walks met f1 of them once and f2 twice. With a
    /// `tolerance`, they follow the runs that go on, for as long as those are likelier than that.
    fn fewest_states(&mut self, tolerance: Option<f64>) -> Result<f64> {
        const MOST_MET: usize = 1_000_000;
        const MOST_WORK: usize = 20_000_000;
        let (mut bits, mut transitions) =
            (Xoshiro256PlusPlus::seed_from_u64(1), Transitions::new(self.is_backward));
        // For each state that was met: by how many walks, by which last, and at which step first.
        let (mut met, mut visits, mut work) = (States::default(), Vec::<(u32, u32, usize)>::new(), 0);
        let (mut steps, mut checkpoint) = (0, 1 << 15);
        for walk in 1.. {
            let mut state =
                self.known.get(Node::new(FIRST.index() + bits.next_u32() as usize % self.starts)).to_vec();
            let mut going = 1.0;
            for step in 0..if tolerance.is_some() { 100 * LONGEST } else { LONGEST } {
                transitions.clear();
                self.model.step(&state, &mut transitions)?;
                work += 1 + transitions.len();
                let way = match tolerance {
                    None => Some(bits.next_u32() as usize % transitions.len().max(1)),
                    Some(least) => {
                        self.likely_way(&transitions, bits.next_u32(), &mut going).filter(|_| going > least)
                    }
                };
                let Some(next) = way.map(|way| transitions.next_state(way)).filter(|next| self.goes_on(next))
                else {
                    break;
                };
                state.clear();
                state.extend_from_slice(next);
                steps += usize::from(step >= LONGEST / 8);
                let node = met.intern(&state);
                visits.resize(met.len(), (0, 0, step));
                let (count, last, _) = &mut visits[node];
                *count += u32::from(std::mem::replace(last, walk) != walk);
            }
            // Once the walks mostly meet known states, more of them would not raise the estimate by much.
            let is_saturated = walk > 500 && 8 * met.len() < steps.max(walk as usize);
            if met.len() > MOST_MET || work > MOST_WORK || is_saturated {
                break;
            }
            if met.len() > checkpoint && walk > 16 {
                checkpoint = 2 * met.len();
                // While the walks seldom meet, the bound grows with the square of their number.
                let unmet = (met.len() as f64).powi(2) / (6.0 * LONGEST as f64);
                if !(self.too_many.min(unmet) / 8.0..=self.too_many).contains(&chao(&visits)) {
                    break;
                }
            }
        }
        Ok(chao(&visits))
    }

    fn goes_on(&self, state: &[Word]) -> bool {
        state.first().is_some_and(|&location| !self.stops[location as usize])
    }

    /// One of the transitions after which a run goes on, by its chance. `going` is multiplied by the chance of them all.
    fn likely_way(&mut self, transitions: &Transitions, bits: u32, going: &mut f64) -> Option<usize> {
        let mut sums = Vec::with_capacity(transitions.len());
        let mut all = 0.0;
        for (transition, next) in transitions.with_states() {
            if self.goes_on(next) {
                all += self.model.labels().rounded(transition.label).to_f64();
            }
            sums.push(all);
        }
        *going *= all.min(1.0);
        sums.iter().position(|&sum| sum > all * f64::from(bits) / 2f64.powi(32))
    }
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
    [0, 4, 8, 16, 32, 64, 128, 512, 2048].map(beyond).into_iter().fold(0.0, f64::max)
}
