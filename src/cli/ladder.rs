//! The arguments of `ladder`. The library reads and checks the values of its options.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Arg, Args, Subcommand};
use oddsmith::{Ladder, LadderQuestion, Request, TableFile};
use oddsmith_engine::{Budget, Diagnostic, Source};
use oddsmith_games::ladder::{BUILT_IN, Question as Kind, built_in, names};

use super::arguments::Options;
use super::flags::{Flag, flags};
use super::stop::Failure;
use super::{ask, files, say};

#[derive(Subcommand)]
pub enum Question {
    /// The rules, with drift and variance; with no ladder, the built-in ones
    #[command(mut_args = only(Kind::Show), after_help = "Examples:
  oddsmith ladder show
  oddsmith ladder show hearthstone-2020 --win-rate 55%")]
    Show(Asked),
    /// The games that it takes to reach a rank
    #[command(mut_args = only(Kind::Climb), after_help = "Examples:
  oddsmith ladder climb hearthstone-2014 --win-rate 55% --games 500 --minutes 8
  oddsmith ladder climb mtg-arena-2019 --from gold --sweep win-rate=52%,55%,60% --mean")]
    Climb(Asked),
    /// Where one player stands after some games
    #[command(mut_args = only(Kind::Ranks), after_help = "Examples:
  oddsmith ladder ranks hearthstone-2014 --games 50,130,300 -o ranks.html")]
    Ranks(Asked),
    /// Where all the players stand
    #[command(mut_args = only(Kind::Population), after_help = "Examples:
  oddsmith ladder population hearthstone-2014 --games 700 --activity zipf --s 1")]
    Population(Asked),
    /// The activity that best matches observed shares of the ranks
    #[command(
        mut_args = only(Kind::Fit),
        mut_arg("ladders", |own| own.help("Built-in names or .toml files, and last the table of ranks and shares")),
        override_usage = "oddsmith ladder fit [OPTIONS] <LADDER>... <TABLE>",
        after_help = "Examples:
  oddsmith ladder fit hearthstone-2014 shares.csv --games 700"
    )]
    Fit(Asked),
    /// Where all the players stand season after season, and in the limit
    #[command(mut_args = only(Kind::Seasons), after_help = "Examples:
  oddsmith ladder seasons hearthstone-2014 --games 700 --activity churn --a 0.5 --b 20")]
    Seasons(Asked),
    /// Print a built-in ladder's file, to copy
    #[command(after_help = "Examples:
  oddsmith ladder file mtg-arena-2019 > mine.toml")]
    File {
        /// As `oddsmith ladder show` lists it
        name: String,
    },
}

/// Hides the flags of other questions from the help. The library says which question has which.
fn only(kind: Kind) -> impl Fn(Arg) -> Arg {
    move |flag| {
        let is_of = |kind| flag.get_long().is_some_and(|long| names(kind).contains(&long));
        let is_of_another = !is_of(kind) && Kind::ALL.into_iter().any(is_of);
        flag.hide(is_of_another)
    }
}

#[derive(Args)]
#[group(skip)]
pub struct Asked {
    /// Built-in names or .toml files, side by side
    #[arg(value_name = "LADDER")]
    ladders: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    /// Games per player: zipf, zipf-mandelbrot, churn, or a table's file
    #[arg(long, value_name = "LAW|FILE")]
    activity: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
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
    /// The goal [default: the top]
    to: Option<String> = "PLACE",
    /// Games played, or those of the keenest player: 300, or 50,130,300
    games: Option<String> = "N",
    /// The minutes that a game takes, for hours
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
    /// What to make least: squares, chi-square or likelihood [default: squares]
    loss: Option<String> = "NAME",
    /// Start with the head start of this season
    season: Option<String> = "K",
    /// How many seasons to follow [default: 5]
    seasons: Option<String> = "K",
    /// Whether players draw their number of games anew each season (fresh) or keep it (loyal) [default: fresh]
    players: Option<String> = "KIND",
});

/// With no question, it lists the built-in ladders.
pub fn run(question: Option<Question>) -> Result<(), Failure> {
    let plain = |question, asked: Asked| ask(&asked.options, || asked.request(question, &asked.ladders));
    match question {
        None => say(&list()?),
        Some(Question::Show(asked)) if asked.ladders.is_empty() && asked.options.wants_only_text() => {
            say(&list()?)
        }
        Some(Question::File { name }) => say(built_in(&name)?),
        Some(Question::Show(asked)) => plain(LadderQuestion::Show, asked),
        Some(Question::Climb(asked)) => plain(LadderQuestion::Climb, asked),
        Some(Question::Ranks(asked)) => plain(LadderQuestion::Ranks, asked),
        Some(Question::Population(asked)) => plain(LadderQuestion::Population, asked),
        Some(Question::Seasons(asked)) => plain(LadderQuestion::Seasons, asked),
        Some(Question::Fit(asked)) => ask(&asked.options, || match asked.ladders.split_last() {
            Some((shares, ladders @ [_, ..])) => asked.request(LadderQuestion::Fit(table(shares)?), ladders),
            _ => Err(Diagnostic::error("`fit` needs a ladder, and then a table of ranks and their shares")
                .hint("as in `oddsmith ladder fit hearthstone-2014 shares.csv`")
                .into()),
        }),
    }
}

impl Asked {
    fn request(&self, question: LadderQuestion, ladders: &[PathBuf]) -> Result<Request, Failure> {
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

fn table(path: &Path) -> Result<TableFile, Failure> {
    Ok(TableFile::new(files::name(path), files::read_table(path)?))
}

/// Each built-in ladder with the first sentence of its `about`.
fn list() -> Result<String, Diagnostic> {
    let width = BUILT_IN.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let row = |(name, text): (&str, &str)| {
        let source = Arc::new(Source { name: name.into(), text: text.into() });
        let about = oddsmith_games::ladder::Ladder::parse(&source, &Budget::default())?.about;
        Ok(format!(
            "{name:width$}  {}\n",
            about.lines().next().and_then(|line| line.split(". ").next()).unwrap_or_default()
        ))
    };
    Ok(BUILT_IN.into_iter().map(row).collect::<Result<String, Diagnostic>>()?
        + "
Its rules:     oddsmith ladder show hearthstone-2014
The climb:     oddsmith ladder climb hearthstone-2014 --win-rate 55%
Copy one:      oddsmith ladder file hearthstone-2014 > mine.toml
Write one:     oddsmith examples ladders/league
")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use oddsmith_games::ladder::{Question, names};

    #[test]
    fn every_option_of_a_question_is_a_flag() {
        let all = crate::cli::Arguments::command();
        let command = all.find_subcommand("ladder").unwrap().find_subcommand("climb").unwrap();
        for name in Question::ALL.into_iter().flat_map(names) {
            assert!(command.get_arguments().any(|flag| flag.get_long() == Some(name)), "{name}");
        }
    }
}
