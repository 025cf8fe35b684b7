//! The interpreter of all that rolls nothing. The solver and the sampler both run it between their rolls.

use oddsmith_core::{Result, Severity};
use oddsmith_engine::chain::Word;

use super::World;
use super::compile::{Code, Compiled};
use super::heap::{FALSE, Items, TRUE, UNSET, truth};
use super::results::Key;
use super::world::Frame;
use crate::code::{Action, Op, RoutineId};
use crate::operations::{apply, boolean};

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
                let (a, b) = (regs[$a as usize], regs[$b as usize]);
                let operation: fn(i32, i32) -> Option<i32> = $operation;
                regs[$to as usize] = match if (a | b) & 1 == 0 { operation(a as i32, b as i32) } else { None }
                {
                    Some(result) => result as Word,
                    None => self.compute(compiled, regs, at)?,
                };
            }};
        }
        loop {
            match compiled.code[at] {
                Code::Copy(to, from) => regs[to as usize] = regs[from as usize],
                Code::AsNumber(to, a) => small!(to, a, a, |a, _| Some(a)),
                Code::Add(to, a, b) => small!(to, a, b, i32::checked_add),
                Code::Subtract(to, a, b) => small!(to, a, b, i32::checked_sub),
                Code::Multiply(to, a, b) => small!(to, a, b, |a, b| a.checked_mul(b >> 1)),
                Code::Min(to, a, b) => small!(to, a, b, |a, b| Some(a.min(b))),
                Code::Max(to, a, b) => small!(to, a, b, |a, b| Some(a.max(b))),
                Code::FloorDivide(to, a, b) => small!(to, a, b, |a, b| (b > 0).then(|| a.div_euclid(b) << 1)),
                Code::Modulo(to, a, b) => small!(to, a, b, |a, b| (b > 0).then(|| a.rem_euclid(b))),
                Code::Index(to, list, index) => {
                    regs[to as usize] = match self
                        .heap
                        .items(regs[list as usize])
                        .and_then(|items| items.get(regs[index as usize]))
                    {
                        Some(item) => item,
                        None => self.compute(compiled, regs, at)?,
                    };
                }
                Code::Compare(orders, to, a, b) => {
                    let (a, b) = (regs[a as usize], regs[b as usize]);
                    regs[to as usize] = if (a | b) & 1 == 0 {
                        truth(orders.hold(a as i32, b as i32))
                    } else {
                        self.compute(compiled, regs, at)?
                    };
                }
                Code::Test(orders, a, b, [yes, no]) => {
                    let (a, b) = (regs[a as usize], regs[b as usize]);
                    let holds = if (a | b) & 1 == 0 {
                        orders.hold(a as i32, b as i32)
                    } else {
                        self.compute(compiled, regs, at)? == TRUE
                    };
                    at = if holds { yes } else { no } as usize;
                    continue;
                }
                Code::Compute(to) => regs[to as usize] = self.compute(compiled, regs, at)?,
                Code::Call(to, routine) | Code::Map(to, routine) => {
                    match self.call_site(compiled, regs, at, routine as RoutineId)? {
                        Some(result) => regs[to as usize] = result,
                        None => return Ok(at),
                    }
                }
                Code::Branch(reg, [yes, no]) => {
                    let word = regs[reg as usize];
                    if word != TRUE && word != FALSE {
                        boolean(&self.heap.value(word))
                            .map_err(|fault| fault.at(compiled.sites[at].instr.span))?;
                    }
                    at = if word == TRUE { yes } else { no } as usize;
                    continue;
                }
                Code::Switch(reg, targets) => {
                    at = compiled.targets[(targets + (regs[reg as usize] >> 1)) as usize] as usize;
                    continue;
                }
                Code::Jump(to) => {
                    at = to as usize;
                    continue;
                }
                Code::Again(to) => {
                    self.passes += 1;
                    if self.passes.is_multiple_of(1 << 12) {
                        self.work.budget.check()?;
                        if self.passes > self.most_passes {
                            return Ok(at);
                        }
                    }
                    at = to as usize;
                    continue;
                }
                Code::Roll(_)
                | Code::Deal(_)
                | Code::Gain
                | Code::Choose(..)
                | Code::Cut(_)
                | Code::Reject => return Ok(at),
            }
            at += 1;
        }
    }

    /// Any operation: on words if that can be done, and otherwise on values.
    #[inline(never)]
    fn compute(&mut self, compiled: &Compiled, regs: &[Word], at: usize) -> Result<Word> {
        let site = &compiled.sites[at];
        let Action::Compute { op, .. } = &site.instr.action else { return Ok(UNSET) };
        let word = |index: usize| site.operands.get(index).map_or(0, |&reg| regs[reg as usize]);
        if let Some(result) = self.heap.quick(op, word(0), word(1)) {
            return Ok(result);
        }
        let key = key(compiled, regs, at);
        if let Some(known) = key.as_ref().and_then(|key| self.results.get(key)) {
            return Ok(known);
        }
        let all = if key.is_some() { Vec::new() } else { Vec::from_iter((0..site.operands.len()).map(word)) };
        let args = key.as_ref().map_or(&all[..], |key| &key[1..=site.operands.len()]);
        let result = match self.heap.make(op, args) {
            Some(result) => result,
            None => self.on_values(op, args).map_err(|fault| fault.at(site.instr.span))?,
        };
        key.into_iter().for_each(|key| self.results.insert(key, result));
        Ok(result)
    }

    fn on_values(&mut self, op: &Op, args: &[Word]) -> Result<Word> {
        let args = Vec::from_iter(args.iter().map(|&arg| self.heap.value(arg)));
        self.heap.word(&apply(op, &args, &self.work.budget)?)
    }

    /// A call of a plain function, or a comprehension. `None` leaves it to the slow path, which explains a fault.
    #[inline(never)]
    fn call_site(
        &mut self,
        compiled: &Compiled,
        regs: &[Word],
        at: usize,
        routine: RoutineId,
    ) -> Result<Option<Word>> {
        let key = key(compiled, regs, at);
        if let Some(known) = key.as_ref().and_then(|key| self.results.get(key)) {
            return Ok(Some(known));
        }
        let mut frame = self.frame(routine)?;
        let Frame { called, regs: own, items } = &mut *frame;
        let (parameters, operands) = (&called.layouts[0].regs, &compiled.sites[at].operands);
        parameters.iter().zip(operands).for_each(|(&to, &from)| own[to as usize] = regs[from as usize]);
        let result = match compiled.code[at] {
            Code::Map(..) => self.map_words(called, own, regs[operands[0] as usize], items),
            _ => self.result_of(called, own).map(Option::flatten),
        };
        self.frames[routine] = Some(frame);
        let result =
            result.or_else(|fault| if fault.severity == Severity::Error { Ok(None) } else { Err(fault) })?;
        key.zip(result).into_iter().for_each(|(key, result)| self.results.insert(key, result));
        Ok(result)
    }

    fn map_words(
        &mut self,
        called: &Compiled,
        regs: &mut [Word],
        list: Word,
        items: &mut Vec<Word>,
    ) -> Result<Option<Word>> {
        items.clear();
        let Some(()) = self.heap.extend(list, items) else { return Ok(None) };
        let mut kept = 0;
        for at in 0..items.len() {
            regs[called.layouts[0].regs[0] as usize] = items[at];
            let Some(result) = self.result_of(called, regs)? else { return Ok(None) };
            if let Some(result) = result {
                (items[kept], kept) = (result, kept + 1);
            }
        }
        self.heap.begin().extend_from_slice(&items[..kept]);
        self.heap.finish()
    }

    /// The result of a plain routine, if it counts. `None` if this interpreter cannot get that far.
    fn result_of(&mut self, called: &Compiled, regs: &mut [Word]) -> Result<Option<Option<Word>>> {
        let Code::Cut(place) = called.code[self.run_plain(called, regs, 0)?] else { return Ok(None) };
        Ok(called.layouts[place as usize]
            .output
            .map(|(value, counts)| (regs[counts as usize] == TRUE).then_some(regs[value as usize])))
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

#[inline]
fn key(compiled: &Compiled, regs: &[Word], at: usize) -> Option<Key> {
    let (operands, mut key) = (&compiled.sites[at].operands, [compiled.first_site + at as Word, 0, 0, 0, 0]);
    key[1..].iter_mut().zip(operands).for_each(|(word, &reg)| *word = regs[reg as usize]);
    (operands.len() < key.len()).then_some(key)
}
