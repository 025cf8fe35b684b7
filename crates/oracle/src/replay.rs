//! Chance that takes every way in turn.

use oddsmith_core::Rational;

/// A path with more forks is taken not to end.
const MAX_FORKS: usize = 200;

/// Takes the recorded way at each fork, and the first way at a new one.
#[derive(Default)]
pub struct Replay {
    forks: Vec<Fork>,
    passed: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mover {
    Chance,
    Player,
    Opponent,
}

struct Fork {
    mover: Mover,
    taken: u64,
    ways: u64,
    /// The chance of the way taken.
    chance: Rational,
}

impl Replay {
    fn fork(&mut self, mover: Mover, ways: u64, chance: impl FnOnce(u64) -> Option<Rational>) -> Option<u64> {
        if ways == 1 {
            return Some(0);
        }
        if self.passed == self.forks.len() && self.passed < MAX_FORKS {
            self.forks.push(Fork { mover, taken: 0, ways, chance: Rational::ONE });
        }
        let fork = self.forks.get_mut(self.passed)?;
        self.passed += 1;
        fork.chance = chance(fork.taken)?;
        Some(fork.taken)
    }

    pub fn weight(&self) -> Rational {
        self.forks.iter().fold(Rational::ONE, |product, fork| &product * &fork.chance)
    }

    /// Turns the last fork that has another way left, like an odometer.
    pub fn next_path(&mut self) -> bool {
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

    /// Who moved at each fork, and which way.
    pub fn ways(&self) -> Vec<(Mover, u64)> {
        self.forks.iter().map(|fork| (fork.mover, fork.taken)).collect()
    }

    /// One of `0..n`, all equally likely. Like the two below, it gives `None` on a path that is too long.
    pub fn below(&mut self, n: u64) -> Option<u64> {
        self.fork(Mover::Chance, n, |_| Some(Rational::ratio(1, n)))
    }

    /// An index, as likely as its weight. No weight is negative, and some are not 0.
    pub fn pick(&mut self, weights: &[Rational]) -> Option<usize> {
        let possible: Vec<_> = (0..weights.len()).filter(|&at| !weights[at].is_zero()).collect();
        let total = weights.iter().fold(Rational::ZERO, |sum, weight| &sum + weight);
        let way = self.fork(Mover::Chance, possible.len() as u64, |way| {
            weights[possible[way as usize]].checked_div(&total)
        })?;
        Some(possible[way as usize])
    }

    /// The position of one of so many options.
    pub fn option(&mut self, mover: Mover, options: usize) -> Option<usize> {
        self.fork(mover, options as u64, |_| Some(Rational::ONE)).map(|option| option as usize)
    }
}
