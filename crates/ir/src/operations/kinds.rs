//! Values as the kind that an operation needs.

use oddsmith_core::{Diagnostic, Rational, Result, Value};

use crate::reals::{self, Ends};

/// How many whole numbers lie from `first` to `last`.
pub fn range_length(first: &Value, last: &Value) -> Result<u64> {
    let length =
        &(&whole(last, "the end of a range")? - &whole(first, "the start of a range")?) + &Rational::ONE;
    count(&length.max(Rational::ZERO).into(), "a length")
}

/// A boolean equals 1 or 0, but not within a list.
pub fn equal(a: &Value, b: &Value) -> Result<bool> {
    if a.has_real() || b.has_real() {
        return reals::equal(a, b);
    }
    Ok(a == b || (a.kind() != b.kind() && a.as_number().is_some_and(|a| Some(a) == b.as_number())))
}

pub fn number(value: &Value) -> Result<Rational> {
    value.as_number().ok_or_else(|| match value {
        Value::Real(_) => Diagnostic::error(format!("expected an exact number, found {value}"))
            .hint("round it, as in `floor(x)` or `round(1000 * x) / 1000`"),
        Value::List(_) => expected("a number", value).hint("to add up a list or a pool, write `sum(…)`"),
        Value::Record(_) => expected("a number", value).hint("take one of its fields, as in `hero.hp`"),
        _ => expected("a number", value).hint("text can only be compared, with `==` or `!=`"),
    })
}

/// The least and the greatest that a number may be.
pub fn ends(value: &Value) -> Result<Ends> {
    value.ends().map_or_else(|| number(value).map(|number| [number.clone(), number]), Ok)
}

pub fn boolean(value: &Value) -> Result<bool> {
    match value {
        Value::Bool(yes) => Ok(*yes),
        _ => Err(expected("true or false", value).hint("compare it with something, as in `d6 >= 4`")),
    }
}

pub fn whole(value: &Value, what: &str) -> Result<Rational> {
    Some(number(value)?).filter(Rational::is_whole).ok_or_else(|| {
        Diagnostic::error(format!("{what} must be a whole number, not {}", value.brief()))
            .hint("divide with `//`, or round with `floor`")
    })
}

const BEYOND: i64 = 1 << 60;

/// A [`count`] that no other limit is sure to stop, such as that of dice with one face.
pub fn size(value: &Value, what: &str) -> Result<u64> {
    let too_large = || Diagnostic::limit(format!("{what} must be below 2^60")).hint("use a smaller number");
    Some(count(value, what)?).filter(|&count| count < BEYOND as u64).ok_or_else(too_large)
}

/// A whole number that is not negative. One beyond every limit is cut to a size that still is.
pub fn count(value: &Value, what: &str) -> Result<u64> {
    match whole(value, what)? {
        count if count.is_negative() => {
            Err(Diagnostic::error(format!("{what} cannot be negative, but is {}", value.brief()))
                .hint("keep it from going below 0 with `max(0, …)`"))
        }
        count => Ok(count.to_i64().unwrap_or(BEYOND).min(BEYOND) as u64),
    }
}

pub fn expected(wanted: &str, found: &Value) -> Diagnostic {
    Diagnostic::error(format!("expected {wanted}, found {}", found.kind()))
        .label(format!("here it is {}", found.brief()))
}
