//! Reads what a character brings: attacks, riders and buffs.

use oddsmith_core::{Result, folded};
use toml::Spanned;

use super::names::{self, LARGEST, checked, missing, unknown, whole, within};
use super::written::{self, Given, Modifiers, Whole, Word};
use super::{damage, target};
use crate::combat::build::{
    Attack, Buffs, Edge, Modifier, ModifierKind, Rider, Save, System, Target, Timing, Trait,
};
use crate::typed::{error, placed};

/// The position of the attack that `name` names.
pub fn position<T>(name: &str, at: &Spanned<T>, attacks: &[&str]) -> Result<usize> {
    attacks
        .iter()
        .position(|attack| folded(attack) == folded(name))
        .ok_or_else(|| placed(unknown("attack", name, attacks), at))
}

/// A key that would change nothing is more likely a mistake than a wish.
fn idle<T>(key: &str, value: &Given<T>, why: &str) -> Result<()> {
    value.as_ref().map_or(Ok(()), |value| Err(error(value, format!("`{key}` has no meaning {why}"))))
}

pub fn attack(name: &Word, own: &written::Attack, all: &[&str], system: System) -> Result<Attack> {
    let save = match &own.save {
        Some(kind) => {
            let why = "beside `save`";
            idle("bonus", &own.bonus, why).and(idle("roll", &own.roll, why)).and(idle(
                "crit_on",
                &own.crit_on,
                why,
            ))?;
            idle("modifiers", &own.modifiers, why).and(idle("traits", &own.traits, why)).and(idle(
                "counts_twice",
                &own.counts_twice,
                why,
            ))?;
            Some(Save {
                kind: names::SAVES.value(kind, system)?.into(),
                dc: whole("dc", &own.dc)?.ok_or_else(|| {
                    error(name, "`dc` is missing").hint("a save needs its DC, as in `dc = 15`")
                })?,
                for_half: own.half_on_save.as_ref().is_none_or(|half| *half.get_ref()),
            })
        }
        None => idle("dc", &own.dc, "without `save`")
            .and(idle("half_on_save", &own.half_on_save, "without `save`"))
            .map(|()| None)?,
    };
    if own.uses.is_none() {
        idle("fallback", &own.fallback, "without `uses`")?;
    }
    let needs = |key, example| placed(missing(key, example, "in the attack"), name);
    let written = own.damage.as_ref().ok_or_else(|| needs("damage", "\"2d8+4\""))?;
    let damage = damage::read(written, system)?;
    if damage.len() > 1 && (damage[0].persistent || damage[0].kind == "precision") {
        return Err(error(
            written,
            "the weapon's own damage must come before precision and persistent damage",
        ));
    }
    let left = |list| target::conditions(list, &names::CONDITIONS, system).map(|(conditions, _)| conditions);
    Ok(Attack {
        name: name.get_ref().clone(),
        bonus: whole("bonus", &own.bonus)?.or(save.as_ref().map(|_| 0)).ok_or_else(|| needs("bonus", "7"))?,
        damage,
        traits: traits(own.traits.as_ref().map_or(&[], |list| list.get_ref()), system)?,
        save,
        edge: own.roll.as_ref().map_or(Ok(Edge::default()), |roll| edge(roll, system))?,
        crit_on: within("crit_on", &own.crit_on, 2..=20)?,
        crit_damage: own.crit_damage.as_ref().map_or(Ok(Vec::new()), |extra| damage::read(extra, system))?,
        counts_twice: own.counts_twice.as_ref().is_some_and(|twice| *twice.get_ref()),
        modifiers: modifiers(&own.modifiers, system)?,
        on_hit: left(&own.on_hit)?,
        on_crit: left(&own.on_crit)?,
        uses: uses(&own.uses)?,
        fallback: own.fallback.as_ref().map(|name| position(name.get_ref(), name, all)).transpose()?,
        ability_modifier: whole("ability_modifier", &own.ability_modifier)?,
        topple_dc: whole("topple_dc", &own.topple_dc)?,
    })
}

/// Refuses an attack whose damage would rest on a guess about the target or the weapon.
pub fn check_against(attack: &Attack, name: &Word, target: &Target) -> Result<()> {
    let error = |message: String| error(name, message);
    let save = attack.save.as_ref().map(|save| save.kind.as_str());
    let mut forced = save.into_iter().chain(attack.has(Trait::Topple).then_some("constitution"));
    if let Some(kind) = forced.find(|&kind| !target.saves.contains_key(kind)) {
        return Err(error(format!(
            "`{}` forces a {kind} save, and the target has no bonus for it",
            attack.name
        ))
        .offer_set("", "saves", "2")
        .hint(format!("in a file, write `saves = {{ {kind} = 2 }}` under `[target]`")));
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

fn traits(list: &[Word], system: System) -> Result<Vec<Trait>> {
    let mut traits: Vec<Trait> = Vec::new();
    for item in list {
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
                .ok_or_else(|| error(item, format!("the trait `{name}` has no rule")))?,
        };
        if traits.iter().any(|other| std::mem::discriminant(other) == std::mem::discriminant(&own)) {
            return Err(error(item, format!("`{name}` repeats a trait that the attack has")));
        }
        traits.push(own);
    }
    Ok(traits)
}

fn edge(roll: &Word, system: System) -> Result<Edge> {
    let name = names::ROLLS.value(roll, system)?;
    let (worse, three_dice) = (matches!(name, "disadvantage" | "misfortune"), name == "elven-accuracy");
    Ok(Edge { better: name != "normal" && !worse, worse, three_dice })
}

/// `{ status = 1, circumstance = [2, -1] }`, or untyped numbers alone.
fn modifiers(written: &Given<Modifiers>, system: System) -> Result<Vec<Modifier>> {
    let Some(at) = written else { return Ok(Vec::new()) };
    let by_kind: Vec<(&str, _)> = match at.get_ref() {
        Modifiers::Untyped(values) => vec![("untyped", values)],
        Modifiers::ByKind(table) => table.iter().map(|(kind, values)| (kind.as_str(), values)).collect(),
    };
    let mut modifiers = Vec::new();
    for (kind, values) in by_kind {
        let kind = match names::MODIFIERS.find(kind, at, system)? {
            "circumstance" => ModifierKind::Circumstance,
            "item" => ModifierKind::Item,
            "status" => ModifierKind::Status,
            _ => ModifierKind::Untyped,
        };
        for &value in values.items() {
            modifiers.push(Modifier { kind, value: checked("modifiers", value, at, -LARGEST..=LARGEST)? });
        }
    }
    Ok(modifiers)
}

fn uses(written: &Option<Whole>) -> Result<Option<u32>> {
    Ok(within("uses", written, 0..=LARGEST)?.map(|uses| uses as u32))
}

pub fn rider(name: &Word, own: &written::Rider, system: System) -> Result<Rider> {
    let timing = match own.timing.as_ref().map(|timing| names::TIMINGS.value(timing, system)).transpose()? {
        Some("on-crit") => Timing::OnCrit,
        Some("best") => Timing::Best,
        _ => Timing::FirstHit,
    };
    Ok(Rider {
        name: name.get_ref().clone(),
        damage: damage::read(&own.damage, system)?,
        timing,
        uses: uses(&own.uses)?,
    })
}

pub fn buffs(own: &written::Buffs, system: System) -> Result<Buffs> {
    Ok(Buffs {
        edge: Edge {
            better: own.advantage | own.fortune,
            worse: own.disadvantage | own.misfortune,
            three_dice: own.elven_accuracy,
        },
        modifiers: modifiers(&own.modifiers, system)?,
        damage: whole("damage", &own.damage)?.unwrap_or(0),
        frightened: within("frightened", &own.frightened, 0..=LARGEST)?.unwrap_or(0),
        bless: own.bless,
        bane: own.bane,
        halfling: own.halfling,
    })
}
