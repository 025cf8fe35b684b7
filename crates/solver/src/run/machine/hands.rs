//! Hands that are made one at a time and followed at once, where a list of them all would be long or used once.

use oddsmith_core::Result;
use oddsmith_engine::chain::{Label, Word};
use oddsmith_engine::dice::Pool;

use super::Machine;
use super::forks::Next;
use crate::run::compile::Compiled;
use crate::run::heap::small;
use oddsmith_ir::code::Reg;

/// A pool or a deck whose chances are whole numbers of ways.
#[derive(Clone)]
pub(super) struct Hands {
    /// From the highest: each face with its weight, or each card with its copies.
    faces: Vec<(Word, u64)>,
    is_rolled: bool,
    size: u64,
    ways: u128,
}

impl Hands {
    /// `None` if the ways are too many to count in a word, or the deck is too small.
    fn new(faces: Vec<(Word, u64)>, is_rolled: bool, size: u64) -> Option<Self> {
        let all: u128 = faces.iter().map(|&(_, weight)| u128::from(weight)).sum();
        let more = |ways: u128, taken: u128| match is_rolled {
            true => ways.checked_mul(all),
            false => Some(ways.checked_mul(all.checked_sub(taken)?)? / (taken + 1)),
        };
        let fits = |ways: &u128| (1..1 << 100).contains(ways);
        let ways = (0..size.min(1 << 10).into()).try_fold(1, |ways, taken| more(ways, taken).filter(fits))?;
        (size < 1 << 10).then_some(Self { faces, is_rolled, size, ways })
    }
}

impl Machine<'_, '_> {
    /// The hands of a draw from a deck that varies.
    pub(super) fn deck(&mut self, compiled: &Compiled, at: usize) -> Result<Option<Hands>> {
        let operands = &compiled.sites[at].operands;
        self.pin(operands)?;
        let [size, deck] = [0, 1].map(|operand| self.regs[operands[operand]]);
        let mut faces = Vec::with_capacity(16);
        let size = self.world.copies(deck, &mut faces).and_then(|()| small(size)?.try_into().ok());
        Ok(size.and_then(|size| Hands::new(faces, false, size)))
    }

    pub(super) fn hands_of(&mut self, pool: &Pool) -> Result<Option<Hands>> {
        let Some((faces, is_rolled)) = pool.whole_weights() else { return Ok(None) };
        let faces = faces.into_iter().map(|(face, weight)| Ok((self.world.heap.word(face)?, weight)));
        Ok(Hands::new(faces.collect::<Result<_>>()?, is_rolled, pool.size()))
    }

    pub(super) fn deal(&mut self, hands: &Hands, label: Label, to: Reg, next: &mut Next) -> Result<()> {
        let mut follow = |this: &mut Self, hand: &[Word], ways: u128| {
            let word = this.world.heap.list_of(hand)?;
            let label = this.labels.share(label, ways, hands.ways);
            next.with(this, to, word, label)
        };
        self.complete(hands, 0, &mut Vec::with_capacity(hands.size as usize), 1, &mut follow)
    }

    /// Follows each hand that starts with `hand`, which has so many `ways`, and goes on with faces from `first`.
    fn complete(
        &mut self,
        hands: &Hands,
        first: usize,
        hand: &mut Vec<Word>,
        ways: u128,
        follow: &mut impl FnMut(&mut Self, &[Word], u128) -> Result<()>,
    ) -> Result<()> {
        let (held, left) = (hand.len(), hands.size - hand.len() as u64);
        if left == 0 {
            return follow(self, hand, ways);
        }
        let mut room: u64 = if hands.is_rolled || left == 1 {
            u64::MAX
        } else {
            hands.faces[first..].iter().map(|face| face.1).sum()
        };
        for (at, &(face, weight)) in hands.faces.iter().enumerate().skip(first) {
            // Dice choose which of them show the face, and cards which of its copies are drawn.
            let (from, each) = if hands.is_rolled { (left, weight) } else { (weight, 1) };
            room =
                if at + 1 == hands.faces.len() { 0 } else { room - if hands.is_rolled { 0 } else { weight } };
            let mut ways = ways;
            for count in 1..=left.min(from) {
                ways *= u128::from(from - count + 1);
                ways = if count == 1 { ways } else { ways / u128::from(count) } * u128::from(each);
                hand.push(face);
                if left - count <= room {
                    self.complete(hands, at + 1, hand, ways, follow)?;
                }
            }
            hand.truncate(held);
        }
        Ok(())
    }
}
