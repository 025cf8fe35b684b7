//! Adding up runs into distributions.

use std::collections::BTreeMap;

use oddsmith_core::{
    Ball, Budget, Diagnostic, Distribution, Hold, Number, Rational, Result, Side, Span, Value,
};

use super::run::{Ending, Report};

/// The runs so far. Outputs depend on no roll, so every run meets the same ones in the same order.
pub struct Tally {
    columns: Vec<Column>,
    /// The weight of the stopped runs, by how many outputs they had passed.
    stopped: BTreeMap<usize, Rational>,
    /// Whether some run got to the end, so that all the outputs are known.
    complete: bool,
    memory: Hold,
    budget: Budget,
}

/// One output.
struct Column {
    span: Span,
    name: String,
    weights: BTreeMap<Value, Rational>,
    reached: bool,
}

impl Tally {
    pub fn new(budget: &Budget) -> Self {
        let memory = budget.hold("the sampled values");
        Self {
            columns: Vec::new(),
            stopped: BTreeMap::new(),
            complete: false,
            memory,
            budget: budget.clone(),
        }
    }

    /// Takes in one run's reports.
    pub fn add(&mut self, reports: &mut Vec<Report>, ending: Ending, weight: &Rational) -> Result<()> {
        let passed = reports.len();
        for (index, Report { span, name, value }) in reports.drain(..).enumerate() {
            if index == self.columns.len() && !self.complete {
                self.columns.push(Column {
                    span,
                    name: name.clone(),
                    weights: BTreeMap::new(),
                    reached: true,
                });
            }
            let same =
                self.columns.get_mut(index).filter(|column| column.span == span && column.name == name);
            let column = same.ok_or_else(|| depends_on_roll(span))?;
            let Some(value) = value else { continue };
            if let Some(sum) = column.weights.get_mut(&value) {
                *sum = &*sum + weight;
            } else {
                self.memory.grow(value.bytes() + 128)?;
                column.weights.insert(value, weight.clone());
            }
        }
        match (ending, self.columns.get(passed)) {
            (Ending::Finished, Some(missed)) => return Err(depends_on_roll(missed.span)),
            (Ending::Finished, None) => self.complete = true,
            (Ending::Dropped, _) => {}
            (Ending::Stopped, _) => add(self.stopped.entry(passed).or_insert(Rational::ZERO), weight),
        }
        Ok(())
    }

    /// `outline` names the outputs if no run got past them all. Weights that are `sampled` count runs.
    pub fn finish(
        mut self,
        outline: impl FnOnce() -> Result<Vec<Report>>,
        sampled: bool,
    ) -> Result<Vec<(String, Distribution)>> {
        if !self.complete {
            let unreached = outline()?.into_iter().skip(self.columns.len());
            let empty =
                |Report { span, name, .. }| Column { span, name, weights: BTreeMap::new(), reached: false };
            self.columns.extend(unreached.map(empty));
        }
        if self.columns.is_empty() {
            return Err(Diagnostic::error("no run of the program reaches an output"));
        }
        let (mut stopped, mut outputs) = (Rational::ZERO, Vec::new());
        for (index, column) in self.columns.into_iter().enumerate() {
            add(&mut stopped, self.stopped.get(&index).unwrap_or(&Rational::ZERO));
            if column.weights.is_empty() && stopped.is_zero() {
                return Err(column.nothing_left(sampled));
            }
            let weights = of_one_kind(column.weights).map_err(|fault| fault.at(column.span))?;
            outputs.push((column.name, distribution(weights, &stopped, sampled, &self.budget)?));
        }
        Ok(outputs)
    }
}

impl Column {
    fn nothing_left(&self, sampled: bool) -> Diagnostic {
        let message = match self.reached {
            true => "the condition after `given` holds in no run",
            false => "`observe` drops every run before this output",
        };
        let error = Diagnostic::error(message).coded(oddsmith_core::Code::NoRunLeft).at(self.span);
        if sampled {
            error.offer("if the condition is only rare", oddsmith_core::Change::Unset("simulate".into()))
        } else {
            error
        }
    }
}

fn add(sum: &mut Rational, more: &Rational) {
    *sum = &*sum + more;
}

fn depends_on_roll(span: Span) -> Diagnostic {
    Diagnostic::error("this output depends on a roll for its name, or for whether it is reached")
        .at(span)
        .hint("to report it for some runs only, write `output x given condition`")
}

/// Among numbers, booleans become 1 and 0; text is refused.
fn of_one_kind(weights: BTreeMap<Value, Rational>) -> Result<BTreeMap<Value, Rational>> {
    let Some(number) = weights.keys().find(|value| matches!(value, Value::Number(_))) else {
        return Ok(weights);
    };
    if let Some(text) = weights.keys().find(|value| matches!(value, Value::Text(_))) {
        let (text, number) = (text.brief(), number.brief());
        return Err(Diagnostic::error(format!("this result mixes text and numbers: {text} and {number}"))
            .hint("report them as two outputs"));
    }
    let mut merged = BTreeMap::new();
    for (value, weight) in weights {
        add(merged.entry(value.as_number().map_or(value, Value::from)).or_insert(Rational::ZERO), &weight);
    }
    Ok(merged)
}

fn distribution(
    weights: BTreeMap<Value, Rational>,
    stopped: &Rational,
    sampled: bool,
    budget: &Budget,
) -> Result<Distribution> {
    let ended = weights.values().fold(Rational::ZERO, |sum, weight| &sum + weight);
    let total = &ended + stopped;
    let shown = |number: Number| if sampled { estimate(&number) } else { number };
    let share =
        |weight: &Rational| shown(Number::from(&weight.checked_div(&total).unwrap_or(Rational::ZERO)));
    let (mean, variance) =
        moments(&weights, &ended, sampled).map(|(mean, variance)| (shown(mean), shown(variance))).unzip();
    let yes_no = !weights.is_empty() && weights.keys().all(|value| matches!(value, Value::Bool(_)));
    let outcomes =
        weights.into_iter().map(|(value, weight)| budget.check().map(|()| (value, share(&weight))));
    Ok(Distribution {
        outcomes: outcomes.collect::<Result<_>>()?,
        mean,
        variance,
        never_ends: if stopped.is_zero() { Number::ZERO } else { share(stopped) },
        unlisted: Some(Number::ZERO),
        unlisted_side: Side::Anywhere,
        cut_off: None,
        divergent: None,
        yes_no,
        samples: total.to_i64().filter(|_| sampled).map(i64::unsigned_abs),
    })
}

/// The mean and variance, if all the values are numbers.
fn moments(weights: &BTreeMap<Value, Rational>, total: &Rational, sampled: bool) -> Option<(Number, Number)> {
    // Measured from the commonest value, so that rounding cannot swamp a small spread of large values.
    let origin = weights.iter().max_by_key(|(_, weight)| *weight)?.0.as_number()?;
    let (mut sum, mut squares) = (Number::ZERO, Number::ZERO);
    for (value, weight) in weights {
        let distance = &value.as_number()? - &origin;
        // Many sampled fractions would have a huge common denominator.
        let inexact = sampled && !distance.is_whole();
        let distance = if inexact { Number::from(&distance).rounded() } else { Number::from(&distance) };
        let weighted = distance.times(&weight.into());
        sum.add(&weighted);
        squares.add_product(&weighted, &distance);
    }
    let shift = sum.over(&total.into());
    Some((shift.plus(&(&origin).into()), squares.over(&total.into()).minus(&shift.times(&shift))))
}

/// The number as an estimate, which has no bound on its error.
fn estimate(number: &Number) -> Number {
    let near = number.to_f64();
    let ball = if near.is_normal() || number.is_zero() { Ball::exactly(near) } else { number.to_ball() };
    Number::Approximate(ball.unbounded())
}
