//! The equations of components, factored. Small components that have the same chances in the same pattern are factored
//! once: a duel has a million, in which both fighters miss.

use std::rc::Rc;

use oddsmith_core::{Count, Result};

use super::components::Component;
use super::graph::Graph;
use super::states::{States, Word};
use super::weights::Weights;
use crate::Work;
use crate::linear::{Scalar, Solver, System};
use crate::work::Allowance;

pub(super) struct Factored<W> {
    pub system: System<W>,
    /// `None` if nothing leaves.
    pub solver: Option<Solver<W>>,
}

pub(super) struct Factorizer<W> {
    /// For each node, the number of its edges; and for each of those, its label and where it stays in the component.
    patterns: States,
    /// By pattern. One is kept once it has turned up twice.
    known: Vec<Option<Rc<Factored<W>>>>,
    pattern: Vec<Word>,
    /// The buffers of the last component that was not kept.
    spare: Option<System<W>>,
}

impl<W> Default for Factorizer<W> {
    fn default() -> Self {
        Self { patterns: States::default(), known: Vec::new(), pattern: Vec::new(), spare: None }
    }
}

impl<W: Scalar> Factorizer<W> {
    /// `None` when `allowance` runs out.
    #[inline]
    pub fn factor(
        &mut self,
        component: Component,
        (graph, weights): (&Graph, &Weights<W>),
        allowance: Option<&Allowance>,
        work: &Work,
    ) -> Result<Option<Rc<Factored<W>>>> {
        let number = self.number(component, graph);
        if let Some(Some(known)) = number.and_then(|number| self.known.get(number)) {
            return Ok(Some(known.clone()));
        }
        let row = |&node| {
            graph.edges(node).iter().map(|edge| (component.find(edge.to), weights.chance(edge.label)))
        };
        let mut system = self.spare.take().unwrap_or_default();
        system.reserve(component.nodes.iter().map(|&node| graph.edges(node).len()).sum());
        system.rebuild(component.nodes.iter().map(row));
        let mut solver = None;
        if !system.is_closed() {
            let Some(found) = W::solver(&mut system, allowance, work)? else { return Ok(None) };
            solver = Some(found);
        }
        let factored = Rc::new(Factored { system, solver });
        if let Some(known) = number.and_then(|number| self.known.get_mut(number)) {
            *known = Some(factored.clone());
            work.budget.count(Count::SharedFactors, 1);
        }
        self.known.resize(self.patterns.len(), None);
        Ok(Some(factored))
    }

    /// The number of a small component's pattern.
    #[inline]
    fn number(&mut self, component: Component, graph: &Graph) -> Option<usize> {
        const MOST_NODES: usize = 16;
        const MOST_PATTERNS: usize = 1 << 12;
        const MOST_EDGES: usize = 64;
        if component.nodes.len() > MOST_NODES {
            return None;
        }
        self.pattern.clear();
        for &node in component.nodes {
            let edges = Some(graph.edges(node)).filter(|edges| edges.len() <= MOST_EDGES)?;
            self.pattern.push(edges.len() as Word);
            self.pattern.extend(edges.iter().flat_map(|edge| {
                [edge.label.number(), component.find(edge.to).unwrap_or(MOST_NODES) as Word]
            }));
        }
        if self.patterns.len() < MOST_PATTERNS {
            Some(self.patterns.intern(&self.pattern).index())
        } else {
            self.patterns.find(&self.pattern).map(|number| number.index())
        }
    }

    /// Takes back the buffers of a component that is done with.
    #[inline]
    pub fn recycle(&mut self, factored: Rc<Factored<W>>) {
        if let Some(Factored { mut system, solver }) = Rc::into_inner(factored) {
            solver.into_iter().for_each(|solver| system.recycle(solver));
            self.spare = Some(system);
        }
    }
}
