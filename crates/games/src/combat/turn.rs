//! What one attack can know of the turn so far, and what it comes to.

use super::build::{Activity, Build, CONCUSSIVE, Conditions, Damage, Extra, MAGICAL, OF_THE_WHOLE, Trait};
use super::damage::kind_of;

/// One attack of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Strike {
    pub attack: usize,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Alone,
    OtherTarget,
    /// Its damage waits for the next strike. `slices` is Double Slice, and otherwise it is a flurry.
    First {
        slices: bool,
    },
    Second {
        slices: bool,
    },
    /// Only made after a critical hit.
    Bonus,
}

pub fn strikes(build: &Build, turn: &[Activity]) -> Vec<Strike> {
    let pair = |[first, second]: [usize; 2], slices| {
        vec![(first, Role::First { slices }), (second, Role::Second { slices })]
    };
    let strikes = turn.iter().flat_map(|activity| match *activity {
        Activity::Strike(attack) => vec![(attack, Role::Alone)],
        Activity::OtherTarget(attack) => vec![(attack, Role::OtherTarget)],
        Activity::Flurry(attacks) => pair(attacks, false),
        Activity::DoubleSlice(attacks) => pair(attacks, true),
    });
    strikes
        .chain(build.bonus_attack_on_crit.map(|attack| (attack, Role::Bonus)))
        .map(|(attack, role)| Strike { attack, role })
        .collect()
}

/// What has happened this turn. Only what a later attack reads is kept, so that states merge.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TurnState {
    /// The attacks that count towards the penalty.
    pub made: usize,
    /// For each attack with a trait that asks: how often it was made, and whether the last one missed.
    pub swings: Vec<(u8, bool)>,
    /// A bit for each attack with `sweep` that was made at the target, and one for the other creature.
    pub swept: [u32; 2],
    pub left_on_target: Conditions,
}

impl TurnState {
    pub fn swings(&self, attack: usize) -> (u8, bool) {
        self.swings.get(attack).copied().unwrap_or_default()
    }

    /// The conditions of the creature that a strike is aimed at.
    pub fn conditions(&self, build: &Build, strike: Strike) -> Conditions {
        build.target.conditions.with(if strike.role == Role::OtherTarget {
            Conditions::default()
        } else {
            self.left_on_target
        })
    }

    pub fn record(&mut self, build: &Build, strike: Strike, degree: Degree) {
        let attack = &build.attacks[strike.attack];
        if attack.is_attack() {
            // Double Slice counts as two once it is over, and neither strike raises the other's penalty.
            self.made += match strike.role {
                Role::First { slices: true } => 0,
                Role::Second { slices: true } => 2,
                _ => 1 + usize::from(attack.counts_twice),
            };
        }
        if [Trait::Backswing, Trait::Forceful, Trait::Twin].into_iter().any(|wanted| attack.has(wanted)) {
            self.swings.resize(build.attacks.len(), (0, false));
            self.swings[strike.attack] = (
                (self.swings(strike.attack).0 + 1).min(2),
                attack.has(Trait::Backswing) && degree.hits() == 0,
            );
        }
        self.swept[usize::from(strike.role == Role::OtherTarget)] |=
            u32::from(attack.has(Trait::Sweep)) << strike.attack;
        if strike.role != Role::OtherTarget {
            let left = [attack.on_hit, attack.on_crit].into_iter().take(degree.apr() as usize);
            self.left_on_target = left.fold(self.left_on_target, Conditions::with);
        }
    }
}

/// How well an attack went. Against a save, a failure is a hit and a critical failure a critical hit. `Half` is a
/// successful save that still takes damage, or a miss that splashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Degree {
    Miss,
    Half,
    Hit,
    Critical,
}

impl Degree {
    pub const ALL: [Degree; 4] = [Degree::Miss, Degree::Half, Degree::Hit, Degree::Critical];

    pub fn hits(self) -> i64 {
        i64::from(self >= Degree::Hit)
    }

    pub fn apr(self) -> i64 {
        self.hits() + i64::from(self == Degree::Critical)
    }
}

/// All that the damage of one attack depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hit {
    pub attack: usize,
    pub degree: Degree,
    /// Added to the weapon's damage.
    pub extra: i64,
    /// Four bits for each rider: 0, or 1 more than the position of the option that lands.
    pub riders: u64,
    pub is_savage: bool,
}

impl Hit {
    /// The options of the riders that land.
    pub fn options<'b>(&self, build: &'b Build) -> impl Iterator<Item = &'b Extra> + use<'b> {
        let (landed, riders) = (self.riders, build.riders.iter().enumerate());
        riders.filter_map(move |(at, rider)| {
            rider.options.get(((landed >> (4 * at)) as usize & 15).checked_sub(1)?)
        })
    }

    /// The parts of its damage, the weapon's own first.
    pub fn parts<'b>(&self, build: &'b Build) -> impl Iterator<Item = &'b Damage> + use<'b> {
        build.attacks[self.attack].damage.iter().chain(self.options(build).flat_map(|option| &option.damage))
    }

    pub fn with(self, rider: usize, option: usize) -> Self {
        Self { riders: self.riders | (option as u64 + 1) << (4 * rider), ..self }
    }

    /// What defences can tell of its damage of one type, besides that type.
    pub fn qualities(&self, build: &Build, kind: &str) -> Vec<&'static str> {
        let attack = &build.attacks[self.attack];
        let is_only_splash = attack.is_strike() && self.degree == Degree::Half;
        let parts =
            self.parts(build).chain(attack.crit_damage.iter().filter(|_| self.degree == Degree::Critical));
        let parts = parts.filter(|part| {
            kind_of(part, attack.weapon()) == kind && !part.persistent && (part.splash || !is_only_splash)
        });
        let own =
            parts.flat_map(|part| part.qualities.iter().copied().chain(part.splash.then_some("splash")));
        let of_weapon = attack.weapon().qualities.iter().copied().filter(|own| OF_THE_WHOLE.contains(own));
        let is_own = kind == attack.weapon().kind;
        let others = [
            (MAGICAL, !attack.is_strike()),
            ("critical-hits", attack.is_strike() && self.degree == Degree::Critical),
            ("area", attack.others > 0),
            (CONCUSSIVE, is_own && attack.has(Trait::Concussive)),
            ("splash", is_own && attack.has(Trait::Scatter)),
        ];
        let others = others.into_iter().filter_map(|(name, holds)| holds.then_some(name));
        own.chain(of_weapon).chain(others).collect()
    }
}
