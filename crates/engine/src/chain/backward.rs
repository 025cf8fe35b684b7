//! Backward induction on an MDP without cycles: V(s) is the best, or the mean, of r + V(t) over its transitions.
//!
//! The search is depth first, so it keeps a value and a choice for each state, and only the transitions of the path in
//! hand. Of the states within a region it keeps only the choices.

use oddsmith_core::{Ball, Count, Reservation, Result};

use super::backups::{Backups, StateValue};
use super::growth::{Forecast, with_growth};
use super::model::{Goal, Location, Mdp};
use super::policy::Policy;
use super::pump::endless_variable;
use super::region::{Role, Visit};
use super::states::{FIRST, Node, Word, bytes, make_room};
use super::transitions::{Edge, Transitions};
use crate::Work;

/// The most steps that a run of a game may take.
pub(super) const DEEPEST: usize = 1 << 17;

pub(super) struct Induced {
    pub policy: Policy,
    /// The mean of the objective under best play.
    pub mean: Ball,
    /// The size of the game.
    pub transitions: usize,
}

/// `None` if a run may come back to a state, or may not be followed to its end, or if doubles cannot tell the best
/// option. Unless it `tells_ties`, it need not, and the policy may be any that is best within the mean's bound.
pub(super) fn induce(
    model: &mut dyn Mdp,
    goal: Goal,
    tells_ties: bool,
    work: &Work,
) -> Result<Option<Induced>> {
    let mut sweep = Sweep {
        locations: model.locations().to_vec(),
        policy: Policy::new(model, work),
        model,
        work,
        backups: Backups::new(goal, tells_ties),
        values: Vec::new(),
        marks: Vec::new(),
        path: Vec::new(),
        edges: Vec::new(),
        visits: Vec::new(),
        row: Transitions::new(true),
        inner_values: Vec::new(),
        states: 0,
        transitions: 0,
        reservation: work.budget.reserve("the situations of this game"),
    };
    let outcome = sweep.run();
    work.budget.count(Count::States, sweep.states);
    work.budget.count(Count::Transitions, sweep.transitions);
    let Sweep { policy, model, transitions, .. } = sweep;
    let best = outcome.map_err(|refusal| with_growth(refusal, &policy.states, model))?;
    let mean = best.and_then(StateValue::to_ball).map(|best| if goal.maximize { best } else { -best });
    Ok(mean.map(|mean| Induced { policy, mean, transitions }))
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    OnPath,
    Valued,
}

/// A state on the path.
struct Frame {
    node: Node,
    /// Where its edges start, and the first of them that is not known to lead to a value.
    first: usize,
    next: usize,
    /// Whether it is the head of a region. Its edges are then all that lead out of that.
    is_head: bool,
}

struct Sweep<'a> {
    model: &'a mut dyn Mdp,
    work: &'a Work,
    locations: Vec<Location>,
    /// It also holds the states and the regions.
    policy: Policy,
    backups: Backups,
    values: Vec<StateValue>,
    marks: Vec<Mark>,
    path: Vec<Frame>,
    edges: Vec<Edge>,
    /// For each head on the path: its visit, and how many edges each template has that is not shared.
    visits: Vec<(Visit, Vec<usize>)>,
    row: Transitions,
    /// By template.
    inner_values: Vec<StateValue>,
    states: usize,
    transitions: usize,
    reservation: Reservation,
}

impl Sweep<'_> {
    /// The value of the start.
    fn run(&mut self) -> Result<Option<StateValue>> {
        const STEPS_PER_CHECK: usize = 1 << 14;
        /// Few games that end are this deep.
        const SUSPECT_DEPTH: usize = 1 << 11;
        let stops = Vec::from_iter(self.locations.iter().map(|location| location.is_output()));
        let (mut forecast, mut checked, mut is_probed) = (Forecast::new(true), 0, false);
        self.enter(FIRST)?;
        while let Some(frame) = self.path.last_mut() {
            let is_open = |edge: &Edge| self.marks[edge.to] != Mark::Valued;
            match self.edges[frame.next..].iter().position(is_open) {
                None => self.leave(),
                Some(offset) => {
                    let to = self.edges[frame.next + offset].to;
                    frame.next += offset + 1;
                    if to < FIRST || self.marks[to] == Mark::OnPath || self.path.len() > DEEPEST {
                        return Ok(None);
                    }
                    self.enter(to)?;
                }
            }
            if self.backups.has_failed {
                return Ok(None);
            }
            if self.transitions < checked + STEPS_PER_CHECK {
                continue;
            }
            checked = self.transitions;
            let taken = self.account()?;
            forecast.check(&self.policy.states, 1, taken / 2, self.model, &stops, self.work)?;
            self.work.budget.progress("situations weighed", self.states as u64)?;
            if self.path.len() > SUSPECT_DEPTH && !is_probed {
                is_probed = true;
                let start = self.policy.states.get(FIRST);
                if endless_variable(self.model, start, &Location::is_output, DEEPEST)?.is_some() {
                    return Ok(None);
                }
            }
        }
        Ok(Some(self.values[FIRST]))
    }

    /// Charges the budget, and gives the bytes that are taken.
    fn account(&mut self) -> Result<usize> {
        make_room(&mut self.values);
        let own = bytes(&self.values) + bytes(&self.marks) + bytes(&self.edges) + bytes(&self.path);
        self.reservation.set(own)?;
        Ok(own + self.policy.account()?)
    }

    #[inline]
    fn enter(&mut self, node: Node) -> Result<()> {
        let (Policy { states, regions, .. }, first) = (&mut self.policy, self.edges.len());
        let (state, mut visit) = (states.get(node), None);
        self.row.clear();
        if !self.locations[state[0] as usize].is_output() {
            self.model.step(state, &mut self.row)?;
            // The tables of a strategy need the values of all the options.
            if !self.work.settings.strategy {
                visit = regions.enter(state, &self.row, self.model, self.work)?;
            }
        }
        self.states += 1;
        self.transitions += self.row.len();
        self.path.push(Frame { node, first, next: first, is_head: visit.is_some() });
        match visit {
            Some(visit) => self.enter_region(visit)?,
            None => self.policy.states.look_up(&self.row, &mut self.edges),
        }
        self.values.resize(self.policy.states.len(), StateValue::ZERO);
        self.marks.resize(self.policy.states.len(), Mark::New);
        self.marks[node] = Mark::OnPath;
        Ok(())
    }

    /// Finds the edges that lead out of a region for one frame.
    fn enter_region(&mut self, visit: Visit) -> Result<()> {
        let region = &self.policy.regions.all[visit.region];
        let (mut counts, mut state) = (Vec::new(), Vec::<Word>::new());
        self.row.clear();
        for &template in &visit.plan.order {
            let before = self.row.len();
            match region.role(template) {
                Role::Shared(row) => {
                    self.states += 1;
                    self.transitions += row.len();
                    continue;
                }
                Role::Open => {
                    self.states += 1;
                    region.fill(template, &visit.frame, &mut state);
                    self.row.add_step(|row| self.model.step(&state, row))?;
                }
                Role::Exit | Role::Unexplored => {
                    region.fill(template, &visit.frame, &mut state);
                    self.row.lead(Edge::NONE.label, template, &state);
                }
            }
            counts.push(self.row.len() - before);
        }
        self.transitions += self.row.len();
        self.policy.states.look_up(&self.row, &mut self.edges);
        self.visits.push((visit, counts));
        Ok(())
    }

    /// Values the last state of the path, and takes it off.
    #[inline]
    fn leave(&mut self) {
        let Some(Frame { node, first, is_head, .. }) = self.path.pop() else { return };
        self.backups.extend(self.model.labels());
        let visit = if is_head { self.visits.pop() } else { None };
        if let Some((visit, counts)) = &visit {
            self.leave_region(visit, counts, first);
        }
        let (edges, values) = match &visit {
            Some((visit, _)) => (&visit.entries[..], &self.inner_values),
            None => (&self.edges[first..], &self.values),
        };
        let location = self.locations[self.policy.states.get(node)[0] as usize];
        self.values[node] = if location.is_choice() {
            let best = self.backups.best(edges, values, location == Location::Opposed);
            let is_other =
                |option| !self.model.is_same_option(self.policy.states.get(node), [option, best.option]);
            let runner_up = match self.work.settings.strategy {
                true => self.backups.runner_up(edges, best.option, is_other, values),
                false => None,
            };
            self.policy.choose(node, best.option, runner_up);
            best.value
        } else {
            self.backups.mean(edges, values)
        };
        self.marks[node] = Mark::Valued;
        self.edges.truncate(first);
    }

    /// Values the templates for one frame. The edges that lead out start at `first`.
    fn leave_region(&mut self, visit: &Visit, counts: &[usize], first: usize) {
        let (region, mut page) = self.policy.page(visit);
        self.inner_values.resize(self.inner_values.len().max(region.len()), StateValue::ZERO);
        let (mut outward, mut counts) = (&self.edges[first..], counts.iter());
        let mut next_row = || counts.next().and_then(|&count| outward.split_off(..count)).unwrap_or_default();
        for &template in &visit.plan.order {
            let (edges, values) = match region.role(template) {
                Role::Shared(row) => (region.edges(row), &self.inner_values),
                Role::Open => (next_row(), &self.values),
                Role::Exit | Role::Unexplored => {
                    self.inner_values[template] = self.values[next_row()[0].to];
                    continue;
                }
            };
            let location = self.locations[region.location(template) as usize];
            self.inner_values[template] = if location.is_choice() {
                let best = self.backups.best(edges, values, location == Location::Opposed);
                page.choose(template, best.option);
                best.value
            } else {
                self.backups.mean(edges, values)
            };
        }
    }
}
