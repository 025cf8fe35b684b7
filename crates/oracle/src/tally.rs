//! Adding up paths into distributions.

use std::collections::BTreeMap;

use oddsmith_core::tally::{distribution, of_one_kind};
use oddsmith_core::{Budget, Code, Diagnostic, Distribution, Rational, Result, Span, Value};

use crate::run::{Ending, Report};

/// The paths so far. Outputs depend on no roll, so every path meets the same ones in the same order.
#[derive(Default)]
pub struct Tally {
    columns: Vec<Column>,
    /// Whether some path got to the end, so that all the outputs are known.
    complete: bool,
}

/// One output.
struct Column {
    span: Span,
    name: String,
    weights: BTreeMap<Value, Rational>,
}

impl Tally {
    /// Takes in one path's reports.
    pub fn add(&mut self, reports: &[Report], ending: Ending, weight: &Rational) -> Result<()> {
        for (index, Report { span, name, value }) in reports.iter().enumerate() {
            if index == self.columns.len() && !self.complete {
                self.columns.push(Column { span: *span, name: name.clone(), weights: BTreeMap::new() });
            }
            let same =
                self.columns.get_mut(index).filter(|column| column.span == *span && column.name == *name);
            let column = same.ok_or_else(|| depends_on_roll(*span))?;
            if let Some(value) = value {
                let sum = column.weights.entry(value.clone()).or_insert(Rational::ZERO);
                *sum = &*sum + weight;
            }
        }
        match (ending, self.columns.get(reports.len())) {
            (Ending::Finished, Some(missed)) => return Err(depends_on_roll(missed.span)),
            (Ending::Finished, None) => self.complete = true,
            (Ending::Dropped(_) | Ending::Stopped, _) => {}
        }
        Ok(())
    }

    /// `dropped` is where the last path that was dropped ended.
    pub fn finish(self, dropped: Option<Span>, budget: &Budget) -> Result<Vec<(String, Distribution)>> {
        let nothing_left = |message: &str, span| Diagnostic::error(message).coded(Code::NoRunLeft).at(span);
        let result = |Column { span, name, weights }| {
            if weights.is_empty() {
                return Err(nothing_left("the condition after `given` holds in no run", span));
            }
            let weights = of_one_kind(weights).map_err(|fault| fault.at(span))?;
            Ok((name, distribution(weights, &Rational::ZERO, false, budget)?))
        };
        let results = self.columns.into_iter().map(result).collect::<Result<_>>()?;
        match dropped.filter(|_| !self.complete) {
            Some(span) => Err(nothing_left("`observe` drops every run", span)),
            None => Ok(results),
        }
    }
}

fn depends_on_roll(span: Span) -> Diagnostic {
    Diagnostic::error("this output depends on a roll for its name, or for whether it is reached").at(span)
}
