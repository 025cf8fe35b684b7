//! Backward induction on an MDP without cycles: V(s) is the best, or the mean, of r + V(t) over its transitions.
//!
//! The search is depth first, so it keeps a value for each state and only the transitions of the path in hand.

use oddsmith_core::{Ball, Number, Result};

use super::flow::Weights;
use super::graph::Edge;
use super::growth::{Forecast, with_growth};
use super::policy::Goal;
use super::states::{FIRST, Node, States, bytes, make_room};
use super::{Model, Place, Transitions};
use crate::Work;
use crate::linear::Scalar;
use crate::work::product_cost;

/// The mean of the objective under best play. `None` if a run may come back to a state, or may not be followed to its
/// end, or if there are fewer than `fewest` states.
pub fn best_mean(model: &mut dyn Model, goal: Goal, fewest: usize, work: &Work) -> Result<Option<Number>> {
    // This pass is the only one, so it may spend on fractions what finding and playing a strategy would.
    const SHARE: f64 = 4.0;
    if !work.wants_floats() {
        match induct::<Number>(model, goal, &work.in_fractions(SHARE))? {
            Found::Mean(mean, states) => return Ok((states >= fewest).then(|| mean.tidied())),
            Found::Unfit => return Ok(None),
            Found::TooCostly => {}
        }
    }
    Ok(match induct::<Ball>(model, goal, work)? {
        Found::Mean(mean, states) if states >= fewest => Some(mean),
        _ => None,
    })
}

enum Found {
    /// With the number of states.
    Mean(Number, usize),
    Unfit,
    TooCostly,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    OnPath,
    Valued,
}

/// A state on the path, with where its transitions start, and the first whose end may have no value yet.
struct Frame {
    node: Node,
    first: usize,
    next: usize,
}

fn induct<W: Scalar>(model: &mut dyn Model, goal: Goal, work: &Work) -> Result<Found> {
    const DEEPEST: usize = 1 << 17;
    let (places, mut states) = (model.places().to_vec(), States::default());
    (0..FIRST).for_each(|_| _ = states.add(&[]));
    let start = states.add(&model.start());
    let (mut values, mut marks) = (vec![W::ZERO; states.len()], vec![Mark::New; states.len()]);
    let (mut path, mut edges, mut weights) =
        (Vec::<Frame>::new(), Vec::<Edge>::new(), Weights::<W>::default());
    let (mut transitions, mut forecast) = (Transitions::for_values(), Forecast::default());
    let stops = Vec::from_iter(places.iter().map(|place| matches!(place, Place::Output(_))));
    let mut hold = work.budget.hold("the situations of this game");
    let (mut entering, mut cost, mut words) = (Some(start), 0.0, 0);
    loop {
        if let Some(node) = entering.take() {
            marks[node as usize] = Mark::OnPath;
            path.push(Frame { node, first: edges.len(), next: edges.len() });
            if !stops[states.get(node)[0] as usize] {
                transitions.clear();
                transitions
                    .follow(model, states.get(node))
                    .map_err(|fault| with_growth(fault, &states, model))?;
                transitions.look_up(&mut states, &mut edges);
                values.resize(states.len(), W::ZERO);
                marks.resize(states.len(), Mark::New);
            }
        }
        let depth = path.len();
        let Some(Frame { node, first, next }) = path.last_mut() else { break };
        if let Some(at) = edges[*next..].iter().position(|edge| marks[edge.to as usize] != Mark::Valued) {
            let to = edges[*next + at].to;
            if to < FIRST || marks[to as usize] == Mark::OnPath || depth > DEEPEST {
                return Ok(Found::Unfit);
            }
            (entering, *next) = (Some(to), *next + at + 1);
            continue;
        }
        weights.extend(model.labels(), true);
        let is_choice = places[states.get(*node)[0] as usize] == Place::Choice;
        let value = value_of(&edges[*first..], is_choice, &values, &weights, goal);
        cost += (edges.len() - *first) as f64 * product_cost(value.words(), 1);
        words += value.words();
        (values[*node as usize], marks[*node as usize]) = (value, Mark::Valued);
        edges.truncate(*first);
        path.pop();
        if cost > 1e6 {
            if W::allowance(&work.fractions).is_some_and(|allowance| !allowance.affords(cost)) {
                return Ok(Found::TooCostly);
            }
            cost = 0.0;
            states.make_room();
            make_room(&mut values);
            let taken = if states.is_full() {
                usize::MAX
            } else {
                states.bytes() + bytes(&values) + bytes(&edges) + 10 * words
            };
            hold.set(taken)
                .and_then(|()| forecast.check(&states, start..start + 1, taken / 2, model, &stops, work))
                .map_err(|refusal| with_growth(refusal, &states, model))?;
            work.budget.progress("situations weighed", states.len() as u64)?;
        }
    }
    let best = values[start as usize].take();
    Ok(Found::Mean(if goal.maximize { best } else { best.negated() }.into_number(), states.len()))
}

/// Values are kept with the sign that makes more better.
#[inline]
fn value_of<W: Scalar>(edges: &[Edge], is_choice: bool, values: &[W], weights: &Weights<W>, goal: Goal) -> W {
    let add_gain = |sum: &mut W, edge: &Edge| match weights.gain(edge.label, goal.counter) {
        Some([gain, _]) if goal.maximize => sum.add(gain),
        Some([gain, _]) => sum.add(&gain.negated()),
        None => {}
    };
    if is_choice {
        let worth = |edge: &Edge| {
            let mut worth = values[edge.to as usize].clone();
            add_gain(&mut worth, edge);
            worth
        };
        return edges.iter().map(worth).reduce(W::greater).unwrap_or(W::ZERO);
    }
    let mut sum = W::ZERO;
    for edge in edges {
        sum.add_product(&values[edge.to as usize], weights.chance(edge.label));
        add_gain(&mut sum, edge);
    }
    sum
}
