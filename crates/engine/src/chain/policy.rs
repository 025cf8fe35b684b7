//! A policy: the option to take in each state of a choice.

use oddsmith_core::{Diagnostic, Number, Reservation, Result};
use rustc_hash::FxHashMap;

use super::model::{Location, Mdp};
use super::region::{Region, Visit};
use super::regions::Regions;
use super::space::StateSpace;
use super::states::{FIRST, Node, Word, bytes};
use super::transitions::Transitions;
use crate::Work;

/// In the place of an option, where no choice is known.
const NONE: u32 = u32::MAX;

pub struct Policy {
    /// The first is the start.
    pub(super) states: StateSpace,
    /// By state.
    options: Vec<u32>,
    /// Where the strategy is to be shown.
    runners_up: FxHashMap<Node, (usize, Number)>,
    pub(super) regions: Regions,
    /// By region.
    pages: Vec<Pages>,
    reservation: Reservation,
}

/// The choices within one region.
#[derive(Default)]
struct Pages {
    /// By template: where its option is on a page. Only the templates of choices have a place there.
    slots: Vec<u32>,
    width: usize,
    /// By frame. A page has each option plus 1, or 0 if that is not known, or [`LARGE`].
    pages: Vec<Vec<u8>>,
    large: FxHashMap<(usize, Node), usize>,
}

/// On a page, for an option that does not fit there.
const LARGE: u8 = u8::MAX;

/// The choices within one region for one frame.
pub(super) struct Page<'a> {
    all: &'a mut Pages,
    number: usize,
}

/// One state of a choice, for people to read.
pub struct Decision {
    pub state: Vec<Word>,
    /// The position of the chosen option among the state's ways on.
    pub option: usize,
    /// The best other option that surely ends, and what taking it once would cost.
    pub next_best: Option<(usize, Number)>,
    /// Whether best play can get there.
    pub is_played: bool,
}

impl Policy {
    pub(super) fn new(model: &mut dyn Mdp, work: &Work) -> Self {
        Self {
            states: StateSpace::new([&model.start()[..]], &work.budget),
            options: Vec::new(),
            runners_up: FxHashMap::default(),
            regions: Regions::new(false, model),
            pages: Vec::new(),
            reservation: work.budget.reserve("the situations of this game"),
        }
    }

    #[inline]
    pub(super) fn choose(&mut self, node: Node, option: usize, runner_up: Option<(usize, Number)>) {
        self.options.resize(self.states.len(), NONE);
        self.options[node] = option as u32;
        if let Some(runner_up) = runner_up {
            self.runners_up.insert(node, runner_up);
        }
    }

    pub(super) fn page(&mut self, visit: &Visit) -> (&Region, Page<'_>) {
        self.pages.resize_with(self.regions.all.len(), Pages::default);
        let (region, all) = (&self.regions.all[visit.region], &mut self.pages[visit.region]);
        all.slots.resize(region.len(), NONE);
        all.pages.resize(all.pages.len().max(visit.page + 1), Vec::new());
        all.pages[visit.page].resize(all.width, 0);
        (region, Page { all, number: visit.page })
    }

    /// Charges the budget, and gives the bytes that are taken.
    pub(super) fn account(&mut self) -> Result<usize> {
        self.states.make_room();
        let pages = self.pages.iter().map(|all| all.pages.len() * (24 + all.width) + 48 * all.large.len());
        let taken = self.states.bytes()
            + bytes(&self.options)
            + 128 * self.runners_up.len()
            + self.regions.bytes()
            + pages.sum::<usize>();
        self.reservation.set(if self.states.is_full() { usize::MAX } else { taken })?;
        Ok(taken)
    }

    /// The position of the option to take. `scratch` saves allocations.
    pub fn option(&self, state: &[Word], scratch: &mut Vec<Word>) -> Result<usize> {
        let within = |(region, pages): (&Region, &Pages)| {
            region.locate(state, scratch, |page, template| pages.option(page, template))
        };
        let found = self.regions.all.iter().zip(&self.pages).rev().find_map(within);
        found
            .or_else(|| self.option_at(self.states.find(state)?))
            .ok_or_else(|| Diagnostic::error("the strategy does not cover this situation"))
    }

    fn option_at(&self, node: Node) -> Option<usize> {
        self.options.get(node.index()).filter(|&&option| option != NONE).map(|&option| option as usize)
    }

    /// The choices that best play comes to within `most` transitions, and whether those are all. Where the strategy is
    /// to be shown, the others follow.
    pub fn decisions(&self, model: &mut dyn Mdp, most: usize, work: &Work) -> Result<(Vec<Decision>, bool)> {
        let mut played = StateSpace::new([self.states.get(FIRST)], &work.budget);
        let (mut row, mut edges, mut scratch) = (Transitions::new(true), Vec::new(), Vec::new());
        let (mut decisions, mut reservation) = (Vec::new(), work.budget.reserve("the strategy"));
        let decision = |state: &[Word], option, is_played| {
            let next_best = self.states.find(state).and_then(|node| self.runners_up.get(&node)).cloned();
            Decision { state: state.to_vec(), option, next_best, is_played }
        };
        let (mut node, mut followed) = (FIRST, 0);
        while node.index() < played.len() && followed <= most {
            let state = played.get(node);
            row.clear();
            match model.locations()[state[0] as usize] {
                Location::Output(_) => {}
                Location::Choice | Location::Opposed => {
                    let option = self.option(state, &mut scratch)?;
                    decisions.push(decision(state, option, true));
                    model.take(state, option, &mut row)?;
                }
                _ => model.step(state, &mut row)?,
            }
            edges.clear();
            played.look_up(&row, &mut edges);
            reservation.set(played.bytes() + decisions.len() * 200)?;
            followed += row.len();
            node = node.next();
        }
        for other in Node::all(FIRST.index()..self.states.len()).filter(|_| work.settings.strategy) {
            let state = self.states.get(other);
            let option = self.option_at(other).filter(|_| played.find(state).is_none());
            decisions.extend(option.map(|option| decision(state, option, false)));
        }
        Ok((decisions, node.index() == played.len()))
    }
}

impl Pages {
    fn option(&self, page: usize, template: Node) -> Option<usize> {
        match *self.pages.get(page)?.get(*self.slots.get(template.index())? as usize)? {
            LARGE => self.large.get(&(page, template)).copied(),
            stored => usize::from(stored).checked_sub(1),
        }
    }
}

impl Page<'_> {
    #[inline]
    pub fn choose(&mut self, template: Node, option: usize) {
        let Pages { slots, width, pages, large } = &mut *self.all;
        let (slot, page) = (&mut slots[template], &mut pages[self.number]);
        if *slot == NONE {
            *slot = *width as u32;
            *width += 1;
            page.push(0);
        }
        let stored = u8::try_from(option + 1).unwrap_or(LARGE);
        page[*slot as usize] = stored;
        if stored == LARGE {
            large.insert((self.number, template), option);
        }
    }
}
