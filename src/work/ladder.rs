//! The model behind `ladder`.

use std::sync::Arc;

use oddsmith_engine::{Budget, Diagnostic, Result, Settings, Source};
use oddsmith_games::ladder::{self, Data, Ladder, Question};
use oddsmith_games::{Part, data};

use super::Options;
use super::model::{Given, Kind, Model, tell_apart};
use crate::ladder::Origin;
use crate::{LadderQuestion, TableFile};

#[derive(Clone, Debug)]
pub struct Asked {
    pub question: LadderQuestion,
    pub ladders: Vec<crate::Ladder>,
}

pub struct Ladders {
    question: Question,
    ladders: Vec<Ladder>,
    data: Data,
}

impl Ladders {
    pub fn new(asked: &Asked, options: &Options, budget: &Budget) -> Result<Self> {
        let (question, shares) = match &asked.question {
            LadderQuestion::Show => (Question::Show, None),
            LadderQuestion::Climb => (Question::Climb, None),
            LadderQuestion::Ranks => (Question::Ranks, None),
            LadderQuestion::Population => (Question::Population, None),
            LadderQuestion::Fit(shares) => (Question::Fit, Some(shares)),
            LadderQuestion::Seasons => (Question::Seasons, None),
        };
        if options.activity.is_some() && !ladder::names(question).contains(&"activity") {
            return Err(Diagnostic::error("this question takes no table of activity"));
        }
        let ladders = parse(&asked.ladders, budget)?;
        let read = |table: Option<&TableFile>| {
            table.map(|table| data::read(&table.name, &table.bytes, budget)).transpose()
        };
        Ok(Self {
            question,
            ladders,
            data: Data { shares: read(shares)?, activity: read(options.activity.as_ref())? },
        })
    }
}

fn parse(given: &[crate::Ladder], budget: &Budget) -> Result<Vec<Ladder>> {
    if given.is_empty() {
        return Err(Diagnostic::error("this question needs a ladder")
            .hint("name a file, or a built-in ladder: `oddsmith ladder show` lists them"));
    }
    let source = |given: &crate::Ladder| match &given.0 {
        Origin::File(source) => Ok(source.clone()),
        Origin::BuiltIn(name) => ladder::built_in(name)
            .map(|text| Arc::new(Source { name: name.as_str().into(), text: text.into() })),
    };
    let sources = given.iter().map(source).collect::<Result<Vec<_>>>()?;
    let mut ladders =
        sources.iter().map(|source| Ladder::parse(source, budget)).collect::<Result<Vec<_>>>()?;
    tell_apart(ladders.iter_mut().map(|ladder| &mut ladder.name).collect(), &sources);
    Ok(ladders)
}

impl Model for Ladders {
    fn options(&self) -> Vec<(Kind, &'static str)> {
        ladder::names(self.question).into_iter().map(|name| (Kind::Free, name)).collect()
    }

    fn at_point(&self, given: &Given, detailed: bool, settings: Settings, budget: &Budget) -> Result<Part> {
        if self.data.activity.is_some() && given.typed.contains_key("activity") {
            return Err(Diagnostic::error("`activity` is given both as a law and as a table"));
        }
        let options = ladder::Options(given.typed.clone());
        ladder::answer(self.question, &self.ladders, &options, &self.data, detailed, settings, budget)
    }

    fn leads_with_tables(&self) -> bool {
        true
    }

    fn charts_its_results(&self) -> bool {
        matches!(self.question, Question::Ranks | Question::Population | Question::Seasons)
    }
}
