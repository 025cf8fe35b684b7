//! What the language and each game implement.

use super::labels::{Label, Labels};
use super::states::{CUT_OFF, ENDLESS, REJECTED};
use super::states::{Node, Word, hash};
use oddsmith_core::{Interval, Result, Span, Value};

/// What a point of a model is for. Places are numbered in the order in which a run passes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A point between two rolls.
    Inner,
    /// The start of a pass of a loop with no bound.
    Loop,
    /// Each way on is an option, with the label [`Label::CERTAIN`].
    Choice,
    /// No cycle passes here, so all runs can gather and what lies behind can be freed.
    Pause,
    /// A pause at which an output is read.
    Output(usize),
    /// A pause after which nothing happens.
    End,
}

impl Place {
    pub fn pauses(self) -> bool {
        matches!(self, Place::Pause | Place::Output(_) | Place::End)
    }
}

/// How an output is read.
#[derive(Clone, Debug)]
pub struct Output {
    /// The counter whose total is the value. Without one, the value is [`Model::outcome`].
    pub counter: Option<usize>,
    /// Where the value is known to lie, which bounds what a cut-off can do to the mean.
    pub range: Interval,
    /// Whether every run is known to get this far or be dropped.
    pub surely_ends: bool,
    /// Where the output is written, for an error about it.
    pub span: Option<Span>,
}

/// A rule, as states and the steps between them.
pub trait Model {
    fn places(&self) -> &[Place];
    fn outputs(&self) -> &[Output];
    /// The labels that the steps have used so far.
    fn labels(&mut self) -> &mut Labels;
    fn start(&mut self) -> Vec<Word>;
    /// Reports every way on from `state`. Their chances add up to 1.
    ///
    /// Steps that lie on no cycle may carry mere weights, if those multiply out to chances before any run is dropped or read.
    fn step(&mut self, state: &[Word], transitions: &mut Transitions) -> Result<()>;
    /// The value at an output, or `None` for a run that this output does not count.
    fn outcome(&self, state: &[Word]) -> Option<Value>;
    /// The state's variables by name, for people to read.
    fn variables(&self, state: &[Word]) -> Vec<(String, Value)>;
}

/// Collects the transitions from some states.
#[derive(Default)]
pub struct Transitions {
    pub(super) found: Vec<Transition>,
    /// The next states, one after another.
    pub(super) words: Vec<Word>,
}

pub(super) struct Transition {
    pub label: Label,
    /// Where the next state ends in `Transitions::words`.
    pub end: usize,
    /// The hash of the next state, or the sink if there is none.
    pub hash: u64,
}

impl Transitions {
    #[inline]
    pub fn go(&mut self, label: Label, next: impl IntoIterator<Item = Word>) {
        let start = self.words.len();
        self.words.extend(next);
        self.found.push(Transition { label, end: self.words.len(), hash: hash(&self.words[start..]) });
    }

    /// Takes back the last way on.
    #[inline]
    pub fn retract(&mut self) {
        self.found.pop();
        self.words.truncate(self.found.last().map_or(0, |transition| transition.end));
    }

    fn sink(&mut self, label: Label, sink: Node) {
        self.found.push(Transition { label, end: self.words.len(), hash: sink.into() });
    }

    /// The run is dropped by an observation.
    pub fn reject(&mut self, label: Label) {
        self.sink(label, REJECTED);
    }

    /// The run is too unlikely to be followed.
    pub fn cut_off(&mut self, label: Label) {
        self.sink(label, CUT_OFF);
    }

    /// The run is known never to end.
    pub fn never_end(&mut self, label: Label) {
        self.sink(label, ENDLESS);
    }

    /// The memory that these transitions will take, for a step with very many transitions to check.
    pub fn bytes(&self) -> usize {
        self.found.capacity() * 4 * size_of::<Transition>() + self.words.capacity() * 8
    }
}
