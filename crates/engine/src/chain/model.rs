//! What the language and each game implement.

use super::graph::{CUT_OFF, ENDLESS, Edge, REJECTED};
use super::labels::{Label, Labels};
use super::states::States;
use crate::{Interval, Result, Span, Value};

/// One variable of a state, in whatever code the model likes. A state's first word is its place.
pub type Word = u32;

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
    fn step(&mut self, state: &[Word], ways: &mut Ways) -> Result<()>;
    /// The value at an output, or `None` for a run that this output does not count.
    fn outcome(&self, state: &[Word]) -> Option<Value>;
    /// The state's variables by name, for people to read.
    fn variables(&self, state: &[Word]) -> Vec<(String, Value)>;
}

/// Collects the ways on from one state.
pub struct Ways<'a> {
    pub(super) states: &'a mut States,
    pub(super) edges: &'a mut Vec<Edge>,
}

impl Ways<'_> {
    #[inline]
    pub fn go(&mut self, label: Label, next: &[Word]) {
        let to = self.states.find_or_add(next);
        self.edges.push(Edge { to, label });
    }

    /// The run is dropped by an observation.
    pub fn reject(&mut self, label: Label) {
        self.edges.push(Edge { to: REJECTED, label });
    }

    /// The run is too unlikely to be followed.
    pub fn cut_off(&mut self, label: Label) {
        self.edges.push(Edge { to: CUT_OFF, label });
    }

    /// The run is known never to end.
    pub fn never_end(&mut self, label: Label) {
        self.edges.push(Edge { to: ENDLESS, label });
    }

    /// The memory that the states and steps so far take, for a step with very many ways to check.
    pub fn bytes(&self) -> usize {
        self.states.bytes() + self.edges.capacity() * size_of::<Edge>()
    }
}
