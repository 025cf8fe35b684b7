//! Strikes, checks and basic saves.

use oddsmith_core::Number;

use crate::combat::build::{Attack, Build, Conditions, Edge, Modifier, ModifierKind, Trait};
use crate::combat::turn::{Degree, Role, Strike, TurnState};
use crate::d20;

/// What the first, the second and each later attack of a turn add.
pub const USUAL_PENALTIES: [i64; 3] = [0, -5, -10];
pub const AGILE_PENALTIES: [i64; 3] = [0, -4, -8];

/// From 0, a critical failure, to 3, a critical success.
pub fn degree_of_success(face: i64, margin: i64) -> usize {
    let plain = i64::from(margin > -10) + i64::from(margin >= 0) + i64::from(margin >= 10);
    (plain + i64::from(face == 20) - i64::from(face == 1)).clamp(0, 3) as usize
}

/// Of each kind only the best bonus and the worst penalty count. Untyped ones all do.
fn stacked(modifiers: &[Modifier]) -> i64 {
    let of =
        |kind| modifiers.iter().filter(move |modifier| modifier.kind == kind).map(|modifier| modifier.value);
    let typed = [ModifierKind::Circumstance, ModifierKind::Item, ModifierKind::Status]
        .map(|kind| of(kind).fold(0, i64::max) + of(kind).fold(0, i64::min));
    typed.iter().sum::<i64>() + of(ModifierKind::Untyped).sum::<i64>()
}

/// The multiple attack penalty after `made` attacks. Of the build's and the attack's own, the milder counts.
fn penalty(build: &Build, attack: &Attack, made: usize) -> i64 {
    let is_agile = attack.has(Trait::Agile);
    let of_build = build.agile_penalties.as_deref().filter(|_| is_agile).or(build.penalties.as_deref());
    let step = |steps: &[i64]| steps[made.min(steps.len() - 1)];
    let given = of_build.into_iter().chain(attack.penalties.as_deref()).map(step).max();
    given.unwrap_or(step(if is_agile { &AGILE_PENALTIES } else { &USUAL_PENALTIES }))
}

/// All that is added to the d20.
pub fn bonus(build: &Build, strike: Strike, so_far: &TurnState) -> i64 {
    let attack = &build.attacks[strike.attack];
    let is_agile = attack.has(Trait::Agile);
    let slice = if strike.role == (Role::Second { slices: true }) && !is_agile { -2 } else { 0 };
    let has_swept = so_far.swept[usize::from(strike.role != Role::OtherTarget)] >> strike.attack & 1 == 1;
    let situation = [
        Modifier {
            kind: ModifierKind::Circumstance,
            value: i64::from(so_far.swings(strike.attack).1 || has_swept),
        },
        Modifier { kind: ModifierKind::Status, value: -build.buffs.frightened },
    ];
    let penalty = if attack.is_attack() { penalty(build, attack, so_far.made) } else { 0 };
    let buffs = if attack.is_strike() { &build.buffs.modifiers[..] } else { &[] };
    attack.bonus + penalty + slice + stacked(&[&attack.modifiers[..], buffs, &situation].concat())
}

pub fn armour(build: &Build, conditions: Conditions) -> i64 {
    build.target.ac - conditions.frightened - if conditions.off_guard || conditions.prone { 2 } else { 0 }
}

/// The circumstance bonus to damage from `forceful` or `twin`.
pub fn extra_damage(build: &Build, strike: Strike, so_far: &TurnState) -> i64 {
    let attack = &build.attacks[strike.attack];
    let forceful = if attack.has(Trait::Forceful) { so_far.swings(strike.attack).0 } else { 0 };
    let is_its_twin = |other: usize| {
        if other == strike.attack { build.is_pair(attack) } else { build.attacks[other].has(Trait::Twin) }
    };
    let twin = attack.has(Trait::Twin)
        && (0..build.attacks.len()).any(|other| is_its_twin(other) && so_far.swings(other).0 > 0);
    attack.weapon_dice() * i64::from(forceful.max(twin.into()))
}

/// The chance of each [`Degree`].
pub fn degrees(build: &Build, strike: Strike, so_far: &TurnState) -> [Number; 4] {
    let (attack, conditions) = (&build.attacks[strike.attack], so_far.conditions(build, strike));
    let mut chances = Degree::ALL.map(|_| Number::ZERO);
    if let Some(save) = &attack.save {
        let lead = build.target.saves.get(&save.kind).copied().unwrap_or(0)
            - conditions.frightened
            - (save.dc - build.buffs.frightened);
        let evades = build.target.evasion && save.kind == "reflex";
        for (face, chance) in d20::faces(Edge::default(), false) {
            let degree = match degree_of_success(face, face + lead) {
                2 if evades => 3,
                degree => degree,
            };
            chances[3 - degree].add(&chance);
        }
        return chances;
    }
    let (dc, edge) = match attack.against {
        Some(save) => (10 + build.target.saves.get(save).unwrap_or(&0) - conditions.frightened, attack.edge),
        None => (armour(build, conditions), attack.edge.with(build.buffs.edge)),
    };
    let lead = bonus(build, strike, so_far) - dc;
    let splashes =
        attack.is_strike() && !attack.has(Trait::Scatter) && attack.damage.iter().any(|part| part.splash);
    let seen = Number::ratio(21 - build.target.flat_check.unwrap_or(1).clamp(1, 21), 20);
    chances[Degree::Miss as usize] = Number::ONE.minus(&seen);
    for (face, chance) in d20::faces(edge, false) {
        let degree = match degree_of_success(face, face + lead) {
            2 if face == 19 && attack.has(Trait::Keen) => Degree::Critical,
            2 => Degree::Hit,
            3 => Degree::Critical,
            1 if splashes => Degree::Half,
            _ => Degree::Miss,
        };
        chances[degree as usize].add_product(&chance, &seen);
    }
    chances
}
