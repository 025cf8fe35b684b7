//! What the solver did, and where its time went.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Something that is counted. Those after `Components` tell which methods were used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    States,
    Transitions,
    Components,
    HandStates,
    Kernels,
    KernelUses,
    RegionVisits,
    Grids,
    SharedFactors,
    Parts,
    RepeatedLayers,
    SquaredPasses,
    Estimates,
    DealtHands,
    DealtOrders,
    PostponedCalls,
}

impl Count {
    pub const ALL: [(Self, &str); 16] = [
        (Self::States, "states"),
        (Self::Transitions, "transitions"),
        (Self::Components, "components"),
        (Self::HandStates, "states of hands"),
        (Self::Kernels, "kernels"),
        (Self::KernelUses, "steps by a kernel"),
        (Self::RegionVisits, "visits of a region"),
        (Self::Grids, "locations indexed directly"),
        (Self::SharedFactors, "factorings used again"),
        (Self::Parts, "parts solved apart"),
        (Self::RepeatedLayers, "passes that reused a graph"),
        (Self::SquaredPasses, "passes taken by squaring"),
        (Self::Estimates, "policies by value iteration"),
        (Self::DealtHands, "pools dealt hand by hand"),
        (Self::DealtOrders, "pools dealt by their order"),
        (Self::PostponedCalls, "calls put off"),
    ];
}

/// What time is spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Compile,
    Rolls,
    Explore,
    Decide,
    Solve,
    List,
}

impl Phase {
    const ALL: [(Self, &str); 6] = [
        (Self::Compile, "compiling"),
        (Self::Rolls, "rolls and pools"),
        (Self::Explore, "exploring states"),
        (Self::Decide, "finding the best play"),
        (Self::Solve, "solving chains"),
        (Self::List, "listing outcomes"),
    ];
}

type Clock = dyn Fn() -> Duration + Send + Sync;

/// The counts and times of all the work under one [`Budget`](crate::Budget).
pub struct Stats {
    clock: Box<Clock>,
    counts: [AtomicU64; Count::ALL.len()],
    nanoseconds: [AtomicU64; Phase::ALL.len()],
    /// The code of each routine that was compiled, if that is wanted.
    code: Option<Mutex<Vec<String>>>,
}

impl Stats {
    /// `clock` gives the time since any fixed moment. It is passed in because a browser has no clock of the usual kind.
    pub fn new(clock: impl Fn() -> Duration + Send + Sync + 'static, keeps_code: bool) -> Self {
        Self {
            clock: Box::new(clock),
            counts: Default::default(),
            nanoseconds: Default::default(),
            code: keeps_code.then(Mutex::default),
        }
    }

    pub fn count(&self, count: Count) -> u64 {
        self.counts[count as usize].load(Relaxed)
    }

    pub(crate) fn add(&self, count: Count, amount: usize) {
        self.counts[count as usize].fetch_add(amount as u64, Relaxed);
    }

    /// Keeps the text of a routine, once.
    pub fn keep_code(&self, text: impl FnOnce() -> String) {
        let Some(code) = &self.code else { return };
        let text = text();
        let mut code = code.lock().unwrap_or_else(PoisonError::into_inner);
        if !code.contains(&text) {
            code.push(text);
        }
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = &self.code {
            for routine in code.lock().unwrap_or_else(PoisonError::into_inner).iter() {
                writeln!(f, "{routine}")?;
            }
        }
        for (count, name) in Count::ALL {
            let is_always_shown = matches!(count, Count::States | Count::Transitions | Count::Components);
            if is_always_shown || self.count(count) > 0 {
                writeln!(f, "{name:<28}{:>12}", self.count(count))?;
            }
        }
        for (phase, name) in Phase::ALL {
            let time = Duration::from_nanos(self.nanoseconds[phase as usize].load(Relaxed));
            if !time.is_zero() {
                writeln!(f, "{name:<28}{:>12.3} s", time.as_secs_f64())?;
            }
        }
        Ok(())
    }
}

/// The phase that one thread of work is in, and since when.
#[derive(Default)]
pub(crate) struct Stopwatch(Mutex<(Option<Phase>, Duration)>);

impl Stopwatch {
    pub fn phase(&self) -> Option<Phase> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).0
    }

    /// Charges the time so far to the phase in hand, and gives that phase.
    fn switch(&self, stats: &Stats, next: Option<Phase>) -> Option<Phase> {
        let now = (stats.clock)();
        let mut current = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (phase, since) = std::mem::replace(&mut *current, (next, now));
        if let Some(phase) = phase {
            stats.nanoseconds[phase as usize].fetch_add(now.saturating_sub(since).as_nanos() as u64, Relaxed);
        }
        phase
    }
}

/// A phase, which lasts until this is dropped. The time of a phase within it counts only for that one.
#[must_use]
pub struct Timing(Option<(Arc<Stats>, Arc<Stopwatch>, Option<Phase>)>);

impl Timing {
    pub(crate) fn start(stats: Option<&Arc<Stats>>, watch: &Arc<Stopwatch>, phase: Option<Phase>) -> Self {
        Self(stats.map(|stats| (stats.clone(), watch.clone(), watch.switch(stats, phase))))
    }
}

impl Drop for Timing {
    fn drop(&mut self) {
        if let Some((stats, watch, outer)) = &self.0 {
            watch.switch(stats, *outer);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Budget;

    #[test]
    fn an_inner_phase_takes_its_time_from_the_outer_one() {
        let ticks = AtomicU64::new(0);
        let clock = move || Duration::from_secs(ticks.fetch_add(1, Relaxed));
        let budget = Budget::default().with_stats(Stats::new(clock, false));
        let outer = budget.time(Phase::Explore);
        drop(budget.time(Phase::Rolls));
        drop(outer);
        let text = budget.stats().unwrap().to_string();
        let words = Vec::from_iter(text.split_whitespace()).join(" ");
        assert!(words.ends_with("rolls and pools 1.000 s exploring states 2.000 s"), "{text}");
    }
}
