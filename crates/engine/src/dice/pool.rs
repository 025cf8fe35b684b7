//! Pools and hands: their faces, and the weight of each count of a face.

use super::keep::{binomials, powers};
use super::odds::{Odds, Tail};
use super::series::{Series, common_bottom};
use super::stream::Stream;
use crate::Work;
use oddsmith_core::{Diagnostic, Fraction, Number, Rational, Result, Value};

/// Dice that were rolled together, or cards that were drawn together.
#[derive(Clone, Debug)]
pub struct Pool {
    /// Highest first.
    pub(super) faces: Vec<Face>,
    /// How many dice there are of each kind. Explosions and joined pools bring more than one kind.
    pub(super) dice: Vec<u64>,
    /// The die, where there is just one and it has a tail.
    pub(super) endless: Option<Odds>,
    /// The chance that some die shows a value beyond its faces.
    unlisted: Number,
    /// For each kind that is drawn from what other hands left of a deck.
    pub(super) follows: Vec<Option<Follows>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Follows {
    /// The kind of the first hand from the same deck.
    pub first: usize,
    /// The cards in all the earlier hands.
    pub taken: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Face {
    pub value: Value,
    pub kind: usize,
    pub supply: Supply,
}

#[derive(Clone, Debug)]
pub(super) enum Supply {
    Chance(Number),
    Cards(u64),
}

impl Pool {
    /// `n` independent rolls.
    pub fn rolled(n: u64, die: &Odds) -> Self {
        // One denominator for all faces keeps every later sum free of scaling.
        let bottom = common_bottom(die.outcomes.iter().map(|(_, chance)| chance));
        let faces = die.outcomes.iter().rev().map(|(value, chance)| {
            let chance = match chance.fraction().zip(bottom.as_ref()) {
                Some((chance, bottom)) => {
                    Number::Exact(Fraction::new(chance.top_over(bottom), bottom.clone()))
                }
                None => chance.clone(),
            };
            Face { value: value.clone(), kind: 0, supply: Supply::Chance(chance) }
        });
        let endless = die.tail.as_ref().map(|_| die.clone());
        let unlisted = endless.as_ref().map_or(Number::ZERO, |die| die.any_unlisted(n));
        Self { faces: faces.collect(), dice: vec![n], endless, unlisted, follows: vec![None] }
    }

    /// `n` items of `deck`, without replacement.
    pub fn drawn(n: u64, deck: &[Value]) -> Result<Self> {
        if n > deck.len() as u64 {
            return Err(too_few_cards(n, deck.len() as u64));
        }
        let mut deck = deck.to_vec();
        deck.sort_by(|a, b| b.cmp(a));
        let face = |same: &[Value]| Face {
            value: same[0].clone(),
            kind: 0,
            supply: Supply::Cards(same.len() as u64),
        };
        Ok(Self {
            faces: deck.chunk_by(|a, b| a == b).map(face).collect(),
            dice: vec![n],
            endless: None,
            unlisted: Number::ZERO,
            follows: vec![None],
        })
    }

    /// `n` cards of those that this hand leaves. Both are to be [joined](Self::joined), this one at position `kind`.
    pub fn next_hand(&self, kind: usize, n: u64) -> Result<Self> {
        let before = self.follows[0].unwrap_or(Follows { first: kind, taken: 0 });
        let follows = Follows { taken: before.taken + self.size(), ..before };
        let left = self.cards(0) - follows.taken;
        if n > left {
            return Err(too_few_cards(n, left));
        }
        Ok(Self { dice: vec![n], follows: vec![Some(follows)], ..self.clone() })
    }

    /// The size of the whole deck of one kind, which is 0 for dice.
    fn cards(&self, kind: usize) -> u64 {
        let copies = |face: &Face| if let Supply::Cards(copies) = face.supply { copies } else { 0 };
        self.faces.iter().filter(|face| face.kind == kind).map(copies).sum()
    }

    /// Dice of two kinds that share no face. The weights of a kind need not add up to 1.
    pub(super) fn mixed(dice: [u64; 2], kinds: [&Series; 2]) -> Self {
        let mut faces = Vec::new();
        for (kind, series) in kinds.into_iter().enumerate() {
            let face = |(value, p): &(Rational, Number)| Face {
                value: value.clone().into(),
                kind,
                supply: Supply::Chance(p.clone()),
            };
            faces.extend(series.0.iter().map(face));
        }
        faces.sort_by(|a, b| b.value.cmp(&a.value));
        Self { faces, dice: dice.into(), endless: None, unlisted: Number::ZERO, follows: vec![None; 2] }
    }

    /// Independent pools as one, and the list of each.
    pub fn joined(pools: Vec<Pool>) -> (Self, Vec<Stream>) {
        let (mut all, mut lists) = (None::<Pool>, Vec::new());
        for (kind, mut pool) in pools.into_iter().enumerate() {
            lists.push(Stream::dice(kind..kind + 1, pool.values().cloned().collect(), pool.size()));
            if let Some(before) = all {
                pool.faces.iter_mut().for_each(|face| face.kind = kind);
                let unlisted =
                    before.unlisted.plus(&pool.unlisted.times(&Number::ONE.minus(&before.unlisted)));
                pool = Self {
                    faces: [before.faces, pool.faces].concat(),
                    dice: [before.dice, pool.dice].concat(),
                    endless: None,
                    unlisted,
                    follows: [before.follows, pool.follows].concat(),
                };
                pool.faces.sort_by(|a, b| b.value.cmp(&a.value));
            }
            all = Some(pool);
        }
        (all.expect("there is at least one pool"), lists)
    }

    /// The list of all its dice, from the highest.
    pub fn list(&self) -> Stream {
        Stream::dice(0..self.dice.len(), self.values().cloned().collect(), self.size())
    }

    /// About how many different hands a pool of one kind has, and no fewer.
    pub fn hands(&self) -> f64 {
        let (faces, n) = (self.faces.len() as f64, self.size() as f64);
        let cards = self
            .faces
            .iter()
            .map(|face| if let Supply::Cards(copies) = face.supply { copies as f64 } else { f64::INFINITY });
        // Sets of n among c cards are as many as multisets of n among c - n + 1 faces.
        super::multisets(n, faces)
            .min(super::multisets(n, cards.clone().sum::<f64>() - n + 1.0))
            .min(cards.map(|copies| copies + 1.0).product())
    }

    /// Adds what to try to the refusal of a pool.
    pub fn too_many_hands(refusal: Diagnostic) -> Diagnostic {
        refusal
        .hint("take it one face at a time, which never lists the hands: `for face, count in faces(…) { … }`")
        .hint("or draw only what matters of each card, such as its suit")
        .offer_set("to estimate the answer", "simulate", "100000")
    }

    /// Each face with a whole weight, and whether a die may show it again. `None` if there are no such weights.
    pub fn whole_weights(&self) -> Option<(Vec<(&Value, u64)>, bool)> {
        let weight = |face: &Face| match &face.supply {
            Supply::Cards(copies) => Some(*copies),
            Supply::Chance(chance) => {
                u64::try_from(&chance.fraction().filter(|_| self.unlisted.is_zero())?.top).ok()
            }
        };
        let faces =
            self.faces.iter().map(|face| Some((&face.value, weight(face)?))).collect::<Option<_>>()?;
        Some((faces, matches!(self.faces.first()?.supply, Supply::Chance(_))))
    }

    /// What turns the weights of a hand into its chance: for cards, one over the number of deals.
    pub(super) fn unit(&self) -> Number {
        let deals = |kind: usize| {
            let left = self.cards(kind) - self.follows[kind].map_or(0, |follows| follows.taken);
            binomials(left, self.dice[kind]).get(self.dice[kind] as usize).cloned()
        };
        let drawn = (0..self.dice.len()).filter(|&kind| self.cards(kind) > 0);
        drawn.filter_map(deals).fold(Number::ONE, |unit, deals| unit.over(&deals))
    }

    pub fn size(&self) -> u64 {
        self.dice.iter().sum()
    }

    /// The values that a die may show, highest first.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.faces.iter().map(|face| &face.value)
    }

    pub(super) fn tail(&self) -> Option<Tail> {
        Tail::unknown(self.unlisted.clone())
    }

    /// The list of [`Self::values`], except for the chance that some die shows a value beyond them.
    pub fn listed_values(&self) -> Result<Odds> {
        let tail = self.tail();
        let listed = tail.as_ref().map_or(Number::ONE, |_| self.ways_from(0, 0, self.size()));
        Ok(Odds { outcomes: vec![(Value::list(self.values().cloned().collect())?, listed)], tail })
    }

    /// How many of `left` dice show `value`, when all of them show that or less.
    pub fn showing(&self, value: &Value, left: u64, work: &Work) -> Result<Odds> {
        let Ok(at) = self.faces.binary_search_by(|face| value.cmp(&face.value)) else {
            return Ok(Odds::certain(0.into()));
        };
        work.budget.foresee("this pool", left as f64 * (200.0 + left as f64))?;
        let (ways, all) = (self.faces[at].ways(left, left), self.ways_from(at, 0, left).inverse());
        let chance = |(count, ways): (usize, &Number)| {
            let rest = self.ways_from(at + 1, 0, left - count as u64);
            ((count as i64).into(), ways.times(&rest).times(&all).tidied())
        };
        Ok(Odds::new(ways.iter().enumerate().map(chance).collect()))
    }

    /// Weights for how many of `left` dice show `value`. They do not add up to 1, but their product over all the
    /// faces is the chance of the hand. All share one denominator, which [`Self::showing`] cannot offer.
    pub fn weights(&self, value: &Value, left: u64, work: &Work) -> Result<Odds> {
        let Ok(at) = self.faces.binary_search_by(|face| value.cmp(&face.value)) else {
            return Ok(Odds::certain(0.into()));
        };
        work.budget.foresee("this pool", left as f64 * (200.0 + left as f64))?;
        let unit = if at == 0 { self.ways_from(0, 0, left).inverse() } else { Number::ONE };
        let counts = (0..).zip(self.faces[at].ways(left, left));
        let possible = counts.filter(|(count, _)| !self.ways_from(at + 1, 0, left - *count as u64).is_zero());
        Ok(Odds::new(
            possible.map(|(count, ways): (i64, Number)| (count.into(), ways.times(&unit))).collect(),
        ))
    }

    /// The weight of `left` dice of one kind all showing faces from `from` on.
    pub(super) fn ways_from(&self, from: usize, kind: usize, left: u64) -> Number {
        Face::ways_of(&self.faces[from..], kind, left)
    }
}

impl Face {
    /// The weight of `left` dice of one kind all showing some of these faces.
    pub fn ways_of<'f>(faces: impl IntoIterator<Item = &'f Face>, kind: usize, left: u64) -> Number {
        let (mut chance, mut cards) = (Number::ZERO, None);
        for face in faces.into_iter().filter(|face| face.kind == kind) {
            match &face.supply {
                Supply::Chance(p) => chance.add(p),
                Supply::Cards(copies) => *cards.get_or_insert(0) += copies,
            }
        }
        match cards {
            Some(cards) => binomials(cards, left).get(left as usize).cloned().unwrap_or(Number::ZERO),
            None => chance.pow(left),
        }
    }
    /// The weight of each count of this face from 0 to `most`, among `left` dice.
    pub fn ways(&self, left: u64, most: u64) -> Vec<Number> {
        match &self.supply {
            Supply::Cards(copies) => binomials(*copies, most),
            Supply::Chance(chance) => {
                binomials(left, most).iter().zip(powers(chance, most)).map(|(a, b)| a.times(&b)).collect()
            }
        }
    }
}

fn too_few_cards(wanted: u64, cards: u64) -> Diagnostic {
    Diagnostic::error(format!("cannot draw {wanted} from a deck of {cards}"))
        .hint("draw `min(n, len(deck))`, or use `pool` to draw with replacement")
}
