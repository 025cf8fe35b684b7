//! Gauss-Seidel iteration on x = b + x Q, for components that elimination would fill too much.
//!
//! Each sweep passes on what waits in a state, in the order in which the states were found. That carries chance along
//! every forward step at once, so it takes about as many sweeps as a run takes steps back.

use super::System;
use super::doubles::Doubles;
use oddsmith_core::{Budget, Result};

/// About how many entries a sweep could visit in the time that elimination would take.
///
/// The states were found breadth first, so the longest usual step is about as long as a cut through them is wide,
/// and elimination costs about the cube of that.
pub(super) fn worth<W>(system: &System<W>) -> f64 {
    let reach = |row: usize| {
        system.row(row).iter().map(|(column, _)| row.abs_diff(*column as usize)).max().unwrap_or(0)
    };
    let mut reaches: Vec<usize> = (0..system.len()).step_by(system.len() / 256 + 1).map(reach).collect();
    reaches.sort_unstable();
    (reaches[reaches.len() / 2] as f64).powi(3) / 8.0
}

/// `x` with `x (I - Q)` near `given`: no state has more than `little` still waiting, given its share so far.
///
/// `None` when that takes more work than is left in `patience`.
pub(super) fn solve(
    system: &Doubles,
    given: &[f64],
    backwards: bool,
    little: impl Fn(usize, f64) -> f64,
    patience: &mut f64,
    budget: &Budget,
) -> Result<Option<Vec<f64>>> {
    let (mut waiting, mut x) = (given.to_vec(), vec![0.0; system.len()]);
    let stays: Vec<f64> = system.leaving.iter().map(|leaving| 1.0 / leaving).collect();
    for sweep in 1.. {
        let mut passed = 0;
        for at in 0..system.len() {
            let state = if backwards { system.len() - 1 - at } else { at };
            if waiting[state].abs() > little(state, x[state]) {
                let visits = std::mem::take(&mut waiting[state]) * stays[state];
                x[state] += visits;
                passed += 1 + system.row(state).len();
                system.row(state).for_each(|(to, chance)| waiting[to] += visits * chance);
            }
        }
        *patience -= (passed + system.len() / 2) as f64;
        if passed == 0 || *patience < 0.0 {
            break;
        }
        budget.progress("sweeps made", sweep)?;
    }
    Ok((*patience >= 0.0).then_some(x))
}
