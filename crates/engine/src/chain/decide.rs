//! The best strategy of a game with cycles: found in floating point, and checked in fractions wherever rounding leaves a doubt.

use std::cmp::Ordering;

use super::components::Components;
use super::ending::{Mover, Sources, keep_to_endings, reachable};
use super::graph::{Edge, Graph};
use super::states::FIRST;
use super::weights::Weights;

use super::backward::DEEPEST;
use super::labels::Labels;
use super::policy::Policy;
use super::policy_iteration::Iteration;
use super::regret::{Regret, regret};
use super::states::Node;
use super::{Goal, Location, Mdp, explore};
use crate::Work;
use crate::linear::Scalar;
use crate::work::product_cost;
use oddsmith_core::{Amount, Ball, Distribution, Number, Result};

pub(super) enum Decided {
    /// For each situation that it can lead to, and where the strategy is to be shown, for the others too.
    Policy(Box<Policy>, Option<TieError>),
    /// The best mean, where that is all that is wanted and it is known closely enough.
    Mean(Number),
}

/// What is known of best play where near ties are not settled.
#[derive(Clone, Copy, Debug)]
pub struct TieError {
    /// Encloses the best mean. `None` if nothing does.
    pub best: Option<Ball>,
}

impl TieError {
    /// Makes the bounds of a result, which is for the strategy that was found, hold for the best one.
    pub fn allow_for(&self, result: &mut Distribution, is_objective: bool) {
        let gap = self.best.zip(result.mean.as_ref()).filter(|_| is_objective);
        let gap = gap.map(|(best, mean)| mean.minus(&Number::Approximate(best)).to_ball());
        let loosen = |number: &mut Number, gap: Option<Ball>| {
            *number = Number::Approximate(
                gap.map_or(number.to_ball().unbounded(), |gap| number.to_ball().widened(&gap)),
            );
        };
        // Nearly equal means may come of quite different distributions, unless there are only two outcomes.
        let other_gap = gap.filter(|_| result.yes_no);
        result.round();
        result.mean.iter_mut().for_each(|mean| loosen(mean, gap));
        let chances = result.outcomes.iter_mut().map(|(_, chance)| chance);
        chances.chain(&mut result.variance).for_each(|number| loosen(number, other_gap));
    }
}

/// The options that are as good as the chosen one, as far as is known.
type Ties = Vec<(Node, Edge)>;

/// What is known of the near ties of a policy.
struct Resolved {
    ties: Ties,
    tie_error: Option<TieError>,
    /// The best mean, if settling them in fractions gave that too.
    mean: Option<Number>,
}

pub(super) fn decide(model: &mut dyn Mdp, goal: Goal, work: &Work) -> Result<Decided> {
    let mut graph = explore::completely(model, &Location::is_output, ("`choose`", DEEPEST), work)?;
    let locations = model.locations();
    let movers = Vec::from_iter(graph.nodes().map(|node| match graph.location(node, locations) {
        Some(Location::Choice) => Mover::Player,
        Some(Location::Opposed) => Mover::Opponent,
        _ => Mover::Chance,
    }));
    let is_end: Vec<bool> =
        graph.nodes().map(|node| graph.location(node, locations).is_some_and(Location::is_output)).collect();
    graph.nodes().filter(|&node| movers[node].chooses()).for_each(|node| graph.number_options(node));
    let mut reservation = work.budget.reserve("the strategies of this rule");
    reservation.set(graph.edge_count() * 16 + graph.len() * 64)?;
    let sources = Sources::of(&graph);
    let policy = keep_to_endings(&mut graph, &sources, &movers, &is_end)?;
    let possible = reachable(&graph, graph.starts(), |_, _| true);
    graph.nodes().filter(|&node| !possible[node]).for_each(|node| graph.retain(node, |_| false));

    let mut weights = Weights::<Ball>::default();
    weights.extend(model.labels(), true);
    let mut rough = Iteration::new(&graph, &movers, &weights, policy, goal, work);
    rough.run()?;
    let mean_will_do = goal.is_all && graph.len() >= work.budget.tuning().large_game;
    let Resolved { ties, tie_error, mean } = resolve(&mut rough, &sources, model.labels(), mean_will_do)?;
    let found = rough.values[FIRST];
    // An option that only seems as good may be far worse, if nothing bounds what is lost by repeating it.
    if tie_error.is_none_or(|tie_error| tie_error.best.is_some()) {
        prefer_early(&graph, &sources, &movers, &is_end, &mut rough.policy, &ties);
    }

    let played = reachable(&graph, graph.starts(), |node, edge| {
        !movers[node].chooses() || *edge == rough.policy[node]
    });
    if mean_will_do {
        // Playing the strategy through is only of use if that may give the mean as a fraction, or a closer bound.
        let is_costly = mean.is_none() && !work.fractions.covers(least_cost(&rough, &played)?);
        let enough = if is_costly { 1e-7 } else { 1e-9 };
        let close =
            tie_error.map_or((found.relative_error() < enough).then_some(found), |tie_error| tie_error.best);
        let stays_rounded = work.wants_floats() || is_costly || (mean.is_none() && tie_error.is_some());
        let mean = if stays_rounded { close.map(Number::Approximate) } else { mean };
        if let Some(mean) = mean {
            return Ok(Decided::Mean(mean));
        }
    }
    let mut policy = Policy::new(model, work);
    let runner_up = |node: Node| {
        let chosen = rough.policy[node];
        let cost = |option: &Edge| {
            let is_tied = option.to == chosen.to
                || (tie_error.is_none() && ties_at(&ties, node).any(|tie| tie == option));
            (
                option.label.index(),
                if is_tied { Number::ZERO } else { rough.lead(node, option).negated().into_number() },
            )
        };
        let is_other = |option: &&Edge| {
            let positions = [option.label.index(), chosen.label.index()];
            option.to != chosen.to || !model.is_same_option(graph.states.get(node), positions)
        };
        let others = graph.edges(node).iter().filter(is_other).map(cost);
        others.min_by(|a, b| a.1.to_f64().total_cmp(&b.1.to_f64()))
    };
    let is_wanted = |node: Node| played[node] || (work.settings.strategy && !graph.edges(node).is_empty());
    for node in graph.nodes().filter(|&node| movers[node].chooses() && is_wanted(node)) {
        let runner_up = if work.settings.strategy { runner_up(node) } else { None };
        let own = policy.states.intern(graph.states.get(node));
        policy.choose(own, rough.policy[node].label.index(), runner_up);
    }
    policy.account()?;
    Ok(Decided::Policy(Box::new(policy), tie_error))
}

/// The least that solving the `played` nodes in fractions would cost. The fractions of a component grow with its size.
fn least_cost(policy: &Iteration<Ball>, played: &[bool]) -> Result<f64> {
    let steps = |node: Node| if played[node] { policy.steps(node) } else { &[] };
    let components = Components::find(played.len(), steps, |_| true, policy.work)?;
    let cost = |nodes: &[Node]| {
        let entries: usize = nodes.iter().map(|&node| steps(node).len()).sum();
        entries as f64 * (product_cost(0, 0) + nodes.len() as f64 / 10.0)
    };
    Ok(components.iter().map(|component| cost(component.nodes)).sum())
}

/// Settles the near ties of a policy that floating point cannot improve, or else bounds what they may be worth.
fn resolve(
    rough: &mut Iteration<Ball>,
    sources: &Sources,
    labels: &Labels,
    mean_will_do: bool,
) -> Result<Resolved> {
    const MOST_TRIALS: usize = 8;
    let (graph, movers, goal, work) = (rough.graph, rough.movers, rough.goal, rough.work);
    // Fractions would only choose among options that are as good as each other, to the digits that are shown.
    let mut may_settle = !(goal.is_all && work.wants_floats());
    for _ in 0..MOST_TRIALS {
        let (ties, doubtful) = ties_of(rough, graph, movers);
        if !doubtful {
            return Ok(Resolved { ties, tie_error: None, mean: None });
        }
        if may_settle {
            let mut weights = Weights::<Number>::default();
            weights.extend(labels, true);
            if let Some((policy, settled)) = settle(rough, &weights, &ties, mean_will_do)? {
                // The values are those of the old policy.
                let has_changed = std::mem::replace(&mut rough.policy, policy) != rough.policy;
                if has_changed && goal.is_all && work.wants_floats() {
                    rough.run()?;
                }
                return Ok(settled);
            }
        }
        let has_improved = match regret(rough, sources)? {
            Regret::AtMost(regret) => {
                let best = rough.values[FIRST].widened(&regret);
                return Ok(Resolved { ties, tie_error: Some(TieError { best: Some(best) }), mean: None });
            }
            // A gain too small to see in one step shows in the values, once it is taken at every step.
            Regret::Suspect(policy) => rough.adopt_if_better(policy)?,
            Regret::Unknown => false,
        };
        if !has_improved && std::mem::replace(&mut may_settle, true) {
            break;
        }
    }
    Ok(Resolved { ties: Ties::new(), tie_error: Some(TieError { best: None }), mean: None })
}

/// The options, the chosen ones too, that are not certainly worse, by rising node; and whether any is in doubt.
fn ties_of<W: Scalar>(iteration: &Iteration<W>, graph: &Graph, movers: &[Mover]) -> (Ties, bool) {
    let (mut ties, mut doubtful) = (Vec::new(), false);
    for node in graph.nodes().filter(|&node| movers[node].chooses()) {
        for option in graph.edges(node) {
            let order = iteration.lead(node, option).order();
            doubtful |= order.is_none();
            ties.extend((order != Some(Ordering::Less)).then_some((node, *option)));
        }
    }
    (ties, doubtful)
}

fn ties_at(ties: &Ties, node: Node) -> impl Iterator<Item = &Edge> {
    ties[ties.partition_point(|tie| tie.0 < node)..]
        .iter()
        .take_while(move |tie| tie.0 == node)
        .map(|tie| &tie.1)
}

/// Settles the near ties in fractions, and gives the policy and its true ties. `None` when that costs too much, or
/// leaves a doubt.
///
/// A policy is best when no single option beats it, so only what the near ties lead to need be valued. If one of
/// them does beat it, other values move too, and everything is done again in fractions.
fn settle(
    rough: &Iteration<Ball>,
    weights: &Weights<Number>,
    ties: &Ties,
    mean_will_do: bool,
) -> Result<Option<(Vec<Edge>, Resolved)>> {
    let (graph, movers, work) = (rough.graph, rough.movers, &rough.work.in_fractions(1.0));
    let (mut policy, start) = (rough.policy.clone(), FIRST);
    let is_tie =
        |node: Node, edge: &Edge| !movers[node].chooses() || ties_at(ties, node).any(|tie| tie == edge);
    let doubted = ties.iter().filter(|(node, option)| option.to != policy[*node].to).map(|(node, _)| *node);
    let mut needed = reachable(graph, doubted.clone(), is_tie);
    // Where that is most of the game, valuing the rest costs less than playing it through.
    if mean_will_do {
        let with_start = reachable(graph, doubted.chain([start]), is_tie);
        let [some, all] = [&needed, &with_start].map(|nodes| nodes.iter().filter(|&&is_in| is_in).count());
        needed = if all <= 2 * some { with_start } else { needed };
    }
    let part = graph.part(|node, edge| needed[node] && is_tie(node, edge), work);
    for (graph, is_whole) in [(&part, false), (graph, true)] {
        let mut exact = Iteration::new(graph, movers, weights, policy, rough.goal, work);
        if !exact.run()? {
            break;
        }
        if is_whole || !exact.changed {
            let (mut settled, doubtful) = ties_of(&exact, graph, movers);
            settled.extend(ties.iter().filter(|(node, _)| !is_whole && !needed[*node]));
            settled.sort_by_key(|tie| tie.0);
            let mean =
                Some(&exact.values[start]).filter(|mean| mean.is_exact() && (is_whole || needed[start]));
            let resolved = Resolved { ties: settled, tie_error: None, mean: mean.map(Number::tidied) };
            return Ok((!doubtful).then_some((exact.policy, resolved)));
        }
        policy = exact.policy;
    }
    Ok(None)
}

/// Among equally good options, takes the earliest; but where that would never end, the earliest that leads on.
fn prefer_early(
    graph: &Graph,
    sources: &Sources,
    movers: &[Mover],
    is_end: &[bool],
    policy: &mut [Edge],
    ties: &Ties,
) {
    let mut moved = false;
    for (node, option) in ties.chunk_by(|a, b| a.0 == b.0).map(|options| options[0]) {
        moved |= std::mem::replace(&mut policy[node], option).to != option.to;
    }
    if !moved {
        return;
    }
    let mut ends = is_end.to_vec();
    let leads_on = |node: Node, ends: &[bool]| graph.edges(node).iter().any(|edge| ends[edge.to]);
    sources.spread(&mut ends, |node, ends| {
        if movers[node].chooses() { ends[policy[node].to] } else { leads_on(node, ends) }
    });
    sources.spread(&mut ends, |node, ends| match movers[node].chooses() {
        true => {
            ties_at(ties, node).find(|option| ends[option.to]).map(|&option| policy[node] = option).is_some()
        }
        false => leads_on(node, ends),
    });
}
