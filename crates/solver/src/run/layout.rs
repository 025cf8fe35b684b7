//! What the states of each location hold.

use oddsmith_core::{Interval, Rational};
use oddsmith_engine::chain::Word;

use oddsmith_ir::code::Reg;

/// What a state at one location holds.
#[derive(Clone, Default)]
pub struct Layout {
    pub resume: u32,
    pub regs: Vec<Reg>,
    /// By position in `regs`.
    pub clamps: Vec<(usize, Clamp)>,
    /// Whether a run that goes straight on from here to the next location need not stop here.
    pub may_pass: bool,
    /// Whether every run does, but may earn a reward on the way.
    pub only_earns: bool,
    /// See [`Cut::Local`](oddsmith_ir::code::Cut::Local).
    pub is_local: bool,
    /// Before a loop with no bound: the positions in `regs` that it never changes.
    pub invariant: Vec<usize>,
    /// Between the passes of a loop that uses their number for nothing else: the position of that, and the register
    /// of how many there are.
    pub passes: Option<(usize, Reg)>,
    /// For an output: the registers of its value and of whether the run counts.
    pub output: Option<(Reg, Reg)>,
    /// For a choice that follows a policy.
    pub observation: Option<Projection>,
}

/// How a state is turned into the one that a policy knows.
#[derive(Clone)]
pub struct Projection {
    pub location: Word,
    /// The positions in [`Layout::regs`] that are kept, each with the bounds that the policy sees it within.
    pub seen: Vec<(usize, Option<Clamp>)>,
}

impl Layout {
    /// The bounds that the register at this position is clamped to.
    pub fn bounds(&self, at: usize) -> Option<&Interval> {
        self.clamps.iter().find(|(own, _)| *own == at).map(|(_, clamp)| &clamp.bounds)
    }
}

/// The bounds past which the value of a number makes no difference.
#[derive(Clone)]
pub struct Clamp {
    pub bounds: Interval,
    /// The least and the greatest word of a small whole number within them.
    pub words: [i32; 2],
    /// Whether those words are the bounds themselves.
    is_whole: bool,
}

impl Clamp {
    /// `None` if there are no bounds.
    pub fn new(bounds: Interval) -> Option<Self> {
        let word = |end: Option<Rational>, open: i32| end.map_or(open, |end| (2.0 * end.to_f64()) as i32);
        let low = word(bounds.low.as_ref().map(Rational::ceil), i32::MIN);
        let high = word(bounds.high.as_ref().map(Rational::floor), i32::MAX);
        let is_small = |end: &Rational| end.is_whole() && end.to_f64().abs() < 1e9;
        let is_whole = bounds.low.iter().chain(&bounds.high).all(is_small) && low <= high;
        (bounds != Interval::ALL).then_some(Self { bounds, words: [low, high], is_whole })
    }

    #[inline(always)]
    pub fn surely_keeps(&self, word: Word) -> bool {
        word & 1 == 0 && (self.words[0]..=self.words[1]).contains(&(word as i32))
    }

    /// The clamped word of a small whole number.
    pub fn of_whole(&self, word: Word) -> Option<Word> {
        (self.is_whole && word & 1 == 0).then(|| (word as i32).clamp(self.words[0], self.words[1]) as Word)
    }
}
