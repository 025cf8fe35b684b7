//! A question, and the options that all questions share.

use std::sync::Arc;

use oddsmith_engine::{Arithmetic, Source};

use crate::work::{self, Options, Question};
use crate::{Budget, Error, Report};

/// A question to answer. Building one never fails: [`Request::run`] reports what is wrong with it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Request {
    question: Question,
    options: Options,
}

impl Request {
    /// The odds of each output of a program.
    pub fn program(text: impl Into<String>) -> Self {
        Self::named_programs([(work::UNNAMED, text)])
    }

    /// Programs to compare, each as a name and a text. Errors and results are labelled with the name.
    pub fn named_programs(
        programs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let sources =
            programs.into_iter().map(|(name, text)| Source { name: name.into(), text: text.into() });
        Self { question: Question::Programs(sources.map(Arc::new).collect()), options: Options::default() }
    }

    /// Replaces a param with a constant of the language, or with a bare word if the param is text.
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.options.sets.push((name.into(), value.into()));
        self
    }

    /// Answers for each value of a param: `10..25`, `45%,50%` or `0.4..0.6:0.01`. Two sweeps make a grid.
    pub fn sweep(mut self, name: impl Into<String>, values: impl Into<String>) -> Self {
        self.options.sweeps.push((name.into(), values.into()));
        self
    }

    /// Computes in fractions, whatever they cost. By default they are used while they are cheap.
    pub fn exact(mut self) -> Self {
        self.options.settings.arithmetic = Arithmetic::Exact;
        self
    }

    /// Computes in floating point, with a bound on the error.
    pub fn float(mut self) -> Self {
        self.options.settings.arithmetic = Arithmetic::Float;
        self
    }

    /// Computes only each result's mean: for a yes/no result, the chance of yes.
    pub fn mean_only(mut self) -> Self {
        self.options.settings.mean_only = true;
        self
    }

    /// Adds the best choice in each situation, as tables.
    pub fn strategy(mut self) -> Self {
        self.options.settings.strategy = true;
        self
    }

    /// Adds the working of each loop: its states, its matrices and its state diagram.
    pub fn explain(mut self) -> Self {
        self.options.settings.explain = true;
        self
    }

    /// Samples this many runs instead of solving.
    pub fn simulate(mut self, runs: u64) -> Self {
        self.options.runs = Some(runs);
        self
    }

    /// Chooses another sample for [`Request::simulate`]. The default seed is fixed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// Answers within the default [`Budget`].
    pub fn run(&self) -> Result<Report, Error> {
        self.run_within(&Budget::default())
    }

    /// Answers within `budget`.
    pub fn run_within(&self, budget: &Budget) -> Result<Report, Error> {
        let (content, _memory) = work::answer(&self.question, &self.options, &budget.0).map_err(Error)?;
        Ok(Report { content, _memory })
    }
}
