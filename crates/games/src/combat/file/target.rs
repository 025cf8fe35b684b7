//! Reads `[target]`.

use std::collections::BTreeMap;

use oddsmith_engine::Result;

use super::names::{IMMUNITIES, Names, RESISTANCES, SAVES, TARGET_CONDITIONS, TARGET_KEYS};
use super::node::{Data, LARGEST, Node};
use super::typical::Typical;
use crate::combat::build::{Conditions, System, Target};

pub fn read(node: &Node, system: System, typical: Option<Typical>, needs_ac: bool) -> Result<Target> {
    TARGET_KEYS.check_keys(node, system)?;
    let ac = match &typical {
        Some(typical) if node.get("ac").is_none() => typical.ac,
        None if !needs_ac => node.or_default("ac", Node::whole)?,
        _ => node.required("ac", "give the target's AC with `--ac 20` or `ac = 20` under `[target]`, or take a typical target with `--level 5`")?.whole()?,
    };
    let (save, hp) = typical.map_or((None, None), |typical| (typical.save, typical.hp));
    let every_save = |bonus: i64| SAVES.of(system).map(move |name| (name.to_string(), bonus));
    let mut saves: BTreeMap<_, _> = save.into_iter().flat_map(every_save).collect();
    match node.get("saves") {
        Some(Node { data: Data::Table(entries), .. }) => {
            for entry in entries {
                saves.insert(SAVES.key(entry, system)?.into(), entry.whole()?);
            }
        }
        Some(all) => saves.extend(every_save(all.whole()?)),
        None => {}
    }
    let defences = |key| node.or_default(key, |node| amounts(node, system));
    let mut weaknesses = defences("weaknesses")?;
    weaknesses.extend(defences("vulnerabilities")?);
    let immunities = node.or_default("immunities", |list| {
        list.items().iter().map(|item| Ok(IMMUNITIES.value(item, system)?.to_string())).collect()
    })?;
    let (conditions, flat_check) =
        node.or_default("conditions", |list| conditions(list, &TARGET_CONDITIONS, system))?;
    Ok(Target {
        ac,
        hp: node.optional("hp", |hp| hp.within(1..=LARGEST))?.or(hp),
        saves,
        resistances: defences("resistances")?,
        weaknesses,
        immunities,
        conditions,
        flat_check,
        evasion: node.is_on("evasion")?,
    })
}

/// `{ fire = 5 }` or `["fire 5"]` in Pathfinder, and `["fire"]` in 5e.
fn amounts(node: &Node, system: System) -> Result<BTreeMap<String, i64>> {
    let mut amounts = BTreeMap::new();
    for item in node.entries().unwrap_or(node.items()) {
        let (name, amount) = match node.data {
            Data::Table(_) => (RESISTANCES.key(item, system)?, Some(item.within(0..=LARGEST)?)),
            _ => RESISTANCES.with_amount(item, system)?,
        };
        match (system, amount) {
            (System::Pf2e, None) => {
                return Err(item
                    .error(format!("`{name}` needs an amount"))
                    .hint(format!("write it as `{name} 5`")));
            }
            (System::Dnd2014 | System::Dnd2024, Some(_)) => {
                return Err(item
                    .error(format!("`{name}` takes no amount in 5e, where damage is halved or doubled"))
                    .hint(format!("list the types alone, as in `[\"{name}\"]`")));
            }
            _ if amounts.insert(name.to_string(), amount.unwrap_or(0)).is_some() => {
                return Err(item.error(format!("`{name}` is given twice")));
            }
            _ => {}
        }
    }
    Ok(amounts)
}

/// The conditions of a list, and the flat check that they call for.
pub fn conditions(list: &Node, names: &Names, system: System) -> Result<(Conditions, Option<i64>)> {
    let (mut conditions, mut flat_check) = (Conditions::default(), None);
    for item in list.items() {
        match names.with_amount(item, system)? {
            ("frightened", Some(value)) => conditions.frightened = conditions.frightened.max(value),
            ("frightened", None) => {
                return Err(item.error("`frightened` needs a value, as in `frightened 1`"));
            }
            (name, Some(_)) => return Err(item.error(format!("`{name}` takes no value"))),
            ("off-guard", _) => conditions.off_guard = true,
            ("prone", _) => conditions.prone = true,
            (name, _) => flat_check = flat_check.max(Some(if name == "hidden" { 11 } else { 5 })),
        }
    }
    Ok((conditions, flat_check))
}
