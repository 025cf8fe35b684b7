//! Some rounds of attacks, as a small chain: each strike rolls, takes its riders, and lands.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use indexmap::IndexSet;
use oddsmith_core::{Number, Result};
use oddsmith_engine::Work;
use oddsmith_engine::chain::{Doubt, Game, Goal, Move, Reading, Reward, Role as StateRole, Rules};
use oddsmith_engine::dice::Odds;

use super::build::{Build, Damage, MOST_DEFINED, System, Timing, Trait};
use super::damage::{kind_of, twice_the_mean};
use super::turn::{Degree, Hit, Role, SoFar, Strike, affordable, strikes};
use crate::{dnd5e, pf2e};

pub const DAMAGE: usize = 0;
pub const HITS: usize = 1;
pub const APR: usize = 2;
pub const PERSISTENT: usize = 3;
/// All damage to the target, plus [`CARRIED_UNIT`] times the number of what is carried into the next round.
/// One counter for both keeps their joint distribution without making the damage part of the state.
pub const TOWARDS_KILL: usize = 4;
pub const CARRIED_UNIT: i64 = 1 << 40;

/// What is counted for each strike of a turn.
#[derive(Clone, Copy)]
pub enum Column {
    Made,
    Bonus,
    Hit,
    Critical,
    /// Only its mean has a meaning.
    Damage,
}

impl Column {
    pub const ALL: [Column; 5] = [Column::Made, Column::Bonus, Column::Hit, Column::Critical, Column::Damage];

    pub fn counter(self, strike: usize) -> usize {
        TOWARDS_KILL + 1 + strike * Self::ALL.len() + self as usize
    }
}

/// What lasts from one round into the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Carried {
    is_vexed: bool,
    /// The uses spent of each limited attack, and after [`MOST_DEFINED`] of each limited rider.
    spent: BTreeMap<usize, u32>,
    /// Persistent damage, by type: a position in `Fight::burns`.
    burning: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Situation {
    round: u32,
    /// The position of the strike in hand.
    strike: usize,
    phase: Phase,
    so_far: SoFar,
    /// A bit for each rider that has landed this turn.
    ridden: u32,
    was_savage: bool,
    has_bonus_attack: bool,
    /// The first hit of a pair whose damage is pooled.
    pooled: Option<Hit>,
    carried: Carried,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Phase {
    #[default]
    Roll,
    /// The riders before this one have had their chance.
    Ride(Hit, usize),
    /// The persistent damage before this one has been rolled.
    Burn(usize),
    Over,
}

pub struct Fight<'a> {
    build: &'a Build,
    work: &'a Work,
    /// The strikes of the first round, and of the later ones.
    strikes: [Vec<Strike>; 2],
    start: Situation,
    rounds: u32,
    blows: HashMap<(Vec<Hit>, bool), Rc<Odds>>,
    /// Each persistent damage that has been dealt: twice its mean as written, and what a roll of it deals.
    burns: Vec<(i64, Rc<Odds>)>,
    burn_numbers: HashMap<(*const Damage, i64, &'a str), usize>,
    pub carried: IndexSet<Carried>,
}

impl<'a> Fight<'a> {
    pub fn new(build: &'a Build, work: &'a Work) -> Self {
        let (strikes, carried) =
            ([0, 1].map(|round| strikes(build, round)), IndexSet::from([Carried::default()]));
        let (start, blows, burns, burn_numbers) = Default::default();
        Self { build, work, strikes, start, rounds: 1, blows, burns, burn_numbers, carried }
    }

    /// The game of these rounds, from what is `carried` into the first, with riders used where they do the most.
    pub fn game(
        &mut self,
        rounds: std::ops::Range<u32>,
        carried: usize,
        counters: &[usize],
    ) -> Result<(Game<'_, Self>, Option<Doubt>)> {
        self.start =
            Situation { round: rounds.start, carried: self.carried[carried].clone(), ..Situation::default() };
        self.rounds = rounds.end;
        let (build, work) = (self.build, self.work);
        let mut game =
            Game::new(self, &counters.iter().copied().map(Reading::Counter).collect::<Vec<_>>(), work);
        let chooses = build.riders.iter().any(|rider| rider.timing == Timing::Best);
        let goal = Goal { counter: DAMAGE, maximize: true, is_all: false };
        let doubt = if chooses { game.play_best(goal, work)? } else { None };
        Ok((game, doubt))
    }

    fn planned(&self, now: &Situation) -> Option<Strike> {
        self.strikes[now.round.min(1) as usize].get(now.strike).copied()
    }

    /// The strike that is made in place of the planned one, if any is.
    fn affordable(&self, now: &Situation, planned: Strike) -> Option<Strike> {
        let spent = |attack| now.carried.spent.get(&attack).copied().unwrap_or(0);
        let attack = affordable(self.build, planned.attack, spent)?;
        (planned.role != Role::Bonus || now.has_bonus_attack).then_some(Strike { attack, ..planned })
    }

    fn roll(&mut self, now: &Situation, planned: Strike) -> Result<Vec<Move<Situation>>> {
        let build = self.build;
        let Some(strike) = self.affordable(now, planned) else { return self.land(now, None) };
        let attack = &build.attacks[strike.attack];
        let reaches_target = attack.save.is_none() && strike.role != Role::OtherTarget;
        let (chances, bonus, extra) = match build.system {
            System::Pf2e => (
                pf2e::attack::degrees(build, strike, &now.so_far),
                pf2e::attack::bonus(build, strike, &now.so_far),
                pf2e::attack::extra_damage(build, strike, &now.so_far),
            ),
            System::Dnd2014 | System::Dnd2024 => (
                dnd5e::attack::degrees(build, strike, &now.so_far, now.carried.is_vexed && reaches_target),
                dnd5e::attack::bonus(build, attack),
                dnd5e::attack::extra_damage(attack),
            ),
        };
        let outcome = |(degree, chance): (Degree, Number)| {
            let mut next = now.clone();
            let is_savage = attack.has(Trait::SavageAttacker) && degree.hits() > 0 && !now.was_savage;
            next.phase = Phase::Ride(
                Hit {
                    attack: strike.attack,
                    degree,
                    extra: extra + build.buffs.damage,
                    riders: 0,
                    is_savage,
                },
                0,
            );
            next.so_far.record(build, strike, degree);
            next.was_savage |= is_savage;
            next.has_bonus_attack |= degree == Degree::Critical && build.bonus_attack_on_crit.is_some();
            next.carried.is_vexed &= !reaches_target;
            attack.uses.iter().for_each(|_| *next.carried.spent.entry(strike.attack).or_default() += 1);
            let row = [
                (Column::Made, 1),
                (Column::Bonus, bonus),
                (Column::Hit, (degree == Degree::Hit).into()),
                (Column::Critical, (degree == Degree::Critical).into()),
            ];
            let step = Move::new(chance, next).gaining(HITS, degree.hits()).gaining(APR, degree.apr());
            row.into_iter()
                .fold(step, |step, (column, amount)| step.gaining(column.counter(now.strike), amount))
        };
        Ok(Degree::ALL.into_iter().zip(chances).map(outcome).collect())
    }

    /// Whether a rider could land on this hit.
    fn may_ride(&self, now: &Situation, hit: &Hit, rider: usize) -> bool {
        let Some(rule) = self.build.riders.get(rider) else { return false };
        let has_uses =
            rule.uses.is_none_or(|uses| now.carried.spent.get(&(MOST_DEFINED + rider)).unwrap_or(&0) < &uses);
        let least = if rule.timing == Timing::OnCrit { Degree::Critical } else { Degree::Hit };
        has_uses
            && now.ridden >> rider & 1 == 0
            && hit.degree >= least
            && self.build.attacks[hit.attack].save.is_none()
    }

    fn ride(&self, now: &Situation, hit: Hit, rider: usize) -> Vec<Move<Situation>> {
        let passed = Situation { phase: Phase::Ride(hit, rider + 1), ..now.clone() };
        if !self.may_ride(now, &hit, rider) {
            return vec![Move::certain(passed)];
        }
        let phase = Phase::Ride(Hit { riders: hit.riders | 1 << rider, ..hit }, rider + 1);
        let mut taken = Situation { phase, ridden: now.ridden | 1 << rider, ..now.clone() };
        self.build.riders[rider]
            .uses
            .iter()
            .for_each(|_| *taken.carried.spent.entry(MOST_DEFINED + rider).or_default() += 1);
        [taken]
            .into_iter()
            .chain((self.role(now) == StateRole::Choice).then_some(passed))
            .map(Move::certain)
            .collect()
    }

    /// The damage of hits that land together, after the target's defences.
    fn blow(&mut self, hits: Vec<Hit>, slices: bool) -> Result<Rc<Odds>> {
        let key = (hits, slices);
        if let Some(known) = self.blows.get(&key) {
            return Ok(known.clone());
        }
        let odds = match (self.build.system, &key.0[..]) {
            (System::Dnd2014 | System::Dnd2024, [hit]) => dnd5e::damage::dealt(self.build, hit, self.work)?,
            (_, hits) => pf2e::damage::dealt(self.build, hits, slices, self.work)?,
        };
        Ok(self.blows.entry(key).or_insert(Rc::new(odds)).clone())
    }

    /// Deals the damage of a hit, or of none if the strike was not made, and goes on to the next strike.
    fn land(&mut self, now: &Situation, hit: Option<Hit>) -> Result<Vec<Move<Situation>>> {
        let role = self.planned(now).map_or(Role::Alone, |strike| strike.role);
        let mut next = Situation { strike: now.strike + 1, phase: Phase::Roll, pooled: None, ..now.clone() };
        let on_target = hit.filter(|hit| hit.degree.hits() > 0 && role != Role::OtherTarget);
        on_target.iter().try_for_each(|hit| self.ignite(hit, &mut next.carried))?;
        let slices = role == Role::Second { slices: true };
        let damage = self.blow(now.pooled.into_iter().chain(hit).collect(), slices)?;
        // The first of a pair is credited with what it would deal alone, and the second with the rest.
        let credit = [(damage.clone(), 1), (self.blow(now.pooled.into_iter().collect(), false)?, -1)];
        let credited =
            |mut step: Move<Situation>| {
                step.gains.extend(credit.iter().map(|(roll, sign)| {
                    (Column::Damage.counter(now.strike), Reward::Roll(roll.clone(), *sign))
                }));
                step
            };
        if let Role::First { .. } = role {
            return Ok(vec![credited(Move::certain(Situation {
                pooled: hit.filter(|hit| hit.degree != Degree::Miss),
                ..next
            }))]);
        }
        let attack = on_target.map(|hit| &self.build.attacks[hit.attack]);
        let topples = attack.map_or(Number::ZERO, |attack| dnd5e::attack::topples(self.build, attack));
        let ways = if attack.is_some_and(|attack| attack.has(Trait::Vex)) {
            by_whether_it_hurts(&damage)
        } else {
            vec![(false, Number::ONE, damage)]
        };
        let mut moves = Vec::new();
        for (vexes, chance, damage) in ways {
            for (falls, share) in [(false, Number::ONE.minus(&topples)), (true, topples.clone())] {
                let mut step = credited(Move::new(chance.times(&share), next.clone()));
                step.next.carried.is_vexed |= vexes;
                step.next.so_far.left_on_target.prone |= falls;
                let counters =
                    [DAMAGE, TOWARDS_KILL].into_iter().take(if role == Role::OtherTarget { 1 } else { 2 });
                step.gains.extend(counters.map(|counter| (counter, Reward::Roll(damage.clone(), 1))));
                moves.push(step);
            }
        }
        Ok(moves)
    }

    /// Leaves a hit's persistent damage on the target. Of one type, the larger stays.
    fn ignite(&mut self, hit: &Hit, carried: &mut Carried) -> Result<()> {
        let (build, attack) = (self.build, &self.build.attacks[hit.attack]);
        let doubled = hit.parts(build).map(|part| (part, pf2e::damage::multiplier(build, hit)));
        let on_crit =
            attack.crit_damage.iter().filter(|_| hit.degree == Degree::Critical).map(|part| (part, 1));
        for (part, times) in doubled.chain(on_crit).filter(|(part, _)| part.persistent) {
            let kind = kind_of(part, &attack.damage[0]);
            let number = *self.burn_numbers.entry((part, times, kind)).or_insert(self.burns.len());
            if number == self.burns.len() {
                let roll = pf2e::damage::persisting(build, part, kind, times, self.work)?;
                self.burns.push((twice_the_mean(part) * times, Rc::new(roll)));
            }
            let burning = carried.burning.entry(kind.into()).or_insert(number);
            if self.burns[number].0 > self.burns[*burning].0 {
                *burning = number;
            }
        }
        Ok(())
    }

    /// The end of the target's turn: each persistent damage is rolled, and ends on a flat check of 15.
    fn burn(&mut self, now: &Situation, done: usize) -> Vec<Move<Situation>> {
        let fresh = |phase, carried| Situation { round: now.round, phase, carried, ..Situation::default() };
        let Some((kind, &burn)) = now.carried.burning.iter().nth(done) else {
            if now.round + 1 < self.rounds {
                return vec![Move::certain(Situation {
                    round: now.round + 1,
                    ..fresh(Phase::Roll, now.carried.clone())
                })];
            }
            let number = self.carried.insert_full(now.carried.clone()).0 as i64;
            return vec![
                Move::certain(fresh(Phase::Over, Carried::default()))
                    .gaining(TOWARDS_KILL, number * CARRIED_UNIT),
            ];
        };
        let mut healed = now.carried.clone();
        healed.burning.remove(kind);
        let ways =
            [(14, fresh(Phase::Burn(done + 1), now.carried.clone())), (6, fresh(Phase::Burn(done), healed))];
        let gains = || {
            [PERSISTENT, TOWARDS_KILL]
                .map(|counter| (counter, Reward::Roll(self.burns[burn].1.clone(), 1)))
                .into()
        };
        ways.map(|(faces, next)| Move { chance: Number::ratio(faces, 20), gains: gains(), next }).into()
    }
}

/// A roll of damage split into its 0 and the rest: whether it hurts, the chance of that, and the roll given that.
fn by_whether_it_hurts(damage: &Odds) -> Vec<(bool, Number, Rc<Odds>)> {
    let part = |hurts: bool| {
        let outcomes = || damage.outcomes().iter().filter(|(value, _)| (*value != 0.into()) == hurts);
        let chance: Number = outcomes().map(|(_, chance)| chance).sum();
        let given = Odds::new(outcomes().map(|(value, own)| (value.clone(), own.over(&chance))).collect());
        (hurts, chance, Rc::new(given))
    };
    vec![part(false), part(true)]
}

impl Rules for Fight<'_> {
    type State = Situation;

    fn start(&self) -> Situation {
        self.start.clone()
    }

    fn role(&self, now: &Situation) -> StateRole {
        match now.phase {
            Phase::Over => StateRole::End,
            Phase::Ride(hit, rider)
                if self.may_ride(now, &hit, rider) && self.build.riders[rider].timing == Timing::Best =>
            {
                StateRole::Choice
            }
            _ => StateRole::Roll,
        }
    }

    fn moves(&mut self, now: &Situation) -> Result<Vec<Move<Situation>>> {
        match (now.phase, self.planned(now)) {
            (Phase::Roll, Some(planned)) => self.roll(now, planned),
            (Phase::Ride(hit, rider), _) if rider < self.build.riders.len() => Ok(self.ride(now, hit, rider)),
            (Phase::Ride(hit, _), _) => self.land(now, Some(hit)),
            (Phase::Burn(done), _) => Ok(self.burn(now, done)),
            (Phase::Roll | Phase::Over, _) => Ok(self.burn(now, 0)),
        }
    }
}
