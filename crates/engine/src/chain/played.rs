//! The Markov chain that a policy makes of an MDP. No choice is a state of it, and a region is passed in one step.

use oddsmith_core::{Amount, Ball, Number, Reservation, Result, Value};

use super::labels::{Label, Labels};
use super::model::{Location, Mdp, Model, Output};
use super::policy::Policy;
use super::region::{Region, Role, Visit};
use super::regions::Regions;
use super::states::{FIRST, Node, States, Word};
use super::transitions::Transitions;
use crate::Work;

pub struct Played<'a> {
    player: Player<'a>,
    work: &'a Work,
    /// Those of the model, but for its choices.
    locations: Vec<Location>,
    regions: Regions,
    row: Transitions,
    reservation: Reservation,
}

/// Takes the options that a policy gives.
struct Player<'a> {
    model: &'a mut dyn Mdp,
    policy: &'a Policy,
    /// The state that [`Self::play_on`] came to.
    state: Vec<Word>,
    observed: Vec<Word>,
    scratch: Vec<Word>,
    taken: Transitions,
}

impl Player<'_> {
    #[inline]
    fn is_choice(&self, state: &[Word]) -> bool {
        state.first().is_some_and(|&location| self.model.locations()[location as usize].is_choice())
    }

    /// The option to take in `self.state`.
    fn option(&mut self) -> Result<usize> {
        self.observed.clear();
        self.model.observe(&self.state, &mut self.observed)?;
        self.policy.option(&self.observed, &mut self.scratch)
    }

    /// Goes on from a state until no choice is to be made, and adds to `label` what is gained on the way.
    fn play_on(&mut self, mut label: Label, state: &[Word]) -> Result<Label> {
        self.state.clear();
        self.state.extend_from_slice(state);
        while self.is_choice(&self.state) {
            let option = self.option()?;
            self.taken.clear();
            self.model.take(&self.state, option, &mut self.taken)?;
            self.state.clear();
            for (transition, next) in self.taken.with_states() {
                label = self.model.labels().with_rewards_of(label, transition.label);
                self.state.extend_from_slice(next);
            }
        }
        Ok(label)
    }
}

impl<'a> Played<'a> {
    pub fn new(model: &'a mut dyn Mdp, policy: &'a Policy, work: &'a Work) -> Self {
        let locations = model
            .locations()
            .iter()
            .map(|&location| if location.is_choice() { Location::Inner } else { location });
        Self {
            locations: locations.collect(),
            regions: Regions::new(true, model),
            player: Player {
                model,
                policy,
                state: Vec::new(),
                observed: Vec::new(),
                scratch: Vec::new(),
                taken: Transitions::new(true),
            },
            work,
            row: Transitions::new(true),
            reservation: work.budget.reserve("the states of this rule"),
        }
    }

    /// Adds a transition for each way out of a region.
    fn pass<W: Amount>(
        &mut self,
        visit: &Visit,
        chance: impl Fn(&Labels, Label) -> W,
        transitions: &mut Transitions,
    ) -> Result<usize> {
        let mut passage = Passage {
            region: &self.regions.all[visit.region],
            player: &mut self.player,
            row: &mut self.row,
            chance,
            exits: States::default(),
            leaving: Vec::new(),
            key: Vec::new(),
            products: 0,
        };
        // No transition within a region has a reward, but those into it may.
        let labels = passage.player.model.labels();
        let rewards = Vec::from_iter(
            visit.entries.iter().map(|edge| labels.with_rewards_of(Label::CERTAIN, edge.label)),
        );
        let mut different = rewards.clone();
        different.sort_unstable();
        different.dedup();
        for gained in different {
            let mut masses = vec![W::ZERO; passage.region.len()];
            for (edge, _) in visit.entries.iter().zip(&rewards).filter(|(_, own)| **own == gained) {
                masses[edge.to].add(&(passage.chance)(passage.player.model.labels(), edge.label));
            }
            passage.push(visit, gained, masses)?;
        }
        let Passage { exits, leaving, products, .. } = passage;
        for (exit, (gained, mass)) in Node::all(0..exits.len()).zip(leaving) {
            let [_, sink, state @ ..] = exits.get(exit) else { continue };
            transitions.lead(
                self.player.model.labels().times(gained, &mass.into_number().tidied()),
                Node::new(*sink as usize),
                state,
            );
        }
        Ok(products)
    }
}

/// The way of chance through a region, for one frame.
struct Passage<'p, 'a, W, F> {
    region: &'p Region,
    player: &'p mut Player<'a>,
    row: &'p mut Transitions,
    chance: F,
    /// The ways out: the label of their rewards, their sink, and their state.
    exits: States,
    /// For each of those, that label and its chance.
    leaving: Vec<(Label, W)>,
    key: Vec<Word>,
    products: usize,
}

impl<W: Amount, F: Fn(&Labels, Label) -> W> Passage<'_, '_, W, F> {
    /// Moves these masses, by template, to the ways out. All of them have `gained` something so far.
    fn push(&mut self, visit: &Visit, gained: Label, mut masses: Vec<W>) -> Result<()> {
        let (region, mut state) = (self.region, Vec::new());
        for &template in visit.plan.order.iter().rev() {
            let mass = masses[template].take();
            if mass.is_zero() {
                continue;
            }
            region.fill(template, &visit.frame, &mut state);
            let is_choice = self.player.is_choice(&state);
            match region.role(template) {
                Role::Shared(row) => {
                    let mut edges = region.edges(row);
                    if is_choice {
                        self.player.state.clone_from(&state);
                        edges = std::slice::from_ref(&edges[self.player.option()?]);
                    }
                    self.products += edges.len();
                    for edge in edges {
                        let labels = self.player.model.labels();
                        let chance = (self.chance)(labels, edge.label);
                        if labels.rewards_number(edge.label) == 0 {
                            masses[edge.to].add_product(&mass, &chance);
                        } else {
                            let gained = labels.with_rewards_of(gained, edge.label);
                            region.fill(edge.to, &visit.frame, &mut state);
                            self.leave(gained, edge.to, &state, &mass.times(&chance))?;
                        }
                    }
                }
                Role::Open if !is_choice => {
                    let mut row = std::mem::take(self.row);
                    row.clear();
                    self.player.model.step(&state, &mut row)?;
                    for (transition, next) in row.with_states() {
                        let labels = self.player.model.labels();
                        let mass = mass.times(&(self.chance)(labels, transition.label));
                        let gained = labels.with_rewards_of(gained, transition.label);
                        self.leave(gained, transition.sink, next, &mass)?;
                    }
                    *self.row = row;
                }
                _ => self.leave(gained, template, &state, &mass)?,
            }
        }
        Ok(())
    }

    fn leave(&mut self, gained: Label, sink: Node, state: &[Word], mass: &W) -> Result<()> {
        let gained = self.player.play_on(gained, state)?;
        self.key.clear();
        self.key.extend([gained.number(), if state.is_empty() { sink } else { FIRST }.index() as Word]);
        self.key.extend_from_slice(&self.player.state);
        let exit = self.exits.intern(&self.key).index();
        self.leaving.resize(self.exits.len(), (gained, W::ZERO));
        self.leaving[exit].1.add(mass);
        self.products += 1;
        Ok(())
    }
}

impl Model for Played<'_> {
    fn locations(&self) -> &[Location] {
        &self.locations
    }

    fn outputs(&self) -> &[Output] {
        self.player.model.outputs()
    }

    fn labels(&mut self) -> &mut Labels {
        self.player.model.labels()
    }

    fn start(&mut self) -> Vec<Word> {
        self.player.model.start()
    }

    fn step(&mut self, state: &[Word], transitions: &mut Transitions) -> Result<()> {
        let work = self.work;
        self.row.clear();
        self.player.model.step(state, &mut self.row)?;
        // Only a policy that was found region by region is of a game that is too large to be played state by state.
        if !self.player.policy.regions.all.is_empty()
            && !work.settings.explain
            && let Some(visit) = self.regions.enter(state, &self.row, self.player.model, work)?
        {
            self.reservation.set(self.regions.bytes())?;
            let cost = |products: usize| products as f64 * crate::work::product_cost(1, 1);
            if !work.wants_floats() && work.fractions.covers(cost(visit.plan.order.len())) {
                let products =
                    self.pass::<Number>(&visit, |labels, label| labels.chance(label).clone(), transitions)?;
                work.fractions.spend(cost(products));
            } else {
                self.pass::<Ball>(&visit, Labels::rounded, transitions)?;
            }
            return Ok(());
        }
        for (transition, next) in self.row.with_states() {
            if self.player.is_choice(next) {
                let label = self.player.play_on(transition.label, next)?;
                transitions.lead(label, FIRST, &self.player.state);
            } else {
                transitions.lead(transition.label, transition.sink, next);
            }
        }
        Ok(())
    }

    fn outcome(&self, state: &[Word]) -> Option<Value> {
        self.player.model.outcome(state)
    }

    fn variables(&self, state: &[Word]) -> Vec<(String, Value)> {
        self.player.model.variables(state)
    }
}
