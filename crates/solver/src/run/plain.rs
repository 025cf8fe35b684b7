//! The interpreter of all that rolls nothing. The solver and the sampler both run it between their rolls.

use oddsmith_core::{Result, Severity};
use oddsmith_engine::chain::Word;
use oddsmith_engine::dice::Depth;

use super::World;
use super::compile::{Code, Compiled};
use super::heap::{FALSE, Items, TRUE, UNSET, is_inexact, is_symbol, truth};
use super::results::Key;
use super::world::Frame;
use oddsmith_ir::code::{Action, Op, Reg, RollKind, RoutineId};
use oddsmith_ir::operations::{apply, boolean};

/// A call that makes more passes, or maps more items, is remembered for good.
const LONG_CALL: u64 = 100;

fn key(compiled: &Compiled, at: usize, mut args: impl Iterator<Item = Word>) -> Option<Key> {
    let [a, b, c, d] = [(); 4].map(|()| u64::from(args.next().unwrap_or(0)));
    args.next().is_none().then_some(Key(compiled.first_site + at as u32, a << 32 | b, c << 32 | d))
}

#[inline(always)]
fn first_four(operands: &[Reg], regs: &[Word]) -> [Word; 4] {
    let word = |index: usize| operands.get(index).map_or(0, |&reg| regs[reg]);
    [word(0), word(1), word(2), word(3)]
}

impl World<'_> {
    /// Runs from `at`, and gives the position of the first instruction that is not for this interpreter.
    #[inline(always)]
    pub(super) fn run_plain(
        &mut self,
        compiled: &Compiled,
        regs: &mut [Word],
        mut at: usize,
    ) -> Result<usize> {
        macro_rules! small {
            ($to:expr, $a:expr, $b:expr, $operation:expr) => {{
                let (a, b) = (regs[$a], regs[$b]);
                let operation: fn(i32, i32) -> Option<i32> = $operation;
                regs[$to] = match if (a | b) & 1 == 0 { operation(a as i32, b as i32) } else { None } {
                    Some(result) => result as Word,
                    None => self.compute(compiled, regs, at)?,
                };
            }};
        }
        loop {
            match compiled.code[at] {
                Code::Copy(to, from) => regs[to] = regs[from],
                Code::AsNumber(to, a) => small!(to, a, a, |a, _| Some(a)),
                Code::Add(to, a, b) => small!(to, a, b, i32::checked_add),
                Code::Subtract(to, a, b) => small!(to, a, b, i32::checked_sub),
                Code::Multiply(to, a, b) => small!(to, a, b, |a, b| a.checked_mul(b >> 1)),
                Code::Min(to, a, b) => small!(to, a, b, |a, b| Some(a.min(b))),
                Code::Max(to, a, b) => small!(to, a, b, |a, b| Some(a.max(b))),
                Code::FloorDivide(to, a, b) => small!(to, a, b, |a, b| (b > 0).then(|| a.div_euclid(b) << 1)),
                Code::Modulo(to, a, b) => small!(to, a, b, |a, b| (b > 0).then(|| a.rem_euclid(b))),
                Code::Index(to, list, index) => {
                    regs[to] = match self.heap.items(regs[list]).and_then(|items| items.get(regs[index])) {
                        Some(item) => item,
                        None => self.compute(compiled, regs, at)?,
                    };
                }
                Code::Replace(to, args) => {
                    regs[to] = match self.heap.replaced(args.map(|reg| regs[reg])) {
                        Some(list) => list,
                        None => self.compute(compiled, regs, at)?,
                    };
                }
                Code::Compare(orders, to, a, b) => {
                    regs[to] = match orders.of_words(regs[a], regs[b]) {
                        Some(holds) => truth(holds),
                        None => self.compute(compiled, regs, at)?,
                    };
                }
                Code::Test(orders, a, b, [yes, no]) => {
                    let holds = match orders.of_words(regs[a], regs[b]) {
                        Some(holds) => holds,
                        None => self.compute(compiled, regs, at)? == TRUE,
                    };
                    at = if holds { yes } else { no } as usize;
                    continue;
                }
                Code::Not(to, a) if regs[a] | 4 == TRUE => regs[to] = regs[a] ^ TRUE ^ FALSE,
                Code::AsBoolean(to, a) if regs[a] | 4 == TRUE => regs[to] = regs[a],
                Code::Len(to, a) if let Some(Items::Flat(items)) = self.heap.items(regs[a]) => {
                    regs[to] = 2 * items.len() as Word
                }
                Code::Position(to, a, length) if regs[a] & 1 == 0 && regs[a] < length => regs[to] = regs[a],
                Code::Not(to, _) | Code::AsBoolean(to, _) | Code::Len(to, _) | Code::Position(to, ..) => {
                    regs[to] = self.compute(compiled, regs, at)?
                }
                Code::Compute(to) => match self.work_out(compiled, regs, at)? {
                    Some(result) => regs[to] = result,
                    None => return Ok(at),
                },
                Code::Recall(to, args) => {
                    let [a, b, c, d] = args.map(|reg| u64::from(regs[reg]));
                    let key = Key(compiled.first_site + at as u32, a << 32 | b, c << 32 | d);
                    regs[to] = match self.results.get(key) {
                        Some(known) => known,
                        None => {
                            let Some(result) = self.work_out(compiled, regs, at)? else { return Ok(at) };
                            self.results.insert(key, result);
                            result
                        }
                    };
                }
                Code::Branch(reg, [yes, no]) => {
                    let mut word = regs[reg];
                    if word != TRUE && word != FALSE {
                        word = self.pin(word)?;
                        boolean(&self.heap.value(word))
                            .map_err(|fault| fault.at(compiled.sites[at].instr.span))?;
                    }
                    at = if word == TRUE { yes } else { no } as usize;
                    continue;
                }
                Code::Switch(reg, targets, _) => {
                    at = compiled.targets[(targets + (self.pin(regs[reg])? >> 1)) as usize] as usize;
                    continue;
                }
                Code::Jump(to) => {
                    at = to as usize;
                    continue;
                }
                Code::Again(to, may_not_end) => {
                    if may_not_end {
                        let Some(left) = self.passes_left.checked_sub(1) else { return Ok(at) };
                        self.passes_left = left;
                    }
                    self.passes += 1;
                    if self.passes.is_multiple_of(1 << 12) {
                        self.work.budget.check()?;
                    }
                    at = to as usize;
                    continue;
                }
                Code::Spare(_) if !self.trace.is_short => {}
                Code::Roll(_)
                | Code::Spare(_)
                | Code::Deal(_)
                | Code::Reward
                | Code::Choose(..)
                | Code::Cut(_)
                | Code::Reject => return Ok(at),
            }
            at += 1;
        }
    }

    /// The word itself in the place of a symbol.
    #[inline]
    pub(super) fn pin(&mut self, word: Word) -> Result<Word> {
        if is_symbol(word) { self.trace.pin(word, &mut self.heap) } else { Ok(word) }
    }

    /// `None` leaves a call to the slow path, which explains a fault.
    #[inline(never)]
    fn work_out(&mut self, compiled: &Compiled, regs: &[Word], at: usize) -> Result<Option<Word>> {
        let site = &compiled.sites[at];
        match &site.instr.action {
            Action::Roll { roll, .. } if self.is_kept_whole(&roll.kind) => {
                let value = |&reg: &Reg| self.pin(regs[reg]).map(|word| self.heap.value(word));
                let args = site.operands.iter().map(value).collect::<Result<_>>()?;
                let odds = self.remembered(&roll.kind, args, &Depth::full(self.work));
                self.heap.word(&odds.map_err(|fault| fault.at(roll.span))?.outcomes()[0].0).map(Some)
            }
            Action::Roll { roll, .. }
                if let RollKind::Call(routine) | RollKind::Map(routine, _) = roll.kind =>
            {
                let key = key(compiled, at, site.operands.iter().map(|&reg| regs[reg]));
                if let Some(known) = key.and_then(|key| self.results.get_costly(key)) {
                    return Ok(Some(known));
                }
                let before = self.passes + self.mapped;
                let result = self.call(
                    routine,
                    matches!(roll.kind, RollKind::Map(..)),
                    &compiled.sites[at].operands,
                    regs,
                )?;
                key.zip(result)
                    .filter(|_| self.passes + self.mapped > before + LONG_CALL)
                    .into_iter()
                    .for_each(|(key, result)| self.results.insert_costly(key, result));
                Ok(result)
            }
            _ => self.compute(compiled, regs, at).map(Some),
        }
    }

    /// Whether no result of this may be forgotten, since it would cost too much to find again.
    fn is_kept_whole(&self, kind: &RollKind) -> bool {
        match kind {
            RollKind::Call(routine) => self.inference.routines[*routine].is_recursive,
            _ => matches!(kind, RollKind::Mean(_) | RollKind::Quantile(_)),
        }
    }

    /// Any operation: on words if that can be done, and otherwise on values.
    #[inline(never)]
    fn compute(&mut self, compiled: &Compiled, regs: &[Word], at: usize) -> Result<Word> {
        let site = &compiled.sites[at];
        let Action::Compute { op, .. } = &site.instr.action else { return Ok(UNSET) };
        let (few, count) = (first_four(&site.operands, regs), site.operands.len());
        if count <= few.len() && !self.trace.is_on {
            return self.on_words(compiled, at, op, &few[..count]);
        }
        let mut args = Vec::from_iter(site.operands.iter().map(|&reg| regs[reg]));
        if args.iter().any(|&arg| is_symbol(arg)) {
            if let Some(result) = self.trace.apply(op, &args, &mut self.heap)? {
                return Ok(result);
            }
            for arg in &mut args {
                *arg = self.pin(*arg)?;
            }
        }
        self.on_words(compiled, at, op, &args)
    }

    #[inline(always)]
    fn on_words(&mut self, compiled: &Compiled, at: usize, op: &Op, args: &[Word]) -> Result<Word> {
        let [a, b] = [0, 1].map(|index| args.get(index).copied().unwrap_or(0));
        if !is_inexact(a)
            && !is_inexact(b)
            && let Some(result) = self.heap.quick(op, a, b)
        {
            return Ok(result);
        }
        if let Some(result) = self.heap.make(op, args) {
            return Ok(result);
        }
        let key = key(compiled, at, args.iter().copied());
        if let Some(known) = key.and_then(|key| self.results.get_costly(key)) {
            return Ok(known);
        }
        let result = self.on_values(op, args).map_err(|fault| fault.at(compiled.sites[at].instr.span))?;
        key.into_iter().for_each(|key| self.results.insert_costly(key, result));
        Ok(result)
    }

    fn on_values(&mut self, op: &Op, args: &[Word]) -> Result<Word> {
        let args = Vec::from_iter(args.iter().map(|&arg| self.heap.value(arg)));
        self.heap.word(&apply(op, &args, &self.work.budget)?)
    }

    /// A call of a plain function, or one for each item of the first operand.
    fn call(
        &mut self,
        routine: RoutineId,
        is_map: bool,
        operands: &[Reg],
        regs: &[Word],
    ) -> Result<Option<Word>> {
        let mut frame = self.frame(routine)?;
        let Frame { called, regs: own, items } = &mut *frame;
        called.layouts[0].regs.iter().zip(operands).for_each(|(&to, &from)| own[to] = regs[from]);
        let result = match is_map {
            true => self.map_words(called, own, regs[operands[0]], items),
            false => self.result_of(called, own).map(Option::flatten),
        };
        self.frames[routine] = Some(frame);
        result.or_else(|fault| if fault.severity == Severity::Error { Ok(None) } else { Err(fault) })
    }

    fn map_words(
        &mut self,
        called: &Compiled,
        regs: &mut [Word],
        list: Word,
        items: &mut Vec<Word>,
    ) -> Result<Option<Word>> {
        items.clear();
        if let Some(symbols) = self.trace.items(list, &self.heap) {
            *items = symbols;
        } else {
            let list = self.pin(list)?;
            let Some(()) = self.heap.extend(list, items) else { return Ok(None) };
        }
        let mut kept = 0;
        self.mapped += items.len() as u64;
        for at in 0..items.len() {
            regs[called.layouts[0].regs[0]] = items[at];
            let Some(result) = self.result_of(called, regs)? else { return Ok(None) };
            if let Some(result) = result {
                (items[kept], kept) = (result, kept + 1);
            }
        }
        if self.trace.is_on {
            return self.trace.list(&items[..kept], &mut self.heap).map(Some);
        }
        self.heap.list_of(&items[..kept]).map(Some)
    }

    /// The result of a plain routine, if it counts. `None` if this interpreter cannot get that far.
    fn result_of(&mut self, called: &Compiled, regs: &mut [Word]) -> Result<Option<Option<Word>>> {
        let Code::Cut(location) = called.code[self.run_plain(called, regs, 0)?] else { return Ok(None) };
        let Some((value, counts)) = called.layouts[location as usize].output else { return Ok(None) };
        Ok(Some((self.pin(regs[counts])? == TRUE).then_some(regs[value])))
    }

    /// Each card of a deck with its copies, from the highest.
    pub(super) fn copies(&mut self, deck: Word, copies: &mut Vec<(Word, u64)>) -> Option<()> {
        let sorted = self.heap.make(&Op::Sorted, &[deck])?;
        match self.heap.items(sorted)? {
            Items::Flat(cards) => {
                copies.extend(cards.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u64)))
            }
            Items::Runs(runs) => copies.extend(runs.iter().map(|&[card, count]| (card, count.into()))),
        }
        Some(())
    }
}
