//! Values as single words: small whole numbers inline, and everything else interned.

use indexmap::IndexSet;
use oddsmith_core::{Budget, Hold, Result, Value};
use oddsmith_engine::chain::Word;
use rustc_hash::FxBuildHasher;

pub const FALSE: Word = 1;
pub const TRUE: Word = 3;
/// In a register that has no value.
pub const UNSET: Word = 5;

/// The word of a value that needs no interning.
#[inline]
pub fn inline(value: &Value) -> Option<Word> {
    match value {
        Value::Number(number) => Some(i32::try_from(number.to_i64()?).ok()?.checked_mul(2)? as Word),
        Value::Bool(yes) => Some(if *yes { TRUE } else { FALSE }),
        _ => None,
    }
}

/// An even word is twice a whole number. An odd one is a position here.
pub struct Heap {
    values: IndexSet<Value, FxBuildHasher>,
    hold: Hold,
}

impl Heap {
    pub fn new(budget: &Budget) -> Self {
        // The third entry only keeps the place of `UNSET`.
        let values = [false.into(), true.into(), "\0unset".into()].into_iter().collect();
        Self { values, hold: budget.hold("the lists and large numbers of this program") }
    }

    #[inline]
    pub fn word(&mut self, value: &Value) -> Result<Word> {
        if let Some(word) = inline(value) {
            return Ok(word);
        }
        let position = match self.values.get_index_of(value) {
            Some(position) => position,
            None => {
                self.hold.grow(48 + value.bytes())?;
                self.values.insert_full(value.clone()).0
            }
        };
        Ok((position as Word) << 1 | 1)
    }

    #[inline]
    pub fn value(&self, word: Word) -> Value {
        self.interned(word).cloned().unwrap_or_else(|| i64::from(word as i32 >> 1).into())
    }

    #[inline]
    pub fn interned(&self, word: Word) -> Option<&Value> {
        (word & 1 == 1).then(|| &self.values[word as usize >> 1])
    }
}
