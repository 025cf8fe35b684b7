//! Writes options over what a file says, so that one reader checks both.

use oddsmith_engine::{Diagnostic, Result, Value};

use super::MOST_STRIKES;
use super::names::folded;
use super::node::{Data, Node};

pub fn data(value: &Value) -> Data {
    match value {
        Value::Bool(yes) => Data::Switch(*yes),
        Value::Number(number) => number.to_i64().map_or(Data::Other, Data::Whole),
        Value::Text(text) => Data::Text(text.to_string()),
        Value::List(_) => Data::Other,
    }
}

/// The words between commas. `none` is the empty list.
fn list(key: &str, value: &Value) -> Data {
    let text = value.plain();
    let words = text.split(',').map(str::trim).filter(|word| !word.is_empty() && folded(word) != "none");
    Data::List(words.map(|word| Node::new(key, Data::Text(word.into()))).collect())
}

pub fn apply(build: &mut Node, name: &str, value: &Value) -> Result<()> {
    match name {
        "resistance-rule" => build.set(name, data(value)),
        "ac" | "hp" | "saves" => build.section("target")?.set(name, data(value)),
        "resistances" | "weaknesses" | "immunities" => {
            let target = build.section("target")?;
            if name == "weaknesses" {
                target.remove("vulnerabilities")?;
            }
            target.set(name, list(name, value))
        }
        "advantage" | "disadvantage" | "bless" | "bane" | "halfling" => {
            build.section("buffs")?.set(name, data(value))
        }
        "off-guard" | "prone" | "frightened" => condition(build.section("target")?, name, value),
        "bonus" | "damage" | "traits" | "crit-on" => {
            let data = if name == "traits" { list(name, value) } else { data(value) };
            let attacks = build.section("attacks")?.entries_mut()?;
            let mut rolled = attacks.iter_mut().filter(|attack| attack.get("save").is_none()).peekable();
            if rolled.peek().is_none() {
                return Err(Diagnostic::error(format!(
                    "`{name}` is for attack rolls, and this build makes none"
                )));
            }
            rolled.try_for_each(|attack| attack.set(name, data.clone()))
        }
        "attacks" => {
            let count = Node::new(name, data(value)).within(1..=MOST_STRIKES as i64)?;
            let [only] = build.section("attacks")?.entries()? else {
                return Err(Diagnostic::error(
                    "`attacks` repeats a build's only attack, and this build has not just one",
                )
                .hint("change `turn` in the file instead"));
            };
            let turn = vec![Node::new("turn", Data::Text(only.key.clone())); count as usize];
            build.set("turn", Data::List(turn))
        }
        // The system and the level are read before the rest, and the rounds are no part of a build.
        _ => Ok(()),
    }
}

fn condition(target: &mut Node, name: &str, value: &Value) -> Result<()> {
    let mut conditions = target.get("conditions").map_or(Vec::new(), |list| list.items().to_vec());
    conditions.retain(|item| !item.text().is_ok_and(|text| folded(text).starts_with(&folded(name))));
    let text = match value {
        Value::Bool(yes) => yes.then(|| name.to_string()),
        value => Some(format!("{name} {}", value.plain())),
    };
    conditions.extend(text.map(|text| Node::new(name, Data::Text(text))));
    target.set("conditions", Data::List(conditions))
}
