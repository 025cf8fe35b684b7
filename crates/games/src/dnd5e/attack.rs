//! Attack rolls and saving throws.

use oddsmith_core::Number;

use crate::combat::build::{Attack, Build, Edge, Save, Trait};
use crate::combat::turn::{Degree, Strike, TurnState};
use crate::d20;

const POWER_PENALTY: i64 = 5;
const POWER_DAMAGE: i64 = 10;

/// What is added to the d20, Bless and Bane aside.
pub fn bonus(build: &Build, attack: &Attack) -> i64 {
    let modifiers: i64 =
        build.buffs.modifiers.iter().chain(&attack.modifiers).map(|modifier| modifier.value).sum();
    attack.bonus + modifiers - POWER_PENALTY * i64::from(attack.has(Trait::PowerAttack))
}

pub fn extra_damage(attack: &Attack) -> i64 {
    POWER_DAMAGE * i64::from(attack.has(Trait::PowerAttack))
}

/// The sources of advantage and disadvantage on a strike.
pub fn edge(build: &Build, strike: Strike, so_far: &TurnState, is_vexed: bool) -> Edge {
    let attack = &build.attacks[strike.attack];
    let (prone, ranged) = (so_far.conditions(build, strike).prone, attack.has(Trait::Ranged));
    let situation =
        Edge { better: is_vexed || (prone && !ranged), worse: prone && ranged, three_dice: false };
    attack.edge.with(build.buffs.edge).with(situation)
}

/// The chance of each [`Degree`].
pub fn degrees(build: &Build, attack: &Attack, edge: Edge) -> [Number; 4] {
    let mut chances = Degree::ALL.map(|_| Number::ZERO);
    if let Some(save) = &attack.save {
        let fails = fails_save(build, &save.kind, save.dc);
        let (failed, passed) = save_degrees(build, save);
        chances[passed as usize] = Number::ONE.minus(&fails);
        chances[failed as usize].add(&fails);
        return chances;
    }
    for (face, chance) in d20::faces(edge, build.buffs.halfling) {
        let (degree, hits) = match face {
            1 => (Degree::Hit, Number::ZERO),
            _ if face >= attack.crit_on.unwrap_or(20) => (Degree::Critical, Number::ONE),
            _ => (
                Degree::Hit,
                d20::blessing_reaches(
                    build.target.ac - face - bonus(build, attack),
                    build.buffs.bless,
                    build.buffs.bane,
                ),
            ),
        };
        chances[degree as usize].add_product(&chance, &hits);
        chances[Degree::Miss as usize].add_product(&chance, &Number::ONE.minus(&hits));
    }
    chances
}

/// What a failed and a successful save come to.
fn save_degrees(build: &Build, save: &Save) -> (Degree, Degree) {
    match save.for_half {
        true if build.target.evasion && save.kind == "dexterity" => (Degree::Half, Degree::Miss),
        true => (Degree::Hit, Degree::Half),
        false => (Degree::Hit, Degree::Miss),
    }
}

/// No face decides a saving throw by itself.
fn fails_save(build: &Build, kind: &str, dc: i64) -> Number {
    let bonus = build.target.saves.get(kind).copied().unwrap_or(0);
    Number::ratio((dc - bonus - 1).clamp(0, 20), 20)
}

/// The chance that a hit knocks the target prone.
pub fn topples(build: &Build, attack: &Attack) -> Number {
    if attack.has(Trait::Topple) {
        fails_save(build, "constitution", attack.topple_dc.unwrap_or(8 + attack.bonus))
    } else {
        Number::ZERO
    }
}
