//! What a roll or a reward gave, remembered.

use oddsmith_engine::chain::{Label, Word};
use rustc_hash::FxHashMap;

/// A roll's outcomes, after one label.
#[derive(Clone, Copy)]
pub(super) struct Branches {
    /// The label of the rest; for a gain, the label with the gain.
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
}

/// What one instruction has given, by label and arguments. The last answer is kept at hand.
#[derive(Default)]
pub(super) struct Memo {
    pub last: Option<(Vec<Word>, Branches)>,
    pub all: FxHashMap<Box<[Word]>, Branches>,
}
