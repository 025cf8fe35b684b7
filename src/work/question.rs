//! From what is asked to the queries that answer it.

use std::sync::Arc;

use oddsmith_anydice::AnyDiceQuery;
use oddsmith_core::{Budget, Change, Diagnostic, Query, Result, Source, Subject};
use oddsmith_games::ladder::{self, Data, LadderQuery};
use oddsmith_games::{data, dnd5e, pf2e};
use oddsmith_solver::{ProgramQuery, RollQuery};
use oddsmith_syntax::dialects::with_dialects;

use super::builds;
use super::options::Options;
use crate::{Ladder, LadderQuestion, TableFile};

#[derive(Clone, Debug)]
pub enum Question {
    Programs(Vec<Arc<Source>>),
    AnyDice(Arc<Source>),
    DeathSaves,
    Dying,
    /// With no build files, the options describe one attack.
    Damage(Vec<Arc<Source>>),
    Ladder(LadderQuestion, Vec<Ladder>),
}

impl Question {
    /// The tables that come with it: what a fit fits, and the activity.
    pub fn data(&self, activity: Option<&TableFile>, budget: &Budget) -> Result<Data> {
        let shares = match self {
            Self::Ladder(LadderQuestion::Fit(shares), _) => Some(shares),
            Self::Ladder(..) => None,
            _ if activity.is_some() => {
                return Err(Diagnostic::error("only a question about ladders takes a table of activity"));
            }
            _ => None,
        };
        let read = |table: Option<&TableFile>, labels| {
            table.map(|table| data::read(&table.name, &table.bytes, labels, budget)).transpose()
        };
        Ok(Data {
            shares: read(shares, data::Labels::Ranks)?,
            activity: read(activity, data::Labels::Games)?,
        })
    }

    /// One for each program, or one for a game with all that it compares.
    pub fn queries(&self, data: Data, options: &Options, budget: &Budget) -> Result<Vec<Box<dyn Query>>> {
        if options.dialect.is_some() && !matches!(self, Self::Programs(_)) {
            let error = Diagnostic::error("only a roll can be read in a dialect").about("dialect");
            return Err(error.offer("", Change::Unset("dialect".into())));
        }
        if !options.baselines.is_empty() && !matches!(self, Self::Damage(_)) {
            return Err(Diagnostic::error("only damage per round has baselines"));
        }
        Ok(vec![match self {
            Self::Programs(sources) if sources.is_empty() => {
                return Err(Diagnostic::error("there is no program to run"));
            }
            Self::Programs(sources) => {
                let query = |(index, source): (usize, &Arc<Source>)| {
                    let name = (sources.len() > 1).then(|| source.name.as_str().into());
                    program(source, Subject { index, name }, options)
                };
                return sources.iter().enumerate().map(query).collect();
            }
            Self::AnyDice(source) => Box::new(AnyDiceQuery::parse(source)?),
            Self::DeathSaves => Box::new(dnd5e::DeathSavesQuery),
            Self::Dying => Box::new(pf2e::DyingQuery),
            Self::Damage(sources) => Box::new(builds::query(sources, options)?),
            Self::Ladder(question, ladders) => {
                let question = match question {
                    LadderQuestion::Show => ladder::Question::Show,
                    LadderQuestion::Climb => ladder::Question::Climb,
                    LadderQuestion::Ranks => ladder::Question::Ranks,
                    LadderQuestion::Population => ladder::Question::Population,
                    LadderQuestion::Fit(_) => ladder::Question::Fit,
                    LadderQuestion::Seasons => ladder::Question::Seasons,
                };
                let sources = ladders.iter().map(Ladder::source).collect::<Result<Vec<_>>>()?;
                Box::new(LadderQuery::parse(question, &sources, data, budget)?)
            }
        }])
    }
}

fn program(source: &Arc<Source>, subject: Subject, options: &Options) -> Result<Box<dyn Query>> {
    if let Some(dialect) = options.dialect {
        return Ok(Box::new(RollQuery::parse(dialect, source, subject)?));
    }
    match ProgramQuery::parse(source, subject, &|from, path| options.files.read(from, path)) {
        Ok(query) => Ok(Box::new(query)),
        Err(error) if oddsmith_anydice::is_program(&source.text) => Err(error
            .note("this looks like a program for AnyDice")
            .offer("to run it unchanged", Change::UseAnyDice)),
        Err(error) => Err(with_dialects(error, &source.text)),
    }
}
