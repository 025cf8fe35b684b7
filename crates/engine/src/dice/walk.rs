//! Queries about a pool, answered by walking the faces in order and choosing how many dice show each.
//!
//! With w(f, k) the weight of k of the dice that are left showing face f, a hand's chance is the product of its
//! weights. Hands that leave the same dice, and every query in the same state, are added up as one. The method is that
//! of Liu, "Icepool: Efficient Computation of Dice Pool Probabilities" (AIIDE 2022).

use oddsmith_core::{Count, Diagnostic, Interval, Number, Rational, Result, Severity, Value};
use rustc_hash::FxHashMap;

use super::fold::Fold;
use super::keep::{best, binomials};
use super::odds::{Odds, Tail};
use super::pool::{Face, Pool, Supply};
use super::series::{Series, merged};
use super::stage::Stage;
use super::stream::{Query, Ranked, Step, Stream, Summary};
use crate::Work;
use crate::chain::{Node, States};
use crate::work::product_cost;

impl Pool {
    /// The answer to one query, or the list of the answers to several.
    pub fn answer(&self, queries: &[Query], work: &Work) -> Result<Odds> {
        let total = if let [query] = queries { self.as_total(query) } else { None };
        if let Some(total) = &total
            && let Some(odds) = self.total_by_formula(total, work)?
        {
            let at_most_one = |(total, chance): (Value, Number)| (total.min(1.into()), chance);
            return Ok(match queries[0].summary {
                Summary::Any => {
                    Odds { outcomes: merged(odds.outcomes.into_iter().map(at_most_one).collect()), ..odds }
                }
                _ => odds,
            });
        }
        let summed = queries.iter().position(|query| query.summary == Summary::Sum);
        let (mut outcomes, mut reservation) = (Vec::new(), work.budget.reserve("the hands of this pool"));
        for (mut answers, totals) in self.walk(queries, summed, work).map_err(with_hints)? {
            for (total, chance) in totals.0 {
                summed.into_iter().for_each(|at| answers[at] = total.clone().into());
                let value =
                    if let [only] = &answers[..] { only.clone() } else { Value::list(answers.clone())? };
                reservation.grow(value.bytes() + chance.bytes())?;
                outcomes.push((value, chance));
            }
        }
        Ok(Odds {
            outcomes: merged(outcomes),
            tail: total.map_or_else(|| self.tail(), |total| self.tail_of(&total)),
        })
    }

    /// The query as a total of scores, if it is one.
    fn as_total(&self, query: &Query) -> Option<Ranked> {
        let ranked = query.stream.ranked().filter(|_| self.dice.len() == 1)?;
        let adds = match query.summary {
            Summary::Greatest | Summary::Least => {
                ranked.ranks.end - ranked.ranks.start == 1 && self.is_plain(&ranked)
            }
            _ => matches!(query.summary, Summary::Sum | Summary::Any),
        };
        adds.then_some(ranked)
    }

    /// Whether each die scores the number that it shows, even one beyond the listed faces.
    fn is_plain(&self, ranked: &Ranked) -> bool {
        let scores_itself = |(face, score): (&Value, &Option<Value>)| {
            matches!(face, Value::Number(_)) && score.as_ref() == Some(face)
        };
        !(ranked.is_mapped && self.endless.is_some()) && ranked.scores.iter().all(scores_itself)
    }

    fn tail_of(&self, total: &Ranked) -> Option<Tail> {
        let mut tail = self.tail()?;
        if let Some(die) = self.endless.as_ref().filter(|_| self.is_plain(total)) {
            tail.range = die.range().scaled(&((total.ranks.end - total.ranks.start) as i64).into());
            tail.size = die.size() * self.size() as f64;
        }
        Some(tail)
    }

    /// The total of all the dice, or of the highest or lowest few, which need no walk.
    fn total_by_formula(&self, total: &Ranked, work: &Work) -> Result<Option<Odds>> {
        let (n, ranks) = (self.size(), &total.ranks);
        let scored = |face: &Face| match (&face.supply, &total.scores[&face.value]) {
            (Supply::Chance(chance), None) => Some((Rational::ZERO, chance.clone())),
            (Supply::Chance(chance), Some(value)) => Some((value.as_number()?, chance.clone())),
            (Supply::Cards(_), _) => None,
        };
        let Some(mut faces) = self.faces.iter().map(scored).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let (keep, highest) = (ranks.end - ranks.start, ranks.start == 0);
        if keep == 0 || (!highest && ranks.end < n) {
            return Ok(None);
        }
        let die = self.endless.as_ref().filter(|_| self.is_plain(total));
        if keep == n {
            return Ok(Some(match die {
                Some(die) => die.repeated(n, work)?,
                None => Odds {
                    tail: self.tail(),
                    ..Odds::from_series(Series::collect(faces), None).repeated(n, work)?
                },
            }));
        }
        if !highest {
            faces.reverse();
        }
        let topped = die.and_then(|die| Some((die, die.tail.as_ref()?)));
        let Some((die, top)) = topped.filter(|(die, top)| !die.overlaps_tail() && top.range.high.is_none())
        else {
            return Ok(Some(Odds::from_series(
                best(&faces, &Number::ZERO, n, keep, work)?,
                self.tail_of(total),
            )));
        };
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

    /// The faces from the highest, or by what a query makes of them if less then has to wait: cards by their rank.
    fn best_order(&self, queries: &[Query]) -> Vec<&Face> {
        let (natural, mut streams) =
            (Vec::from_iter(&self.faces), Vec::from_iter(queries.iter().map(|query| &query.stream)));
        let mut orders = vec![natural.clone()];
        while let Some(Stream { step, inputs, .. }) = streams.pop() {
            streams.extend(inputs);
            if let (Step::Map(table), Step::Dice(_)) =
                (step, inputs.first().map_or(step, |input| &input.step))
            {
                let mut order = natural.clone();
                order.sort_by_key(|face| {
                    std::cmp::Reverse(table.get(&face.value).and_then(|changed| changed.as_ref().ok()))
                });
                orders.push(order);
            }
        }
        let waiting = |order: &Vec<&Face>| {
            queries.iter().map(|query| Stage::new(&query.stream, order).waiting()).sum::<usize>()
        };
        if orders.len() == 1 { natural } else { orders.into_iter().min_by_key(waiting).unwrap_or(natural) }
    }

    /// The answers that the queries may have, each with the weights of the total of query `summed`.
    fn walk(
        &self,
        queries: &[Query],
        summed: Option<usize>,
        work: &Work,
    ) -> Result<FxHashMap<Vec<Value>, Series>> {
        let (n, kinds) = (self.size() as f64, self.dice.len());
        work.budget.foresee("this pool", n * (200.0 + n))?;
        let listed = queries
            .iter()
            .filter(|query| query.summary == Summary::List)
            .filter_map(|query| query.stream.ranked());
        for Ranked { ranks, .. } in
            listed.filter(|ranked| self.is_plain(ranked) && self.unit().minus(&Number::ONE).is_zero())
        {
            let (kept, faces) = ((ranks.end - ranks.start) as f64, self.faces.len() as f64);
            let hands = super::multisets(kept, faces);
            work.budget.foresee(
                &format!("listing the {hands:.1e} different hands of this pool"),
                hands * (600.0 + 50.0 * kept),
            )?;
        }
        let faces = self.best_order(queries);
        let mut folds = Vec::from_iter(
            queries.iter().enumerate().map(|(at, query)| Fold::new(query, &faces, summed == Some(at))),
        );
        // A state is the dice that are left of each kind, and then the state of each query. Where hands share a deck, it
        // ends with how many copies of the card in hand are taken, for each deck.
        let shares_decks = self.follows.iter().any(Option::is_some);
        let deck_of = |kind: usize| self.follows[kind].map_or(kind, |follows| follows.first);
        let first_deck = kinds + queries.len();
        let (mut open, mut totals) = (States::default(), vec![Series::single(Rational::ZERO, self.unit())]);
        let mut start = Vec::from_iter(self.dice.iter().map(|&dice| dice as u32));
        start.resize(first_deck + if shares_decks { kinds } else { 0 }, 0);
        open.add(&start);
        let mut done: FxHashMap<Vec<Value>, Series> = FxHashMap::default();
        let (mut reservation, mut exact) = (work.budget.reserve("the hands of this pool"), true);
        // A last step without a face lets out whatever is still held.
        for at in 0..=faces.len() {
            let (face, later) = (faces.get(at).copied(), faces.get(at + 1..).unwrap_or_default());
            folds.iter_mut().for_each(|fold| fold.prepare(at));
            let (mut next, mut next_totals, mut key) = (States::default(), Vec::<Series>::new(), Vec::new());
            let (mut choices, mut rests) = (FxHashMap::default(), FxHashMap::default());
            let mut bytes: usize =
                totals.iter().chain(done.values()).map(|totals| 200 + totals.bytes()).sum();
            let kind = face.map_or(0, |face| face.kind);
            let taken_at = first_deck + deck_of(kind);
            let comes_again = later
                .iter()
                .take_while(|other| face.is_some_and(|face| face.value == other.value))
                .any(|other| deck_of(other.kind) == deck_of(kind));
            for (node, totals) in Node::all(0..totals.len()).zip(&totals) {
                let left = u64::from(open.get(node)[kind]);
                let taken = open.get(node).get(taken_at).copied().unwrap_or(0);
                for (count, weight) in choices
                    .entry((left, taken))
                    .or_insert_with(|| counts(face, later, left, taken.into()))
                    .iter()
                {
                    key.clear();
                    key.extend_from_slice(open.get(node));
                    key[kind] -= *count as u32;
                    if let Some(taken) = key.get_mut(taken_at) {
                        *taken = if comes_again { *taken + *count as u32 } else { 0 };
                    }
                    let mut gain = Rational::ZERO;
                    for (which, (fold, state)) in folds.iter_mut().zip(&mut key[kinds..]).enumerate() {
                        let (after, own) = fold.step(*state, face, *count)?;
                        *state = after;
                        gain = if summed == Some(which) { own } else { gain };
                    }
                    let answers = || folds.iter().zip(&key[kinds..]).map(|(fold, &state)| fold.answer(state));
                    // The ways for the rest of one hand depend on the others, if they share a deck.
                    let is_apart = !shares_decks || key[..kinds].iter().all(|&left| left == 0);
                    let (target, weight) = if is_apart && answers().all(|answer| answer.is_some()) {
                        let with_rest =
                            |weight: Number, (kind, &left): (usize, &u32)| {
                                weight.times(rests.entry((kind, left)).or_insert_with(|| {
                                    Face::ways_of(later.iter().copied(), kind, left.into())
                                }))
                            };
                        let weight = key[..kinds].iter().enumerate().fold(weight.clone(), with_rest);
                        (done.entry(answers().flatten().cloned().collect()).or_default(), weight)
                    } else {
                        let node = next.intern(&key).index();
                        next_totals.resize_with(next.len(), Series::default);
                        (&mut next_totals[node], weight.clone())
                    };
                    exact = exact
                        && work
                            .fractions
                            .affords(totals.0.len() as f64 * product_cost(totals.words(), weight.words()));
                    let before = target.0.len();
                    target.add_shifted(totals, &gain, &if exact { weight } else { weight.rounded() });
                    bytes += (target.0.len() - before) * (160 + 10 * target.words())
                        + if before == 0 { 400 } else { 0 };
                }
                if node.index() % 64 == 0 {
                    reservation.set(bytes + folds.iter().map(|fold| fold.bytes).sum::<usize>())?;
                }
            }
            work.budget.count(Count::HandStates, next.len());
            (open, totals) = (next, next_totals);
            if totals.is_empty() {
                break;
            }
        }
        Ok(done)
    }
}

/// Each count of `face` that leaves no more dice than the later faces can take, with its weight. Other hands
/// have `taken` some of its copies.
fn counts(face: Option<&Face>, later: &[&Face], left: u64, taken: u64) -> Vec<(u64, Number)> {
    let Some(face) = face else { return vec![(0, Number::ONE)] };
    let room = later.iter().filter(|later| later.kind == face.kind).map(|later| match later.supply {
        Supply::Cards(copies) => copies,
        Supply::Chance(_) => left,
    });
    let ways = match face.supply {
        Supply::Cards(copies) => binomials(copies - taken, left),
        Supply::Chance(_) => face.ways(left, left),
    };
    (0..).zip(ways).skip(left.saturating_sub(room.fold(0, u64::saturating_add)) as usize).collect()
}

fn with_hints(refusal: Diagnostic) -> Diagnostic {
    if refusal.severity == Severity::Limit { Pool::too_many_hands(refusal) } else { refusal }
}
