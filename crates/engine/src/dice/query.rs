//! A question about a pool that can be answered one face at a time.

use std::ops::Range;

use oddsmith_core::{Diagnostic, Rational, Result, Value};

/// What is asked of the dice that a query sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Summary {
    Sum,
    Greatest,
    Least,
    LargestSet,
    LongestRun,
    /// The dice themselves, highest first.
    List,
}

/// A summary of some of a pool's dice.
#[derive(Clone, Debug)]
pub struct Query {
    /// The dice that are looked at, counted from the highest. Within the size of the pool.
    pub ranks: Range<u64>,
    /// Whether equal dice count once.
    pub unique: bool,
    /// What each of [`Pool::values`] counts as; `None` leaves it out. Sets and runs need the values unchanged.
    pub seen_as: Vec<Option<Value>>,
    pub summary: Summary,
}

/// What a query has seen so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Progress {
    /// The total, the extreme, or the last value of the present run.
    value: Option<Value>,
    /// The largest set or longest run, and the present run.
    counts: [u64; 2],
    items: Vec<Value>,
}

impl Progress {
    /// Moves a sum's total out, so that it need not tell states apart.
    pub fn take_total(&mut self) -> Rational {
        self.value.take().and_then(|total| total.as_number()).unwrap_or(Rational::ZERO)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.items.capacity() * size_of::<Value>()
    }
}

impl Query {
    /// Takes in that the dice of `ranks` show face number `face`.
    pub(super) fn see(&self, seen: &mut Progress, face: usize, ranks: Range<u64>) -> Result<()> {
        let count = ranks.end.min(self.ranks.end).saturating_sub(ranks.start.max(self.ranks.start));
        let count = if self.unique { count.min(1) } else { count };
        let Some(value) = self.seen_as[face].as_ref().filter(|_| count > 0) else {
            if self.summary == Summary::LongestRun && !self.may_go_on(seen, face) {
                (seen.value, seen.counts[1]) = (None, 0);
            }
            return Ok(());
        };
        let number = || {
            value.as_number().ok_or_else(|| {
                Diagnostic::error(format!("expected numbers, but the pool has {}", value.brief()))
            })
        };
        match self.summary {
            Summary::Sum => {
                seen.value = Some((&seen.take_total() + &(&number()? * &(count as i64).into())).into())
            }
            Summary::Greatest => seen.value = seen.value.take().max(Some(value.clone())),
            Summary::Least => {
                seen.value = Some(seen.value.take().map_or(value.clone(), |least| least.min(value.clone())))
            }
            Summary::LargestSet => seen.counts[0] = seen.counts[0].max(count),
            Summary::List => seen.items.extend(std::iter::repeat_n(value.clone(), count as usize)),
            Summary::LongestRun => {
                let number = number()?;
                if number.is_whole() {
                    let follows = seen.value == Some((&number + &Rational::ONE).into());
                    seen.counts[1] = if follows { seen.counts[1] + 1 } else { 1 };
                    seen.counts[0] = seen.counts[0].max(seen.counts[1]);
                    seen.value = Some(number.into());
                }
            }
        }
        Ok(())
    }

    /// Whether a run is still open after no die showed `face`. Closing it early lets states merge.
    fn may_go_on(&self, seen: &Progress, face: usize) -> bool {
        let missed = self.seen_as[face].as_ref().and_then(Value::as_number);
        seen.value.is_some() && missed.is_none_or(|missed| !missed.is_whole())
    }

    pub(super) fn finish(&self, seen: &Progress) -> Result<Value> {
        match self.summary {
            Summary::Sum => Ok(seen.value.clone().unwrap_or(0.into())),
            Summary::LargestSet | Summary::LongestRun => Ok((seen.counts[0] as i64).into()),
            Summary::List => Value::list(seen.items.clone()),
            Summary::Greatest | Summary::Least => seen.value.clone().ok_or_else(|| {
                Diagnostic::error("an empty list has no least or greatest item")
                    .hint("add a fallback, as in `max(xs + [0])`")
            }),
        }
    }
}
