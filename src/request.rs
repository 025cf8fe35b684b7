//! A question, and the options that all questions share.

use std::sync::Arc;

use oddsmith_core::{Arithmetic, Source};

use crate::work::{self, Input, Options, Question};
use crate::{Budget, Dialect, Error, Files, Ladder, LadderQuestion, Param, Report, TableFile, Value};
use oddsmith_core::threads::with_deep_stack;

/// A question to answer. Building one never fails: [`Request::run`] reports what is wrong with it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Request {
    question: Question,
    options: Options,
}

impl Request {
    /// The most bytes in a program, a build or a ladder.
    pub const LONGEST_TEXT: usize = Source::LONGEST;
    /// The odds of each output of a program.
    pub fn program(text: impl Into<String>) -> Self {
        Self::named_programs([(oddsmith_solver::ProgramQuery::UNNAMED, text)])
    }

    /// Programs to compare, each as a name and a text. Errors and results are labelled with the name.
    pub fn named_programs(
        programs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        Self::new(Question::Programs(sources(programs)))
    }

    /// The odds of each output of a program in AnyDice's language. The variables that it starts by giving a plain
    /// number are its params.
    ///
    /// ```
    /// let report = oddsmith::Request::anydice("output [lowest 1 of 2d20]").run()?;
    /// assert_eq!(report.result("output 1").unwrap().mean().unwrap().exact().as_deref(), Some("287/40"));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    pub fn anydice(text: impl Into<String>) -> Self {
        Self::named_anydice(oddsmith_solver::ProgramQuery::UNNAMED, text)
    }

    /// The same with a name, which errors are labelled with.
    pub fn named_anydice(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::new(Question::AnyDice(Arc::new(Source { name: name.into(), text: text.into() })))
    }

    /// D&D 5e at 0 hit points: `survives`, `outcome` and `turns`. The options of `oddsmith death-saves` are its params.
    ///
    /// ```
    /// let report = oddsmith::Request::death_saves().set("successes", "1").set("failures", "2").run()?;
    /// let survives = report.result("survives").unwrap().chance("true").unwrap();
    /// assert_eq!(survives.exact().as_deref(), Some("13/40"));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    pub fn death_saves() -> Self {
        Self::new(Question::DeathSaves)
    }

    /// Pathfinder 2e recovery checks: `survives` and `turns`. The options of `oddsmith dying` are its params.
    pub fn dying() -> Self {
        Self::new(Question::Dying)
    }

    /// Damage per round of builds, each as a name and the text of a build file. The options of `oddsmith dpr`
    /// are its params. They override the files, and with no file they describe one attack.
    pub fn damage(builds: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        Self::new(Question::Damage(sources(builds)))
    }

    /// A question about ranked ladders, side by side. The options of `oddsmith ladder` are its params,
    /// but a table of activity is given with [`Request::activity`].
    ///
    /// ```
    /// use oddsmith::{Ladder, LadderQuestion, Request};
    ///
    /// let request = Request::ladder(LadderQuestion::Ranks, [Ladder::built_in("hearthstone-2014")]);
    /// let report = request.set("games", "3").run()?;
    /// assert_eq!(report.result("position").unwrap().chance("4").unwrap().exact().as_deref(), Some("1/8"));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    pub fn ladder(question: LadderQuestion, ladders: impl IntoIterator<Item = Ladder>) -> Self {
        Self::new(Question::Ladder(question, ladders.into_iter().collect()))
    }

    fn new(question: Question) -> Self {
        Self { question, options: Options::default() }
    }

    /// What can be set, in written order. Programs, builds and ladders are read for this, and nothing is solved.
    pub fn params(&self) -> Result<Vec<Param>, Error> {
        self.params_within(&Budget::default())
    }

    /// The [params](Self::params), read within `budget`.
    pub fn params_within(&self, budget: &Budget) -> Result<Vec<Param>, Error> {
        let queries = || self.question.queries(Default::default(), &self.options, &budget.0);
        let all = with_deep_stack(|| Ok(Vec::from_iter(queries()?.iter().flat_map(|query| query.params()))))
            .map_err(Error)?;
        let mut seen = std::collections::HashSet::new();
        Ok(all.into_iter().filter(|param| seen.insert(param.name.clone())).map(Param).collect())
    }

    /// Gives a param a value.
    pub fn with(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.options.sets.push((name.into(), Input::Typed(value.into())));
        self
    }

    /// Answers for each of these values of a param. Two sweeps make a grid.
    pub fn sweep_over(
        mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Self {
        self.options.sweeps.push((
            name.into(),
            Input::Typed(values.into_iter().map(|value| Input::Typed(value.into())).collect()),
        ));
        self
    }

    /// Replaces a param with a constant of the language, or with a bare word if the param is text.
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.options.sets.push((name.into(), Input::Text(value.into())));
        self
    }

    /// Answers for each value of a param: `10..25`, `45%,50%` or `0.4..0.6:0.01`. Two sweeps make a grid.
    pub fn sweep(mut self, name: impl Into<String>, values: impl Into<String>) -> Self {
        self.options.sweeps.push((name.into(), Input::Text(values.into())));
        self
    }

    /// [`Self::sweep_over`], where each text is read as [`Self::set`] reads it, so that `"2d8"` is a roll.
    pub fn sweep_reading(mut self, name: impl Into<String>, values: impl IntoIterator<Item = Value>) -> Self {
        let input =
            |value| if let Value::Text(text) = value { Input::Text(text) } else { Input::Typed(value) };
        self.options.sweeps.push((name.into(), Input::Typed(values.into_iter().map(input).collect())));
        self
    }

    /// Adds a usual build to a question about damage, such as `fighter` or `dnd5e-paladin`. It takes the level and the
    /// target of the first build of your own.
    pub fn baseline(mut self, name: impl Into<String>) -> Self {
        self.options.baselines.push(name.into());
        self
    }

    /// Gives a ladder question the observed games per player, in place of the param `activity`.
    pub fn activity(mut self, table: TableFile) -> Self {
        self.options.activity = Some(table);
        self
    }

    /// Lets programs `import` what these files give. Without them, an import is an error.
    pub fn files(mut self, files: impl Files + 'static) -> Self {
        self.options.files.0 = Some(Arc::new(files));
        self
    }

    /// Reads programs as rolls of another tool. Each line, or each inline roll, gives a result.
    ///
    /// ```
    /// use oddsmith::{Dialect, Request};
    ///
    /// let report = Request::program("/r 1d20>15").dialect(Dialect::Roll20).run()?;
    /// assert_eq!(report.result("1d20>15").unwrap().mean().unwrap().exact().as_deref(), Some("3/10"));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.options.dialect = Some(dialect);
        self
    }

    /// Answers with one table alone, by its name or the start of it. A result's name gives the table of its outcomes.
    pub fn table(mut self, name: impl Into<String>) -> Self {
        self.options.table = Some(name.into());
        self
    }

    /// Computes in fractions, whatever they cost. By default they are used while they are cheap.
    pub fn exact(mut self) -> Self {
        self.options.settings.arithmetic = Arithmetic::Exact;
        self
    }

    /// Computes in floating point, with a bound on the error.
    pub fn float(mut self) -> Self {
        self.options.settings.arithmetic = Arithmetic::Float;
        self
    }

    /// Computes only each result's mean: for a yes/no result, the chance of yes.
    pub fn mean_only(mut self) -> Self {
        self.options.settings.mean_only = true;
        self
    }

    /// Gives each mean, and each chance of yes or no, as a rational function of a param that is used only as a chance.
    ///
    /// ```
    /// let report = oddsmith::Request::program("param p = 1/2; output \"both\": chance(p) and chance(p)").formula("p").run()?;
    /// let (numerator, denominator) = report.result("both").unwrap().formula().unwrap();
    /// assert_eq!([numerator.len(), denominator.len()], [3, 1]);
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    pub fn formula(mut self, param: impl Into<String>) -> Self {
        self.options.formula = Some(param.into());
        self
    }

    /// Adds the best choice in each situation, as tables.
    pub fn strategy(mut self) -> Self {
        self.options.settings.strategy = true;
        self
    }

    /// Adds the working of each loop: its states, its matrices and its state diagram.
    pub fn explain(mut self) -> Self {
        self.options.settings.explain = true;
        self
    }

    /// Samples this many runs instead of solving.
    pub fn simulate(mut self, runs: u64) -> Self {
        self.options.runs = Some(runs);
        self
    }

    /// Chooses another sample for [`Request::simulate`]. The default seed is fixed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = seed;
        self
    }

    /// Answers within the default [`Budget`].
    pub fn run(&self) -> Result<Report, Error> {
        self.run_within(&Budget::default())
    }

    /// Answers within `budget`.
    pub fn run_within(&self, budget: &Budget) -> Result<Report, Error> {
        let (content, memory) = work::answer(&self.question, &self.options, &budget.0).map_err(Error)?;
        Ok(Report { content, memory })
    }
}

fn sources(named: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Vec<Arc<Source>> {
    named.into_iter().map(|(name, text)| Arc::new(Source { name: name.into(), text: text.into() })).collect()
}
