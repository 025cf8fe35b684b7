//! From a question to the content of its report.

mod combat;
mod ladder;
mod model;
mod points;
mod programs;
mod sweep;
mod threads;

use std::sync::Arc;

use oddsmith_engine::{Arithmetic, Budget, Diagnostic, Hold, Result, Settings, Source};
use oddsmith_report::Report;

pub use ladder::Asked;
pub use threads::with_deep_stack;

/// What messages call a lone program that has no name.
pub const UNNAMED: &str = "program";

/// What is asked.
#[derive(Clone, Debug)]
pub enum Question {
    Programs(Vec<Arc<Source>>),
    DeathSaves,
    Dying,
    /// With no build files, the options describe one attack.
    Damage(Vec<Arc<Source>>),
    Ladder(Asked),
}

/// What any question may be asked with.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Names with values, as they were typed.
    pub sets: Vec<(String, String)>,
    pub sweeps: Vec<(String, String)>,
    pub settings: Settings,
    /// How many runs to sample, instead of solving.
    pub runs: Option<u64>,
    pub seed: u64,
    /// Observed games per player, for a ladder.
    pub activity: Option<crate::TableFile>,
}

/// The report, and the memory that it takes from the budget.
pub fn answer(question: &Question, options: &Options, budget: &Budget) -> Result<(Report, Hold)> {
    budget.check()?;
    if options.runs == Some(0) {
        return Err(Diagnostic::error("a simulation needs at least one run"));
    }
    if options.runs.is_some() && options.settings.explain {
        return Err(Diagnostic::error("a simulation has no working to show").hint("ask for one or the other"));
    }
    if options.runs.is_some() && options.settings.arithmetic != Arithmetic::Auto {
        return Err(Diagnostic::error("a simulation is neither in fractions nor in floating point"));
    }
    if let Some((name, _)) =
        options.sweeps.iter().find(|swept| options.sets.iter().any(|set| set.0 == swept.0))
    {
        return Err(
            Diagnostic::error(format!("`{name}` is both set and swept")).hint("leave one of them out")
        );
    }
    if options.activity.is_some() && !matches!(question, Question::Ladder(_)) {
        return Err(Diagnostic::error("only a question about ladders takes a table of activity"));
    }
    with_deep_stack(|| {
        let grid = sweep::Grid::parse(&options.sweeps)?;
        match question {
            Question::Programs(sources) => programs::answer(sources, &grid, options, budget),
            Question::DeathSaves => model::answer(&combat::DeathSaves, &grid, options, budget),
            Question::Dying => model::answer(&combat::Dying, &grid, options, budget),
            Question::Ladder(asked) => {
                model::answer(&ladder::Ladders::new(asked, options, budget)?, &grid, options, budget)
            }
            Question::Damage(sources) => {
                model::answer(&combat::Damage::new(sources)?, &grid, options, budget)
            }
        }
    })
}
