//! Some rounds of attacks, as a small chain: each strike rolls, takes its riders, and lands.

use indexmap::IndexSet;
use oddsmith_core::{Number, Result};
use oddsmith_engine::Work;
use oddsmith_engine::chain::{Game, Goal, Move, Reading, Reward, Role as StateRole, Rules, TieError};

use super::build::{Build, Cost, MOST_DEFINED, Need, Timing, Trait};
use super::carried::Carried;
use super::damage::twice_the_mean;
use super::strike_cache::{Chances, StrikeCache};
use super::turn::{Degree, Hit, Role, Strike, TurnState, strikes};
use crate::dnd5e;

pub const DAMAGE: usize = 0;
pub const HITS: usize = 1;
pub const APR: usize = 2;
pub const PERSISTENT: usize = 3;
/// All damage to the target, plus [`CARRIED_UNIT`] times the number of what is carried into the next round.
/// One counter for both keeps their joint distribution without making the damage part of the state.
pub const TOWARDS_KILL: usize = 4;
pub const CARRIED_UNIT: i64 = 1 << 40;
/// What is spent of the first resource. Each attack and each rider may add a resource to those that are declared.
pub const SPENT: usize = 5;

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

    /// For the strike at a position in the turn, where it is made with this attack.
    pub fn counter(self, strike: usize, attack: usize) -> usize {
        SPENT + 3 * MOST_DEFINED + (strike * MOST_DEFINED + attack) * Self::ALL.len() + self as usize
    }
}

/// A choice about a rider that best play can come to.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    pub round: u32,
    pub strike: usize,
    pub degree: Degree,
    /// Of each resource.
    pub left: Vec<u32>,
    pub rider: usize,
    /// Those that can be paid for, strongest first.
    pub options: Vec<usize>,
    pub taken: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Situation {
    round: u32,
    /// The position of the strike in hand.
    strike: usize,
    phase: Phase,
    so_far: TurnState,
    /// A bit for each rider that has had its one landing of this turn.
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
    /// With a bit for each rider that may still land on it.
    Ride(Hit, u32),
    /// The persistent damage before this one has been rolled.
    Burn(usize),
    Over,
}

pub struct Fight<'a> {
    build: &'a Build,
    work: &'a Work,
    /// Those of each different turn.
    strikes: Vec<Vec<Strike>>,
    start: Situation,
    rounds: u32,
    blows: StrikeCache<'a>,
    pub carried: IndexSet<Carried>,
}

impl<'a> Fight<'a> {
    pub fn new(build: &'a Build, work: &'a Work) -> Self {
        let (strikes, carried) =
            (build.turns().map(|turn| strikes(build, turn)).collect(), [Carried::default()].into());
        Self {
            build,
            work,
            strikes,
            start: Situation::default(),
            rounds: 1,
            blows: StrikeCache::new(build, work),
            carried,
        }
    }

    /// The game of these rounds, from what is `carried` into the first, with riders used where they do the most.
    pub fn game(
        &mut self,
        rounds: std::ops::Range<u32>,
        carried: usize,
        counters: &[usize],
    ) -> Result<(Game<'_, Self>, Option<TieError>)> {
        (self.start, self.rounds) = (self.opening(rounds.start, self.carried[carried].clone()), rounds.end);
        let (build, work) = (self.build, self.work);
        let mut game =
            Game::new(self, &counters.iter().copied().map(Reading::Counter).collect::<Vec<_>>(), work);
        let goal = Goal { counter: DAMAGE, maximize: true, is_all: false };
        let tie_error = if build.chooses() { game.play_best(goal, work)? } else { None };
        Ok((game, tie_error))
    }

    /// What a choice is about, and what its move with this position does.
    pub fn choice(&self, now: &Situation, taken: usize) -> Option<Choice> {
        let Phase::Ride(hit, riders) = now.phase else { return None };
        let (rider, left) = (riders.trailing_zeros() as usize, |own| now.carried.left(self.build, own));
        let (options, left) = (self.options(now, rider), (0..self.build.resources.len()).map(left).collect());
        let taken = options.get(taken).copied();
        Some(Choice { round: now.round, strike: now.strike, degree: hit.degree, left, rider, options, taken })
    }

    fn opening(&self, round: u32, carried: Carried) -> Situation {
        let so_far = TurnState { left_on_target: carried.lingering(self.build), ..TurnState::default() };
        Situation { round, so_far, carried, ..Situation::default() }
    }

    fn planned(&self, now: &Situation) -> Option<Strike> {
        self.strikes[self.build.same_round(now.round) as usize].get(now.strike).copied()
    }

    fn roll(&mut self, now: &Situation, planned: Strike) -> Result<Vec<Move<Situation>>> {
        let build = self.build;
        let attack = now.carried.affordable(build, planned.attack);
        let Some(attack) = attack.filter(|_| planned.role != Role::Bonus || now.has_bonus_attack) else {
            return self.land(now, None);
        };
        let (strike, attack) = (Strike { attack, ..planned }, &build.attacks[attack]);
        let reaches_target = attack.is_strike() && strike.role != Role::OtherTarget;
        let rolled = self.blows.chances(
            now.carried.buffs(build),
            strike,
            &now.so_far,
            now.carried.is_vexed && reaches_target,
        );
        let outcome = |(degree, chance): (Degree, &Number)| {
            let mut next = now.clone();
            let is_savage = attack.has(Trait::SavageAttacker) && degree.hits() > 0 && !now.was_savage;
            let hit = Hit { attack: strike.attack, degree, extra: rolled.extra, riders: 0, is_savage };
            next.phase = Phase::Ride(hit, self.riders(now, strike, degree, &rolled));
            next.so_far.record(build, strike, degree);
            next.carried.record(build, strike, degree);
            next.was_savage |= is_savage;
            next.has_bonus_attack |= degree == Degree::Critical && build.bonus_attack_on_crit.is_some();
            next.carried.is_vexed &= !reaches_target;
            let counts = i64::from(attack.is_strike() || !attack.damage.is_empty());
            let row = [
                (Column::Made, 1),
                (Column::Bonus, rolled.bonus),
                (Column::Hit, (degree == Degree::Hit).into()),
                (Column::Critical, (degree == Degree::Critical).into()),
            ];
            let step = Move::new(chance.clone(), next)
                .gaining(HITS, counts * degree.hits())
                .gaining(APR, counts * degree.apr());
            let row =
                row.into_iter().map(|(column, amount)| (column.counter(now.strike, strike.attack), amount));
            paying(row.fold(step, |step, (counter, amount)| step.gaining(counter, amount)), &attack.cost)
        };
        Ok(Degree::ALL
            .into_iter()
            .zip(&rolled.degrees)
            .filter(|(_, chance)| !chance.is_zero())
            .map(outcome)
            .collect())
    }

    /// A bit for each rider that could land on this strike, if it can be paid for.
    fn riders(&self, now: &Situation, strike: Strike, degree: Degree, rolled: &Chances) -> u32 {
        let conditions = now.so_far.conditions(self.build, strike);
        let open = self.build.riders.iter().enumerate().filter(|(_, rider)| {
            let is_met = match rider.needs {
                Some(Need::Running(action)) => now.carried.is_running(action),
                Some(Need::OffGuard) => conditions.off_guard || conditions.prone,
                Some(Need::Advantage) => rolled.has_advantage,
                None => true,
            };
            is_met
                && degree >= if rider.timing == Timing::OnCrit { Degree::Critical } else { Degree::Hit }
                && self.build.attacks[strike.attack].is_strike()
                && (rider.on.is_empty() || rider.on.contains(&strike.attack))
        });
        open.fold(0, |bits, (at, _)| bits | 1 << at) & !now.ridden
    }

    /// The options of a rider that may be taken. Of equally good moves the first is chosen, so the strongest is first.
    fn options(&self, now: &Situation, rider: usize) -> Vec<usize> {
        let Some(rider) = self.build.riders.get(rider) else { return Vec::new() };
        let mut options = Vec::from_iter(
            (0..rider.options.len()).filter(|&at| now.carried.can_pay(self.build, &rider.options[at].cost)),
        );
        match rider.timing {
            Timing::Best => {
                options.sort_by_key(|&at| -rider.options[at].damage.iter().map(twice_the_mean).sum::<i64>())
            }
            _ => options.truncate(1),
        }
        options
    }

    fn ride(&self, now: &Situation, hit: Hit, riders: u32) -> Vec<Move<Situation>> {
        let (at, later) = (riders.trailing_zeros() as usize, riders & (riders - 1));
        let (rider, options) = (&self.build.riders[at], self.options(now, at));
        let taken = options.iter().map(|&option| {
            let ridden = now.ridden | u32::from(!rider.is_per_hit) << at;
            let mut next =
                Situation { phase: Phase::Ride(hit.with(at, option), later), ridden, ..now.clone() };
            next.carried.pay(self.build, &rider.options[option].cost);
            Move::certain(next)
        });
        let may_pass = options.is_empty() || rider.timing == Timing::Best;
        taken
            .chain(
                may_pass.then(|| Move::certain(Situation { phase: Phase::Ride(hit, later), ..now.clone() })),
            )
            .collect()
    }

    /// Deals the damage of a hit, or of none if the strike was not made, and goes on to the next strike.
    fn land(&mut self, now: &Situation, hit: Option<Hit>) -> Result<Vec<Move<Situation>>> {
        let (build, role) = (self.build, self.planned(now).map_or(Role::Alone, |strike| strike.role));
        let mut next = Situation { strike: now.strike + 1, phase: Phase::Roll, pooled: None, ..now.clone() };
        let on_target = hit.filter(|_| role != Role::OtherTarget);
        on_target.iter().try_for_each(|hit| self.blows.ignite(hit, &mut next.carried))?;
        let damage = self
            .blows
            .dealt(now.pooled.into_iter().chain(hit).collect(), role == Role::Second { slices: true })?;
        let area = hit.filter(|hit| build.attacks[hit.attack].others > 0);
        let area = area.map(|hit| self.blows.area(hit, now.carried.buffs(build))).transpose()?;
        // The first of a pair is credited with what it would deal alone, and the second with the rest.
        let all = area.as_ref().map_or(&damage, |area| &area.damage).clone();
        let credit = [(all, 1), (self.blows.dealt(now.pooled.into_iter().collect(), false)?, -1)];
        let landed = |chance: Number, next: Situation| {
            let mut step = Move::new(chance, next);
            let Some(hit) = hit else { return step };
            let counter = Column::Damage.counter(now.strike, hit.attack);
            step.gains.extend(credit.iter().map(|(roll, sign)| (counter, Reward::Roll(roll.clone(), *sign))));
            hit.options(build).fold(step, |step, option| paying(step, &option.cost))
        };
        if let Role::First { .. } = role {
            return Ok(vec![landed(
                Number::ONE,
                Situation { pooled: hit.filter(|hit| hit.degree != Degree::Miss), ..next },
            )]);
        }
        let attack = on_target.filter(|hit| hit.degree.hits() > 0).map(|hit| &build.attacks[hit.attack]);
        let topples = attack.map_or(Number::ZERO, |attack| dnd5e::attack::topples(build, attack));
        let ways = if attack.is_some_and(|attack| attack.has(Trait::Vex)) {
            self.blows.by_whether_it_hurts(&damage)
        } else {
            vec![(false, Number::ONE, damage)]
        };
        let mut moves = Vec::new();
        for (vexes, chance, damage) in ways {
            let shares = [(false, Number::ONE.minus(&topples)), (true, topples.clone())];
            for (falls, share) in shares.into_iter().filter(|(_, share)| !share.is_zero()) {
                let mut step = landed(chance.times(&share), next.clone());
                step.next.carried.is_vexed |= vexes;
                step.next.so_far.left_on_target.prone |= falls;
                let rolls = match &area {
                    Some(area) => vec![(DAMAGE, &area.damage), (HITS, &area.hits), (APR, &area.apr)],
                    None => vec![(DAMAGE, &damage)],
                };
                let rolls =
                    rolls.into_iter().chain((role != Role::OtherTarget).then_some((TOWARDS_KILL, &damage)));
                step.gains.extend(rolls.map(|(counter, roll)| (counter, Reward::Roll(roll.clone(), 1))));
                moves.push(step);
            }
        }
        Ok(moves)
    }

    /// The end of the target's turn: each persistent damage is rolled, and ends on a flat check of 15.
    fn burn(&mut self, now: &Situation, done: usize) -> Vec<Move<Situation>> {
        let fresh = |phase, carried| Situation { round: now.round, phase, carried, ..Situation::default() };
        let Some((kind, &burn)) = now.carried.burning.iter().nth(done) else {
            let mut carried = now.carried.clone();
            carried.end_round(self.build);
            if now.round + 1 < self.rounds {
                return vec![Move::certain(self.opening(now.round + 1, carried))];
            }
            let number = self.carried.insert_full(carried).0 as i64;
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
            [PERSISTENT, TOWARDS_KILL].map(|counter| (counter, Reward::Roll(self.blows.burn(burn), 1))).into()
        };
        ways.map(|(faces, next)| Move { chance: Number::ratio(faces, 20), gains: gains(), next }).into()
    }
}

fn paying(step: Move<Situation>, cost: &Cost) -> Move<Situation> {
    cost.iter().fold(step, |step, &(resource, amount)| step.gaining(SPENT + resource, i64::from(amount)))
}

impl Rules for Fight<'_> {
    type State = Situation;

    fn start(&self) -> Situation {
        self.start.clone()
    }

    fn role(&self, now: &Situation) -> StateRole {
        match now.phase {
            Phase::Over => StateRole::End,
            Phase::Ride(_, riders @ 1..) => {
                let at = riders.trailing_zeros() as usize;
                let chooses =
                    self.build.riders[at].timing == Timing::Best && !self.options(now, at).is_empty();
                if chooses { StateRole::Choice } else { StateRole::Roll }
            }
            _ => StateRole::Roll,
        }
    }

    fn moves(&mut self, now: &Situation) -> Result<Vec<Move<Situation>>> {
        match (now.phase, self.planned(now)) {
            (Phase::Roll, Some(planned)) => self.roll(now, planned),
            (Phase::Ride(hit, riders @ 1..), _) => Ok(self.ride(now, hit, riders)),
            (Phase::Ride(hit, _), _) => self.land(now, Some(hit)),
            (Phase::Burn(done), _) => Ok(self.burn(now, done)),
            (Phase::Roll | Phase::Over, _) => Ok(self.burn(now, 0)),
        }
    }
}
