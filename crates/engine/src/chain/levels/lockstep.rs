//! Listing a counter that only ever gains one amount, such as turns, in plain doubles.
//!
//! All runs then move from one total to the next together. Nothing is subtracted, so one relative bound covers
//! every number.

use oddsmith_core::numbers::ROUNDING;
use oddsmith_core::{Amount, Ball, Budget, Result};

use crate::chain::floor::{FLOOR, NEGLIGIBLE, floored};

pub(super) struct Lockstep {
    level: Vec<Step<f64>>,
    gaining: Vec<Step<f64>>,
    /// The relative error that each total adds.
    growth: f64,
}

#[derive(Default)]
pub(super) struct Stretch {
    /// How many totals were worked through.
    pub totals: usize,
    /// Which of those totals, a sink's position, and the chance to end there.
    pub listed: Vec<(usize, u32, Ball)>,
    /// The runs at the next total.
    pub rest: Vec<Ball>,
}

impl Lockstep {
    /// `level` gains nothing and leads to later positions. `None` if doubles could underflow within one total.
    pub fn new<W: Amount>(positions: usize, level: &[Step<W>], gaining: &[Step<W>]) -> Option<Self> {
        let mut arriving = vec![1.0; positions];
        level.iter().chain(gaining).for_each(|step| arriving[step.to as usize] += 1.0);
        // The greatest error and the least chance of a way to each position.
        let mut ways = vec![(0.0f64, 1.0f64); positions];
        let (mut growth, mut least) = (0.0f64, 1.0f64);
        for (index, step) in level.iter().chain(gaining).enumerate() {
            let ((error, chance), own) = (ways[step.from as usize], step.chance.to_ball());
            let error = error + own.relative_error() + arriving[step.to as usize] * ROUNDING;
            let chance = chance * own.to_f64();
            (growth, least) = (growth.max(error), least.min(chance));
            if index < level.len() {
                let way = &mut ways[step.to as usize];
                *way = (way.0.max(error), way.1.min(chance));
            }
        }
        let plain = |steps: &[Step<W>]| {
            let plain = |step: &Step<W>| Step {
                from: step.from,
                to: step.to,
                chance: step.chance.to_ball().to_f64(),
            };
            steps.iter().map(plain).collect()
        };
        (least >= FLOOR && growth < 1e-10).then(|| Self {
            level: plain(level),
            gaining: plain(gaining),
            growth,
        })
    }

    /// Works through at most `most` totals, until only `enough` is left. `None` if a listed chance would be too
    /// small for doubles.
    pub fn run(
        &self,
        start: &[Ball],
        sinks: &[u32],
        enough: f64,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Stretch>> {
        let (mut error, mut raised) = (0.0f64, 0.0);
        let mut here = vec![0.0; start.len()];
        for (plain, ball) in here.iter_mut().zip(start).filter(|(_, ball)| !ball.is_zero()) {
            *plain = ball.to_f64().max(FLOOR);
            raised += if *plain == FLOOR { FLOOR } else { 0.0 };
            error = error.max(ball.relative_error());
        }
        if error > 1e-6 {
            return Ok(None);
        }
        // Errors compound, and the margin covers that while they stay this small.
        let most = most.min((1e-4 / self.growth) as usize);
        let ball = |chance: f64, error: f64, raised: f64| match chance {
            0.0 => Ball::ZERO,
            _ => Ball::within(chance, 1.001 * (chance * error + raised)),
        };
        let (mut next, mut stretch) = (here.clone(), Stretch::default());
        while stretch.totals < most && (stretch.totals % 16 != 0 || here.iter().sum::<f64>() > enough) {
            budget.check()?;
            error += self.growth;
            self.level
                .iter()
                .for_each(|step| here[step.to as usize] += here[step.from as usize] * step.chance);
            for &sink in sinks.iter().filter(|&&sink| here[sink as usize] > 0.0) {
                if raised > here[sink as usize] * NEGLIGIBLE {
                    return Ok(None);
                }
                stretch.listed.push((stretch.totals, sink, ball(here[sink as usize], error, raised)));
            }
            next.fill(0.0);
            self.gaining
                .iter()
                .for_each(|step| next[step.to as usize] += here[step.from as usize] * step.chance);
            next.iter_mut().for_each(|chance| *chance = floored(*chance));
            raised += FLOOR * next.len() as f64;
            std::mem::swap(&mut here, &mut next);
            stretch.totals += 1;
        }
        stretch.rest = here.iter().map(|&chance| ball(chance, error, raised)).collect();
        Ok(Some(stretch))
    }
}

/// A step with one definite gain. States are known by their position in the order of work.
pub(super) struct Step<W> {
    pub from: u32,
    pub to: u32,
    pub chance: W,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use oddsmith_core::Number;

    const SINK: u32 = 5;

    /// From each position: a step that gains, and one that does not if it leads to a later position.
    fn steps(rows: &[(u32, u32, i64)]) -> [Vec<Step<Number>>; 2] {
        let [mut level, mut gaining] = [Vec::new(), Vec::new()];
        for (from, &(first, second, sevenths)) in (0..).zip(rows) {
            gaining.push(Step { from, to: first, chance: Number::ratio(sevenths, 7) });
            let other = Step { from, to: second, chance: Number::ratio(7 - sevenths, 7) };
            if second > from { level.push(other) } else { gaining.push(other) }
        }
        [level, gaining]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn its_bounds_hold_the_fractions(rows in prop::collection::vec((0..=SINK, 0..=SINK, 1..7i64), 5)) {
            let [level, gaining] = steps(&rows);
            let mut exact = vec![Number::ZERO; 6];
            exact[0] = Number::ONE;
            let start: Vec<_> = exact.iter().map(Number::to_ball).collect();
            let lockstep = Lockstep::new(6, &level, &gaining).unwrap();
            // Long enough for some chances to fall below the floor, and for some of those to be listed.
            let Some(stretch) = lockstep.run(&start, &[SINK], 0.0, 250, &Budget::default()).unwrap() else {
                return Err(TestCaseError::reject("too small for doubles"));
            };
            let holds = |ball: &Ball, exact: &Number| {
                let off = (ball.to_f64() - exact.to_f64()).abs();
                ball.is_zero() == exact.is_zero() && off <= ball.error().unwrap().to_f64()
            };
            for total in 0..stretch.totals {
                for step in &level {
                    let passing = exact[step.from as usize].clone();
                    exact[step.to as usize].add_product(&passing, &step.chance);
                }
                let listed = stretch.listed.iter().find(|(own, ..)| *own == total).map_or(Ball::ZERO, |own| own.2);
                prop_assert!(holds(&listed, &exact[SINK as usize]) && listed.relative_error() < 1e-11);
                let mut next = vec![Number::ZERO; 6];
                gaining.iter().for_each(|step| next[step.to as usize].add_product(&exact[step.from as usize], &step.chance));
                exact = next;
            }
            prop_assert!(stretch.rest.iter().zip(&exact).all(|(ball, exact)| holds(ball, exact)));
        }
    }
}
