//! The results of calls that took long. One holds again where the arguments, and all else that it read, are the same.

use oddsmith_core::{Budget, Reservation, Span};
use rustc_hash::FxHashMap;

use crate::tree::Slot;
use crate::value::Value;
use crate::variables::Variables;

pub struct Entry {
    pub read: Vec<(Slot, Option<Value>)>,
    /// How many calls were open around it, and how many more it opened or tried to.
    pub depth: usize,
    pub reach: usize,
    /// Where a built-in function was called, since its remarks point there.
    pub place: Option<Span>,
    pub result: Value,
}

pub struct Memo {
    /// By the shape of the function, and then its arguments.
    entries: Vec<FxHashMap<Vec<Value>, Vec<Entry>>>,
    bytes: usize,
    memory: Reservation,
}

impl Memo {
    pub fn new(shapes: usize, budget: &Budget) -> Self {
        let entries = (0..shapes).map(|_| FxHashMap::default()).collect();
        Self { entries, bytes: 0, memory: budget.reserve("the results of calls") }
    }

    #[inline]
    pub fn find(
        &self,
        shape: usize,
        arguments: &[Value],
        place: Option<Span>,
        variables: &Variables,
        limit: usize,
    ) -> Option<&Entry> {
        let holds = |entry: &&Entry| {
            (entry.depth == variables.depth
                || entry.reach == 0
                || entry.depth.max(variables.depth) + entry.reach <= limit)
                && entry.place == place
                && entry.read.iter().all(|(slot, value)| variables.peek(*slot) == value.as_ref())
        };
        self.entries[shape].get(arguments)?.iter().rev().find(holds)
    }

    pub fn keep(&mut self, shape: usize, arguments: Vec<Value>, entry: Entry) {
        /// More for the same arguments would take long to search.
        const MOST_ALIKE: usize = 64;
        let values =
            arguments.iter().chain(entry.read.iter().flat_map(|(_, value)| value)).chain([&entry.result]);
        let bytes = 300 + values.map(Value::bytes).sum::<usize>();
        if self.bytes + bytes > self.memory.budget().max_memory() / 8
            || self.memory.set(self.bytes + bytes).is_err()
        {
            return self.clear();
        }
        self.bytes += bytes;
        let alike = self.entries[shape].entry(arguments).or_default();
        (alike.len() == MOST_ALIKE).then(|| alike.remove(0));
        alike.push(entry);
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.bytes) > 0 {
            self.entries.iter_mut().for_each(|entries| *entries = FxHashMap::default());
            _ = self.memory.set(0);
        }
    }
}
