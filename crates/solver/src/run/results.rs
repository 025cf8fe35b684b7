//! The latest results of operations and plain functions. Each new one takes the place of whichever was in its slot.

use oddsmith_engine::chain::Word;

/// The number of an instruction from 1, and its arguments in pairs, filled up to four from the front.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(pub u32, pub u64, pub u64);

#[derive(Clone, Copy, Default)]
struct Slot {
    args: [u64; 2],
    site: u32,
    result: Word,
}

const CREDIT: u32 = 1 << 16;

pub struct Results {
    slots: Vec<Slot>,
    misses: usize,
    /// By instruction: how often its results may yet be missed. One that has used this up is no longer remembered.
    credit: Vec<u32>,
    /// Those that took long, which must not push each other out.
    costly: rustc_hash::FxHashMap<Key, Word>,
}

impl Default for Results {
    fn default() -> Self {
        Self { slots: vec![Slot::default(); 64], misses: 0, credit: Vec::new(), costly: Default::default() }
    }
}

impl Results {
    pub fn get_costly(&self, key: Key) -> Option<Word> {
        self.costly.get(&key).copied()
    }

    pub fn insert_costly(&mut self, key: Key, result: Word) {
        if self.costly.len() >= 1 << 18 {
            self.costly.clear();
        }
        self.costly.insert(key, result);
    }
    #[inline(always)]
    fn slot(&self, Key(site, a, b): Key) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = (a.wrapping_mul(ODD).rotate_left(29) ^ b >> 32 ^ u64::from(site) << 32).wrapping_mul(ODD);
        // The outcomes of a roll are mostly words in a row, and come last. So their results lie in a row too.
        ((hash >> 44) as usize).wrapping_add(b as Word as usize >> 1) & (self.slots.len() - 1)
    }

    #[inline(always)]
    pub fn get(&mut self, key: Key) -> Option<Word> {
        let at = self.slot(key);
        let credit = Some(&mut self.credit[key.0 as usize]).filter(|credit| **credit > 0)?;
        let Slot { args, site, result } = self.slots[at];
        let is_hit = Key(site, args[0], args[1]) == key;
        *credit = if is_hit { CREDIT.min(*credit + 2) } else { *credit - 1 };
        is_hit.then_some(result)
    }

    pub fn make_room(&mut self, sites: u32) {
        self.credit.resize(sites as usize + 1, CREDIT);
    }

    #[inline]
    pub fn insert(&mut self, key: Key, result: Word) {
        // More would not stay in a processor's cache, and then cost more than most operations.
        const MOST: usize = 1 << 16;
        if self.credit[key.0 as usize] == 0 {
            return;
        }
        self.misses += 1;
        if self.misses > self.slots.len() / 2 && self.slots.len() < MOST {
            self.slots = vec![Slot::default(); 4 * self.slots.len()];
        }
        let at = self.slot(key);
        self.slots[at] = Slot { args: [key.1, key.2], site: key.0, result };
    }
}
