//! What a build file may do besides plain TOML: spell keys freely, vary any value by level, and leave out the
//! brackets of a list of one.

use std::collections::HashSet;

use oddsmith_core::{Result, folded};
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};
use typed_arena::Arena;

use super::levels::Level;
use super::names::KEYS;
use crate::combat::build::System;
use crate::toml_text::{error, misread, placed};

const LISTS: [&str; 9] =
    ["turn", "first_turn", "penalties", "traits", "damage", "crit_damage", "on_hit", "on_crit", "on"];
/// The tables whose keys are the user's own names.
const NAMED: [&str; 3] = ["attacks", "riders", "resources"];
/// The keys that take numbers, alone or in a list.
const NUMBERS: &str = "bonus dc ac hp uses targets lasts crit_on crit_dice ability_modifier topple_dc frightened penalties \
    modifiers saves";
/// The tables all of whose values are numbers.
const OF_NUMBERS: &str = "resources modifiers saves resistances weaknesses spends restores";

/// The value of a key, however it is spelled.
pub fn get<'a, 'i>(table: &'a DeTable<'i>, key: &str) -> Option<&'a Spanned<DeValue<'i>>> {
    table.iter().find(|(own, _)| folded(own.get_ref()) == key).map(|(_, value)| value)
}

#[derive(Clone, Copy)]
pub struct Setting<'i> {
    pub system: System,
    pub level: Level,
    /// The numbers that are worked out. The TOML reader only borrows its text.
    pub digits: &'i Arena<String>,
}

/// Rewrites a table as [`super::written`] reads it, and says whether some value varies by level. `parent` is the key
/// that it stands under.
pub fn normalize<'i>(table: &mut DeTable<'i>, parent: &str, setting: Setting<'i>) -> Result<bool> {
    let (mut seen, mut varies) = (HashSet::new(), false);
    for (mut key, mut value) in std::mem::take(table) {
        if !seen.insert(folded(key.get_ref())) {
            return Err(error(&key, format!("`{}` is given twice", key.get_ref())));
        }
        let is_name =
            NAMED.contains(&parent) || ["spends", "restores", "resistances", "weaknesses"].contains(&parent);
        if !is_name {
            let typed = Spanned::new(key.span(), key.get_ref().to_string());
            *key.get_mut() = if KEYS.has(typed.get_ref()) {
                KEYS.value(&typed, setting.system)?.into()
            } else {
                folded(typed.get_ref()).into()
            };
        }
        let own = if is_name { "" } else { key.get_ref() };
        let is_flat = own == "damage" && parent.starts_with("buff");
        let is_number = is_flat
            || NUMBERS.split(' ').any(|key| key == own)
            || OF_NUMBERS.split(' ').any(|key| key == parent);
        varies |= settle(&mut value, own, is_number, setting)?;
        let is_list = (LISTS.contains(&own) && !is_flat) || own == "conditions";
        if is_list && !value.get_ref().is_array() {
            value = Spanned::new(value.span(), DeValue::Array(DeArray::from_iter([value])));
        }
        table.insert(key, value);
    }
    Ok(varies)
}

/// Replaces each table of levels with its entry for `level`, and arithmetic with its value.
fn settle<'i>(
    value: &mut Spanned<DeValue<'i>>,
    key: &str,
    is_number: bool,
    setting: Setting<'i>,
) -> Result<bool> {
    let mut varies = false;
    if let DeValue::Table(table) = value.get_ref()
        && !NAMED.contains(&key)
        && let Ok(levels @ [_, ..]) = table
            .iter()
            .map(|(at, entry)| at.get_ref().parse().map(|at: i64| (at, entry)))
            .collect::<std::result::Result<Vec<_>, _>>()
            .as_deref()
    {
        let level = setting.level.get().map_err(|error| placed(error, value))?;
        varies = true;
        if levels.iter().map(|(at, _)| at).collect::<HashSet<_>>().len() < levels.len() {
            return Err(error(value, "a level is given twice"));
        }
        let entry = levels.iter().filter(|(at, _)| *at <= level).max_by_key(|(at, _)| at);
        *value = entry
            .ok_or_else(|| {
                error(value, format!("this has no entry for level {level} or below"))
                    .hint("add one for level 1, such as `1 = 0`")
            })?
            .1
            .clone();
    }
    let place = Spanned::new(value.span(), ());
    Ok(varies
        | match value.get_mut() {
            DeValue::Table(table) => normalize(table, key, setting)?,
            DeValue::Array(items) => items
                .iter_mut()
                .try_fold(false, |any, item| settle(item, "", is_number, setting).map(|own| any | own))?,
            DeValue::String(text) if is_number && text.trim().parse::<f64>().is_err() => {
                let digits = setting.level.whole(text).map_err(|error| placed(error, &place))?.to_string();
                *value.get_mut() =
                    DeValue::parse(setting.digits.alloc(digits)).map_err(misread)?.into_inner();
                true
            }
            DeValue::String(text) => text.to_lowercase().contains("level"),
            _ => false,
        })
}
