//! Reads `[target]`.

use std::collections::BTreeMap;

use oddsmith_core::Result;

use super::names::{
    IMMUNITIES, LARGEST, Names, RESISTANCES, SAVES, TARGET_CONDITIONS, checked, missing, whole, within,
};
use super::typical::Typical;
use super::written::{self, Defences, Given, Saves, Word};
use crate::combat::build::{Conditions, System, Target};
use crate::typed::error;

pub fn read(
    own: &written::Target,
    system: System,
    typical: Option<Typical>,
    needs_ac: bool,
) -> Result<Target> {
    let ac =
        whole("ac", &own.ac)?.or(typical.as_ref().map(|typical| typical.ac)).or((!needs_ac).then_some(0));
    let ac = ac.ok_or_else(|| {
        missing("ac", "20", "under `[target]`").offer_set("for a typical target", "level", "5")
    })?;
    let (save, hp) = typical.map_or((None, None), |typical| (typical.save, typical.hp));
    let mut saves: BTreeMap<_, _> = save
        .into_iter()
        .flat_map(|bonus| SAVES.of(system).map(move |name| (name.to_string(), bonus)))
        .collect();
    if let Some(at) = &own.saves {
        let each: Vec<(&str, i64)> = match at.get_ref() {
            Saves::All(bonus) => SAVES.of(system).map(|name| (name, *bonus)).collect(),
            Saves::Each(table) => table.iter().map(|(name, bonus)| (name.as_str(), *bonus)).collect(),
        };
        for (name, bonus) in each {
            saves.insert(
                SAVES.find(name, at, system)?.into(),
                checked("saves", bonus, at, -LARGEST..=LARGEST)?,
            );
        }
    }
    let mut weaknesses = amounts(&own.weaknesses, system)?;
    weaknesses.extend(amounts(&own.vulnerabilities, system)?);
    let (conditions, flat_check) = conditions(&own.conditions, &TARGET_CONDITIONS, system)?;
    Ok(Target {
        ac,
        hp: within("hp", &own.hp, 1..=LARGEST)?.or(hp),
        saves,
        resistances: amounts(&own.resistances, system)?,
        weaknesses,
        immunities: own
            .immunities
            .iter()
            .map(|name| IMMUNITIES.value(name, system).map(String::from))
            .collect::<Result<_>>()?,
        conditions,
        flat_check,
        evasion: own.evasion,
    })
}

/// `{ fire = 5 }` or `["fire 5"]` in Pathfinder, and `["fire"]` in 5e.
fn amounts(written: &Given<Defences>, system: System) -> Result<BTreeMap<String, i64>> {
    let mut amounts = BTreeMap::new();
    let Some(at) = written else { return Ok(amounts) };
    let entries: Result<Vec<_>> = match at.get_ref() {
        Defences::Listed(texts) => {
            texts.items().iter().map(|text| RESISTANCES.with_amount(text, at, system)).collect()
        }
        Defences::Amounts(table) => {
            let entry = |(name, &amount): (&String, _)| {
                Ok((RESISTANCES.find(name, at, system)?, Some(checked(name, amount, at, 0..=LARGEST)?)))
            };
            table.iter().map(entry).collect()
        }
    };
    for (name, amount) in entries? {
        match (system, amount) {
            (System::Pf2e, None) => {
                return Err(
                    error(at, format!("`{name}` needs an amount")).hint(format!("write it as `{name} 5`"))
                );
            }
            (System::Dnd2014 | System::Dnd2024, Some(_)) => {
                let error =
                    error(at, format!("`{name}` takes no amount in 5e, where damage is halved or doubled"));
                return Err(error.hint(format!("list the types alone, as in `[\"{name}\"]`")));
            }
            _ if amounts.insert(name.to_string(), amount.unwrap_or(0)).is_some() => {
                return Err(error(at, format!("`{name}` is given twice")));
            }
            _ => {}
        }
    }
    Ok(amounts)
}

/// The conditions of a list, and the flat check that they call for.
pub fn conditions(list: &[Word], names: &Names, system: System) -> Result<(Conditions, Option<i64>)> {
    let (mut conditions, mut flat_check) = (Conditions::default(), None);
    for item in list {
        match names.with_amount(item.get_ref(), item, system)? {
            ("frightened", Some(value)) => conditions.frightened = conditions.frightened.max(value),
            ("frightened", None) => {
                return Err(error(item, "`frightened` needs a value, as in `frightened 1`"));
            }
            (name, Some(_)) => return Err(error(item, format!("`{name}` takes no value"))),
            ("off-guard", _) => conditions.off_guard = true,
            ("prone", _) => conditions.prone = true,
            (name, _) => flat_check = flat_check.max(Some(if name == "hidden" { 11 } else { 5 })),
        }
    }
    Ok((conditions, flat_check))
}
