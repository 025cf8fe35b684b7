//! The operations on words, without making values of them. [`oddsmith_ir::operations`] says what each means, and takes over
//! wherever these give `None`: for a fault, a fraction, a large number or a heavy list.

use oddsmith_engine::chain::Word;
use oddsmith_engine::dice::Comparison;

use super::heap::{FALSE, HEAVIEST, Heap, Items, TRUE, is_list, small, truth, whole};
use oddsmith_ir::code::Op;
use oddsmith_ir::operations::MAX_PASSES;

/// A boolean equals 1 or 0.
#[inline]
fn equal(a: Word, b: Word) -> bool {
    a == b || ((a ^ b) & 1 == 1 && small(a).is_some() && small(a) == small(b))
}

#[inline]
fn position(length: usize, index: Word) -> Option<usize> {
    let index = small(index)?;
    usize::try_from(if index < 0 { index + length as i64 } else { index }).ok().filter(|&at| at < length)
}

impl Items<'_> {
    #[inline]
    fn len(self) -> usize {
        self.fold(0, |length, _, count| length + count as usize)
    }

    #[inline]
    fn fold<T>(self, start: T, step: impl Fn(T, Word, Word) -> T) -> T {
        match self {
            Items::Flat(items) => items.iter().fold(start, |so_far, &item| step(so_far, item, 1)),
            Items::Runs(runs) => runs.iter().fold(start, |so_far, &[item, count]| step(so_far, item, count)),
        }
    }

    #[inline]
    pub fn get(self, index: Word) -> Option<Word> {
        match self {
            Items::Flat(items) => Some(items[position(items.len(), index)?]),
            Items::Runs(runs) => {
                let mut left = position(self.len(), index)? as Word;
                runs.iter()
                    .find(|run| left.checked_sub(run[1]).map(|rest| left = rest).is_none())
                    .map(|run| run[0])
            }
        }
    }
}

impl Heap {
    /// The operations that make no list.
    #[inline]
    pub fn quick(&self, op: &Op, a: Word, b: Word) -> Option<Word> {
        let both = |work: fn(i64, i64) -> i64| whole(work(small(a)?, small(b)?));
        match op {
            Op::Compare(Comparison::Equal) => Some(truth(equal(a, b))),
            Op::Compare(Comparison::NotEqual) => Some(truth(!equal(a, b))),
            Op::Compare(comparison) if is_list(a) && is_list(b) => {
                Some(truth(comparison.holds(self.order(a, b))))
            }
            Op::Compare(comparison) => Some(truth(comparison.holds(small(a)?.cmp(&small(b)?)))),
            Op::AsNumber => whole(small(a)?),
            Op::AsPasses => small(a).filter(|count| (0..=MAX_PASSES as i64).contains(count)).and_then(whole),
            Op::RangePasses => {
                both(|a, b| (b - a + 1).max(0)).filter(|&count| count <= 2 * MAX_PASSES as u32)
            }
            Op::Negate => whole(-small(a)?),
            Op::Abs => whole(small(a)?.abs()),
            Op::Add => both(|a, b| a + b),
            Op::Subtract => both(|a, b| a - b),
            Op::Multiply => both(|a, b| a * b),
            Op::Min => both(i64::min),
            Op::Max => both(i64::max),
            Op::Len => whole(self.items(a)?.len() as i64),
            Op::AsListOf(length) => (self.items(a)?.len() == *length).then_some(a),
            Op::Position(length) => whole(position(*length, a)? as i64),
            Op::Index => self.items(a)?.get(b),
            Op::In => Some(truth(self.items(b)?.fold(false, |any, item, _| any | equal(item, a)))),
            Op::Count => whole(
                self.items(a)?.fold(0, |all, item, count| all + i64::from(count) * i64::from(equal(item, b))),
            ),
            Op::Sum => whole(
                self.items(a)?
                    .fold(Some(0), |sum, item, count| Some(sum? + small(item)? * i64::from(count)))?,
            ),
            Op::Any | Op::All => {
                let seen = self.items(a)?.fold(0, |seen, item, _| {
                    seen | if item == FALSE {
                        1
                    } else if item == TRUE {
                        2
                    } else {
                        4
                    }
                });
                (seen < 4).then(|| truth(if *op == Op::Any { seen & 2 != 0 } else { seen & 1 == 0 }))
            }
            Op::Least | Op::Greatest => self.items(a)?.fold(None, |best, item, _| {
                Some(
                    best.filter(|&best| self.order(best, item).is_lt() == (*op == Op::Least)).unwrap_or(item),
                )
            }),
            _ => None,
        }
    }

    /// The operations that make a list, or sort one.
    pub fn make(&mut self, op: &Op, args: &[Word]) -> Option<Word> {
        let count = |word: Word| usize::try_from(small(word)?).ok();
        let mut draft = std::mem::take(self.begin());
        let fill = |draft: &mut Vec<Word>| -> Option<Made> {
            match (op, args) {
                (Op::List, _) => draft.extend_from_slice(args),
                (Op::Add, &[a, b]) => self.extend(a, draft).and(self.extend(b, draft))?,
                (Op::Range, &[a, b]) if small(b)? - small(a)? < HEAVIEST as i64 => {
                    draft.extend((small(a)?..=small(b)?).filter_map(whole))
                }
                (Op::Repeated, &[item, times]) if count(times)? <= HEAVIEST => {
                    draft.resize(1 + count(times)?, item)
                }
                (Op::Replace, &[list, index, item]) => {
                    self.extend(list, draft)?;
                    let at = position(draft.len() - 1, index)?;
                    if std::mem::replace(&mut draft[1 + at], item) == item {
                        return Some(Made::Word(list));
                    }
                }
                (Op::Slice([false, to_end]), &[list, first, last]) => {
                    self.extend(list, draft)?;
                    let end = small(last)? + if *to_end { draft.len() as i64 } else { 1 };
                    draft.truncate(1 + end.max(0) as usize);
                    draft.drain(1..draft.len().min(1 + small(first)?.max(0) as usize));
                }
                (Op::Without, &[list, removed]) => return self.without(list, removed, draft),
                (Op::Sorted, &[list]) if matches!(self.items(list)?, Items::Runs(_)) => {
                    return Some(Made::Word(list));
                }
                (
                    Op::Sorted | Op::Unique | Op::Highest | Op::Lowest | Op::LargestSet | Op::LongestRun,
                    &[list, ..],
                ) => {
                    self.extend(list, draft)?;
                    draft[1..].sort_unstable_by(|&a, &b| self.order(b, a));
                    let longest = |items: &[Word], joins: fn(&Word, &Word) -> bool| {
                        whole(items.chunk_by(joins).map(<[_]>::len).max().unwrap_or(0) as i64)
                    };
                    match op {
                        Op::Highest => draft.truncate(1 + count(args[1])?),
                        Op::Lowest => {
                            drop(draft.drain(1..1.max(draft.len().saturating_sub(count(args[1])?))))
                        }
                        Op::LargestSet => return longest(&draft[1..], |a, b| a == b).map(Made::Word),
                        Op::Unique | Op::LongestRun => {
                            // No item is `UNSET`, so the room for the first word stays.
                            draft[0] = super::heap::UNSET;
                            draft.dedup();
                        }
                        _ => {}
                    }
                    if *op == Op::LongestRun {
                        return longest(&draft[1..], |a, b| a.wrapping_sub(*b) == 2)
                            .filter(|_| self.is_wholes(list))
                            .map(Made::Word);
                    }
                }
                _ => return None,
            }
            Some(Made::Items)
        };
        let made = fill(&mut draft);
        self.draft = draft;
        match made? {
            Made::Word(word) => Some(word),
            Made::Items => self.finish().ok()?,
            Made::Runs => self.finish_runs().ok()?,
        }
    }

    fn without(&self, list: Word, removed: Word, draft: &mut Vec<Word>) -> Option<Made> {
        /// More would make this quadratic.
        const MOST: usize = 64;
        let Items::Flat(removed) = self.items(removed).filter(|removed| removed.len() <= MOST)? else {
            return None;
        };
        if let Items::Runs(runs) = self.items(list)? {
            let left = |&[item, count]: &[Word; 2]| {
                [item, count.saturating_sub(removed.iter().filter(|&&own| own == item).count() as Word)]
            };
            draft.extend(runs.iter().map(left).filter(|run| run[1] > 0).flatten());
            return Some(Made::Runs);
        }
        self.extend(list, draft)?;
        for item in removed {
            draft[1..].iter().position(|own| own == item).map(|at| draft.remove(1 + at));
        }
        Some(Made::Items)
    }
}

/// A result, or what the draft holds.
enum Made {
    Word(Word),
    Items,
    Runs,
}

#[cfg(test)]
mod tests {
    use oddsmith_core::{Budget, Rational, Value};
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;
    use oddsmith_ir::operations::apply;

    fn value() -> impl Strategy<Value = Value> {
        let odd = select(vec![
            true.into(),
            false.into(),
            "a".into(),
            Rational::ratio(3, 2).into(),
            Value::from((1 << 30) - 1),
            Value::from(1 << 40),
        ]);
        let leaf = prop_oneof![4 => (-2..5i64).prop_map(Value::from), 1 => odd];
        let shoe = prop::collection::vec((0..9i64).prop_map(|card| Value::from(card.min(3))), 14..24)
            .prop_flat_map(|cards| {
                let sorted = Vec::from_iter(
                    std::collections::BinaryHeap::from(cards.clone()).into_sorted_vec().into_iter().rev(),
                );
                select(vec![Value::list(cards).unwrap(), Value::list(sorted).unwrap()])
            });
        let nested = leaf.prop_recursive(8, 12, 4, |inner| {
            prop::collection::vec(inner, 0..5).prop_map(|items| Value::list(items).unwrap())
        });
        prop_oneof![2 => (-2..5i64).prop_map(Value::from), 4 => nested, 2 => shoe]
    }

    fn seeded(cases: u32) -> TestRunner {
        let rng_seed = RngSeed::Fixed(1);
        TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
    }

    #[test]
    fn an_item_is_replaced_in_place_as_it_is_on_values() {
        let item = || prop_oneof![3 => (0..3i64).prop_map(Value::from), 2 => any::<bool>().prop_map(Value::from), 1 => value()];
        // Changing one item makes some of these long enough, and sorted, to be stored as runs.
        let nearly_runs =
            (13..18usize).prop_map(|ones| [vec![Value::from(0)], vec![1.into(); ones]].concat());
        let list = prop_oneof![3 => prop::collection::vec(item(), 0..5), 1 => nearly_runs];
        let compared = std::cell::Cell::new(0);
        let check = |(list, index, item): (Vec<Value>, i64, Value)| {
            let (mut heap, values) =
                (Heap::new(&Budget::default(), false), [Value::list(list).unwrap(), index.into(), item]);
            let words = values.each_ref().map(|value| heap.word(value).unwrap());
            if let Some(found) = heap.replaced(words) {
                let expected = apply(&Op::Replace, &values, &Budget::default()).unwrap();
                assert_eq!(found, heap.word(&expected).unwrap());
                compared.set(compared.get() + 1);
            }
            Ok(())
        };
        seeded(2000).run(&(list, -1..3i64, item()), check).unwrap();
        assert!(compared.get() > 200, "{compared:?}");
    }

    /// A result is the one word of the value that the operation on values gives.
    #[test]
    fn operations_on_words_agree_with_those_on_values() {
        use Op::*;
        let one = [
            AsNumber,
            AsPasses,
            Negate,
            Abs,
            Len,
            AsListOf(2),
            Position(3),
            Sum,
            Any,
            All,
            Least,
            Greatest,
            Sorted,
            Unique,
            LargestSet,
            LongestRun,
        ];
        let orders =
            [Comparison::Equal, Comparison::NotEqual, Comparison::Less, Comparison::AtLeast].map(Compare);
        let two = [
            RangePasses,
            Add,
            Subtract,
            Multiply,
            Min,
            Max,
            Index,
            In,
            Count,
            List,
            Range,
            Repeated,
            Without,
            Highest,
            Lowest,
        ];
        let ops = one
            .map(|op| (op, 1))
            .into_iter()
            .chain(two.into_iter().chain(orders).map(|op| (op, 2)))
            .chain([Replace, Slice([false, true]), Slice([false, false])].map(|op| (op, 3)));
        let (ops, compared) =
            (Vec::from_iter(ops), std::cell::RefCell::new(std::collections::HashMap::new()));
        let check = |values: [Value; 3]| {
            let mut heap = Heap::new(&Budget::default(), false);
            let words = values.each_ref().map(|value| heap.word(value).unwrap());
            assert_eq!(words.map(|word| heap.value(word)), values);
            for (op, count) in &ops {
                if let Some(found) =
                    heap.quick(op, words[0], words[1]).or_else(|| heap.make(op, &words[..*count]))
                {
                    let expected = apply(op, &values[..*count], &Budget::default()).unwrap();
                    assert_eq!(
                        (heap.value(found), found),
                        (expected.clone(), heap.word(&expected).unwrap()),
                        "{op:?}"
                    );
                    *compared.borrow_mut().entry(op).or_insert(0) += 1;
                }
            }
            Ok(())
        };
        seeded(1500).run(&[value(), value(), value()], check).unwrap();
        assert!(ops.iter().all(|(op, _)| compared.borrow().get(op) >= Some(&20)), "{compared:?}");
    }
}
