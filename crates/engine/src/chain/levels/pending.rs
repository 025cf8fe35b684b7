//! The runs that wait at totals which are not listed yet.

use std::collections::BTreeMap;

use oddsmith_core::{Amount, Ball, Rational};

/// The runs at one total, by position. Only those from `low` up to `high` may be other than 0.
pub(super) struct Level<W> {
    pub chances: Vec<W>,
    pub low: usize,
    pub high: usize,
}

impl<W: Amount> Level<W> {
    #[inline(always)]
    pub fn add(&mut self, at: u32, a: &W, b: &W) {
        self.chances[at as usize].add_product(a, b);
        (self.low, self.high) = (self.low.min(at as usize), self.high.max(at as usize + 1));
    }

    pub fn occupied(&self) -> impl Iterator<Item = (usize, &W)> {
        (self.low..self.high).map(|at| (at, &self.chances[at])).filter(|(_, chance)| !chance.is_zero())
    }
}

pub(super) struct Pending<W> {
    positions: usize,
    levels: BTreeMap<Rational, Level<W>>,
    /// What entered the layer, kept sparse until its turn comes.
    seeds: BTreeMap<Rational, Vec<(u32, W)>>,
    spare: Vec<Level<W>>,
    /// The keys left in the present sweep, last first, and whether it goes up.
    sweep: Vec<Rational>,
    rising: bool,
}

impl<W: Amount> Pending<W> {
    pub fn new(positions: usize) -> Self {
        Self {
            positions,
            levels: BTreeMap::new(),
            seeds: BTreeMap::new(),
            spare: Vec::new(),
            sweep: Vec::new(),
            rising: false,
        }
    }

    pub fn seed(&mut self, key: Rational, at: u32, chance: W) {
        self.seeds.entry(key).or_default().push((at, chance));
    }

    pub fn level(&mut self, key: Rational) -> &mut Level<W> {
        let empty = || Level { chances: vec![W::ZERO; self.positions], low: usize::MAX, high: 0 };
        self.levels.entry(key).or_insert_with(|| self.spare.pop().unwrap_or_else(empty))
    }

    /// Takes the lowest level; or, where totals move both ways, the next of a sweep to and fro.
    pub fn next(&mut self, to_and_fro: bool) -> Option<(Rational, Level<W>)> {
        if to_and_fro && self.sweep.is_empty() {
            self.sweep.extend(self.levels.keys().chain(self.seeds.keys()).cloned());
            self.rising = !self.rising;
            self.sweep.sort_by(|a, b| if self.rising { b.cmp(a) } else { a.cmp(b) });
            self.sweep.dedup();
        }
        let lowest = || self.levels.keys().next().into_iter().chain(self.seeds.keys().next()).min().cloned();
        let key = if to_and_fro { self.sweep.pop() } else { lowest() }?;
        let seeds = self.seeds.remove(&key).unwrap_or_default();
        let level = self.level(key.clone());
        seeds.iter().for_each(|(at, chance)| level.add(*at, chance, &W::ONE));
        self.levels.remove_entry(&key)
    }

    pub fn recycle(&mut self, mut level: Level<W>) {
        level.chances[level.low.min(level.high)..level.high].fill(W::ZERO);
        self.spare.push(Level { low: usize::MAX, high: 0, ..level });
    }

    fn all(&self) -> impl Iterator<Item = (&Rational, usize, &W)> {
        let levels = self
            .levels
            .iter()
            .flat_map(|(key, level)| level.occupied().map(move |(at, chance)| (key, at, chance)));
        let seeds = self
            .seeds
            .iter()
            .flat_map(|(key, seeds)| seeds.iter().map(move |(at, chance)| (key, *at as usize, chance)));
        levels.chain(seeds)
    }

    pub fn total(&self) -> Ball {
        let mut total = Ball::ZERO;
        self.all().for_each(|(.., chance)| total.add(&chance.to_ball()));
        total
    }

    /// Takes away all that waits before the first gap that is wider than `gap`, if its chance is at most `most`.
    pub fn take_stragglers(&mut self, gap: &Rational, most: Ball) -> Vec<(Rational, usize, W)> {
        let mut keys = Vec::from_iter(self.levels.keys().chain(self.seeds.keys()));
        keys.sort();
        let beyond = keys.windows(2).find(|pair| &(pair[1] - pair[0]) > gap).map(|pair| pair[1].clone());
        let Some(beyond) = beyond else { return Vec::new() };
        let mut total = Ball::ZERO;
        self.all().filter(|(key, ..)| **key < beyond).for_each(|(.., chance)| total.add(&chance.to_ball()));
        if total.log10() > most.log10() {
            return Vec::new();
        }
        let stragglers = self.rest().filter(|(key, ..)| *key < beyond).collect();
        (self.levels, self.seeds) = (self.levels.split_off(&beyond), self.seeds.split_off(&beyond));
        stragglers
    }

    /// Everything that still waits, as (key, position, chance).
    pub fn rest(&self) -> impl Iterator<Item = (Rational, usize, W)> {
        self.all().map(|(key, at, chance)| (key.clone(), at, chance.clone()))
    }

    /// About how many numbers wait.
    pub fn size(&self) -> usize {
        self.levels.len() * self.positions + self.seeds.len()
    }

    /// The memory in use, if a chance has this many words.
    pub fn bytes(&self, words: usize) -> usize {
        (self.levels.len() + self.spare.len()) * self.positions * (size_of::<W>() + 10 * words)
    }
}
