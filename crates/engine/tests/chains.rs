//! The solver against dense elimination over fractions, on generated chains.

use dashu_ratio::RBig;
use oddsmith_core::{Arithmetic, Budget, Interval, Number, Rational, Result, Settings, Value};
use oddsmith_engine::Work;
use oddsmith_engine::chain::{self, Label, Labels, Location, Model, Output, Transitions, Word};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A step: where to, its weight, and what it adds to the counter. States past the last row are the two ends.
type Step = (usize, u64, i64);

struct Chain {
    rows: Vec<Vec<Step>>,
    labels: Labels,
    outputs: Vec<Output>,
}

const PLACES: [Location; 5] =
    [Location::Barrier, Location::Loop, Location::Output(0), Location::Output(1), Location::End];

impl Model for Chain {
    fn locations(&self) -> &[Location] {
        &PLACES
    }

    fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    fn labels(&mut self) -> &mut Labels {
        &mut self.labels
    }

    fn start(&mut self) -> Vec<Word> {
        vec![0, 0]
    }

    fn step(&mut self, state: &[Word], transitions: &mut Transitions) -> Result<()> {
        if state[0] != 1 {
            transitions.go(Label::CERTAIN, [state[0] + 1, state[1]]);
            return Ok(());
        }
        let row = &self.rows[state[1] as usize];
        let total: u64 = row.iter().map(|step| step.1).sum();
        for &(to, weight, gain) in row {
            let label = self.labels.times(Label::CERTAIN, &Number::ratio(weight as i64, total));
            let label = self.labels.reward(label, 0, &gain.into());
            transitions
                .go(label, to.checked_sub(self.rows.len()).map_or([1, to as Word], |end| [2, end as Word]));
        }
        Ok(())
    }

    fn outcome(&self, state: &[Word]) -> Option<Value> {
        Some((state[1] == 0).into())
    }

    fn variables(&self, _: &[Word]) -> Vec<(String, Value)> {
        Vec::new()
    }
}

/// Solves x = b + Q x by Gauss-Jordan elimination, where x is 0 for the states that cannot end.
fn dense(rows: &[Vec<Step>], b: impl Fn(&Step) -> RBig) -> Vec<RBig> {
    let n = rows.len();
    let mut ends: Vec<bool> = (0..n + 2).map(|state| state >= n).collect();
    for state in (0..n * n).map(|i| i % n) {
        ends[state] |= rows[state].iter().any(|step| ends[step.0]);
    }
    let mut matrix = vec![vec![RBig::ZERO; n + 1]; n];
    for (i, row) in rows.iter().enumerate() {
        matrix[i][i] = RBig::ONE;
        for step in row.iter().filter(|_| ends[i]) {
            let chance = RBig::from(step.1) / RBig::from(row.iter().map(|step| step.1).sum::<u64>());
            matrix[i][n] += &chance * b(step);
            if step.0 < n {
                matrix[i][step.0] -= chance;
            }
        }
    }
    for k in 0..n {
        let pivot: Vec<RBig> = matrix[k].iter().map(|entry| entry / &matrix[k][k]).collect();
        for row in matrix.iter_mut().filter(|row| !row[k].is_zero()) {
            let factor = row[k].clone();
            row.iter_mut().zip(&pivot).for_each(|(entry, above)| *entry -= &factor * above);
        }
        matrix[k] = pivot;
    }
    matrix.into_iter().map(|row| row[n].clone()).chain([RBig::ZERO, RBig::ZERO]).collect()
}

fn check(rows: Vec<Vec<Step>>) {
    let n = rows.len();
    let ending = dense(&rows, |step| RBig::from(u8::from(step.0 >= n)));
    let reach = |to: usize| if to >= n { RBig::ONE } else { ending[to].clone() };
    let first_end = dense(&rows, |step| RBig::from(u8::from(step.0 == n)));
    let first = dense(&rows, |step| RBig::from(step.2) * reach(step.0));
    let second = dense(&rows, |step| {
        RBig::from(step.2 * step.2) * reach(step.0) + RBig::from(2 * step.2) * &first[step.0]
    });
    for arithmetic in [Arithmetic::Exact, Arithmetic::Float] {
        let output = |counter| Output { counter, range: Interval::ALL, surely_ends: false, span: None };
        let mut model = Chain {
            rows: rows.clone(),
            labels: Labels::default(),
            outputs: vec![output(None), output(Some(0))],
        };
        // Listing a long tail would take most of the time, and other tests check listings.
        let mean_only = n > 6 || rows.iter().flatten().any(|step| step.1 > 9 || step.2 < 0);
        let found = chain::solve(
            &mut model,
            &Work::new(Settings { arithmetic, mean_only, ..Settings::default() }, &Budget::default()),
        )
        .unwrap();
        let agree = |found: &Number, expected: RBig| {
            let expected = Number::from(&Rational::from(expected));
            let same = if arithmetic == Arithmetic::Exact {
                found.minus(&expected).is_zero()
            } else {
                let error = found.to_ball().error().expect("it has a bound").to_f64();
                found.compare(&expected).is_none_or(|order| order.is_eq())
                    && error < 1e-6 * (1.0 + expected.to_f64().abs())
            };
            assert!(same, "{arithmetic:?}: found {found:?}, expected {}", expected.to_f64());
        };
        agree(&found[0].never_ends, RBig::ONE - &ending[0]);
        if !ending[0].is_zero() {
            let mean = &first[0] / &ending[0];
            let chance = found[0].mean.as_ref().unwrap();
            agree(chance, &first_end[0] / &ending[0]);
            assert!(chance.to_ball().relative_error() < 1e-9);
            assert_eq!(found[1].variance.is_none(), mean_only);
            found[1]
                .variance
                .iter()
                .for_each(|variance| agree(variance, &second[0] / &ending[0] - &mean * &mean));
            agree(found[1].mean.as_ref().unwrap(), mean);
        }
    }
}

fn chains(
    sizes: std::ops::Range<usize>,
    weights: std::ops::Range<u64>,
    gains: std::ops::Range<i64>,
) -> impl Strategy<Value = Vec<Vec<Step>>> {
    sizes.prop_flat_map(move |n| {
        prop::collection::vec(prop::collection::vec((0..n + 2, weights.clone(), gains.clone()), 1..5), n)
    })
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() })]

    #[test]
    fn small_chains(rows in chains(1..7, 1..4, 0..3)) {
        check(rows);
    }

    #[test]
    fn chains_that_need_lifting(rows in chains(20..36, 1..1000, -3..4)) {
        check(rows);
    }

    #[test]
    fn chains_with_huge_weights(rows in chains(5..12, 1..1 << 60, -3..4)) {
        check(rows);
    }
}
