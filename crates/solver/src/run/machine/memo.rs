//! What a roll or a reward gave, remembered.

use oddsmith_engine::chain::{Label, Word};
use rustc_hash::FxHashMap;

/// A roll's outcomes, after one label.
#[derive(Clone, Copy)]
pub(super) struct Branches {
    /// The label of the rest; for a reward, the label with the reward.
    pub label: Label,
    /// Where the outcomes are in `Machine::outcomes`.
    pub start: u32,
    pub count: u32,

    pub rest: Rest,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rest {
    Nothing,
    CutOff,
    Endless,
    /// There are no outcomes, but a pool to deal. `start` is its position in `Machine::pools`.
    Dealt,
    /// Likewise for several pools, in `Machine::orders`.
    Ordered,
}

/// The label before an instruction, and its arguments. If it has more than three, they are there by one number.
pub(super) type Key = [Word; 4];

/// What one instruction has given. The last answer is kept at hand.
#[derive(Default)]
pub(super) struct Memo {
    pub last: Option<(Key, Branches)>,
    pub all: FxHashMap<Key, Branches>,
}
