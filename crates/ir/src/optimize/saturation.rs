//! Gives a total that a loop also tests a copy of its own, which can then leave the state as a counter.
//!
//! In `rounds += 1; if rounds == 1 { … }` with `output rounds`, the test needs two values of `rounds`, and the output
//! only its increments. As one variable it would have infinitely many states.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::clamps::live_at_entries;
use super::counters::take_out_counters;
use super::facts::NUMBER;
use super::ir::Ir;
use crate::code::{Action, BlockId, Exit, Instr, Loop, Op, Operand, Reg};

/// Takes out the counters, and with them the copies that make a loop finite.
pub fn take_out_with_saturation(ir: &mut Ir, is_counter: &[bool]) {
    let (writes, reads) = (ir.routine.writes(), ir.routine.reads());
    for the_loop in ir.routine.loops.clone().iter().filter(|own| own.latch.is_none()) {
        let body = the_loop.head..the_loop.after;
        let written = ir.routine.blocks[body.clone()].iter().flat_map(|block| &block.code);
        for total in BTreeSet::from_iter(written.filter_map(Instr::target)) {
            let (Some(readers), fact) = (reads.get(total.index()), &ir.facts.0[total]) else {
                continue;
            };
            let is_rising = fact.is(NUMBER) && fact.range.low.is_some() && fact.range.high.is_none();
            if !is_rising
                || writes[total] < 2
                || readers.iter().filter(|(block, _)| body.contains(block)).count() < 2
                || readers.iter().all(|(block, _)| *block < the_loop.after)
            {
                continue;
            }
            let Some(sums) = sums(ir, total, &writes).filter(|sums| may_go_on(ir, the_loop, sums)) else {
                continue;
            };
            let (split, duplicate) = with_duplicate(ir, total, &sums, the_loop.after);
            let mut tried = split.clone();
            take_out_counters(&mut tried, is_counter);
            let live = &live_at_entries(&tried)[the_loop.head];
            let is_finite = |reg| live.get(&reg).is_none_or(|bounds| bounds.high.is_some());
            if live.contains_key(&total) && is_finite(total) && is_finite(duplicate) {
                *ir = split;
            }
        }
    }
    take_out_counters(ir, is_counter);
}

/// A variable and the sums that lead from it back to it. `None` if it is written in another way than by a sum or a copy.
fn sums(ir: &Ir, total: Reg, writes: &[u32]) -> Option<BTreeSet<Reg>> {
    let mut sums = BTreeSet::from([total]);
    for instr in ir.routine.instrs() {
        match &instr.action {
            Action::Compute { to, op: Op::Add | Op::Copy | Op::AsNumber, args } => {
                let follows = args.iter().filter_map(Operand::reg).any(|reg| sums.contains(&reg));
                sums.extend((follows && writes.get(to.index()) == Some(&1)).then_some(*to));
            }
            _ if instr.target() == Some(total) => return None,
            _ => {}
        }
    }
    Some(sums)
}

/// Whether a pass may lead to another once `large` are above all that they are compared with. If not, they are few anyway.
fn may_go_on(ir: &Ir, the_loop: &Loop, large: &BTreeSet<Reg>) -> bool {
    const MOST_PATHS: usize = 2000;
    let is_large = |operand: &Operand| operand.reg().is_some_and(|reg| large.contains(&reg));
    let (mut open, mut seen) = (vec![(the_loop.head, BTreeMap::<Reg, bool>::new())], BTreeSet::new());
    while let Some((id, mut known)) = open.pop().filter(|_| seen.len() < MOST_PATHS) {
        if !seen.insert((id, known.clone())) {
            continue;
        }
        let block = &ir.routine.blocks[id];
        for instr in &block.code {
            let truth = |operand: &Operand| match operand.constant() {
                Some(oddsmith_core::Value::Bool(truth)) => Some(*truth),
                _ => known.get(&operand.reg()?).copied(),
            };
            let found = match &instr.action {
                Action::Compute { op, args, .. } => match (op, &args[..]) {
                    (Op::Compare(test), [a, b]) if is_large(a) != is_large(b) => {
                        Some(test.holds(if is_large(a) { Ordering::Greater } else { Ordering::Less }))
                    }
                    (Op::Copy | Op::AsBoolean, [a]) => truth(a),
                    (Op::Not, [a]) => truth(a).map(|truth| !truth),
                    _ => None,
                },
                _ => None,
            };
            match (instr.target(), found) {
                (Some(to), Some(truth)) => _ = known.insert(to, truth),
                (Some(to), None) => _ = known.remove(&to),
                (None, _) => {}
            }
        }
        let targets = match &block.exit {
            Exit::Branch(test, targets, _) if let Some(&truth) = known.get(test) => {
                std::slice::from_ref(&targets[usize::from(!truth)])
            }
            exit => exit.targets(),
        };
        if targets.contains(&the_loop.head) {
            return true;
        }
        let inside = targets.iter().filter(|&&to| (the_loop.head..the_loop.after).contains(&to));
        open.extend(inside.map(|&to| (to, known.clone())));
    }
    false
}

/// The routine with a copy of `total` and of its `sums`, which is read in its place from the block `after` on.
fn with_duplicate(ir: &Ir, total: Reg, sums: &BTreeSet<Reg>, after: BlockId) -> (Ir, Reg) {
    let mut split = ir.clone();
    let copy = |&reg: &Reg| (reg, split.register(ir.facts.0[reg].clone(), Default::default()));
    let duplicates = BTreeMap::from_iter(sums.iter().map(copy));
    let rename = |operand: &mut Operand| {
        if let Some(&duplicate) = operand.reg().and_then(|reg| duplicates.get(&reg)) {
            *operand = Operand::Reg(duplicate);
        }
    };
    for (id, block) in split.routine.blocks.iter_mut().enumerate() {
        for mut instr in std::mem::take(&mut block.code) {
            let mut renamed = instr.clone();
            match &mut renamed.action {
                Action::Compute { to, args, .. } => {
                    args.iter_mut().for_each(rename);
                    if let Some(&duplicate) = duplicates.get(to) {
                        *to = duplicate;
                        block.code.push(renamed);
                    } else if id >= after {
                        instr = renamed;
                    }
                }
                Action::Output { value, .. } if id >= after => {
                    rename(value);
                    instr = renamed;
                }
                _ => {}
            }
            block.code.push(instr);
        }
    }
    (split, duplicates[&total])
}
