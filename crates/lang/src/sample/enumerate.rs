//! The solver's oracle: every path through a program, played one after another with its exact chance.

use oddsmith_core::{Budget, Rational, Result, Severity};

use super::chance::Chance;
use super::run::{Ending, Rules, Run};
use super::tally::Tally;
use crate::Program;
use oddsmith_core::Answer;

/// A path with more forks or steps than these is taken not to end.
const MAX_FORKS: usize = 200;
const MAX_STEPS: u64 = 200_000;

/// The exact answer; `None` if there are more than `max_paths` paths, or one does not end.
pub(crate) fn enumerate(program: &Program, max_paths: usize) -> Result<Option<Answer>> {
    let budget = Budget::default();
    let rules = match Rules::new(program, MAX_STEPS, &budget) {
        Err(error) if error.severity == Severity::Limit => return Ok(None),
        rules => rules?,
    };
    let strategy = program.strategy(&budget)?;
    let mut run = Run::new(&rules, Replay { forks: Vec::new(), passed: 0 }, &budget);
    run.player = super::player::Player::new(strategy.as_ref());
    let mut tally = Tally::new(&budget);
    for _ in 0..max_paths {
        let ending = run.play(MAX_STEPS)?;
        if ending == Ending::Stopped {
            break;
        }
        tally.add(&mut run.reports, ending, &run.chance.weight())?;
        if !run.chance.next_path() {
            let (names, results): (Vec<_>, _) = tally.finish(|| run.outline(), false)?.into_iter().unzip();
            return Ok(Some(crate::solve::answer_of(names, results, rules.params())));
        }
    }
    Ok(None)
}

/// Takes the recorded way at each fork, and the first way at a new one.
struct Replay {
    forks: Vec<Fork>,
    passed: usize,
}

struct Fork {
    taken: u64,
    ways: u64,
    /// The chance of the way taken.
    chance: Rational,
}

impl Replay {
    fn fork(&mut self, ways: u64, chance: impl FnOnce(u64) -> Option<Rational>) -> Option<u64> {
        if ways == 1 {
            return Some(0);
        }
        if self.passed == self.forks.len() && self.passed < MAX_FORKS {
            self.forks.push(Fork { taken: 0, ways, chance: Rational::ONE });
        }
        let fork = self.forks.get_mut(self.passed)?;
        self.passed += 1;
        fork.chance = chance(fork.taken)?;
        Some(fork.taken)
    }

    fn weight(&self) -> Rational {
        self.forks.iter().fold(Rational::ONE, |product, fork| &product * &fork.chance)
    }

    /// Turns the last fork that has another way left, like an odometer.
    fn next_path(&mut self) -> bool {
        self.passed = 0;
        while let Some(last) = self.forks.last_mut() {
            last.taken += 1;
            if last.taken < last.ways {
                return true;
            }
            self.forks.pop();
        }
        false
    }
}

impl Chance for Replay {
    fn below(&mut self, n: u64) -> Option<u64> {
        self.fork(n, |_| Some(Rational::ratio(1, n)))
    }

    fn pick(&mut self, weights: &[Rational]) -> Option<usize> {
        let possible: Vec<_> = (0..weights.len()).filter(|&at| !weights[at].is_zero()).collect();
        let total = weights.iter().fold(Rational::ZERO, |sum, weight| &sum + weight);
        let way =
            self.fork(possible.len() as u64, |way| weights[possible[way as usize]].checked_div(&total))?;
        Some(possible[way as usize])
    }

    fn long_run(&mut self) -> Option<u64> {
        None
    }
}
