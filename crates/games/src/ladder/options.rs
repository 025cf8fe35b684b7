//! The options of the ladder commands, as they were typed.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use oddsmith_engine::{Diagnostic, Interval, Rational, Result, Value};

use super::Question;
use super::rules::plain;
use crate::part::within;

const MOST_GAMES: i64 = 10_000_000;

/// Values by the name of their flag.
#[derive(Clone, Debug, Default)]
pub struct Options(pub BTreeMap<String, String>);

/// The options that a question takes.
pub fn names(question: Question) -> Vec<&'static str> {
    const PLAY: &[&str] = &["win-rate", "draw-rate", "streak", "star-bonus"];
    const ACTIVITY: &[&str] = &["activity", "s", "q", "shift", "a", "b"];
    match question {
        Question::Show => PLAY.to_vec(),
        Question::Climb => [PLAY, &["from", "to", "games", "minutes"]].concat(),
        Question::Ranks => [PLAY, ACTIVITY, &["from", "games", "by", "season", "players"]].concat(),
        Question::Population => [PLAY, ACTIVITY, &["from", "games", "by"]].concat(),
        Question::Fit => [PLAY, &["from", "games", "loss"]].concat(),
        Question::Seasons => [PLAY, ACTIVITY, &["from", "games", "by", "seasons", "players"]].concat(),
    }
}

impl Options {
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|text| text.trim())
    }

    pub(super) fn number(&self, name: &str) -> Result<Option<Rational>> {
        self.text(name).map(|text| number(name, text)).transpose()
    }

    pub(super) fn whole(&self, name: &str, range: RangeInclusive<i64>) -> Result<Option<i64>> {
        self.text(name).map(|text| whole(name, text, range)).transpose()
    }

    /// One of some words; the first is the default.
    pub(super) fn word(&self, name: &str, words: &[&'static str]) -> Result<&'static str> {
        self.text(name).map_or(Ok(words[0]), |text| word(name, text, words))
    }

    /// The numbers of games, as they were listed.
    pub(super) fn games(&self, least: i64) -> Result<Vec<usize>> {
        let listed = self.text("games").into_iter().flat_map(|text| text.split(','));
        if listed.clone().any(|text| text.len() > 1 && text.starts_with('0')) {
            return Err(
                Diagnostic::error("a comma separates numbers of `games`").hint("write a thousand as `1000`")
            );
        }
        let games = listed.map(|text| whole("games", text, least..=i64::MAX)).collect::<Result<Vec<_>>>()?;
        if games.iter().any(|&games| games > MOST_GAMES) {
            return Err(Diagnostic::limit("at most 10,000,000 games can be followed"));
        }
        Ok(games.into_iter().map(|games| games as usize).collect())
    }

    /// The one number of games that a question takes, if it is given.
    pub(super) fn season_length(&self) -> Result<Option<usize>> {
        match self.games(1)?[..] {
            [_, _, ..] => Err(Diagnostic::error("this question takes one number of `games`")
                .hint("to compare several, write `--sweep games=300,700`")),
            ref one => Ok(one.first().copied()),
        }
    }
}

pub(super) fn needs_games() -> Diagnostic {
    Diagnostic::error("this question needs a number of games").hint("add `--games 300`")
}

pub(super) fn number(name: &str, text: &str) -> Result<Rational> {
    match oddsmith_lang::constant(text.trim()) {
        Ok(Value::Number(number)) if number.bits() <= 256 => Ok(number),
        _ => Err(Diagnostic::error(format!("`{name}` must be a number, not {}", Value::from(text).brief()))),
    }
}

fn whole(name: &str, text: &str, range: RangeInclusive<i64>) -> Result<i64> {
    let number = number(name, text)?;
    let whole = number.to_i64().or(number.is_whole().then_some(if number.is_negative() {
        i64::MIN
    } else {
        i64::MAX
    }));
    let whole = whole
        .ok_or_else(|| Diagnostic::error(format!("`{name}` must be a whole number, not {}", text.trim())))?;
    if *range.end() == i64::MAX && whole < *range.start() {
        return Err(Diagnostic::error(format!("`{name}` must be at least {}, not {whole}", range.start())));
    }
    within(name, whole, range).map(|()| whole)
}

pub(super) fn chance(name: &str, text: &str) -> Result<Rational> {
    Some(number(name, text)?).filter(|chance| Interval::new(0, 1).contains(chance)).ok_or_else(|| {
        Diagnostic::error(format!("`{name}` must be from 0% to 100%, not {}", text.trim()))
            .hint("write a chance as `55%` or `0.55`")
    })
}

fn word(name: &str, text: &str, words: &[&'static str]) -> Result<&'static str> {
    words.iter().copied().find(|word| plain(word) == plain(text)).ok_or_else(|| {
        Diagnostic::error(format!("`{name}` must be one of {}, not `{text}`", words.join(", ")))
            .suggest(text, words.iter().copied())
    })
}

pub(super) fn is_memoryless(text: &str) -> Result<bool> {
    Ok(word("streak", text, &["exact", "memoryless"])? == "memoryless")
}
