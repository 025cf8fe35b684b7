//! A dice term with all of its numbers known.

use std::ops::Range;

use super::explode::{Depth, Exploding};
use super::odds::{Odds, Tail};
use super::series::Series;
use super::{Comparison, Explosion, Modifier, Pick, Pool, Summary, Test};
use crate::Work;
use oddsmith_core::{Budget, Diagnostic, Interval, Number, Rational, Result, Value};

/// `count` dice and what is done to them.
#[derive(Clone, Debug)]
pub struct Term {
    pub count: u64,
    /// Each face with its weight, which is not negative.
    pub faces: Vec<(Value, Rational)>,
    /// The numbers of keeps and drops are whole and not negative.
    pub modifiers: Vec<Modifier<Rational>>,
}

impl Term {
    /// `count` dice with faces from 1 to `sides`.
    pub fn plain(count: u64, sides: u64, work: &Work) -> Result<Self> {
        work.budget.foresee("the outcomes of these dice", sides as f64 * 500.0)?;
        let faces = (1..=sides as i64).map(|face| (face.into(), Rational::ONE)).collect();
        Ok(Self { count, faces, modifiers: Vec::new() })
    }

    pub fn odds(&self, depth: &Depth, work: &Work) -> Result<Odds> {
        let die = self.die()?;
        if self.count == 1 && self.modifiers.is_empty() {
            return Ok(die);
        }
        let (rules, throw) = self.rules(&die)?;
        let Some((kind, explodes)) = &rules.explodes else {
            return rules.total(&Odds::from_series(throw, None), work);
        };
        let (again, stops): (Vec<_>, Vec<_>) =
            throw.0.into_iter().partition(|(face, _)| explodes.iter().any(|test| passes(test, face)));
        let faces = Exploding { again: Series(again), stops: Series(stops) };
        match kind {
            Explosion::Joins if !rules.picks.is_empty() => rules.joined_and_picked(&faces, depth, work),
            Explosion::Joins => {
                let scored = |faces: Series| {
                    Series::collect(faces.0.into_iter().map(|(face, p)| (rules.score(&face), p)))
                };
                Exploding { again: scored(faces.again), stops: scored(faces.stops) }
                    .sum(self.count, depth, work)
            }
            Explosion::Compounds => rules.compounded(faces, depth, work),
            Explosion::Penetrates => {
                // Taking 1 off each extra roll is taking 1 off each roll that explodes.
                let again =
                    Series(faces.again.0.into_iter().map(|(face, p)| (&face - &Rational::ONE, p)).collect());
                rules.compounded(Exploding { again, ..faces }, depth, work)
            }
        }
    }

    /// Its rules, and one roll after its rerolls.
    fn rules(&self, die: &Odds) -> Result<(Rules<'_>, Series)> {
        if let Some((face, _)) = self.faces.iter().find(|(face, _)| face.as_number().is_none()) {
            return Err(Diagnostic::error(format!("the face {} cannot be added up or tested", face.brief()))
                .hint("roll such a die alone, or several with `pool(n, die)`"));
        }
        let rules = Rules::new(self);
        let throw = rules.throw(&die.series())?;
        if throw.0.iter().all(|(face, _)| rules.explosion(face).is_some()) {
            return Err(Diagnostic::error("every face explodes, so this roll never ends"));
        }
        Ok((rules, throw))
    }

    /// The faces that one die may come to after its rerolls, with their chances.
    pub fn throws(&self) -> Result<Vec<(Rational, Number)>> {
        Ok(self.rules(&self.die()?)?.1.0)
    }

    /// Rolls the dice once. `throw` gives one of [`Self::throws`] each time.
    pub fn sample(&self, mut throw: impl FnMut() -> Rational, budget: &Budget) -> Result<Rational> {
        let (rules, mut pool) = (Rules::new(self), Vec::new());
        let mut thrown = 0u64;
        for _ in 0..self.count {
            let mut face = throw();
            let mut value = face.clone();
            loop {
                thrown += 1;
                if thrown.is_multiple_of(1 << 16) {
                    budget.check()?;
                    budget.foresee("these dice", 2.0 * size_of_val(&pool[..]) as f64)?;
                }
                let Some(explosion) = rules.explosion(&face) else { break };
                face = throw();
                match explosion {
                    Explosion::Joins => pool.push(std::mem::replace(&mut value, face.clone())),
                    Explosion::Compounds => value = &value + &face,
                    Explosion::Penetrates => value = &(&value + &face) - &Rational::ONE,
                }
            }
            pool.push(value);
        }
        if !rules.picks.is_empty() {
            pool.sort_unstable_by(|a, b| b.cmp(a));
        }
        let kept = rules.kept(pool.len() as u64);
        let scores = pool[kept.start as usize..kept.end as usize].iter().map(|face| rules.score(face));
        scores.fold(Rational::ZERO, |sum, score| &sum + &score).limited()
    }

    fn die(&self) -> Result<Odds> {
        let total = self.faces.iter().fold(Rational::ZERO, |total, (_, weight)| &total + weight);
        if total.is_zero() {
            return Err(Diagnostic::error("a die needs a face that can come up"));
        }
        let unit = Number::from(&total).inverse();
        Ok(Odds::new(
            self.faces.iter().map(|(face, weight)| (face.clone(), unit.times(&weight.into()))).collect(),
        ))
    }
}

/// The modifiers sorted by the stage at which they act.
struct Rules<'a> {
    count: u64,
    once: Vec<&'a Test<Rational>>,
    always: Vec<&'a Test<Rational>>,
    /// A face explodes once, however many of the tests it passes.
    explodes: Option<(Explosion, Vec<Test<Rational>>)>,
    floor: Option<&'a Rational>,
    ceiling: Option<&'a Rational>,
    picks: Vec<(Pick, u64)>,
    successes: Vec<Test<Rational>>,
    failures: Vec<&'a Test<Rational>>,
}

fn passes(test: &Test<Rational>, face: &Rational) -> bool {
    test.comparison.holds(face.cmp(&test.number))
}

impl<'a> Rules<'a> {
    fn new(term: &'a Term) -> Self {
        let highest =
            || term.faces.iter().filter_map(|(face, _)| face.as_number()).max().unwrap_or(Rational::ZERO);
        let or_highest = |test: &Option<Test<Rational>>| {
            test.clone().unwrap_or_else(|| Test { comparison: Comparison::AtLeast, number: highest() })
        };
        let mut rules = Self {
            count: term.count,
            once: Vec::new(),
            always: Vec::new(),
            explodes: None,
            floor: None,
            ceiling: None,
            picks: Vec::new(),
            successes: Vec::new(),
            failures: Vec::new(),
        };
        for modifier in &term.modifiers {
            match modifier {
                Modifier::RerollOnce(test) => rules.once.push(test),
                Modifier::RerollAll(test) => rules.always.push(test),
                Modifier::Explode(kind, test) => {
                    rules.explodes.get_or_insert((*kind, Vec::new())).1.push(or_highest(test))
                }
                Modifier::Min(floor) => rules.floor = rules.floor.max(Some(floor)),
                Modifier::Max(ceiling) => {
                    rules.ceiling = Some(rules.ceiling.map_or(ceiling, |other| other.min(ceiling)))
                }
                Modifier::Pick(pick, n) => {
                    rules.picks.push((*pick, n.to_i64().map_or(u64::MAX, i64::unsigned_abs)))
                }
                Modifier::Count(test) => rules.successes.push(or_highest(test)),
                Modifier::Deduct(test) => rules.failures.push(test),
            }
        }
        rules
    }

    fn explosion(&self, face: &Rational) -> Option<Explosion> {
        let (kind, tests) = self.explodes.as_ref()?;
        tests.iter().any(|test| passes(test, face)).then_some(*kind)
    }

    /// One roll after its rerolls.
    fn throw(&self, die: &Series) -> Result<Series> {
        let matches =
            |tests: &[&Test<Rational>], face: &Rational| tests.iter().any(|test| passes(test, face));
        let allowed =
            Series(die.0.iter().filter(|(face, _)| !matches(&self.always, face)).cloned().collect());
        if allowed.0.is_empty() {
            return Err(Diagnostic::error("every face is rerolled, so this roll never ends"));
        }
        let unit = allowed.total().inverse();
        let again: Number =
            allowed.0.iter().filter(|(face, _)| matches(&self.once, face)).map(|(_, p)| p).sum();
        let again = again.times(&unit);
        Ok(Series::collect(allowed.0.into_iter().map(|(face, chance)| {
            let tries = if matches(&self.once, &face) { again.clone() } else { again.plus(&Number::ONE) };
            (face, chance.times(&unit).times(&tries))
        })))
    }

    /// What a kept die adds to the result.
    fn score(&self, face: &Rational) -> Rational {
        let face = self.floor.map_or(face, |floor| face.max(floor));
        let face = self.ceiling.map_or(face, |ceiling| face.min(ceiling));
        if self.successes.is_empty() {
            return face.clone();
        }
        let success = self.successes.iter().any(|test| passes(test, face));
        (i64::from(success) - i64::from(self.failures.iter().any(|test| passes(test, face)))).into()
    }

    /// The ranks, counted from the highest, that are kept of `dice`.
    fn kept(&self, dice: u64) -> Range<u64> {
        self.picks.iter().fold(0..dice, |kept, &(pick, n)| {
            let n = n.min(kept.end - kept.start);
            match pick {
                Pick::KeepHighest => kept.start..kept.start + n,
                Pick::KeepLowest => kept.end - n..kept.end,
                Pick::DropHighest => kept.start + n..kept.end,
                Pick::DropLowest => kept.start..kept.end - n,
            }
        })
    }

    fn pool_total(&self, pool: &Pool, work: &Work) -> Result<Odds> {
        let kept = pool.list().window(self.kept(pool.size()));
        // Without a map, what is known of the tail of an exploding die carries over to the total.
        let is_raised = |floor: &Rational| {
            pool.values().last().and_then(Value::as_number).is_none_or(|least| least >= *floor)
        };
        if self.successes.is_empty() && self.ceiling.is_none() && self.floor.is_none_or(is_raised) {
            return pool.answer(&[kept.ask(Summary::Sum)], work);
        }
        let scores = kept.map(|face| Ok(face.as_number().map(|face| self.score(&face).into())))?;
        pool.answer(&[scores.ask(Summary::Sum)], work)
    }

    fn total(&self, die: &Odds, work: &Work) -> Result<Odds> {
        self.pool_total(&Pool::rolled(self.count, die), work)
    }

    fn compounded(&self, faces: Exploding, depth: &Depth, work: &Work) -> Result<Odds> {
        let kept = self.kept(self.count);
        let counted = !self.successes.is_empty();
        if kept == (0..self.count) && !counted && self.floor.is_none() && self.ceiling.is_none() {
            return faces.sum(self.count, depth, work);
        }
        let size = faces.size(self.count);
        let rises = faces.again.0.iter().all(|(face, _)| !face.is_negative());
        // Past every number in the term, all totals score alike, unless they are added up as they are.
        let numbers = self.successes.iter().chain(self.failures.iter().copied()).map(|test| &test.number);
        let past = numbers.chain(self.floor).chain(self.ceiling).max().map(|most| most + &Rational::ONE);
        if rises && (counted || self.ceiling.is_some()) {
            let die = faces.sum(1, &Depth { reach: past.clone(), tolerance: 1.0 }, work)?;
            return self.total(&die.clamped(&Interval { low: None, high: past }), work);
        }
        let others = Rational::from((kept.end - kept.start).saturating_sub(1) as i64);
        let mut depth = depth.less(faces.stops.0.first().map(|(least, _)| least * &others).as_ref());
        depth.reach = depth.reach.max(past);
        let die = faces.sum(1, &depth, work)?;
        let mut raised = die.clamped(&Interval { low: self.floor.filter(|_| !counted).cloned(), high: None });
        // A floor below the tail moves only listed values, so the moments move by what those do.
        if let (Some(tail), Some([mean, square]), true) = (&mut raised.tail, die.sure_moments(), rises) {
            let moved = Series::collect(die.series().0.into_iter().map(|(face, p)| (self.score(&face), p)));
            let ([old, old_square], [new, new_square]) = (die.series().moments(), moved.moments());
            tail.moments = Some([mean.plus(&new).minus(&old), square.plus(&new_square).minus(&old_square)]);
        }
        let mut total = self.total(&raised, work)?;
        if let Some(tail) = &mut total.tail {
            tail.size = tail.size.min(self.score_size(size));
        }
        Ok(total)
    }

    /// A bound like [`Tail::size`] on the total score, from one on the total of the faces.
    fn score_size(&self, faces: f64) -> f64 {
        let bounds =
            self.floor.into_iter().chain(self.ceiling).map(|bound| bound.abs().to_f64()).fold(1.0, f64::max);
        faces.max(self.count as f64) * (1.0 + bounds)
    }

    /// Dice that join the pool before some are kept: one pool for each number of explosions.
    fn joined_and_picked(&self, faces: &Exploding, depth: &Depth, work: &Work) -> Result<Odds> {
        let n = self.count;
        if n == 0 || faces.again.0.is_empty() {
            return self.total(&Odds::from_series(faces.stops.clone(), None), work);
        }
        let pool_with =
            |explosions| self.pool_total(&Pool::mixed([n, explosions], [&faces.stops, &faces.again]), work);
        let most_kept = self.kept(u64::MAX / 2).count() as u64;
        // With one exploding face and few dice kept, there is a point past which more explosions change nothing.
        let enough = self.picks.iter().try_fold(0u64, |sum, &(_, n)| sum.checked_add(n));
        let enough =
            enough.filter(|&enough| faces.again.0.len() == 1 && most_kept <= enough && enough <= 200);
        let scores = Series::collect(
            faces.again.0.iter().chain(&faces.stops.0).map(|(face, p)| (self.score(face), p.clone())),
        );
        let scores = scores.range().unwrap_or(Interval::ALL);
        let (least, tolerance) =
            enough.map_or((0.0, depth.tolerance.min(work.tolerance)), |enough| (enough as f64, 1.0));
        let (orders, more) = faces.orders(n, least, tolerance, work)?;
        let mut totals = Series::default();
        for (explosions, ways) in (0..).zip(&orders) {
            totals.add_shifted(&pool_with(explosions)?.series(), &Rational::ZERO, ways);
        }
        let last = pool_with(orders.len() as u64)?.series();
        if enough.is_some() {
            totals.add_shifted(&last, &Rational::ZERO, &more.over(&last.total()));
            return Ok(Odds::from_series(totals, None));
        }
        let fewest = Rational::from(self.kept(n + orders.len() as u64).count() as i64);
        let kept =
            Interval { low: Some(fewest), high: (most_kept < 1 << 60).then(|| (most_kept as i64).into()) };
        let rolls = 3.8 * n as f64 / faces.stops.total().to_f64();
        let size = self.score_size(faces.size(n).max(rolls));
        Ok(Odds::from_series(
            totals,
            Some(Tail { chance: more, range: scores.times(&kept), moments: None, size }),
        ))
    }
}
