//! Finds out how much of a state a step depends on, by running it on symbols in the place of the state's words.
//!
//! A symbol can be copied, put into a list, taken out of one, and moved by a constant. Anything else asks a [`Test`] of
//! the word behind it. Every state that gives the same answers takes the same path through the code.

use std::rc::Rc;

use indexmap::IndexSet;
use oddsmith_core::Result;
use oddsmith_engine::chain::Word;
use rustc_hash::FxBuildHasher;

use super::heap::{Heap, Items, is_symbol, symbol, symbol_number, truth};
use oddsmith_ir::code::Op;

/// A word that a step starts with, by its position among these: a 0, the variables of the state, and then the items of
/// each list that [`Test::Shape`] has opened.
pub type Input = u32;

/// An input plus a constant. With input 0, it is just the constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub input: Input,
    pub shift: Word,
}

impl Term {
    #[inline]
    pub fn of(self, inputs: &[Word]) -> Word {
        inputs[self.input as usize].wrapping_add(self.shift)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Symbol {
    Term(Term),
    /// Some of its items are symbols.
    List(Rc<[Word]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// The answer is the word itself.
    Word(Input),
    /// The answer is [`WHOLE`], [`OTHER`], or the length of a short list.
    Shape(Input),
    /// Whether the word of a whole number is at most this. For any other value, the answer is [`OTHER`].
    AtMost(Input, i32),
}

/// A whole number that is too small to overflow when it is shifted.
const WHOLE: u32 = u32::MAX;
const OTHER: u32 = u32::MAX - 1;
/// No such number, and no shift, is as large as this.
const LARGE: u32 = 1 << 29;
const LONGEST_LIST: usize = 32;

impl Test {
    /// The items of a list that it opens become inputs.
    #[inline]
    pub fn ask(self, inputs: &mut Vec<Word>, heap: &Heap) -> u32 {
        match self {
            Test::Word(input) => inputs[input as usize],
            Test::AtMost(input, _) if inputs[input as usize] & 1 == 1 => OTHER,
            Test::AtMost(input, bound) => u32::from(inputs[input as usize] as i32 <= bound),
            Test::Shape(input) if is_modest(inputs[input as usize]) => WHOLE,
            Test::Shape(input) => match heap.items(inputs[input as usize]) {
                Some(Items::Flat(items)) if items.len() <= LONGEST_LIST => {
                    inputs.extend_from_slice(items);
                    items.len() as u32
                }
                _ => OTHER,
            },
        }
    }
}

#[inline]
fn is_modest(word: Word) -> bool {
    word & 1 == 0 && (word as i32).unsigned_abs() < LARGE
}

/// What the tests so far tell of an input.
#[derive(Clone)]
struct Known {
    is_pinned: bool,
    /// With the input that is the first item, if it is a list.
    shape: Option<(u32, Input)>,
    /// The words that a whole number lies between.
    low: i32,
    high: i32,
}

const UNKNOWN: Known = Known { is_pinned: false, shape: None, low: i32::MIN, high: i32::MAX };

#[derive(Default)]
pub struct Trace {
    pub is_on: bool,
    /// Whether symbols may only be copied, so that anything else pins them.
    is_opaque: bool,
    /// Whether the step stops at the first location where it may.
    pub is_short: bool,
    /// The location that the step started from.
    pub location: Word,
    inputs: Vec<Word>,
    known: Vec<Known>,
    /// Each test with its answer.
    pub path: Vec<(Test, u32)>,
    symbols: IndexSet<Symbol, FxBuildHasher>,
    /// The number of the first of them. No number is used twice, since remembered results outlive a trace.
    first: u32,
}

impl Trace {
    /// Whether another trace can begin. None does within another.
    pub fn is_free(&self) -> bool {
        !self.is_on && self.first < 1 << 27
    }

    pub fn begin(&mut self, state: &[Word], is_opaque: bool, is_short: bool) {
        self.first += self.symbols.len() as u32;
        self.symbols.clear();
        self.path.clear();
        self.inputs.clear();
        self.inputs.extend_from_slice(state);
        self.inputs[0] = 0;
        self.known.clear();
        self.known.resize(state.len(), UNKNOWN);
        self.location = state[0];
        self.is_on = true;
        self.is_opaque = is_opaque;
        self.is_short = is_short;
    }

    pub fn end(&mut self) {
        self.is_on = false;
        self.is_short = false;
    }

    pub fn input_count(&self) -> usize {
        self.inputs.len()
    }

    pub fn is_pinned(&self, input: Input) -> bool {
        self.known[input as usize].is_pinned
    }

    /// The symbol for an input as it is.
    pub fn input(&mut self, input: Input) -> Word {
        self.word(Symbol::Term(Term { input, shift: 0 }))
    }

    fn word(&mut self, own: Symbol) -> Word {
        symbol(self.first + self.symbols.insert_full(own).0 as u32)
    }

    pub fn symbol(&self, word: Word) -> Option<&Symbol> {
        is_symbol(word).then(|| &self.symbols[(symbol_number(word) - self.first) as usize])
    }

    pub fn term(&self, word: Word) -> Option<Term> {
        match self.symbol(word)? {
            Symbol::Term(term) => Some(*term),
            Symbol::List(_) => None,
        }
    }

    /// The word itself in the place of a symbol that is pinned.
    pub fn resolved(&self, word: Word) -> Word {
        self.term(word).filter(|term| self.is_pinned(term.input)).map_or(word, |term| term.of(&self.inputs))
    }

    fn ask(&mut self, test: Test, heap: &Heap) -> u32 {
        let answer = test.ask(&mut self.inputs, heap);
        self.known.resize(self.inputs.len(), UNKNOWN);
        self.path.push((test, answer));
        answer
    }

    /// The word that a symbol stands for. From now on the step depends on all of it.
    pub fn pin(&mut self, word: Word, heap: &mut Heap) -> Result<Word> {
        match self.symbol(word).cloned() {
            None => Ok(word),
            Some(Symbol::Term(term)) => {
                if !self.is_pinned(term.input) {
                    self.ask(Test::Word(term.input), heap);
                    self.mark_pinned(term.input);
                }
                Ok(term.of(&self.inputs))
            }
            Some(Symbol::List(items)) => {
                let items = items.iter().map(|&item| self.pin(item, heap)).collect::<Result<Vec<_>>>()?;
                heap.list_of(&items)
            }
        }
    }

    fn mark_pinned(&mut self, input: Input) {
        self.known[input as usize].is_pinned = true;
        if let Some((length @ ..OTHER, first)) = self.known[input as usize].shape {
            (first..first + length).for_each(|item| self.mark_pinned(item));
        }
    }

    /// The term of a symbol that tests may yet be asked of.
    fn open_term(&self, word: Word) -> Option<Term> {
        self.term(word).filter(|term| !self.is_opaque && !self.is_pinned(term.input))
    }

    /// The shape of a symbol that is not pinned, and the input that is its first item.
    fn shape(&mut self, word: Word, heap: &Heap) -> Option<(Term, u32, Input)> {
        let term = self.open_term(word)?;
        if self.known[term.input as usize].shape.is_none() {
            let first = self.inputs.len() as Input;
            let shape = self.ask(Test::Shape(term.input), heap);
            self.known[term.input as usize].shape = Some((shape, first));
        }
        self.known[term.input as usize].shape.map(|(shape, first)| (term, shape, first))
    }

    /// A symbol that stands for a whole number.
    fn whole(&mut self, word: Word, heap: &Heap) -> Option<Term> {
        self.shape(word, heap).filter(|&(_, shape, _)| shape == WHOLE).map(|(term, ..)| term)
    }

    /// The items of a symbol that stands for a short list.
    pub fn items(&mut self, word: Word, heap: &Heap) -> Option<Vec<Word>> {
        if let Symbol::List(items) = self.symbol(word)? {
            return Some(items.to_vec());
        }
        let (_, length, first) = self.shape(word, heap).filter(|&(_, shape, _)| shape < OTHER)?;
        Some((first..first + length).map(|item| self.input(item)).collect())
    }

    /// A list of these items, which may be symbols.
    pub fn list(&mut self, items: &[Word], heap: &mut Heap) -> Result<Word> {
        let mut items = Vec::from_iter(items.iter().map(|&item| self.resolved(item)));
        // A list within a list is made at once, so that no list needs another to be made first.
        for item in &mut items {
            if self.is_opaque || matches!(self.symbol(*item), Some(Symbol::List(_))) {
                *item = self.pin(*item, heap)?;
            }
        }
        if items.iter().any(|&item| is_symbol(item)) {
            Ok(self.word(Symbol::List(items.into())))
        } else {
            heap.list_of(&items)
        }
    }

    /// `None` if it is no small whole number.
    fn is_at_most(&mut self, term: Term, bound: i64, heap: &Heap) -> Option<bool> {
        let bound = bound - i64::from(term.shift as i32);
        let bound = i32::try_from(bound).ok().filter(|&bound| bound < i32::MAX)?;
        let Known { low, high, .. } = self.known[term.input as usize];
        if bound < low || high <= bound {
            return Some(high <= bound);
        }
        let answer = self.ask(Test::AtMost(term.input, bound), heap);
        let known = &mut self.known[term.input as usize];
        match answer {
            0 => known.low = bound + 1,
            1 => known.high = bound,
            _ => return None,
        }
        Some(answer == 1)
    }

    /// Whether a symbol stands for a whole number between these words.
    pub fn is_within(&mut self, word: Word, [low, high]: [i32; 2], heap: &Heap) -> bool {
        self.open_term(word).is_some_and(|term| {
            (low, high) != (i32::MIN, i32::MAX)
                && (low == i32::MIN || self.is_at_most(term, i64::from(low) - 1, heap) == Some(false))
                && (high == i32::MAX || self.is_at_most(term, high.into(), heap) == Some(true))
        })
    }

    /// An operation on arguments of which some are symbols. `None` if it needs their words.
    pub fn apply(&mut self, op: &Op, args: &[Word], heap: &mut Heap) -> Result<Option<Word>> {
        /// No step makes more, unless it runs a long loop.
        const MOST_SYMBOLS: usize = 1 << 14;
        if self.is_opaque || self.symbols.len() > MOST_SYMBOLS {
            return Ok(None);
        }
        Ok(match (op, args) {
            (Op::List, _) => Some(self.list(args, heap)?),
            (Op::AsNumber, &[a]) => self.whole(a, heap).map(|_| a),
            (Op::Len, &[list]) => self.items(list, heap).map(|items| 2 * items.len() as Word),
            (Op::AsListOf(length), &[list]) => {
                self.items(list, heap).filter(|items| items.len() == *length).map(|_| list)
            }
            (Op::Index, &[list, index]) => {
                let index = self.pin(index, heap)?;
                self.items(list, heap).and_then(|items| Items::Flat(&items).get(index))
            }
            (Op::Replace, &[list, index, item]) => {
                let index = self.pin(index, heap)?;
                let at = if index & 1 == 0 { index as usize / 2 } else { usize::MAX };
                match self.items(list, heap).filter(|items| at < items.len()) {
                    Some(mut items) => {
                        items[at] = item;
                        Some(self.list(&items, heap)?)
                    }
                    None => None,
                }
            }
            (Op::Add | Op::Subtract | Op::Min | Op::Max | Op::Compare(_), &[a, b]) => {
                let (a, b) = (self.resolved(a), self.resolved(b));
                match (is_symbol(a), op) {
                    (true, _) => {
                        let b = self.pin(b, heap)?;
                        self.with_constant(op, a, b, heap)
                    }
                    (false, Op::Subtract) => None,
                    (false, Op::Compare(test)) => {
                        self.with_constant(&Op::Compare(test.reversed()), b, a, heap)
                    }
                    (false, _) => self.with_constant(op, b, a, heap),
                }
            }
            _ => None,
        })
    }

    /// An operation on a symbol and a word, if both are whole numbers.
    fn with_constant(&mut self, op: &Op, own: Word, constant: Word, heap: &Heap) -> Option<Word> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let term = self.open_term(own).filter(|_| is_modest(constant))?;
        let bound = i64::from(constant as i32);
        let shift = match op {
            Op::Add => self.whole(own, heap)?.shift.wrapping_add(constant),
            Op::Subtract => self.whole(own, heap)?.shift.wrapping_sub(constant),
            Op::Min => return Some(if self.is_at_most(term, bound, heap)? { own } else { constant }),
            Op::Max => return Some(if self.is_at_most(term, bound - 1, heap)? { constant } else { own }),
            Op::Compare(test) => {
                // Only what changes the result is asked.
                let [below, at, above] = [Less, Equal, Greater].map(|order| test.holds(order));
                let holds = if at != above && !self.is_at_most(term, bound, heap)? {
                    above
                } else if at != below && self.is_at_most(term, bound - 1, heap)? {
                    below
                } else {
                    at
                };
                return Some(truth(holds));
            }
            _ => return None,
        };
        is_modest(shift).then(|| self.word(Symbol::Term(Term { shift, ..term })))
    }
}
