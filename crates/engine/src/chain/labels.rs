//! What a step carries: its chance and what it adds to counters. Steps share labels, so an edge is two words.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::dice::Odds;
use oddsmith_core::{Ball, Number, Rational};

/// A chance with counter gains, by its number in [`Labels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(pub(super) u32);

impl Label {
    /// Chance 1 and no gains.
    pub const CERTAIN: Label = Label(0);

    /// The label of outcome `index`, from the label that [`Labels::branch`] gave.
    #[inline]
    pub fn nth(self, index: usize) -> Label {
        Label(self.0 + index as u32)
    }

    /// A number that tells labels apart, for a model's own tables.
    #[inline]
    pub fn number(self) -> u32 {
        self.0
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A roll that goes straight into counters, by its number in [`Labels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Addend(u32);

/// What one step adds to one counter: a fixed amount, and multiples of independent rolls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Reward {
    pub counter: usize,
    pub amount: Rational,
    pub rolls: Vec<(Addend, Rational)>,
}

struct Entry {
    chance: Number,
    rounded: Ball,
    /// A position in `Labels::gains`.
    gains: u32,
}

/// Every label that a model has used.
pub struct Labels {
    entries: Vec<Entry>,
    gains: Vec<Rc<[Reward]>>,
    gain_numbers: FxHashMap<Rc<[Reward]>, u32>,
    addends: Vec<(Rc<Odds>, [Number; 2])>,
    sums: FxHashMap<Box<[Label]>, Label>,
    bytes: usize,
}

impl Default for Labels {
    fn default() -> Self {
        Self {
            entries: vec![Entry { chance: Number::ONE, rounded: Ball::ONE, gains: 0 }],
            gains: vec![Rc::new([])],
            gain_numbers: FxHashMap::default(),
            addends: Vec::new(),
            sums: FxHashMap::default(),
            bytes: 0,
        }
    }
}

impl Labels {
    fn push(&mut self, chance: Number, gains: u32) -> Label {
        // The solvers keep their own copies.
        self.bytes += 4 * chance.bytes();
        self.entries.push(Entry { rounded: chance.to_ball(), chance, gains });
        Label(self.entries.len() as u32 - 1)
    }

    /// Labels for `label` followed by each of `chances`; see [`Label::nth`].
    pub fn branch<'a>(&mut self, label: Label, chances: impl IntoIterator<Item = &'a Number>) -> Label {
        let first = Label(self.entries.len() as u32);
        for chance in chances {
            let before = &self.entries[label.index()];
            self.push(before.chance.times(chance), before.gains);
        }
        first
    }

    /// Registers a roll of numbers for [`Self::gain_roll`].
    pub fn addend(&mut self, roll: Rc<Odds>) -> Addend {
        let moments = roll.moments();
        self.addends.push((roll, moments));
        Addend(self.addends.len() as u32 - 1)
    }

    /// `label`, also adding `amount` to a counter.
    pub fn gain(&mut self, label: Label, counter: usize, amount: &Rational) -> Label {
        self.changed(label, counter, |gain| gain.amount = &gain.amount + amount)
    }

    /// `label`, also adding `factor` times a fresh roll to a counter.
    pub fn gain_roll(&mut self, label: Label, counter: usize, roll: Addend, factor: &Rational) -> Label {
        self.changed(label, counter, |gain| gain.rolls.push((roll, factor.clone())))
    }

    fn changed(&mut self, label: Label, counter: usize, change: impl FnOnce(&mut Reward)) -> Label {
        let mut gains = self.gains(label).to_vec();
        let at = gains.binary_search_by_key(&counter, |gain| gain.counter).unwrap_or_else(|at| {
            gains.insert(at, Reward { counter, amount: Rational::ZERO, rolls: Vec::new() });
            at
        });
        change(&mut gains[at]);
        gains.retain(|gain| !gain.amount.is_zero() || !gain.rolls.is_empty());
        let number = match self.gain_numbers.get(&gains[..]) {
            _ if gains.is_empty() => 0,
            Some(&number) => number,
            None => {
                let (gains, number): (Rc<[Reward]>, _) = (gains.into(), self.gains.len() as u32);
                self.bytes += 64 + gains.iter().map(|gain| 256 + 32 * gain.rolls.len()).sum::<usize>();
                self.gains.push(gains.clone());
                self.gain_numbers.insert(gains, number);
                number
            }
        };
        self.push(self.chance(label).clone(), number)
    }

    /// One label for several with the same gains.
    pub(super) fn sum(&mut self, labels: &[Label]) -> Label {
        if let Some(&sum) = self.sums.get(labels) {
            return sum;
        }
        let chance: Number = labels.iter().map(|&label| self.chance(label)).sum();
        let sum = self.push(chance.tidied(), self.gains_number(labels[0]));
        self.bytes += 48 + 4 * labels.len();
        self.sums.insert(labels.into(), sum);
        sum
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn chance(&self, label: Label) -> &Number {
        &self.entries[label.index()].chance
    }

    #[inline]
    pub(super) fn rounded(&self, label: Label) -> Ball {
        self.entries[label.index()].rounded
    }

    /// Equal for labels with equal gains, and 0 for none.
    #[inline]
    pub(super) fn gains_number(&self, label: Label) -> u32 {
        self.entries[label.index()].gains
    }

    #[inline]
    pub(super) fn gains(&self, label: Label) -> &[Reward] {
        &self.gains[self.gains_number(label) as usize]
    }

    #[inline]
    pub(super) fn gain_of(&self, label: Label, counter: usize) -> Option<&Reward> {
        self.gains(label).iter().find(|gain| gain.counter == counter)
    }

    pub(super) fn roll(&self, addend: Addend) -> &Odds {
        &self.addends[addend.0 as usize].0
    }

    /// The mean and the mean square of a gain.
    pub(super) fn moments(&self, gain: &Reward) -> [Number; 2] {
        let mut mean = Number::from(&gain.amount);
        let mut square = mean.times(&mean);
        for (addend, factor) in &gain.rolls {
            let ([roll, roll_square], factor) = (&self.addends[addend.0 as usize].1, Number::from(factor));
            let added = roll.times(&factor);
            square.add_product(&mean.plus(&mean), &added);
            square.add_product(roll_square, &factor.times(&factor));
            mean.add(&added);
        }
        [mean.tidied(), square.tidied()]
    }

    /// The memory that the labels take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
