//! The chances and the damage of strikes by the rules of either system, each worked out once.

use std::collections::HashMap;
use std::rc::Rc;

use oddsmith_core::{Number, Reservation, Result};
use oddsmith_engine::Work;
use oddsmith_engine::dice::Odds;

use super::area;
use super::build::{Build, Damage, System};
use super::carried::Carried;
use super::damage::{self, fixed, kind_of, twice_the_mean};
use super::turn::{Degree, Hit, Role, Strike, TurnState};
use crate::{dnd5e, pf2e};

/// How a strike may go.
pub struct Chances {
    /// Of each [`Degree`].
    pub degrees: [Number; 4],
    pub bonus: i64,
    /// Added to the weapon's damage.
    pub extra: i64,
    pub has_advantage: bool,
}

/// The damage to all creatures in an area, and the hits on all but the first.
pub struct Area {
    pub damage: Rc<Odds>,
    pub hits: Rc<Odds>,
    pub apr: Rc<Odds>,
}

/// A part of a roll: whether it hurts, the chance of that, and the roll given that.
pub type Branch = (bool, Number, Rc<Odds>);

pub struct StrikeCache<'a> {
    build: &'a Build,
    work: &'a Work,
    chances: HashMap<(u32, Strike, TurnState, bool), Rc<Chances>>,
    dealt: HashMap<(Vec<Hit>, bool), Rc<Odds>>,
    areas: HashMap<(Hit, u32), Rc<Area>>,
    ways: HashMap<*const Odds, Vec<Branch>>,
    /// Each persistent damage that has been dealt: four times its mean as written, and what a roll of it deals.
    burns: Vec<(i64, Rc<Odds>)>,
    burn_numbers: HashMap<(*const Damage, i64, &'a str), usize>,
    reservation: Reservation,
}

fn dealt(build: &Build, hits: &[Hit], slices: bool, work: &Work) -> Result<Odds> {
    let on_crit = hits.iter().flat_map(|hit| &build.attacks[hit.attack].crit_damage);
    damage::foresee(hits.iter().flat_map(|hit| hit.parts(build)).chain(on_crit), work)?;
    match (build.system, hits) {
        (System::Dnd2014 | System::Dnd2024, [hit]) => dnd5e::damage::dealt(build, hit, work),
        _ => pf2e::damage::dealt(build, hits, slices, work),
    }
}

fn chances(build: &Build, strike: Strike, so_far: &TurnState, is_vexed: bool) -> Chances {
    let attack = &build.attacks[strike.attack];
    let edge = dnd5e::attack::edge(build, strike, so_far, is_vexed);
    let (degrees, bonus, extra) = match build.system {
        _ if attack.auto_hit => (Degree::ALL.map(|degree| i64::from(degree == Degree::Hit).into()), 0, 0),
        System::Pf2e => (
            pf2e::attack::degrees(build, strike, so_far),
            pf2e::attack::bonus(build, strike, so_far),
            pf2e::attack::extra_damage(build, strike, so_far),
        ),
        System::Dnd2014 | System::Dnd2024 => (
            dnd5e::attack::degrees(build, attack, edge),
            dnd5e::attack::bonus(build, attack),
            dnd5e::attack::extra_damage(attack),
        ),
    };
    let extra = if attack.damage.is_empty() { 0 } else { extra + build.buffs.damage };
    Chances { degrees, bonus, extra, has_advantage: edge.better && !edge.worse }
}

impl<'a> StrikeCache<'a> {
    pub fn new(build: &'a Build, work: &'a Work) -> Self {
        let (chances, dealt, areas, ways, burns, burn_numbers) = Default::default();
        let reservation = work.budget.reserve("the damage of each hit");
        Self { build, work, chances, dealt, areas, ways, burns, burn_numbers, reservation }
    }

    /// `buffs` has a bit for each action whose buff holds.
    pub fn chances(&mut self, buffs: u32, strike: Strike, so_far: &TurnState, is_vexed: bool) -> Rc<Chances> {
        let known = self.chances.entry((buffs, strike, so_far.clone(), is_vexed));
        known.or_insert_with(|| Rc::new(chances(&self.build.buffed(buffs), strike, so_far, is_vexed))).clone()
    }

    /// The damage of hits that land together, after the target's defences.
    pub fn dealt(&mut self, hits: Vec<Hit>, slices: bool) -> Result<Rc<Odds>> {
        let key = (hits, slices);
        if let Some(known) = self.dealt.get(&key) {
            return Ok(known.clone());
        }
        let odds = dealt(self.build, &key.0, slices, self.work)?;
        self.reservation.grow(odds.bytes())?;
        Ok(self.dealt.entry(key).or_insert(Rc::new(odds)).clone())
    }

    /// What an effect on several creatures comes to, given `hit` on the first. Only that one has conditions left on it.
    pub fn area(&mut self, hit: Hit, buffs: u32) -> Result<Rc<Area>> {
        if let Some(known) = self.areas.get(&(hit, buffs)) {
            return Ok(known.clone());
        }
        let (build, work, strike) =
            (self.build, self.work, Strike { attack: hit.attack, role: Role::OtherTarget });
        let degrees = &self.chances(buffs, strike, &TurnState::default(), false).degrees;
        let damage =
            area::damage(build, &hit, degrees, |build, hit| dealt(build, &[hit], false, work), work)?;
        let count = |figure: fn(Degree) -> i64| {
            area::others(build, &hit, degrees, &Degree::ALL.map(figure).map(fixed), work)
        };
        let area = Area {
            damage: damage.into(),
            hits: count(Degree::hits)?.into(),
            apr: count(Degree::apr)?.into(),
        };
        Ok(self.areas.entry((hit, buffs)).or_insert(area.into()).clone())
    }

    /// A roll from [`Self::dealt`], split into its 0 and the rest.
    pub fn by_whether_it_hurts(&mut self, damage: &Rc<Odds>) -> Vec<Branch> {
        let split = || {
            damage::by_whether_it_hurts(damage).map(|(hurts, chance, given)| (hurts, chance, given.into()))
        };
        self.ways.entry(Rc::as_ptr(damage)).or_insert_with(|| split().into()).clone()
    }

    /// Leaves a hit's persistent damage on the target. Of one type, the larger stays.
    pub fn ignite(&mut self, hit: &Hit, carried: &mut Carried) -> Result<()> {
        let (build, attack) = (self.build, &self.build.attacks[hit.attack]);
        let halves = match hit.degree {
            Degree::Half if attack.persistent_on_success => 1,
            Degree::Miss | Degree::Half => return Ok(()),
            _ => 2 * pf2e::damage::multiplier(build, hit),
        };
        let on_crit =
            attack.crit_damage.iter().filter(|_| hit.degree == Degree::Critical).map(|part| (part, 2));
        for (part, halves) in
            hit.parts(build).map(|part| (part, halves)).chain(on_crit).filter(|(part, _)| part.persistent)
        {
            let kind = kind_of(part, attack.weapon());
            let number = *self.burn_numbers.entry((part, halves, kind)).or_insert(self.burns.len());
            if number == self.burns.len() {
                damage::foresee([part].into_iter(), self.work)?;
                let roll = pf2e::damage::persisting(build, attack, part, halves, self.work)?;
                self.burns.push((twice_the_mean(part) * halves, Rc::new(roll)));
            }
            let burning = carried.burning.entry(kind.into()).or_insert(number);
            if self.burns[number].0 > self.burns[*burning].0 {
                *burning = number;
            }
        }
        Ok(())
    }

    pub fn burn(&self, number: usize) -> Rc<Odds> {
        self.burns[number].1.clone()
    }
}
