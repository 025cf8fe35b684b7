//! A [`Stream`] as a transducer: each stage takes the items that a face brings, and holds back what it cannot place yet.

use std::collections::BTreeMap;

use oddsmith_core::{Result, Value};
use rustc_hash::FxHashMap;

use super::pool::Face;
use super::stream::{Step, Stream, Table};

/// Items with how often each stands in a row.
pub(super) type Runs = Vec<(Value, u64)>;

/// What one stage remembers between faces.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Held {
    pub runs: [Runs; 2],
    pub count: u64,
    pub is_closed: bool,
}

pub(super) struct Stage<'s> {
    step: &'s Step,
    inputs: Vec<Stage<'s>>,
    /// The number of stages in its tree, whose memories lie side by side.
    pub size: usize,
    /// For each value, the first and the last face at which it may come out.
    times: BTreeMap<Value, [usize; 2]>,
    /// If so, it is followed to its end even where its items are not needed.
    pub may_fault: bool,
    /// The greatest value that may come out after the face in hand.
    pub coming: Option<Value>,
    /// For pairs: a value of each side that does for each other one from here on.
    alike: [FxHashMap<Value, Value>; 2],
    /// For sorting: how many of the highest items are wanted.
    wanted: u64,
}

pub(super) fn push(runs: &mut Runs, value: &Value, count: u64) {
    match runs.last_mut() {
        _ if count == 0 => {}
        Some((last, so_far)) if last == value => *so_far += count,
        _ => runs.push((value.clone(), count)),
    }
}

fn insert_sorted(runs: &mut Runs, more: Runs) {
    for (value, count) in more {
        match runs.binary_search_by(|(own, _)| value.cmp(own)) {
            Ok(at) => runs[at].1 += count,
            Err(at) => runs.insert(at, (value, count)),
        }
    }
}

/// Takes the first `count` items away, and gives them.
fn take(runs: &mut Runs, mut count: u64) -> Runs {
    let mut taken = Runs::new();
    runs.retain_mut(|(value, own)| {
        let part = count.min(*own);
        push(&mut taken, value, part);
        (count, *own) = (count - part, *own - part);
        *own > 0
    });
    taken
}

fn length(runs: &Runs) -> u64 {
    runs.iter().map(|(_, count)| count).sum()
}

fn pair(a: &Value, b: &Value) -> Value {
    Value::list(vec![a.clone(), b.clone()]).expect("every pair was made once before")
}

impl<'s> Stage<'s> {
    pub fn new(stream: &'s Stream, faces: &[&Face]) -> Self {
        let mut inputs = Vec::from_iter(stream.inputs.iter().map(|input| Self::new(input, faces)));
        let mut times: BTreeMap<Value, [usize; 2]> = BTreeMap::new();
        let mut note = |value: &Value, [first, last]: [usize; 2]| {
            let known = times.entry(value.clone()).or_insert([first, last]);
            *known = [known[0].min(first), known[1].max(last)];
        };
        let given = || inputs.iter().flat_map(|input| &input.times);
        let end = given().map(|(_, times)| times[1]).max().unwrap_or(0);
        match &stream.step {
            Step::Dice(kinds) => faces
                .iter()
                .enumerate()
                .filter(|(_, face)| kinds.contains(&face.kind))
                .for_each(|(at, face)| note(&face.value, [at, at])),
            Step::Fixed(items) => items.iter().for_each(|item| note(item, [0, 0])),
            Step::Map(table) => given().for_each(|(value, times)| {
                table[value].iter().flatten().for_each(|changed| note(changed, *times))
            }),
            Step::Window(_) | Step::Unique | Step::Both(false) => {
                given().for_each(|(value, times)| note(value, *times))
            }
            Step::Last(_) | Step::Both(true) | Step::Pairs(_) => {
                stream.values.iter().for_each(|value| note(value, [0, end]))
            }
            // A value waits for all that are as high.
            Step::Sorted | Step::Without => {
                let mut all = Vec::from_iter(given());
                all.sort_by(|a, b| b.0.cmp(a.0));
                all.into_iter().fold(0, |latest, (value, times)| {
                    stream.values.contains(value).then(|| note(value, [times[0], latest.max(times[1])]));
                    latest.max(times[1])
                });
            }
        }
        let may_fault = inputs.iter().any(|input| input.may_fault)
            || matches!(&stream.step, Step::Map(table) | Step::Pairs(table) if table.values().any(Result::is_err));
        if let Step::Window(kept) = &stream.step {
            inputs[0].wanted = kept.end;
        }
        let size = 1 + inputs.iter().map(|input| input.size).sum::<usize>();
        Self {
            step: &stream.step,
            inputs,
            size,
            times,
            may_fault,
            coming: None,
            alike: Default::default(),
            wanted: u64::MAX,
        }
    }

    /// How long values wait to be sorted, which is what makes the states many.
    pub fn waiting(&self) -> usize {
        let own = self
            .times
            .values()
            .filter(|_| matches!(self.step, Step::Sorted))
            .map(|[first, last]| last - first);
        own.chain(self.inputs.iter().map(Self::waiting)).sum()
    }

    fn after(&self, at: usize) -> impl DoubleEndedIterator<Item = &Value> {
        self.times.iter().filter(move |(_, times)| times[1] > at).map(|(value, _)| value)
    }

    /// Gets ready for face number `at`.
    pub fn prepare(&mut self, at: usize) {
        self.inputs.iter_mut().for_each(|input| input.prepare(at));
        let coming = self.after(at).next_back().cloned();
        self.coming = coming;
        if let Step::Pairs(table) = self.step {
            self.alike = [0, 1].map(|side| self.alike_on(side, at, table));
        }
    }

    fn alike_on(&self, side: usize, at: usize, table: &Table) -> FxHashMap<Value, Value> {
        let mut by_row = FxHashMap::default();
        let first_alike = |value: &Value| {
            let paired = |other| &table[&if side == 0 { pair(value, other) } else { pair(other, value) }];
            let row: Option<Vec<_>> =
                self.inputs[1 - side].after(at).map(|other| paired(other).as_ref().ok()).collect();
            (
                value.clone(),
                row.map_or(value.clone(), |row| by_row.entry(row).or_insert(value.clone()).clone()),
            )
        };
        self.inputs[side].times.keys().map(first_alike).collect()
    }

    /// The items that come out when `count` dice show a face. `held[0]` then says whether more may follow.
    pub fn feed(&self, held: &mut [Held], face: Option<&Face>, count: u64) -> Result<Runs> {
        let (own, mut below) = held.split_first_mut().expect("each stage has a memory");
        if own.is_closed {
            return Ok(Runs::new());
        }
        let (mut given, mut coming) = ([Runs::new(), Runs::new()], [None, None]);
        let mut is_open = [false; 2];
        for (side, input) in self.inputs.iter().enumerate() {
            let held = below.split_off_mut(..input.size).expect("each stage has a memory");
            given[side] = input.feed(held, face, count)?;
            is_open[side] = !held[0].is_closed;
            coming[side] = input.coming.as_ref().filter(|_| is_open[side]);
        }
        let ([mut first, second], mut out) = (given, Runs::new());
        let mut is_closed = is_open == [false; 2];
        match self.step {
            Step::Dice(kinds) => {
                face.filter(|face| kinds.contains(&face.kind))
                    .into_iter()
                    .for_each(|face| push(&mut out, &face.value, count));
                is_closed = self.coming.is_none();
            }
            Step::Fixed(items) => items.iter().for_each(|item| push(&mut out, item, 1)),
            Step::Map(table) => {
                for (value, count) in &first {
                    table[value].clone()?.iter().for_each(|changed| push(&mut out, changed, *count));
                }
            }
            Step::Sorted => {
                insert_sorted(&mut own.runs[0], first);
                own.runs[0] = take(&mut own.runs[0], self.wanted);
                out.extend(own.runs[0].extract_if(.., |(value, _)| Some(&*value) >= coming[0]));
            }
            Step::Window(kept) => {
                own.count += length(&take(&mut first, kept.start.saturating_sub(own.count)));
                out = take(&mut first, kept.end - own.count);
                own.count += length(&out);
                is_closed |= own.count == kept.end && !self.may_fault;
            }
            Step::Last(count) => {
                first.iter().for_each(|(value, count)| push(&mut own.runs[0], value, *count));
                let surplus = length(&own.runs[0]).saturating_sub(*count);
                take(&mut own.runs[0], surplus);
                out = take(&mut own.runs[0], if is_closed { *count } else { 0 });
            }
            Step::Unique => {
                let last = own.runs[0].pop().map(|(value, _)| value);
                out.extend(
                    first
                        .into_iter()
                        .filter(|(value, _)| Some(value) != last.as_ref())
                        .map(|(value, _)| (value, 1)),
                );
                let latest = out.last().map(|(value, _)| value.clone()).or(last);
                own.runs[0]
                    .extend(latest.filter(|latest| Some(latest) == coming[0]).map(|latest| (latest, 1)));
            }
            Step::Both(in_order) => {
                second.iter().for_each(|(value, count)| push(&mut own.runs[0], value, *count));
                out = first;
                let ready = take(&mut own.runs[0], if *in_order && is_open[0] { 0 } else { u64::MAX });
                ready.iter().for_each(|(value, count)| push(&mut out, value, *count));
            }
            Step::Without => {
                let [kept, removed] = &mut own.runs;
                insert_sorted(kept, first);
                insert_sorted(removed, second);
                for (value, count) in kept.iter_mut() {
                    if let Some((_, left)) = removed.iter_mut().find(|(own, _)| own == value) {
                        let both = (*count).min(*left);
                        (*count, *left) = (*count - both, *left - both);
                    }
                }
                removed.retain(|(value, count)| *count > 0 && Some(value) <= coming[0]);
                kept.retain(|(_, count)| *count > 0);
                out.extend(kept.extract_if(.., |(value, _)| Some(&*value) > coming[1]));
            }
            Step::Pairs(table) => out = self.pair_up(&mut own.runs, [first, second], table)?,
        }
        if is_closed {
            held.fill(Held::default());
            held[0].is_closed = true;
        }
        Ok(out)
    }

    fn pair_up(&self, waiting: &mut [Runs; 2], given: [Runs; 2], table: &Table) -> Result<Runs> {
        waiting.iter_mut().zip(given).for_each(|(waiting, given)| waiting.extend(given));
        let mut out = Runs::new();
        while let [Some((a, a_count)), Some((b, b_count))] = [waiting[0].first(), waiting[1].first()] {
            let count = *a_count.min(b_count);
            table[&pair(a, b)].clone()?.iter().for_each(|changed| push(&mut out, changed, count));
            waiting.iter_mut().for_each(|waiting| _ = take(waiting, count));
        }
        for (waiting, alike) in waiting.iter_mut().zip(&self.alike) {
            std::mem::take(waiting).iter().for_each(|(value, count)| push(waiting, &alike[value], *count));
        }
        Ok(out)
    }
}
