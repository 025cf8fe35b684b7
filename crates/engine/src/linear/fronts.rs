//! Solves x (I - Q) = b by elimination without subtraction in dense blocks (the multifrontal method).
//!
//! States whose rows fill alike are eliminated together in one dense front. What that adds to the later states waits
//! on a stack until their own front takes it in.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::doubles::Doubles;
use super::order::{Neighbours, Tree};
use oddsmith_core::{Reservation, Result, threads};

/// Smaller factors are dropped, so that no product underflows.
const TINY: f64 = 1e-150;
/// The pivots whose rows are applied together, few enough to stay in cache.
const PANEL: usize = 32;

pub(super) struct Fronts {
    /// The state that is eliminated at each step.
    order: Vec<u32>,
    /// For each front: its number of pivots, and where its steps end in `steps`.
    fronts: Vec<(usize, usize)>,
    steps: Vec<u32>,
    /// For each pivot in turn: the shares of going to each later step of its front, and the chances of coming from each.
    shares: Vec<f64>,
    arrivals: Vec<f64>,
    /// One over each pivot.
    stays: Vec<f64>,
    /// Whether any factor was dropped as tiny.
    pub has_dropped: bool,
}

/// A square block by rows, with one more column for the chance of leaving.
struct Front<'a> {
    size: usize,
    cells: &'a mut [f64],
}

impl Fronts {
    pub fn new(system: &Doubles, neighbours: &Neighbours, reservation: &mut Reservation) -> Result<Self> {
        let tree = Tree::of(neighbours);
        reservation.grow(16 * tree.entries + 24 * tree.widest * tree.widest + 24 * system.entry_count())?;
        let (columns, position) = (system.transposed(), &tree.positions);
        let (shares, arrivals) = (Vec::with_capacity(tree.entries), Vec::with_capacity(tree.entries));
        let mut done = Self {
            order: Vec::new(),
            fronts: Vec::new(),
            steps: Vec::new(),
            shares,
            arrivals,
            stays: Vec::new(),
            has_dropped: false,
        };
        // What earlier fronts add, each as the range of its steps in `done.steps` and its start in `stacked`.
        let (mut waiting, mut stacked): (Vec<(usize, usize, usize)>, Vec<f64>) = Default::default();
        let (mut local, mut cells, mut steps) = (vec![u32::MAX; system.len()], Vec::new(), Vec::new());
        for (first, end) in tree.fronts.windows(2).map(|pair| (pair[0], pair[1])) {
            let children = waiting.len()
                - waiting.iter().rev().take_while(|(from, ..)| (done.steps[*from] as usize) < end).count();
            let inherited =
                waiting[children..].iter().flat_map(|&(from, to, _)| done.steps[from..to].iter().copied());
            let own = tree.order[first..end]
                .iter()
                .flat_map(|&state| neighbours.of_state(state))
                .map(|&state| position[state as usize]);
            steps.clear();
            steps.extend(first as u32..end as u32);
            steps.extend(inherited.chain(own).filter(|&step| {
                step as usize >= end && std::mem::replace(&mut local[step as usize], 0) == u32::MAX
            }));
            steps[end - first..].sort_unstable();
            (0..).zip(&steps).for_each(|(at, &step)| local[step as usize] = at);

            let (size, width) = (steps.len(), steps.len() + 1);
            cells.clear();
            cells.resize(size * width, 0.0);
            for (pivot, &state) in tree.order[first..end].iter().enumerate() {
                let at = |(other, chance): (usize, f64), least: usize| {
                    (position[other] as usize >= least)
                        .then(|| (local[position[other] as usize] as usize, chance))
                };
                system
                    .row(state as usize)
                    .filter_map(|entry| at(entry, first))
                    .for_each(|(column, chance)| cells[pivot * width + column] += chance);
                columns
                    .row(state as usize)
                    .filter_map(|entry| at(entry, end))
                    .for_each(|(row, chance)| cells[row * width + pivot] += chance);
                cells[pivot * width + size] = system.leaks[state as usize];
            }
            for (from, to, start) in waiting.drain(children..).rev() {
                let own = &done.steps[from..to];
                for (&step, added) in own.iter().zip(stacked[start..].chunks(own.len() + 1)) {
                    let row = &mut cells[local[step as usize] as usize * width..][..width];
                    own.iter()
                        .zip(added)
                        .for_each(|(&step, chance)| row[local[step as usize] as usize] += chance);
                    row[size] += added[own.len()];
                }
                stacked.truncate(start);
            }
            steps.iter().for_each(|&step| local[step as usize] = u32::MAX);

            let (pivots, mut front) = (end - first, Front { size, cells: &mut cells });
            for panel in (0..pivots).step_by(PANEL) {
                reservation.grow(0)?;
                done.has_dropped |= front.eliminate(panel..pivots.min(panel + PANEL), &mut done.stays);
            }
            for pivot in 0..pivots {
                done.shares.extend_from_slice(&cells[pivot * width + pivot + 1..pivot * width + size]);
                done.arrivals.extend((pivot + 1..size).map(|row| cells[row * width + pivot]));
            }
            done.steps.extend_from_slice(&steps);
            done.fronts.push((pivots, done.steps.len()));
            if size > pivots {
                waiting.push((done.steps.len() - (size - pivots), done.steps.len(), stacked.len()));
                cells[pivots * width..]
                    .chunks(width)
                    .for_each(|row| stacked.extend_from_slice(&row[pivots..]));
            }
        }
        Ok(Self { order: tree.order, ..done })
    }

    pub fn entry_count(&self) -> usize {
        2 * self.shares.len() + self.stays.len()
    }

    /// `given (I - Q)^-1` for a row vector, or the same for a column vector if `pull`.
    pub fn solve(&self, given: &[f64], pull: bool) -> Vec<f64> {
        let (forward, backward) =
            if pull { (&self.arrivals, &self.shares) } else { (&self.shares, &self.arrivals) };
        let mut x: Vec<f64> = self.order.iter().map(|&state| given[state as usize]).collect();
        let starts = |front: usize| front.checked_sub(1).map_or(0, |before| self.fronts[before].1);
        let pivots = |front: usize| {
            (starts(front)..starts(front) + self.fronts[front].0)
                .map(move |at| (self.steps[at] as usize, &self.steps[at + 1..self.fronts[front].1]))
        };
        let mut at = 0;
        for (step, later) in (0..self.fronts.len()).flat_map(pivots) {
            x[step] *= if pull { self.stays[step] } else { 1.0 };
            let own = x[step];
            if own != 0.0 {
                later.iter().zip(&forward[at..]).for_each(|(&to, factor)| x[to as usize] += own * factor);
            }
            at += later.len();
        }
        for (step, later) in (0..self.fronts.len()).flat_map(pivots).rev() {
            at -= later.len();
            let sum: f64 =
                later.iter().zip(&backward[at..]).map(|(&from, factor)| x[from as usize] * factor).sum();
            x[step] = (x[step] + sum) * if pull { 1.0 } else { self.stays[step] };
        }
        let mut solved = vec![0.0; x.len()];
        self.order.iter().zip(x).for_each(|(&state, value)| solved[state as usize] = value);
        solved
    }
}

impl Front<'_> {
    /// Eliminates some pivots: finishes their own rows one by one, and then applies them all to each later row. Tells
    /// whether a factor was dropped.
    fn eliminate(&mut self, panel: Range<usize>, stays: &mut Vec<f64>) -> bool {
        /// Fewer products take less time than waking a thread.
        const MANY_PRODUCTS: usize = 400_000;
        let (width, has_dropped) = (self.size + 1, AtomicBool::new(false));
        let kept = |factor: f64| {
            if factor < TINY && factor != 0.0 {
                has_dropped.store(true, Relaxed);
            }
            if factor < TINY { 0.0 } else { factor }
        };
        let (above, below) = self.cells.split_at_mut(panel.end * width);
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for row in panel.clone() {
                    let (above, own) = above[..(row + 1) * width].split_at_mut(row * width);
                    apply(above, panel.start..row, own, &kept);
                    let stay = 1.0 / compensated_sum(&own[row + 1..]);
                    own[row + 1..].iter_mut().for_each(|share| *share = kept(*share * stay));
                    stays.push(stay);
                }
            },
        );
        let update = |rows: &mut [f64]| {
            pulp::Arch::new().dispatch(
                #[inline(always)]
                || {
                    for own in rows.chunks_mut(width) {
                        apply(above, panel.clone(), own, &kept);
                    }
                },
            )
        };
        let later = self.size - panel.end;
        if later * later * panel.len() < MANY_PRODUCTS {
            update(below);
        } else {
            threads::each(below.chunks_mut(later.div_ceil(threads::cores()) * width).collect(), update);
        }
        has_dropped.into_inner()
    }
}

/// Adds to one row the finished rows of some pivots, four at a time.
#[inline(always)]
fn apply(above: &[f64], pivots: Range<usize>, own: &mut [f64], kept: &impl Fn(f64) -> f64) {
    let width = own.len();
    let pivot_row = |pivot: usize, from: usize| &above[pivot * width + from..(pivot + 1) * width];
    for first in pivots.clone().step_by(4) {
        let (last, mut factors) = (pivots.end.min(first + 4), [0.0; 4]);
        for pivot in first..last {
            own[pivot] = kept(own[pivot]);
            factors[pivot - first] = own[pivot];
            (pivot + 1..last)
                .for_each(|column| own[column] += factors[pivot - first] * above[pivot * width + column]);
        }
        if factors != [0.0; 4] {
            let [a, b, c, d] = [0, 1, 2, 3].map(|offset| pivot_row((first + offset).min(last - 1), last));
            for ((((cell, a), b), c), d) in own[last..].iter_mut().zip(a).zip(b).zip(c).zip(d) {
                *cell += (factors[0] * a + factors[1] * b) + (factors[2] * c + factors[3] * d);
            }
        }
    }
}

/// Kahan's sum, whose error does not grow with the number of terms.
#[inline(always)]
fn compensated_sum(terms: &[f64]) -> f64 {
    let (mut sum, mut lost) = (0.0, 0.0);
    for term in terms {
        let (before, term) = (sum, term - lost);
        sum += term;
        lost = (sum - before) - term;
    }
    sum
}
