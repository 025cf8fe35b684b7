//! Each floating-point method against the exact solution, on grids with seeded chances.

use super::doubles::{Doubles, FLOOR};
use super::fronts::Fronts;
use super::order::Neighbours;
use super::{Scalar, System, sweeps};
use crate::Work;
use oddsmith_core::{Amount, Arithmetic, Ball, Budget, Number, Settings};

type Solve<'a> = &'a dyn Fn(&[f64]) -> Option<Vec<f64>>;

/// A walk on a square, with a few long jumps, that leaves at the edge.
fn grid(side: usize, seed: u64) -> System<Number> {
    let mut state = seed;
    let mut random = |below: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % below
    };
    let row = |at: usize| {
        let (x, y) = (at % side, at / side);
        let places = [
            (x + 1, y),
            (x.wrapping_sub(1), y),
            (x, y + 1),
            (x, y.wrapping_sub(1)),
            (random(side as u64) as usize, y),
        ];
        let weights = [1 + random(3), 1 + random(3), 1 + random(3), 1 + random(3), u64::from(random(8) == 0)];
        let step = |((x, y), weight): ((usize, usize), u64)| {
            ((x < side && y < side).then(|| x + side * y), Number::ratio(weight as i64, weights.iter().sum()))
        };
        places.into_iter().zip(weights).filter(|(_, weight)| *weight > 0).map(step).collect::<Vec<_>>()
    };
    let (rows, mut system): (Vec<_>, _) = ((0..side * side).map(row).collect(), System::default());
    system.rebuild(rows.iter().map(|row| row.iter().map(|(to, chance)| (*to, chance))));
    system
}

#[test]
fn fronts_and_sweeps_bound_the_exact_solution() {
    let work =
        Work::new(Settings { arithmetic: Arithmetic::Exact, ..Settings::default() }, &Budget::default());
    for (side, pull) in [(1, false), (2, true), (5, false), (9, true), (20, false), (20, true)] {
        let mut system = grid(side, side as u64 + u64::from(pull));
        let given: Vec<f64> = (0..system.len()).map(|at| [1.0, 0.0, 0.0, -2.0, 0.0][at % 5]).collect();
        let mut exact: Vec<Number> = given.iter().map(|&entry| (entry as i64).into()).collect();
        let solver = Number::solver(&mut system, None, &work).unwrap().unwrap();
        assert!(solver.solve(&system, &mut exact, pull, None, &work).unwrap());

        let plain = Doubles::new(&system, 1e-15);
        let fronts =
            Fronts::new(&plain, &Neighbours::of(&system), &mut work.budget.reserve("the fronts")).unwrap();
        let doubles = if pull { plain.transposed() } else { plain };
        let swept = |given: &[f64]| {
            sweeps::solve(&doubles, given, pull, |_, x| 1e-40 + 1e-15 * x.abs(), &mut 1e9, &work.budget)
                .unwrap()
        };
        let methods: [Solve; 2] = [&|given| Some(fronts.solve(given, pull)), &swept];
        for solve in methods {
            let (x, radii) = (solve(&given).unwrap(), vec![0.0; given.len()]);
            let errors = doubles.errors(&x, &given, &radii, FLOOR, solve).unwrap();
            for ((x, error), exact) in x.iter().zip(&errors).zip(&exact) {
                assert!(
                    *error < 1e-9 && (x - exact.to_f64()).abs() <= *error,
                    "{x} ± {error} against {}",
                    exact.to_f64()
                );
            }
            // A wrong solution must get a bound that owns up to it.
            let off: Vec<f64> = x.iter().map(|x| x + 0.01).collect();
            assert!(
                doubles
                    .errors(&off, &given, &radii, FLOOR, solve)
                    .unwrap()
                    .iter()
                    .all(|&error| error >= 0.01)
            );
        }

        let mut balls = system.map(Number::to_ball);
        let mut rounded: Vec<Ball> = given.iter().map(|&entry| Ball::exactly(entry)).collect();
        Ball::solver(&mut balls, None, &work)
            .unwrap()
            .unwrap()
            .solve(&balls, &mut rounded, pull, None, &work)
            .unwrap();
        for (rounded, exact) in rounded.into_iter().zip(&exact) {
            assert!(
                rounded.into_number().compare(exact).is_none_or(|order| order.is_eq())
                    && rounded.error().unwrap().to_f64() < 1e-8
            );
        }
    }
}
