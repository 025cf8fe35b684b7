//! The sorted rolls of a pool, one after another in AnyDice's order, each with its chance.

use oddsmith_core::{Number, Result};
use oddsmith_engine::Work;

use crate::tree::Slot;
use crate::value::Dice;

/// How much of a pool a function has asked about so far. Rolls that it cannot tell apart are run as one.
#[derive(Clone, Default)]
pub struct Glimpse {
    /// The parameter, and the depth of its call.
    pub slot: Slot,
    pub depth: usize,
    pub count: u64,
    /// The faces of its die, rising.
    pub faces: Vec<i64>,
    /// The positions in `faces` at which a comparison tells a face from the one below.
    pub cuts: Vec<usize>,
    /// How many of its first dice are read by position.
    pub leading: usize,
    /// The roll in hand: those first dice, or else for each die a face that compares alike.
    pub items: Vec<i64>,
}

impl Glimpse {
    pub fn look_at_all(&mut self) {
        self.leading = usize::MAX;
    }

    /// Whether nothing less than whole rolls will do.
    pub fn is_in_vain(&self) -> bool {
        self.leading as u64 >= self.count || (self.leading > 0 && !self.cuts.is_empty())
    }
}

pub struct Rolls {
    /// In the order of a roll.
    faces: Vec<(i64, Number)>,
    count: u64,
    /// The roll in hand, as positions in `faces` and as its faces.
    places: Vec<usize>,
    pub items: Vec<i64>,
    /// For the first so many of its dice: how many orders they have, and the chance of one order.
    starts: Vec<(Number, Number)>,
    /// Where only the first dice are rolled: by the last of their faces and by how many are before it, the chance that
    /// the other dice fill them up and come no earlier, times the ways to pick those before.
    endings: Vec<Vec<Number>>,
}

/// How many sorted rolls there are.
pub fn count_rolls(dice: u64, faces: usize) -> f64 {
    oddsmith_engine::dice::multisets(dice as f64, faces as f64)
}

impl Rolls {
    pub fn of(dice: &Dice, rising: bool, glimpse: Option<&Glimpse>, work: &Work) -> Result<Self> {
        let (mut faces, mut length) = (dice.die.faces.clone(), dice.count);
        match glimpse {
            Some(glimpse) if glimpse.leading > 0 => length = glimpse.leading as u64,
            Some(glimpse) => {
                let edges = [&[0], &glimpse.cuts[..], &[faces.len()]].concat();
                let class = |edges: &[usize]| {
                    (faces[edges[0]].0, faces[edges[0]..edges[1]].iter().map(|face| &face.1).sum())
                };
                faces = edges.windows(2).map(class).collect();
            }
            None => {}
        }
        let words = (length as f64 * (dice.die.words() as f64 + 0.1)) as usize;
        work.budget.foresee("a roll of this pool", length as f64 * (200.0 + 20.0 * words as f64))?;
        let rolls = count_rolls(length, faces.len());
        let is_exact = work.affords(2.0 * rolls + length as f64, [words, dice.die.words()]);
        faces.iter_mut().filter(|_| !is_exact).for_each(|(_, chance)| *chance = chance.rounded());
        (!rising).then(|| faces.reverse());
        let (places, items) = (vec![0; length as usize], vec![0; length as usize]);
        let one = if is_exact { Number::ONE } else { Number::ONE.rounded() };
        let mut rolls = Self {
            faces,
            count: dice.count,
            places,
            items,
            starts: vec![(one, Number::ONE)],
            endings: Vec::new(),
        };
        if length < dice.count {
            rolls.endings = rolls.endings(work)?;
        }
        rolls.fill(0, 0);
        Ok(rolls)
    }

    fn endings(&self, work: &Work) -> Result<Vec<Vec<Number>>> {
        let (mut all, mut later, length) = (Vec::new(), Number::ZERO, self.places.len() as u64);
        for (_, chance) in self.faces.iter().rev() {
            work.budget.check()?;
            let either = later.plus(chance);
            let ending = |before: u64| {
                let (left, choose) = (self.count - before, binomial);
                let too_few =
                    |shown| choose(left, shown).times(&chance.pow(shown)).times(&later.pow(left - shown));
                let enough = match either.is_exact() {
                    true => {
                        (0..length - before).fold(either.pow(left), |rest, shown| rest.minus(&too_few(shown)))
                    }
                    false => {
                        (length - before..=left).map(too_few).fold(Number::ZERO, |sum, term| sum.plus(&term))
                    }
                };
                enough.times(&choose(self.count, before))
            };
            all.push((0..length).map(ending).collect());
            later = either;
        }
        all.reverse();
        Ok(all)
    }

    /// Gives the dice from `first` on the face at `place`.
    fn fill(&mut self, first: usize, place: usize) {
        self.starts.truncate(first + 1);
        for at in first..self.places.len() {
            (self.places[at], self.items[at]) = (place, self.faces[place].0);
            let (orders, chance) = &self.starts[at];
            // The die before `first` shows an earlier face, so this is the start of a run.
            let next =
                (orders.scaled(at as u64 + 1, (at - first + 1) as u64), chance.times(&self.faces[place].1));
            self.starts.push(next);
        }
    }

    /// Goes on to the next roll. After the last it starts again, and says `false`.
    pub fn advance(&mut self) -> bool {
        let first = self.places.iter().rposition(|&place| place + 1 < self.faces.len());
        self.fill(first.unwrap_or(0), first.map_or(0, |at| self.places[at] + 1));
        first.is_some()
    }

    pub fn len(&self) -> f64 {
        count_rolls(self.places.len() as u64, self.faces.len())
    }

    pub fn chance(&self) -> Number {
        let last = self.places[self.places.len() - 1];
        let Some(endings) = self.endings.get(last) else {
            let (orders, chance) = &self.starts[self.places.len()];
            return orders.times(chance);
        };
        let before = self.places.partition_point(|&place| place < last);
        self.starts[before].0.times(&self.starts[before].1).times(&endings[before])
    }
}

fn binomial(n: u64, k: u64) -> Number {
    (1..=k.min(n - k)).fold(Number::ONE, |ways, at| ways.scaled(n - at + 1, at))
}
