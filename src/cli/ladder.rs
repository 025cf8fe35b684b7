//! The arguments of `ladder`. The library reads and checks the values of its options.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use oddsmith::{Ladder, LadderQuestion, Request, Table};
use oddsmith_engine::Diagnostic;
use oddsmith_games::ladder::{BUILT_IN, built_in};

use super::combat::{Flag, flags};
use super::files;
use super::stop::Failure;

#[derive(Args)]
#[group(skip)]
pub struct Asked {
    #[arg(value_enum, default_value = "show", hide_default_value = true)]
    question: Question,
    /// Built-in names or .toml files, side by side; for `fit`, the last is the table of shares
    #[arg(value_name = "LADDER")]
    ladders: Vec<PathBuf>,
    /// Games per player: zipf, zipf-mandelbrot, churn, or a table's file
    #[arg(long, value_name = "LAW|FILE")]
    activity: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Question {
    /// The rules, with drift and variance; with no ladder, the built-in ones
    Show,
    /// The games that it takes to reach a rank
    Climb,
    /// Where one player stands after some games
    Ranks,
    /// Where all the players stand
    Population,
    /// The activity that best matches observed shares of the ranks
    Fit,
    /// Where all the players stand season after season, and in the limit
    Seasons,
    /// Print a built-in ladder's file, to copy
    File,
}

flags!(Flags {
    /// 55%; a mix of players, 45%:1,55%:2; or by position, 60%,71=50% [default: 50%]
    win_rate: Option<String> = "P",
    /// The share of games that change nothing
    draw_rate: Option<String> = "P",
    /// exact, or memoryless for the spreadsheet shortcut
    streak: Option<String> = "RULE",
    /// What wins are multiplied by at the start
    star_bonus: Option<String> = "N",
    /// The start: a position, or a rank such as gold or 'rank 5'
    from: Option<String> = "PLACE",
    /// climb: the goal [default: the top]
    to: Option<String> = "PLACE",
    /// Games played, or those of the keenest player: 300, or 50,130,300
    games: Option<String> = "N",
    /// climb: the minutes that a game takes, for hours
    minutes: Option<String> = "N",
    /// Group the table by rank or by star [default: rank]
    by: Option<String> = "WHAT",
    /// zipf, zipf-mandelbrot: the exponent [default: 1]
    s: Option<String> = "S",
    /// zipf-mandelbrot: the offset [default: 0]
    q: Option<String> = "Q",
    /// zipf-mandelbrot: the games before the peak [default: 0]
    shift: Option<String> = "N",
    /// churn: the chance to quit after a game is drawn from Beta(a, b)
    a: Option<String> = "A",
    /// churn: see --a
    b: Option<String> = "B",
    /// fit: squares, chi-square or likelihood [default: squares]
    loss: Option<String> = "NAME",
    /// ranks: start with the head start of this season
    season: Option<String> = "K",
    /// seasons: how many to follow [default: 5]
    seasons: Option<String> = "K",
    /// fresh players draw their number of games anew each season, loyal ones keep it [default: fresh]
    players: Option<String> = "KIND",
});

impl Asked {
    /// The answer, where it is only text to print.
    pub fn text(&self) -> Result<Option<String>, Failure> {
        match (self.question, &self.ladders[..]) {
            (Question::Show, []) => Ok(Some(list())),
            (Question::File, [name]) => Ok(Some(built_in(&name.to_string_lossy())?.into())),
            (Question::File, _) => Err(Diagnostic::error("`ladder file` prints one built-in ladder")
                .hint("`oddsmith ladder show` lists them")
                .into()),
            _ => Ok(None),
        }
    }

    pub fn request(&self) -> Result<Request, Failure> {
        let all = &self.ladders[..];
        let (question, ladders) = match (self.question, all) {
            (Question::Show | Question::File, _) => (LadderQuestion::Show, all),
            (Question::Climb, _) => (LadderQuestion::Climb, all),
            (Question::Ranks, _) => (LadderQuestion::Ranks, all),
            (Question::Population, _) => (LadderQuestion::Population, all),
            (Question::Seasons, _) => (LadderQuestion::Seasons, all),
            (Question::Fit, [ladders @ .., shares]) if !ladders.is_empty() => {
                (LadderQuestion::Fit(table(shares)?), ladders)
            }
            (Question::Fit, _) => {
                return Err(Diagnostic::error(
                    "`fit` needs a ladder, and then a table of ranks and their shares",
                )
                .hint("as in `oddsmith ladder fit hearthstone-2014 shares.csv`")
                .into());
            }
        };
        let ladders = ladders.iter().map(|path| ladder(path)).collect::<Result<Vec<_>, _>>()?;
        let request = self.flags.apply(Request::ladder(question, ladders));
        Ok(match &self.activity {
            Some(path) if is_file(path) => request.activity(table(path)?),
            Some(law) => request.set("activity", law.to_string_lossy()),
            None => request,
        })
    }
}

/// Whether a word is meant as a file, and not as a name.
fn is_file(word: &Path) -> bool {
    word == Path::new("-") || word.extension().is_some() || word.components().count() > 1 || word.is_file()
}

fn ladder(word: &Path) -> Result<Ladder, Failure> {
    let name = word.to_string_lossy();
    if built_in(&name).is_err() && (is_file(word) || word.with_extension("toml").is_file()) {
        return Ok(Ladder::file(files::name(word), files::read(word, "toml")?));
    }
    Ok(Ladder::built_in(name))
}

fn table(path: &Path) -> Result<Table, Failure> {
    Ok(Table::new(files::name(path), files::read_table(path)?))
}

/// Each built-in ladder with the first sentence of its `about`.
fn list() -> String {
    let width = BUILT_IN.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let row = |(name, text): (&str, &str)| {
        let about = text.lines().skip_while(|line| !line.starts_with("about")).nth(1).unwrap_or_default();
        format!("{name:width$}  {}\n", about.split(". ").next().unwrap_or_default())
    };
    BUILT_IN.map(row).concat()
        + "
Its rules:     oddsmith ladder show hearthstone-2014
The climb:     oddsmith ladder climb hearthstone-2014 --win-rate 55%
Copy one:      oddsmith ladder file hearthstone-2014 > mine.toml
Write one:     oddsmith examples ladders/league
"
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use oddsmith_games::ladder::{Question::*, names};

    #[test]
    fn every_option_of_a_question_is_a_flag() {
        let all = crate::cli::Arguments::command();
        let command = all.find_subcommand("ladder").unwrap();
        for name in [Show, Climb, Ranks, Population, Fit, Seasons].into_iter().flat_map(names) {
            assert!(command.get_arguments().any(|flag| flag.get_long() == Some(name)), "{name}");
        }
    }
}
