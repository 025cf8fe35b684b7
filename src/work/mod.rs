//! From a question to its answer: one path for programs and games alike.

mod builds;
mod formula;
mod given;
mod options;
mod points;
mod question;
mod sweep;

use oddsmith_core::{Answer, Arithmetic, Budget, Change, Diagnostic, Reservation, Result, Sample, Settings};

use given::Given;
pub use given::Input;
use oddsmith_core::threads::with_deep_stack;
pub use options::Options;
pub use question::Question;

/// The answer, and the memory that it takes from the budget.
pub fn answer(question: &Question, options: &Options, budget: &Budget) -> Result<(Answer, Reservation)> {
    budget.check()?;
    let is_program = matches!(question, Question::Programs(_));
    let may_choose = is_program || matches!(question, Question::Damage(_));
    let is_named = may_choose && options.table.as_ref().is_some_and(|name| name.starts_with("strategy"));
    let settings = Settings {
        sample: options.runs.map(|runs| Sample { runs, seed: options.seed }),
        strategy: options.settings.strategy || is_named,
        ..options.settings
    };
    check(settings, may_choose)?;
    if options.formula.is_some() && settings.sample.is_some() {
        let error = Diagnostic::error("a simulation has no formula").about("simulate");
        return Err(error.offer("", Change::Unset("simulate".into())));
    }
    let found = with_deep_stack(|| {
        let grid = sweep::Grid::parse(&options.sweeps)?;
        let sets = options.sets.iter().map(|(name, input)| match input {
            Input::Text(text) => Ok(Given { name, text: text.clone(), value: None }),
            Input::Typed(value) => Ok(Given::typed(name, value.inner().map_err(|error| error.about(name))?)),
        });
        let queries = question.queries(question.data(options.activity.as_ref(), budget)?, options, budget)?;
        let (answer, memory) = points::answer(
            &queries,
            &sets.collect::<Result<Vec<_>>>()?,
            &grid,
            options.formula.as_deref(),
            settings,
            budget,
        )?;
        let Some(name) = &options.table else { return Ok((answer, memory)) };
        answer.foresee_writing(budget)?;
        Ok((oddsmith_report::one_table::only(answer, name)?, memory))
    });
    // A hint is given only where it can help.
    found.map_err(|mut error| {
        let is_sampled = settings.sample.is_some();
        let useless = [
            ("simulate", is_sampled || !is_program),
            ("float", is_sampled || settings.arithmetic == Arithmetic::Float),
        ];
        useless.iter().filter(|(_, is_useless)| *is_useless).for_each(|(name, _)| error.withdraw(name));
        error
    })
}

/// Refuses options that do not go together.
fn check(settings: Settings, may_choose: bool) -> Result<()> {
    let (name, message) = match settings.sample {
        Some(Sample { runs: 0, .. }) => ("simulate", "a simulation needs at least one run"),
        Some(_) if settings.explain => ("simulate", "a simulation has no working to show"),
        Some(_) if settings.arithmetic != Arithmetic::Auto => {
            ("simulate", "a simulation is neither in fractions nor in floating point")
        }
        _ if settings.strategy && !may_choose => (
            "strategy",
            "only a program with `choose`, or a build with a choice of riders, has a strategy to show",
        ),
        _ => return Ok(()),
    };
    Err(Diagnostic::error(message).about(name).offer("", Change::Unset(name.into())))
}
