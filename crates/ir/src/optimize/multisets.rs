//! Keeps of each list only what the program can tell, so that states which differ in nothing else are one.
//!
//! A list whose order nothing reads is a multiset, and is kept sorted. If only its highest or lowest few items are
//! read, the others are dropped.

use oddsmith_core::Span;

use super::facts::{Fact, LIST, REAL, RECORD};
use super::ir::{Ir, Position};
use super::symmetry::Symmetry;
use crate::code::{Action, Exit, Instr, Op, Operand, Reg, RollKind, Safety};

/// How much of a list is read.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    /// So many of its highest items, and of its lowest.
    Ends(u64, u64),
    Items,
    Order,
}

impl Need {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Need::Ends(a, b), Need::Ends(c, d)) => Need::Ends(a.max(c), b.max(d)),
            (Need::Order, _) | (_, Need::Order) => Need::Order,
            _ => Need::Items,
        }
    }

    fn of_items(self) -> Self {
        if self == Need::Order { Need::Items } else { self }
    }
}

pub fn sort_multisets(ir: &mut Ir, has_reals: bool) {
    let (reads, writes) = (ir.routine.reads(), ir.routine.writes());
    let symmetry = Symmetry::of(ir, &reads);
    let needs = needs(ir, &reads, &writes, &symmetry, has_reals);
    // Only variables are worth it, since only they bring different orders together.
    let is_kept = |reg: Reg| needs[reg] != Need::Order && writes[reg] > 1;
    let sorted_at_exits = sorted_at_exits(ir, &symmetry, is_kept);
    for (block, at_exit) in ir.routine.blocks.iter_mut().zip(sorted_at_exits) {
        for instr in std::mem::take(&mut block.code) {
            let kept = instr.target().filter(|&to| is_kept(to));
            let tidying = kept.and_then(|to| match needs[to] {
                Need::Ends(high @ 1.., 0) => Some(on_itself(to, Op::Highest, Some(high), instr.span)),
                Need::Ends(0, low @ 1..) => Some(on_itself(to, Op::Lowest, Some(low), instr.span)),
                _ if needs_sorting(&instr, is_kept) => Some(on_itself(to, Op::Sorted, None, instr.span)),
                _ => None,
            });
            block.code.push(instr);
            block.code.extend(tidying);
        }
        block.code.extend(at_exit.into_iter().map(|list| on_itself(list, Op::Sorted, None, Span::default())));
    }
}

fn on_itself(list: Reg, op: Op, count: Option<u64>, span: Span) -> Instr {
    let args =
        [Operand::Reg(list)].into_iter().chain(count.map(|count| Operand::whole(count as i64))).collect();
    Instr { action: Action::Compute { to: list, op, args }, span, safety: Safety::Proven }
}

fn needs_sorting(instr: &Instr, is_kept: impl Fn(Reg) -> bool) -> bool {
    match &instr.action {
        Action::Compute { op: Op::Copy | Op::Without, args, .. } => !args[0].reg().is_some_and(is_kept),
        // The index of a replaced item may still be in use, so that list is sorted at the end of the pass.
        Action::Compute { op, .. } => {
            !matches!(op, Op::Sorted | Op::Unique | Op::Highest | Op::Lowest | Op::Replace)
        }
        _ => false,
    }
}

/// By block: the lists with replaced items that are sorted on its way to the next pass of a loop.
fn sorted_at_exits(ir: &Ir, symmetry: &Symmetry, is_kept: impl Fn(Reg) -> bool) -> Vec<Vec<Reg>> {
    let blocks = &ir.routine.blocks;
    let mut sorted = vec![Vec::new(); blocks.len()];
    for the_loop in &ir.routine.loops {
        let next_pass = the_loop.latch.unwrap_or(the_loop.head);
        let inside = the_loop.head..the_loop.after;
        let mut lists = Vec::from_iter(symmetry.changed_across(inside.clone()).filter(|&list| is_kept(list)));
        lists.sort_unstable();
        for id in inside.filter(|&id| matches!(blocks[id].exit, Exit::Jump(to) if to == next_pass)) {
            let is_free = |list: &&Reg| !symmetry.is_indexed_at(**list, (id, blocks[id].code.len()));
            sorted[id].extend(lists.iter().filter(is_free));
        }
    }
    sorted
}

/// The least need of each register that covers all its readers.
fn needs(
    ir: &Ir,
    reads: &[Vec<Position>],
    writes: &[u32],
    symmetry: &Symmetry,
    has_reals: bool,
) -> Vec<Need> {
    // Reals may be too close to be sorted, and nothing is known of the items within items.
    let unsortable = if has_reals { REAL | LIST | RECORD } else { 0 };
    let is_sortable = |fact: &Fact| fact.kinds == LIST && fact.items.0 & unsortable == 0;
    let mut needs = Vec::from_iter(
        ir.facts.0.iter().map(|fact| if is_sortable(fact) { Need::Ends(0, 0) } else { Need::Order }),
    );
    let mut is_sorted = vec![false; needs.len()];
    for instr in ir.routine.instrs() {
        if let Action::Compute { to, op: Op::Sorted, .. } = instr.action {
            is_sorted[to] = writes[to] == 1;
        }
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for reg in (0..needs.len()).rev() {
            if needs[reg] == Need::Order {
                continue;
            }
            let need = reads[reg].iter().fold(needs[reg], |need, &at| {
                let own =
                    match (symmetry.results_of(Reg::new(reg), at), ir.routine.blocks[at.0].code.get(at.1)) {
                        (Some(built), _) if built.iter().all(|&list| needs[list] != Need::Order) => {
                            Need::Items
                        }
                        (_, Some(instr)) => {
                            need_of(instr, &Operand::Reg(Reg::new(reg)), is_sorted[reg], &needs)
                        }
                        (_, None) => Need::Order,
                    };
                need.or(own)
            });
            has_changed |= std::mem::replace(&mut needs[reg], need) != need;
        }
    }
    needs
}

/// What one instruction reads of `list`.
fn need_of(instr: &Instr, list: &Operand, is_sorted: bool, needs: &[Need]) -> Need {
    let only_items = |is_blind: bool| if is_blind { Need::Items } else { Need::Order };
    let whole = |operand: &Operand| operand.number().and_then(|number| number.to_i64());
    match &instr.action {
        Action::Compute { to, op, args } => match op {
            Op::Greatest => Need::Ends(1, 0),
            Op::Least => Need::Ends(0, 1),
            Op::Highest if let Some(count @ 0..) = whole(&args[1]) => Need::Ends(count as u64, 0),
            Op::Lowest if let Some(count @ 0..) = whole(&args[1]) => Need::Ends(0, count as u64),
            Op::Index if let Some(at) = whole(&args[1]).filter(|_| is_sorted) => match at {
                0.. => Need::Ends(at as u64 + 1, 0),
                _ => Need::Ends(0, at.unsigned_abs()),
            },
            Op::Copy | Op::Add => needs[*to],
            Op::Sorted => needs[*to].of_items(),
            Op::Len | Op::Sum | Op::Any | Op::All | Op::Unique | Op::Subsets => Need::Items,
            Op::Highest | Op::Lowest | Op::LargestSet | Op::LongestRun | Op::Faces => Need::Items,
            Op::Count => only_items(args[1] != *list),
            Op::In => only_items(args[0] != *list),
            Op::Without => only_items(args[0] != *list || needs[*to] != Need::Order),
            _ => Need::Order,
        },
        Action::Roll { to, roll, .. } => only_items(match roll.kind {
            RollKind::Pool(_) => roll.parts.is_empty(),
            RollKind::Hands(..) => {
                !roll.args.contains(list) && roll.parts.iter().all(|pool| pool.parts.is_empty())
            }
            RollKind::Map(..) => !roll.args[1..].contains(list) && needs[*to] != Need::Order,
            RollKind::Pick => roll.args.len() == 1,
            _ => false,
        }),
        _ => Need::Order,
    }
}
