//! The commands and their options.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use oddsmith::Request;

use super::combat::{DeathSaves, Dpr, Dying};
use super::output::Output;
use super::serve::Serve;
use super::{ladder, limits};

/// Exact odds for game rules
#[derive(Parser)]
#[command(
    name = "oddsmith",
    version,
    max_term_width = 100,
    override_usage = "oddsmith <PROGRAM>... [OPTIONS]\n       oddsmith <COMMAND> [OPTIONS]",
    after_help = "Examples:
  oddsmith 4d6kh3
  oddsmith '2d6 + 3' '1d12 + 3' --view at-least
  oddsmith 'param ac = 15; d20 + 5 >= ac' --sweep ac=10..20
  oddsmith run rule.odds --set halfling=true --format json
  oddsmith death-saves --halfling
  oddsmith dpr --system pf2e --bonus 15 --damage 2d8+4 --attacks 3 --ac 24
  oddsmith ladder climb hearthstone-2014 --win-rate 55%

`oddsmith eval --help` lists the options. Put programs in single quotes, or the shell will rewrite them.
Exit status: 0 answered, 2 bad input, 3 over a limit, 130 interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Answer programs given as arguments (the word `eval` may be left out)
    #[command(after_help = "Examples:
  oddsmith 4d6kh3 '3d6 + 1'
  oddsmith 'param ac = 15; d20 + 5 >= ac' --sweep ac=10..20")]
    Eval {
        /// Dice or whole programs; several are shown side by side
        #[arg(required = true, value_name = "PROGRAM")]
        programs: Vec<String>,
        #[command(flatten)]
        options: Options,
    },
    /// Answer the program in a .odds file
    #[command(after_help = "Examples:
  oddsmith run rule.odds --set halfling=true
  echo '2d6 + 3' | oddsmith run -")]
    Run {
        /// The file, or `-` for standard input
        file: PathBuf,
        #[command(flatten)]
        options: Options,
    },
    /// D&D 5e: the odds of surviving at 0 hit points
    #[command(after_help = "Examples:
  oddsmith death-saves --successes 1 --failures 2 --bless
  oddsmith death-saves --damage-chance 25% --sweep bonus=0..5")]
    DeathSaves {
        #[command(flatten)]
        flags: DeathSaves,
        #[command(flatten)]
        options: Options,
    },
    /// Pathfinder 2e: the odds of recovering from dying
    #[command(after_help = "Examples:
  oddsmith dying --dying 2 --toughness
  oddsmith dying --sweep wounded=0..2")]
    Dying {
        #[command(flatten)]
        flags: Dying,
        #[command(flatten)]
        options: Options,
    },
    /// Damage per round, for Pathfinder 2e and D&D 5e
    #[command(after_help = "Examples:
  oddsmith dpr --system pf2e --bonus 15 --damage 2d8+4 --traits agile --attacks 4 --ac 24
  oddsmith dpr --system dnd5e-2024 --bonus 7 --damage 2d6+4 --traits graze --ac 16 --hp 50
  oddsmith examples builds/flurry > monk.toml
  oddsmith examples builds/double_slice > fighter.toml
  oddsmith dpr monk.toml fighter.toml --sweep ac=18..30")]
    Dpr {
        /// Build files, compared side by side; without any, the options describe one attack
        #[arg(value_name = "BUILD.toml")]
        builds: Vec<PathBuf>,
        #[command(flatten)]
        flags: Dpr,
        #[command(flatten)]
        options: Options,
    },
    /// Ranked ladders: the games to a rank, where the players stand, and seasons
    #[command(after_help = "Examples:
  oddsmith ladder show
  oddsmith ladder climb hearthstone-2014 --win-rate 55%
  oddsmith ladder ranks hearthstone-2014 --games 300")]
    Ladder {
        #[command(subcommand)]
        question: Option<ladder::Question>,
    },
    /// List the built-in examples, or print one
    #[command(after_help = "Examples:
  oddsmith examples
  oddsmith examples risk | oddsmith run - --set attackers=12")]
    Examples {
        /// The example to print
        name: Option<String>,
    },
    /// Serve the web page, to this machine alone
    #[command(after_help = "Examples:
  oddsmith serve
  oddsmith serve --port 8080 --timeout 5m")]
    Serve(Serve),
    /// Print the script that lets a shell complete commands and options
    #[command(after_help = "Examples:
  oddsmith completions bash > oddsmith.bash
  oddsmith completions zsh > _oddsmith")]
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Print the man page
    #[command(after_help = "Examples:
  oddsmith man > oddsmith.1")]
    Man,
}

#[derive(Args)]
pub struct Options {
    /// Replace a param: hp=30, p=55%, stance=dragon
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment, help_heading = "Params")]
    set: Vec<(String, String)>,
    /// Repeat for each value: ac=10..25, p=45%,50%, p=0.4..0.6:0.01; two sweeps make a grid
    #[arg(long, value_name = "NAME=VALUES", value_parser = assignment, help_heading = "Params")]
    sweep: Vec<(String, String)>,

    /// Use fractions whatever they cost (by default, while they are cheap)
    #[arg(long, conflicts_with_all = ["float", "simulate"], help_heading = "Method")]
    exact: bool,
    /// Use floating point, with a bound on the error
    #[arg(long, conflicts_with = "simulate", help_heading = "Method")]
    float: bool,
    /// Compute only each result's mean, or chance of yes
    #[arg(long, help_heading = "Method")]
    mean: bool,
    /// Sample N runs instead of solving, with 95% intervals
    #[arg(long, value_name = "N", value_parser = limits::runs, help_heading = "Method")]
    simulate: Option<u64>,
    /// Choose another sample
    #[arg(long, value_name = "S", requires = "simulate", help_heading = "Method")]
    seed: Option<u64>,

    /// Show the best choice in each situation, for a program with `choose`
    #[arg(long, help_heading = "Output")]
    strategy: bool,
    /// Show the working of each loop: states, matrices and expected steps
    #[arg(long, help_heading = "Output")]
    explain: bool,
    /// What the bars show
    #[arg(long, value_enum, default_value = "exactly", help_heading = "Output")]
    pub view: View,
    /// Show every outcome and every digit
    #[arg(long, help_heading = "Output")]
    pub full: bool,
    /// What goes to standard output
    #[arg(long, value_enum, default_value = "text", help_heading = "Output")]
    pub format: Format,
    /// Also write a file, by its ending: .txt .json .csv .md .tex .svg .png .html .xlsx .dot
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Vec<PathBuf>,

    /// Stop at this much memory [default: 4GB, or half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = limits::size, help_heading = "Limits")]
    pub max_memory: Option<usize>,
    /// Stop after this long: 500ms, 60s, 5m
    #[arg(long, value_name = "TIME", value_parser = limits::time, help_heading = "Limits")]
    pub timeout: Option<Duration>,
}

impl Options {
    pub fn wants_only_text(&self) -> bool {
        matches!(self.format, Format::Text) && self.output.is_empty()
    }

    /// The request with the options that bear on its answer.
    pub fn apply(&self, mut request: Request) -> Request {
        for (name, value) in &self.set {
            request = request.set(name, value);
        }
        for (name, values) in &self.sweep {
            request = request.sweep(name, values);
        }
        if self.exact {
            request = request.exact();
        }
        if self.float {
            request = request.float();
        }
        if self.mean {
            request = request.mean_only();
        }
        if self.strategy {
            request = request.strategy();
        }
        if self.explain || self.output.iter().any(|path| Output::needs_working(path)) {
            request = request.explain();
        }
        if let Some(runs) = self.simulate {
            request = request.simulate(runs);
        }
        if let Some(seed) = self.seed {
            request = request.seed(seed);
        }
        request
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if !name.is_empty() && !value.is_empty() => Ok((name.into(), value.into())),
        _ => Err("write a name, `=` and a value, as in `hp=30`"),
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum View {
    Exactly,
    AtLeast,
    AtMost,
}

impl From<View> for oddsmith::View {
    fn from(view: View) -> Self {
        match view {
            View::Exactly => Self::Exactly,
            View::AtLeast => Self::AtLeast,
            View::AtMost => Self::AtMost,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
}

impl From<Format> for oddsmith::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Json => Self::Json,
            Format::Csv => Self::Csv,
            Format::Markdown => Self::Markdown,
            Format::Latex => Self::Latex,
        }
    }
}
