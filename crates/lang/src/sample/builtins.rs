//! The built-in functions.

use oddsmith_core::{Budget, Diagnostic, Rational, Result, Span, Value};

use super::chance::Chance;
use super::lists::{self, highest_first};
use super::operators::{boolean, equal, length, list, number};
use super::run::{Flow, Run, Stop};
use crate::code::Part;
use crate::syntax::tree::Expr;

impl<'a, C: Chance> Run<'_, 'a, C> {
    pub fn builtin(&mut self, name: &str, arguments: &'a [Expr], span: Span) -> Flow<Value> {
        if let ("pool", [count, item]) = (name, arguments) {
            return self.pool(count, item, span);
        }
        let arguments = self.values(arguments)?;
        let result = match (name, &arguments[..]) {
            ("chance", [probability]) => self.happens(probability),
            ("draw", [deck, count]) => self.draw(deck, count),
            ("choose", [options]) => Ok(self.player.choose(list(options)?, span)?),
            _ => {
                let items = |value: &Value| if let Value::List(items) = value { items.len() } else { 0 };
                self.step(arguments.iter().map(items).sum())?;
                certain(name, &arguments, self.budget).map_err(Stop::Fault)
            }
        };
        self.built(result?)
    }

    fn happens(&mut self, probability: &Value) -> Flow<Value> {
        let yes = number(probability)?;
        if yes.is_negative() || yes > Rational::ONE {
            let message = format!("a chance must be from 0 to 1, not {}", probability.brief());
            return Err(Diagnostic::error(message).hint("a percentage is written `55%`").into());
        }
        let side = self.chance.pick(&[&Rational::ONE - &yes, yes]).ok_or(Stop::Capped)?;
        Ok((side == 1).into())
    }

    fn pool(&mut self, count: &'a Expr, item: &'a Expr, span: Span) -> Flow<Value> {
        let size = length(&self.value(count)?, "the size of a pool").map_err(|fault| fault.at(count.span))?;
        self.budget.foresee("this pool", size as f64 * size_of::<Value>() as f64)?;
        let (mut items, mut memory) = (Vec::new(), self.budget.hold("this pool"));
        for done in 0..size as i64 {
            self.player.see_here(span, Part::Passes, || Some(done.into()));
            self.player.see_here(span, Part::Built, || Value::list(highest_first(items.clone())).ok());
            let item = self.value(item)?;
            memory.grow(item.bytes())?;
            items.push(item);
        }
        Ok(Value::list(highest_first(items))?)
    }

    fn draw(&mut self, deck: &Value, count: &Value) -> Flow<Value> {
        let mut deck = list(deck)?.to_vec();
        let size = length(count, "a number of items to draw")?;
        if size > deck.len() {
            let message = format!("cannot draw {} from a list of length {}", count.brief(), deck.len());
            return Err(Diagnostic::error(message).into());
        }
        self.step(deck.len() / 4 + size)?;
        let mut hand = Vec::with_capacity(size);
        for _ in 0..size {
            let at = self.chance.below(deck.len() as u64).ok_or(Stop::Capped)?;
            hand.push(deck.swap_remove(at as usize));
        }
        Ok(Value::list(highest_first(hand))?)
    }
}

/// The functions that roll nothing.
fn certain(name: &str, arguments: &[Value], budget: &Budget) -> Result<Value> {
    let size = |count: usize| Value::from(count as i64);
    let sorted = |value| list(value).map(|items| highest_first(items.to_vec()));
    let flags = |value| list(value)?.iter().map(boolean).collect::<Result<Vec<_>>>();
    Ok(match (name, arguments) {
        ("abs", [x]) => number(x)?.abs().into(),
        ("floor", [x]) => number(x)?.floor().into(),
        ("ceil", [x]) => number(x)?.ceil().into(),
        ("round", [x]) => number(x)?.round().into(),
        ("clamp", [x, low, high]) => clamp(x, low, high)?,
        ("min" | "max", [Value::List(items)]) => {
            let best = if name == "min" { items.iter().min() } else { items.iter().max() };
            best.cloned().ok_or_else(|| Diagnostic::error(format!("an empty list has no `{name}`")))?
        }
        ("min" | "max", [first, rest @ ..]) => {
            let better = if name == "min" { Rational::min } else { Rational::max };
            rest.iter()
                .try_fold(number(first)?, |best, next| number(next).map(|next| better(best, next)))?
                .into()
        }
        ("len", [xs]) => size(list(xs)?.len()),
        ("sum", [xs]) => {
            let add = |sum: Rational, item| budget.check().and_then(|()| (&sum + &number(item)?).limited());
            list(xs)?.iter().try_fold(Rational::ZERO, add)?.into()
        }
        ("count", [xs, wanted]) => size(list(xs)?.iter().filter(|item| equal(item, wanted)).count()),
        ("any", [xs]) => flags(xs)?.contains(&true).into(),
        ("all", [xs]) => (!flags(xs)?.contains(&false)).into(),
        ("repeated", [item, times]) => {
            let times = length(times, "a number of copies")?;
            budget.foresee("this list", times as f64 * item.bytes() as f64)?;
            Value::list(vec![item.clone(); times])?
        }
        ("sorted", [xs]) => Value::list(sorted(xs)?)?,
        ("unique", [xs]) => {
            Value::list(lists::sets(list(xs)?).into_iter().map(|(item, _)| item.clone()).collect())?
        }
        ("highest" | "lowest", [xs, count]) => {
            let items = sorted(xs)?;
            let count = length(count, "a number of items")?.min(items.len());
            let skipped = if name == "lowest" { items.len() - count } else { 0 };
            Value::list(items[skipped..skipped + count].to_vec())?
        }
        ("without", [xs, ys]) => Value::list(lists::without(list(xs)?, list(ys)?))?,
        ("subsets", [xs]) => lists::subsets(list(xs)?, budget)?,
        ("faces", _) => lists::faces(arguments, budget)?,
        ("largest_set", [xs]) => {
            size(lists::sets(list(xs)?).into_iter().map(|(_, count)| count).max().unwrap_or(0))
        }
        ("longest_run", [xs]) => size(lists::longest_run(list(xs)?)?),
        _ => return Err(Diagnostic::error(format!("unknown function `{name}`"))),
    })
}

fn clamp(value: &Value, low: &Value, high: &Value) -> Result<Value> {
    let (value, least, most) = (number(value)?, number(low)?, number(high)?);
    if least > most {
        let (low, high) = (low.brief(), high.brief());
        return Err(Diagnostic::error(format!(
            "the low end of `clamp`, {low}, is above its high end, {high}"
        )));
    }
    Ok(value.clamp(least, most).into())
}
