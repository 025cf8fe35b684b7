//! The builds of a question about damage: the user's own, and the baselines that are asked for by name.

use std::sync::Arc;

use oddsmith_core::{Code, Diagnostic, Result, Source, folded};
use oddsmith_games::combat::{DamageQuery, file::system_of};

use super::given::Input;
use super::options::Options;
use crate::Example;

pub fn query(sources: &[Arc<Source>], options: &Options) -> Result<DamageQuery> {
    let given =
        options.sets.iter().rfind(|(name, _)| folded(name) == "system").map(|(_, input)| match input {
            Input::Text(text) => Ok(text.clone()),
            Input::Typed(value) => value.inner().map(|value| value.plain()),
        });
    let system = given.transpose()?.or_else(|| sources.iter().find_map(system_of));
    let baselines =
        options.baselines.iter().map(|name| baseline(name, system.as_deref(), &options.baselines));
    let has_damage = options
        .sets
        .iter()
        .map(|own| &own.0)
        .chain(options.sweeps.iter().map(|own| &own.0))
        .any(|name| folded(name) == "damage");
    let has_blank = sources.is_empty() && (options.baselines.is_empty() || has_damage);
    DamageQuery::parse(sources, &baselines.collect::<Result<Vec<_>>>()?, has_blank)
}

/// The baselines that a name may mean, each with its game and its class.
fn named(typed: &str) -> impl Iterator<Item = (&'static str, Example)> {
    let typed = folded(typed);
    Example::baselines().filter_map(move |example| {
        let (game, class) = example.name().split_once('_')?;
        (typed == class || typed == folded(example.name())).then_some((game, example))
    })
}

/// A class alone means that of the user's game, or else of the game that `all` the other names leave.
fn baseline(typed: &str, system: Option<&str>, all: &[String]) -> Result<Arc<Source>> {
    let fits = |game: &str| match system {
        Some(system) => folded(system).starts_with(game),
        None => all.iter().all(|other| named(other).any(|(own, _)| own == game)),
    };
    let mut found = Vec::from_iter(named(typed));
    if found.len() > 1 && found.iter().any(|(game, _)| fits(game)) {
        found.retain(|(game, _)| fits(game));
    }
    // A system that is neither game's has an error of its own to come.
    if system.is_some() {
        found.truncate(1);
    }
    let spelled = |example: Example| example.name().replace('_', "-");
    match &found[..] {
        [(_, only)] => Ok(Arc::new(Source { name: spelled(*only), text: only.text().into() })),
        [] => {
            let known = Vec::from_iter(Example::baselines().map(spelled));
            let classes = known.iter().filter_map(|name| Some(name.split_once('-')?.1));
            let error = Diagnostic::error(format!("there is no baseline `{typed}`")).coded(Code::Usage);
            Err(error
                .note(format!("there are: {}", known.join(", ")))
                .suggest(typed, classes.chain(known.iter().map(String::as_str))))
        }
        _ => {
            let names = Vec::from_iter(found.iter().map(|(_, example)| format!("`{}`", spelled(*example))));
            Err(Diagnostic::error(format!("both games have a baseline `{typed}`"))
                .hint(format!("write {}", names.join(" or "))))
        }
    }
}
