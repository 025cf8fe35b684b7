//! Deals several pools of one die by the order of their dice: one deal for each way in which those can rank and tie.

use oddsmith_core::{Count, Result};
use oddsmith_engine::chain::{Label, Word};
use oddsmith_engine::dice::{Depth, Pool};
use oddsmith_ir::code::{Reg, Roll};

use super::Machine;
use super::forks::Next;
use crate::run::rolls::Arguments;

#[derive(Clone)]
pub(super) struct Orders {
    /// From the highest: each face with its weight.
    faces: Vec<(Word, u128)>,
    sizes: Vec<u32>,
    /// The ways for all the dice to fall.
    ways: u128,
}

/// A deal that is being made, rank by rank. The dice of the highest rank show the highest face, and so on.
struct Deal<'o> {
    orders: &'o Orders,
    hands: Vec<Vec<Word>>,
    label: Label,
    to: Reg,
}

impl Machine<'_, '_> {
    /// `None` if the ways cannot be counted in a word.
    pub(super) fn orders_of(&mut self, roll: &Roll, args: Arguments) -> Result<Option<Orders>> {
        let depth = Depth::full(self.world.work);
        let pool =
            |part: &Roll| self.world.described(part, args, &depth).map_err(|fault| fault.at(part.span));
        let pools = roll.parts.iter().map(pool).collect::<Result<Vec<Pool>>>()?;
        let Some((weights, true)) = pools.iter().find_map(Pool::whole_weights) else { return Ok(None) };
        let sizes = Vec::from_iter(pools.iter().map(|pool| pool.size().min(1 << 10) as u32));
        let all: u128 = weights.iter().map(|&(_, weight)| u128::from(weight)).sum();
        let dice = sizes.iter().sum();
        // While a deal is made, each die may also be waiting for its rank.
        if (all + 1).checked_pow(dice).is_none_or(|most| most >= 1 << 120) {
            return Ok(None);
        }
        let deals = count_orders(&sizes, weights.len());
        let what = format!("listing the {deals:.1e} different orders of these dice");
        self.world.work.budget.foresee(&what, 50.0 * deals).map_err(Pool::too_many_hands)?;
        self.world.work.budget.count(Count::DealtOrders, 1);
        let face = |&(face, weight): &(_, u64)| Ok((self.world.heap.word(face)?, u128::from(weight)));
        Ok(Some(Orders {
            faces: weights.iter().map(face).collect::<Result<_>>()?,
            sizes,
            ways: all.pow(dice),
        }))
    }

    pub(super) fn deal_orders(
        &mut self,
        orders: &Orders,
        label: Label,
        to: Reg,
        next: &mut Next,
    ) -> Result<()> {
        let mut deal = Deal { orders, hands: vec![Vec::new(); orders.sizes.len()], label, to };
        self.next_rank(&mut deal, 0, &vec![1; orders.faces.len() + 1], next)
    }

    /// `ways` has for each number of the highest faces how many ways the earlier ranks have among those.
    fn next_rank(&mut self, deal: &mut Deal, rank: usize, ways: &[u128], next: &mut Next) -> Result<()> {
        let Orders { faces, sizes, .. } = deal.orders;
        if deal.hands.iter().zip(sizes).all(|(hand, &size)| hand.len() == size as usize) {
            let hands =
                deal.hands.iter().map(|hand| self.world.heap.list_of(hand)).collect::<Result<Vec<_>>>()?;
            let all = self.world.heap.list_of(&hands)?;
            let label = self.labels.share(deal.label, ways[faces.len()], deal.orders.ways);
            return next.with(self, deal.to, all, label);
        }
        if rank == faces.len() { Ok(()) } else { self.share_rank(deal, rank, ways, (0, 0, 1), next) }
    }

    /// Gives each pool from `pool` on some dice of this rank. The earlier ones have `dice` of it, in so many `picks`.
    fn share_rank(
        &mut self,
        deal: &mut Deal,
        rank: usize,
        ways: &[u128],
        (pool, dice, mut picks): (usize, u32, u128),
        next: &mut Next,
    ) -> Result<()> {
        let Orders { faces, sizes, .. } = deal.orders;
        let Some(&size) = sizes.get(pool) else {
            if dice == 0 {
                return Ok(());
            }
            let mut longer = vec![0; ways.len()];
            for (face, (_, weight)) in faces.iter().enumerate().skip(rank) {
                longer[face + 1] = longer[face] + ways[face] * picks * weight.pow(dice);
            }
            return self.next_rank(deal, rank + 1, &longer, next);
        };
        let held = deal.hands[pool].len();
        let left = size - held as u32;
        for count in 0..=left {
            self.share_rank(deal, rank, ways, (pool + 1, dice + count, picks), next)?;
            picks = picks * u128::from(left - count) / u128::from(count + 1);
            deal.hands[pool].push(faces[rank].0);
        }
        deal.hands[pool].truncate(held);
        Ok(())
    }
}

/// A bound on the number of orders: for each number of ranks, the ways to give each pool its dice among them, by
/// inclusion and exclusion of the ranks that stay empty.
fn count_orders(sizes: &[u32], faces: usize) -> f64 {
    let most = faces.min(sizes.iter().sum::<u32>() as usize);
    let hands = |ranks: usize| -> f64 {
        sizes.iter().map(|&size| oddsmith_core::notation::multisets(size.into(), ranks as f64)).product()
    };
    let mut counts = Vec::from_iter((0..=most).map(|ranks| if ranks == 0 { 0.0 } else { hands(ranks) }));
    for step in 1..=most {
        (step..=most).rev().for_each(|ranks| counts[ranks] -= counts[ranks - 1]);
    }
    counts.iter().map(|count| count.abs()).sum::<f64>().min(hands(most.max(1)))
}
