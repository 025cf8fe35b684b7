//! Static single assignment for the lists of one block: each value of such a variable gets a register of its own. A
//! `var` that is changed in a straight line is then as open to the other passes as a row of `let`s.

use std::collections::HashMap;

use super::draft::Draft;
use super::facts::LIST;
use crate::code::{Action, Op, Operand, Reg};

pub fn number_versions(draft: &mut Draft) {
    let is_local = local_lists(draft);
    for id in 0..draft.routine.blocks.len() {
        let mut versions: HashMap<Reg, Reg> = HashMap::new();
        for mut instr in std::mem::take(&mut draft.routine.blocks[id].code) {
            let written = instr.target().filter(|&to| is_local[to as usize]);
            let is_variable = |reg: &Reg| versions.contains_key(reg);
            // A copy that only kept a value safe from the next assignment is that value.
            if let Action::Compute { to, op: Op::Copy, args } = &instr.action
                && let [Operand::Reg(from)] = &args[..]
                && written.is_some()
                && is_variable(from)
                && draft.routine.registers[*to as usize].name.is_none()
            {
                versions.insert(*to, versions[from]);
                continue;
            }
            instr.rename(&mut |reg| versions.get(&reg).copied().unwrap_or(reg));
            if let Some(variable) = written {
                let version = if versions.contains_key(&variable) {
                    draft.facts.0.push(draft.facts.0[variable as usize].clone());
                    draft.routine.registers.push(draft.routine.registers[variable as usize].clone());
                    draft.routine.registers.len() as Reg - 1
                } else {
                    variable
                };
                versions.insert(variable, version);
                if let Action::Compute { to, .. } | Action::Roll { to, .. } = &mut instr.action {
                    *to = version;
                }
            }
            draft.routine.blocks[id].code.push(instr);
        }
    }
}

/// By register: whether it holds a list that one block writes before it reads it, and that no other block touches.
fn local_lists(draft: &Draft) -> Vec<bool> {
    let reads = draft.routine.reads();
    let mut is_local = Vec::from_iter(draft.facts.0.iter().map(|fact| fact.kinds == LIST));
    let mut first_writes = vec![None; reads.len()];
    for at in draft.positions() {
        let instr = draft.instr(at);
        let Some(to) = instr.target().map(|to| to as usize) else { continue };
        let first = *first_writes[to].get_or_insert(at);
        is_local[to] &=
            first.0 == at.0 && matches!(instr.action, Action::Compute { .. } | Action::Roll { .. });
    }
    for (reg, first) in first_writes.into_iter().enumerate() {
        let is_in_code = |at: &(usize, usize)| at.1 < draft.routine.blocks[at.0].code.len();
        is_local[reg] &= first.is_some_and(|first| {
            reads[reg].iter().all(|at| at.0 == first.0 && *at > first && is_in_code(at))
        });
    }
    for &parameter in &draft.routine.parameters {
        is_local[parameter as usize] = false;
    }
    is_local
}
