//! Best play: backward induction where no state comes back, and policy iteration otherwise.

use oddsmith_core::{Number, Phase, Result};

use super::backward::{Induced, induce};
use super::decide::{Decided, TieError, decide};
use super::model::{Goal, Mdp};
use super::played::Played;
use super::policy::Policy;
use super::solve::solve;
use crate::Work;
use crate::work::product_cost;

/// The best way to play, among those that end with certainty.
pub struct Strategy {
    /// It may know no state, if only the mean is wanted.
    pub policy: Option<Policy>,
    /// Set if some option is so near the chosen one that it is not known which is better.
    pub tie_error: Option<TieError>,
    /// The best mean, where that is all that is wanted.
    pub mean: Option<Number>,
}

pub fn best_play(model: &mut dyn Mdp, goal: Goal, work: &Work) -> Result<Strategy> {
    /// How many times the usual work may go into fractions, where nothing is listed and no other output is solved.
    const PATIENCE: f64 = 4.0;
    let timing = work.budget.time(Phase::Decide);
    let patient = work.in_fractions(PATIENCE);
    let is_rounded = goal.is_all && work.wants_floats();
    let (policy, tie_error, mean) = match induce(model, goal, !is_rounded, work)? {
        Some(Induced { policy, mean, transitions }) => {
            let is_costly = !patient.fractions.covers(transitions as f64 * product_cost(0, 1));
            let will_do = is_rounded || (goal.is_all && is_costly);
            (Some(policy), None, will_do.then_some(Number::Approximate(mean)))
        }
        None => match decide(model, goal, work)? {
            Decided::Mean(mean) => (None, None, Some(mean)),
            Decided::Policy(policy, tie_error) => (Some(*policy), tie_error, None),
        },
    };
    drop(timing);
    let mean = match (mean, &policy) {
        (None, Some(policy)) if goal.is_all => {
            let work = if work.wants_floats() { work } else { &patient };
            solve(&mut Played::new(model, policy, work), work)?.swap_remove(0).mean
        }
        (mean, _) => mean,
    };
    Ok(Strategy { policy, tie_error, mean })
}
