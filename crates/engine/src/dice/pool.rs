//! Pools and hands, answered by walking the faces in order and choosing how many dice show each.
//!
//! The method is that of Liu, "Icepool: Efficient Computation of Dice Pool Probabilities" (AIIDE 2022).

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::keep::{best, binomials, powers};
use super::odds::{Odds, Tail};
use super::query::{Progress, Query, Summary};
use super::series::{Series, common_bottom, merged};
use crate::Work;
use crate::work::product_cost;
use oddsmith_core::{Diagnostic, Fraction, Interval, Number, Rational, Result, Value};

/// Dice that were rolled together, or cards that were drawn together.
#[derive(Clone, Debug)]
pub struct Pool {
    /// Highest first.
    pub(super) faces: Vec<Face>,
    /// How many dice there are of each kind. Only an explosion brings a second kind.
    pub(super) dice: [u64; 2],
    /// The die, where it has a tail.
    endless: Option<Odds>,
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

/// The dice of each kind that show no face yet, and what each query has seen.
type Key = ([u64; 2], Vec<Progress>);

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
        Self { faces: faces.collect(), dice: [n, 0], endless: die.tail.as_ref().map(|_| die.clone()) }
    }

    /// `n` items of `deck`, without replacement.
    pub fn drawn(n: u64, deck: &[Value]) -> Result<Self> {
        if n > deck.len() as u64 {
            return Err(Diagnostic::error(format!("cannot draw {n} from a deck of {}", deck.len()))
                .hint("draw `min(n, len(deck))`, or use `pool` to draw with replacement"));
        }
        let mut deck = deck.to_vec();
        deck.sort_by(|a, b| b.cmp(a));
        let face = |same: &[Value]| Face {
            value: same[0].clone(),
            kind: 0,
            supply: Supply::Cards(same.len() as u64),
        };
        Ok(Self { faces: deck.chunk_by(|a, b| a == b).map(face).collect(), dice: [n, 0], endless: None })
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
        Self { faces, dice, endless: None }
    }

    pub fn size(&self) -> u64 {
        self.dice[0] + self.dice[1]
    }

    /// The values that a die may show, highest first.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.faces.iter().map(|face| &face.value)
    }

    fn tail(&self) -> Option<Tail> {
        Tail::unknown(self.endless.as_ref()?.any_unlisted(self.size()))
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
    fn ways_from(&self, from: usize, kind: usize, left: u64) -> Number {
        let (mut chance, mut cards) = (Number::ZERO, None);
        for face in self.faces[from..].iter().filter(|face| face.kind == kind) {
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

    /// The answer to one query, or the list of the answers to several.
    pub fn answer(&self, queries: &[Query], work: &Work) -> Result<Odds> {
        if let [query] = queries
            && let Some(total) = self.total_by_formula(query, work)?
        {
            return Ok(total);
        }
        let mut outcomes = Vec::new();
        let summed = queries.iter().position(|query| query.summary == Summary::Sum);
        let mut hold = work.budget.hold("the hands of this pool");
        for (seen, totals) in self.walk(queries, summed, work)? {
            let mut answers = queries
                .iter()
                .zip(&seen)
                .map(|(query, seen)| query.finish(seen))
                .collect::<Result<Vec<_>>>()?;
            for (total, chance) in totals.0 {
                if let Some(at) = summed {
                    answers[at] = total.into();
                }
                let value =
                    if let [only] = &answers[..] { only.clone() } else { Value::list(answers.clone())? };
                hold.grow(value.bytes() + chance.bytes())?;
                outcomes.push((value, chance));
            }
        }
        let mut tail = self.tail();
        if let (Some(tail), Some(die), [query]) = (&mut tail, &self.endless, queries)
            && let Some(dice) = query.plain_dice(self)
        {
            tail.range = die.range().scaled(&(dice as i64).into());
            tail.size = die.size() * self.size() as f64;
        }
        Ok(Odds { outcomes: merged(outcomes), tail })
    }

    /// The total of all the dice, or of the highest or lowest few, which need no walk.
    fn total_by_formula(&self, query: &Query, work: &Work) -> Result<Option<Odds>> {
        let (n, ranks) = (self.size(), &query.ranks);
        let plain = query.plain_dice(self).is_some();
        let scored = |(face, seen): (&Face, &Option<Value>)| match (&face.supply, seen) {
            (Supply::Chance(chance), None) => Some((Rational::ZERO, chance.clone())),
            (Supply::Chance(chance), Some(value)) => Some((value.as_number()?, chance.clone())),
            (Supply::Cards(_), _) => None,
        };
        let Some(mut faces) = self.faces.iter().zip(&query.seen_as).map(scored).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let is_total = plain || (query.summary == Summary::Sum && !query.unique && self.endless.is_none());
        if !is_total || self.dice[1] > 0 || self.faces.iter().any(|face| face.kind > 0) || ranks.is_empty() {
            return Ok(None);
        }
        if *ranks == (0..n) {
            let die = self.endless.clone().unwrap_or_else(|| Odds::from_series(Series::collect(faces), None));
            return die.repeated(n, work).map(Some);
        }
        let (keep, highest) = (ranks.end - ranks.start, ranks.start == 0);
        if !highest && ranks.end < n {
            return Ok(None);
        }
        if !highest {
            faces.reverse();
        }
        let Some((die, top)) = self.endless.as_ref().and_then(|die| Some((die, die.tail.as_ref()?))) else {
            return Ok(Some(Odds::from_series(best(&faces, &Number::ZERO, n, keep, work)?, None)));
        };
        if die.overlaps_tail() || top.range.high.is_some() {
            return Ok(None);
        }
        // The tail lies above every face, so a die in it is the first to be kept or the first to be dropped.
        let (worse, chance) = if highest {
            (Number::ZERO, die.any_unlisted(n))
        } else {
            let listed = self.ways_from(0, 0, 1);
            let too_few = binomials(n, keep - 1).into_iter().zip(0..);
            let too_few = too_few.map(|(ways, j)| ways.times(&listed.pow(j)).times(&top.chance.pow(n - j)));
            (top.chance.clone(), too_few.collect::<Vec<_>>().iter().sum())
        };
        let range = top.range.plus(&Interval { high: None, ..die.range().scaled(&(keep as i64 - 1).into()) });
        let tail = Tail { chance, range, moments: None, size: die.size() * n as f64 };
        Ok(Some(Odds::from_series(best(&faces, &worse, n, keep, work)?, Some(tail))))
    }

    /// What the queries may have seen at the end, each with the weights of the total of query `summed`.
    fn walk(
        &self,
        queries: &[Query],
        summed: Option<usize>,
        work: &Work,
    ) -> Result<FxHashMap<Vec<Progress>, Series>> {
        self.refuse_if_hopeless(queries, work)?;
        let last_rank = queries.iter().map(|query| query.ranks.end).max().unwrap_or(0);
        let drawn = matches!(self.faces.first(), Some(Face { supply: Supply::Cards(_), .. }));
        let start = if drawn { self.ways_from(0, 0, self.size()).inverse() } else { Number::ONE };
        let mut open: FxHashMap<Key, Series> = FxHashMap::default();
        open.insert(
            (self.dice, vec![Progress::default(); queries.len()]),
            Series::single(Rational::ZERO, start),
        );
        let mut done: FxHashMap<Vec<Progress>, Series> = FxHashMap::default();
        let (mut hold, mut exact) = (work.budget.hold("the hands of this pool"), true);
        for (at, face) in self.faces.iter().enumerate() {
            let is_last = self.faces[at + 1..].iter().all(|later| later.kind != face.kind);
            let mut ways: FxHashMap<u64, Vec<Number>> = FxHashMap::default();
            let mut rests: FxHashMap<[u64; 2], Number> = FxHashMap::default();
            let mut next: FxHashMap<Key, Series> = FxHashMap::default();
            for ((left, seen), totals) in open {
                let (mine, rank) = (left[face.kind], self.size() - left[0] - left[1]);
                let ways = ways.entry(mine).or_insert_with(|| face.ways(mine, mine));
                let mut grown = 0;
                for (count, weight) in (0..).zip(ways.iter()).skip(if is_last { mine as usize } else { 0 }) {
                    let (mut left, mut seen) = (left, seen.clone());
                    left[face.kind] -= count;
                    for (query, seen) in queries.iter().zip(&mut seen) {
                        query.see(seen, at, rank..rank + count)?;
                    }
                    let gain = summed.map_or(Rational::ZERO, |summed| seen[summed].take_total());
                    let key_bytes = 200 + seen.iter().map(Progress::bytes).sum::<usize>();
                    let (target, weight) = if rank + count >= last_rank {
                        let rest =
                            || self.ways_from(at + 1, 0, left[0]).times(&self.ways_from(at + 1, 1, left[1]));
                        let weight = weight.times(rests.entry(left).or_insert_with(rest));
                        if weight.is_zero() {
                            continue;
                        }
                        (done.entry(seen).or_default(), weight)
                    } else {
                        (next.entry((left, seen)).or_default(), weight.clone())
                    };
                    exact = exact
                        && work
                            .fractions
                            .affords(totals.0.len() as f64 * product_cost(totals.words(), weight.words()));
                    let before = target.0.len();
                    target.add_shifted(&totals, &gain, &if exact { weight } else { weight.rounded() });
                    grown += (target.0.len() - before) * (160 + 10 * target.words())
                        + if before == 0 { key_bytes } else { 0 };
                }
                hold.grow(grown).map_err(say_it_with_faces)?;
            }
            open = next;
            let states = open.iter().map(|((_, seen), totals)| (seen, totals)).chain(&done);
            hold.set(
                states
                    .map(|(seen, totals)| {
                        200 + totals.bytes() + seen.iter().map(Progress::bytes).sum::<usize>()
                    })
                    .sum(),
            )?;
        }
        if self.faces.is_empty() && self.size() == 0 {
            done.extend(open.into_iter().map(|((_, seen), totals)| (seen, totals)));
        }
        Ok(done)
    }

    /// Refuses at once to list more hands than memory can hold.
    fn refuse_if_hopeless(&self, queries: &[Query], work: &Work) -> Result<()> {
        let n = self.size() as f64;
        work.budget.foresee("this pool", n * (200.0 + n))?;
        for query in queries.iter().filter(|query| query.summary == Summary::List && !query.unique) {
            let kept = query.ranks.end - query.ranks.start;
            // A deck has at least the hands in which no two cards are alike.
            let repeats = matches!(self.faces.first(), Some(Face { supply: Supply::Chance(_), .. }));
            let faces = self.faces.len() as f64;
            let (from, pick) = if repeats { (faces + kept as f64 - 1.0, faces - 1.0) } else { (faces, n) };
            let pick = pick.min(from - pick).min(kept as f64).max(0.0) as u64;
            let hands = (0..pick).map(|i| (from - i as f64) / (i + 1) as f64).product::<f64>();
            let what = format!("listing the {hands:.1e} different hands of this pool");
            work.budget.foresee(&what, hands * (600.0 + 50.0 * kept as f64)).map_err(say_it_with_faces)?;
        }
        Ok(())
    }
}

impl Face {
    /// The weight of each count of this face from 0 to `most`, among `left` dice.
    fn ways(&self, left: u64, most: u64) -> Vec<Number> {
        match &self.supply {
            Supply::Cards(copies) => binomials(*copies, most),
            Supply::Chance(chance) => {
                binomials(left, most).iter().zip(powers(chance, most)).map(|(a, b)| a.times(&b)).collect()
            }
        }
    }
}

fn say_it_with_faces(refusal: Diagnostic) -> Diagnostic {
    if refusal.severity != oddsmith_core::Severity::Limit {
        return refusal;
    }
    refusal
        .hint("take it one face at a time, which never lists the hands: `for face, count in faces(…) { … }`")
        .hint("or draw only what matters of each card, such as its suit")
        .offer_set("to estimate the answer", "simulate", "100000")
}

impl Query {
    /// A summary of the dice of these ranks, each counting as itself.
    pub fn new(pool: &Pool, ranks: Range<u64>, summary: Summary) -> Self {
        Self { ranks, unique: false, seen_as: pool.values().cloned().map(Some).collect(), summary }
    }

    /// How many dice the query adds up, if its answer is just their total.
    pub(super) fn plain_dice(&self, pool: &Pool) -> Option<u64> {
        let dice = self.ranks.end - self.ranks.start;
        let adds = self.summary == Summary::Sum
            || (dice == 1 && matches!(self.summary, Summary::Greatest | Summary::Least));
        let unchanged = pool
            .values()
            .zip(&self.seen_as)
            .all(|(face, seen)| matches!(face, Value::Number(_)) && seen.as_ref() == Some(face));
        (adds && unchanged && !self.unique).then_some(dice)
    }
}
