//! Answers programs of the odds language, at each point of a sweep.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use oddsmith_engine::{Budget, Diagnostic, Hold, Result, Source};
use oddsmith_lang::{Answer, Program, no_such_param};
use oddsmith_report::{Reading, Report, Subject};

use super::points::{self, Piece};
use super::sweep::{Grid, Setting};
use super::{Options, UNNAMED};

/// A program with its settings applied.
struct Ready<'a> {
    source: &'a Arc<Source>,
    subject: Subject,
    program: Program,
}

pub fn answer(
    sources: &[Arc<Source>],
    grid: &Grid,
    options: &Options,
    budget: &Budget,
) -> Result<(Report, Hold)> {
    let programs = prepare(sources, grid, options)?;
    let pieces = points::each(grid, programs.len(), budget, |point, program, budget| {
        programs[program].answer(point, options, budget)
    })?;
    let mut report = Report { readings: readings(&programs), ..Report::default() };
    for ready in &programs {
        report
            .warnings
            .extend(ready.program.warnings().iter().map(|warning| warning.clone().within(ready.source)));
    }
    points::gather(report, pieces.into_iter().map(Ok), budget)
}

fn prepare<'a>(sources: &'a [Arc<Source>], grid: &Grid, options: &Options) -> Result<Vec<Ready<'a>>> {
    if sources.is_empty() {
        return Err(Diagnostic::error("there is no program to run"));
    }
    let mut programs = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let program = Program::parse(&source.text).map_err(|error| placed(error, source))?;
        let name = (sources.len() > 1).then(|| source.name.as_str().into());
        programs.push(Ready { source, subject: Subject { index, name }, program });
    }
    let known: BTreeSet<&str> = programs.iter().flat_map(|ready| ready.program.settable()).collect();
    let mut names = options.sets.iter().map(|(name, _)| name.as_str()).chain(grid.names());
    if let Some(name) = names.find(|name| !known.contains(name)) {
        // A lone program can say more, such as that the name is declared with `let`.
        return Err(match &programs[..] {
            [ready] => placed(ready.program.not_settable(name), ready.source),
            _ => no_such_param(name, &Vec::from_iter(known)),
        });
    }
    for Ready { program, source, .. } in &mut programs {
        for (name, text) in &options.sets {
            if program.settable().contains(&name.as_str()) {
                program.set(name, text).map_err(|error| placed(error, source))?;
            }
        }
    }
    Ok(programs)
}

/// Names the program that a diagnostic is about, unless there is neither a place nor a name to give.
fn placed(diagnostic: Diagnostic, source: &Arc<Source>) -> Diagnostic {
    if diagnostic.span.is_none() && source.name == UNNAMED { diagnostic } else { diagnostic.within(source) }
}

/// The terms whose meaning tabletops might dispute, and any term that is a whole program.
fn readings(programs: &[Ready]) -> Vec<Reading> {
    let mut seen = HashSet::new();
    let worth_showing = |ready: &Ready| {
        let whole = ready.source.text.trim();
        let mut readings = ready.program.readings();
        readings.retain(|(term, _)| term == whole || has_modifiers(term));
        readings
    };
    let readings = programs.iter().flat_map(worth_showing).map(|(term, words)| Reading { term, words });
    readings.filter(|reading| seen.insert(reading.clone())).collect()
}

/// Whether anything follows the sides of a dice term.
fn has_modifiers(term: &str) -> bool {
    let mut depth = 0;
    let outside = |c: &char| {
        depth += i32::from("({[".contains(*c)) - i32::from(")}]".contains(*c));
        depth == 0 && !")}]".contains(*c)
    };
    // Without its brackets and numbers, a plain term is its letter, and perhaps `%` or `F`.
    term.chars().filter(outside).filter(|c| !c.is_ascii_digit() && !"%Ff".contains(*c)).count() > 1
}

impl Ready<'_> {
    fn answer(&self, point: &[Setting], options: &Options, budget: &Budget) -> Result<Piece> {
        let within = |diagnostic: Diagnostic| placed(diagnostic, self.source);
        let Answer { params, outputs, tables, notes, working, warnings } =
            self.run(point, options, budget).map_err(within)?;
        let results = outputs.into_iter().map(|(name, odds)| (self.subject.clone(), name, odds));
        let results = points::results(results, params, point, options);
        let warnings = warnings.into_iter().map(within).collect();
        let content = Report { results, tables, notes, working, warnings, ..Report::default() };
        Piece::new(content, self.subject.name.as_deref(), point, budget)
    }

    fn run(&self, point: &[Setting], options: &Options, budget: &Budget) -> Result<Answer> {
        let mut program = self.program.clone();
        let settable = self.program.settable();
        for setting in point.iter().filter(|setting| settable.contains(&setting.name)) {
            match &setting.number {
                Some(number) => program.set_value(setting.name, number.clone().into())?,
                None => program.set(setting.name, &setting.text)?,
            }
        }
        match options.runs {
            Some(runs) => program.simulate(runs, options.seed, options.settings.strategy, budget),
            None => program.solve(options.settings, budget),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::has_modifiers;

    #[test]
    fn modifiers_are_told_from_counts_and_sides() {
        for plain in ["d6", "10к20", "4dF", "d%", "(n + 1)d(sides)", "2d{1, 1, 2}"] {
            assert!(!has_modifiers(plain), "{plain}");
        }
        for modified in ["4d6kh3", "d6!", "4d6d1", "(n)d(s)k(k)", "d{1, 2}ro1"] {
            assert!(has_modifiers(modified), "{modified}");
        }
    }
}
