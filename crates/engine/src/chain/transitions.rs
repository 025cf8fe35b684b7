//! The ways on from some states, before their ends have numbers.

use indexmap::IndexMap;
use oddsmith_core::Result;
use rustc_hash::FxBuildHasher;

use super::labels::{Label, Labels};
use super::states::{CUT_OFF, ENDLESS, FIRST, Node, REJECTED, Word};

/// Collects the transitions from some states.
#[derive(Default)]
pub struct Transitions {
    found: Vec<Transition>,
    /// The next states, one after another.
    words: Vec<Word>,
    /// The first transition of the step in hand, and how many it had when they were last merged.
    first: usize,
    merged: usize,
    /// Whether an option of a choice may carry rewards, which saves it a state of its own.
    pub options_have_rewards: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub label: Label,
    /// Where it leads, if it has no next state.
    pub sink: Node,
    /// Where the next state ends in `Transitions::words`.
    end: usize,
}

/// The transitions of one step, without the words of their next states.
pub struct Row(Box<[Transition]>);

impl Transitions {
    pub fn new(options_have_rewards: bool) -> Self {
        Self { options_have_rewards, ..Self::default() }
    }

    /// The state that the transition of this number leads to. It is empty for a sink.
    #[inline]
    pub fn next_state(&self, transition: usize) -> &[Word] {
        let end = |transition: usize| self.found.get(transition).map_or(0, |found| found.end);
        &self.words[transition.checked_sub(1).map_or(0, end)..end(transition)]
    }

    #[inline]
    pub(super) fn with_states(&self) -> impl Iterator<Item = (Transition, &[Word])> {
        let mut start = 0;
        self.found.iter().map(move |&own| (own, &self.words[std::mem::replace(&mut start, own.end)..own.end]))
    }

    pub fn len(&self) -> usize {
        self.found.len()
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// The words of all the next states.
    pub fn words_mut(&mut self) -> &mut [Word] {
        &mut self.words
    }

    pub fn into_row(self) -> Row {
        Row(self.found.into())
    }

    /// Adds the transitions of a row, which lead to these words.
    #[inline]
    pub fn repeat(&mut self, row: &Row, words: impl Iterator<Item = Word>) {
        let base = self.words.len();
        self.words.extend(words);
        self.found.extend(row.0.iter().map(|own| Transition { end: own.end + base, ..*own }));
    }

    pub fn clear(&mut self) {
        self.found.clear();
        self.words.clear();
        (self.first, self.merged) = (0, 0);
    }

    /// Adds the transitions that `step` reports, as those of one state.
    #[inline]
    pub(super) fn add_step(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        (self.first, self.merged) = (self.found.len(), 0);
        step(self)
    }

    /// Keeps a long step short, so that millions of hands are never held at once. It merges only when they have doubled.
    pub fn shorten(&mut self, labels: &mut Labels) {
        if self.found.len() - self.first >= 2 * self.merged + (1 << 14) {
            self.merge(labels);
        }
    }

    /// Joins those transitions of the step in hand that have the same end and rewards.
    pub fn merge(&mut self, labels: &mut Labels) {
        let base = self.first.checked_sub(1).map_or(0, |before| self.found[before].end);
        let (found, words) = (self.found.split_off(self.first), self.words.split_off(base));
        let mut alike: IndexMap<_, Vec<(Label, i64)>, FxBuildHasher> = IndexMap::default();
        let mut start = 0;
        for Transition { label, sink, end } in found {
            let state = &words[std::mem::replace(&mut start, end - base)..end - base];
            let copies = alike.entry((sink, state, labels.rewards_number(label))).or_default();
            match copies.iter_mut().rev().take(8).find(|(own, _)| *own == label) {
                Some((_, count)) => *count += 1,
                None => copies.push((label, 1)),
            }
        }
        self.merged = alike.len();
        for ((sink, state, _), copies) in alike {
            let label = if let [(only, 1)] = copies[..] { only } else { labels.total(&copies) };
            self.lead(label, sink, state);
        }
    }

    /// Adds a transition to a state, or to `sink` if that is empty.
    #[inline]
    pub(super) fn lead(&mut self, label: Label, sink: Node, state: &[Word]) {
        self.words.extend_from_slice(state);
        self.found.push(Transition { label, sink, end: self.words.len() });
    }

    #[inline]
    pub fn go(&mut self, label: Label, next: impl IntoIterator<Item = Word>) {
        self.words.extend(next);
        self.found.push(Transition { label, sink: FIRST, end: self.words.len() });
    }

    /// [`Self::go`], with the location apart.
    #[inline(always)]
    pub fn go_to(&mut self, label: Label, location: Word, variables: impl Iterator<Item = Word>) {
        self.words.push(location);
        variables.for_each(|word| self.words.push(word));
        self.go(label, []);
    }

    /// Takes back the last way on.
    #[inline]
    pub fn retract(&mut self) {
        self.found.pop();
        self.words.truncate(self.found.last().map_or(0, |transition| transition.end));
    }

    /// The run is dropped by an observation.
    pub fn reject(&mut self, label: Label) {
        self.lead(label, REJECTED, &[]);
    }

    /// The run is too unlikely to be followed.
    pub fn cut_off(&mut self, label: Label) {
        self.lead(label, CUT_OFF, &[]);
    }

    /// The run is known never to end.
    pub fn never_end(&mut self, label: Label) {
        self.lead(label, ENDLESS, &[]);
    }

    /// The memory that these transitions will take, for a step with very many transitions to check.
    pub fn bytes(&self) -> usize {
        self.found.capacity() * 6 * size_of::<Transition>() + self.words.capacity() * 8
    }
}

/// A transition whose end has a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub to: Node,
    pub label: Label,
}

impl Edge {
    pub const NONE: Self = Self { to: REJECTED, label: Label::CERTAIN };
}
