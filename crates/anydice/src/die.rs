//! One die: whole numbers with chances, and the arithmetic on it.

use oddsmith_core::{Diagnostic, Number, Reservation, Result, Value};
use oddsmith_engine::Work;
use oddsmith_engine::dice::Odds;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub struct Die {
    /// Rising. A hollow die has none.
    pub faces: Vec<(i64, Number)>,
    /// If it was made from a number of sides: that number, which is negative if its faces are.
    pub sides: Option<i64>,
    /// Whether its chances add up to 1.
    pub is_whole: bool,
}

pub fn overflow() -> Diagnostic {
    Diagnostic::limit("this number does not fit in 64 bits")
        .note("AnyDice would go on with a wrong number")
        .hint("use smaller numbers, or oddsmith's own language, whose numbers have up to a million bits")
}

impl Die {
    pub const HOLLOW: Self = Self { faces: Vec::new(), sides: None, is_whole: false };

    /// The pairs of faces from which [`Self::sorted_pairs`] pays.
    const SORTED_FROM: f64 = 200_000.0;

    pub fn certain(face: i64) -> Self {
        Self { faces: vec![(face, Number::ONE)], sides: None, is_whole: true }
    }

    pub fn plain(sides: i64, work: &Work) -> Result<Self> {
        work.budget.foresee("the faces of this die", sides.unsigned_abs() as f64 * 400.0)?;
        let chance = Number::ratio(1, sides.unsigned_abs().max(1));
        let faces = sides.min(sides.signum())..=sides.max(sides.signum());
        Ok(Self {
            faces: faces.map(|face| (face, chance.clone())).collect(),
            sides: Some(sides),
            is_whole: true,
        })
    }

    /// Each of some items alike. There is at least one.
    pub fn of_items(items: &[i64], work: &Work) -> Result<Self> {
        let mut sorted = items.to_vec();
        sorted.sort_unstable();
        let (same, unit) = (|| sorted.chunk_by(|a, b| a == b), Number::ratio(1, items.len() as u64));
        work.budget.foresee("the faces of this die", same().count() as f64 * 400.0)?;
        let faces = same().map(|same| (same[0], unit.times(&(same.len() as i64).into())));
        Ok(Self { faces: faces.collect(), sides: None, is_whole: true })
    }

    /// Shows 0 with chance `no`. As in AnyDice, 1 gets any chance that was lost too.
    pub fn of_test(no: Number, yes: Number, is_whole: bool) -> Self {
        let yes = if is_whole { yes } else { Number::ONE.minus(&no) };
        let faces = [(0, no.tidied()), (1, yes.tidied())].into_iter().filter(|(_, chance)| !chance.is_zero());
        Self { faces: faces.collect(), sides: None, is_whole: true }
    }

    pub fn total(&self) -> Number {
        self.faces.iter().map(|(_, chance)| chance).sum()
    }

    /// The size of a typical chance.
    pub fn words(&self) -> usize {
        self.faces.get(self.faces.len() / 2).map_or(0, |(_, chance)| chance.words())
    }

    pub fn bytes(&self) -> usize {
        100 + self.faces.len() * (size_of::<(i64, Number)>() + 10 * self.words())
    }

    pub fn rounded(&self) -> Self {
        Self { faces: self.faces.iter().map(|(face, chance)| (*face, chance.rounded())).collect(), ..*self }
    }

    pub fn negated(&self) -> Result<Self> {
        let faces = self.faces.iter().rev().map(|(face, chance)| Some((face.checked_neg()?, chance.clone())));
        let sides = self.sides.and_then(i64::checked_neg);
        Ok(Self { faces: faces.collect::<Option<_>>().ok_or_else(overflow)?, sides, ..*self })
    }

    pub fn map(&self, apply: impl Fn(i64) -> Result<i64>) -> Result<Self> {
        let faces = self.faces.iter().map(|(face, chance)| Ok((apply(*face)?, chance.clone())));
        Ok(Self { faces: oddsmith_engine::dice::merged(faces.collect::<Result<_>>()?), sides: None, ..*self })
    }

    /// Any function of two independent rolls.
    pub fn pairs(&self, other: &Self, work: &Work, apply: impl Fn(i64, i64) -> Result<i64>) -> Result<Self> {
        match (self.only(), other.only()) {
            (_, Some(b)) => return self.map(|a| apply(a, b)),
            (Some(a), _) => return other.map(|b| apply(a, b)),
            _ => {}
        }
        let count = self.faces.len() as f64 * other.faces.len() as f64;
        let rounded =
            (!work.affords(count, [self.words(), other.words()])).then(|| [self.rounded(), other.rounded()]);
        let [own, other] = rounded.as_ref().map_or([self, other], |rounded| rounded.each_ref());
        if (Self::SORTED_FROM..1.5e7).contains(&count) && count < work.budget.max_memory() as f64 / 100.0 {
            return own.sorted_pairs(other, work, apply);
        }
        let mut tally = Tally::new(work);
        for (a, mine) in &own.faces {
            work.budget.check()?;
            for (b, theirs) in &other.faces {
                tally.at(apply(*a, *b)?).add_product(mine, theirs);
            }
            tally.account(own.words() + other.words())?;
        }
        Ok(tally.finish(self.is_whole && other.is_whole))
    }

    /// As [`Self::pairs`], by merging sorted runs. A table of very many outcomes would miss the cache at each pair.
    fn sorted_pairs(
        &self,
        other: &Self,
        work: &Work,
        apply: impl Fn(i64, i64) -> Result<i64>,
    ) -> Result<Self> {
        let (few, many) = (self.faces.len().min(other.faces.len()), self.faces.len().max(other.faces.len()));
        let mut memory = work.budget.reserve("the outcomes of this roll");
        memory.set(few * many * 24)?;
        let mut pairs = Vec::with_capacity(few * many);
        for (outer, inner) in (0..few).flat_map(|outer| (0..many).map(move |inner| (outer, inner))) {
            let (a, b) = if self.faces.len() == few { (outer, inner) } else { (inner, outer) };
            pairs.push((apply(self.faces[a].0, other.faces[b].0)?, a as u32, b as u32));
        }
        pairs.sort_by_key(|(face, ..)| *face);
        let same = || pairs.chunk_by(|a, b| a.0 == b.0);
        memory.grow(same().count() * (100 + 10 * (self.words() + other.words())))?;
        let faces = same().map(|same| {
            let mut chance = Number::ZERO;
            same.iter().for_each(|&(_, a, b)| {
                chance.add_product(&self.faces[a as usize].1, &other.faces[b as usize].1)
            });
            work.budget.check().map(|()| (same[0].0, chance))
        });
        Ok(Self {
            faces: faces.collect::<Result<_>>()?,
            sides: None,
            is_whole: self.is_whole && other.is_whole,
        }
        .steadied())
    }

    /// The face that it always shows.
    pub fn only(&self) -> Option<i64> {
        if let ([(face, _)], true) = (&self.faces[..], self.is_whole) { Some(*face) } else { None }
    }

    pub fn plus(&self, other: &Self, work: &Work) -> Result<Self> {
        /// The engine's convolution only pays for more pairs than this.
        const FEW: usize = 200;
        if self.faces.len().min(other.faces.len()) < 2 || self.faces.len() * other.faces.len() <= FEW {
            return self.pairs(other, work, |a, b| a.checked_add(b).ok_or_else(overflow));
        }
        Self::of_odds(&self.odds().plus(&other.odds(), work)?, self.is_whole && other.is_whole)
    }

    /// The total of so many.
    pub fn repeated(&self, count: u64, work: &Work) -> Result<Self> {
        Self::of_odds(&self.odds().repeated(count, work)?, self.is_whole || count == 0)
    }

    pub fn odds(&self) -> Odds {
        Odds::new(self.faces.iter().map(|(face, chance)| ((*face).into(), chance.clone())).collect())
    }

    pub fn of_odds(odds: &Odds, is_whole: bool) -> Result<Self> {
        let face = |(value, chance): &(Value, Number)| Some((value.as_number()?.to_i64()?, chance.clone()));
        let faces = odds.outcomes().iter().map(face).collect::<Option<_>>().ok_or_else(overflow)?;
        Ok(Self { faces, sides: None, is_whole }.steadied())
    }

    /// In floating point, takes the likeliest face to be what the others leave, if that is known better.
    /// A die that is fed back into itself would otherwise double its error each time.
    fn steadied(mut self) -> Self {
        const WORTH_IT: f64 = 1e-13;
        let is_loose =
            |(_, chance): &(i64, Number)| !chance.is_exact() && chance.to_ball().relative_error() > WORTH_IT;
        let likeliest = (self.is_whole && self.faces.iter().any(is_loose))
            .then(|| self.faces.iter().position(|(_, chance)| chance.to_f64() > 0.5))
            .flatten();
        if let Some(at) = likeliest {
            let own = std::mem::replace(&mut self.faces[at].1, Number::ZERO);
            let left = Number::ONE.minus(&self.total());
            let is_better = left.to_ball().relative_error() < own.to_ball().relative_error();
            self.faces[at].1 = if is_better { left } else { own };
        }
        self
    }
}

/// A die that is being added up.
pub struct Tally {
    chances: FxHashMap<i64, Number>,
    memory: Reservation,
    paid: usize,
}

impl Tally {
    pub fn new(work: &Work) -> Self {
        Self {
            chances: FxHashMap::default(),
            memory: work.budget.reserve("the outcomes of this roll"),
            paid: 1000,
        }
    }

    #[inline]
    pub fn at(&mut self, face: i64) -> &mut Number {
        self.chances.entry(face).or_insert(Number::ZERO)
    }

    /// Pays for the faces so far, whose chances have about so many words.
    #[inline]
    pub fn account(&mut self, words: usize) -> Result<()> {
        if self.chances.len() > self.paid {
            self.paid = self.chances.len() * 5 / 4;
            self.memory.set(self.paid * (300 + 10 * words))?;
        }
        Ok(())
    }

    /// Adds a die that is rolled with some chance.
    pub fn mix(&mut self, die: &Die, chance: &Number, work: &Work) -> Result<()> {
        let words = [die.words(), chance.words()];
        let chance =
            if work.affords(die.faces.len() as f64, words) { chance.clone() } else { chance.rounded() };
        die.faces.iter().for_each(|(face, own)| self.at(*face).add_product(own, &chance));
        self.account(words[0] + words[1])
    }

    pub fn finish(self, is_whole: bool) -> Die {
        /// Where so few faces are left, their chances often share much with their denominator.
        const FEW: usize = 4;
        let mut faces = Vec::from_iter(self.chances);
        faces.sort_unstable_by_key(|(face, _)| *face);
        if faces.len() <= FEW {
            faces.iter_mut().for_each(|(_, chance)| *chance = chance.tidied());
        }
        Die { faces, sides: None, is_whole }.steadied()
    }
}

#[cfg(test)]
mod tests {
    use oddsmith_core::{Budget, Settings};
    use proptest::collection::vec;
    use proptest::test_runner::TestRunner;

    use super::*;

    #[test]
    fn sorted_pairs_are_the_tallied_ones() {
        let work = Work::new(Settings::default(), &Budget::default());
        let exact = |die: Die| {
            Vec::from_iter(die.faces.iter().map(|(face, own)| (*face, own.fraction().unwrap().to_rational())))
        };
        let outcome =
            TestRunner::deterministic().run(&[vec(-9..9i64, 1..12), vec(-9..9i64, 1..12)], |items| {
                let [a, b] = items.map(|items| Die::of_items(&items, &work).unwrap());
                let apply = |a, b| Ok(a * b - a);
                assert_eq!(
                    exact(a.sorted_pairs(&b, &work, apply).unwrap()),
                    exact(a.pairs(&b, &work, apply).unwrap())
                );
                Ok(())
            });
        outcome.unwrap();
    }
}
