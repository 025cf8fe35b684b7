//! Flags that are short for `--set`, made from the params of a game. The library reads and checks their values.

use std::marker::PhantomData;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use oddsmith::{Domain, Param, Request};

pub trait Game {
    fn params() -> &'static [Param];
}

/// Declares a [`Game`] that has these params.
macro_rules! game {
    ($name:ident, $params:expr) => {
        pub struct $name;

        impl $crate::cli::flags::Game for $name {
            fn params() -> &'static [oddsmith::Param] {
                static PARAMS: std::sync::LazyLock<Vec<oddsmith::Param>> =
                    std::sync::LazyLock::new(|| $params);
                &PARAMS
            }
        }
    };
}

pub(super) use game;

pub fn params_of(request: Request) -> Vec<Param> {
    request.params().expect("a game without files has nothing to refuse")
}

pub struct Flags<G> {
    /// Names with values, as they were typed.
    pub given: Vec<(&'static str, String)>,
    game: PhantomData<G>,
}

impl<G> Flags<G> {
    pub fn apply(&self, request: Request) -> Request {
        self.given.iter().fold(request, |request, (name, text)| request.set(*name, text))
    }
}

fn flag(param: &'static Param) -> Arg {
    let flag = Arg::new(param.name()).long(param.name()).aliases(param.alias()).help(param.help());
    let (value, action) = match param.domain() {
        Domain::Switch => return flag.action(ArgAction::Set).num_args(0).default_missing_value("true"),
        Domain::Whole(_) | Domain::Wholes(_) | Domain::Number => ("N", ArgAction::Set),
        Domain::Chance => ("P", ArgAction::Set),
        Domain::Choice(_) => ("NAME", ArgAction::Set),
        Domain::Words => ("LIST", ArgAction::Append),
        _ => ("VALUE", ArgAction::Set),
    };
    let usual = param.written_default().map(|usual| format!(" [default: {usual}]")).unwrap_or_default();
    let example = param.example().map(|example| format!(" [example: {example}]")).unwrap_or_default();
    let help = format!("{}{usual}{example}", param.help());
    flag.value_name(value).action(action).allow_hyphen_values(true).help(help)
}

impl<G: Game> Args for Flags<G> {
    fn augment_args(command: Command) -> Command {
        command.args(G::params().iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<G: Game> FromArgMatches for Flags<G> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let typed =
            |name| Some((name, Vec::from_iter(matches.get_many::<String>(name)?.cloned()).join(", ")));
        Ok(Self { given: G::params().iter().map(Param::name).filter_map(typed).collect(), game: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}
