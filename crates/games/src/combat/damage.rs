//! Rolls of damage, kept apart by type until the target's defences have had their say.

use std::collections::BTreeMap;

use oddsmith_core::{Rational, Result, Value};
use oddsmith_engine::Work;
use oddsmith_engine::dice::{Depth, Modifier, Odds, Term};

use super::build::Damage;

/// The total of some dice, each `times` as many as written.
pub fn dice(dice: &[(i64, u32)], times: i64, modifiers: &[Modifier<Rational>], work: &Work) -> Result<Odds> {
    dice.iter().try_fold(fixed(0), |total, &(count, sides)| {
        let term = Term {
            modifiers: modifiers.to_vec(),
            ..Term::plain((count * times).unsigned_abs(), sides.into(), work)?
        };
        total.plus(&term.odds(&Depth::full(work), work)?.scaled(&count.signum().into()), work)
    })
}

/// One part as it is written.
pub fn rolled(part: &Damage, work: &Work) -> Result<Odds> {
    dice(&part.dice, 1, &[], work)?.plus(&fixed(part.flat), work)
}

pub fn fixed(amount: i64) -> Odds {
    Odds::certain(amount.into())
}

pub fn amount(value: &Value) -> i64 {
    value.as_number().and_then(|number| number.to_i64()).unwrap_or(0)
}

pub fn changed(roll: &Odds, change: impl Fn(i64) -> i64) -> Result<Odds> {
    roll.map(|value| Ok(change(amount(value)).into()))
}

/// Independent rolls, one for each type of damage.
#[derive(Default)]
pub struct ByType<'b>(pub BTreeMap<&'b str, Odds>);

impl<'b> ByType<'b> {
    pub fn add(&mut self, kind: &'b str, roll: Odds, work: &Work) -> Result<()> {
        let sum = match self.0.get(kind) {
            Some(known) => known.plus(&roll, work)?,
            None => roll,
        };
        self.0.insert(kind, sum);
        Ok(())
    }

    pub fn change(&mut self, change: impl Fn(&str, i64) -> i64) -> Result<()> {
        self.0
            .iter_mut()
            .try_for_each(|(kind, roll)| changed(roll, |amount| change(kind, amount)).map(|new| *roll = new))
    }

    pub fn total(&self, work: &Work) -> Result<Odds> {
        self.0.values().try_fold(fixed(0), |total, roll| total.plus(roll, work))
    }
}

/// The type that a part deals, given the weapon's own part.
pub fn kind_of<'b>(part: &'b Damage, weapon: &'b Damage) -> &'b str {
    if part.kind.is_empty() || part.kind == "precision" { &weapon.kind } else { &part.kind }
}

/// Twice, so that it is whole.
pub fn twice_the_mean(part: &Damage) -> i64 {
    2 * part.flat + part.dice.iter().map(|&(count, sides)| count * (i64::from(sides) + 1)).sum::<i64>()
}
