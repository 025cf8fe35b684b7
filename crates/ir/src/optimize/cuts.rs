//! Where the states of the chain lie.

use std::collections::HashSet;

use oddsmith_core::Span;

use super::facts::BOOLEAN;
use super::inference::Inference;
use super::ir::Ir;
use crate::code::{Action, Cut, Instr, Loop, Reg};

/// A roll gets a state before it once this many ways lead to it, so that they merge and do not multiply.
const MOST_WAYS: u32 = 3;
/// The interpreter recurses once for each roll in a step.
const MOST_ROLLS: u32 = 16;

#[derive(Clone, Copy, Default)]
struct Since {
    ways: u32,
    rolls: u32,
}

const FRESH: Since = Since { ways: 1, rolls: 0 };

pub fn place_cuts(ir: &mut Ir, inference: &Inference) {
    let routine = &ir.routine;
    let is_random =
        |instr: &Instr| matches!(&instr.action, Action::Roll { roll, .. } if inference.is_random(roll));
    let mut first: Vec<Option<Cut>> = vec![None; routine.blocks.len()];
    let mut last = vec![false; routine.blocks.len()];
    // The heads of the loops whose runs are merged within a step, and the blocks after them.
    let (mut before, mut is_many, chooses) = (last.clone(), last.clone(), routine.chooses());
    // How many blocks before each one take part in chance.
    let mut eventful = vec![0];
    for block in &routine.blocks {
        let any = block.code.iter().any(|instr| {
            is_random(instr) || matches!(instr.action, Action::RewardRoll { .. } | Action::Reward { .. })
        });
        eventful.push(eventful[eventful.len() - 1] + usize::from(any));
    }
    for the_loop in &routine.loops {
        let mut outer = std::iter::successors(the_loop.outer, |&outer| routine.loops[outer].outer);
        let cut =
            if outer.any(|outer| routine.loops[outer].latch.is_none()) { Cut::Inner } else { Cut::Barrier };
        match *the_loop {
            Loop { latch: Some(latch), head, after, appends: true, .. }
                if eventful[after] > eventful[head] && !chooses =>
            {
                (first[latch], before[head], is_many[after]) = (Some(Cut::Local), true, true);
            }
            Loop { latch: Some(latch), head, after, .. } => {
                first[latch] = (eventful[after] > eventful[head]).then_some(cut)
            }
            Loop { head, after, .. } => {
                first[head] = Some(Cut::Loop);
                if cut == Cut::Barrier {
                    (last[head - 1], first[after]) = (true, Some(Cut::Barrier));
                }
            }
        }
    }
    let reads = routine.reads();
    let mut entering = vec![Since::default(); routine.blocks.len()];
    entering[0] = FRESH;
    // The registers that have been used since the last choice or loop head, in the order of the text.
    let mut used: HashSet<Reg> = HashSet::new();
    let cut = |cut| Instr::new(Action::Cut(cut), Span::default());
    for (id, block) in ir.routine.blocks.iter_mut().enumerate() {
        let mut since = if first[id].is_some() { FRESH } else { entering[id] };
        since.ways = if is_many[id] { MOST_WAYS + 1 } else { since.ways };
        let mut code: Vec<Instr> = first[id].map(cut).into_iter().collect();
        if first[id].is_some() {
            used.clear();
        }
        for instr in std::mem::take(&mut block.code) {
            if chooses {
                let (known, is_choice) = (used.len(), matches!(instr.action, Action::Choose { .. }));
                instr.each_read(|reg| _ = used.insert(reg));
                if used.len() > known && since.ways > MOST_WAYS && !is_choice && !is_random(&instr) {
                    code.push(cut(Cut::Spare));
                }
                if is_choice {
                    used.clear();
                }
                used.extend(instr.target());
            }
            if matches!(instr.action, Action::Output { .. } | Action::Choose { .. }) {
                since = FRESH;
            } else if let Some(to) = instr.target().filter(|_| is_random(&instr)) {
                if since.ways > MOST_WAYS || since.rolls >= MOST_ROLLS {
                    code.push(cut(Cut::Inner));
                    since = FRESH;
                }
                // A roll that only picks the branch sends one way down each.
                let only_branches = block.exit.reads() == Some(to) && reads[to].len() == 1;
                let outcomes = if ir.facts.0[to].is(BOOLEAN) { 2 } else { MOST_WAYS + 1 };
                since = Since {
                    ways: since.ways * if only_branches { 1 } else { outcomes },
                    rolls: since.rolls + 1,
                };
            }
            code.push(instr);
        }
        code.extend(last[id].then(|| cut(Cut::Barrier)));
        if before.get(id + 1) == Some(&true) {
            code.push(cut(Cut::Inner));
            since = FRESH;
        }
        // The ways that come to a branch are shared among its targets, but it is not known how.
        for &to in block.exit.targets().iter().filter(|&&to| to > id) {
            let joined = &mut entering[to];
            let ways = if since.rolls == 0 {
                joined.ways.max(1)
            } else {
                (joined.ways + since.ways).min(MOST_WAYS + 1)
            };
            *joined = Since { ways, rolls: joined.rolls.max(since.rolls) };
        }
        block.code = code;
    }
}
