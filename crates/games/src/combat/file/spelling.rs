//! What a build file may do besides plain TOML: spell keys freely, vary any value by level, and leave out the
//! brackets of a list of one.

use std::collections::HashSet;

use oddsmith_core::{Result, folded};
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::names::KEYS;
use crate::combat::build::System;
use crate::typed::error;

const LISTS: [&str; 9] =
    ["turn", "first_turn", "penalties", "traits", "damage", "crit_damage", "on_hit", "on_crit", "immunities"];

/// The value of a key, however it is spelled.
pub fn get<'a, 'i>(table: &'a DeTable<'i>, key: &str) -> Option<&'a Spanned<DeValue<'i>>> {
    table.iter().find(|(own, _)| folded(own.get_ref()) == key).map(|(_, value)| value)
}

/// Rewrites a table as [`super::written`] reads it. `parent` is the key that it stands under.
pub fn normalize(table: &mut DeTable, parent: &str, system: System, level: Option<i64>) -> Result<()> {
    let mut seen = HashSet::new();
    for (mut key, mut value) in std::mem::take(table) {
        if !seen.insert(folded(key.get_ref())) {
            return Err(error(&key, format!("`{}` is given twice", key.get_ref())));
        }
        let is_name = ["attacks", "riders"].contains(&parent);
        if !is_name {
            let typed = Spanned::new(key.span(), key.get_ref().to_string());
            *key.get_mut() = if KEYS.has(typed.get_ref()) {
                KEYS.value(&typed, system)?.into()
            } else {
                folded(typed.get_ref()).into()
            };
        }
        let own = if is_name { "" } else { key.get_ref() };
        settle(&mut value, own, system, level)?;
        let is_list = (LISTS.contains(&own) && parent != "buffs") || own == "conditions";
        if is_list && !value.get_ref().is_array() {
            value = Spanned::new(value.span(), DeValue::Array(DeArray::from_iter([value])));
        }
        table.insert(key, value);
    }
    Ok(())
}

/// Replaces each table of levels with its entry for `level`.
fn settle(value: &mut Spanned<DeValue>, key: &str, system: System, level: Option<i64>) -> Result<()> {
    if let DeValue::Table(table) = value.get_ref()
        && !["attacks", "riders"].contains(&key)
        && let Ok(levels @ [_, ..]) = table
            .iter()
            .map(|(at, entry)| at.get_ref().parse().map(|at: i64| (at, entry)))
            .collect::<std::result::Result<Vec<_>, _>>()
            .as_deref()
    {
        let level = level.ok_or_else(|| {
            error(value, "this varies by level, and no level is given")
                .about("level")
                .offer_set("", "level", "5")
                .hint("in the file, write `level = 5` at the top")
        })?;
        if levels.iter().map(|(at, _)| at).collect::<HashSet<_>>().len() < levels.len() {
            return Err(error(value, "a level is given twice"));
        }
        let entry = levels.iter().filter(|(at, _)| *at <= level).max_by_key(|(at, _)| at);
        *value = entry
            .ok_or_else(|| error(value, format!("this has no entry for level {level} or below")))?
            .1
            .clone();
    }
    match value.get_mut() {
        DeValue::Table(table) => normalize(table, key, system, level),
        DeValue::Array(items) => items.iter_mut().try_for_each(|item| settle(item, "", system, level)),
        _ => Ok(()),
    }
}
