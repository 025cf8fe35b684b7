//! Names and figures as every format for people spells them, with the footnotes that they call for.

use std::cell::Cell;

use oddsmith_core::{Ball, Number, Value};
use unicode_width::UnicodeWidthStr;

use crate::derived::{Interval, Row, mean_interval, wilson};
use crate::{Style, shortened, visible};
use oddsmith_core::Odds;
use oddsmith_core::figures::{self, Detail, Figure, Mark};

/// An abridged fraction takes 34 columns itself, so abridging one this short would gain little or nothing.
const LONGEST_NUMBER: usize = 41;
/// The longest name or value that is shown whole unless everything is asked for.
pub(crate) const LONGEST: usize = 31;
/// Stands where a result has no figure.
pub(crate) const NOTHING: &str = "-";

pub(crate) struct Wording {
    pub full: bool,
    digits: Option<u8>,
    fraction_columns: bool,
    /// How to ask for everything.
    full_switch: Option<String>,
    rounded: Cell<bool>,
    abridged: Cell<bool>,
}

impl Wording {
    pub fn new(style: &Style) -> Self {
        let (full, full_switch) =
            (style.full, (style.words)(&oddsmith_core::Change::Set("full".into(), None)));
        Self {
            full,
            full_switch,
            digits: style.digits,
            fraction_columns: true,
            rounded: Cell::new(false),
            abridged: Cell::new(false),
        }
    }

    /// For a format that sets each fraction under its figure.
    pub fn without_fraction_columns(self) -> Self {
        Self { fraction_columns: false, ..self }
    }

    /// What must be explained about all that was worded so far.
    pub fn footnotes(&self) -> Vec<String> {
        let notes = [
            self.rounded.get().then(|| "~ marks an exact number, rounded for display.".into()),
            self.full_switch
                .as_ref()
                .filter(|_| self.abridged.get())
                .map(|how| format!("For every outcome and every digit, {}.", how.replace('`', ""))),
        ];
        notes.into_iter().flatten().collect()
    }

    /// Notes that something was left out which the full style would show.
    pub fn abridge(&self) {
        self.abridged.set(true);
    }

    /// A user's text, made safe and cut to `width`.
    pub fn name(&self, text: &str, width: usize) -> String {
        let text = visible(text);
        if self.full || text.width() <= width {
            return text;
        }
        self.abridge();
        shortened(&text, width)
    }

    pub fn figure(&self, figure: Figure) -> String {
        self.rounded.set(self.rounded.get() || figure.mark == Mark::Rounded);
        figure.to_string()
    }

    pub fn amount(&self, number: Option<&Number>) -> String {
        let figure = |number| {
            self.digits.map_or_else(|| figures::amount(number), |digits| figures::amount_in(number, digits))
        };
        number.map_or(NOTHING.into(), |number| self.figure(figure(number)))
    }

    pub fn percentage(&self, chance: &Number, usual: Detail) -> String {
        self.figure(figures::chance(chance, self.digits.map_or(usual, Detail::Digits)))
    }

    pub fn deviation(&self, odds: &Odds) -> String {
        odds.variance()
            .map(|variance| self.figure(figures::deviation(variance, self.digits)))
            .unwrap_or_default()
    }

    /// A chance of `odds`. What a sample always or never showed is not thereby certain or impossible.
    pub fn chance(&self, odds: &Odds, chance: Option<&Number>, detail: Detail) -> String {
        let Some(chance) = chance else { return NOTHING.into() };
        let Some(samples) = odds.distribution.samples else {
            return self.percentage(chance, detail);
        };
        match (chance.to_f64() * samples as f64).round() as u64 {
            0 => "no run".into(),
            runs if runs >= samples => "all runs".into(),
            _ => self.percentage(&Number::Approximate(chance.to_ball().unbounded()), Detail::Brief),
        }
    }

    /// The fraction behind a figure, if there is one and it is not whole.
    pub fn fraction(&self, number: &Number) -> String {
        number
            .fraction()
            .map(ToString::to_string)
            .filter(|text| text.contains('/'))
            .map_or_else(String::new, |text| self.digits(text))
    }

    fn digits(&self, written: String) -> String {
        if self.full || written.len() <= LONGEST_NUMBER {
            return written;
        }
        self.abridge();
        figures::abridged(&written)
    }

    /// What stands behind a chance: its fraction, or its interval if it was sampled.
    pub fn behind_chance(&self, odds: &Odds, chance: Option<&Number>) -> String {
        match (chance, odds.distribution.samples) {
            (None, _) => String::new(),
            (Some(_), None) if !self.fraction_columns => String::new(),
            (Some(chance), None) => self.fraction(chance),
            (Some(chance), Some(samples)) => {
                format!("{}%", interval(wilson(chance, samples).map(|end| 100.0 * end)))
            }
        }
    }

    /// The same for the mean.
    pub fn behind_mean(&self, odds: &Odds) -> String {
        match (&odds.distribution.mean, odds.distribution.samples) {
            (None, _) => String::new(),
            (Some(_), None) if !self.fraction_columns => String::new(),
            (Some(mean), None) => self.fraction(mean),
            (Some(_), Some(_)) => mean_interval(&odds.distribution).map(interval).unwrap_or_default(),
        }
    }

    pub fn value(&self, value: &Value) -> String {
        match value {
            Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
            Value::Number(number) if number.is_whole() && !self.full && number.bits() > 100 => {
                self.abridge();
                self.figure(figures::amount(&number.into()))
            }
            Value::Number(number) => self.digits(number.to_string()),
            Value::Text(text) if text.trim().is_empty() => self.name(&value.to_string(), LONGEST),
            Value::Real(_) => self.amount(value.to_number().as_ref()),
            Value::Text(_) => self.name(&value.plain(), LONGEST),
            Value::List(_) | Value::Record(_) => self.name(&value.plain(), 2 * LONGEST),
        }
    }

    /// Percentiles of `odds`. Those of approximate chances may be one outcome off in a near tie.
    pub fn percentiles(&self, odds: &Odds, percents: &[u8]) -> Vec<String> {
        let exact = odds.distribution.outcomes.iter().all(|(_, chance)| chance.is_exact());
        let mark = if exact && odds.distribution.samples.is_none() { "" } else { "≈" };
        let show = |value: Option<Value>| match value {
            _ if odds.distribution.outcomes.is_empty() => String::new(),
            Some(value @ Value::Real(_)) => self.value(&value),
            Some(value) => format!("{mark}{}", self.value(&value)),
            None => "unlisted".into(),
        };
        odds.distribution.percentiles(percents).into_iter().map(show).collect()
    }

    /// The values that a row of outcomes stands for.
    pub fn row(&self, row: &Row) -> String {
        match row {
            Row::One(value) => self.value(value),
            Row::Span(low, high) => format!("{}..{}", self.value(low), self.value(high)),
            Row::Others(count) => format!("({} others)", figures::count(*count as u64)),
        }
    }
}

/// The heading over what stands behind the figures of `odds`.
pub(crate) fn behind_heading(odds: &Odds) -> &'static str {
    if odds.distribution.samples.is_some() { "95% interval" } else { "fraction" }
}

/// Both ends, rounded outwards at the second digit of the interval's width.
fn interval([low, high]: Interval) -> String {
    let places = (1.0 - (high - low).log10().floor()).max(0.0);
    if places > 12.0 || high.abs().max(low.abs()) > 1e12 {
        let [low, high] = [low, high].map(|end| figures::rough(&Ball::exactly(end), 6));
        return format!("{low} to {high}");
    }
    let (scale, places) = (10f64.powf(places), places as usize);
    format!("{:.places$} to {:.places$}", (low * scale).floor() / scale, (high * scale).ceil() / scale)
}
