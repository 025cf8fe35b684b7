//! Constant propagation: a register that is only ever given one constant, directly or through copies, is that constant.
//! So a field that no assignment changes costs no more than a `let`.

use oddsmith_core::Value;

use crate::code::{Action, Op, Operand, Routine};

#[derive(Clone, PartialEq)]
enum Known {
    Unwritten,
    Constant(Value),
    Varies,
}

pub fn propagate_constants(routine: &mut Routine) {
    let mut known = vec![Known::Unwritten; routine.registers.len()];
    routine.parameters.iter().for_each(|&reg| known[reg] = Known::Varies);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for instr in routine.instrs() {
            let Some(to) = instr.target().map(|to| to.index()) else { continue };
            let written = match &instr.action {
                Action::Compute { op: Op::Copy, args, .. } => match &args[0] {
                    Operand::Const(value) => Known::Constant(value.clone()),
                    Operand::Reg(from) => known[*from].clone(),
                },
                _ => Known::Varies,
            };
            if written != Known::Unwritten && written != known[to] && known[to] != Known::Varies {
                known[to] = if known[to] == Known::Unwritten { written } else { Known::Varies };
                has_changed = true;
            }
        }
    }
    let replace = |operand: &mut Operand| {
        if let Some(Known::Constant(value)) = operand.reg().map(|reg| &known[reg]) {
            *operand = Operand::Const(value.clone());
        }
    };
    for instr in routine.blocks.iter_mut().flat_map(|block| &mut block.code) {
        match &mut instr.action {
            Action::Compute { args, .. } => args.iter_mut().for_each(replace),
            Action::Roll { roll, .. } => roll
                .args
                .iter_mut()
                .chain(roll.parts.iter_mut().flat_map(|die| &mut die.args))
                .for_each(replace),
            _ => {}
        }
    }
}
