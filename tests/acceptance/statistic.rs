//! Finds the number that a key of `expect` names.

use std::cmp::Ordering;

use num_rational::BigRational;
use serde_json::Value;

use crate::case::Checked;
use crate::number::Number;

pub fn look_up(report: &Value, key: &str) -> Checked<Number> {
    let (selector, statistic) = key.rsplit_once(": ").ok_or("a key is `RESULT: STATISTIC`")?;
    if let Some(name) = selector.strip_prefix("table ") {
        let tables = items(&report["tables"]).filter(|table| table["name"] == name);
        let row = tables.flat_map(|table| items(&table["rows"])).find(|row| row[0] == statistic);
        return Number::read(&row.ok_or("no such row")?[1]);
    }
    let (name, index) = selector.split_once('#').unwrap_or((selector, "0"));
    let mut named = items(&report["results"]).filter(|result| name.is_empty() || result["name"] == name);
    let result = named.nth(index.parse()?).ok_or("no such result")?;
    match statistic.strip_prefix("P(").and_then(|event| event.strip_suffix(')')) {
        Some(event) => chance(result, event),
        None => Number::read(&result[statistic]),
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn chance(result: &Value, event: &str) -> Checked<Number> {
    let (beyond, text) = match event.split_at_checked(2) {
        Some((">=", text)) => (Ordering::Greater, text),
        Some(("<=", text)) => (Ordering::Less, text),
        _ => (Ordering::Equal, event),
    };
    items(&result["outcomes"]).next().ok_or("no outcomes are listed")?;
    let mut total = Number::zero();
    for outcome in items(&result["outcomes"]) {
        let value = &outcome["value"];
        let fits = match text.parse::<BigRational>() {
            Ok(wanted) if !value.is_boolean() => {
                let value = Number::read(value)?.exact.ok_or("an outcome is not exact")?;
                [Ordering::Equal, beyond].contains(&value.cmp(&wanted))
            }
            _ => *value == serde_json::from_str::<Value>(text)?,
        };
        if fits {
            total = total.plus(Number::read(&outcome["probability"])?);
        }
    }
    Ok(total)
}
