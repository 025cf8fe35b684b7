//! The damage of one strike, or of two that are pooled, and of persistent damage.

use std::collections::BTreeMap;

use oddsmith_core::{Result, Value};
use oddsmith_engine::Work;
use oddsmith_engine::dice::Odds;

use crate::combat::build::{Build, Damage, Trait, covers};
use crate::combat::damage::{ByType, amount, changed, dice, fixed, kind_of, rolled, twice_the_mean};
use crate::combat::turn::{Degree, Hit};

/// The resistances that cover several types.
const GROUPS: [&str; 2] = ["all", "physical"];

/// With `precision_once`, precision damage goes on the hit where it does the most.
pub fn dealt(build: &Build, hits: &[Hit], precision_once: bool, work: &Work) -> Result<Odds> {
    let hits: Vec<&Hit> = hits.iter().filter(|hit| hit.degree != Degree::Miss).collect();
    let precision = |hit: &Hit| {
        hit.parts(build).filter(|part| part.kind == "precision").map(twice_the_mean).sum::<i64>()
            * multiplier(build, hit)
    };
    let precise = (0..hits.len()).max_by_key(|&at| precision(hits[at]));
    let mut pooled = ByType::default();
    for (at, hit) in hits.iter().enumerate() {
        let has_precision = (!precision_once || precise == Some(at)) && !build.target.is_immune("precision");
        for (kind, roll) in one_hit(build, hit, has_precision, work)?.0 {
            pooled.add(kind, roll, work)?;
        }
    }
    let [weakness, resistance] = against_precision(build).map(|amount| amount.unwrap_or(0));
    pooled.change(|_, tagged| match (tagged % TAG, tagged / TAG) {
        (total, 0) => total,
        (total, precision) => total + (weakness - resistance).max(-precision),
    })?;
    defended(build, pooled, work)
}

/// Precision damage that meets defences of its own is also counted in multiples of this, so that a sum of rolls keeps
/// the joint odds of the total and its precision. Only as much is counted as those defences can tell.
const TAG: i64 = 1 << 40;

/// The target's weakness and resistance to precision damage itself.
fn against_precision(build: &Build) -> [Option<i64>; 2] {
    [&build.target.weaknesses, &build.target.resistances].map(|amounts| amounts.get("precision").copied())
}

/// 2 where damage is doubled, and otherwise 1.
pub fn multiplier(build: &Build, hit: &Hit) -> i64 {
    // A critical failure on a save is not a critical hit, so no immunity stops its doubling.
    let doubles = build.attacks[hit.attack].save.is_some() || !build.target.is_immune("critical-hits");
    1 + i64::from(hit.degree == Degree::Critical && doubles)
}

/// The damage of one hit by type, with its precision in multiples of [`TAG`].
fn one_hit<'b>(build: &'b Build, hit: &Hit, has_precision: bool, work: &Work) -> Result<ByType<'b>> {
    let (attack, mut rolls) = (&build.attacks[hit.attack], ByType::default());
    let (weapon, is_critical) = (&attack.damage[0], hit.degree == Degree::Critical);
    let scaled = |amount: i64| {
        if hit.degree == Degree::Half && amount > 1 { amount / 2 } else { amount * multiplier(build, hit) }
    };
    let counts = |part: &Damage| !part.persistent && (has_precision || part.kind != "precision");
    let fatal = attack.traits.iter().find_map(|own| {
        if let (Trait::Fatal(sides), true) = (own, is_critical) { Some(*sides) } else { None }
    });
    // A weapon whose own type is precision meets those defences with every other type.
    let is_apart = |part: &Damage| {
        part.kind == "precision" && weapon.kind != "precision" && against_precision(build) != [None; 2]
    };
    let mut precise = fixed(0);
    for (at, part) in hit.parts(build).enumerate().filter(|(_, part)| counts(part)) {
        let mut part_dice = part.dice.clone();
        if let (0, Some(sides), Some(own)) = (at, fatal, part_dice.first_mut()) {
            own.1 = sides;
        }
        let roll = dice(&part_dice, 1, &[], work)?
            .plus(&fixed(part.flat + if at == 0 { hit.extra } else { 0 }), work)?;
        if is_apart(part) {
            precise = precise.plus(&roll, work)?;
        } else {
            rolls.add(kind_of(part, weapon), roll, work)?;
        }
    }
    let tag = |precision: i64| TAG * precision.clamp(0, against_precision(build)[1].unwrap_or(0).max(1));
    let own = rolls.0.remove(weapon.kind.as_str()).unwrap_or(fixed(0));
    rolls.change(|_, amount| scaled(amount.max(0)))?;
    // The least damage of 1 is for the weapon and its precision together, and precision is what it adds to that.
    let together = own.pairs(&precise, work, |own, precise| {
        let [plain, total] = [amount(own), amount(own) + amount(precise)].map(|amount| scaled(amount.max(1)));
        Ok((total + tag(total - plain)).into())
    })?;
    if counts(weapon) {
        rolls.add(&weapon.kind, together, work)?;
    }
    if is_critical {
        let deadly = attack.traits.iter().filter_map(|own| {
            if let Trait::Deadly(sides) = own {
                Some(((attack.weapon_dice() - 1).max(1), *sides))
            } else {
                None
            }
        });
        let after: Vec<(i64, u32)> = deadly.chain(fatal.map(|sides| (1, sides))).collect();
        rolls.add(&weapon.kind, dice(&after, 1, &[], work)?, work)?;
        for part in attack.crit_damage.iter().filter(|part| counts(part)) {
            let added = |amount: i64| amount.max(0) + if is_apart(part) { tag(amount) } else { 0 };
            rolls.add(kind_of(part, weapon), changed(&rolled(part, work)?, added)?, work)?;
        }
    }
    Ok(rolls)
}

/// What one roll of persistent damage deals.
pub fn persisting(build: &Build, part: &Damage, kind: &str, times: i64, work: &Work) -> Result<Odds> {
    defended(
        build,
        ByType(BTreeMap::from([(kind, changed(&rolled(part, work)?, |amount| amount.max(0) * times)?)])),
        work,
    )
}

/// The highest of the amounts that apply to a type.
fn highest(amounts: &BTreeMap<String, i64>, kind: &str, counts: impl Fn(&str) -> bool) -> i64 {
    amounts
        .iter()
        .filter(|(name, _)| covers(name, kind) && counts(name))
        .map(|(_, amount)| *amount)
        .max()
        .unwrap_or(0)
}

fn defended(build: &Build, mut rolls: ByType, work: &Work) -> Result<Odds> {
    let target = &build.target;
    rolls.change(|kind, amount| {
        if amount == 0 || target.is_immune(kind) {
            0
        } else {
            amount + highest(&target.weaknesses, kind, |_| true)
        }
    })?;
    if build.resists_per_type
        || rolls.0.len() <= 1
        || GROUPS.iter().all(|&group| !target.resistances.contains_key(group))
    {
        rolls.change(|kind, amount| (amount - highest(&target.resistances, kind, |_| true)).max(0))?;
        return rolls.total(work);
    }
    // Which type a group's resistance comes off depends on all the rolls. So each outcome is a list: for each set of
    // groups, the least damage so far if no more than those have been used.
    let sets = 0..1usize << GROUPS.len();
    let mut least = Odds::certain(Value::list(vec![0.into(); sets.len()])?);
    for (kind, roll) in &rolls.0 {
        let with = |used: usize| {
            highest(&target.resistances, kind, |name| {
                GROUPS.iter().position(|&group| group == name).is_none_or(|at| used >> at & 1 == 1)
            })
        };
        let resisted: Vec<i64> = sets.clone().map(with).collect();
        least = least.pairs(roll, work, |so_far, rolled| {
            let Value::List(so_far) = so_far else { return Ok(so_far.clone()) };
            let best = |set: usize| {
                let uses = sets.clone().filter(|used| used & !set == 0);
                uses.map(|used| amount(&so_far[set & !used]) + (amount(rolled) - resisted[used]).max(0))
                    .min()
                    .unwrap_or(0)
                    .into()
            };
            Value::list(sets.clone().map(best).collect())
        })?;
    }
    least.map(|least| {
        Ok(if let Value::List(least) = least { least[least.len() - 1].clone() } else { least.clone() })
    })
}
