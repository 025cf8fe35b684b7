//! The operators, on each kind of value.

use std::cmp::Ordering;
use std::rc::Rc;

use oddsmith_core::{Diagnostic, Number, Result, Span};
use oddsmith_engine::Work;
use oddsmith_engine::dice::Comparison;

use crate::die::{Die, overflow};
use crate::evaluator::Evaluator;
use crate::remarks::Quirk;
use crate::tree::{Operator, Prefix};
use crate::value::Value;

/// `None` where it overflows, and for the operators that make or read dice.
#[inline]
fn arithmetic(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide if b == 0 => Some(0),
        Operator::Divide => a.checked_div(b),
        Operator::Compare(comparison) => Some(comparison.holds(a.cmp(&b)).into()),
        Operator::And => Some((a != 0 && b != 0).into()),
        Operator::Or => Some((a != 0 || b != 0).into()),
        Operator::Power | Operator::Dice | Operator::At => None,
    }
}

/// A negative power rounds towards 0. Of 0 it is what a double's infinity becomes as a whole number.
fn power(base: i64, exponent: i64) -> Option<i64> {
    match (base, exponent) {
        (_, 0) | (1, _) => Some(1),
        (-1, _) => Some(if exponent % 2 == 0 { 1 } else { -1 }),
        (0, ..0) => Some(i64::MIN),
        (0, _) | (_, ..0) => Some(0),
        _ => base.checked_pow(exponent.try_into().ok()?),
    }
}

fn exactly(operator: Operator, a: i64, b: i64) -> Result<i64> {
    if operator == Operator::Power { power(a, b) } else { arithmetic(operator, a, b) }.ok_or_else(overflow)
}

pub fn digits(number: i64) -> Vec<i64> {
    number.unsigned_abs().to_string().bytes().map(|digit| i64::from(digit - b'0') * number.signum()).collect()
}

/// How many items stand in this relation to a number.
pub fn passing(items: &[i64], comparison: Comparison, number: i64, is_reversed: bool) -> i64 {
    items
        .iter()
        .filter(|&item| comparison.holds(if is_reversed { number.cmp(item) } else { item.cmp(&number) }))
        .count() as i64
}

impl Evaluator<'_> {
    #[inline(always)]
    pub fn binary(&mut self, operator: Operator, left: Value, right: Value, span: Span) -> Result<Value> {
        if let (&Value::Number(a), &Value::Number(b)) = (&left, &right)
            && let Some(result) = arithmetic(operator, a, b)
        {
            return Ok(Value::Number(result));
        }
        self.mixed(operator, left, right, span)
    }

    #[inline(never)]
    fn mixed(&mut self, operator: Operator, left: Value, right: Value, span: Span) -> Result<Value> {
        use Value::{Dice, Number, Sequence};
        Ok(Number(match (operator, &left, &right) {
            (Operator::Dice, ..) => return self.dice(left, right, span),
            _ if left.is_empty() || right.is_empty() => return self.with_empty(operator, left, right, span),
            (Operator::At, ..) => return self.at(&left, &right),
            (Operator::Compare(comparison), Sequence(items), &Number(number)) => {
                passing(items, comparison, number, false)
            }
            (Operator::Compare(comparison), &Number(number), Sequence(items)) => {
                passing(items, comparison, number, true)
            }
            (Operator::Compare(comparison), Sequence(a), Sequence(b)) => comparison.holds(a.cmp(b)).into(),
            (Operator::Compare(Comparison::AtMost), Dice(_), Sequence(_)) => {
                self.remarks.warn(Quirk::AtMostSequence, span);
                return self.on_dice(Operator::Compare(Comparison::Greater), &left, &right);
            }
            _ => match left.number()?.zip(right.number()?) {
                Some((_, ..0)) if operator == Operator::Power => {
                    return Err(Diagnostic::error("the exponent of a number cannot be negative")
                        .hint("all numbers are whole: divide by the positive power instead"));
                }
                Some((a, b)) => exactly(operator, a, b)?,
                None => {
                    let result = self.on_dice(operator, &left, &right)?;
                    if operator == Operator::Power
                        && result.total(self.work)?.faces.iter().any(|own| own.0 == i64::MIN)
                    {
                        self.remarks.warn(Quirk::Infinite, span);
                    }
                    return Ok(result);
                }
            },
        }))
    }

    /// `+`, `-` and `|` skip the empty die, and all else gives it.
    fn with_empty(&mut self, operator: Operator, left: Value, right: Value, span: Span) -> Result<Value> {
        if !matches!(operator, Operator::Add | Operator::Subtract | Operator::Or)
            || (left.is_empty() && right.is_empty())
        {
            return Ok(Value::empty());
        }
        if operator == Operator::Or || (operator == Operator::Add && matches!(right, Value::Sequence(_))) {
            self.remarks.warn(Quirk::EmptyOperand, span);
        }
        match (right.is_empty(), operator) {
            (true, _) => Ok(left.number()?.map_or(left, Value::Number)),
            (_, Operator::Subtract) => self.prefix(Prefix::Negate, right, span),
            _ => Ok(right),
        }
    }

    fn on_dice(&mut self, operator: Operator, left: &Value, right: &Value) -> Result<Value> {
        let (work, a, b) = (self.work, left.total(self.work)?, right.total(self.work)?);
        self.step(4 * (a.faces.len() + b.faces.len()))?;
        Ok(Value::from(match operator {
            Operator::Add => a.plus(&b, work)?,
            Operator::Subtract if b.only().is_none() => a.plus(&b.negated()?, work)?,
            Operator::Compare(comparison) => compared(comparison, &a, &b, work),
            Operator::And | Operator::Or => {
                let [a, b] = [a, b].map(|die| die.map(|face| Ok((face != 0).into())));
                as_test(&a?.pairs(&b?, work, |a, b| exactly(operator, a, b))?)
            }
            _ => a.pairs(&b, work, |a, b| exactly(operator, a, b))?,
        }))
    }

    pub fn prefix(&mut self, prefix: Prefix, operand: Value, span: Span) -> Result<Value> {
        Ok(match (prefix, &operand) {
            (Prefix::Die, _) => self.dice(Value::Number(1), operand, span)?,
            (Prefix::Length, Value::Number(number)) => Value::Number(digits(*number).len() as i64),
            (Prefix::Length, Value::Sequence(items)) => Value::Number(items.len() as i64),
            (Prefix::Length, Value::Dice(dice)) => {
                Value::Number(dice.count.try_into().map_err(|_| overflow())?)
            }
            _ if operand.is_empty() => operand,
            (Prefix::Negate, Value::Dice(dice)) => Value::pool(dice.count, Rc::new(dice.die.negated()?)),
            (Prefix::Not, Value::Dice(dice)) => {
                as_test(&dice.total(self.work)?.map(|face| Ok((face == 0).into()))?).into()
            }
            (Prefix::Negate, _) => {
                Value::Number(exactly(Operator::Subtract, 0, operand.number()?.unwrap_or(0))?)
            }
            (Prefix::Not, _) => Value::Number((operand.number()? == Some(0)).into()),
        })
    }
}

/// A die of 0 and 1 as the outcome of a test.
fn as_test(die: &Die) -> Die {
    let [no, yes] = [0, 1]
        .map(|wanted| die.faces.iter().filter(|(face, _)| *face == wanted).map(|(_, chance)| chance).sum());
    Die::of_test(no, yes, die.is_whole)
}

/// By running sums, so that it costs one pass over each die. Nothing is subtracted, which keeps small chances accurate.
fn compared(comparison: Comparison, a: &Die, b: &Die, work: &Work) -> Die {
    let is_exact = work.affords(2.0 * b.faces.len() as f64, [a.words(), b.words()]);
    let (mut sides, mut faces) = ([Number::ZERO, Number::ZERO], Vec::from_iter(b.faces.iter()));
    for order in [Ordering::Less, Ordering::Greater] {
        let mut own = Vec::from_iter(a.faces.iter());
        if order == Ordering::Greater {
            own.reverse();
            faces.reverse();
        }
        let (mut own, mut passed) = (own.into_iter().peekable(), Number::ZERO);
        for (face, chance) in &faces {
            while let Some((_, chance)) = own.next_if(|(own, _)| own.cmp(face) == order) {
                passed.add(chance);
            }
            let chance = if is_exact { chance.clone() } else { chance.rounded() };
            sides[usize::from(comparison.holds(order))].add_product(&passed, &chance);
            if let Some((_, equal)) = own.peek().filter(|(own, _)| own == face && order == Ordering::Less) {
                sides[usize::from(comparison.holds(Ordering::Equal))].add_product(equal, &chance);
            }
        }
    }
    let [no, yes] = sides;
    Die::of_test(no, yes, a.is_whole && b.is_whole)
}
