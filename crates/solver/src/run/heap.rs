//! Values as single words: small whole numbers inline, lists as interned words, and everything else interned whole.
//!
//! Each value has just one word, so states are compared and hashed without looking into their lists.

use std::cmp::Ordering;

use indexmap::IndexSet;
use oddsmith_core::{Budget, Reservation, Result, Value};
use oddsmith_engine::chain::{Node, States, Word};
use rustc_hash::FxBuildHasher;

pub const FALSE: Word = 1;
pub const TRUE: Word = 5;
/// In a register that has no value.
pub const UNSET: Word = 9;

/// A list with more items in all, or deeper nesting, is interned whole, where its size is checked as it grows.
pub const HEAVIEST: usize = (1 << 15) - 1;
const DEEPEST: Word = 6;
/// A shorter list is never stored as runs.
const SHORTEST_RUNS: usize = 16;

/// The first word of a stored list has its number of items in all, its depth, and these flags.
const DEPTH_AT: u32 = 15;
const IS_RUNS: Word = 1 << 19;
const IS_WHOLES: Word = 1 << 20;

/// Set in the word of a value that is or holds a real. Such words may be equal while their values are not.
const INEXACT: Word = 1 << 31;

#[inline]
pub fn is_inexact(word: Word) -> bool {
    word & (INEXACT | 1) == INEXACT | 1
}

#[inline]
pub fn truth(yes: bool) -> Word {
    if yes { TRUE } else { FALSE }
}

#[inline]
pub fn whole(number: i64) -> Option<Word> {
    Some(i32::try_from(number).ok()?.checked_mul(2)? as Word)
}

/// A small whole number, or a boolean as 1 or 0.
#[inline]
pub fn small(word: Word) -> Option<i64> {
    if word & 1 == 0 {
        Some(i64::from(word as i32 >> 1))
    } else {
        (word | 4 == TRUE).then_some(i64::from(word >> 2))
    }
}

#[inline]
pub fn is_list(word: Word) -> bool {
    word & SYMBOL == 3
}

/// The bits that mark a symbol of a [`Trace`](super::trace::Trace). It is no value, and counts as inexact.
const SYMBOL: Word = INEXACT | 3;

#[inline]
pub fn is_symbol(word: Word) -> bool {
    word & SYMBOL == SYMBOL
}

pub fn symbol(number: u32) -> Word {
    number << 2 | SYMBOL
}

pub fn symbol_number(word: Word) -> u32 {
    (word & !SYMBOL) >> 2
}

/// A stored list.
#[derive(Clone, Copy)]
pub enum Items<'h> {
    Flat(&'h [Word]),
    /// Each item with its count. A long list that is sorted and repeats itself, such as a shoe of cards, is kept so.
    Runs(&'h [[Word; 2]]),
}

/// An even word is twice a whole number. An odd one is a position in `others` or in `lists`.
pub struct Heap {
    others: IndexSet<Value, FxBuildHasher>,
    other_bytes: usize,
    lists: States,
    /// By the word of their item: some lists of one item, or 0.
    singles: [Word; 128],
    /// The list being made, after room for its first word.
    pub draft: Vec<Word>,
    reservation: Reservation,
    paid: usize,
    has_reals: bool,
    has_met_real: bool,
}

impl Heap {
    pub fn new(budget: &Budget, has_reals: bool) -> Self {
        // The third entry only keeps the place of `UNSET`.
        let others = [false.into(), true.into(), "\0unset".into()].into_iter().collect();
        let reservation = budget.reserve("the lists and large numbers of this program");
        Self {
            others,
            other_bytes: 0,
            lists: States::default(),
            singles: [0; 128],
            draft: Vec::new(),
            reservation,
            paid: 0,
            has_reals,
            has_met_real: false,
        }
    }

    /// Fails once a real has come up in a program that was optimised as if it had none.
    pub fn foresaw(&self) -> Result<()> {
        if self.has_met_real && !self.has_reals {
            Err(oddsmith_core::Diagnostic::retry(oddsmith_core::Retry::WithReals))
        } else {
            Ok(())
        }
    }

    pub fn bytes(&self) -> usize {
        self.other_bytes + self.lists.bytes()
    }

    #[inline]
    fn pay(&mut self) -> Result<()> {
        if self.bytes() > self.paid {
            self.lists.make_room();
            let bytes = if self.lists.is_full() || self.lists.len() >= 1 << 29 {
                usize::MAX
            } else {
                self.bytes() + (1 << 14)
            };
            self.reservation.set(bytes)?;
            self.paid = bytes;
        }
        Ok(())
    }

    pub fn word(&mut self, value: &Value) -> Result<Word> {
        match value {
            Value::Bool(yes) => return Ok(truth(*yes)),
            Value::Number(number) if let Some(word) = number.to_i64().and_then(whole) => return Ok(word),
            Value::List(items) if is_light(value, DEEPEST, &mut { HEAVIEST }) => {
                let words = items.iter().map(|item| self.word(item)).collect::<Result<Vec<_>>>()?;
                self.begin().extend(words);
                return Ok(self.finish()?.expect("it is light"));
            }
            _ => {}
        }
        self.has_met_real |= value.has_real();
        self.foresaw()?;
        let (position, is_new) = self.others.insert_full(value.clone());
        self.other_bytes += if is_new { 48 + value.bytes() } else { 0 };
        self.pay()?;
        Ok((position as Word) << 2 | 1 | if value.has_real() { INEXACT } else { 0 })
    }

    pub fn value(&self, word: Word) -> Value {
        assert!(!is_symbol(word), "a symbol is pinned before it is read");
        if !is_list(word) {
            return self.other(word).cloned().unwrap_or_else(|| i64::from(word as i32 >> 1).into());
        }
        let mut items = Vec::new();
        self.extend(word, &mut items);
        Value::list(items.into_iter().map(|item| self.value(item)).collect())
            .expect("a stored list is shallow")
    }

    #[inline]
    pub fn other(&self, word: Word) -> Option<&Value> {
        (word & 3 == 1).then(|| &self.others[(word & !INEXACT) as usize >> 2])
    }

    #[inline]
    pub fn items(&self, word: Word) -> Option<Items<'_>> {
        let (head, rest) = is_list(word).then(|| self.stored(word))?.split_first()?;
        Some(if head & IS_RUNS == 0 { Items::Flat(rest) } else { Items::Runs(rest.as_chunks().0) })
    }

    /// The first word of a list, and then its items or its runs.
    #[inline]
    fn stored(&self, list: Word) -> &[Word] {
        self.lists.get(Node::new(list as usize >> 2))
    }

    /// Whether it is a list of small whole numbers.
    #[inline]
    pub fn is_wholes(&self, word: Word) -> bool {
        is_list(word) && self.stored(word)[0] & IS_WHOLES != 0
    }

    /// Appends the items of a list.
    #[inline]
    pub fn extend(&self, word: Word, to: &mut Vec<Word>) -> Option<()> {
        match self.items(word)? {
            Items::Flat(items) => to.extend_from_slice(items),
            Items::Runs(runs) => {
                runs.iter().for_each(|&[item, count]| to.extend(std::iter::repeat_n(item, count as usize)))
            }
        }
        Some(())
    }

    /// The order of the values.
    #[inline]
    pub fn order(&self, a: Word, b: Word) -> Ordering {
        if (a | b) & 1 == 0 || a == b { (a as i32).cmp(&(b as i32)) } else { self.order_of_others(a, b) }
    }

    fn order_of_others(&self, a: Word, b: Word) -> Ordering {
        match (self.items(a), self.items(b), self.other(a), self.other(b)) {
            (Some(Items::Flat(a)), Some(Items::Flat(b)), ..) => a
                .iter()
                .zip(b)
                .find(|(a, b)| a != b)
                .map_or(a.len().cmp(&b.len()), |(&a, &b)| self.order(a, b)),
            (.., Some(a), Some(b)) => a.cmp(b),
            _ => self.value(a).cmp(&self.value(b)),
        }
    }

    /// Starts a list, whose items are to be pushed.
    #[inline]
    pub fn begin(&mut self) -> &mut Vec<Word> {
        self.draft.clear();
        self.draft.push(0);
        &mut self.draft
    }

    /// The list that was begun. `None` if it is too heavy or too deep to be stored as words.
    #[inline]
    pub fn finish(&mut self) -> Result<Option<Word>> {
        let items = &self.draft[1..];
        let Some(mut head) = self.head(
            items.iter().map(|&item| [item, 1]),
            items.len(),
            items.iter().fold(0, |all, item| all | item),
        ) else {
            return Ok(None);
        };
        let runs = || items.chunk_by(|a, b| a == b);
        if items.len() >= SHORTEST_RUNS
            && items.is_sorted_by(|&a, &b| self.order(a, b).is_ge())
            && is_repetitive(runs().count(), items.len())
        {
            self.draft = [0].into_iter().chain(runs().flat_map(|run| [run[0], run.len() as Word])).collect();
            head |= IS_RUNS;
        }
        self.store(head).map(Some)
    }

    /// The list of these items, however heavy it is.
    #[inline]
    pub fn list_of(&mut self, items: &[Word]) -> Result<Word> {
        // A card that is drawn alone is such a list.
        if let &[item] = items
            && let Some(&known @ 1..) = self.singles.get(item as usize)
        {
            return Ok(known);
        }
        let draft = self.begin();
        items.iter().for_each(|&item| draft.push(item));
        match self.finish()? {
            Some(list)
                if let &[item] = items
                    && let Some(known) = self.singles.get_mut(item as usize) =>
            {
                *known = list;
                Ok(list)
            }
            Some(list) => Ok(list),
            None => self.word(&Value::list(items.iter().map(|&item| self.value(item)).collect())?),
        }
    }

    /// A short list with one item changed, if its first word is known to stay as it is.
    #[inline]
    pub fn replaced(&mut self, [list, index, item]: [Word; 3]) -> Option<Word> {
        let node = Node::new(list as usize >> 2);
        let stored = is_list(list).then(|| self.lists.get(node)).filter(|stored| stored[0] & IS_RUNS == 0)?;
        let at = (index & 1 == 0).then_some(1 + (index as usize >> 1))?;
        let old = *stored.get(at)?;
        if old == item {
            return Some(list);
        }
        let is_alike = (old | item) & 1 == 0 || (old | item | 4) == TRUE && old & item & 1 == 1;
        if !is_alike || stored.len() > SHORTEST_RUNS {
            return None;
        }
        self.draft.clear();
        self.draft.extend_from_slice(stored);
        self.draft[at] = item;
        self.store(self.draft[0]).ok()
    }

    /// As [`Self::finish`], where falling items were pushed with their counts.
    pub fn finish_runs(&mut self) -> Result<Option<Word>> {
        let runs: &[[Word; 2]] = self.draft[1..].as_chunks().0;
        let length = runs.iter().map(|run| run[1] as usize).sum();
        if !is_repetitive(runs.len(), length) {
            self.draft = [0]
                .into_iter()
                .chain(runs.iter().flat_map(|&[item, count]| std::iter::repeat_n(item, count as usize)))
                .collect();
            return self.finish();
        }
        let head = self.head(runs.iter().copied(), length, runs.iter().fold(0, |all, run| all | run[0]));
        head.map(|head| self.store(head | IS_RUNS)).transpose()
    }

    /// `bits` are those of all the items together.
    #[inline]
    fn head(&self, runs: impl Iterator<Item = [Word; 2]>, length: usize, bits: Word) -> Option<Word> {
        let (mut weight, mut depth) = (length, 1);
        for [item, count] in runs
            .take(if bits & 1 == 0 { 0 } else { usize::MAX })
            .filter(|run| run[0] & 1 == 1 && run[0] > UNSET)
        {
            if is_list(item) {
                let head = self.stored(item)[0];
                weight = weight.saturating_add((head as usize & HEAVIEST) * count as usize);
                depth = depth.max(1 + (head >> DEPTH_AT & 15));
            } else if self.other(item).is_some_and(|item| matches!(item, Value::List(_)) || is_heavy(item)) {
                return None;
            }
        }
        (weight <= HEAVIEST && depth <= DEEPEST)
            .then_some(weight as Word | depth << DEPTH_AT | if bits & 1 == 0 { IS_WHOLES } else { 0 })
    }

    #[inline]
    fn store(&mut self, head: Word) -> Result<Word> {
        self.draft[0] = head;
        let (known, node) = (self.lists.len(), self.lists.intern(&self.draft));
        if node.index() == known {
            self.pay()?;
        }
        Ok((node.index() as Word) << 2 | 3)
    }
}

fn is_repetitive(runs: usize, length: usize) -> bool {
    length >= SHORTEST_RUNS && 2 * runs < length
}

/// Whether something other than a list must not stand in a list of words.
fn is_heavy(value: &Value) -> bool {
    /// A record of this size is also shallow enough for any such list.
    const MOST_BYTES: usize = 8192;
    value.has_real() || (matches!(value, Value::Record(_)) && value.bytes() > MOST_BYTES)
}

/// Whether a value has no more than `room` items in all, at no more than this depth.
fn is_light(value: &Value, depth: Word, room: &mut usize) -> bool {
    let Value::List(items) = value else { return !is_heavy(value) };
    let Some(left) = room.checked_sub(items.len()).filter(|_| depth > 0) else { return false };
    *room = left;
    items.iter().all(|item| is_light(item, depth - 1, room))
}
