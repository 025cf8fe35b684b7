//! Forward substitution by strongly connected components: the expected visits x satisfy x = b + x Q. With R the
//! transitions weighted by their rewards, the first moment m satisfies m = x R + m Q, and the second likewise.
//!
//! Each node holds lanes: its mass, then for each counter the sums of mass times total and of mass times its square.

use rustc_hash::FxHashMap;

use super::components::{Component, Components};
use super::factored::{Factored, Factorizer};
use super::graph::Graph;
use super::states::ENDLESS;
use super::states::Node;
use super::weights::Weights;
use crate::Work;
use crate::linear::{Coupled, Lifter, Scalar, Solver, System};
use crate::work::{Allowance, product_cost};
use oddsmith_core::{Amount, Fraction, Number, Rational, Reservation, Result};

/// The lanes of every node.
pub(super) struct Flow<'a, W> {
    graph: &'a Graph,
    weights: &'a Weights<W>,
    counters: &'a [usize],
    /// How many moments each counter has: 1 or 2.
    degree: usize,
    width: usize,
    lanes: Vec<W>,
    /// The lanes of the component in hand, node by node.
    held: Vec<W>,
    /// One lane of it.
    lane: Vec<W>,
    factorizer: Factorizer<W>,
    /// The words of big numbers in `lanes`, and the work done on them since the last check.
    words: usize,
    cost: f64,
    work: &'a Work,
    reservation: Reservation,
}

impl<'a, W: Scalar> Flow<'a, W> {
    pub fn new(
        graph: &'a Graph,
        weights: &'a Weights<W>,
        counters: &'a [usize],
        degree: usize,
        work: &'a Work,
    ) -> Result<Self> {
        let width = 1 + degree * counters.len();
        let mut reservation = work.budget.reserve("the chances of the states");
        reservation.set(graph.len() * width * size_of::<W>())?;
        Ok(Self {
            graph,
            weights,
            counters,
            degree,
            width,
            lanes: vec![W::ZERO; graph.len() * width],
            held: Vec::new(),
            lane: Vec::new(),
            factorizer: Factorizer::default(),
            words: 0,
            cost: 0.0,
            work,
            reservation,
        })
    }

    #[inline]
    pub fn at(&mut self, node: Node) -> &mut [W] {
        &mut self.lanes[node.index() * self.width..][..self.width]
    }

    /// Moves everything into the sinks. Gives up, with `false`, when `allowance` is spent.
    pub fn push(&mut self, components: &Components, allowance: Option<&Allowance>) -> Result<bool> {
        const WORK_PER_CHECK: f64 = 1e5;
        for component in components.iter() {
            let reached =
                component.nodes.iter().any(|&node| !self.lanes[node.index() * self.width].is_zero());
            if !reached || self.graph.edges(component.nodes[0]).is_empty() {
                continue;
            }
            if !self.pass(component, allowance)? {
                return Ok(false);
            }
            if self.cost > WORK_PER_CHECK {
                if allowance.is_some_and(|allowance| !allowance.affords(self.cost)) {
                    return Ok(false);
                }
                self.cost = 0.0;
                self.reservation.set(self.lanes.len() * size_of::<W>() + 10 * self.words)?;
                self.work.budget.progress("states solved", component.start.into())?;
            }
        }
        Ok(allowance.is_none_or(|allowance| allowance.affords(self.cost)))
    }

    /// Moves what is in one component on to the next ones.
    fn pass(&mut self, component: Component, allowance: Option<&Allowance>) -> Result<bool> {
        let (graph, width) = (self.graph, self.width);
        self.held.clear();
        for &node in component.nodes {
            self.held.extend(self.lanes[node.index() * width..][..width].iter_mut().map(W::take));
        }
        self.words = self.words.saturating_sub(self.held.iter().map(W::words).sum());
        let first = component.nodes[0];
        if component.nodes.len() > 1 || graph.edges(first).iter().any(|edge| edge.to == first) {
            let Some(factored) =
                self.factorizer.factor(component, (graph, self.weights), allowance, self.work)?
            else {
                return Ok(false);
            };
            let Factored { system, solver: Some(solver) } = &*factored else {
                let stuck = &mut self.lanes[ENDLESS.index() * width];
                self.held.iter().step_by(width).for_each(|mass| stuck.add(mass));
                return Ok(true);
            };
            if let Solver::Lifted(lifter) = solver
                && let Some(outflow) = self.lift_through(component, lifter, allowance)
            {
                return outflow;
            }
            if !self.circulate(component, (system, solver), allowance)? {
                return Ok(false);
            }
            self.factorizer.recycle(factored);
        }
        self.send_on(component);
        Ok(true)
    }

    /// Adds to the next components what leaves this one, by all that passes through each of its nodes.
    #[inline]
    fn send_on(&mut self, component: Component) {
        let Self { graph, weights, counters, degree, width, .. } = *self;
        let (lanes, mut held_words, mut cost) = (&mut self.lanes[..], self.words, 0);
        for (&node, from) in component.nodes.iter().zip(self.held.chunks(width)) {
            let words = from[0].words();
            let mut add = |to: &mut W, from: &W, chance: &W| {
                let before = to.words();
                to.add_product(from, chance);
                let after = to.words();
                held_words = held_words.saturating_sub(before) + after;
                // The shorter of two fractions is first brought to the denominator of the longer.
                let scaling = if before == 0 { 0 } else { after * before.abs_diff(words + chance.words()) };
                cost += product_cost(words, chance.words()) as u64 + scaling as u64;
            };
            let leaving = graph.edges(node).iter().filter(|edge| component.find(edge.to).is_none());
            if let [mass] = from {
                leaving.for_each(|edge| add(&mut lanes[edge.to], mass, weights.chance(edge.label)));
                continue;
            }
            for edge in leaving {
                let to = &mut lanes[edge.to.index() * width..][..width];
                for (to, from) in to.iter_mut().zip(from).filter(|(_, from)| !from.is_zero()) {
                    add(to, from, weights.chance(edge.label));
                }
                for (counter, reward) in weights.rewards(edge.label) {
                    let Some(slot) = counters.iter().position(|own| own == counter) else { continue };
                    for power in 1..=degree {
                        let lane = slot * degree + power;
                        add_reward(&mut to[lane], from, lane, power, reward);
                    }
                }
            }
        }
        self.words = held_words;
        self.cost += cost as f64;
    }

    /// Turns what enters each node of a component into all that ever passes through it, lane by lane.
    fn circulate(
        &mut self,
        component: Component,
        (system, solver): (&System<W>, &Solver<W>),
        allowance: Option<&Allowance>,
    ) -> Result<bool> {
        let width = self.width;
        let mut lane_values = std::mem::take(&mut self.lane);
        'lanes: for lane in 0..width {
            lane_values.clear();
            lane_values.extend(self.held[lane..].iter_mut().step_by(width).map(W::take));
            if let Some((counter, power)) = self.meaning(lane) {
                for (&node, from) in component.nodes.iter().zip(self.held.chunks(width)) {
                    for edge in self.graph.edges(node) {
                        if let Some(reward) = self.weights.reward(edge.label, counter)
                            && let Some(to) = component.find(edge.to)
                        {
                            add_reward(&mut lane_values[to], from, lane, power, reward);
                        }
                    }
                }
            }
            if let (0, Solver::Rounded(rounded)) = (lane, solver) {
                // A small chance of leaving by some way must be as accurate as a large one.
                while rounded.may_lose_small_entries() {
                    let mut visits = lane_values.clone();
                    solver.solve(system, &mut visits, false, allowance, self.work)?;
                    if self.leaves_accurately(component, &visits, &lane_values) {
                        self.held
                            .iter_mut()
                            .step_by(width)
                            .zip(visits)
                            .for_each(|(held, visits)| *held = visits);
                        continue 'lanes;
                    }
                    rounded.tighten(system)?;
                }
            }
            if !lane_values.iter().all(W::is_zero)
                && !solver.solve(system, &mut lane_values, false, allowance, self.work)?
            {
                return Ok(false);
            }
            self.held[lane..]
                .iter_mut()
                .step_by(width)
                .zip(&mut lane_values)
                .for_each(|(held, value)| *held = value.take());
        }
        self.lane = lane_values;
        Ok(true)
    }

    /// Whether what these visits send to each next state is nearly as accurate as what entered.
    fn leaves_accurately(&self, component: Component, visits: &[W], entered: &[W]) -> bool {
        let mut leaving: FxHashMap<Node, W> = FxHashMap::default();
        for (&node, visits) in component.nodes.iter().zip(visits) {
            for edge in self.graph.edges(node).iter().filter(|edge| component.find(edge.to).is_none()) {
                leaving
                    .entry(edge.to)
                    .or_insert(W::ZERO)
                    .add_product(visits, self.weights.chance(edge.label));
            }
        }
        let errors = |chances: &mut dyn Iterator<Item = &W>| {
            chances.map(|chance| chance.to_ball().relative_error()).fold(0.0, f64::max)
        };
        // Where no entry is lost beside the others, the error comes from rounding, and going on would not help.
        errors(&mut visits.iter()) < 1e-6
            || errors(&mut leaving.values()) <= 1e-9 + 10.0 * errors(&mut entered.iter())
    }

    /// The counter and the power of its total that a lane holds; `None` for the mass.
    fn meaning(&self, lane: usize) -> Option<(usize, usize)> {
        lane.checked_sub(1).map(|lane| (self.counters[lane / self.degree], lane % self.degree + 1))
    }

    /// Passes a component in exact arithmetic, working out only what leaves it. `None` if a number is not exact.
    fn lift_through(
        &mut self,
        component: Component,
        lifter: &Lifter,
        allowance: Option<&Allowance>,
    ) -> Option<Result<bool>> {
        let (width, size) = (self.width, component.nodes.len());
        let exact = |number: &W| number.clone().into_number().fraction().cloned();
        let mut problem = Coupled::new(size, width);
        for (at, entering) in self.held.iter().enumerate().filter(|(_, entering)| !entering.is_zero()) {
            problem.enter(at % width, at / width, exact(entering)?);
        }
        let mut asked: FxHashMap<usize, usize> = FxHashMap::default();
        let mut targets = Vec::new();
        for (from, &node) in component.nodes.iter().enumerate() {
            for edge in self.graph.edges(node) {
                let inside = component.find(edge.to);
                for lane in 0..width {
                    // What this edge brings to `lane`, as (lane it comes from, factor).
                    let mut terms = Vec::new();
                    if inside.is_none() {
                        terms.push((lane, exact(self.weights.chance(edge.label))?));
                    }
                    if let Some((counter, power)) = self.meaning(lane)
                        && let Some(reward) = self.weights.reward(edge.label, counter)
                    {
                        terms.push((0, exact(&reward[power - 1])?));
                        if power == 2 {
                            terms.push((
                                lane - 1,
                                exact(&reward[0])?.times(&Fraction::from(&Rational::from(2))),
                            ));
                        }
                    }
                    for (source, factor) in terms {
                        match inside {
                            Some(to) => problem.couple((source, from), (lane, to), factor),
                            None => {
                                let target = edge.to.index() * width + lane;
                                let question = *asked.entry(target).or_insert_with(|| {
                                    targets.push(target);
                                    targets.len() - 1
                                });
                                problem.ask(question, (source, from), factor);
                            }
                        }
                    }
                }
            }
        }
        Some(lifter.solve(&problem, false, allowance, self.work).map(|answers| {
            let Some(answers) = answers else { return false };
            for (target, answer) in targets.into_iter().zip(answers) {
                self.words += answer.words();
                self.lanes[target].add(&W::from_number(&Number::Exact(answer)));
            }
            true
        }))
    }
}

/// Adds what a reward g brings to the lane of a total t's first or second power: g, or g^2 + 2 g t.
#[inline]
fn add_reward<W: Amount>(to: &mut W, from: &[W], lane: usize, power: usize, reward: &[W; 2]) {
    to.add_product(&from[0], &reward[power - 1]);
    if power == 2 {
        let cross = from[lane - 1].times(&reward[0]);
        to.add(&cross);
        to.add(&cross);
    }
}
