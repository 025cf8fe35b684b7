//! The damage of one attack.

use oddsmith_core::Result;
use oddsmith_engine::Work;
use oddsmith_engine::dice::{Comparison, Modifier, Odds, Test};

use crate::combat::build::{Build, System, Trait, covers};
use crate::combat::damage::{ByType, dice, fixed, kind_of, rolled};
use crate::combat::turn::{Degree, Hit};

pub fn dealt(build: &Build, hit: &Hit, work: &Work) -> Result<Odds> {
    let (attack, mut rolls) = (&build.attacks[hit.attack], ByType::default());
    let weapon = &attack.damage[0];
    if hit.degree == Degree::Miss {
        let grazes = attack.has(Trait::Graze) && attack.save.is_none();
        rolls.add(
            &weapon.kind,
            fixed(if grazes { attack.ability_modifier.unwrap_or(weapon.flat) } else { 0 }),
            work,
        )?;
    } else {
        let times = 1 + i64::from(hit.degree == Degree::Critical);
        let style = attack.has(Trait::GreatWeaponFighting).then(|| match build.system {
            System::Dnd2024 => Modifier::Min(3.into()),
            _ => Modifier::RerollOnce(Test { comparison: Comparison::AtMost, number: 2.into() }),
        });
        let own = dice(&weapon.dice, times, style.as_slice(), work)?;
        rolls.add(&weapon.kind, if hit.is_savage { own.greater(&own) } else { own }, work)?;
        rolls.add(&weapon.kind, fixed(weapon.flat + hit.extra), work)?;
        for part in hit.parts(build).skip(1) {
            rolls.add(
                kind_of(part, weapon),
                dice(&part.dice, times, &[], work)?.plus(&fixed(part.flat), work)?,
                work,
            )?;
        }
        for part in attack.crit_damage.iter().filter(|_| times == 2) {
            rolls.add(kind_of(part, weapon), rolled(part, work)?, work)?;
        }
    }
    let target = &build.target;
    rolls.change(|kind, amount| {
        let amount = amount.max(0) / if hit.degree == Degree::Half { 2 } else { 1 };
        let amount = amount / if target.resistances.keys().any(|name| covers(name, kind)) { 2 } else { 1 };
        let amount = amount * if target.weaknesses.keys().any(|name| covers(name, kind)) { 2 } else { 1 };
        if target.is_immune(kind) { 0 } else { amount }
    })?;
    rolls.total(work)
}
