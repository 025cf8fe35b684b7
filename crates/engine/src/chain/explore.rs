//! Finding the states: all of them where they are few enough, and otherwise the likeliest.

use std::collections::BinaryHeap;

use super::backward::DEEPEST;
use super::components::Components;
use super::flow::Flow;
use super::graph::Graph;
use super::growth::{Forecast, are_too_many_likely, most_varied, with_growth};
use super::model::Stops;
use super::pump::endless_variable;
use super::states::Node;
use super::states::{CUT_OFF, FIRST};
use super::weights::Weights;
use super::{Location, Model, Word};
use crate::Work;
use oddsmith_core::{Arithmetic, Ball, Code, Diagnostic, Phase, Result, Severity};

/// A state to start from, with the chance of being there.
pub(super) type Start<'a> = (&'a [Word], &'a oddsmith_core::Number);

/// Explores every state up to the stops, for a feature that cannot cut any off.
///
/// The states of a loop with no bound are taken to be endless once new ones lie over `deepest` steps from the start.
pub(super) fn completely(
    model: &mut dyn Model,
    stops: Stops,
    (feature, deepest): (&str, usize),
    work: &Work,
) -> Result<Graph> {
    let deepest = if work.settings.arithmetic == Arithmetic::Exact { 8 * deepest } else { deepest };
    let (mut graph, has_loops) =
        (Graph::new([&model.start()[..]], work), model.locations().contains(&Location::Loop));
    let mut probe = None;
    let done = breadth_first(&mut graph, model, stops, work, |graph, model, _| {
        if has_loops && probe.is_none() && graph.edge_count() > work.budget.tuning().long_search {
            probe = Some(endless_variable(model, graph.states.get(FIRST), stops, deepest));
        }
        !has_loops || (graph.depth < deepest && matches!(probe, None | Some(Ok(None))))
    });
    if !done.map_err(|refusal| with_growth(refusal, &graph.states, model))? {
        let error = Diagnostic::limit(format!(
            "{feature} follows a loop for at most {deepest} steps, and this one still had new states"
        ))
        .note("its variables must take finitely many values, and reach them all within that limit");
        let most_varied = || most_varied(&graph.states, model).into_iter().next().map(|(name, _)| name);
        let name = probe.transpose()?.flatten().or_else(most_varied).unwrap_or("x".into());
        return Err(error.hint(format!("cap what grows, as in `{name} = min({name}, 1000)`")));
    }
    if graph.all_edges().iter().any(|edge| edge.to == CUT_OFF) {
        return Err(Diagnostic::error(format!("{feature} needs every roll to take finitely many values"))
            .hint("cap each exploding roll, as in `min(d6!, 30)`"));
    }
    Ok(graph)
}

/// Explores the whole of a model, but not much more than `most` states, and tells whether that was all.
pub(super) fn up_to(
    model: &mut dyn Model,
    start: &[Word],
    most: usize,
    work: &Work,
) -> Result<(Graph, bool)> {
    let (mut graph, before) = (Graph::new([start], work), work.budget.taken());
    let go_on = |graph: &Graph, _: &mut dyn Model, _| {
        graph.len() < most && work.budget.taken().saturating_sub(before) < 1000 * most
    };
    match breadth_first(&mut graph, model, &|location| location == Location::End, work, go_on) {
        // A number that grows past its limit says that the model is large. A lack of memory does not.
        Err(refusal) if refusal.severity == Severity::Limit && !work.budget.was_refused() => {
            Ok((graph, false))
        }
        done => done.map(|is_complete| (graph, is_complete)),
    }
}

/// Explores up to the next barriers. If the states seem endless, only the likeliest are explored.
pub(super) fn to_barriers(model: &mut dyn Model, starts: &[Start], work: &Work) -> Result<Graph> {
    // States are taken to be endless once this many have been found, most of them too unlikely to matter.
    let patience = if work.settings.arithmetic == Arithmetic::Exact { 1 << 20 } else { 1 << 17 };
    const HEAVY_BYTES: usize = 1 << 26;
    /// From so many states on, it is worth finding out whether they have no end.
    const SUSPECT: usize = 1 << 21;
    let has_loops = model.locations().contains(&Location::Loop);
    let (before, mut unlikely_since, mut checkpoint) = (work.budget.taken(), None, 1 << 12);
    let mut graph = Graph::new(starts.iter().map(|start| start.0), work);
    let mut probe = None;
    let done = breadth_first(&mut graph, model, &Location::is_barrier, work, |graph, model, explored| {
        if has_loops && explored > SUSPECT && probe.is_none() {
            probe = Some(is_endless(graph, model));
        }
        let heavy = work.budget.taken().saturating_sub(before)
            > HEAVY_BYTES + 256 * graph.len() + 16 * graph.edge_count();
        if has_loops && explored >= checkpoint {
            checkpoint *= 2;
            unlikely_since =
                if frontier_is_likely(graph, model) { None } else { unlikely_since.or(Some(explored)) };
        }
        matches!(probe, None | Some(Ok(false)))
            && unlikely_since.is_none_or(|since| !heavy && explored < patience.max(4 * since))
    });
    let refusal = match done {
        Ok(true) => return Ok(graph),
        Ok(false) => {
            let is_hopeless = probe.transpose()? == Some(true) && unlikely_since.is_none();
            is_hopeless.then(|| with_growth(never_few(), &graph.states, model))
        }
        Err(refusal) if refusal.severity == Severity::Limit && has_loops => {
            Some(with_growth(refusal, &graph.states, model))
        }
        Err(fault) => return Err(fault),
    };
    drop(graph);
    likeliest_first(model, starts, refusal, work)
}

/// Explores in order of distance while `go_on` says so, and tells whether it got to the end.
fn breadth_first(
    graph: &mut Graph,
    model: &mut dyn Model,
    stops: Stops,
    work: &Work,
    mut go_on: impl FnMut(&Graph, &mut dyn Model, usize) -> bool,
) -> Result<bool> {
    const STEPS_PER_CHECK: usize = 1 << 12;
    let _timing = work.budget.time(Phase::Explore);
    let stopping: Vec<bool> = model.locations().iter().map(|&location| stops(location)).collect();
    let (mut node, mut batch, mut checked) = (FIRST, Vec::new(), 0);
    let (mut next_level, mut forecast) = (graph.len(), Forecast::new(false));
    while node.index() < graph.len() {
        if node.index() >= next_level {
            (graph.depth, next_level) = (graph.depth + 1, graph.len());
        }
        let next = Node::new(graph.len().min(node.index() + 32));
        batch.clear();
        batch.extend(Node::all(node.index()..next.index()).filter(|&node| {
            node.index() < FIRST.index() + graph.starts().len()
                || !stopping[graph.states.get(node)[0] as usize]
        }));
        graph.expand(&batch, model)?;
        node = next;
        if graph.edge_count() >= checked + STEPS_PER_CHECK {
            checked = graph.edge_count();
            graph.account()?;
            forecast.check(
                &graph.states,
                graph.starts().len(),
                graph.least_bytes(),
                model,
                &stopping,
                work,
            )?;
            work.budget.progress("states explored", node.index() as u64)?;
            if !go_on(graph, model, node.index()) {
                return Ok(false);
            }
        }
    }
    graph.states.close();
    graph.account()?;
    Ok(true)
}

fn is_unexplored(graph: &Graph, node: Node, locations: &[Location]) -> bool {
    graph.edges(node).is_empty()
        && graph.location(node, locations).is_some_and(|location| !location.is_barrier())
}

/// Whether one of a few seeded runs gets to an unexplored state, or is still going after many steps.
fn frontier_is_likely(graph: &Graph, model: &mut dyn Model) -> bool {
    const RUNS: usize = 32;
    let mut seed = 0x2545_f491_4f6c_dd1d_u64;
    let mut uniform = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 11) as f64 / (1u64 << 53) as f64
    };
    let mut steps_left = graph.len() / 8 + 20_000;
    for _ in 0..RUNS {
        let mut node = Node::new(FIRST.index() + (uniform() * graph.starts().len() as f64) as usize);
        while let [.., last] = graph.edges(node) {
            let mut left = uniform();
            let taken = graph.edges(node).iter().find(|edge| {
                left -= model.labels().rounded(edge.label).to_f64();
                left < 0.0
            });
            node = taken.unwrap_or(last).to;
            steps_left -= 1;
            if steps_left == 0 {
                return true;
            }
        }
        if is_unexplored(graph, node, model.locations()) {
            return true;
        }
    }
    false
}

/// Explores in rounds of growing size, each from where the most chance is waiting, until little is.
fn likeliest_first(
    model: &mut dyn Model,
    starts: &[Start],
    refusal: Option<Diagnostic>,
    work: &Work,
) -> Result<Graph> {
    // After one refusal, a rest that is still this large at this size will not get small.
    const HOPELESS: (usize, f64) = (100_000, 1e-4);
    let _timing = work.budget.time(Phase::Explore);
    // The queue wants whole numbers, and chances may lie below the range of a double.
    let rank = |chance: Ball| (chance.log10() * 1e6) as i64;
    let mut graph = Graph::new(starts.iter().map(|start| start.0), work);
    let mut queue: BinaryHeap<(i64, Node)> = graph.starts().map(|node| (0, node)).collect();
    let total = starts.iter().fold(Ball::ZERO, |mut total, start| {
        total.add(&start.1.to_ball());
        total
    });
    let (mut quota, mut explored, mut rest) = (starts.len() + 32, 0, 1.0);
    let (before, mut is_probed) = (work.budget.taken(), false);
    // It gives the chance that is left, and the memory that it took.
    let mut round =
        |graph: &mut Graph, model: &mut dyn Model, explored: &mut usize| -> Result<(f64, usize)> {
            while *explored < quota
                && let Some((likelihood, node)) = queue.pop()
            {
                if !graph.edges(node).is_empty() {
                    continue;
                }
                graph.expand(&[node], model)?;
                graph.account()?;
                *explored += 1;
                for edge in graph.edges(node) {
                    if is_unexplored(graph, edge.to, model.locations()) {
                        queue.push((likelihood + rank(model.labels().rounded(edge.label)), edge.to));
                    }
                }
            }
            work.budget.progress("states explored", *explored as u64)?;
            quota += quota / 2;
            let mut weights = Weights::<Ball>::default();
            weights.extend(model.labels(), false);
            let mut flow = Flow::new(graph, &weights, &[], 1, work)?;
            graph.starts().zip(starts).for_each(|(node, start)| flow.at(node)[0] = start.1.to_ball());
            flow.push(&Components::of(graph, |_| true, work)?, None)?;
            let mut waiting = Ball::ZERO;
            queue.clear();
            for node in graph.nodes().filter(|&node| is_unexplored(graph, node, model.locations())) {
                let share = flow.at(node)[0] * total.inverse();
                waiting.add(&share);
                queue.push((rank(share), node));
            }
            graph.is_cut = !queue.is_empty();
            Ok((waiting.to_f64(), work.budget.taken().saturating_sub(before)))
        };
    let refusal = loop {
        let earlier = (explored, rest);
        match round(&mut graph, model, &mut explored) {
            Ok((left, _)) if left <= work.tolerance => return Ok(graph),
            Ok((left, bytes)) => {
                rest = left;
                let bytes_per_state = bytes as f64 / explored as f64;
                let needed = states_to_reach(work.tolerance, earlier, (explored, rest)) * bytes_per_state;
                if explored > HOPELESS.0
                    && needed > work.budget.max_memory() as f64
                    && !std::mem::replace(&mut is_probed, true)
                    && is_vast(&graph, bytes_per_state, model, work)?
                {
                    break with_growth(never_few(), &graph.states, model);
                }
            }
            Err(limit) if limit.severity == Severity::Limit => {
                break with_growth(limit, &graph.states, model);
            }
            Err(fault) => return Err(fault),
        }
        if let Some(refusal) = refusal.as_ref().filter(|_| explored > HOPELESS.0 && rest > HOPELESS.1) {
            break refusal.clone();
        }
    };
    let rest = if rest > 1e-3 { format!("{:.1}%", rest * 100.0) } else { format!("{rest:.1e}") };
    Err(refusal.note(format!("after the likeliest {explored} states, {rest} of the runs were still going")))
}

/// The states that it takes to leave only `tolerance`, if the rest goes on falling exponentially as it did between these
/// two rounds. It is 0 while many runs go on, since they may all be on one long way to the end.
fn states_to_reach(tolerance: f64, earlier: (usize, f64), (explored, rest): (usize, f64)) -> f64 {
    const MANY: f64 = 0.1;
    let rate = (earlier.1 / rest).ln() / (explored - earlier.0) as f64;
    if rest < MANY && rate > 1e-3 / explored as f64 {
        explored as f64 + (rest / tolerance).ln() / rate
    } else {
        0.0
    }
}

/// Whether the states do not simply run out before the memory does.
fn is_vast(graph: &Graph, bytes_per_state: f64, model: &mut dyn Model, work: &Work) -> Result<bool> {
    let too_many = work.budget.max_memory() as f64 / bytes_per_state;
    Ok(is_endless(graph, model)?
        || are_too_many_likely(&graph.states, graph.starts().len(), too_many, model, work)?)
}

fn is_endless(graph: &Graph, model: &mut dyn Model) -> Result<bool> {
    Ok(endless_variable(model, graph.states.get(FIRST), &Location::is_barrier, DEEPEST)?.is_some())
}

fn never_few() -> Diagnostic {
    Diagnostic::limit(
        "this loop has too many states, and its runs end too slowly for the others to be cut off",
    )
    .coded(Code::MemoryLimit)
}
