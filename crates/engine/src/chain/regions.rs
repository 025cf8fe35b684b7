//! Looks for regions behind the locations of a game, and uses each for as long as it saves work.

use std::collections::BTreeSet;

use oddsmith_core::{Count, Result};

use super::model::{Carried, Mdp};
use super::region::{Region, Visit};
use super::states::Word;
use super::transitions::Transitions;
use crate::Work;

/// The regions of one model.
pub(super) struct Regions {
    leaves_on_reward: bool,
    pub all: Vec<Region>,
    /// By location: how many of its states were seen, and the region that is in use from there.
    heads: Vec<(usize, Option<usize>)>,
    /// The transitions that were followed without a region, and in search of regions that were then not used.
    followed: usize,
    wasted: usize,
}

impl Regions {
    pub fn new(leaves_on_reward: bool, model: &dyn Mdp) -> Self {
        let heads = vec![(0, None); model.locations().len()];
        Self { leaves_on_reward, all: Vec::new(), heads, followed: 0, wasted: 0 }
    }

    /// The visit of a region that starts with `head`, whose transitions are `row`, if there is one.
    #[inline]
    pub fn enter(
        &mut self,
        head: &[Word],
        row: &Transitions,
        model: &mut dyn Mdp,
        work: &Work,
    ) -> Result<Option<Visit>> {
        self.followed += row.len();
        self.heads[head[0] as usize].0 += 1;
        let (seen, region) = self.heads[head[0] as usize];
        // A search costs more than it saves unless there are many frames, and the first may be unlike the rest.
        let is_due =
            seen >= work.budget.tuning().many_frames && seen.is_power_of_two() && seen.ilog2() % 2 == 0;
        match region {
            Some(region) => self.visit(region, head, row, model, work),
            None if is_due && self.room() > 0 => self.search(head, row, model, work),
            None => Ok(None),
        }
    }

    /// The transitions that may yet be followed in vain.
    fn room(&self) -> usize {
        (250_000 + self.followed / 64).saturating_sub(self.wasted)
    }

    fn visit(
        &mut self,
        number: usize,
        head: &[Word],
        row: &Transitions,
        model: &mut dyn Mdp,
        work: &Work,
    ) -> Result<Option<Visit>> {
        let room = self.room();
        let region = &mut self.all[number];
        let visit = region.visit(number, row, room, model)?;
        if visit.is_none() || !region.pays() {
            self.heads[head[0] as usize].1 = None;
            self.wasted += region.effort();
        }
        work.budget.count(Count::RegionVisits, usize::from(visit.is_some()));
        Ok(visit)
    }

    /// Starts with a frame of all the words that the head's next states agree in, and drops those that are read early.
    #[cold]
    fn search(
        &mut self,
        head: &[Word],
        row: &Transitions,
        model: &mut dyn Mdp,
        work: &Work,
    ) -> Result<Option<Visit>> {
        let mut traced = Transitions::new(row.options_have_rewards);
        let Some(Carried { origins, .. }) =
            model.follow_frame(head, &Vec::from_iter(1..head.len()), false, &mut traced)?
        else {
            return Ok(None);
        };
        self.wasted += traced.len();
        let sources = sources(&traced, &origins);
        let mut frame = Vec::from_iter(BTreeSet::from_iter(sources.iter().flatten().copied()));
        while !frame.is_empty() {
            let mut region = Region::new(head[0], frame.len(), self.leaves_on_reward);
            let blank = |source: &Option<Source>| frame.iter().position(|&own| Some(own) == *source);
            region.edges_of(&traced, &Vec::from_iter(sources.iter().map(blank)), false, model);
            let is_whole = region.visit(0, row, self.room(), model)?.is_some();
            let read = Vec::from_iter(region.first_read.iter().map(|&at| frame[at]));
            // A word that the head sets anew, such as the count of rerolls, has few values and need not be in the frame.
            let reads_own = read.iter().any(|source| matches!(source, Source::Set(_)));
            if is_whole && !reads_own && region.is_larger_than(work.budget.tuning().large_region) {
                region.forget_visits();
                self.heads[head[0] as usize].1 = Some(self.all.len());
                self.all.push(region);
                return self.visit(self.all.len() - 1, head, row, model, work);
            }
            self.wasted += region.effort();
            if !is_whole || read.is_empty() {
                break;
            }
            frame.retain(|source| {
                !read.contains(source) || (reads_own && matches!(source, Source::Copied(_)))
            });
        }
        Ok(None)
    }

    pub fn bytes(&self) -> usize {
        self.all.iter().map(Region::bytes).sum()
    }
}

/// Where a word of a frame comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// It is a copy of the head's word at this position.
    Copied(usize),
    /// The head puts the same at this position of each of its next states.
    Set(usize),
}

/// For each word of a row's next states, how it could be part of a frame.
fn sources(row: &Transitions, origins: &[usize]) -> Vec<Option<Source>> {
    let states = || row.with_states().map(|(_, state)| state).filter(|state| !state.is_empty());
    let Some(first) = states().next() else { return Vec::new() };
    let is_set = |at: usize| at > 0 && states().all(|state| state[0] != first[0] || state[at] == first[at]);
    let is_set = Vec::from_iter((0..first.len()).map(is_set));
    let positions = states().flat_map(|state| (0..state.len()).map(move |at| (state[0], at)));
    let source = |((location, at), &origin): ((Word, usize), &usize)| match origin {
        0 => (location == first[0] && is_set[at]).then_some(Source::Set(at)),
        _ => Some(Source::Copied(origin)),
    };
    positions.zip(origins).map(source).collect()
}
