//! Keeps sorted the lists whose order nothing can tell, so that states with the same items are one.

use super::draft::Draft;
use super::facts::LIST;
use crate::code::{Action, Instr, Op, Operand, RollKind, Safety};

pub fn sort_bags(draft: &mut Draft) {
    let (reads, writes) = (draft.routine.reads(), draft.routine.writes());
    let mut is_bag = Vec::from_iter(draft.facts.0.iter().map(|fact| fact.kinds == LIST));
    let is_blind = |instr: &Instr, list: &Operand, is_bag: &[bool]| match &instr.action {
        Action::Compute { to, op, args } => match op {
            Op::Len
            | Op::Sum
            | Op::Any
            | Op::All
            | Op::Least
            | Op::Greatest
            | Op::Sorted
            | Op::Unique
            | Op::Subsets => true,
            Op::Highest | Op::Lowest | Op::LargestSet | Op::LongestRun | Op::Faces => true,
            Op::Count => args[1] != *list,
            Op::In => args[0] != *list,
            Op::Without => args[0] != *list || is_bag[*to as usize],
            Op::Copy | Op::Add => is_bag[*to as usize],
            _ => false,
        },
        Action::Roll { to, roll, .. } => match roll.kind {
            RollKind::Pool(_) => roll.parts.is_empty(),
            RollKind::Hands(..) => {
                !roll.args.contains(list) && roll.parts.iter().all(|pool| pool.parts.is_empty())
            }
            RollKind::Map(..) => !roll.args[1..].contains(list) && is_bag[*to as usize],
            _ => false,
        },
        _ => false,
    };
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for reg in (0..is_bag.len()).rev() {
            let blind = |&(block, at): &(usize, usize)| {
                draft.routine.blocks[block]
                    .code
                    .get(at)
                    .is_some_and(|instr| is_blind(instr, &Operand::Reg(reg as u32), &is_bag))
            };
            if is_bag[reg] && !reads[reg].iter().all(blind) {
                (is_bag[reg], has_changed) = (false, true);
            }
        }
    }
    // Only variables are worth it, since only they bring different orders together.
    let is_kept = |reg: u32| is_bag[reg as usize] && writes[reg as usize] > 1;
    for block in &mut draft.routine.blocks {
        for instr in std::mem::take(&mut block.code) {
            let is_sorted = match &instr.action {
                Action::Compute { op: Op::Copy | Op::Without, args, .. } => {
                    args[0].reg().is_some_and(is_kept)
                }
                Action::Compute { op, .. } => {
                    matches!(op, Op::Sorted | Op::Unique | Op::Highest | Op::Lowest)
                }
                _ => true,
            };
            let sort = |to| Instr {
                action: Action::Compute { to, op: Op::Sorted, args: vec![Operand::Reg(to)] },
                span: instr.span,
                safety: Safety::Proven,
            };
            let sorting = instr.target().filter(|&to| is_kept(to) && !is_sorted).map(sort);
            block.code.extend([instr].into_iter().chain(sorting));
        }
    }
}
