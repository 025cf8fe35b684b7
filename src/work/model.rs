//! Answers a built-in model, whose options are set and swept like the params of a program.

use std::collections::BTreeMap;
use std::sync::Arc;

use oddsmith_engine::{Budget, Diagnostic, Hold, Rational, Result, Settings, Severity, Source, Value};
use oddsmith_games::Part;
use oddsmith_games::combat::file::folded;
use oddsmith_report::{Report, Subject};

use super::Options;
use super::points::{self, Piece, THE_REPORT};
use super::sweep::{Grid, Setting};

/// What an option's value is.
#[derive(Clone, Copy)]
pub enum Kind {
    Switch,
    Whole,
    Chance,
    Text,
    /// Read by the model as it was typed. The report has it as a number if it is one.
    Free,
}

pub trait Model: Sync {
    /// Named like the flags, with spaces between the names of a kind.
    fn options(&self) -> Vec<(Kind, &'static str)>;

    /// `detailed` is false in a sweep.
    fn at_point(&self, given: &Given, detailed: bool, settings: Settings, budget: &Budget) -> Result<Part>;

    /// The names of what is compared.
    fn subjects(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether its own charts show its results, so that none need be derived.
    fn charts_its_results(&self) -> bool {
        false
    }

    /// Whether its tables say more to a reader than its results do.
    fn leads_with_tables(&self) -> bool {
        false
    }

    /// What a sweep over one number shows as a whole.
    fn over_sweep(&self, _name: &str, _points: &[(Rational, Part)]) -> Part {
        Part::default()
    }
}

/// The options that were set or swept, each once and of its kind.
#[derive(Clone, Default)]
pub struct Given {
    pub values: Vec<(String, Value)>,
    pub typed: BTreeMap<String, String>,
}

impl Given {
    pub fn number(&self, name: &str) -> Option<Rational> {
        self.values.iter().find(|(own, _)| own == name).and_then(|(_, value)| value.as_number())
    }

    pub fn whole(&self, name: &str) -> Option<i64> {
        self.number(name)?.to_i64()
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.whole(name) == Some(1)
    }

    fn add(&mut self, model: &impl Model, typed: &str, text: &str) -> Result<()> {
        let (name, kind) = option(model, typed)?;
        let value = value(name, kind, text)?;
        self.values.retain(|(own, _)| own != name);
        self.values.push((name.into(), value));
        self.typed.insert(name.into(), text.into());
        Ok(())
    }
}

/// Adds the file to each name that another has too, as a copy that was made to try a change usually does.
pub fn tell_apart(mut names: Vec<&mut String>, sources: &[Arc<Source>]) {
    let given: Vec<String> = names.iter().map(|name| name.to_string()).collect();
    for (name, source) in names.iter_mut().zip(sources) {
        if given.iter().filter(|own| own == name).count() > 1 {
            **name = format!("{name} ({})", source.name);
        }
    }
}

fn option(model: &impl Model, typed: &str) -> Result<(&'static str, Kind)> {
    let options = model.options();
    let all =
        || options.iter().flat_map(|&(kind, names)| names.split_whitespace().map(move |name| (name, kind)));
    all().find(|(name, _)| folded(name) == folded(typed)).ok_or_else(|| {
        let names: Vec<_> = all().map(|(name, _)| name).collect();
        Diagnostic::error(format!("there is no option named `{typed}`"))
            .note(format!("these can be set: {}", names.join(", ")))
            .suggest(typed, names)
    })
}

fn value(name: &str, kind: Kind, text: &str) -> Result<Value> {
    let wanted = match kind {
        Kind::Text => return Ok(text.into()),
        Kind::Free => {
            // A comma separates the items of a list here, and is no decimal mark.
            let number = oddsmith_lang::constant(text.trim()).ok().filter(|_| !text.contains(','));
            return Ok(number
                .filter(|value| matches!(value, Value::Number(_)))
                .unwrap_or_else(|| text.into()));
        }
        Kind::Switch => "`true` or `false`",
        Kind::Whole => "a whole number from -1000000 to 1000000",
        Kind::Chance => "a chance from 0 to 1, such as 25%, 0.25 or 1/4",
    };
    let is_small = |number: &Rational| number.to_i64().is_some_and(|whole| whole.unsigned_abs() <= 1_000_000);
    // Character sheets write a bonus with its plus.
    match (kind, oddsmith_lang::constant(text.trim().trim_start_matches('+'))) {
        (Kind::Switch, Ok(value @ Value::Bool(_))) => Ok(value),
        (Kind::Whole, Ok(Value::Number(number))) if is_small(&number) => Ok(number.into()),
        (Kind::Chance, Ok(Value::Number(number))) if !number.is_negative() && number <= Rational::ONE => {
            Ok(number.into())
        }
        (_, Err(error)) if error.severity != Severity::Error => Err(error),
        _ => Err(Diagnostic::error(format!("`{name}` must be {wanted}, not `{text}`"))),
    }
}

pub fn answer<M: Model>(
    model: &M,
    grid: &Grid,
    options: &Options,
    budget: &Budget,
) -> Result<(Report, Hold)> {
    if options.runs.is_some() {
        return Err(Diagnostic::error("only programs can be simulated, and this command always solves")
            .hint("leave out `--simulate`; `oddsmith examples` has such rules as programs"));
    }
    if options.settings.strategy {
        return Err(Diagnostic::error("only a program with `choose` has a strategy to show")
            .hint("leave out `--strategy`"));
    }
    let mut set = Given::default();
    options.sets.iter().try_for_each(|(name, text)| set.add(model, name, text))?;
    let mut swept = Vec::new();
    for typed in grid.names() {
        let (name, _) = option(model, typed)?;
        if swept.contains(&name) || set.values.iter().any(|(own, _)| own == name) {
            return Err(
                Diagnostic::error(format!("`{name}` is given twice")).hint("set it or sweep it, once")
            );
        }
        swept.push(name);
    }
    let answered = points::each(grid, 1, budget, |point, _, budget| {
        let mut given = set.clone();
        point.iter().try_for_each(|setting| given.add(model, setting.name, &setting.text))?;
        let part = model.at_point(&given, point.is_empty(), options.settings, budget)?;
        let mut memory = budget.hold(THE_REPORT);
        memory.set(part.bytes())?;
        let place = swept.first().and_then(|name| given.number(name)).unwrap_or_else(|| 0.into());
        Ok(((place, part), (given, memory)))
    })?;
    let (parts, rest): (Vec<_>, Vec<_>) = answered.into_iter().unzip();
    let whole = match swept[..] {
        [name] if matches!(option(model, name)?.1, Kind::Whole | Kind::Chance) => {
            model.over_sweep(name, &parts)
        }
        _ => Part::default(),
    };

    let charts_its_results =
        model.charts_its_results() && parts.iter().any(|(_, part)| !part.charts.is_empty());
    let leads_with_tables = model.leads_with_tables() && swept.is_empty();
    let piece = |part: Part, given: Given, point: &[Setting]| {
        let Part { results, subjects, settings, warnings, tables, notes, readings, working, charts } = part;
        let names = if subjects.is_empty() { model.subjects() } else { subjects };
        let subject = |index: usize| Subject {
            index,
            name: names.get(index).filter(|_| names.len() > 1).map(|name| name.as_str().into()),
        };
        let results = results.into_iter().map(|(index, name, odds)| (subject(index), name, odds));
        let mut results = points::results(results, given.values, point, options);
        for odds in &mut results {
            let Ok(at) = settings.binary_search_by_key(&odds.subject.index, |own| own.0) else { continue };
            let (_, name, value) = settings[at];
            let others = odds.params.iter().filter(|(own, _)| own != name).cloned();
            odds.params = others.chain([(name.into(), value.into())]).collect();
        }
        Piece::new(
            Report { results, warnings, tables, notes, readings, working, charts, ..Report::default() },
            None,
            point,
            budget,
        )
    };
    let pieces = parts.into_iter().zip(rest).enumerate().map(|(index, ((_, part), (given, memory)))| {
        drop(memory);
        piece(part, given, &grid.point(index))
    });
    points::gather(
        Report { charts_its_results, leads_with_tables, ..Report::default() },
        pieces.chain([piece(whole, Given::default(), &[])]),
        budget,
    )
}
