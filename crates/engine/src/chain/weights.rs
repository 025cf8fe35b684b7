//! The chances and rewards of the labels, in the kind of number that a chain is solved in.

use super::labels::{Label, Labels};
use crate::linear::Scalar;

type Rewards<W> = Box<[(usize, [W; 2])]>;

/// The labels in one kind of number.
pub(super) struct Weights<W> {
    chances: Vec<W>,
    /// For each label with rewards: the counter, and the label's chance times the reward's mean and mean square.
    rewards: Vec<Rewards<W>>,
}

impl<W> Default for Weights<W> {
    fn default() -> Self {
        Self { chances: Vec::new(), rewards: Vec::new() }
    }
}

impl<W: Scalar> Weights<W> {
    /// Takes in the labels that are new since the last call.
    pub fn extend(&mut self, labels: &Labels, with_rewards: bool) {
        for label in (self.chances.len() as u32..labels.len() as u32).map(Label) {
            let chance = W::from_number(labels.chance(label));
            let rewards = labels.rewards(label).iter().filter(|_| with_rewards).map(|reward| {
                (reward.counter, labels.moments(reward).map(|moment| W::from_number(&moment).times(&chance)))
            });
            self.rewards.push(rewards.collect());
            self.chances.push(chance);
        }
    }

    #[inline]
    pub fn chance(&self, label: Label) -> &W {
        &self.chances[label.index()]
    }

    /// Each counter that the label adds to, with what [`Self::reward`] gives.
    #[inline]
    pub fn rewards(&self, label: Label) -> &[(usize, [W; 2])] {
        &self.rewards[label.index()]
    }

    /// The label's chance times the mean and the mean square of what it adds to `counter`.
    #[inline]
    pub fn reward(&self, label: Label, counter: usize) -> Option<&[W; 2]> {
        self.rewards[label.index()].iter().find(|(which, _)| *which == counter).map(|(_, reward)| reward)
    }
}
