//! The latest results of operations and plain functions. Each new one takes the place of whichever was in its slot.

use oddsmith_engine::chain::Word;

/// The number of an instruction from 1, and up to four arguments.
pub type Key = [Word; 5];

pub struct Results {
    slots: Vec<(Key, Word)>,
    misses: usize,
}

impl Default for Results {
    fn default() -> Self {
        Self { slots: vec![Default::default(); 64], misses: 0 }
    }
}

impl Results {
    #[inline]
    fn slot(&self, key: &Key) -> usize {
        let hash = key.iter().fold(0u64, |hash, &word| {
            (hash.rotate_left(26) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        });
        (hash >> 40) as usize & (self.slots.len() - 1)
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Option<Word> {
        let (own, result) = &self.slots[self.slot(key)];
        own.iter().zip(key).all(|(a, b)| a == b).then_some(*result)
    }

    #[inline]
    pub fn insert(&mut self, key: Key, result: Word) {
        // More would not stay in a processor's cache, and then cost more than most operations.
        const MOST: usize = 1 << 16;
        self.misses += 1;
        if self.misses > self.slots.len() / 2 && self.slots.len() < MOST {
            self.slots = vec![Default::default(); 4 * self.slots.len()];
        }
        let at = self.slot(&key);
        self.slots[at] = (key, result);
    }
}
