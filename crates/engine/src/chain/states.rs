//! States packed into one arena, with an index to find them again.

/// One variable of a state, in whatever code the model likes. A state's first word is its location.
pub type Word = u32;

/// Where the runs go that an observation drops, that are not followed, and that are known never to end.
pub(super) const REJECTED: Node = Node::new(0);
pub(super) const CUT_OFF: Node = Node::new(1);
pub(super) const ENDLESS: Node = Node::new(2);
/// The first node that is a state.
pub(super) const FIRST: Node = Node::new(3);

oddsmith_core::id! {
    /// A state's number.
    Node
}

#[derive(Default)]
pub struct States {
    words: Vec<Word>,
    /// Where each state ends in `words`.
    ends: Vec<u32>,
    /// Open addressing. A slot holds a state's hash above its number plus 1, so a miss never reads the arena.
    slots: Vec<u64>,
    indexed: usize,
}

#[inline]
pub(super) fn hash(state: &[Word]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, words: u64| (hash.rotate_left(26) ^ words).wrapping_mul(ODD);
    let (pairs, last) = state.as_chunks();
    let mixed = pairs.iter().fold(0, |hash, &[a, b]| mix(hash, u64::from(a) | u64::from(b) << 32));
    // The last round also spreads the upper word of the last pair.
    mix(mixed, last.first().map_or(0, |&word| word.into())) >> 32
}

/// Word by word, since states are too short for a call to pay.
#[inline(always)]
fn is_same(a: &[Word], b: &[Word]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

/// Vectors up to this size grow in large leaps.
const LEAPING_BYTES: usize = 1 << 27;

/// Grows a vector that is nearly full by a large leap. Every move to fresh memory costs a copy and a page fault, and
/// room that is never touched costs nothing.
pub(super) fn make_room<T>(items: &mut Vec<T>) {
    let size = size_of_val(&items[..]);
    if size > 1 << 16 && size < LEAPING_BYTES / 2 && items.len() > items.capacity() / 4 * 3 {
        items.reserve_exact((15 * size).min(LEAPING_BYTES - size) / size_of::<T>());
    }
}

/// The memory that a vector takes, and soon will when it doubles.
pub(super) fn bytes<T>(items: &Vec<T>) -> usize {
    items.capacity().min(2 * items.len()) * size_of::<T>()
}

impl States {
    /// Has an empty state for each sink, so that the next one is [`FIRST`].
    pub(super) fn with_sinks() -> Self {
        let mut states = Self::default();
        for _ in 0..FIRST.index() {
            states.add(&[]);
        }
        states
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, node: Node) -> &[Word] {
        let start = if node.index() == 0 { 0 } else { self.ends[node.index() - 1] };
        &self.words[start as usize..self.ends[node] as usize]
    }

    /// Adds a state that [`Self::find_or_add`] will not find.
    #[inline]
    pub fn add(&mut self, state: &[Word]) -> Node {
        self.words.extend_from_slice(state);
        self.ends.push(self.words.len() as u32);
        Node::new(self.ends.len() - 1)
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The number of a state, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, state: &[Word]) -> Node {
        self.find_or_add(state, hash(state))
    }

    /// Reads the slots of these hashes, all at once, so that their cache misses overlap.
    #[inline]
    pub fn warm(&self, hashes: impl Iterator<Item = u64>) {
        std::hint::black_box(hashes.fold(0, |all, hash| all | self.slots.get(self.home(hash)).unwrap_or(&0)));
    }

    #[inline]
    pub fn find_or_add(&mut self, state: &[Word], hash: u64) -> Node {
        if self.is_crowded() {
            self.grow();
        }
        self.probe(state, hash).unwrap_or_else(|free| {
            let node = self.add(state);
            self.fill(free, hash, node);
            node
        })
    }

    #[inline]
    pub fn find(&self, state: &[Word]) -> Option<Node> {
        if self.slots.is_empty() { None } else { self.probe(state, hash(state)).ok() }
    }

    /// Lets a state that was merely added be found.
    pub(super) fn index(&mut self, node: Node) {
        if self.is_crowded() {
            self.grow();
        }
        let hash = hash(self.get(node));
        if let Err(free) = self.probe(self.get(node), hash) {
            self.fill(free, hash, node);
        }
    }

    #[inline]
    fn is_crowded(&self) -> bool {
        self.indexed * 8 >= self.slots.len() * 5
    }

    #[inline]
    fn fill(&mut self, slot: usize, hash: u64, node: Node) {
        self.slots[slot] = hash << 32 | node.next().index() as u64;
        self.indexed += 1;
    }

    /// The number of a state, or else the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, state: &[Word], hash: u64) -> Result<Node, usize> {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err(at);
            }
            if slot >> 32 == hash && is_same(self.get(Node::new(slot as u32 as usize - 1)), state) {
                return Ok(Node::new(slot as u32 as usize - 1));
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// The top bits of the hash choose the slot, so growing the table reads and writes in order.
    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((hash * self.slots.len() as u64) >> 32) as usize
    }

    #[cold]
    fn grow(&mut self) {
        let size = (self.slots.len() * 2).max(16);
        for slot in std::mem::replace(&mut self.slots, vec![0; size]).into_iter().filter(|&slot| slot != 0) {
            let mut at = self.home(slot >> 32);
            while self.slots[at] != 0 {
                at = (at + 1) & (size - 1);
            }
            self.slots[at] = slot;
        }
    }

    /// Forgets the states, and keeps the memory.
    pub fn clear(&mut self) {
        self.words.clear();
        self.ends.clear();
        self.slots.fill(0);
        self.indexed = 0;
    }

    /// Frees the index, once no more states will be looked up.
    pub fn close(&mut self) {
        (self.slots, self.indexed) = (Vec::new(), 0);
    }

    pub fn make_room(&mut self) {
        make_room(&mut self.words);
        make_room(&mut self.ends);
    }

    pub fn bytes(&self) -> usize {
        bytes(&self.words) + bytes(&self.ends) + 8 * self.slots.len()
    }

    /// Whether more states would overflow the 32-bit positions.
    pub fn is_full(&self) -> bool {
        self.words.len() > (u32::MAX / 2) as usize
    }
}
