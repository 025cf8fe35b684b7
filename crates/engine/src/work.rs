//! The count of work that decides between fractions and floating point, and how far tails are followed.

use std::cell::{Cell, OnceCell};

use oddsmith_core::{Arithmetic, Budget, Diagnostic, Result, Settings};

/// The most probability that an answer may leave unlisted or cut off.
pub const NEGLIGIBLE: f64 = 1e-12;

/// Work is counted in units of about a nanosecond, never by the clock, so that answers repeat.
const FRACTIONS: f64 = 3e8;
const LISTED_FRACTIONS: f64 = 1.5e8;

/// Everything that one attempt at an answer shares.
#[derive(Debug)]
pub struct Work {
    pub budget: Budget,
    pub settings: Settings,
    /// The chance that any one tail or cut-off may leave out.
    pub(crate) tolerance: f64,
    pub(crate) fractions: Allowance,
    /// Apart from the rest, so that a long list of outcomes never costs the mean its exactness.
    pub(crate) listed_fractions: Allowance,
    /// The largest share that a result left out and a finer tolerance would not.
    shortfall: Cell<f64>,
    /// How many times the usual work may go into fractions.
    patience: f64,
    /// See [`Self::for_figure`].
    figures: [OnceCell<Box<Work>>; 2],
}

impl Work {
    pub fn new(settings: Settings, budget: &Budget) -> Self {
        Self::with_patience(settings, budget, if settings.is_patient { 4.0 } else { 1.0 })
    }

    /// The same question with a fresh allowance for fractions, of `factor` times the size, even under `Float`.
    pub fn in_fractions(&self, factor: f64) -> Self {
        let arithmetic = if self.wants_floats() { Arithmetic::Auto } else { self.settings.arithmetic };
        let fresh = Self::with_patience(
            Settings { arithmetic, ..self.settings },
            &self.budget,
            self.patience * factor,
        );
        Self { tolerance: self.tolerance, ..fresh }
    }

    /// The work for a figure that a program computes with. That may be compared, so each has fractions of its own to spend.
    pub fn for_figure(&self, mean_only: bool) -> &Self {
        let arithmetic = if self.wants_floats() { Arithmetic::Auto } else { self.settings.arithmetic };
        let fresh = Self::new(Settings { arithmetic, mean_only, ..Settings::default() }, &self.budget);
        let left = [&fresh.fractions, &fresh.listed_fractions].map(|full| full.0.get());
        let work = self.figures[usize::from(mean_only)].get_or_init(|| Box::new(fresh));
        work.fractions.0.set(left[0]);
        work.listed_fractions.0.set(left[1]);
        work
    }

    fn with_patience(settings: Settings, budget: &Budget, patience: f64) -> Self {
        let patience = if settings.arithmetic == Arithmetic::Exact { f64::INFINITY } else { patience };
        let allow = |units: f64| Allowance(Cell::new(units * patience));
        Self {
            budget: budget.clone(),
            settings,
            tolerance: 1e-16,
            fractions: allow(FRACTIONS),
            listed_fractions: allow(LISTED_FRACTIONS),
            shortfall: Cell::new(0.0),
            patience,
            figures: Default::default(),
        }
    }

    /// Makes the work for each of so many parts of this question. Since parts differ, each gets twice its share.
    pub(crate) fn parts(&self, count: usize) -> impl Fn(&Budget) -> Self + Sync + use<> {
        let shares = [&self.fractions, &self.listed_fractions]
            .map(|left| left.0.replace(left.0.get() / 2.0) * 2.0 / count as f64);
        let (settings, tolerance, patience) = (self.settings, self.tolerance, self.patience);
        move |budget| {
            let [fractions, listed_fractions] = shares.map(|share| Allowance(Cell::new(share)));
            Self { fractions, listed_fractions, tolerance, ..Self::with_patience(settings, budget, patience) }
        }
    }

    /// Lists counters in floating point unless fractions are insisted on. Means stay exact.
    pub fn with_rounded_listings(self) -> Self {
        let left = if self.settings.arithmetic == Arithmetic::Exact { f64::INFINITY } else { 0.0 };
        Self { listed_fractions: Allowance(Cell::new(left)), ..self }
    }

    /// Runs `attempt`, and again with deeper tails for as long as its results leave too much out.
    ///
    /// One attempt is enough unless an `observe` magnifies a tail, or very many tails add up.
    pub fn refine<T>(
        settings: Settings,
        budget: &Budget,
        mut attempt: impl FnMut(&Work) -> Result<T>,
    ) -> Result<T> {
        const FINEST: f64 = 1e-290;
        let mut work = Self::new(settings, budget);
        loop {
            let answer = attempt(&work);
            let shortfall = work.shortfall.get();
            if shortfall <= NEGLIGIBLE {
                return answer;
            }
            if work.tolerance <= FINEST {
                return answer.and(Err(Diagnostic::limit("the runs that count are too rare to be reached")
                    .note("less than 1e-290 of all runs was left unexplored")
                    .hint("make the condition of `observe` or `given` likelier")));
            }
            let factor = if shortfall < 1.0 { NEGLIGIBLE / shortfall / 100.0 } else { work.tolerance };
            work = Self { tolerance: (work.tolerance * factor).max(FINEST), ..Self::new(settings, budget) };
        }
    }

    /// Records the share of a result that was left out for the sake of the tolerance.
    pub(crate) fn fell_short(&self, share: f64) {
        self.shortfall.set(self.shortfall.get().max(share));
    }

    pub(crate) fn wants_floats(&self) -> bool {
        self.settings.arithmetic == Arithmetic::Float
    }

    /// Whether so many products of fractions of these many words are worth their cost, which is then taken.
    /// Short fractions cost no more than floating point.
    #[inline]
    pub fn affords(&self, products: f64, [a, b]: [usize; 2]) -> bool {
        a + b <= 1 || self.fractions.affords(products * product_cost(a, b))
    }

    /// The chance that one tail may leave out.
    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }
}

/// Work that may still be spent on fractions.
#[derive(Debug)]
pub(crate) struct Allowance(Cell<f64>);

impl Allowance {
    /// Takes `cost` if that much is left.
    #[inline]
    pub fn affords(&self, cost: f64) -> bool {
        let enough = self.covers(cost);
        if enough {
            self.0.set(self.0.get() - cost);
        }
        enough
    }

    /// Takes `cost`, or all that is left.
    pub fn spend(&self, cost: f64) {
        self.0.set((self.0.get() - cost).max(0.0));
    }

    /// Whether `cost` is left, without taking it.
    #[inline]
    pub fn covers(&self, cost: f64) -> bool {
        cost <= self.0.get()
    }
}

/// The cost of adding the product of two fractions of these many words to a third.
#[inline]
pub(crate) fn product_cost(a: usize, b: usize) -> f64 {
    60.0 + (a + 1) as f64 * (b + 2) as f64
}
