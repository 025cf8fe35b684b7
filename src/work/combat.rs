//! The models behind `death-saves`, `dying` and `dpr`.

use std::sync::Arc;

use oddsmith_engine::{Budget, Diagnostic, Rational, Result, Settings, Source};
use oddsmith_games::combat::analysis;
use oddsmith_games::combat::file::BuildFile;
use oddsmith_games::{Part, dnd5e, pf2e};

use super::model::{Given, Kind, Model, tell_apart};

const MOST_ROUNDS: i64 = 100;

pub struct DeathSaves;

impl Model for DeathSaves {
    fn options(&self) -> Vec<(Kind, &'static str)> {
        vec![
            (Kind::Whole, "successes failures bonus revive-on"),
            (Kind::Switch, "halfling advantage disadvantage bless bane melee"),
            (Kind::Chance, "damage-chance heal-chance"),
        ]
    }

    fn at_point(&self, given: &Given, detailed: bool, settings: Settings, budget: &Budget) -> Result<Part> {
        let usual = dnd5e::DeathSaves::default();
        let rules = dnd5e::DeathSaves {
            successes: given.whole("successes").unwrap_or(usual.successes),
            failures: given.whole("failures").unwrap_or(usual.failures),
            bonus: given.whole("bonus").unwrap_or(usual.bonus),
            revive_on: given.whole("revive-on").unwrap_or(usual.revive_on),
            halfling: given.is_on("halfling"),
            advantage: given.is_on("advantage"),
            disadvantage: given.is_on("disadvantage"),
            bless: given.is_on("bless"),
            bane: given.is_on("bane"),
            melee: given.is_on("melee"),
            damage_chance: given.number("damage-chance").unwrap_or(usual.damage_chance),
            heal_chance: given.number("heal-chance").unwrap_or(usual.heal_chance),
        };
        rules.answer(detailed, settings, budget)
    }
}

pub struct Dying;

impl Model for Dying {
    fn options(&self) -> Vec<(Kind, &'static str)> {
        vec![(Kind::Whole, "dying wounded doomed"), (Kind::Switch, "toughness diehard")]
    }

    fn at_point(&self, given: &Given, detailed: bool, settings: Settings, budget: &Budget) -> Result<Part> {
        let usual = pf2e::Dying::default();
        let rules = pf2e::Dying {
            dying: given.whole("dying").unwrap_or(usual.dying),
            wounded: given.whole("wounded").unwrap_or(usual.wounded),
            doomed: given.whole("doomed").unwrap_or(usual.doomed),
            toughness: given.is_on("toughness"),
            diehard: given.is_on("diehard"),
        };
        rules.answer(detailed, settings, budget)
    }
}

pub struct Damage(Vec<BuildFile>);

impl Damage {
    pub fn new(sources: &[Arc<Source>]) -> Result<Self> {
        let mut files = sources.iter().map(BuildFile::parse).collect::<Result<Vec<_>>>()?;
        tell_apart(files.iter_mut().map(|file| &mut file.name).collect(), sources);
        files.extend(sources.is_empty().then(BuildFile::blank));
        Ok(Self(files))
    }
}

impl Model for Damage {
    fn options(&self) -> Vec<(Kind, &'static str)> {
        vec![
            (Kind::Whole, "bonus attacks crit-on level rounds ac hp saves frightened"),
            (Kind::Switch, "advantage disadvantage bless bane halfling off-guard prone"),
            (Kind::Text, "system damage traits resistances weaknesses immunities resistance-rule"),
        ]
    }

    fn at_point(&self, given: &Given, detailed: bool, settings: Settings, budget: &Budget) -> Result<Part> {
        let rounds = given.whole("rounds").unwrap_or(1);
        if !(1..=MOST_ROUNDS).contains(&rounds) {
            return Err(Diagnostic::error(format!("`rounds` must be from 1 to {MOST_ROUNDS}, not {rounds}")));
        }
        let (builds, credits): (Vec<_>, Vec<_>) =
            self.0.iter().map(|file| file.build(&given.values)).collect::<Result<_>>()?;
        let mut part = analysis::at_point(&builds, rounds as u32, detailed, settings, budget)?;
        part.notes.extend(credits.into_iter().flatten().map(String::from));
        Ok(part)
    }

    fn subjects(&self) -> Vec<String> {
        self.0.iter().map(|file| file.name.clone()).collect()
    }

    fn over_sweep(&self, name: &str, points: &[(Rational, Part)]) -> Part {
        analysis::over_sweep(name, points, &self.subjects())
    }
}
