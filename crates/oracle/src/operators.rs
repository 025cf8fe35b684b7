//! The operators, and the kinds of value that they need.

use oddsmith_core::notation::Comparison;
use oddsmith_core::{Budget, Diagnostic, List, Rational, Result, Value};

use oddsmith_ir::operations::records;
use oddsmith_ir::reals::{self, Ends};
use oddsmith_syntax::tree::Operator;

pub fn apply(operator: Operator, left: &Value, right: &Value, budget: &Budget) -> Result<Value> {
    let numbers = || Ok((number(left)?, number(right)?));
    let by_zero = || Diagnostic::error("division by zero");
    let is_real = |value: &Value| matches!(value, Value::Real(_));
    let is_root = operator == Operator::Power && !number(right).is_ok_and(|exponent| exponent.is_whole());
    if (is_root || is_real(left) || is_real(right))
        && let Some(result) = inexactly(operator, left, right)?
    {
        return reals::value(result);
    }
    let result = match operator {
        Operator::Or => return Ok((boolean(left)? || boolean(right)?).into()),
        Operator::And => return Ok((boolean(left)? && boolean(right)?).into()),
        Operator::Compare(comparison) => return compare(comparison, left, right).map(Value::from),
        Operator::In => return Ok((copies(right, left)? > 0).into()),
        Operator::Range => return range(left, right, budget),
        Operator::Add => match (left, right) {
            (Value::List(first), Value::List(second)) => {
                budget.foresee("this list", left.bytes() as f64 + right.bytes() as f64)?;
                return Value::list([&first[..], &second[..]].concat());
            }
            _ => numbers().map(|(a, b)| &a + &b),
        },
        Operator::Subtract => numbers().map(|(a, b)| &a - &b),
        Operator::Multiply => numbers().map(|(a, b)| &a * &b),
        Operator::Divide => numbers().and_then(|(a, b)| a.checked_div(&b).ok_or_else(by_zero)),
        Operator::FloorDivide => numbers().and_then(|(a, b)| a.floor_div(&b).ok_or_else(by_zero)),
        Operator::Modulo => {
            numbers().and_then(|(a, b)| Ok(&a - &(&b * &a.floor_div(&b).ok_or_else(by_zero)?)))
        }
        Operator::Power => numbers().and_then(|(a, b)| a.pow(&b)),
    };
    Ok(result?.limited()?.into())
}

fn inexactly(operator: Operator, left: &Value, right: &Value) -> Result<Option<Ends>> {
    let (a, b) = (ends(left), ends(right));
    let whole_times = |a, b| reals::rounded(&reals::quotient(a, b)?, Rational::floor);
    Ok(Some(match operator {
        Operator::Add => reals::sum(&a?, &b?),
        Operator::Subtract => reals::sum(&a?, &reals::negated(&b?)),
        Operator::Multiply => reals::product(&a?, &b?),
        Operator::Divide => reals::quotient(&a?, &b?)?,
        Operator::Power => reals::power(&a?, &b?)?,
        Operator::FloorDivide | Operator::Modulo => {
            let (a, b) = (a?, b?);
            let times = whole_times(&a, &b)?;
            if operator == Operator::Modulo {
                reals::sum(&a, &reals::negated(&reals::product(&b, &times)))
            } else {
                times
            }
        }
        _ => return Ok(None),
    }))
}

/// A boolean equals 1 or 0, but not within a list.
fn equal(left: &Value, right: &Value) -> Result<bool> {
    match (left.as_number(), right.as_number()) {
        (Some(a), Some(b)) => Ok(a == b),
        _ if left.has_real() || right.has_real() => reals::equal(left, right),
        _ => Ok(left == right),
    }
}

pub fn copies(items: &Value, wanted: &Value) -> Result<usize> {
    list(items)?.iter().try_fold(0, |count, item| Ok(count + usize::from(equal(item, wanted)?)))
}

pub fn compare(comparison: Comparison, left: &Value, right: &Value) -> Result<bool> {
    match (comparison, left, right) {
        (Comparison::Equal, ..) => equal(left, right),
        (Comparison::NotEqual, ..) => Ok(!equal(left, right)?),
        (_, Value::List(_), Value::List(_)) => Ok(comparison.holds(reals::order(left, right)?)),
        (_, Value::Real(_), _) | (.., Value::Real(_)) => reals::is(comparison, &ends(left)?, &ends(right)?),
        _ => Ok(comparison.holds(number(left)?.cmp(&number(right)?))),
    }
}

fn range(first: &Value, last: &Value, budget: &Budget) -> Result<Value> {
    let (first, last) = (whole(first, "the start of a range")?, whole(last, "the end of a range")?);
    let length = ((&last - &first).to_f64() + 1.0).max(0.0);
    budget.foresee("this range", length * Value::from(first.abs().max(last.abs())).bytes() as f64)?;
    let mut items = Vec::with_capacity(length as usize);
    for offset in 0..length as i64 {
        budget.check()?;
        items.push((&first + &offset.into()).into());
    }
    Value::list(items)
}

/// The items of a list or the values of a record, and which of them an index or a name means.
pub fn locate<'v>(whole: &'v Value, index: &Value) -> Result<(&'v List, usize)> {
    match (whole, index) {
        (Value::Record(record), _) => Ok((&record.values, records::position(&record.names, index)?)),
        (_, Value::Text(_)) => Err(records::has_no_fields(whole, index)),
        _ => Ok((list(whole)?, position(list(whole)?, index)?)),
    }
}

/// Where an index, which may count from the end, points.
fn position(items: &[Value], index: &Value) -> Result<usize> {
    let index = whole(index, "an index")?;
    let length = items.len() as i64;
    match index.to_i64() {
        Some(at) if (-length..length).contains(&at) => Ok(at.rem_euclid(length) as usize),
        _ => {
            let index = Value::from(index).brief();
            Err(Diagnostic::error(format!("the index {index} is out of range for a list of length {length}"))
                .hint("the first item has the index 0, and the last -1"))
        }
    }
}

pub fn number(value: &Value) -> Result<Rational> {
    value
        .as_number()
        .ok_or_else(|| expected(if value.has_real() { "an exact number" } else { "a number" }, value))
}

pub fn ends(value: &Value) -> Result<Ends> {
    value.ends().ok_or_else(|| expected("a number", value))
}

pub fn boolean(value: &Value) -> Result<bool> {
    match value {
        Value::Bool(yes) => Ok(*yes),
        Value::Number(_) => Err(expected("a boolean", value).hint("compare it, as in `x > 0`")),
        _ => Err(expected("a boolean", value)),
    }
}

pub fn list(value: &Value) -> Result<&List> {
    if let Value::List(items) = value { Ok(items) } else { Err(expected("a list", value)) }
}

pub fn whole(value: &Value, what: &str) -> Result<Rational> {
    let number = number(value)?;
    if !number.is_whole() {
        return Err(Diagnostic::error(format!("{what} must be a whole number, not {}", value.brief()))
            .hint("divide with `//`, or round with `floor`"));
    }
    Ok(number)
}

/// A whole number that is not negative. A huge one saturates, since no limit is near that.
pub fn count(value: &Value, what: &str) -> Result<u64> {
    let count = whole(value, what)?;
    if count.is_negative() {
        return Err(Diagnostic::error(format!("{what} cannot be negative, but is {}", value.brief())));
    }
    Ok(count.to_i64().map_or(u64::MAX, i64::unsigned_abs))
}

/// As [`count`], for a number of items.
pub fn length(value: &Value, what: &str) -> Result<usize> {
    Ok(usize::try_from(count(value, what)?).unwrap_or(usize::MAX))
}

fn expected(wanted: &str, found: &Value) -> Diagnostic {
    Diagnostic::error(format!("expected {wanted}, found {}: {}", found.kind(), found.brief()))
}
