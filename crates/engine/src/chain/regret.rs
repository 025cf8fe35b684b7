//! How much the best policy can gain over one that floating point cannot improve.
//!
//! For a policy p with values V, any other policy gains the expected sum of its advantages A(s, a) = V(a) - V(s).
//! If no advantage can exceed e, and no policy makes more than N choices on average, the regret is at most e N.
//! N is itself found by policy iteration. Within an end component that has no rewards the advantages telescope, so a
//! stay there counts as one choice.

use std::cmp::Ordering;

use super::components::Components;
use super::ending::{Mover, Sources};
use super::graph::{Edge, Graph};
use super::states::FIRST;

use super::policy_iteration::{Iteration, unbounded_objective};
use super::states::Node;
use oddsmith_core::{Ball, Result, Severity};

/// What the search for a bound finds.
pub(super) enum Regret {
    /// No policy is better than this one by more, which is little.
    AtMost(Ball),
    /// Small advantages may add up. This policy collects the most of them.
    Suspect(Vec<Edge>),
    Unknown,
}

/// The value of a game for two lies between what each side can get against the policy of the other.
pub(super) fn regret(found: &Iteration<Ball>, sources: &Sources) -> Result<Regret> {
    if !found.movers.contains(&Mover::Opponent) {
        return regret_alone(found, sources);
    }
    let movers =
        Vec::from_iter(found.movers.iter().map(|mover| if mover.chooses() { Mover::Player } else { *mover }));
    let mut most = Ball::ZERO;
    for side in [Mover::Player, Mover::Opponent] {
        let is_open = |node: Node, edge: &Edge| {
            [side, Mover::Chance].contains(&found.movers[node]) || *edge == found.policy[node]
        };
        let graph = found.graph.part(is_open, found.work);
        let Regret::AtMost(regret) = regret_alone(&found.one_sided(side, &graph, &movers), sources)? else {
            return Ok(Regret::Unknown);
        };
        most = most.max(regret);
    }
    Ok(Regret::AtMost(most))
}

fn regret_alone(found: &Iteration<Ball>, sources: &Sources) -> Result<Regret> {
    let (graph, movers) = (found.graph, found.movers);
    // The sign of a step's reward, where a rise is good.
    let reward = |edge: &Edge| {
        let sign = found
            .weights
            .reward(edge.label, found.goal.counter)
            .map_or(Some(Ordering::Equal), |gain| gain[0].sign());
        sign.map(|sign| if found.goal.maximize { sign } else { sign.reverse() })
    };
    let loses_nothing = Vec::from_iter(graph.nodes().map(|node| {
        movers[node].chooses()
            || graph.edges(node).iter().all(|edge| reward(edge).is_some_and(Ordering::is_ge))
    }));
    let lossless = end_components(found, sources, graph, |node, _| loses_nothing[node])?;
    let gains = |node: Node| {
        !movers[node].chooses()
            && lossless.edges(node).iter().any(|edge| reward(edge).is_some_and(Ordering::is_gt))
    };
    if lossless.nodes().any(gains) {
        return Err(unbounded_objective());
    }
    let advantage = |node: Node, option: &Edge| upper(found.lead(node, option));
    let start = FIRST.index();
    let largest = found.values.iter().map(|value| value.to_f64().abs()).fold(0.0, f64::max);
    // Where fractions would take long, a few digits less are the better bargain.
    let share =
        if found.goal.is_all && found.work.wants_floats() && graph.len() > 20_000 { 1e-3 } else { 1e-6 };
    let little = f64::max(share * found.values[start].to_f64().abs(), 1e-9 * largest);
    // An option that loses more than `margin` cannot win that back, and is left out of the count.
    let mut margin = 0.0;
    for _ in 0..4 {
        let is_near = |node: Node, edge: &Edge| !movers[node].chooses() || advantage(node, edge) >= -margin;
        let near = graph.part(is_near, found.work);
        // No step of `lossless` gains either, so it holds every end component without rewards.
        let idle = end_components(found, sources, &lossless, is_near)?;
        let is_counted = |node: Node, option: &Edge| !idle.edges(node).contains(option);
        let mut longest = found.counting(&near, &is_counted);
        match longest.run() {
            Err(endless) if endless.severity == Severity::Error => return Ok(Regret::Unknown),
            done => done?,
        };
        let options = || {
            near.nodes()
                .filter(|&node| movers[node].chooses())
                .flat_map(|node| near.edges(node).iter().map(move |option| (node, option)))
        };
        let step = options().map(|(node, option)| advantage(node, option)).fold(1e-300, f64::max)
            + spread(found, &idle)?;
        // With these slacks, twice the count falls by at least 1 at each choice, whatever was rounded.
        let is_proven = options().all(|(node, option)| upper(longest.lead(node, option)) <= 0.125)
            && spread(&longest, &idle)? <= 0.125;
        let most = |count: f64| step * (2.0 * count + 3.0);
        let regret = most(upper(longest.values[start]));
        if !is_proven || regret > little {
            return Ok(Regret::Suspect(longest.policy));
        }
        let needed = most(longest.values.iter().copied().map(upper).fold(0.0, f64::max));
        let is_covered = |node: Node| {
            graph.edges(node).iter().all(|option| !(-needed..-margin).contains(&advantage(node, option)))
        };
        if graph.nodes().filter(|&node| movers[node].chooses()).all(is_covered) {
            return Ok(Regret::AtMost(Ball::exactly(regret)));
        }
        margin = 4.0 * needed;
    }
    Ok(Regret::Unknown)
}

fn upper(ball: Ball) -> f64 {
    ball.to_f64() + ball.error().map_or(f64::INFINITY, |error| error.to_f64())
}

/// Of the edges that pass `keep`, those of the maximal end components: the sets that some policy never leaves.
fn end_components(
    found: &Iteration<Ball>,
    sources: &Sources,
    graph: &Graph,
    keep: impl Fn(Node, &Edge) -> bool,
) -> Result<Graph> {
    let mut graph = graph.part(keep, found.work);
    while graph.edge_count() > 0 {
        let mut leaves: Vec<bool> = graph.nodes().map(|node| graph.edges(node).is_empty()).collect();
        sources.spread(&mut leaves, |node, leaves| {
            !found.movers[node].chooses() || graph.edges(node).iter().all(|edge| leaves[edge.to])
        });
        graph = graph.part(|node, _| !leaves[node], found.work);
        if graph.edge_count() == 0 {
            break;
        }
        let mut changed = false;
        for component in Components::of(&graph, |_| true, found.work)?.iter() {
            let stays = |edge: &Edge| component.find(edge.to).is_some();
            for &node in component.nodes {
                if !graph.edges(node).iter().all(stays) {
                    changed = true;
                    graph.retain(node, |edge| found.movers[node].chooses() && stays(edge));
                }
            }
        }
        if !changed {
            break;
        }
    }
    Ok(graph)
}

/// The most that two values within one end component can differ by.
fn spread(iteration: &Iteration<Ball>, idle: &Graph) -> Result<f64> {
    if idle.edge_count() == 0 {
        return Ok(0.0);
    }
    let components = Components::of(idle, |_| true, iteration.work)?;
    let width = |nodes: &[Node]| {
        let highest = |sign: fn(&Ball) -> Ball| {
            nodes.iter().map(|&node| upper(sign(&iteration.values[node]))).fold(f64::MIN, f64::max)
        };
        (highest(Ball::clone) + highest(Ball::negated)) * 2.0
    };
    Ok(components
        .iter()
        .filter(|component| component.nodes.len() > 1)
        .map(|component| width(component.nodes))
        .fold(0.0, f64::max))
}
