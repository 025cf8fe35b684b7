//! The outcomes and labels of each roll and reward, worked out once.

use oddsmith_core::{Count, Diagnostic, Interval, Phase, Rational, Result, Value};
use oddsmith_engine::chain::Label;

use super::Machine;
use super::memo::{Branches, Key, Rest};
use crate::run::compile::Compiled;
use oddsmith_engine::dice::Depth;
use oddsmith_ir::code::{Action, Ask, Reg, RollKind};
use oddsmith_ir::operations::number;

impl Machine<'_, '_> {
    /// What the roll or reward at `at` makes of `label`, for the present arguments.
    #[inline]
    pub(super) fn branches(&mut self, compiled: &Compiled, at: usize, label: Label) -> Result<Branches> {
        let args = &compiled.sites[at].args;
        self.pin(args)?;
        let mut key = [label.number(), 0, 0, 0];
        if args.len() < key.len() {
            key[1..].iter_mut().zip(args).for_each(|(word, &reg)| *word = self.regs[reg]);
        } else {
            let first = self.saved.len();
            self.saved.extend(args.iter().map(|&reg| self.regs[reg]));
            key[1] = self.long_keys.intern(&self.saved[first..]).index() as u32;
            self.saved.truncate(first);
        }
        let memo = &mut self.memos[at];
        match memo.last {
            Some((last, branches)) if last == key => Ok(branches),
            _ if let Some(&branches) = memo.all.get(&key) => Ok(memo.last.insert((key, branches)).1),
            _ => self
                .remember(compiled, at, label, key)
                .map_err(|fault| fault.at(compiled.sites[at].instr.span)),
        }
    }

    #[inline(never)]
    fn remember(&mut self, compiled: &Compiled, at: usize, label: Label, key: Key) -> Result<Branches> {
        let branches = self.work_out(compiled, at, label)?;
        self.memos[at].all.insert(key, branches);
        self.memo_bytes += 96;
        self.account()?;
        Ok(branches)
    }

    pub(super) fn account(&mut self) -> Result<()> {
        let outcomes = self.outcomes.capacity() + self.tails.capacity();
        self.reservation.set(
            self.labels.bytes()
                + self.memo_bytes
                + self.long_keys.bytes()
                + self.kernels.bytes
                + 8 * outcomes,
        )
    }

    fn work_out(&mut self, compiled: &Compiled, at: usize, label: Label) -> Result<Branches> {
        let _timing = self.world.work.budget.time(Phase::Rolls);
        let site = &compiled.sites[at];
        let args: Vec<(Reg, Value)> =
            site.args.iter().map(|&reg| (reg, self.world.heap.value(self.regs[reg]))).collect();
        let gained = |label| Branches { label, start: 0, count: 0, rest: Rest::Nothing };
        match &site.instr.action {
            Action::Reward { counter, amount, factor } => {
                Ok(gained(match amount.constant().unwrap_or_else(|| &args[0].1) {
                    // Only an objective gains one, and that is never scaled.
                    Value::Real(real) => self.labels.reward_real(label, *counter, real),
                    amount => self.labels.reward(label, *counter, &(&number(amount)? * factor)),
                }))
            }
            Action::RewardRoll { roll, shares, range } => {
                let odds = self.world.odds(roll, &args, &Interval::ALL, range)?;
                if let Some((value, _)) =
                    odds.outcomes().iter().find(|(value, _)| value.as_number().is_none())
                {
                    return Err(Diagnostic::internal(format!("{} was added to a counter", value.brief())));
                }
                let addend = self.labels.addend(odds);
                let reward = |label, (counter, factor): &(usize, Rational)| {
                    self.labels.reward_roll(label, *counter, addend, factor)
                };
                Ok(gained(shares.iter().fold(label, reward)))
            }
            Action::Roll { to, roll, matters } => {
                if roll.kind == RollKind::Pool(Ask::List) {
                    let pool = self.world.described(roll, &args, &Depth::full(self.world.work))?;
                    if pool.hands() > self.world.work.budget.tuning().listed_hands
                        && let Some(hands) = self.hands_of(&pool)?
                    {
                        self.world.foresee_hands(&pool, 4.0)?;
                        self.world.work.budget.count(Count::DealtHands, 1);
                        self.pools.push(hands);
                        return Ok(Branches {
                            label,
                            start: self.pools.len() as u32 - 1,
                            count: 0,
                            rest: Rest::Dealt,
                        });
                    }
                }
                if roll.kind == RollKind::Orders
                    && let Some(orders) = self.orders_of(roll, &args)?
                {
                    self.orders.push(orders);
                    return Ok(Branches {
                        label,
                        start: self.orders.len() as u32 - 1,
                        count: 0,
                        rest: Rest::Ordered,
                    });
                }
                let odds = self.world.odds(roll, &args, matters, &compiled.ranges[*to])?;
                let is_long_run = matches!(roll.kind, RollKind::LongRun(_));
                let rest = odds
                    .unlisted()
                    .map_or(Rest::Nothing, |_| if is_long_run { Rest::Endless } else { Rest::CutOff });
                let (start, count) = (self.outcomes.len() as u32, odds.outcomes().len() as u32);
                let is_certain = count == 1 && rest == Rest::Nothing && !site.instr.is_weighted();
                for (value, chance) in odds.outcomes() {
                    let label = if is_certain { label } else { self.labels.times(label, chance) };
                    self.outcomes.push((self.world.heap.word(value)?, label));
                }
                Ok(Branches {
                    label: odds.unlisted().map_or(label, |rest| self.labels.times(label, rest)),
                    start,
                    count,
                    rest,
                })
            }
            _ => Ok(gained(label)),
        }
    }
}
