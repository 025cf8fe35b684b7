//! The equations of one component of a chain.

use super::factors::Factors;
use oddsmith_core::Amount;

/// A square matrix Q of chances, stored by rows, with the chance of leaving from each row.
///
/// Steps from a state to itself are left out: elimination never needs them, because it never subtracts.
pub(crate) struct System<W> {
    starts: Vec<u32>,
    entries: Vec<(u32, W)>,
    pub(super) leaks: Vec<W>,
    /// Buffers from the last component, so that a million small ones allocate nothing.
    pub(super) spare_factors: Option<Factors<W>>,
}

impl<W> Default for System<W> {
    fn default() -> Self {
        Self { starts: vec![0], entries: Vec::new(), leaks: Vec::new(), spare_factors: None }
    }
}

impl<W> System<W> {
    pub fn len(&self) -> usize {
        self.leaks.len()
    }

    pub(super) fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// A column may occur more than once.
    #[inline]
    pub(super) fn row(&self, row: usize) -> &[(u32, W)] {
        &self.entries[self.starts[row] as usize..self.starts[row + 1] as usize]
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = &W> {
        self.entries.iter().map(|(_, chance)| chance).chain(&self.leaks)
    }

    /// The same system in another kind of number.
    pub(super) fn map<V>(&self, convert: impl Fn(&W) -> V) -> System<V> {
        System {
            starts: self.starts.clone(),
            entries: self.entries.iter().map(|(column, chance)| (*column, convert(chance))).collect(),
            leaks: self.leaks.iter().map(convert).collect(),
            ..System::default()
        }
    }

    /// The same pattern with other numbers, given in the order of [`Self::row`].
    pub(super) fn with_numbers<V>(&self, entries: impl IntoIterator<Item = V>, leaks: Vec<V>) -> System<V> {
        let entries = self.entries.iter().map(|(column, _)| *column).zip(entries).collect();
        System { starts: self.starts.clone(), entries, leaks, ..System::default() }
    }

    pub fn reserve(&mut self, entries: usize) {
        self.entries.reserve(entries.saturating_sub(self.entries.len()));
    }
}

impl<W: Amount> System<W> {
    /// Takes each row's steps: where one goes (`None` is out of the component), and its chance.
    #[inline]
    pub fn rebuild<'a>(&mut self, rows: impl Iterator<Item = impl Iterator<Item = (Option<usize>, &'a W)>>)
    where
        W: 'a,
    {
        self.starts.truncate(1);
        self.entries.clear();
        self.leaks.clear();
        for (row, steps) in rows.enumerate() {
            let mut leak = W::ZERO;
            for (column, chance) in steps {
                match column {
                    None => leak.add(chance),
                    Some(column) if column != row => self.entries.push((column as u32, chance.clone())),
                    Some(_) => {}
                }
            }
            self.leaks.push(leak);
            self.starts.push(self.entries.len() as u32);
        }
    }

    /// Whether nothing ever leaves.
    pub fn is_closed(&self) -> bool {
        self.leaks.iter().all(W::is_zero)
    }
}
