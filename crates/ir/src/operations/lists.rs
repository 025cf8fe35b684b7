//! The operations on lists.

use std::collections::BTreeMap;

use oddsmith_core::{Budget, Diagnostic, Rational, Result, Value};

use super::kinds::{boolean, count, equal, expected, number, range_length, whole};
use crate::code::Op;

pub fn apply(op: &Op, args: &[Value], budget: &Budget) -> Result<Value> {
    let size = |count: usize| Value::from(count as i64);
    Ok(match (op, args) {
        (Op::List, _) => {
            budget.foresee("this list", args.iter().map(|item| item.bytes() as f64).sum())?;
            Value::list(args.to_vec())?
        }
        (Op::AsListOf(length), [list]) => match list {
            Value::List(items) if items.len() == *length => list.clone(),
            _ => {
                return Err(Diagnostic::error(format!(
                    "expected a list of length {length}, found {}",
                    list.brief()
                )));
            }
        },
        (Op::Range, [first, last]) => {
            let length = range_length(first, last)?;
            budget.foresee("this range", 2.0 * length as f64 * first.bytes().max(last.bytes()) as f64)?;
            let first = number(first)?;
            Value::list(
                (0..length as i64)
                    .map(|offset| budget.check().map(|()| (&first + &offset.into()).into()))
                    .collect::<Result<_>>()?,
            )?
        }
        (Op::Add, [a, b]) => {
            budget.foresee("this list", a.bytes() as f64 + b.bytes() as f64)?;
            Value::list([items(a)?, items(b)?].concat())?
        }
        (Op::In, [item, list]) => (copies(list, item)? > 0).into(),
        (Op::Index, [list, index]) => {
            items(list)?[position(items(list)?.len() as u64, index)? as usize].clone()
        }
        (Op::Slice(from_end), [list, first, last]) => {
            let kept = window(items(list)?.len() as u64, [first, last], *from_end)?;
            Value::list(items(list)?[kept.start as usize..kept.end as usize].to_vec())?
        }
        (Op::Flatten, [lists]) => {
            let length: usize = items(lists)?.iter().map(|list| items(list).map_or(0, <[_]>::len)).sum();
            budget.foresee("this list", 2.0 * length as f64 * size_of::<Value>() as f64)?;
            Value::list(items(lists)?.iter().map(items).collect::<Result<Vec<_>>>()?.concat())?
        }
        (Op::Position(length), [index]) => size(position(*length as u64, index)? as usize),
        (Op::Replace, [list, index, item]) => {
            let mut items = items(list)?.to_vec();
            let at = position(items.len() as u64, index)?;
            items[at as usize] = item.clone();
            Value::list(items)?
        }
        (Op::Least, [list]) => items(list)?.iter().min().ok_or_else(empty)?.clone(),
        (Op::Greatest, [list]) => items(list)?.iter().max().ok_or_else(empty)?.clone(),
        (Op::Len, [list]) => size(items(list)?.len()),
        (Op::Sum, [list]) => {
            let add = |sum: Rational, item| budget.check().and_then(|()| (&sum + &number(item)?).limited());
            items(list)?.iter().try_fold(Rational::ZERO, add)?.into()
        }
        (Op::Count, [list, item]) => size(copies(list, item)?),
        (Op::Any, [list]) => {
            items(list)?.iter().try_fold(false, |any, item| boolean(item).map(|yes| any | yes))?.into()
        }
        (Op::All, [list]) => {
            items(list)?.iter().try_fold(true, |all, item| boolean(item).map(|yes| all & yes))?.into()
        }
        (Op::Repeated, [item, times]) => {
            let times = count(times, "a number of copies")?;
            budget.foresee("this list", times as f64 * item.bytes() as f64)?;
            Value::list(vec![item.clone(); times as usize])?
        }
        (Op::Sorted, [list]) => Value::list(sorted(list)?)?,
        (Op::Unique, [list]) => Value::list(sets(list)?.into_keys().rev().cloned().collect())?,
        (Op::Highest | Op::Lowest, [list, wanted]) => {
            let items = sorted(list)?;
            let kept = count(wanted, "a number of items")?.min(items.len() as u64) as usize;
            Value::list(
                if *op == Op::Highest { &items[..kept] } else { &items[items.len() - kept..] }.to_vec(),
            )?
        }
        (Op::Without, [list, removed]) => {
            let mut removed = sets(removed)?;
            let stays = |item: &&Value| {
                removed.get_mut(*item).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
            };
            Value::list(items(list)?.iter().filter(stays).cloned().collect())?
        }
        (Op::Pairs, [a, b, length]) => {
            let pairs = items(a)?.iter().zip(items(b)?).take(count(length, "a length")? as usize);
            Value::list(pairs.map(|(a, b)| Value::list(vec![a.clone(), b.clone()])).collect::<Result<_>>()?)?
        }
        (Op::Subsets, [list]) => subsets(list, budget)?,
        (Op::Faces, lists) => faces(lists, budget)?,
        (Op::LargestSet, [list]) => size(sets(list)?.into_values().max().unwrap_or(0)),
        (Op::LongestRun, [list]) => {
            let mut numbers = items(list)?.iter().map(number).collect::<Result<Vec<_>>>()?;
            numbers.retain(Rational::is_whole);
            numbers.sort();
            numbers.dedup();
            size(numbers.chunk_by(|a, b| a + &Rational::ONE == *b).map(<[_]>::len).max().unwrap_or(0))
        }
        _ => return Err(Diagnostic::error("this has the wrong number of arguments")),
    })
}

pub fn items(value: &Value) -> Result<&[Value]> {
    match value {
        Value::List(items) => Ok(items),
        Value::Record(_) => {
            Err(expected("a list", value).hint("list its fields, as in `[hero.hp, hero.ac]`"))
        }
        _ => Err(expected("a list", value)
            .hint("a dice term is its total; for the dice themselves write `pool(4, d6)`")),
    }
}

/// Where an index, which may count from the end, points in a list of this length.
pub fn position(length: u64, index: &Value) -> Result<u64> {
    let length = length as i64;
    match index {
        Value::List(_) => {
            let hint = "for a part of a list, write the range in the brackets: `xs[0..2]`";
            return Err(Diagnostic::error("an index is one number, not a list").hint(hint));
        }
        Value::Text(name) => {
            let hint = format!("take an item first, as in `xs[0].{name}`");
            return Err(Diagnostic::error(format!("a list has no field `{name}`")).hint(hint));
        }
        _ => {}
    }
    match whole(index, "an index")?.to_i64() {
        Some(at) if (-length..length).contains(&at) => Ok(at.rem_euclid(length) as u64),
        _ => Err(Diagnostic::error(format!(
            "the index {} is out of range for a list of length {length}",
            index.brief()
        ))
        .hint("the first item has the index 0, and the last -1")),
    }
}

/// The positions that a slice keeps of a list of this length.
pub fn window(length: u64, ends: [&Value; 2], from_end: [bool; 2]) -> Result<std::ops::Range<u64>> {
    let length = length as i64;
    let bound = |side: usize| -> Result<u64> {
        let shift = side as i64 + if from_end[side] { length } else { 0 };
        let at = &whole(ends[side], "the end of a slice")? + &shift.into();
        Ok(at.clamp(0.into(), length.into()).to_f64() as u64)
    };
    let (start, end) = (bound(0)?, bound(1)?);
    Ok(start..end.max(start))
}

fn copies(list: &Value, item: &Value) -> Result<usize> {
    items(list)?.iter().map(|own| equal(own, item).map(usize::from)).sum()
}

fn empty() -> Diagnostic {
    Diagnostic::error("an empty list has no least or greatest item")
        .hint("add a fallback, as in `max(xs + [0])`")
}

fn sorted(list: &Value) -> Result<Vec<Value>> {
    let mut items = items(list)?.to_vec();
    items.sort_by(|a, b| b.cmp(a));
    Ok(items)
}

/// How often each item occurs.
fn sets(list: &Value) -> Result<BTreeMap<&Value, usize>> {
    let mut sets = BTreeMap::new();
    items(list)?.iter().for_each(|item| *sets.entry(item).or_default() += 1);
    Ok(sets)
}

fn subsets(list: &Value, budget: &Budget) -> Result<Value> {
    let sets = sets(list)?;
    let count: f64 = sets.values().map(|&copies| copies as f64 + 1.0).product();
    budget.foresee("these subsets", count * (100.0 + list.bytes() as f64))?;
    let mut subsets = vec![Vec::new()];
    for (&item, &copies) in sets.iter().rev() {
        let extend = |subset: &Vec<Value>, taken| [subset.clone(), vec![item.clone(); taken]].concat();
        let longer = subsets
            .iter()
            .flat_map(|subset| (0..=copies).map(move |taken| budget.check().map(|()| extend(subset, taken))));
        subsets = longer.collect::<Result<_>>()?;
    }
    subsets.sort_by(|a, b| a.len().cmp(&b.len()).then_with(|| b.cmp(a)));
    Value::list(subsets.into_iter().map(Value::list).collect::<Result<_>>()?)
}

fn faces(lists: &[Value], budget: &Budget) -> Result<Value> {
    let sets = lists.iter().map(sets).collect::<Result<Vec<_>>>()?;
    let values: std::collections::BTreeSet<&Value> =
        sets.iter().flat_map(|sets| sets.keys().copied()).collect();
    budget.foresee("these faces", values.len() as f64 * (100 + 24 * lists.len()) as f64)?;
    let row = |value: &Value| {
        let counts = sets.iter().map(|sets| Value::from(sets.get(value).map_or(0, |&count| count as i64)));
        Value::list([value.clone()].into_iter().chain(counts).collect())
    };
    Value::list(values.into_iter().rev().map(row).collect::<Result<_>>()?)
}
