//! What one attack can know of the turn so far, and what it comes to.

use super::build::{Activity, Build, Conditions, Damage, MOST_DEFINED, Trait};

/// One attack of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strike {
    pub attack: usize,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// The strikes of a round, counted from 0.
pub fn strikes(build: &Build, round: u32) -> Vec<Strike> {
    let turn = build.first_turn.as_ref().filter(|_| round == 0).unwrap_or(&build.turn);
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

/// The first attack with a use left, out of the planned one and its fallbacks.
pub fn affordable(build: &Build, planned: usize, spent: impl Fn(usize) -> u32) -> Option<usize> {
    std::iter::successors(Some(planned), |&attack| build.attacks[attack].fallback)
        .take(MOST_DEFINED)
        .find(|&attack| build.attacks[attack].uses.is_none_or(|uses| spent(attack) < uses))
}

/// What is made in place of each strike of the first round, where no roll decides which uses are left.
pub fn opening(build: &Build) -> Vec<Option<Strike>> {
    let mut spent = vec![0; build.attacks.len()];
    let made = |planned: Strike| {
        let attack = affordable(build, planned.attack, |attack| spent[attack])?;
        spent[attack] += 1;
        Some(Strike { attack, ..planned })
    };
    strikes(build, 0).into_iter().map(made).collect()
}

/// What has happened this turn. Only what a later attack reads is kept, so that states merge.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SoFar {
    /// The attacks that count towards the penalty.
    pub made: usize,
    /// For each attack with a trait that asks: how often it was made, and whether the last one missed.
    pub swings: Vec<(u8, bool)>,
    /// A bit for each attack with `sweep` that was made at the target, and one for the other creature.
    pub swept: [u32; 2],
    pub left_on_target: Conditions,
}

impl SoFar {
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
        if attack.save.is_none() {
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

/// How well an attack went. Against a save, a failure is a hit and a critical failure a critical hit.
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
    /// A bit for each rider that lands.
    pub riders: u32,
    pub is_savage: bool,
}

impl Hit {
    /// The parts of its damage, the weapon's own first.
    pub fn parts<'b>(&self, build: &'b Build) -> impl Iterator<Item = &'b Damage> + use<'b> {
        let landed = self.riders;
        let riders = build.riders.iter().enumerate().filter(move |(at, _)| landed >> at & 1 == 1);
        build.attacks[self.attack].damage.iter().chain(riders.flat_map(|(_, rider)| &rider.damage))
    }
}
