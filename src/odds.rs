//! One result of a report, as numbers.

use oddsmith_engine::{self as engine, Value};
use oddsmith_report as report;

/// The odds of one output. Values are given and taken as a program spells them: `7`, `3/2`, `true`, `"dead"`.
#[derive(Clone, Copy, Debug)]
pub struct Odds<'a>(pub(crate) &'a report::Odds);

impl<'a> Odds<'a> {
    /// The output's name.
    pub fn name(&self) -> &'a str {
        &self.0.name
    }

    /// The value that a param had for this result.
    pub fn param(&self, name: &str) -> Option<String> {
        self.0.params.iter().find(|(param, _)| param == name).map(|(_, value)| value.to_string())
    }

    /// The mean over the runs that end. `None` for text and lists, and when no run ends.
    pub fn mean(&self) -> Option<Number> {
        self.0.distribution.mean.clone().map(Number)
    }

    /// The listed values with their chances, rising. With [`Self::unlisted`] and [`Self::never_ends`] they
    /// add up to 1. Empty when only the mean was asked for.
    pub fn outcomes(&self) -> impl ExactSizeIterator<Item = (String, Number)> + use<'a> {
        let outcomes = self.0.distribution.outcomes.iter();
        outcomes.map(|(value, chance)| (value.to_string(), Number(chance.clone())))
    }

    /// The chance of one value. `None` if that is no constant, or if only the mean was asked for.
    pub fn chance(&self, value: &str) -> Option<Number> {
        let value: Value = crate::work::with_deep_stack(|| oddsmith_lang::constant(value)).ok()?;
        self.0.chance_of(&value).map(Number)
    }

    /// The chance of the runs that never end.
    pub fn never_ends(&self) -> Number {
        Number(self.0.distribution.never_ends.clone())
    }

    /// The chance of values beyond those listed. `None` when only the mean was asked for.
    pub fn unlisted(&self) -> Option<Number> {
        self.0.distribution.unlisted.clone().map(Number)
    }
}

/// A computed number, which knows whether it is exact.
#[derive(Clone, Debug)]
pub struct Number(engine::Number);

impl Number {
    /// The nearest double: 0 below its range, infinite above.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64()
    }

    /// The fraction in lowest terms, such as `4761/8000` or `7`. `None` when the number is approximate.
    pub fn exact(&self) -> Option<String> {
        self.0.fraction().map(ToString::to_string)
    }

    /// A bound on the absolute error: 0 for an exact number, `None` when no bound is known.
    pub fn error(&self) -> Option<f64> {
        match &self.0 {
            engine::Number::Exact(_) => Some(0.0),
            // A bound too small for a double must not come out as 0.
            engine::Number::Approximate(ball) => {
                ball.error().map(|error| error.to_f64().max(f64::MIN_POSITIVE))
            }
        }
    }
}
