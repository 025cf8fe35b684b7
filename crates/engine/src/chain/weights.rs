//! The chances and gains of the labels, in the kind of number that a chain is solved in.

use super::labels::{Label, Labels};
use crate::linear::Scalar;

type Gains<W> = Box<[(usize, [W; 2])]>;

/// The labels in one kind of number.
pub(super) struct Weights<W> {
    chances: Vec<W>,
    /// For each label with gains: the counter, and the label's chance times the gain's mean and mean square.
    gains: Vec<Gains<W>>,
}

impl<W> Default for Weights<W> {
    fn default() -> Self {
        Self { chances: Vec::new(), gains: Vec::new() }
    }
}

impl<W: Scalar> Weights<W> {
    /// Takes in the labels that are new since the last call.
    pub fn extend(&mut self, labels: &Labels, with_gains: bool) {
        for label in (self.chances.len() as u32..labels.len() as u32).map(Label) {
            let chance = W::from_number(labels.chance(label));
            let gains = labels.gains(label).iter().filter(|_| with_gains).map(|gain| {
                (gain.counter, labels.moments(gain).map(|moment| W::from_number(&moment).times(&chance)))
            });
            self.gains.push(gains.collect());
            self.chances.push(chance);
        }
    }

    #[inline]
    pub fn chance(&self, label: Label) -> &W {
        &self.chances[label.index()]
    }

    /// Each counter that the label adds to, with what [`Self::gain`] gives.
    #[inline]
    pub fn gains(&self, label: Label) -> &[(usize, [W; 2])] {
        &self.gains[label.index()]
    }

    /// The label's chance times the mean and the mean square of what it adds to `counter`.
    #[inline]
    pub fn gain(&self, label: Label, counter: usize) -> Option<&[W; 2]> {
        self.gains[label.index()].iter().find(|(which, _)| *which == counter).map(|(_, gain)| gain)
    }
}
