//! The commands and their options.

use clap::{Parser, Subcommand};
use clap_complete::Shell;
use oddsmith::Request;
use std::path::PathBuf;

use super::flags::{Flags, game, params_of};
use super::ladder;
use super::options::{Notation, Options};
use super::serve::Serve;

game!(DeathSaves, params_of(Request::death_saves()));
game!(Dying, params_of(Request::dying()));
game!(Dpr, params_of(Request::damage([("", ""); 0])));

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
    /// Write errors and warnings to standard error as text, or as lines of JSON [example: json]
    #[arg(long, global = true, value_name = "FORMAT", value_parser = ["text", "json"], default_value = "text", display_order = 100)]
    errors: String,
}

// Making the options of every game would take longer than a small answer.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Answer programs given as arguments (the word `eval` may be left out)
    #[command(after_help = "Examples:
  oddsmith 4d6kh3 '3d6 + 1'
  oddsmith '/r 6d10>8f1' --dialect roll20
  oddsmith 'param ac = 15; d20 + 5 >= ac' --sweep ac=10..20")]
    Eval {
        /// Dice or whole programs; several are shown side by side
        #[arg(required = true, value_name = "PROGRAM")]
        programs: Vec<String>,
        #[command(flatten)]
        notation: Notation,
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
        notation: Notation,
        #[command(flatten)]
        options: Options,
    },
    /// Answer a program in AnyDice's language
    #[command(after_help = "Examples:
  echo 'output [highest 3 of 4d6]' | oddsmith anydice -
  echo 'N: 3 output [count {5, 6} in Nd6]' | oddsmith anydice - --sweep N=1..6")]
    Anydice {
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
        flags: Flags<DeathSaves>,
        #[command(flatten)]
        options: Options,
    },
    /// Pathfinder 2e: the odds of recovering from dying
    #[command(after_help = "Examples:
  oddsmith dying --dying 2 --toughness
  oddsmith dying --sweep wounded=0..2")]
    Dying {
        #[command(flatten)]
        flags: Flags<Dying>,
        #[command(flatten)]
        options: Options,
    },
    /// Damage per round, for Pathfinder 2e and D&D 5e
    #[command(after_help = "Examples:
  oddsmith dpr --system pf2e --bonus 15 --damage 2d8+4 --traits agile --attacks 4 --ac 24
  oddsmith dpr --system dnd5e-2024 --bonus 7 --damage 2d6+4 --traits graze --ac 16 --hp 50
  oddsmith examples builds/flurry > monk.toml
  oddsmith examples builds/double_slice > fighter.toml
  oddsmith dpr monk.toml fighter.toml --sweep ac=18..30
  oddsmith dpr barbarian ranger --system pf2e --sweep level=1..20 --rounds 3

Baselines in Pathfinder: fighter, barbarian, rogue, ranger, monk, wizard
Baselines in 5e: fighter, barbarian, rogue, paladin, warlock, wizard")]
    Dpr {
        /// Build files or baselines, compared side by side; without any, the options describe one attack
        #[arg(value_name = "BUILD")]
        builds: Vec<PathBuf>,
        #[command(flatten)]
        flags: Flags<Dpr>,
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
