//! What the language and each game implement.

use super::labels::Labels;
use super::states::Word;
use super::transitions::Transitions;
use crate::Work;
use oddsmith_core::{Interval, Result, Span, Value};

/// What a point of a model is for. Locations are numbered in the order in which a run passes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// A point between two rolls.
    Inner,
    /// The start of a pass of a loop with no bound.
    Loop,
    /// Each way on is an option, with the label [`Label::CERTAIN`].
    Choice,
    /// The same, where an opponent chooses.
    Opposed,
    /// No cycle passes here, so all runs can gather and what lies behind can be freed.
    Barrier,
    /// A barrier at which an output is read.
    Output(usize),
    /// A barrier after which nothing happens.
    End,
}

impl Location {
    pub fn is_choice(self) -> bool {
        matches!(self, Location::Choice | Location::Opposed)
    }

    pub fn is_output(self) -> bool {
        matches!(self, Location::Output(_))
    }

    pub fn is_barrier(self) -> bool {
        matches!(self, Location::Barrier | Location::Output(_) | Location::End)
    }
}

/// Which locations exploration stops at.
pub(super) type Stops<'a> = &'a dyn Fn(Location) -> bool;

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
    fn locations(&self) -> &[Location];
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

    /// Runs from states of a barrier that differ in this cannot meet in the loop that follows.
    fn part(&self, _state: &[Word]) -> u64 {
        0
    }

    /// For a state between two passes of a loop whose passes are all alike: the position of the word that counts them,
    /// and how many such layers follow. They differ only in that word, which each raises by a fixed amount.
    fn pass_counter(&self, _state: &[Word]) -> Option<(usize, u64)> {
        None
    }

    /// Whether the word at this position is a number that is only added and scaled, and at most once tested for being
    /// above or below another. No test can then single out some values in the middle.
    fn is_ordinal(&self, _state: &[Word], _at: usize) -> bool {
        false
    }

    /// What makes copies of this model for other threads. A model that has parts has one.
    fn cloner(&self) -> Option<Box<dyn Cloner + '_>> {
        None
    }

    /// A state in terms that hold for a clone too.
    fn export(&self, state: &[Word]) -> Vec<Value> {
        state.iter().map(|&word| i64::from(word).into()).collect()
    }

    fn import(&mut self, state: &[Value]) -> Result<Vec<Word>> {
        Ok(state.iter().filter_map(|word| Some(word.as_number()?.to_i64()? as Word)).collect())
    }
}

pub trait Cloner: Sync {
    /// Does a job on a copy of the model that remembers nothing, so that no job's numbers depend on another's.
    fn lend(&self, work: &Work, job: &mut dyn FnMut(&mut dyn Model) -> Result<()>) -> Result<()>;
}

/// A model with choices: a Markov decision process.
pub trait Mdp: Model {
    /// Reports only the option at this position, from the state of a choice.
    fn take(&mut self, state: &[Word], option: usize, transitions: &mut Transitions) -> Result<()>;

    /// Whether the options at these positions, from the state of a choice, are one thing that is offered twice.
    fn is_same_option(&self, _state: &[Word], [a, b]: [usize; 2]) -> bool {
        a == b
    }

    /// The state that a policy knows this state of a choice as. They differ if the policy is that of a smaller model.
    fn observe(&mut self, state: &[Word], observed: &mut Vec<Word>) -> Result<()> {
        observed.extend_from_slice(state);
        Ok(())
    }

    /// Steps from `state`, and tells what became of its words at the positions `frame`. A step that `is_short` stops at
    /// the first location where it may. `None` if the model cannot tell.
    fn follow_frame(
        &mut self,
        _state: &[Word],
        _frame: &[usize],
        _is_short: bool,
        _transitions: &mut Transitions,
    ) -> Result<Option<Carried>> {
        Ok(None)
    }
}

/// See [`Mdp::follow_frame`].
pub struct Carried {
    /// The positions of the words that the step depends on.
    pub read: Vec<usize>,
    /// For each word of the next states: the position of the word that it is a copy of, or else 0.
    pub origins: Vec<usize>,
}

/// What a strategy is judged by: the mean of a counter at the model's first output.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub counter: usize,
    pub maximize: bool,
    /// Whether nothing but that mean is wanted, so that it does not matter which of two equal options is taken.
    pub is_all: bool,
}
