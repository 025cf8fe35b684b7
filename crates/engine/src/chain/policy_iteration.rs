//! Policy iteration (Howard) on the Bellman equation of an MDP, V(s) = max over a of r(s, a) + the sum of
//! P(s, a, t) V(t), one strongly connected component at a time from the end.
//!
//! The policy always ends with certainty, and changes only where another option is strictly better. If such a change
//! ever closes a cycle, that cycle gains on average, and the objective has no bound.
//!
//! With an opponent this is strategy iteration (Hoffman and Karp): each policy is valued against the best reply to it.

use std::cmp::Ordering;

use super::components::{Component, Components};
use super::ending::{Mover, endless_opponent};
use super::graph::{Edge, Graph};
use super::weights::Weights;

use super::labels::Label;
use super::model::Goal;
use super::states::Node;
use super::value_iteration::{Backup, Estimate};
use crate::Work;
use crate::linear::{Scalar, System};
use crate::work::product_cost;
use oddsmith_core::{Count, Diagnostic, Result};

type Counted<'a> = &'a dyn Fn(Node, &Edge) -> bool;

pub(super) fn unbounded_objective() -> Diagnostic {
    Diagnostic::error("the objective has no bound")
        .coded(oddsmith_core::Code::NoBound)
        .label("some strategy can stay in a loop and gain as much as it likes")
        .hint("limit how often the loop can run, or give each pass a risk or a cost")
}

pub(super) struct Iteration<'a, W> {
    pub graph: &'a Graph,
    pub movers: &'a [Mover],
    pub weights: &'a Weights<W>,
    pub goal: Goal,
    pub work: &'a Work,
    /// If given, the only reward is 1 for each option that passes this test.
    is_counted: Option<Counted<'a>>,
    pub policy: Vec<Edge>,
    /// The mean of what is still to be gained from each node.
    pub values: Vec<W>,
    pub changed: bool,
    system: System<W>,
}

impl<'a, W: Scalar> Iteration<'a, W> {
    pub fn new(
        graph: &'a Graph,
        movers: &'a [Mover],
        weights: &'a Weights<W>,
        policy: Vec<Edge>,
        goal: Goal,
        work: &'a Work,
    ) -> Self {
        let values = vec![W::ZERO; graph.len()];
        Self {
            graph,
            movers,
            weights,
            goal,
            work,
            policy,
            values,
            is_counted: None,
            changed: false,
            system: System::default(),
        }
    }

    /// From this policy, the search for the one that takes the most counted options in a part of the graph.
    pub fn counting<'b>(&'b self, part: &'b Graph, is_counted: Counted<'b>) -> Iteration<'b, W> {
        let goal = Goal { maximize: true, ..self.goal };
        let fresh = Iteration::new(part, self.movers, self.weights, self.policy.clone(), goal, self.work);
        Iteration { is_counted: Some(is_counted), ..fresh }
    }

    /// The game of one side alone, in a graph where the other keeps to its policy. There, that side is the player.
    pub fn one_sided<'b>(&'b self, side: Mover, graph: &'b Graph, movers: &'b [Mover]) -> Iteration<'b, W> {
        let goal = Goal { maximize: self.goal.maximize == (side == Mover::Player), ..self.goal };
        let fresh = Iteration::new(graph, movers, self.weights, self.policy.clone(), goal, self.work);
        Iteration { values: self.values.clone(), ..fresh }
    }

    /// The reward for taking an option.
    #[inline]
    fn toll(&self, node: Node, option: &Edge) -> W {
        if self.is_counted.is_some_and(|is_counted| is_counted(node, option)) { W::ONE } else { W::ZERO }
    }

    /// How much better `option` is than the policy's choice at `node`, for whoever chooses there.
    #[inline]
    pub fn lead(&self, node: Node, option: &Edge) -> W {
        let chosen = self.policy[node].to;
        if option.to == chosen {
            return W::ZERO;
        }
        let wants_more = self.goal.maximize != (self.movers[node] == Mover::Opponent);
        let (better, worse) = if wants_more { (option.to, chosen) } else { (chosen, option.to) };
        let mut lead = self.values[worse].negated();
        lead.add(&self.values[better]);
        if self.is_counted.is_some() {
            lead.add(&self.toll(node, option));
            lead.add(&self.toll(node, &self.policy[node]).negated());
        }
        lead
    }

    /// Finds the best policy. `false` when fractions cost too much.
    pub fn run(&mut self) -> Result<bool> {
        let components = Components::of(self.graph, |_| true, self.work)?;
        self.work.budget.count(Count::Components, components.len());
        let mut reservation = self.work.budget.reserve("the values of the situations");
        let (mut words, mut cost) = (0, 0.0);
        for component in components.iter().rev() {
            let node = component.nodes[0];
            if component.nodes.len() > 1 || self.graph.edges(node).iter().any(|edge| edge.to == node) {
                if !self.iterate(component)? {
                    return Ok(false);
                }
            } else {
                self.improve(node);
                self.values[node] = self.gathered(node, |_| true);
            }
            for &node in component.nodes {
                words += self.values[node].words();
                cost +=
                    (self.graph.edges(node).len() * 3) as f64 * product_cost(self.values[node].words(), 1);
            }
            if cost > 1e6 {
                if W::allowance(&self.work.fractions).is_some_and(|allowance| !allowance.affords(cost)) {
                    return Ok(false);
                }
                cost = 0.0;
                reservation.set(self.values.len() * size_of::<W>() + 10 * words)?;
                self.work
                    .budget
                    .progress("situations weighed", (self.graph.len() - component.start as usize) as u64)?;
            }
        }
        Ok(true)
    }

    /// Goes on from another policy, if that leads to a certainly better value somewhere and a worse one nowhere.
    pub fn adopt_if_better(&mut self, policy: Vec<Edge>) -> Result<bool> {
        let mut other = Self::new(self.graph, self.movers, self.weights, policy, self.goal, self.work);
        other.run()?;
        let wanted = if self.goal.maximize { Ordering::Greater } else { Ordering::Less };
        let differs = |order| {
            self.values.iter().zip(&other.values).any(|(old, new)| {
                let mut gain = old.negated();
                gain.add(new);
                gain.order() == Some(order)
            })
        };
        let is_better = differs(wanted) && !differs(wanted.reverse());
        if is_better {
            *self = other;
        }
        Ok(is_better)
    }

    fn iterate(&mut self, component: Component) -> Result<bool> {
        let is_opposed = component.nodes.iter().any(|&node| self.movers[node] == Mover::Opponent);
        let (forwards, mut rounds) = (component.nodes.iter(), 0);
        let is_rounded = W::allowance(&self.work.fractions).is_none();
        let mut may_estimate =
            is_rounded && component.nodes.len() >= self.work.budget.tuning().large_component;
        loop {
            if !self.evaluate(component)? {
                return Ok(false);
            }
            if std::mem::take(&mut may_estimate) && self.adopt_estimate(component)? {
                continue;
            }
            // The player's values hold only against the best reply, so they cannot be carried along.
            let mover = if is_opposed { Mover::Opponent } else { Mover::Player };
            if self.sweep(forwards.clone().rev(), mover, true) {
                rounds += 1;
                // Most components are settled at once, and only the others pay for a second direction.
                _ = rounds > 2 && self.sweep(forwards.clone(), mover, true);
            } else if !is_opposed || !self.sweep(forwards.clone(), Mover::Player, false) {
                return Ok(true);
            }
            let cost =
                component.nodes.len() as f64 * 8.0 * product_cost(self.values[component.nodes[0]].words(), 1);
            if W::allowance(&self.work.fractions).is_some_and(|allowance| !allowance.affords(cost)) {
                return Ok(false);
            }
        }
    }

    /// Changes to the policy that value iteration finds from the present values, if that is another and surely ends.
    fn adopt_estimate(&mut self, component: Component) -> Result<bool> {
        let edge_count: usize = component.nodes.iter().map(|&node| self.graph.edges(node).len()).sum();
        let mut reservation = self.work.budget.reserve("the values of the situations");
        reservation.set(48 * component.nodes.len() + 32 * edge_count)?;
        let double = |number: &W| number.to_ball().to_f64();
        let mut values = Vec::from_iter(component.nodes.iter().map(|&node| double(&self.values[node])));
        let mut number = |node: Node| {
            component.find(node).unwrap_or_else(|| {
                values.push(double(&self.values[node]));
                values.len() - 1
            }) as u32
        };
        let mut estimate = Estimate::default();
        for &node in component.nodes {
            let (mover, edges) = (self.movers[node], self.graph.edges(node));
            if mover.chooses() {
                let is_opponent = mover == Mover::Opponent;
                let sign = if self.goal.maximize == is_opponent { -1.0 } else { 1.0 };
                let chosen = edges.iter().position(|edge| *edge == self.policy[node]).unwrap_or(0);
                let options = edges.iter().map(|edge| (number(edge.to), double(&self.toll(node, edge))));
                estimate.add_node(Backup::Best { sign, is_opponent }, chosen, options);
            } else {
                let reward = double(&self.gathered(node, |_| false));
                let steps =
                    edges.iter().map(|edge| (number(edge.to), double(self.weights.chance(edge.label))));
                estimate.add_node(Backup::Mean(reward), 0, steps);
            }
        }
        estimate.values = values;
        if !estimate.improve(&self.work.budget)? {
            return Ok(false);
        }
        let mut has_changed = false;
        for (&node, &option) in component.nodes.iter().zip(&estimate.policy) {
            if self.movers[node].chooses() {
                let option = self.graph.edges(node)[option as usize];
                has_changed |= std::mem::replace(&mut self.policy[node], option) != option;
            }
        }
        self.work.budget.count(Count::Estimates, usize::from(has_changed));
        Ok(has_changed)
    }

    /// Improves one side's choices in turn, and says whether any changed. If it `carries` the values along, as
    /// Gauss-Seidel does, one change can lead to the next without a new evaluation.
    fn sweep<'n>(&mut self, nodes: impl Iterator<Item = &'n Node>, mover: Mover, carries: bool) -> bool {
        let mut improved = false;
        for &node in nodes {
            improved |= self.movers[node] == mover && self.improve(node);
            if improved && carries {
                self.values[node] = self.gathered(node, |_| true);
            }
        }
        improved
    }

    /// Switches to the best option if that is certainly better, and says whether it was.
    fn improve(&mut self, node: Node) -> bool {
        let mut improved = false;
        for option in self.graph.edges(node).iter().filter(|_| self.movers[node].chooses()) {
            if self.lead(node, option).order() == Some(Ordering::Greater) {
                (self.policy[node], improved, self.changed) = (*option, true, true);
            }
        }
        improved
    }

    /// The steps from `node` under the policy.
    #[inline]
    pub fn steps(&self, node: Node) -> &[Edge] {
        match self.graph.edges(node) {
            [_, ..] if self.movers[node].chooses() => std::slice::from_ref(&self.policy[node]),
            edges => edges,
        }
    }

    /// An option's label is its position, and it is certain once it is chosen.
    #[inline]
    fn label(&self, node: Node, edge: &Edge) -> Label {
        if self.movers[node].chooses() { Label::CERTAIN } else { edge.label }
    }

    /// The gains of one step from `node`, and the values of those next nodes that pass `is_known`.
    #[inline]
    fn gathered(&self, node: Node, is_known: impl Fn(Node) -> bool) -> W {
        let mut sum = W::ZERO;
        for edge in self.steps(node) {
            if self.movers[node].chooses() {
                sum = self.toll(node, edge);
                if is_known(edge.to) {
                    sum.add(&self.values[edge.to]);
                }
                return sum;
            }
            if let (Some([gain, _]), None) =
                (self.weights.reward(edge.label, self.goal.counter), self.is_counted)
            {
                sum.add(gain);
            }
            if is_known(edge.to) {
                sum.add_product(&self.values[edge.to], self.weights.chance(edge.label));
            }
        }
        sum
    }

    /// Values a component under the policy, which splits it into smaller ones.
    fn evaluate(&mut self, component: Component) -> Result<bool> {
        let (mut starts, mut inner) = (vec![0], Vec::new());
        for &node in component.nodes {
            inner.extend(
                self.steps(node)
                    .iter()
                    .filter_map(|edge| Some(Edge { to: Node::new(component.find(edge.to)?), ..*edge })),
            );
            starts.push(inner.len());
        }
        let row = |at: Node| &inner[starts[at]..starts[at.index() + 1]];
        let parts = Components::find(component.nodes.len(), row, |_| true, self.work)?;
        let (allowance, weights) = (W::allowance(&self.work.fractions), self.weights);
        let mut system = std::mem::take(&mut self.system);
        for part in parts.iter().rev() {
            let nodes = || part.nodes.iter().map(|&at| component.nodes[at]);
            if let [at] = *part.nodes
                && row(at).iter().all(|edge| edge.to != at)
            {
                let node = component.nodes[at];
                self.values[node] = self.gathered(node, |_| true);
                continue;
            }
            let find = |node: Node| part.find(Node::new(component.find(node)?));
            let this = &*self;
            let row = |node| {
                this.steps(node)
                    .iter()
                    .map(move |edge| (find(edge.to), weights.chance(this.label(node, edge))))
            };
            system.rebuild(nodes().map(row));
            if system.is_closed() {
                let is_opposed = nodes().any(|node| self.movers[node] == Mover::Opponent);
                return Err(if is_opposed { endless_opponent() } else { unbounded_objective() });
            }
            let mut values: Vec<W> =
                nodes().map(|node| self.gathered(node, |to| find(to).is_none())).collect();
            match W::solver(&mut system, allowance, self.work)? {
                Some(solver) if solver.solve(&system, &mut values, true, allowance, self.work)? => {
                    system.recycle(solver)
                }
                _ => return Ok(false),
            }
            nodes().zip(values).for_each(|(node, value)| self.values[node] = value);
        }
        self.system = system;
        self.work.budget.check()?;
        Ok(true)
    }
}
