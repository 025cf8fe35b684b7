//! What a step carries: its chance and what it adds to counters. Steps share labels, so an edge is two words.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::dice::Odds;
use oddsmith_core::numbers::Denominator;
use oddsmith_core::{Ball, Fraction, Number, Rational, Real, Value};

/// A chance with counter rewards, by its number in [`Labels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(pub(super) u32);

impl Label {
    /// Chance 1 and no rewards.
    pub const CERTAIN: Label = Label(0);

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
    /// A position in `Labels::rewards`.
    rewards: u32,
}

/// Every label that a model has used.
pub struct Labels {
    entries: Vec<Entry>,
    rewards: Vec<Rc<[Reward]>>,
    reward_numbers: FxHashMap<Rc<[Reward]>, u32>,
    addends: Vec<(Rc<Odds>, [Number; 2])>,
    reals: FxHashMap<Real, Addend>,
    sums: FxHashMap<Box<[Label]>, Label>,
    /// By the rounded chance and the rewards. Equal labels are one, so that what is worked out for one is found again.
    known: FxHashMap<(u64, u32), Label>,
    shares: FxHashMap<(Label, u128, u128), Label>,
    /// By a label and the number of the rewards that are added to it.
    joined: FxHashMap<(Label, u32), Label>,
    bytes: usize,
}

impl Default for Labels {
    fn default() -> Self {
        Self {
            entries: vec![Entry { chance: Number::ONE, rounded: Ball::ONE, rewards: 0 }],
            rewards: vec![Rc::new([])],
            reward_numbers: FxHashMap::default(),
            addends: Vec::new(),
            reals: FxHashMap::default(),
            sums: FxHashMap::default(),
            known: FxHashMap::from_iter([((1f64.to_bits(), 0), Label::CERTAIN)]),
            shares: FxHashMap::default(),
            joined: FxHashMap::default(),
            bytes: 0,
        }
    }
}

impl Labels {
    fn push(&mut self, chance: Number, rewards: u32) -> Label {
        let (rounded, new) = (chance.to_ball(), Label(self.entries.len() as u32));
        let known = *self.known.entry((rounded.to_f64().to_bits(), rewards)).or_insert(new);
        let is_same = |entry: &Entry| match (entry.chance.fraction(), chance.fraction()) {
            (Some(a), Some(b)) => a.top == b.top && a.bottom == b.bottom,
            (a, b) => a.is_none() && b.is_none() && entry.rounded == rounded,
        };
        if self.entries.get(known.index()).is_some_and(is_same) {
            return known;
        }
        // The solvers keep their own copies.
        self.bytes += 32 + 4 * chance.bytes();
        self.entries.push(Entry { rounded, chance, rewards });
        new
    }

    /// `label`, followed by a step with this chance.
    pub fn times(&mut self, label: Label, chance: &Number) -> Label {
        self.push(self.chance(label).times(chance), self.rewards_number(label))
    }

    /// `label`, followed by a step that so many `ways` of `all` take.
    #[inline]
    pub fn share(&mut self, label: Label, ways: u128, all: u128) -> Label {
        if let Some(&known) = self.shares.get(&(label, ways, all)) {
            return known;
        }
        let share = self.times(label, &Number::Exact(Fraction::new(ways, Denominator::of(all.into()))));
        self.bytes += 128;
        *self.shares.entry((label, ways, all)).or_insert(share)
    }

    /// One label for so many copies of each of several with the same rewards.
    pub(super) fn total(&mut self, copies: &[(Label, i64)]) -> Label {
        let mut chance = Number::ZERO;
        copies.iter().for_each(|&(label, count)| chance.add_product(self.chance(label), &count.into()));
        self.push(chance, self.rewards_number(copies[0].0))
    }

    /// Registers a roll of numbers for [`Self::reward_roll`].
    pub fn addend(&mut self, roll: Rc<Odds>) -> Addend {
        let moments = roll.moments();
        self.addends.push((roll, moments));
        Addend(self.addends.len() as u32 - 1)
    }

    /// `label`, also adding `amount` to a counter.
    pub fn reward(&mut self, label: Label, counter: usize, amount: &Rational) -> Label {
        self.changed(label, counter, |reward| reward.amount = &reward.amount + amount)
    }

    /// `label`, also adding a real to a counter. Such a counter has a mean, but its totals cannot be listed.
    pub fn reward_real(&mut self, label: Label, counter: usize, amount: &Real) -> Label {
        let roll = *self.reals.entry(amount.clone()).or_insert_with(|| {
            let number = Number::Approximate(amount.to_ball());
            let moments = [number.clone(), number.times(&number)];
            self.addends.push((Rc::new(Odds::certain(Value::Real(amount.clone()))), moments));
            self.bytes += 600;
            Addend(self.addends.len() as u32 - 1)
        });
        self.reward_roll(label, counter, roll, &Rational::ONE)
    }

    /// `label`, also adding `factor` times a fresh roll to a counter.
    pub fn reward_roll(&mut self, label: Label, counter: usize, roll: Addend, factor: &Rational) -> Label {
        self.changed(label, counter, |reward| reward.rolls.push((roll, factor.clone())))
    }

    /// `label`, also adding what `other` does.
    #[inline]
    pub(super) fn with_rewards_of(&mut self, label: Label, other: Label) -> Label {
        let number = self.rewards_number(other);
        if number == 0 {
            return label;
        }
        if let Some(&known) = self.joined.get(&(label, number)) {
            return known;
        }
        let joined = self.rewards[number as usize].clone().iter().fold(label, |label, added| {
            self.changed(label, added.counter, |reward| {
                reward.amount = &reward.amount + &added.amount;
                reward.rolls.extend_from_slice(&added.rolls);
            })
        });
        self.bytes += 32;
        *self.joined.entry((label, number)).or_insert(joined)
    }

    fn changed(&mut self, label: Label, counter: usize, change: impl FnOnce(&mut Reward)) -> Label {
        let mut rewards = self.rewards(label).to_vec();
        let at = rewards.binary_search_by_key(&counter, |reward| reward.counter).unwrap_or_else(|at| {
            rewards.insert(at, Reward { counter, amount: Rational::ZERO, rolls: Vec::new() });
            at
        });
        change(&mut rewards[at]);
        rewards.retain(|reward| !reward.amount.is_zero() || !reward.rolls.is_empty());
        let number = match self.reward_numbers.get(&rewards[..]) {
            _ if rewards.is_empty() => 0,
            Some(&number) => number,
            None => {
                let (rewards, number): (Rc<[Reward]>, _) = (rewards.into(), self.rewards.len() as u32);
                self.bytes += 64 + rewards.iter().map(|reward| 256 + 32 * reward.rolls.len()).sum::<usize>();
                self.rewards.push(rewards.clone());
                self.reward_numbers.insert(rewards, number);
                number
            }
        };
        self.push(self.chance(label).clone(), number)
    }

    /// One label for several with the same rewards.
    pub fn sum(&mut self, labels: &[Label]) -> Label {
        if let Some(&sum) = self.sums.get(labels) {
            return sum;
        }
        let chance: Number = labels.iter().map(|&label| self.chance(label)).sum();
        let sum = self.push(chance.tidied(), self.rewards_number(labels[0]));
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

    /// Equal for labels with equal rewards, and 0 for none.
    #[inline]
    pub fn rewards_number(&self, label: Label) -> u32 {
        self.entries[label.index()].rewards
    }

    #[inline]
    pub(super) fn rewards(&self, label: Label) -> &[Reward] {
        &self.rewards[self.rewards_number(label) as usize]
    }

    #[inline]
    pub(super) fn reward_of(&self, label: Label, counter: usize) -> Option<&Reward> {
        self.rewards(label).iter().find(|reward| reward.counter == counter)
    }

    pub(super) fn roll(&self, addend: Addend) -> &Odds {
        &self.addends[addend.0 as usize].0
    }

    /// The mean and the mean square of a reward.
    pub(super) fn moments(&self, reward: &Reward) -> [Number; 2] {
        let mut mean = Number::from(&reward.amount);
        let mut square = mean.times(&mean);
        for (addend, factor) in &reward.rolls {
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
