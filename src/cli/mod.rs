//! The command line: arguments and files in, a [`Request`] through the library, text out.

mod arguments;
mod combat;
mod files;
mod flags;
mod ladder;
mod limits;
mod manual;
mod output;
mod progress;
mod replace;
mod serve;
mod shorthand;
mod stop;
mod terminal;

use std::io;
use std::path::Path;

use clap::Parser;
use oddsmith::{Budget, Report, Request, Style, examples};
use oddsmith_engine::Diagnostic;

use arguments::{Arguments, Command, Options};
use output::Output;
use stop::Failure;

const WELCOME: &str = "\
oddsmith gives exact odds for game rules. Try:

  oddsmith 4d6kh3                  roll four dice and keep the highest three
  oddsmith 'd20 + 5 >= 15'         the chance of a yes
  oddsmith 2d6 1d12                two rolls side by side
  oddsmith run rule.odds           a whole rule, with loops
  oddsmith death-saves             D&D 5e at 0 hit points
  oddsmith dpr --help              damage per round, for Pathfinder 2e and D&D 5e
  oddsmith ladder show             ranked ladders: how many games to Legend?
  oddsmith examples                rules from real games
  oddsmith serve                   all of this as a page in your browser

`oddsmith --help` lists everything.
";

pub fn main() -> ! {
    let words = shorthand::spell_out(std::env::args_os().collect());
    if words.len() < 2 {
        stop::finish(say(WELCOME));
    }
    stop::finish(run(Arguments::parse_from(words).command))
}

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Eval { programs, options } => answer(&options, |budget| eval(&programs, &options, budget)),
        Command::Run { file, options } => {
            ask(&options, || Ok(Request::named_programs([named_text(&file, "odds")?])))
        }
        Command::DeathSaves { flags, options } => ask(&options, || Ok(flags.apply(Request::death_saves()))),
        Command::Dying { flags, options } => ask(&options, || Ok(flags.apply(Request::dying()))),
        Command::Dpr { builds, flags, options } => ask(&options, || {
            let builds = builds.iter().map(|file| named_text(file, "toml")).collect::<Result<Vec<_>, _>>()?;
            Ok(flags.apply(Request::damage(builds)))
        }),
        Command::Ladder { question } => ladder::run(question),
        Command::Completions { shell } => say(&manual::completions(shell)),
        Command::Man => terminal::print(manual::page),
        Command::Serve(serve) => serve.run(),
        Command::Examples { name: None } => say(&examples::list()),
        Command::Examples { name: Some(name) } => say(examples::text(&name)?),
    }
}

fn named_text(file: &Path, ending: &str) -> Result<(String, String), Failure> {
    Ok((files::name(file), files::read(file, ending)?))
}

/// The request is made within the limits too, because reading a pipe may never end.
fn ask(options: &Options, request: impl FnOnce() -> Result<Request, Failure>) -> Result<(), Failure> {
    answer(options, |budget| {
        let request = options.apply(request()?);
        if let Some(path) = options.output.iter().find(|path| files::was_read(path)) {
            let error = Diagnostic::error(format!(
                "`{}` is an input of this command, and would be overwritten",
                path.display()
            ));
            return Err(error.hint("write the answer to a file of another name").into());
        }
        progress::start();
        Ok(request.run_within(budget)?)
    })
}

fn say(text: &str) -> Result<(), Failure> {
    terminal::print(|out| out.write_all(text.as_bytes()))
}

/// Does the work within the user's limits, and prints its report.
fn answer(options: &Options, work: impl FnOnce(&Budget) -> Result<Report, Failure>) -> Result<(), Failure> {
    let budget =
        progress::heard(Budget::with_max_memory(options.max_memory.unwrap_or_else(limits::default_memory)));
    stop::watch(&budget, options.timeout)?;
    #[cfg(unix)]
    if !options.output.is_empty() {
        stop::tidy_on_termination();
    }
    let outputs: Vec<Output> =
        options.output.iter().map(|path| Output::checked(path)).collect::<Result<_, _>>()?;
    let report = work(&budget)?;
    // Files come first, because a pager may hold standard output for ever. One that fails costs no other.
    let in_files = Style::default().view(options.view.into()).full(options.full);
    let written: Vec<_> = outputs.iter().map(|output| output.write(&report, &in_files)).collect();
    progress::clear();
    for warning in report.warnings(&terminal::style(&io::stderr())) {
        terminal::complain(&(warning + "\n"));
    }
    let style = terminal::style(&io::stdout()).view(options.view.into()).full(options.full);
    let printed = terminal::print(|out| report.write(options.format.into(), &style, out));
    // The process is about to end, and freeing a large report piece by piece would only delay that.
    std::mem::forget(report);
    written.into_iter().chain([printed]).collect()
}

fn eval(programs: &[String], options: &Options, budget: &Budget) -> Result<Report, Failure> {
    let name =
        |index: usize| if programs.len() > 1 { format!("program {}", index + 1) } else { "program".into() };
    let request =
        Request::named_programs(programs.iter().enumerate().map(|(index, text)| (name(index), text)));
    progress::start();
    options.apply(request).run_within(budget).map_err(|error| {
        // Only words that fail as programs are suspected of being something else.
        let fails = |text: &str| oddsmith_lang::Program::parse(text).is_err();
        let mistake: Option<Diagnostic> = shorthand::mistake(programs, fails);
        mistake.map_or_else(|| error.into(), Failure::from)
    })
}
