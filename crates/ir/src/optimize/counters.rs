//! Takes counters out of the state, and drops what nothing needs.
//!
//! Going backwards from a numeric output, its value is a linear form in the registers. A sum or a constant factor
//! rewrites the form and disappears; a register that the state needs anyway, or that comes from anything else, leaves
//! the form as a reward. Where two ways on give a register different factors, the state needs it.

use std::collections::{BTreeMap, BTreeSet};

use oddsmith_core::{Rational, Span};

use super::facts::NUMERIC;
use super::ir::Ir;
use crate::code::{Action, BlockId, Instr, Op, Operand, Reg, Safety};

type Form = BTreeMap<Reg, Rational>;

/// What the rest of the run needs at one point. No register is both needed and in a form.
#[derive(Clone, Default, PartialEq)]
struct Demand {
    needed: BTreeSet<Reg>,
    /// By counter. A counter that no run from here is counted for has none.
    forms: BTreeMap<usize, Form>,
}

impl Demand {
    /// Makes a register needed. `code`, which is being built backwards, gets the rewards that this takes.
    fn need(&mut self, reg: Reg, code: &mut Vec<Instr>) {
        if self.needed.insert(reg) {
            for (counter, factor) in self.take(reg) {
                code.push(reward(counter, Operand::Reg(reg), factor));
            }
        }
    }

    fn take(&mut self, reg: Reg) -> Vec<(usize, Rational)> {
        self.forms.iter_mut().filter_map(|(&counter, form)| Some((counter, form.remove(&reg)?))).collect()
    }

    fn add(&mut self, counter: usize, amount: &Operand, factor: Rational, code: &mut Vec<Instr>) {
        let form = self.forms.entry(counter).or_default();
        match amount.reg().filter(|reg| !self.needed.contains(reg)) {
            None if factor.is_zero() || amount.number().is_some_and(|amount| amount.is_zero()) => {}
            None => code.push(reward(counter, amount.clone(), factor)),
            Some(reg) => match &form.remove(&reg).unwrap_or(Rational::ZERO) + &factor {
                sum if sum.is_zero() => {}
                sum => _ = form.insert(reg, sum),
            },
        }
    }
}

fn reward(counter: usize, amount: Operand, factor: Rational) -> Instr {
    Instr {
        safety: Safety::Proven,
        ..Instr::new(Action::Reward { counter, amount, factor }, Span::default())
    }
}

/// `is_counter` says which outputs are counters; each has its output's number.
pub fn take_out_counters(ir: &mut Ir, is_counter: &[bool]) {
    let blocks = ir.routine.blocks.len();
    let heads: BTreeMap<BlockId, BlockId> =
        ir.routine.loops.iter().map(|the_loop| (the_loop.after, the_loop.head)).collect();
    let mut entries = vec![Demand::default(); blocks];
    // Once a register is needed at the end of a block it stays so, which makes the iteration settle.
    let mut needed_after = vec![BTreeSet::new(); blocks];
    loop {
        let mut changed = false;
        let mut codes: Vec<Vec<Instr>> = vec![Vec::new(); blocks];
        for id in (0..blocks).rev() {
            let block = &ir.routine.blocks[id];
            needed_after[id].extend(block.exit.reads());
            let mut demand = meet(block.exit.targets(), &entries, &mut needed_after[id], &mut codes);
            let mut code = Vec::new();
            block
                .code
                .iter()
                .rev()
                .for_each(|instr| step_back(ir, instr, &mut demand, is_counter, &mut code));
            // What a loop needs anyway is gained after it, so that the loop itself has no rewards to carry.
            if let Some(&head) = heads.get(&id) {
                let in_forms = |reg: &&Reg| demand.forms.values().any(|form| form.contains_key(reg));
                let kept: Vec<Reg> = entries[head].needed.iter().filter(in_forms).copied().collect();
                kept.into_iter().for_each(|reg| demand.need(reg, &mut code));
            }
            changed |= demand != entries[id];
            (entries[id], codes[id]) = (demand, code);
        }
        if !changed {
            ir.routine
                .blocks
                .iter_mut()
                .zip(codes)
                .for_each(|(block, code)| block.code = code.into_iter().rev().collect());
            return;
        }
    }
}

/// The demand before a branch. The rewards that the ways on differ by go to the start of each.
fn meet(
    targets: &[BlockId],
    entries: &[Demand],
    needed: &mut BTreeSet<Reg>,
    codes: &mut [Vec<Instr>],
) -> Demand {
    let mut forms: BTreeMap<usize, Form> = BTreeMap::new();
    for entry in targets.iter().map(|&to| &entries[to]) {
        needed.extend(&entry.needed);
        for (&counter, form) in &entry.forms {
            let first = forms.entry(counter).or_insert_with(|| form.clone());
            needed.extend(first.keys().chain(form.keys()).filter(|reg| first.get(reg) != form.get(reg)));
        }
    }
    for &to in targets {
        for (&counter, form) in &entries[to].forms {
            let gained = form.iter().filter(|(reg, _)| needed.contains(reg));
            codes[to].extend(gained.map(|(&reg, factor)| reward(counter, Operand::Reg(reg), factor.clone())));
        }
    }
    forms.values_mut().for_each(|form| form.retain(|reg, _| !needed.contains(reg)));
    Demand { needed: needed.clone(), forms }
}

fn step_back(ir: &Ir, instr: &Instr, demand: &mut Demand, is_counter: &[bool], code: &mut Vec<Instr>) {
    let mut kept = instr.clone();
    match (&mut kept.action, instr.target()) {
        (Action::Skip(output, value), _) => {
            demand.forms.remove(output);
            demand.needed.remove(value);
        }
        (Action::Keep(values), _) if values.is_empty() => return,
        (Action::Output { output, value, counts }, _) if is_counter[*output] => {
            let (counter, value, counts) =
                (*output, std::mem::replace(value, Operand::whole(0)), counts.reg());
            code.push(kept);
            counts.into_iter().for_each(|reg| demand.need(reg, code));
            return demand.add(counter, &value, Rational::ONE, code);
        }
        (action, Some(to)) if !demand.needed.remove(&to) => {
            let shares = demand.take(to);
            match (action, linear_terms(ir, instr)) {
                _ if shares.is_empty() && instr.is_checked() => return,
                _ if shares.is_empty() => {}
                (_, Some(terms)) => {
                    for (counter, share) in shares {
                        terms.iter().for_each(|(operand, factor)| {
                            demand.add(counter, operand, factor * &share, code)
                        });
                    }
                    return;
                }
                (Action::Roll { roll, .. }, _) if !instr.is_weighted() => {
                    kept.action = Action::RewardRoll {
                        roll: roll.clone(),
                        shares,
                        range: ir.facts.0[to].range.clone(),
                    };
                }
                _ => code.extend(
                    shares.into_iter().map(|(counter, factor)| reward(counter, Operand::Reg(to), factor)),
                ),
            }
        }
        _ => {}
    }
    let mut reads = Vec::new();
    kept.each_read(|reg| reads.push(reg));
    code.push(kept);
    reads.into_iter().for_each(|reg| demand.need(reg, code));
}

/// The instruction as a sum of operands with constant factors, if it is one.
fn linear_terms<'i>(ir: &Ir, instr: &'i Instr) -> Option<Vec<(&'i Operand, Rational)>> {
    let Action::Compute { op, args, .. } = &instr.action else { return None };
    let (plus, minus) = (Rational::ONE, Rational::from(-1));
    let terms = match (op, &args[..]) {
        (Op::Copy | Op::AsNumber, [a]) => vec![(a, plus)],
        (Op::Negate, [a]) => vec![(a, minus)],
        (Op::Add, [a, b]) => vec![(a, plus.clone()), (b, plus)],
        (Op::Subtract, [a, b]) => vec![(a, plus), (b, minus)],
        (Op::Multiply, [a, b]) => vec![b.number().map(|b| (a, b)).or(a.number().map(|a| (b, a)))?],
        (Op::Divide, [a, b]) => vec![(a, plus.checked_div(&b.number()?)?)],
        _ => return None,
    };
    args.iter().all(|arg| ir.facts.of(arg).is(NUMERIC)).then_some(terms)
}
