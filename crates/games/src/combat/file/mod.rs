//! From a build file and its overrides to a [`Build`].

mod attack;
mod damage;
mod names;
mod spelling;
mod target;
mod typical;
mod written;

use std::collections::BTreeMap;
use std::sync::Arc;

use oddsmith_core::{Code, Diagnostic, Result, Source};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::build::{Activity, Build, MOST_DEFINED, System};
use super::options::{MOST_STRIKES, Overrides};
use crate::typed::{error, misread, plain_toml};
use names::{LARGEST, missing, within};
use written::{Word, unplaced};

/// A build as it is written, before options and a level settle its numbers.
pub struct BuildFile {
    /// Its own name, or else the file's.
    pub name: String,
    source: Option<Arc<Source>>,
}

fn table(text: &str) -> Result<Spanned<DeTable<'_>>> {
    DeTable::parse(text).map_err(|cause| {
        let mut error =
            misread(cause).hint("text goes in straight quotes, as in `damage = \"2d8+4 slashing\"`");
        error.message.insert_str(0, "this is not TOML: ");
        error
    })
}

fn top<'i, T: Deserialize<'i>>(table: &DeTable<'i>, key: &str) -> Result<Option<T>> {
    spelling::get(table, key)
        .map(|value| T::deserialize(toml::de::ValueDeserializer::from(value.clone())).map_err(misread))
        .transpose()
}

impl BuildFile {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let source = plain_toml(source, "build")?;
        let name = table(&source.text).and_then(|table| top(table.get_ref(), "name"));
        let name = name.map_err(|error| error.coded(Code::Build).within(&source))?;
        Ok(Self { name: name.unwrap_or_else(|| source.name.clone()), source: Some(source) })
    }

    /// One attack, for options to describe.
    pub fn blank() -> Self {
        Self { name: "attack".into(), source: None }
    }

    /// The build under these options. With it comes the credit for a typical target.
    pub fn build(&self, options: &Overrides) -> Result<(Build, Option<&'static str>)> {
        self.read(options)
            .map_err(|error| self.source.iter().fold(error.coded(Code::Build), Diagnostic::within))
    }

    fn read(&self, options: &Overrides) -> Result<(Build, Option<&'static str>)> {
        let mut root = table(self.source.as_ref().map_or("", |source| &source.text))?;
        let system = options
            .system
            .clone()
            .map_or_else(|| top(root.get_ref(), "system"), |name| Ok(Some(unplaced(name))))?;
        let system = system.ok_or_else(|| {
            missing("system", "\"pf2e\"", "at the top")
                .note("the systems are pf2e, dnd5e-2014 and dnd5e-2024")
        })?;
        let system = match names::SYSTEMS.value(&system, System::default())? {
            "pf2e" => System::Pf2e,
            "dnd5e-2014" => System::Dnd2014,
            _ => System::Dnd2024,
        };
        let level =
            options.level.map_or_else(|| top(root.get_ref(), "level"), |level| Ok(Some(unplaced(level))))?;
        let level = within("level", &level, typical::levels(system))?;
        spelling::normalize(root.get_mut(), "", system, level)?;
        let mut file = written::Build::deserialize(Deserializer::from(root)).map_err(misread)?;
        file.attacks.extend(self.source.is_none().then(|| (unplaced("attack".into()), Default::default())));
        let typical = level.and_then(|level| typical::at(level, system));
        if let Some(typical) = typical.as_ref().filter(|_| options.level.is_some()) {
            file.target.ac = None;
            file.target.saves.take_if(|_| typical.save.is_some());
            file.target.hp.take_if(|_| typical.hp.is_some());
        }
        let given = [
            ("bless", options.bless),
            ("bane", options.bane),
            ("halfling", options.halfling),
            ("crit_on", options.crit_on.map(|_| true)),
        ];
        for (key, is_given) in
            given.into_iter().chain([("resistance_rule", options.resistance_rule.as_ref().map(|_| true))])
        {
            is_given
                .filter(|&is_on| is_on)
                .map(|_| names::KEYS.value(&unplaced(key.into()), system))
                .transpose()?;
        }
        file.apply(options)?;
        let (attacks, riders) = (defined(&file.attacks, "attacks")?, defined(&file.riders, "riders")?);
        let names: Vec<&str> = attacks.iter().map(|(name, _)| name.get_ref().as_str()).collect();
        if names.is_empty() {
            return Err(Diagnostic::error("`attacks` is missing")
                .hint("describe one in a section such as `[attacks.sword]`"));
        }
        let read = attacks
            .iter()
            .map(|(name, written)| attack::attack(name, written, &names, system))
            .collect::<Result<Vec<_>>>()?;
        let target =
            target::read(&file.target, system, typical, read.iter().any(|attack| attack.save.is_none()))?;
        read.iter()
            .zip(&attacks)
            .try_for_each(|(attack, (name, _))| attack::check_against(attack, name, &target))?;
        let rule =
            file.resistance_rule.map(|rule| names::RESISTANCE_RULES.value(&rule, system)).transpose()?;
        let build = Build {
            name: self.name.clone(),
            system,
            attacks: read,
            riders: riders
                .iter()
                .map(|(name, written)| attack::rider(name, written, system))
                .collect::<Result<_>>()?,
            turn: match &file.turn {
                Some(list) => turn(list, &names, system)?,
                None if names.len() == 1 => vec![Activity::Strike(0)],
                None => {
                    let hint =
                        "list its attacks above the first section, as in `turn = [\"sword\", \"dagger\"]`";
                    return Err(Diagnostic::error("`turn` is missing").hint(hint));
                }
            },
            first_turn: file.first_turn.map(|list| turn(&list, &names, system)).transpose()?,
            buffs: attack::buffs(&file.buffs, system)?,
            target,
            penalties: file.penalties.map(penalties).transpose()?,
            bonus_attack_on_crit: file
                .bonus_attack_on_crit
                .map(|name| attack::position(name.get_ref(), &name, &names))
                .transpose()?,
            resists_per_type: rule == Some("per-type"),
        };
        Ok((build, level.map(|_| typical::credit(system))))
    }
}

/// The entries in written order.
fn defined<'a, T>(table: &'a BTreeMap<Word, T>, what: &str) -> Result<Vec<(&'a Word, &'a T)>> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(name, _)| name.span().start);
    match entries.get(MOST_DEFINED) {
        Some((extra, _)) => Err(error(extra, format!("a build may have at most {MOST_DEFINED} {what}"))),
        None => Ok(entries),
    }
}

fn turn(
    list: &Spanned<Vec<Spanned<written::Activity>>>,
    attacks: &[&str],
    system: System,
) -> Result<Vec<Activity>> {
    let turn =
        list.get_ref().iter().map(|item| activity(item, attacks, system)).collect::<Result<Vec<_>>>()?;
    let pairs = turn.iter().filter(|entry| matches!(entry, Activity::Flurry(_) | Activity::DoubleSlice(_)));
    if turn.len() + pairs.count() > MOST_STRIKES {
        return Err(error(list, format!("a turn may have at most {MOST_STRIKES} strikes")));
    }
    Ok(turn)
}

fn activity(item: &Spanned<written::Activity>, attacks: &[&str], system: System) -> Result<Activity> {
    let position = |name: &String| attack::position(name, item, attacks);
    let (kind, names) = match item.get_ref() {
        written::Activity::Strike(name) => return position(name).map(Activity::Strike),
        written::Activity::Named(entries) => {
            entries.first_key_value().filter(|_| entries.len() == 1).ok_or_else(|| {
                error(item, "an entry of a turn is one activity, such as `{ flurry = [\"claw\", \"claw\"] }`")
            })?
        }
    };
    match (names::ACTIVITIES.find(kind, item, system)?, names.items()) {
        ("other-target", [name]) => position(name).map(Activity::OtherTarget),
        ("other-target", _) => Err(error(item, "`other-target` takes the name of one attack")),
        ("flurry", [first, second]) => Ok(Activity::Flurry([position(first)?, position(second)?])),
        (_, [first, second]) => Ok(Activity::DoubleSlice([position(first)?, position(second)?])),
        (kind, _) => Err(error(item, format!("`{kind}` takes a list of two attacks"))),
    }
}

fn penalties(list: Spanned<Vec<written::Whole>>) -> Result<Vec<i64>> {
    let steps: Vec<i64> = list.get_ref().iter().map(|step| *step.get_ref()).collect();
    if steps.is_empty() || steps.iter().any(|step| !(-LARGEST..=0).contains(step)) {
        return Err(error(&list, "`penalties` must be a list of numbers from 0 down, such as `[0, -3, -6]`"));
    }
    Ok(steps)
}
