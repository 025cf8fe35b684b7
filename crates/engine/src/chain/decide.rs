//! The best strategy: found in floating point, and checked in fractions wherever rounding leaves a doubt.

use std::cmp::Ordering;

use super::ending::{Sources, keep_to_endings, reachable};
use super::flow::Weights;
use super::graph::{Edge, Graph};
use super::policy::Iteration;
use super::states::Node;
use super::{Model, Place, Word, explore};
use crate::linear::Scalar;
use crate::{Amount, Ball, Diagnostic, Number, Result, Work};

/// What a strategy is judged by: the mean of a counter at the model's first output.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub counter: usize,
    pub maximize: bool,
}

/// The best way to play, among those that end with certainty.
pub struct Strategy {
    /// Each situation that this way of playing can lead to.
    pub decisions: Vec<Decision>,
    /// Whether some option is too near the chosen one for floating point to tell which is better.
    pub has_near_ties: bool,
}

pub struct Decision {
    pub state: Vec<Word>,
    /// The position of the chosen option among the state's ways on.
    pub option: usize,
    /// The best other option that surely ends, and what taking it once would cost.
    pub next_best: Option<(usize, Number)>,
}

/// The options that are as good as the chosen one, as far as is known.
type Ties = Vec<(Node, Edge)>;

pub fn decide(model: &mut dyn Model, goal: Goal, work: &Work) -> Result<Strategy> {
    let stops = |place| matches!(place, Place::Output(_));
    let mut graph = explore::completely(model, &stops, ("`choose`", 1 << 17), work)?;
    let places = model.places();
    let is_choice: Vec<bool> =
        graph.nodes().map(|node| graph.place(node, places) == Some(Place::Choice)).collect();
    let is_end: Vec<bool> =
        graph.nodes().map(|node| matches!(graph.place(node, places), Some(Place::Output(_)))).collect();
    graph.nodes().filter(|&node| is_choice[node as usize]).for_each(|node| graph.number_options(node));
    let mut hold = work.budget.hold("the strategies of this rule");
    hold.set(graph.edge_count() * 16 + graph.len() * 64)?;
    let sources = Sources::of(&graph);
    let policy = keep_to_endings(&mut graph, &sources, &is_choice, &is_end).ok_or_else(|| {
        Diagnostic::error("no strategy is sure to end")
            .hint("give each loop a way out that some choice can always reach")
    })?;
    let possible = reachable(&graph, graph.starts.clone(), |_, _| true);
    graph.nodes().filter(|&node| !possible[node as usize]).for_each(|node| graph.retain(node, |_| false));

    let mut weights = Weights::<Ball>::default();
    weights.extend(model.labels(), true);
    let mut rough = Iteration::new(&graph, &is_choice, &weights, policy, goal, work);
    rough.run()?;
    let mut ties = ties_of(&rough, &graph, &is_choice).0;
    let mut has_near_ties = ties.iter().any(|(node, option)| rough.lead(*node, option).order().is_none());
    if has_near_ties && !work.wants_floats() {
        let mut weights = Weights::<Number>::default();
        weights.extend(model.labels(), true);
        if let Some((policy, settled, doubtful)) =
            settle(&graph, &is_choice, &weights, &rough.policy, &ties, goal, work)?
        {
            (rough.policy, ties, has_near_ties) = (policy, settled, doubtful);
        }
    }
    prefer_early(&graph, &sources, &is_choice, &is_end, &mut rough.policy, &ties);

    let played = reachable(&graph, graph.starts.clone(), |node, edge| {
        !is_choice[node as usize] || *edge == rough.policy[node as usize]
    });
    let decision = |node: Node| {
        let chosen = rough.policy[node as usize];
        let cost = |option: &Edge| {
            let is_tied = !has_near_ties && ties_at(&ties, node).any(|tie| tie == option);
            (
                option.label.index(),
                if is_tied { Number::ZERO } else { rough.lead(node, option).negated().into_number() },
            )
        };
        let others = graph.edges(node).iter().filter(|option| option.to != chosen.to).map(cost);
        let next_best = others.min_by(|a, b| a.1.to_f64().total_cmp(&b.1.to_f64()));
        Decision { state: graph.states.get(node).to_vec(), option: chosen.label.index(), next_best }
    };
    let decisions = graph
        .nodes()
        .filter(|&node| is_choice[node as usize] && played[node as usize])
        .map(decision)
        .collect();
    Ok(Strategy { decisions, has_near_ties })
}

/// The options, the chosen ones too, that are not certainly worse, by rising node; and whether any is in doubt.
fn ties_of<W: Scalar>(iteration: &Iteration<W>, graph: &Graph, is_choice: &[bool]) -> (Ties, bool) {
    let (mut ties, mut doubtful) = (Vec::new(), false);
    for node in graph.nodes().filter(|&node| is_choice[node as usize]) {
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

/// Settles the near ties in fractions, and gives the policy and its true ties. `None` when that costs too much.
///
/// A policy is best when no single option beats it, so only what the near ties lead to need be valued. If one of
/// them does beat it, other values move too, and everything is done again in fractions.
fn settle(
    graph: &Graph,
    is_choice: &[bool],
    weights: &Weights<Number>,
    policy: &[Edge],
    ties: &Ties,
    goal: Goal,
    work: &Work,
) -> Result<Option<(Vec<Edge>, Ties, bool)>> {
    let is_tie =
        |node: Node, edge: &Edge| !is_choice[node as usize] || ties_at(ties, node).any(|tie| tie == edge);
    let doubted =
        ties.iter().filter(|(node, option)| option.to != policy[*node as usize].to).map(|(node, _)| *node);
    let needed = reachable(graph, doubted, is_tie);
    let mut part = graph.without_states(work);
    part.nodes().for_each(|node| part.retain(node, |edge| needed[node as usize] && is_tie(node, edge)));
    for (graph, is_whole) in [(&part, false), (graph, true)] {
        let mut exact = Iteration::new(graph, is_choice, weights, policy.to_vec(), goal, work);
        if !exact.run()? {
            break;
        }
        if is_whole || !exact.changed {
            let (mut settled, doubtful) = ties_of(&exact, graph, is_choice);
            settled.extend(ties.iter().filter(|(node, _)| !is_whole && !needed[*node as usize]));
            settled.sort_by_key(|tie| tie.0);
            return Ok(Some((exact.policy, settled, doubtful)));
        }
    }
    Ok(None)
}

/// Among equally good options, takes the earliest; but where that would never end, the earliest that leads on.
fn prefer_early(
    graph: &Graph,
    sources: &Sources,
    is_choice: &[bool],
    is_end: &[bool],
    policy: &mut [Edge],
    ties: &Ties,
) {
    let mut moved = false;
    for (node, option) in ties.chunk_by(|a, b| a.0 == b.0).map(|options| options[0]) {
        moved |= std::mem::replace(&mut policy[node as usize], option).to != option.to;
    }
    if !moved {
        return;
    }
    let mut ends = is_end.to_vec();
    let leads_on = |node: Node, ends: &[bool]| graph.edges(node).iter().any(|edge| ends[edge.to as usize]);
    sources.spread(&mut ends, |node, ends| {
        if is_choice[node as usize] { ends[policy[node as usize].to as usize] } else { leads_on(node, ends) }
    });
    sources.spread(&mut ends, |node, ends| match is_choice[node as usize] {
        true => ties_at(ties, node)
            .find(|option| ends[option.to as usize])
            .map(|&option| policy[node as usize] = option)
            .is_some(),
        false => leads_on(node, ends),
    });
}
