//! From a build file and options to a [`Build`].

mod attack;
mod damage;
mod names;
mod node;
mod options;
mod target;
mod typical;

use std::sync::Arc;

use oddsmith_engine::{Result, Source, Value};

use super::build::{Activity, Build, MOST_DEFINED, System};
use crate::typed::plain_toml;
pub use names::folded;
use node::{Data, LARGEST, Node};

const MOST_STRIKES: usize = 50;

/// A build as it is written, before options and a level settle its numbers.
pub struct BuildFile {
    /// Its own name, or else the file's.
    pub name: String,
    source: Option<Arc<Source>>,
    root: Node,
}

impl BuildFile {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let source = &plain_toml(source, "build")?;
        let root = Node::parse(&source.text).map_err(|error| error.within(source))?;
        let name = root.optional("name", Node::text).map_err(|error| error.within(source))?;
        Ok(Self { name: name.unwrap_or(&source.name).into(), source: Some(source.clone()), root })
    }

    /// One attack, for options to describe.
    pub fn blank() -> Self {
        let table = |key, entries| Node::new(key, Data::Table(entries));
        let root = table("the build", vec![table("attacks", vec![table("attack", Vec::new())])]);
        Self { name: "attack".into(), source: None, root }
    }

    /// The build under these options, which are named like the flags. With it comes the credit for a typical target.
    pub fn build(&self, options: &[(String, Value)]) -> Result<(Build, Option<&'static str>)> {
        self.read(options).map_err(|error| match &self.source {
            Some(source) => error.within(source),
            None => error,
        })
    }

    fn read(&self, options: &[(String, Value)]) -> Result<(Build, Option<&'static str>)> {
        let mut root = self.root.clone();
        for (name, value) in options.iter().filter(|(name, _)| name == "system" || name == "level") {
            root.set(name, options::data(value))?;
        }
        let system = system(&root)?;
        names::BUILD_KEYS.check_keys(&root, system)?;
        let level = root.optional("level", |level| level.within(typical::levels(system)))?;
        root.settle(level)?;
        let typical = level.and_then(|level| typical::at(level, system));
        let written = root.section("target")?;
        if let Some(typical) = typical.as_ref().filter(|_| options.iter().any(|(name, _)| name == "level")) {
            let replaced = [("ac", true), ("saves", typical.save.is_some()), ("hp", typical.hp.is_some())];
            replaced.iter().filter(|(_, is)| *is).try_for_each(|(key, _)| written.remove(key))?;
        }
        options.iter().try_for_each(|(name, value)| options::apply(&mut root, name, value))?;
        // An option may have added a key of the other system.
        names::BUILD_KEYS.check_keys(&root, system)?;

        let named =
            defined(root.required("attacks", "describe one in a section such as `[attacks.sword]`")?)?;
        let attacks =
            named.iter().map(|node| attack::attack(node, named, system)).collect::<Result<Vec<_>>>()?;
        let needs_ac = attacks.iter().any(|attack| attack.save.is_none());
        let target = target::read(root.required("target", "add `[target]`")?, system, typical, needs_ac)?;
        attacks
            .iter()
            .zip(named)
            .try_for_each(|(attack, node)| attack::check_against(attack, node, &target))?;
        let riders = root.or_default("riders", defined)?.iter().map(|node| attack::rider(node, system));
        let rule = root.optional("resistance_rule", |rule| names::RESISTANCE_RULES.value(rule, system))?;
        let build = Build {
            name: self.name.clone(),
            system,
            riders: riders.collect::<Result<_>>()?,
            turn: match root.get("turn") {
                None if attacks.len() == 1 => vec![Activity::Strike(0)],
                _ => turn(
                    root.required(
                        "turn",
                        "list its attacks above the first section, as in `turn = [\"sword\", \"dagger\"]`",
                    )?,
                    named,
                    system,
                )?,
            },
            first_turn: root.optional("first_turn", |list| turn(list, named, system))?,
            attacks,
            buffs: root.or_default("buffs", |buffs| attack::buffs(buffs, system))?,
            target,
            penalties: root.optional("penalties", penalties)?,
            bonus_attack_on_crit: root
                .optional("bonus_attack_on_crit", |name| attack::position(name, named))?,
            resists_per_type: rule == Some("per-type"),
        };
        Ok((build, level.map(|_| typical::credit(system))))
    }
}

fn system(root: &Node) -> Result<System> {
    let hint = "give `--system` or `system = \"…\"` as pf2e, dnd5e-2014 or dnd5e-2024";
    let name = names::SYSTEMS.value(root.required("system", hint)?, System::default());
    Ok(match name? {
        "pf2e" => System::Pf2e,
        "dnd5e-2014" => System::Dnd2014,
        _ => System::Dnd2024,
    })
}

fn defined(table: &Node) -> Result<&[Node]> {
    let entries = table.entries()?;
    match entries.get(MOST_DEFINED) {
        Some(extra) => Err(extra.error(format!("a build may have at most {MOST_DEFINED} {}", table.key))),
        None => Ok(entries),
    }
}

fn turn(list: &Node, attacks: &[Node], system: System) -> Result<Vec<Activity>> {
    let turn = list.items().iter().map(|item| activity(item, attacks, system)).collect::<Result<Vec<_>>>()?;
    let pairs = turn.iter().filter(|entry| matches!(entry, Activity::Flurry(_) | Activity::DoubleSlice(_)));
    if turn.len() + pairs.count() > MOST_STRIKES {
        return Err(list.error(format!("a turn may have at most {MOST_STRIKES} strikes")));
    }
    Ok(turn)
}

fn activity(item: &Node, attacks: &[Node], system: System) -> Result<Activity> {
    let position = |name| attack::position(name, attacks);
    let entry = match item.entries() {
        Ok([entry]) => entry,
        Ok(_) => {
            return Err(
                item.error("an entry of a turn is one activity, such as `{ flurry = [\"claw\", \"claw\"] }`")
            );
        }
        Err(_) => return position(item).map(Activity::Strike),
    };
    match (names::ACTIVITIES.key(entry, system)?, entry.items()) {
        ("other-target", [name]) => position(name).map(Activity::OtherTarget),
        ("other-target", _) => Err(entry.must_be("the name of one attack")),
        ("flurry", [first, second]) => Ok(Activity::Flurry([position(first)?, position(second)?])),
        (_, [first, second]) => Ok(Activity::DoubleSlice([position(first)?, position(second)?])),
        _ => Err(entry.must_be("a list of two attacks")),
    }
}

fn penalties(list: &Node) -> Result<Vec<i64>> {
    if list.items().is_empty() {
        return Err(list.must_be("a list such as `[0, -3, -6]`"));
    }
    list.items().iter().map(|step| step.within(-LARGEST..=0)).collect()
}
