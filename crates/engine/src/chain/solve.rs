//! Running a model from barrier to barrier, freeing each layer as it is done.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::components::Components;
use super::effects::Lister;
use super::flow::Flow;
use super::graph::Graph;
use super::layer::{Frontier, Layer};
use super::reading::{self, Left};
use super::states::Node;
use super::states::{CUT_OFF, ENDLESS, FIRST, REJECTED};
use super::tally::{Listing, Runs, Tally};
use super::weights::Weights;
use super::{Location, Model, Word, explore};
use crate::Work;
use crate::dice::Odds;
use crate::linear::Scalar;
use oddsmith_core::{Ball, Count, Distribution, Number, Phase, Result, threads};

/// The distribution of each of the model's outputs.
pub fn solve(model: &mut dyn Model, work: &Work) -> Result<Vec<Distribution>> {
    let found = results(model, work, !work.settings.mean_only)?;
    // Only the outcomes can tell whether a mean with no bound on its error has one on its size.
    let is_open =
        |result: &Distribution| result.mean.as_ref().is_some_and(|mean| mean.to_ball().error().is_none());
    if work.settings.mean_only && found.iter().any(is_open) { results(model, work, true) } else { Ok(found) }
}

fn results(model: &mut dyn Model, work: &Work, lists: bool) -> Result<Vec<Distribution>> {
    let (mut found, mut reservation) = (Vec::new(), work.budget.reserve("the results"));
    Layers::new(model, work, lists).run(|model, output, frontier, left| {
        let states = frontier.iter().map(|(state, runs)| (model.outcome(state), runs));
        let result = reading::distribution(&model.outputs()[output], lists, states, left, work)?;
        reservation.grow(result.bytes())?;
        found.push(result);
        Ok(())
    })?;
    Ok(found)
}

/// The one output of a model that always ends and drops no run, as a roll for another model to use.
pub fn roll(model: &mut dyn Model, work: &Work) -> Result<Odds> {
    let mut odds = Odds::new(Vec::new());
    Layers::new(model, work, true).run(|model, output, frontier, left| {
        let output = &model.outputs()[output];
        let states = frontier.iter().filter_map(|(state, runs)| Some((model.outcome(state)?, runs)));
        odds = match output.counter {
            Some(counter) => {
                reading::counter_roll(reading::gather(states.map(|(_, runs)| runs), counter), &left.cut_off)
            }
            None => Odds::with_rest(
                states.map(|(value, runs)| (value, runs.mass.tidied())).collect(),
                left.cut_off.clone(),
            ),
        }
        .within(&output.range);
        Ok(())
    })?;
    Ok(odds)
}

/// [`roll`] for a model with loops, and its number of states. `None` unless it has at most `most` of them, always
/// ends, and gives finitely many values.
pub fn finite_roll(model: &mut dyn Model, most: usize, work: &Work) -> Result<Option<(Odds, usize)>> {
    let start = model.start();
    let (graph, true) = explore::up_to(model, &start, most, work)? else { return Ok(None) };
    let labels = model.labels();
    for component in Components::of(&graph, |_| true, work)?.iter() {
        let edges = || component.nodes.iter().flat_map(|&node| graph.edges(node));
        let is_inside = |edge: &&super::graph::Edge| component.find(edge.to).is_some();
        let is_trap = edges().next().is_some() && edges().all(|edge| is_inside(&edge));
        if is_trap
            || edges().any(|edge| edge.to < FIRST)
            || edges().filter(is_inside).any(|edge| labels.rewards_number(edge.label) != 0)
        {
            return Ok(None);
        }
    }
    const LONG_LIST: usize = 1000;
    let odds = roll(model, work)?;
    // With its caller, a mean might be exact where a long list is too costly for fractions.
    let is_rounded = odds.outcomes().len() > LONG_LIST
        && !work.wants_floats()
        && odds.outcomes().iter().any(|(_, chance)| !chance.is_exact());
    Ok((odds.unlisted().is_none() && !is_rounded).then_some((odds, graph.len())))
}

struct Layers<'a> {
    model: &'a mut dyn Model,
    work: &'a Work,
    lists: bool,
    waiting: BTreeMap<Word, Frontier>,
    left: Left,
    weights: (Weights<Number>, Weights<Ball>),
    /// The first output that is not read yet.
    next_output: usize,
    /// The size at which fractions are next tidied.
    tidy_at: usize,
    last: Option<Layer>,
}

impl<'a> Layers<'a> {
    fn new(model: &'a mut dyn Model, work: &'a Work, lists: bool) -> Self {
        let (waiting, left, weights) = Default::default();
        Self { model, work, lists, waiting, left, weights, next_output: 0, tidy_at: 2, last: None }
    }

    /// Calls `read` for each output in turn, with the states that reach it.
    fn run(mut self, mut read: impl FnMut(&dyn Model, usize, &Frontier, &Left) -> Result<()>) -> Result<()> {
        let _timing = self.work.budget.time(Phase::Solve);
        let mut reservation = self.work.budget.reserve("the states of this rule");
        let mut frontier = Frontier::from_iter([(self.model.start().into(), Runs::new(Number::ONE))]);
        for layer in 1.. {
            self.advance_in_parts(frontier)?;
            let states = self.waiting.values().flatten();
            reservation.set(states.map(|(state, runs)| 100 + 4 * state.len() + runs.bytes()).sum())?;
            if layer % 256 == 0 {
                self.work.budget.progress("steps taken", layer)?;
            }
            // Locations are in the order of the run, so nothing more can arrive at the first one.
            let Some((location, arrived)) = self.waiting.pop_first() else { break };
            frontier = arrived;
            match self.model.locations()[location as usize] {
                Location::End => break,
                Location::Output(output) => {
                    (self.next_output..output)
                        .try_for_each(|missed| read(self.model, missed, &Frontier::default(), &self.left))?;
                    read(self.model, output, &frontier, &self.left)?;
                    self.next_output = output + 1;
                }
                _ => {}
            }
        }
        (self.next_output..self.model.outputs().len())
            .try_for_each(|missed| read(self.model, missed, &Frontier::default(), &self.left))
    }

    /// Where the runs fall into parts that cannot meet, and the first is large, each is solved and freed on its own.
    fn advance_in_parts(&mut self, frontier: Frontier) -> Result<()> {
        let first = frontier.first().map(|(state, _)| self.model.part(state));
        if frontier.keys().all(|state| Some(self.model.part(state)) == first) {
            return self.advance(frontier).map(drop);
        }
        let mut parts: IndexMap<u64, Frontier, FxBuildHasher> = IndexMap::default();
        frontier.into_iter().for_each(|(state, runs)| {
            _ = parts.entry(self.model.part(&state)).or_default().insert(state, runs)
        });
        let mut parts = parts.into_values();
        if self.advance(parts.next().unwrap_or_default())? < self.work.budget.tuning().large_part {
            return self.advance(parts.flatten().collect()).map(drop);
        }
        let export = |model: &dyn Model, frontier: Frontier| {
            Vec::from_iter(frontier.into_iter().map(|(state, runs)| (model.export(&state), runs)))
        };
        let parts = Vec::from_iter(parts.map(|part| export(self.model, part)));
        self.work.budget.count(Count::Parts, 1 + parts.len());
        let (cloner, work_for) =
            (self.model.cloner().expect("a model with parts has a twin"), self.work.parts(parts.len()));
        let (lists, next_output) = (self.lists, self.next_output);
        let solved = threads::in_order(parts.len(), &self.work.budget, |part, budget| {
            let (work, mut found) = (work_for(budget), (Vec::new(), Left::default()));
            cloner.lend(&work, &mut |model| {
                let frontier = parts[part]
                    .iter()
                    .map(|(state, runs)| Ok((model.import(state)?.into(), runs.clone())))
                    .collect::<Result<_>>()?;
                let mut layers = Layers { next_output, ..Layers::new(model, &work, lists) };
                layers.advance(frontier)?;
                found = (
                    layers.waiting.into_values().flat_map(|arrived| export(layers.model, arrived)).collect(),
                    layers.left,
                );
                Ok(())
            })?;
            let mut reservation = budget.reserve("the states of this rule");
            reservation.set(found.0.iter().map(|(state, runs)| 24 * state.len() + runs.bytes()).sum())?;
            Ok((found, reservation))
        })?;
        drop(cloner);
        for ((arrived, left), _) in solved {
            self.left.add(left);
            for (state, runs) in arrived {
                let state = self.model.import(&state)?;
                self.wait(&state, runs);
            }
        }
        Ok(())
    }

    fn wait(&mut self, state: &[Word], runs: Runs) {
        match self.waiting.entry(state[0]).or_default().entry(state.into()) {
            Entry::Occupied(known) => known.into_mut().add(runs),
            Entry::Vacant(new) => _ = new.insert(runs),
        }
    }

    /// Takes the runs of one barrier to the next ones, and gives the number of states on the way.
    fn advance(&mut self, mut frontier: Frontier) -> Result<usize> {
        let counter = frontier.first().and_then(|(first, _)| {
            let (at, _) = self.model.pass_counter(first)?;
            frontier
                .keys()
                .all(|state| state[at] == first[at] && self.model.pass_counter(state).is_some())
                .then(|| (at, first[at]))
        });
        let known = self.last.take().and_then(|layer| layer.again(&frontier, counter?));
        self.work.budget.count(Count::RepeatedLayers, usize::from(known.is_some()));
        let passes_left = |state: &[Word]| self.model.pass_counter(state).map_or(0, |(_, left)| left);
        let passes = known.as_ref().and_then(|_| frontier.keys().map(|state| passes_left(state)).min());
        let (mut layer, entering): (_, Vec<Runs>) = match known {
            Some((layer, order)) => (
                layer,
                order
                    .into_iter()
                    .map(|at| std::mem::replace(&mut frontier[at], Runs::new(Number::ZERO)))
                    .collect(),
            ),
            None => {
                let starts = Vec::from_iter(frontier.iter().map(|(state, runs)| (&state[..], &runs.mass)));
                let graph = explore::to_barriers(self.model, &starts, self.work)?;
                (
                    Layer::new(graph, counter, self.work)?,
                    std::mem::take(&mut frontier).into_values().collect(),
                )
            }
        };
        match self.leap(&mut layer, &entering, passes.unwrap_or(0))? {
            Some(arrived) => self.settle(&layer, arrived),
            None => self.pass(&layer, entering)?,
        }
        let size = layer.graph.len();
        self.last = Some(layer).filter(Layer::may_repeat);
        Ok(size)
    }

    /// What arrives after all these passes of a layer, if they carry nothing but rounded chances, and are many.
    fn leap(&mut self, layer: &mut Layer, entering: &[Runs], passes: u64) -> Result<Option<Vec<Runs>>> {
        if passes < 2
            || entering.iter().all(|runs| runs.mass.is_exact()) && !self.work.wants_floats()
            || !layer.leap_pays(passes, self.work)
            || !self.counters_in_use(&layer.graph, entering).is_empty()
        {
            return Ok(None);
        }
        self.weights.1.extend(self.model.labels(), true);
        let chances = entering.iter().map(|runs| runs.mass.to_ball()).collect();
        let arrived = layer.leap(chances, passes, &self.weights.1, self.work)?;
        let runs = |chance: Ball| {
            Runs::new(if chance.is_zero() { Number::ZERO } else { Number::Approximate(chance) })
        };
        Ok(arrived.map(|arrived| arrived.into_iter().map(runs).collect()))
    }

    fn pass(&mut self, layer: &Layer, mut entering: Vec<Runs>) -> Result<()> {
        let (Layer { graph, components, sinks, .. }, work) = (layer, self.work);
        let counters = self.counters_in_use(graph, &entering);
        for runs in &mut entering {
            counters.iter().for_each(|&counter| _ = runs.tally_mut(counter));
        }

        let least_cost = 60.0 * (graph.edge_count() * (1 + counters.len())) as f64;
        let exact = !work.wants_floats() && !graph.is_cut && entering.iter().all(|runs| runs.mass.is_exact());
        let mut arrived = None;
        if exact && work.fractions.covers(least_cost) {
            self.weights.0.extend(self.model.labels(), true);
            if let Some(arrived) = self.by_listing_alone(graph, components, &counters, &entering, sinks)? {
                self.settle(layer, arrived);
                return Ok(());
            }
            arrived = self.push(graph, components, &self.weights.0, &counters, &entering, sinks)?;
        }
        let exact = arrived.is_some();
        if !exact || (self.lists && !counters.is_empty()) {
            self.weights.1.extend(self.model.labels(), true);
        }
        if !exact {
            arrived = self.push(graph, components, &self.weights.1, &counters, &entering, sinks)?;
        }
        let mut arrived = arrived.unwrap_or_default();
        for &counter in counters.iter().filter(|_| self.lists) {
            let _timing = work.budget.time(Phase::List);
            let listings = entering
                .iter_mut()
                .map(|runs| std::mem::take(&mut runs.tally_mut(counter).listing))
                .collect();
            let lister = Lister::new(graph, components, self.model.labels(), counter, work)?;
            let mut listed = lister.list(listings, &self.weights, exact)?;
            self.left.gave_up |= listed.gave_up;
            for (node, runs) in sinks.iter().zip(&mut arrived) {
                runs.tally_mut(counter).listing = listed.sinks.remove(node).unwrap_or_default();
            }
        }
        self.settle(layer, arrived);
        Ok(())
    }

    /// What arrives at each sink, read off the whole listing of the one counter. That saves the push, which pays
    /// where many edges lead to few sinks. `None` where it does not, or if the listing is not whole and exact.
    fn by_listing_alone(
        &mut self,
        graph: &Graph,
        components: &Components,
        counters: &[usize],
        entering: &[Runs],
        sinks: &[Node],
    ) -> Result<Option<Vec<Runs>>> {
        let (&[counter], true) = (counters, self.lists) else { return Ok(None) };
        let listings = || entering.iter().filter_map(|runs| Some(&runs.tally(counter)?.listing));
        let longest = listings().map(|listing| listing.listed.0.len()).max().unwrap_or(0);
        let goes_on = |node: Node| graph.edges(node).iter().all(|edge| edge.to >= FIRST && edge.to != node);
        if graph.edge_count() < (8 + longest) * sinks.len()
            || components.len() < graph.len()
            || !graph.nodes().all(goes_on)
            || !listings().all(Listing::is_whole)
        {
            return Ok(None);
        }
        let lister = Lister::new(graph, components, self.model.labels(), counter, self.work)?;
        if !lister.effects.values().all(Listing::is_whole) {
            return Ok(None);
        }
        let _timing = self.work.budget.time(Phase::List);
        let mut listed = lister.list(listings().cloned().collect(), &self.weights, true)?.sinks;
        let arrive = |node| {
            let listing = Some(listed.remove(node).unwrap_or_default()).filter(Listing::is_whole)?;
            let mut runs = Runs::new(listing.listed.total());
            runs.tallies.resize(counter, None);
            runs.tallies.push(Some(Tally { moments: listing.listed.moments(), listing }));
            Some(runs)
        };
        Ok(sinks.iter().map(arrive).collect())
    }

    /// The counters that have gained something and that a later output reads.
    fn counters_in_use(&mut self, graph: &Graph, entering: &[Runs]) -> Vec<usize> {
        let mut wanted: Vec<usize> =
            self.model.outputs()[self.next_output..].iter().filter_map(|output| output.counter).collect();
        wanted.sort_unstable();
        wanted.dedup();
        let Some(&last) = wanted.last() else { return wanted };
        let (mut rewards, labels) = (vec![false; last + 1], self.model.labels());
        for reward in graph
            .all_edges()
            .iter()
            .flat_map(|edge| labels.rewards(edge.label))
            .filter(|reward| reward.counter <= last)
        {
            rewards[reward.counter] = true;
        }
        wanted
            .retain(|&counter| rewards[counter] || entering.iter().any(|runs| runs.tally(counter).is_some()));
        wanted
    }

    /// The mass and moments that arrive at each sink. `None` when fractions cost too much.
    fn push<W: Scalar>(
        &self,
        graph: &Graph,
        components: &Components,
        weights: &Weights<W>,
        counters: &[usize],
        entering: &[Runs],
        sinks: &[Node],
    ) -> Result<Option<Vec<Runs>>> {
        let degree = if self.lists { 2 } else { 1 };
        let mut flow = Flow::new(graph, weights, counters, degree, self.work)?;
        for (node, runs) in graph.starts().zip(entering) {
            let moments = counters
                .iter()
                .filter_map(|&counter| runs.tally(counter))
                .flat_map(|tally| &tally.moments[..degree]);
            for (lane, number) in flow.at(node).iter_mut().zip([&runs.mass].into_iter().chain(moments)) {
                *lane = W::from_number(number);
            }
        }
        if !flow.push(components, W::allowance(&self.work.fractions))? {
            return Ok(None);
        }
        let arrive = |&node: &Node| {
            let mut lanes = flow
                .at(node)
                .iter_mut()
                .map(|lane| if lane.is_zero() { Number::ZERO } else { lane.take().into_number() });
            let mut runs = Runs::new(lanes.next().unwrap_or(Number::ZERO));
            runs.tallies.resize(counters.last().map_or(0, |last| last + 1), None);
            for &counter in counters {
                let moments = [1, 2]
                    .map(|power| (power <= degree).then(|| lanes.next()).flatten().unwrap_or(Number::ZERO));
                runs.tallies[counter] = Some(Tally { moments, listing: Listing::default() });
            }
            runs
        };
        Ok(Some(sinks.iter().map(arrive).collect()))
    }

    /// Files what arrived at the sinks under its barrier, or as left behind.
    fn settle(&mut self, layer: &Layer, mut arrived: Vec<Runs>) {
        if arrived.iter().any(|runs| runs.mass.words() >= self.tidy_at) {
            arrived.iter_mut().for_each(Runs::tidy);
            self.tidy_at = 2 + 2 * arrived.iter().map(|runs| runs.mass.words()).max().unwrap_or(0);
        }
        let mut state = Vec::new();
        for (&node, runs) in layer.sinks.iter().zip(arrived).filter(|(_, runs)| !runs.mass.is_zero()) {
            layer.read(node, &mut state);
            match node {
                REJECTED => self.left.any_rejected = true,
                ENDLESS => self.left.never_ends.add(&runs.mass),
                _ if node != CUT_OFF && self.model.locations()[state[0] as usize].is_barrier() => {
                    self.wait(&state, runs)
                }
                _ => self.left.cut_off.add(&runs.mass),
            }
        }
    }
}
