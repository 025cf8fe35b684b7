//! The operations that take or give reals.

use oddsmith_core::notation::Comparison;
use oddsmith_core::{Rational, Result, Value};

use super::kinds::ends;
use crate::code::Op;
use crate::reals::{self, Ends, abs, negated, product, quotient, rising, rounded, sum};

/// `None` leaves the operation to exact arithmetic, after a check that it can tell the items of its lists apart.
pub fn apply(op: &Op, args: &[Value]) -> Result<Option<Value>> {
    let is_fraction = |value: &Value| value.as_number().is_some_and(|number| !number.is_whole());
    let makes_one = matches!(op, Op::Sqrt | Op::Exp | Op::Ln) || (*op == Op::Power && is_fraction(&args[1]));
    if !makes_one && !args.iter().any(Value::has_real) {
        return Ok(None);
    }
    let are_numbers =
        |items: &[Value]| items.iter().all(|item| matches!(item, Value::Number(_) | Value::Real(_)));
    let items = || args.iter().filter_map(Value::parts).flat_map(|items| items.iter());
    let arg = |at: usize| ends(&args[at]);
    let all = |step: &dyn Fn(&Ends, &Ends) -> Ends| {
        items().skip(1).try_fold(ends(items().next().unwrap_or(&args[0]))?, |so_far, item| {
            ends(item).map(|item| step(&so_far, &item))
        })
    };
    let whole_times = || rounded(&quotient(&arg(0)?, &arg(1)?)?, Rational::floor);
    let result = match (op, args) {
        (Op::Add, [Value::List(_), _]) => return Ok(None),
        (Op::AsNumber | Op::Score | Op::Least | Op::Greatest, [real @ Value::Real(_)]) => {
            return Ok(Some(real.clone()));
        }
        (Op::Negate, _) => negated(&arg(0)?),
        (Op::Add, _) => sum(&arg(0)?, &arg(1)?),
        (Op::Subtract, _) => sum(&arg(0)?, &negated(&arg(1)?)),
        (Op::Multiply, _) => product(&arg(0)?, &arg(1)?),
        (Op::Divide, _) => quotient(&arg(0)?, &arg(1)?)?,
        (Op::FloorDivide, _) => whole_times()?,
        (Op::Modulo, _) => sum(&arg(0)?, &negated(&product(&arg(1)?, &whole_times()?))),
        (Op::Power, _) => reals::power(&arg(0)?, &arg(1)?)?,
        (Op::Sqrt, _) => reals::power(&arg(0)?, &[(); 2].map(|()| Rational::ratio(1, 2)))?,
        (Op::Exp, _) => reals::exp(&arg(0)?)?,
        (Op::Ln, _) => reals::ln(&arg(0)?)?,
        (Op::Abs, _) => abs(&arg(0)?),
        (Op::Floor, _) => rounded(&arg(0)?, Rational::floor)?,
        (Op::Ceil, _) => rounded(&arg(0)?, Rational::ceil)?,
        (Op::Round, _) => rounded(&arg(0)?, Rational::round)?,
        (Op::Min, _) => rising(&arg(0)?, &arg(1)?, Rational::min),
        (Op::Max, _) => rising(&arg(0)?, &arg(1)?, Rational::max),
        (Op::Clamp, _) if reals::is(Comparison::AtMost, &arg(1)?, &arg(2)?)? => {
            rising(&rising(&arg(0)?, &arg(1)?, Rational::max), &arg(2)?, Rational::min)
        }
        (Op::Sum, [Value::List(_)]) => all(&sum)?,
        (Op::Least, [Value::List(items)]) if are_numbers(items) => all(&|a, b| rising(a, b, Rational::min))?,
        (Op::Greatest, [Value::List(items)]) if are_numbers(items) => {
            all(&|a, b| rising(a, b, Rational::max))?
        }
        (Op::Least | Op::Greatest | Op::Sorted | Op::Highest | Op::Lowest, _) => {
            return reals::tell_apart(items(), true).map(|()| None);
        }
        (Op::Unique | Op::Without | Op::Subsets | Op::Faces | Op::LargestSet, _) => {
            return reals::tell_apart(items(), false).map(|()| None);
        }
        _ => return Ok(None),
    };
    reals::value(result).map(Some)
}
