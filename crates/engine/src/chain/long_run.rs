//! Where a chain that never stops spends its time: the stationary vector p = p P of each closed class, found as the
//! expected visits between two returns to one state, and weighted by the chance of absorption into the class.

use super::components::{Component, Components};
use super::flow::Flow;
use super::graph::Graph;
use super::states::FIRST;
use super::states::Node;
use super::weights::Weights;
use super::{Model, Word, explore};
use crate::Work;
use crate::linear::{Scalar, System};
use oddsmith_core::{Ball, Number, Result};

/// The expected share of all visits to `head` that each state there gets.
pub struct LongRun {
    pub shares: Vec<(Vec<Word>, Number)>,
    /// The chance of getting stuck within one pass.
    pub stuck: Number,
}

/// The long run of a model with no barriers, as seen at the location `head`.
pub fn long_run(model: &mut dyn Model, head: Word, work: &Work) -> Result<LongRun> {
    let mut graph = explore::completely(model, &|_| false, ("the long run", 1 << 20), work)?;
    let components = Components::of(&graph, |_| true, work)?;
    let is_closed = |component: &Component| {
        let mut edges = component.nodes.iter().flat_map(|&node| graph.edges(node)).peekable();
        edges.peek().is_some() && edges.all(|edge| component.find(edge.to).is_some())
    };
    let classes: Vec<Component> = components.iter().filter(is_closed).collect();
    let exactly =
        if work.wants_floats() { None } else { stationary::<Number>(&graph, &classes, model, work)? };
    let visits = match exactly {
        Some(visits) => visits,
        None => stationary::<Ball>(&graph, &classes, model, work)?.unwrap_or_default(),
    };
    // With the closed classes as sinks, a push finds the chance of entering each.
    classes.iter().flat_map(|class| class.nodes).for_each(|&node| graph.retain(node, |_| false));
    let exactly = if work.wants_floats() { None } else { entering::<Number>(&graph, &classes, model, work)? };
    let entered = match exactly {
        Some(entered) => entered,
        None => entering::<Ball>(&graph, &classes, model, work)?.unwrap_or_default(),
    };

    let mut run = LongRun { shares: Vec::new(), stuck: Number::ZERO };
    for ((class, visits), entered) in classes.iter().zip(visits).zip(entered) {
        let heads = || {
            class
                .nodes
                .iter()
                .map(|&node| graph.states.get(node))
                .zip(&visits)
                .filter(|(state, _)| state[0] == head)
        };
        let passes: Number = heads().map(|(_, visits)| visits).sum();
        if passes.is_zero() {
            run.stuck.add(&entered);
        } else {
            let unit = entered.over(&passes);
            run.shares.extend(heads().map(|(state, visits)| (state.to_vec(), visits.times(&unit).tidied())));
        }
    }
    let lost = Number::ONE.minus(&run.shares.iter().map(|(_, share)| share).sum());
    if graph.all_edges().iter().any(|edge| edge.to == super::states::ENDLESS) {
        run.stuck = lost;
    }
    Ok(run)
}

/// For each closed class, the visits to each of its states between two visits to its first.
fn stationary<W: Scalar>(
    graph: &Graph,
    classes: &[Component],
    model: &mut dyn Model,
    work: &Work,
) -> Result<Option<Vec<Vec<Number>>>> {
    let mut weights = Weights::<W>::default();
    weights.extend(model.labels(), false);
    let (mut system, mut all) = (System::default(), Vec::new());
    let allowance = W::allowance(&work.fractions);
    for class in classes {
        let row = |&node: &Node| {
            graph
                .edges(node)
                .iter()
                .map(|edge| (class.find(edge.to).filter(|&to| to > 0), weights.chance(edge.label)))
        };
        system.rebuild(class.nodes.iter().map(row));
        let mut visits = vec![W::ZERO; class.nodes.len()];
        visits[0] = W::ONE;
        match W::solver(&mut system, allowance, work)? {
            Some(solver) if solver.solve(&system, &mut visits, false, allowance, work)? => {}
            _ => return Ok(None),
        }
        all.push(visits.into_iter().map(W::into_number).collect());
    }
    Ok(Some(all))
}

fn entering<W: Scalar>(
    graph: &Graph,
    classes: &[Component],
    model: &mut dyn Model,
    work: &Work,
) -> Result<Option<Vec<Number>>> {
    let mut weights = Weights::<W>::default();
    weights.extend(model.labels(), false);
    let mut flow = Flow::new(graph, &weights, &[], 1, work)?;
    flow.at(FIRST)[0] = W::ONE;
    if !flow.push(&Components::of(graph, |_| true, work)?, W::allowance(&work.fractions))? {
        return Ok(None);
    }
    let mut entered = |class: &Component| {
        class.nodes.iter().map(|&node| flow.at(node)[0].take().into_number()).collect::<Vec<_>>().iter().sum()
    };
    Ok(Some(classes.iter().map(&mut entered).collect()))
}
