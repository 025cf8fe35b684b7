//! Partial dead code elimination: a list that only one side of a branch needs is made on that side.

use super::clamps::live_at_entries;
use super::facts::LIST;
use super::ir::Ir;
use crate::code::{Action, Exit, Reg};

pub fn sink_lists(ir: &mut Ir) {
    let live = live_at_entries(ir);
    for id in 0..ir.routine.blocks.len() {
        let Exit::Branch(tested, sides, _) = ir.routine.blocks[id].exit else { continue };
        // What the instructions after the one in hand read and write, be they here or on a side.
        let (mut read, mut written): (Vec<Reg>, Vec<Reg>) = (vec![tested], Vec::new());
        for at in (0..ir.routine.blocks[id].code.len()).rev() {
            let instr = &ir.routine.blocks[id].code[at];
            let mut own = Vec::new();
            instr.each_read(|reg| own.push(reg));
            let side = match instr.action {
                Action::Compute { to, .. } if instr.is_checked() && ir.facts.0[to].kinds == LIST => {
                    let is_free =
                        !read.contains(&to) && own.iter().chain([&to]).all(|reg| !written.contains(reg));
                    let mut needing = sides.into_iter().filter(|&side| live[side].contains_key(&to));
                    needing.next().filter(|_| is_free && needing.next().is_none())
                }
                Action::Compute { .. } | Action::Roll { .. } => None,
                _ => break,
            };
            read.extend(own);
            written.extend(instr.target());
            if let Some(side) = side {
                let instr = ir.routine.blocks[id].code.remove(at);
                ir.routine.blocks[side].code.insert(0, instr);
            }
            if read.len() > 200 {
                break;
            }
        }
    }
}
