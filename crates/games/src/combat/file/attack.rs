//! Reads what a character brings: attacks, riders and buffs.

use oddsmith_engine::Result;

use super::names::{self, folded, unknown};
use super::node::{LARGEST, Node, placed};
use super::{damage, target};
use crate::combat::build::{
    Attack, Buffs, Edge, Modifier, ModifierKind, Rider, Save, System, Target, Timing, Trait,
};

/// The position of the attack that `name` names.
pub fn position(name: &Node, attacks: &[Node]) -> Result<usize> {
    let typed = name.text()?;
    let wanted = folded(typed);
    attacks.iter().position(|attack| folded(&attack.key) == wanted).ok_or_else(|| {
        let known: Vec<_> = attacks.iter().map(|attack| attack.key.as_str()).collect();
        placed(unknown("attack", typed, &known), name.span)
    })
}

pub fn attack(node: &Node, all: &[Node], system: System) -> Result<Attack> {
    names::ATTACK_KEYS.check_keys(node, system)?;
    let save = node.optional("save", |kind| {
        Ok(Save {
            kind: names::SAVES.value(kind, system)?.into(),
            dc: node.required("dc", "a save needs its DC, as in `dc = 15`")?.whole()?,
            for_half: node.optional("half_on_save", Node::switch)?.unwrap_or(true),
        })
    })?;
    // A key that would change nothing is more likely a mistake than a wish.
    let (idle, why) = match save {
        Some(_) => {
            (&["bonus", "roll", "crit_on", "modifiers", "traits", "counts_twice"][..], "beside `save`")
        }
        None => (&["dc", "half_on_save"][..], "without `save`"),
    };
    if let Some(key) = idle.iter().find_map(|key| node.get(key)) {
        return Err(key.error(format!("`{}` has no meaning {why}", key.key)));
    }
    if let (Some(fallback), None) = (node.get("fallback"), node.get("uses")) {
        return Err(fallback.error("`fallback` has no meaning without `uses`"));
    }
    let written =
        node.required("damage", "give it with `--damage 2d8+4`, or `damage = \"2d8+4\"` in the attack")?;
    let damage = damage::read(written, system)?;
    if damage.len() > 1 && (damage[0].persistent || damage[0].kind == "precision") {
        return Err(written.error("the weapon's own damage must come before precision and persistent damage"));
    }
    let left = |key| node.or_default(key, |list| Ok(target::conditions(list, &names::CONDITIONS, system)?.0));
    Ok(Attack {
        name: node.key.clone(),
        bonus: match save {
            Some(_) => 0,
            None => node
                .required("bonus", "give the attack bonus with `--bonus 7`, or `bonus = 7` in the attack")?
                .whole()?,
        },
        damage,
        traits: node.or_default("traits", |list| traits(list, system))?,
        save,
        edge: node.or_default("roll", |roll| edge(roll, system))?,
        crit_on: node.optional("crit_on", |face| face.within(2..=20))?,
        crit_damage: node.or_default("crit_damage", |extra| damage::read(extra, system))?,
        counts_twice: node.is_on("counts_twice")?,
        modifiers: node.or_default("modifiers", |table| modifiers(table, system))?,
        on_hit: left("on_hit")?,
        on_crit: left("on_crit")?,
        uses: uses(node)?,
        fallback: node.optional("fallback", |name| position(name, all))?,
        ability_modifier: node.optional("ability_modifier", Node::whole)?,
        topple_dc: node.optional("topple_dc", Node::whole)?,
    })
}

/// Refuses an attack whose damage would rest on a guess about the target or the weapon.
pub fn check_against(attack: &Attack, node: &Node, target: &Target) -> Result<()> {
    let error = |message: String| Node { span: node.key_span, ..node.clone() }.error(message);
    let save = attack.save.as_ref().map(|save| save.kind.as_str());
    let mut forced = save.into_iter().chain(attack.has(Trait::Topple).then_some("constitution"));
    if let Some(kind) = forced.find(|&kind| !target.saves.contains_key(kind)) {
        return Err(error(format!(
            "`{}` forces a {kind} save, and the target has no bonus for it",
            attack.name
        ))
        .hint(format!("add `--saves 2`, or `saves = {{ {kind} = 2 }}` under `[target]`")));
    }
    let mut defences = target.resistances.keys().chain(target.weaknesses.keys()).chain(&target.immunities);
    // A type that a later part names is plainly not the weapon's.
    let is_settled = |name: &str| {
        ["all", "precision", "critical-hits"].contains(&name)
            || attack.damage.iter().any(|part| part.kind == name)
    };
    let by_type = defences.any(|name| !is_settled(name));
    if by_type && attack.damage[0].kind.is_empty() {
        return Err(error(
            "the target's defences depend on the type of damage, and this attack has none".into(),
        )
        .hint("add the type, as in `2d8+4 slashing`"));
    }
    Ok(())
}

fn traits(list: &Node, system: System) -> Result<Vec<Trait>> {
    let mut traits: Vec<Trait> = Vec::new();
    for item in list.items() {
        let name = names::TRAITS.value(item, system)?;
        let sides = |prefix| name.strip_prefix(prefix).and_then(|sides: &str| sides.parse().ok());
        let own = match name {
            "agile" => Trait::Agile,
            "backswing" => Trait::Backswing,
            "sweep" => Trait::Sweep,
            "forceful" => Trait::Forceful,
            "twin" => Trait::Twin,
            "keen" => Trait::Keen,
            "great-weapon-fighting" => Trait::GreatWeaponFighting,
            "savage-attacker" => Trait::SavageAttacker,
            "power-attack" => Trait::PowerAttack,
            "ranged" => Trait::Ranged,
            "vex" => Trait::Vex,
            "graze" => Trait::Graze,
            "topple" => Trait::Topple,
            _ => (sides("deadly-d").map(Trait::Deadly).or(sides("fatal-d").map(Trait::Fatal)))
                .ok_or_else(|| item.error(format!("the trait `{name}` has no rule")))?,
        };
        if traits.iter().any(|other| std::mem::discriminant(other) == std::mem::discriminant(&own)) {
            return Err(item.error(format!("`{name}` repeats a trait that the attack has")));
        }
        traits.push(own);
    }
    Ok(traits)
}

fn edge(roll: &Node, system: System) -> Result<Edge> {
    let name = names::ROLLS.value(roll, system)?;
    let (worse, three_dice) = (matches!(name, "disadvantage" | "misfortune"), name == "elven-accuracy");
    Ok(Edge { better: name != "normal" && !worse, worse, three_dice })
}

/// `{ status = 1, circumstance = [2, -1] }`, or untyped numbers alone.
fn modifiers(node: &Node, system: System) -> Result<Vec<Modifier>> {
    let mut modifiers = Vec::new();
    for entry in node.entries().unwrap_or(std::slice::from_ref(node)) {
        let kind = match node.entries().ok().map(|_| names::MODIFIERS.key(entry, system)).transpose()? {
            Some("circumstance") => ModifierKind::Circumstance,
            Some("item") => ModifierKind::Item,
            Some("status") => ModifierKind::Status,
            _ => ModifierKind::Untyped,
        };
        for item in entry.items() {
            modifiers.push(Modifier { kind, value: item.whole()? });
        }
    }
    Ok(modifiers)
}

fn uses(node: &Node) -> Result<Option<u32>> {
    node.optional("uses", |uses| Ok(uses.within(0..=LARGEST)? as u32))
}

pub fn rider(node: &Node, system: System) -> Result<Rider> {
    names::RIDER_KEYS.check_keys(node, system)?;
    let timing = match node.optional("use", |timing| names::TIMINGS.value(timing, system))? {
        Some("on-crit") => Timing::OnCrit,
        Some("best") => Timing::Best,
        _ => Timing::FirstHit,
    };
    let damage =
        damage::read(node.required("damage", "add it to the rider, as in `damage = \"3d6\"`")?, system)?;
    Ok(Rider { name: node.key.clone(), damage, timing, uses: uses(node)? })
}

pub fn buffs(node: &Node, system: System) -> Result<Buffs> {
    names::BUFF_KEYS.check_keys(node, system)?;
    Ok(Buffs {
        edge: Edge {
            better: node.is_on("advantage")? | node.is_on("fortune")?,
            worse: node.is_on("disadvantage")? | node.is_on("misfortune")?,
            three_dice: node.is_on("elven_accuracy")?,
        },
        modifiers: node.or_default("modifiers", |table| modifiers(table, system))?,
        damage: node.or_default("damage", Node::whole)?,
        frightened: node.or_default("frightened", |value| value.within(0..=LARGEST))?,
        bless: node.is_on("bless")?,
        bane: node.is_on("bane")?,
        halfling: node.is_on("halfling")?,
    })
}
