//! `prob`, `mean` and `quantile`, by playing every path of their first argument.

use std::collections::BTreeMap;

use oddsmith_core::{Diagnostic, Rational, Value};

use crate::operators::{apply, boolean, number};
use crate::run::{Flow, Run, Stop};
use oddsmith_syntax::tree::{Expr, Operator};

const MOST_PATHS: usize = 200;

impl<'a> Run<'_, 'a> {
    pub fn figure(&mut self, name: &str, arguments: &'a [Expr]) -> Flow<Value> {
        let share = self.values(&arguments[1..])?;
        let weights = self.paths(&arguments[0])?;
        let total = weights.values().fold(Rational::ZERO, |sum, weight| &sum + weight);
        let (mut mean, mut at_most) = (Value::from(0), Rational::ZERO);
        for (value, weight) in weights {
            let chance = weight.checked_div(&total).unwrap_or(Rational::ZERO);
            at_most = &at_most + &chance;
            match &share[..] {
                [share] if number(share)?.is_negative() => break,
                [share] if at_most >= number(share)? => return Ok(value),
                [_] => {}
                _ => {
                    let value = if name == "prob" { boolean(&value)?.into() } else { value };
                    let term = apply(Operator::Multiply, &value, &chance.into(), self.budget)?;
                    mean = apply(Operator::Add, &mean, &term, self.budget)?;
                }
            }
        }
        match (total.is_zero(), share.is_empty()) {
            (true, _) => Err(Diagnostic::error("`observe` drops every run of this figure").into()),
            (_, false) => Err(Diagnostic::error("the share of a quantile is from 0 to 1").into()),
            _ => Ok(mean),
        }
    }

    /// The chance of each value that the runs which are not dropped give.
    fn paths(&mut self, written: &'a Expr) -> Flow<BTreeMap<Value, Rational>> {
        let (mut run, mut weights) = (Run::new(self.rules, self.budget), BTreeMap::new());
        (run.cap, run.depth) = (self.cap, self.depth);
        for _ in 0..MOST_PATHS {
            (run.variables, run.steps) = (self.variables[self.frame..].to_vec(), 0);
            match run.value(written) {
                Ok(value) => {
                    let weight = weights.entry(value).or_insert(Rational::ZERO);
                    *weight = &*weight + &run.chance.weight();
                }
                Err(Stop::Dropped(_)) => {}
                Err(Stop::Capped) => break,
                Err(stop) => return Err(stop),
            }
            if !run.chance.next_path() {
                return Ok(weights);
            }
        }
        Err(Diagnostic::limit("this figure has too many paths").into())
    }
}
