//! Static single assignment for the lists of one block: each value of such a variable gets a register of its own. A
//! `var` that is changed in a straight line is then as open to the other passes as a row of `let`s.

use std::collections::HashMap;

use super::facts::LIST;
use super::ir::Ir;
use crate::code::{Action, Op, Operand, Reg};

pub fn number_versions(ir: &mut Ir) {
    let is_local = local_lists(ir);
    for id in 0..ir.routine.blocks.len() {
        let mut versions: HashMap<Reg, Reg> = HashMap::new();
        for mut instr in std::mem::take(&mut ir.routine.blocks[id].code) {
            let written = instr.target().filter(|&to| is_local[to]);
            let is_variable = |reg: &Reg| versions.contains_key(reg);
            // A copy that only kept a value safe from the next assignment is that value.
            if let Action::Compute { to, op: Op::Copy, args } = &instr.action
                && let [Operand::Reg(from)] = &args[..]
                && written.is_some()
                && is_variable(from)
                && ir.routine.registers[*to].name.is_none()
            {
                versions.insert(*to, versions[from]);
                continue;
            }
            instr.rename(&mut |reg| versions.get(&reg).copied().unwrap_or(reg));
            if let Some(variable) = written {
                let version = if versions.contains_key(&variable) {
                    ir.facts.0.push(ir.facts.0[variable].clone());
                    ir.routine.registers.push(ir.routine.registers[variable].clone());
                    Reg::new(ir.routine.registers.len() - 1)
                } else {
                    variable
                };
                versions.insert(variable, version);
                if let Action::Compute { to, .. } | Action::Roll { to, .. } = &mut instr.action {
                    *to = version;
                }
            }
            ir.routine.blocks[id].code.push(instr);
        }
    }
}

/// By register: whether it holds a list that one block writes before it reads it, and that no other block touches.
fn local_lists(ir: &Ir) -> Vec<bool> {
    let reads = ir.routine.reads();
    let mut is_local = Vec::from_iter(ir.facts.0.iter().map(|fact| fact.kinds == LIST));
    let mut first_writes = vec![None; reads.len()];
    for at in ir.positions() {
        let instr = ir.instr(at);
        let Some(to) = instr.target().map(|to| to.index()) else { continue };
        let first = *first_writes[to].get_or_insert(at);
        is_local[to] &=
            first.0 == at.0 && matches!(instr.action, Action::Compute { .. } | Action::Roll { .. });
    }
    for (reg, first) in first_writes.into_iter().enumerate() {
        let is_in_code = |at: &(usize, usize)| at.1 < ir.routine.blocks[at.0].code.len();
        is_local[reg] &= first.is_some_and(|first| {
            reads[reg].iter().all(|at| at.0 == first.0 && *at > first && is_in_code(at))
        });
    }
    for &parameter in &ir.routine.parameters {
        is_local[parameter] = false;
    }
    is_local
}
