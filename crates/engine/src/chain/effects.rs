//! What each transition of a layer adds to one counter.

use rustc_hash::FxHashMap;

use super::components::Components;
use super::graph::{Edge, Graph};
use super::labels::{Label, Labels};
use super::tally::Listing;
use crate::Work;
use crate::dice::series::Series;
use oddsmith_core::Result;

/// One counter in one explored layer.
pub(super) struct Lister<'a> {
    pub graph: &'a Graph,
    pub components: &'a Components,
    pub labels: &'a Labels,
    pub work: &'a Work,
    /// For each label that adds to the counter: what it adds, weighted by its chance.
    pub effects: FxHashMap<Label, Listing>,
}

impl<'a> Lister<'a> {
    pub fn new(
        graph: &'a Graph,
        components: &'a Components,
        labels: &'a Labels,
        counter: usize,
        work: &'a Work,
    ) -> Result<Self> {
        let mut effects = FxHashMap::default();
        for edge in graph.all_edges() {
            let Some(reward) =
                labels.reward_of(edge.label, counter).filter(|_| !effects.contains_key(&edge.label))
            else {
                continue;
            };
            let mut effect = Listing {
                listed: Series::single(reward.amount.clone(), labels.chance(edge.label).clone()),
                ..Listing::default()
            };
            for (addend, factor) in &reward.rolls {
                let roll = labels.roll(*addend);
                let mut rolled = Listing { listed: roll.series().stretched(factor), ..Listing::default() };
                roll.tail.iter().for_each(|tail| rolled.lose(&tail.chance, &tail.range.scaled(factor)));
                effect = followed_by(&effect, &rolled, work)?;
            }
            effects.insert(edge.label, effect);
        }
        Ok(Self { graph, components, labels, work, effects })
    }

    #[inline]
    pub fn effect(&self, edge: &Edge) -> Option<&Listing> {
        if self.labels.rewards_number(edge.label) == 0 { None } else { self.effects.get(&edge.label) }
    }
}

/// The listing of the sum of two independent totals.
pub(super) fn followed_by(first: &Listing, second: &Listing, work: &Work) -> Result<Listing> {
    let listed = first.listed.convolve(&second.listed, &work.listed_fractions, &work.budget)?;
    let mut sum = Listing { listed, ..Listing::default() };
    if let (Some(lost), Some(other)) = (&first.lost_range, second.range()) {
        sum.lose(&first.lost.times(&second.listed.total().plus(&second.lost)).tidied(), &lost.plus(&other));
    }
    if let (Some(lost), Some(other)) = (&second.lost_range, first.listed.range()) {
        sum.lose(&second.lost.times(&first.listed.total()).tidied(), &lost.plus(&other));
    }
    Ok(sum)
}
