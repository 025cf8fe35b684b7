//! Ranked ladders: one player's climb, the whole population, fitting, and seasons.

mod activity;
mod climb;
mod file;
mod fit;
mod options;
mod pictures;
mod play;
mod rules;
mod search;
mod seasons;
mod show;
mod standings;

use oddsmith_engine::{Budget, Diagnostic, Rational, Result, Settings, Work};

pub use file::{BUILT_IN, built_in};
pub use options::{Options, names};
pub use rules::Ladder;

use crate::Part;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    #[default]
    Show,
    Climb,
    Ranks,
    Population,
    Fit,
    Seasons,
}

impl Question {
    pub const ALL: [Self; 6] =
        [Self::Show, Self::Climb, Self::Ranks, Self::Population, Self::Fit, Self::Seasons];
}

/// A row of a table with two columns: ranks with their share or count, or a number of games with its players.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    pub label: String,
    /// Not negative. A percentage is already divided by 100.
    pub amount: Rational,
    /// Whether it was written as a percentage.
    pub is_percent: bool,
    /// Its line or row in the file, from 1.
    pub line: usize,
}

/// The tables that a question may come with.
#[derive(Clone, Debug, Default)]
pub struct Data {
    /// What `fit` fits.
    pub shares: Option<Vec<Observation>>,
    /// Observed games per player.
    pub activity: Option<Vec<Observation>>,
}

/// Answers a question for each ladder. Without `detailed` there are no charts.
pub fn answer(
    question: Question,
    ladders: &[Ladder],
    options: &Options,
    data: &Data,
    detailed: bool,
    settings: Settings,
    budget: &Budget,
) -> Result<Part> {
    let mut all = Part::default();
    for ladder in ladders {
        let work = Work::new(settings, budget);
        let play = play::Play::new(ladder, options)?;
        let mut part = match question {
            Question::Show => show::answer(&play),
            Question::Climb => climb::answer(&play, options, &work),
            Question::Ranks | Question::Population => {
                standings::answer(&play, question, options, data, &work)
            }
            Question::Fit => fit::answer(&play, options, data, &work),
            Question::Seasons => seasons::answer(&play, options, data, &work),
        }?;
        if settings.explain && part.working.is_empty() {
            part.warnings.push(Diagnostic::warning("only `ladder climb` has a working to show"));
        }
        // The results of a sweep already have the means, and a table for each point would only repeat them.
        if !detailed
            && question == Question::Climb
            && options.text("games").or(options.text("minutes")).is_none()
        {
            part.tables.clear();
        }
        if play.is_memoryless && ladder.longest_streak(ladder.bottom) > 1 {
            part.notes.push(format!("On {}, streaks are memoryless here, as in a spreadsheet; `--streak exact` follows true ones.", ladder.name));
        }
        part.charts.retain(|_| detailed);
        if ladders.len() == 1 {
            part.charts
                .iter_mut()
                .for_each(|chart| chart.title = format!("{}: {}", chart.title, ladder.name));
        }
        all.include(part, (ladders.len() > 1).then_some(&ladder.name));
    }
    if ladders.len() > 1 {
        all.join_tables("climb");
    }
    if options.text("win-rate").is_none() {
        all.notes.push("The win rate is taken to be 50%; `--win-rate` changes it.".into());
    }
    Ok(all)
}
