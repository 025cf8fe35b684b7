//! Arithmetic on numbers that are only known to lie between two ends. What the ends do not settle is an error.

use std::cmp::Ordering;

use oddsmith_core::notation::Comparison;
use oddsmith_core::{Diagnostic, Number, Rational, Real, Result, Value};

pub type Ends = [Rational; 2];

/// e to a higher power has more bits than is worth computing.
const HIGHEST_POWER: i64 = 100_000;

fn unsettled(question: String) -> Diagnostic {
    Diagnostic::error(format!("it cannot be told {question}"))
        .label("too close to call")
        .note("a number marked ≈ is only known to lie within a bound, and the answer differs within it")
        .hint(
            "use fractions, as in `x >= n^2` for `sqrt(x) >= n`, or allow a margin: `abs(a - b) < 0.000001`",
        )
}

pub fn value([low, high]: Ends) -> Result<Value> {
    Ok(Value::between([low.limited()?, high.limited()?]))
}

/// A figure that the engine has found, as a value.
pub fn of_number(number: &Number) -> Result<Value> {
    let Number::Approximate(ball) = number else {
        return Ok(number.fraction().map_or(Rational::ZERO, |fraction| fraction.to_rational()).into());
    };
    value(Real::ends_of(ball).ok_or_else(|| {
        Diagnostic::error("this figure has no bound, so it cannot be computed with")
            .hint("cap the value with `min`")
    })?)
}

pub fn negated([low, high]: &Ends) -> Ends {
    [-high, -low]
}

pub fn sum(a: &Ends, b: &Ends) -> Ends {
    [&a[0] + &b[0], &a[1] + &b[1]]
}

pub fn product(a: &Ends, b: &Ends) -> Ends {
    let mut corners = [&a[0] * &b[0], &a[0] * &b[1], &a[1] * &b[0], &a[1] * &b[1]];
    corners.sort();
    let [low, _, _, high] = corners;
    [low, high]
}

pub fn quotient(a: &Ends, b: &Ends) -> Result<Ends> {
    if is(Comparison::Equal, b, &point(0))? {
        return Err(Diagnostic::error("division by zero").hint("test the divisor first, with `if`"));
    }
    let inverse = |end| Rational::ONE.checked_div(end).expect("it is not 0");
    Ok(product(a, &[inverse(&b[1]), inverse(&b[0])]))
}

/// The result of a function that never falls when an argument rises.
pub fn rising(a: &Ends, b: &Ends, function: fn(Rational, Rational) -> Rational) -> Ends {
    [0, 1].map(|end| function(a[end].clone(), b[end].clone()))
}

pub fn abs(ends: &Ends) -> Ends {
    rising(&rising(ends, &negated(ends), Rational::max), &point(0), Rational::max)
}

pub fn rounded(ends: &Ends, round: fn(&Rational) -> Rational) -> Result<Ends> {
    let whole = ends.each_ref().map(round);
    if whole[0] != whole[1] {
        return Err(unsettled(format!("which way {} rounds", shown(ends))));
    }
    Ok(whole)
}

pub fn point(number: i64) -> Ends {
    [number.into(), number.into()]
}

fn shown(ends: &Ends) -> String {
    Value::between(ends.clone()).brief()
}

/// Whether the comparison holds, if that is the same for all numbers between the ends.
pub fn is(comparison: Comparison, a: &Ends, b: &Ends) -> Result<bool> {
    let (least, most) = (a[0].cmp(&b[1]), a[1].cmp(&b[0]));
    let possible = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
    let mut answers =
        possible.filter(|order| (least..=most).contains(order)).map(|order| comparison.holds(order));
    match answers.next() {
        Some(first) if answers.all(|other| other == first) => Ok(first),
        _ => Err(unsettled(format!("how {} compares with {}", shown(a), shown(b)))),
    }
}

/// The order of two values that may hold reals.
pub fn order(a: &Value, b: &Value) -> Result<Ordering> {
    match (a, b) {
        _ if !(a.has_real() || b.has_real()) || a.kind() != b.kind() => {}
        (Value::Record(a), Value::Record(b)) if a.names != b.names => {}
        _ if let Some((a, b)) = a.parts().zip(b.parts()) => {
            let mut orders = a.iter().zip(b.iter()).map(|(a, b)| order(a, b));
            return orders.find(|order| *order != Ok(Ordering::Equal)).unwrap_or(Ok(a.len().cmp(&b.len())));
        }
        _ => _ = a.ends().zip(b.ends()).map(|(a, b)| is(Comparison::Equal, &a, &b)).transpose()?,
    }
    Ok(a.cmp(b))
}

/// Whether two values are equal, where one holds a real. They are either known to differ or too close to call.
pub fn equal(a: &Value, b: &Value) -> Result<bool> {
    if let Some((a, b)) = a.ends().zip(b.ends()) {
        return is(Comparison::Equal, &a, &b);
    }
    let differ = |(a, b): (&Value, &Value)| order(a, b).is_ok_and(Ordering::is_ne);
    match a.parts().zip(b.parts()) {
        Some((a, b)) if a.len() != b.len() || a.iter().zip(b.iter()).any(differ) => Ok(false),
        _ => order(a, b).map(Ordering::is_eq),
    }
}

/// Refuses items that are too close to be sorted. Numbers, and copies, are the same in either order if `ties_are_fine`.
pub fn tell_apart<'v>(items: impl Iterator<Item = &'v Value>, ties_are_fine: bool) -> Result<()> {
    let mut items = Vec::from_iter(items);
    items.sort();
    let matters = |pair: &&[&Value]| !ties_are_fine || (pair[0] != pair[1] && pair[0].parts().is_some());
    items.windows(2).filter(matters).try_for_each(|pair| order(pair[0], pair[1]).map(drop))
}

/// The arguments of a sort, with each number widened to cover all that it cannot be told from. Any of them may then take
/// any of their places. `None` if that changes nothing.
pub fn widened_for_sorting(args: &[Value]) -> Result<Option<Vec<Value>>> {
    let [list @ Value::List(items), rest @ ..] = args else { return Ok(None) };
    if !list.has_real() {
        return Ok(None);
    }
    let is_number = |item: &&Value| matches!(item, Value::Number(_) | Value::Real(_));
    let mut numbers = Vec::from_iter(items.iter().filter(is_number).filter_map(Value::ends));
    numbers.sort();
    let mut hulls: Vec<Ends> = Vec::new();
    for [low, high] in numbers {
        match hulls.last_mut() {
            Some(hull) if low <= hull[1] => hull[1] = high.max(hull[1].clone()),
            _ => hulls.push([low, high]),
        }
    }
    let widen = |item: &Value| match item.ends().filter(|_| is_number(&item)) {
        Some(ends) => {
            let hull = &hulls[hulls.partition_point(|hull| hull[1] < ends[0])];
            if *hull == ends { Ok(item.clone()) } else { value(hull.clone()) }
        }
        None => Ok(item.clone()),
    };
    let widened = Value::list(items.iter().map(widen).collect::<Result<_>>()?)?;
    Ok((widened != *list).then(|| [&[widened], rest].concat()))
}

pub fn exp(power: &Ends) -> Result<Ends> {
    if power[1] > HIGHEST_POWER.into() {
        return Err(
            Diagnostic::limit("this number is too large").note("the limit is e to the power of 100,000")
        );
    }
    let [low, high] = Real::exp(&rising(power, &point(-HIGHEST_POWER), Rational::max));
    Ok([if power[0] < (-HIGHEST_POWER).into() { Rational::ZERO } else { low }, high])
}

pub fn ln(ends: &Ends) -> Result<Ends> {
    if !is(Comparison::Greater, ends, &point(0))? {
        return Err(Diagnostic::error(format!(
            "only a number above 0 has a logarithm, and this is {}",
            shown(ends)
        ))
        .hint("test it first, with `if`"));
    }
    Ok(Real::ln(ends))
}

pub fn power(base: &Ends, exponent: &Ends) -> Result<Ends> {
    let exact = |[low, high]: &Ends| (low == high).then(|| low.clone());
    if let Some(whole) = exact(exponent).filter(Rational::is_whole) {
        let is_even = (&whole * &Rational::ratio(1, 2)).is_whole();
        let [low, high] = if is_even { abs(base) } else { base.clone() }.map(|end| end.pow(&whole.abs()));
        return if whole.is_negative() { quotient(&point(1), &[low?, high?]) } else { Ok([low?, high?]) };
    }
    if is(Comparison::Less, base, &point(0))? {
        return Err(Diagnostic::error(format!("a negative number has no root, and this is {}", shown(base)))
            .hint("drop the sign with `abs`, or keep the number from going below 0 with `max(0, …)`"));
    }
    if let Some((base, exponent)) = exact(base).zip(exact(exponent))
        && let Some(root) = base.exact_root(exponent.denominator().to_f64() as usize)
    {
        return root.pow(&(&exponent * &exponent.denominator())).map(|power| [power.clone(), power]);
    }
    if exact(exponent) == Some(Rational::ratio(1, 2)) {
        return Ok(Real::sqrt(base));
    }
    if base[1].is_zero() && is(Comparison::Greater, exponent, &point(0))? {
        return Ok(point(0));
    }
    exp(&product(exponent, &ln(base)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The digits are those of OEIS A002193, A001113, A002162 and A002580.
    #[test]
    fn the_ends_hold_the_published_digits_and_no_others() {
        let of = |top: i64, bottom: u64| [Rational::ratio(top, bottom), Rational::ratio(top, bottom)];
        for (ends, digits) in [
            (power(&point(2), &of(1, 2)), "1.4142135623730950488016887242096980785696"),
            (exp(&point(1)), "2.7182818284590452353602874713526624977572"),
            (ln(&point(2)), "0.6931471805599453094172321214581765680755"),
            (power(&point(2), &of(1, 3)), "1.2599210498948731647672106072782283505702"),
        ] {
            let ([low, high], least) = (ends.unwrap(), Rational::from_decimal(digits).unwrap());
            let most = &least + &Rational::from(10).pow(&(-40).into()).unwrap();
            assert!(least < low && low < high && high < most, "{digits}");
        }
        assert_eq!(power(&of(27, 8), &of(-2, 3)).unwrap(), of(4, 9));
        assert_eq!([exp(&point(0)).unwrap(), ln(&point(1)).unwrap()], [point(1), point(0)]);
    }
}
