//! One query as an automaton over the counts of the faces. Its states and steps are made as the walk meets them.

use indexmap::IndexSet;
use oddsmith_core::{Diagnostic, Rational, Result, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::pool::Face;
use super::stage::{Held, Stage, push};
use super::stream::{Query, Summary};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Seen {
    /// What the summary holds, and then each stage.
    Open(Vec<Held>),
    Answered(Value),
}

pub(super) struct Fold<'q> {
    summary: &'q Summary,
    stage: Stage<'q>,
    /// Whether its sum is handed to the walk piece by piece, so that it need not tell states apart.
    is_summed: bool,
    /// The states before the face in hand, and after it.
    states: [IndexSet<Seen, FxBuildHasher>; 2],
    steps: FxHashMap<(u32, u64), (u32, Rational)>,
    pub bytes: usize,
}

fn number(value: &Value) -> Result<Rational> {
    value
        .as_number()
        .ok_or_else(|| Diagnostic::error(format!("expected numbers, but the pool has {}", value.brief())))
}

impl<'q> Fold<'q> {
    /// It starts in state 0.
    pub fn new(query: &'q Query, faces: &[&Face], is_summed: bool) -> Self {
        let stage = Stage::new(&query.stream, faces);
        let states =
            [IndexSet::default(), IndexSet::from_iter([Seen::Open(vec![Held::default(); 1 + stage.size])])];
        Self { summary: &query.summary, stage, is_summed, states, steps: FxHashMap::default(), bytes: 0 }
    }

    /// Moves on to face number `at`.
    pub fn prepare(&mut self, at: usize) {
        self.stage.prepare(at);
        self.states = [std::mem::take(&mut self.states[1]), IndexSet::default()];
        self.steps.clear();
        self.bytes = 0;
    }

    /// The answer, if a state after the face in hand has it.
    pub fn answer(&self, state: u32) -> Option<&Value> {
        if let Seen::Answered(answer) = &self.states[1][state as usize] { Some(answer) } else { None }
    }

    /// The next state, and what the sum gains.
    #[inline]
    pub fn step(&mut self, state: u32, face: Option<&Face>, count: u64) -> Result<(u32, Rational)> {
        if let Some(known) = self.steps.get(&(state, count)) {
            return Ok(known.clone());
        }
        let (mut seen, mut gain) = (self.states[0][state as usize].clone(), Rational::ZERO);
        let mut size = 0;
        if let Seen::Open(held) = &mut seen {
            let answer = self.take_in(held, face, count, &mut gain)?;
            size =
                held.iter().map(|own| size_of::<Held>() + 48 * (own.runs[0].len() + own.runs[1].len())).sum();
            seen = answer.map_or(seen, Seen::Answered);
        }
        let (next, is_new) = self.states[1].insert_full(seen);
        self.bytes += 64 + if is_new { 2 * size + 200 } else { 0 };
        Ok(self.steps.entry((state, count)).or_insert((next as u32, gain)).clone())
    }

    /// Gives the answer as soon as the rest of the hand cannot change it.
    fn take_in(
        &self,
        held: &mut [Held],
        face: Option<&Face>,
        count: u64,
        gain: &mut Rational,
    ) -> Result<Option<Value>> {
        let items = self.stage.feed(&mut held[1..], face, count)?;
        let (is_closed, coming) = (held[1].is_closed, self.stage.coming.as_ref());
        let Held { runs: [kept, _], count: best, .. } = &mut held[0];
        let size = |count: u64| Value::from(count as i64);
        let empty = || {
            Diagnostic::error("an empty list has no least or greatest item")
                .hint("add a fallback, as in `max(xs + [0])`")
        };
        let is_over = |is_settled: bool| is_closed || (is_settled && !self.stage.may_fault);
        Ok(match self.summary {
            Summary::Sum | Summary::Any => {
                let mut total = kept.pop().map_or(Ok(Rational::ZERO), |(total, _)| number(&total))?;
                for (value, count) in &items {
                    total = &total + &(&number(value)? * &(*count as i64).into());
                }
                if self.is_summed {
                    *gain = std::mem::replace(&mut total, Rational::ZERO);
                }
                let is_found = *self.summary == Summary::Any && !total.is_zero();
                kept.push((if is_found { size(1) } else { total.into() }, 0));
                is_over(is_found).then(|| kept[0].0.clone())
            }
            Summary::Greatest | Summary::Least => {
                let all = kept.drain(..).chain(items).map(|(value, _)| value);
                let extreme = if *self.summary == Summary::Least { all.min() } else { all.max() };
                kept.extend(extreme.clone().map(|value| (value, 0)));
                let is_settled =
                    *self.summary == Summary::Greatest && extreme.is_some() && extreme.as_ref() >= coming;
                is_over(is_settled).then(|| extreme.ok_or_else(empty)).transpose()?
            }
            Summary::LargestSet => {
                items.iter().for_each(|(value, count)| push(kept, value, *count));
                *best = kept.iter().map(|(_, count)| *count).fold(*best, u64::max);
                kept.retain(|(value, _)| Some(value) == coming);
                is_closed.then(|| size(*best))
            }
            Summary::LongestRun => {
                for (value, _) in &items {
                    let above = Value::from(&number(value)? + &Rational::ONE);
                    if number(value)?.is_whole() && kept.last().is_none_or(|(last, _)| last != value) {
                        let run = 1 + kept.pop().filter(|(last, _)| *last == above).map_or(0, |(_, run)| run);
                        *best = run.max(*best);
                        kept.push((value.clone(), run));
                    }
                }
                // Forgetting a run that cannot go on lets states merge.
                kept.retain(|(last, _)| {
                    number(last).is_ok_and(|last| Some(&(&last - &Rational::ONE).into()) <= coming)
                });
                is_closed.then(|| size(*best))
            }
            Summary::Equals(wanted) => {
                for (value, count) in &items {
                    let next = wanted
                        .get((*best).min(wanted.len() as u64 + 1) as usize..)
                        .and_then(|rest| rest.get(..*count as usize));
                    *best = if next.is_some_and(|next| next.iter().all(|own| own == value)) {
                        *best + count
                    } else {
                        u64::MAX
                    };
                }
                is_over(*best == u64::MAX).then(|| (*best == wanted.len() as u64).into())
            }
            Summary::List => {
                items.iter().for_each(|(value, count)| push(kept, value, *count));
                let all = kept
                    .iter()
                    .flat_map(|(value, count)| std::iter::repeat_n(value.clone(), *count as usize));
                is_closed.then(|| Value::list(all.collect())).transpose()?
            }
        })
    }
}
