//! Answers programs of the odds language, at each point of a sweep.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use oddsmith_engine::working::Working;
use oddsmith_engine::{Budget, Diagnostic, Hold, Result, Source, Value};
use oddsmith_lang::{Answer, Program};
use oddsmith_report::{Odds, Reading, Report, Subject, Swept, Table};

use super::sweep::{Grid, Setting};
use super::{Options, UNNAMED, threads};

const LONGEST_PROGRAM: usize = 1 << 20;
const THE_REPORT: &str = "the report";

/// A program with its settings applied.
struct Ready<'a> {
    source: &'a Arc<Source>,
    subject: Subject,
    program: Program,
}

/// What one program gives at one point.
struct Part {
    results: Vec<Odds>,
    tables: Vec<Table>,
    notes: Vec<String>,
    working: Vec<Working>,
    warnings: Vec<Diagnostic>,
    memory: Hold,
}

pub fn answer(
    sources: &[Arc<Source>],
    grid: &Grid,
    options: &Options,
    budget: &Budget,
) -> Result<(Report, Hold)> {
    let programs = prepare(sources, grid, options)?;
    let jobs = grid.points().saturating_mul(programs.len());
    budget.foresee(THE_REPORT, jobs as f64 * (size_of::<Odds>() + size_of::<Part>()) as f64)?;
    let parts = threads::in_order(jobs, |job| {
        let point = grid.point(job / programs.len());
        programs[job % programs.len()]
            .answer(&point, options, budget)
            .map_err(|error| at_point(error, &point))
    })?;

    let mut report = Report { readings: readings(&programs), ..Report::default() };
    for ready in &programs {
        report
            .warnings
            .extend(ready.program.warnings().iter().map(|warning| warning.clone().within(ready.source)));
    }
    let mut memory = budget.hold(THE_REPORT);
    for part in parts {
        drop(part.memory);
        memory.grow(part.results.iter().map(Odds::bytes).sum())?;
        report.results.extend(part.results);
        report.tables.extend(part.tables);
        report.notes.extend(part.notes);
        report.working.extend(part.working);
        report.warnings.extend(part.warnings);
    }
    let mut seen = HashSet::new();
    report.notes.retain(|note| seen.insert(note.clone()));
    let mut seen = HashSet::new();
    report.warnings.retain(|warning| {
        seen.insert((warning.message.clone(), warning.span, warning.source.as_ref().map(Arc::as_ptr)))
    });
    Ok((report, memory))
}

fn prepare<'a>(sources: &'a [Arc<Source>], grid: &Grid, options: &Options) -> Result<Vec<Ready<'a>>> {
    if sources.is_empty() {
        return Err(Diagnostic::error("there is no program to run"));
    }
    let mut programs = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        if source.text.len() > LONGEST_PROGRAM {
            return Err(Diagnostic::limit("a program may be at most 1 MB long").within(source));
        }
        let program = Program::parse(&source.text).map_err(|error| placed(error, source))?;
        let name = (sources.len() > 1).then(|| source.name.as_str().into());
        programs.push(Ready { source, subject: Subject { index, name }, program });
    }
    let known: BTreeSet<&str> = programs.iter().flat_map(|ready| ready.program.settable()).collect();
    let mut names = options.sets.iter().map(|(name, _)| name.as_str()).chain(grid.names());
    if let Some(name) = names.find(|name| !known.contains(name)) {
        // A lone program can say more, such as that the name is declared with `let`.
        let own = |ready: &Ready| ready.program.clone().set_value(name, false.into()).err();
        let own = if let [ready] = &programs[..] {
            own(ready).map(|error| placed(error, ready.source))
        } else {
            None
        };
        return Err(own.unwrap_or_else(|| unknown(name, &known)));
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

fn unknown(name: &str, known: &BTreeSet<&str>) -> Diagnostic {
    let error = Diagnostic::error(format!("there is no param named `{name}`"));
    if known.is_empty() {
        return error.hint(format!("declare it in the program, as in `param {name} = 1`"));
    }
    let listed: Vec<_> = known.iter().map(|name| format!("`{name}`")).collect();
    error.note(format!("these can be set: {}", listed.join(", "))).suggest(name, known.iter().copied())
}

fn at_point(error: Diagnostic, point: &[Setting]) -> Diagnostic {
    let settings: Vec<_> =
        point.iter().map(|setting| format!("{} = {}", setting.name, setting.text)).collect();
    if settings.is_empty() { error } else { error.note(format!("in the sweep, at {}", settings.join(", "))) }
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
    fn answer(&self, point: &[Setting], options: &Options, budget: &Budget) -> Result<Part> {
        budget.check()?;
        let within = |diagnostic: Diagnostic| placed(diagnostic, self.source);
        let Answer { params, outputs, mut tables, notes, mut working, warnings } =
            self.run(point, options, budget).map_err(within)?;
        let swept: Arc<[Swept]> = point.iter().map(|setting| swept(setting, &params)).collect();
        let params: Arc<[_]> = params.into();
        let odds = |(name, distribution)| {
            let (subject, params, swept) = (self.subject.clone(), params.clone(), swept.clone());
            let odds = Odds { name, subject, params, swept, distribution };
            if options.settings.mean_only { odds.mean_only() } else { odds }
        };
        let results: Vec<Odds> = outputs.into_iter().map(odds).collect();
        let mut memory = budget.hold(THE_REPORT);
        memory.set(results.iter().map(Odds::bytes).sum())?;
        let settings = point.iter().map(|setting| format!("{} = {}", setting.name, setting.text));
        let owner: Vec<String> =
            self.subject.name.iter().map(|name| name.to_string()).chain(settings).collect();
        let titles = tables
            .iter_mut()
            .map(|table| &mut table.name)
            .chain(working.iter_mut().map(|working| &mut working.title));
        titles
            .filter(|_| !owner.is_empty())
            .for_each(|title| *title = format!("{title} ({})", owner.join(", ")));
        Ok(Part {
            results,
            tables,
            notes,
            working,
            warnings: warnings.into_iter().map(within).collect(),
            memory,
        })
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
            Some(runs) => program.simulate_with(runs, options.seed, options.settings.strategy, budget),
            None => program.solve(options.settings, budget),
        }
    }
}

/// The name may be no param of this program: another program's, or a function that stands for a die.
fn swept(setting: &Setting, params: &[(String, Value)]) -> Swept {
    let param = params.iter().find(|(name, _)| name == setting.name).map(|(_, value)| value.clone());
    let value = param.or_else(|| setting.number.clone().map(Value::from));
    let value = value.or_else(|| oddsmith_lang::constant(&setting.text).ok());
    let value = value.unwrap_or_else(|| setting.text.as_str().into());
    Swept { name: setting.name.into(), value, label: setting.text.clone() }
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
