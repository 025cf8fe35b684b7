//! Reads `turn`, `turns` and `first_turn`.

use oddsmith_core::{Diagnostic, Result};
use toml::Spanned;

use super::names;
use super::scope::Scope;
use super::written::{self, Turn};
use crate::combat::build::{Activity, Build};
use crate::combat::options::MOST_STRIKES;
use crate::toml_text::error;

const MOST_TURNS: usize = 100;

/// Gives the build, which has its attacks already, its turns.
pub fn read(file: &written::Build, scope: &Scope, build: &mut Build) -> Result<()> {
    let read = |list: &Turn| turn(list, scope, build);
    let mut turns = match (&file.turn, &file.turns) {
        (Some(_), Some(turns)) => {
            return Err(error(turns, "`turn` and `turns` are both given").hint("keep one of them"));
        }
        (Some(list), None) => vec![read(list)?],
        (None, Some(turns)) if (1..=MOST_TURNS).contains(&turns.get_ref().len()) => {
            turns.get_ref().iter().map(read).collect::<Result<_>>()?
        }
        (None, Some(turns)) => {
            return Err(error(turns, format!("`turns` must list 1 to {MOST_TURNS} rounds")));
        }
        (None, None) if scope.attacks.len() == 1 => vec![vec![Activity::Strike(0)]],
        (None, None) => {
            let hint = "list its attacks above the first section, as in `turn = [\"sword\", \"dagger\"]`";
            return Err(Diagnostic::error("`turn` is missing").hint(hint));
        }
    };
    build.first_turn = file.first_turn.as_ref().map(read).transpose()?;
    (build.turn, build.later_turns) = (turns.remove(0), turns);
    Ok(())
}

fn turn(list: &Turn, scope: &Scope, build: &Build) -> Result<Vec<Activity>> {
    let turn = list.get_ref().iter().map(|item| activity(item, scope, build)).collect::<Result<Vec<_>>>()?;
    let pairs = turn.iter().filter(|entry| matches!(entry, Activity::Flurry(_) | Activity::DoubleSlice(_)));
    if turn.len() + pairs.count() > MOST_STRIKES {
        return Err(error(list, format!("a turn may have at most {MOST_STRIKES} strikes")));
    }
    Ok(turn)
}

fn activity(item: &Spanned<written::Activity>, scope: &Scope, build: &Build) -> Result<Activity> {
    let (kind, names) = match item.get_ref() {
        written::Activity::Strike(name) => return scope.attack(name, item).map(Activity::Strike),
        written::Activity::Named(entries) => {
            entries.first_key_value().filter(|_| entries.len() == 1).ok_or_else(|| {
                error(item, "an entry of a turn is one activity, such as `{ flurry = [\"claw\", \"claw\"] }`")
            })?
        }
    };
    let kind = names::ACTIVITIES.find(kind, item, scope.system)?;
    let position = |name: &String| {
        let position = scope.attack(name, item)?;
        match build.fallbacks(position).map(|own| &build.attacks[own]).find(|own| own.others > 0) {
            Some(area) => Err(error(
                item,
                format!("`{}` has several targets, so it cannot be part of `{kind}`", area.name),
            )),
            None => Ok(position),
        }
    };
    match (kind, names.items()) {
        ("other-target", [name]) => position(name).map(Activity::OtherTarget),
        ("other-target", _) => Err(error(item, "`other-target` takes the name of one attack")),
        ("flurry", [first, second]) => Ok(Activity::Flurry([position(first)?, position(second)?])),
        (_, [first, second]) => Ok(Activity::DoubleSlice([position(first)?, position(second)?])),
        (kind, _) => Err(error(item, format!("`{kind}` takes a list of two attacks"))),
    }
}
