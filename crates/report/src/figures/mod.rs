//! Numbers as people read them. Each figure knows how it stands to the true number.

mod decimal;
pub mod precise;

use std::cmp::Ordering;
use std::fmt;

use oddsmith_engine::{Amount, Ball, Number, Rational, Value};

use decimal::Decimal;

/// A number in a few digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    pub mark: Mark,
    pub digits: String,
}

/// How a figure stands to the true number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Exact,
    /// The number is known exactly, but has more digits.
    Rounded,
    /// The number itself is not known exactly.
    Approximate,
    /// The number is greater.
    Above,
    /// The number is less.
    Below,
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = match self.mark {
            Mark::Exact => "",
            Mark::Rounded => "~",
            Mark::Approximate => "≈",
            Mark::Above => ">",
            Mark::Below => "<",
        };
        write!(f, "{mark}{}", self.digits)
    }
}

/// How many digits a chance gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Two places, for a column.
    Brief,
    /// Four places, for a figure that stands alone.
    Fine,
}

/// The number in floating point, rounded only once if it is exact.
pub(crate) fn nearest(number: &Number) -> Ball {
    number.fraction().map_or_else(|| number.to_ball(), |fraction| fraction.nearest())
}

fn equals(number: &Number, other: Option<Number>) -> bool {
    number.is_exact() && other.is_some_and(|other| number.compare(&other) == Some(Ordering::Equal))
}

fn inexact(number: &Number) -> Mark {
    if number.is_exact() { Mark::Rounded } else { Mark::Approximate }
}

/// A mean or the like: whole if it has at most ten digits, and otherwise in six.
pub fn amount(number: &Number) -> Figure {
    let ball = nearest(number);
    let whole = Decimal::round(&ball, 10, 0).trimmed();
    if equals(number, whole.to_number()) {
        return Figure { mark: Mark::Exact, digits: whole.to_string() };
    }
    Figure { mark: inexact(number), digits: rough(&ball, 6) }
}

/// The standard deviation for a variance.
pub fn deviation(variance: &Number) -> Figure {
    let root = nearest(variance).rough_sqrt();
    let short = Decimal::round(&root, 6, 0).trimmed();
    if equals(variance, short.to_number().map(|root| root.times(&root))) {
        return Figure { mark: Mark::Exact, digits: short.to_string() };
    }
    Figure { mark: inexact(variance), digits: rough(&root, 4) }
}

/// The middle of a ball with no mark, for use where words already say that it is rough.
pub fn rough(ball: &Ball, significant: i64) -> String {
    let decimal = Decimal::round(ball, significant, 0);
    if ball.rough_sign().is_eq() { decimal.trimmed() } else { decimal }.to_string()
}

/// An upper bound, rounded up.
pub fn bound(ball: &Ball) -> String {
    Decimal::above(ball).to_string()
}

/// A chance as a percentage. Only what cannot happen is `0%`, and only what must is `100%`.
pub fn chance(number: &Number, detail: Detail) -> Figure {
    let figure = |mark, digits: &dyn fmt::Display| Figure { mark, digits: format!("{digits}%") };
    let places = if detail == Detail::Brief { 2 } else { 4 };
    let ball = nearest(number);
    if equals(number, Some(Number::ZERO)) {
        return figure(Mark::Exact, &0);
    }
    if equals(number, Some(Number::ONE)) {
        return figure(Mark::Exact, &100);
    }
    if ball.rough_sign().is_le() {
        return match ball.error().filter(|error| !error.is_zero()) {
            Some(error) => figure(Mark::Below, &Decimal::above(&error).percent()),
            None => figure(Mark::Approximate, &0),
        };
    }
    let shown = Decimal::round(&ball, places, places + 2);
    if shown.size() >= 0 {
        let doubt = 1.0 - ball.to_f64() + ball.error().map_or(1.0, |error| error.to_f64());
        let mark = if doubt < 0.1f64.powi(places as i32 + 2) { Mark::Above } else { Mark::Approximate };
        return figure(mark, &format_args!("99.{}", "9".repeat(places as usize)));
    }
    if detail == Detail::Fine {
        let whole = Decimal::round(&ball, 8, 0).trimmed();
        if equals(number, whole.to_number()) {
            return figure(Mark::Exact, &whole.percent());
        }
    }
    figure(if equals(number, shown.to_number()) { Mark::Exact } else { inexact(number) }, &shown.percent())
}

/// A rational number as a decimal, if a short one is exactly it.
pub fn exact_decimal(number: &Rational) -> Option<String> {
    let figure = amount(&number.into());
    (figure.mark == Mark::Exact && !figure.digits.contains('e')).then_some(figure.digits)
}

/// A param's value as a user would type it: `0.55` rather than `11/20`.
pub fn setting(value: &Value) -> String {
    match value {
        Value::Number(number) => exact_decimal(number).unwrap_or_else(|| value.brief()),
        _ => value.brief(),
    }
}

/// A written fraction or whole number with the middle of each long part left out, and the longer part's length.
pub fn abridged(written: &str) -> String {
    const KEPT: usize = 5;
    let part = |digits: &str| match digits.len() {
        length if length > 3 * KEPT && digits.is_ascii() => {
            format!("{}…{}", &digits[..KEPT], &digits[length - KEPT..])
        }
        _ => digits.to_string(),
    };
    let longest = written.trim_start_matches('-').split('/').map(str::len).max().unwrap_or(0);
    format!(
        "{}, {} digits",
        written.split('/').map(part).collect::<Vec<_>>().join("/"),
        count(longest as u64)
    )
}

/// A count with its thousands apart: `10,000`.
pub fn count(n: u64) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", count(n / 1000), n % 1000) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tenth_power(exponent: i64) -> Number {
        Number::from(&Rational::from(10).pow(&exponent.into()).unwrap())
    }

    fn brief(number: &Number) -> String {
        chance(number, Detail::Brief).to_string()
    }

    #[test]
    fn only_an_exact_figure_has_no_mark() {
        assert_eq!(brief(&Number::ratio(1, 4)), "25.00%");
        assert_eq!(brief(&Number::ratio(1, 6)), "~16.67%");
        assert_eq!(brief(&Number::ratio(1, 4).rounded()), "≈25.00%");
        assert_eq!(brief(&Number::ratio(1, 4).plus(&tenth_power(-40))), "~25.00%");
        assert_eq!(chance(&Number::ratio(4761, 8000), Detail::Fine).to_string(), "59.5125%");
        assert_eq!(amount(&Number::ratio(179391, 8000)).to_string(), "22.423875");
        assert_eq!(amount(&Number::ratio(-10, 3)).to_string(), "~-3.33333");
        assert_eq!(amount(&Number::ZERO).to_string(), "0");
        assert_eq!(amount(&tenth_power(400).plus(&Number::ONE)).to_string(), "~1.00000e400");
        assert_eq!(deviation(&Number::ratio(9, 4)).to_string(), "1.5");
        assert_eq!(deviation(&Number::ratio(35, 12)).to_string(), "~1.708");
    }

    #[test]
    fn only_the_impossible_and_the_certain_reach_the_ends() {
        let tiny = tenth_power(-500).times(&Number::ratio(1, 3));
        assert_eq!(brief(&tiny), "~3.3e-499%");
        assert_eq!(brief(&Number::ONE.minus(&tiny)), ">99.99%");
        assert_eq!(brief(&Number::Approximate(Ball::within(1.0, 0.01))), "≈99.99%");
        assert_eq!(brief(&Number::Approximate(Ball::within(0.0, 1e-12))), "<1.1e-10%");
        assert_eq!((brief(&Number::ZERO), brief(&Number::ONE)), ("0%".into(), "100%".into()));
    }

    #[test]
    fn a_bound_is_rounded_up() {
        assert_eq!(bound(&Ball::exactly(1.21e-15)), "1.3e-15");
    }
}
