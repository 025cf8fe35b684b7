//! The LU factors of a component, with buffers that the next one can use again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// `I - Q` as a product of triangles. Rows and columns are counted in the order of elimination.
pub(crate) struct Factors<F> {
    /// The state that is eliminated at each step.
    pub(super) order: Vec<u32>,
    /// For each row, where its entries left of the diagonal start, and where those right of it do.
    pub(super) starts: Vec<[usize; 2]>,
    /// Left: the chance of going to an earlier state. Right: of going to a later one, given that the state is left.
    pub(super) entries: Vec<(u32, F)>,
    /// One over each pivot: how long a visit lasts.
    pub(super) stays: Vec<F>,
    /// The chance of leaving the component, given that the state is left.
    pub(super) leaks: Vec<F>,
    pub(super) scratch: Scratch<F>,
}

pub(super) struct Scratch<F> {
    pub(super) steps: Vec<u32>,
    pub(super) row: Vec<F>,
    pub(super) earlier: BinaryHeap<Reverse<u32>>,
    pub(super) later: Vec<u32>,
    pub(super) present: Vec<bool>,
}

impl<F> Default for Factors<F> {
    fn default() -> Self {
        let scratch = Scratch {
            steps: Vec::new(),
            row: Vec::new(),
            earlier: BinaryHeap::new(),
            later: Vec::new(),
            present: Vec::new(),
        };
        Self {
            order: Vec::new(),
            starts: Vec::new(),
            entries: Vec::new(),
            stays: Vec::new(),
            leaks: Vec::new(),
            scratch,
        }
    }
}
