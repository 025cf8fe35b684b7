//! The traits of an attack, as stat blocks write them: `deadly 2d10`, `cold iron`, `reach 10 feet`.

use oddsmith_core::{Result, folded};

use super::names::{self, IDLE_TRAITS, QUALITIES, unknown};
use super::written::Word;
use crate::combat::build::{Attack, MAGICAL, System, Trait};
use crate::toml_text::{error, placed};

/// The attack has its damage already.
pub fn read(list: &[Word], attack: &mut Attack, system: System) -> Result<()> {
    for item in list {
        let (typed, plain) = (item.get_ref().trim(), folded(item.get_ref()));
        if let Ok(quality) = names::quality(typed, item, system) {
            let parts = attack.damage.iter_mut().take(if quality == MAGICAL { usize::MAX } else { 1 });
            parts.for_each(|part| part.qualities.push(quality));
            continue;
        }
        if is_idle(typed, system) {
            attack.idle_traits.push(typed.into());
            continue;
        }
        if plain == "backstabber" && system == System::Pf2e {
            let error = error(item, "`backstabber` changes damage, and is written as a rider");
            return Err(error.hint(
                "give the rider `damage = \"1 precision\"`, `per = \"hit\"` and `needs = \"off-guard\"`",
            ));
        }
        // `deadly 2d10` gives the number of dice itself.
        let counted = plain.strip_prefix("deadly").and_then(|dice| dice.split_once('d'));
        let counted = counted.and_then(|(count, sides)| {
            Some((count.parse().ok().filter(|count| (1..=100).contains(count))?, sides))
        });
        let spelled = counted
            .map_or(plain.replace("fatalaim", "fatal").replace("fatal1d", "fatald"), |(_, sides)| {
                format!("deadlyd{sides}")
            });
        attack.deadly_dice = counted.map(|(count, _)| count).or(attack.deadly_dice);
        let name = names::TRAITS
            .find(&spelled, item, system)
            .or_else(|_| names::TRAITS.value(item, system))
            .map_err(|error| {
                let known = Vec::from_iter(
                    names::TRAITS.of(system).chain(IDLE_TRAITS.of(system)).chain(QUALITIES.of(system)),
                );
                if ![names::TRAITS, IDLE_TRAITS].iter().any(|own| own.has_anywhere(typed)) {
                    let is_feat = ["greatweaponmaster", "gwm", "sharpshooter"].contains(&&*plain);
                    let feat = is_feat.then_some("that feat's -5 to hit for +10 damage is `power-attack`");
                    feat.into_iter()
                        .fold(placed(unknown("trait", typed, &known), item), |error, hint| error.hint(hint))
                } else {
                    error
                }
            })?;
        let own = named(name).ok_or_else(|| error(item, format!("the trait `{name}` has no rule")))?;
        if attack.traits.iter().any(|other| std::mem::discriminant(other) == std::mem::discriminant(&own)) {
            return Err(error(item, format!("`{name}` repeats a trait that the attack has")));
        }
        attack.traits.push(own);
    }
    Ok(())
}

/// A real trait that changes no number here, perhaps with a distance, a die or a type after it.
fn is_idle(typed: &str, system: System) -> bool {
    let is_detail = |word: &str| {
        word.len() < 2
            || word.contains(|letter: char| letter.is_ascii_digit())
            || ["ft", "feet", "foot", "range", "bludgeoning", "piercing", "slashing"].contains(&word)
    };
    let lower = typed.to_lowercase();
    let words = Vec::from_iter(lower.split([' ', '-', '_', '(', ')', '.']).filter(|word| !word.is_empty()));
    (1..=words.len()).any(|length| {
        let name = words[..length].concat();
        words[length..].iter().all(|word| is_detail(word))
            && IDLE_TRAITS.of(system).any(|own| folded(own) == name)
    })
}

fn named(name: &str) -> Option<Trait> {
    let sides = |prefix| name.strip_prefix(prefix).and_then(|sides: &str| sides.parse().ok());
    Some(match name {
        "agile" => Trait::Agile,
        "attack" => Trait::Attack,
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
        _ => sides("deadly-d").map(Trait::Deadly).or(sides("fatal-d").map(Trait::Fatal))?,
    })
}
