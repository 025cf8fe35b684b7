//! What is known of the runs that wait in one state.

use crate::dice::series::Series;
use oddsmith_core::{Interval, Number, Rational};

/// The runs in one state: their chance, and the counters that have gained anything so far.
#[derive(Clone, Debug)]
pub(super) struct Runs {
    pub mass: Number,
    /// By counter. A counter beyond the end, or with no tally, is still 0.
    pub tallies: Vec<Option<Tally>>,
}

/// One counter over some runs.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    /// The sums of chance times total, and times its square.
    pub moments: [Number; 2],
    pub listing: Listing,
}

/// The totals of a counter, as far as they are listed.
#[derive(Clone, Debug)]
pub(super) struct Listing {
    pub listed: Series,
    /// The chance of the runs that are not listed, and where their totals lie.
    pub lost: Number,
    pub lost_range: Option<Interval>,
}

impl Default for Listing {
    fn default() -> Self {
        Self { listed: Series::default(), lost: Number::ZERO, lost_range: None }
    }
}

impl Listing {
    /// Whether it has every total, with its exact chance.
    pub fn is_whole(&self) -> bool {
        self.lost_range.is_none() && self.listed.0.iter().all(|(_, chance)| chance.is_exact())
    }

    pub fn lose(&mut self, chance: &Number, range: &Interval) {
        if !chance.is_zero() {
            self.lost.add(chance);
            Interval::include(&mut self.lost_range, range);
        }
    }

    pub fn add(&mut self, other: Listing) {
        self.listed.add(other.listed);
        if let Some(range) = &other.lost_range {
            self.lose(&other.lost, range);
        }
    }

    /// Where all the totals lie, listed or not.
    pub fn range(&self) -> Option<Interval> {
        let mut range = self.lost_range.clone();
        self.listed.range().iter().for_each(|listed| Interval::include(&mut range, listed));
        range
    }
}

impl Runs {
    pub fn new(mass: Number) -> Self {
        Self { mass, tallies: Vec::new() }
    }

    pub fn tally(&self, counter: usize) -> Option<&Tally> {
        self.tallies.get(counter)?.as_ref()
    }

    /// The tally of a counter, made now if the counter is still 0.
    pub fn tally_mut(&mut self, counter: usize) -> &mut Tally {
        if self.tallies.len() <= counter {
            self.tallies.resize(counter + 1, None);
        }
        self.tallies[counter].get_or_insert_with(|| Tally {
            moments: [Number::ZERO, Number::ZERO],
            listing: Listing {
                listed: Series::single(Rational::ZERO, self.mass.clone()),
                ..Listing::default()
            },
        })
    }

    pub fn add(&mut self, mut other: Runs) {
        for counter in 0..self.tallies.len().max(other.tallies.len()) {
            if self.tally(counter).is_some() || other.tally(counter).is_some() {
                let (mine, theirs) = (self.tally_mut(counter), other.tally_mut(counter));
                mine.moments.iter_mut().zip(&theirs.moments).for_each(|(mine, theirs)| mine.add(theirs));
                mine.listing.add(std::mem::take(&mut theirs.listing));
            }
        }
        self.mass.add(&other.mass);
    }

    /// Cancels what is cheap to cancel, so that fractions do not grow with every pass of a long loop.
    pub fn tidy(&mut self) {
        self.mass = self.mass.tidied();
        for tally in self.tallies.iter_mut().flatten() {
            tally.moments.iter_mut().for_each(|moment| *moment = moment.tidied());
        }
    }

    pub fn bytes(&self) -> usize {
        let tally = |tally: &Tally| tally.listing.listed.bytes() + 30 * self.mass.words();
        self.mass.bytes()
            + self.tallies.len() * size_of::<Tally>()
            + self.tallies.iter().flatten().map(tally).sum::<usize>()
    }
}
