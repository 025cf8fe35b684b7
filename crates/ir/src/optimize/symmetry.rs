//! Finds the indices that treat all the items of a list alike, and so tell nothing of their order.
//!
//! There are two kinds. One is rolled, with the same chance for each item. The other counts the passes of a loop over
//! all the items, where the passes may come in any order.

use std::collections::HashMap;
use std::ops::Range;

use oddsmith_core::Value;
use oddsmith_core::notation::Comparison;

use super::facts::{LIST, NUMERIC};
use super::ir::{Ir, Position};
use crate::code::{Action, BlockId, Exit, Instr, Loop, Op, Operand, Reg, RollKind};

/// One index, and all that is done with it.
struct Index {
    list: Reg,
    /// Where it reads or replaces an item.
    accesses: Vec<Position>,
    /// Where it is in use, so that the list must not be reordered.
    span: Range<Position>,
    /// The lists that get an item in each pass. Their order would show that of `list`.
    results: Vec<Reg>,
}

pub struct Symmetry {
    indices: Vec<Index>,
    by_access: HashMap<Position, usize>,
    /// Each list that has items replaced, with the block that declares it and the blocks that do so.
    changed: HashMap<Reg, (BlockId, Vec<BlockId>)>,
}

impl Symmetry {
    pub fn of(ir: &Ir, reads: &[Vec<Position>]) -> Self {
        let mut writes = vec![Vec::new(); reads.len()];
        for at in ir.positions() {
            if let Some(to) = ir.instr(at).target() {
                writes[to].push(at);
            }
        }
        let code = Code { ir, reads, writes };
        let rolled = ir.positions().into_iter().filter_map(|at| code.rolled_index(at));
        let counted = ir.routine.loops.iter().filter_map(|the_loop| code.counted_index(the_loop));
        let indices = Vec::from_iter(rolled.chain(counted).filter(|index| code.keeps_its_list(index)));
        let (mut by_access, mut changed) = (HashMap::new(), HashMap::new());
        for (number, index) in indices.iter().enumerate() {
            by_access.extend(index.accesses.iter().map(|&at| (at, number)));
            for &at in index.accesses.iter().filter(|&&at| code.replaces(at, index.list)) {
                let declared = code.writes[index.list][0].0;
                changed.entry(index.list).or_insert((declared, Vec::new())).1.push(at.0);
            }
        }
        Self { indices, by_access, changed }
    }

    /// If the instruction at `at` reaches into `list` by such an index: the lists whose order must not matter either.
    pub fn results_of(&self, list: Reg, at: Position) -> Option<&[Reg]> {
        let index = &self.indices[*self.by_access.get(&at)?];
        (index.list == list).then_some(&index.results)
    }

    pub fn is_indexed_at(&self, list: Reg, at: Position) -> bool {
        self.indices.iter().any(|index| index.list == list && index.span.contains(&at))
    }

    /// The lists from before these blocks that have an item replaced within them.
    pub fn changed_across(&self, blocks: Range<BlockId>) -> impl Iterator<Item = Reg> {
        let is_changed = move |(declared, changes): &(BlockId, Vec<BlockId>)| {
            *declared < blocks.start && changes.iter().any(|block| blocks.contains(block))
        };
        self.changed.iter().filter(move |(_, places)| is_changed(places)).map(|(&list, _)| list)
    }
}

/// A routine, with where each register is read and written.
struct Code<'a> {
    ir: &'a Ir,
    reads: &'a [Vec<Position>],
    writes: Vec<Vec<Position>>,
}

impl Code<'_> {
    fn operation(&self, (block, at): Position) -> Option<(Reg, &Op, &[Operand])> {
        match &self.ir.routine.blocks[block].code.get(at)?.action {
            Action::Compute { to, op, args } => Some((*to, op, args)),
            _ => None,
        }
    }

    /// The operation that gives a register its one value.
    fn definition(&self, operand: &Operand) -> Option<(&Op, &[Operand])> {
        let [at] = self.writes[operand.reg()?][..] else { return None };
        self.operation(at).filter(|_| !self.is_parameter(operand)).map(|(_, op, args)| (op, args))
    }

    fn is_parameter(&self, operand: &Operand) -> bool {
        operand.reg().is_some_and(|reg| self.ir.routine.parameters.contains(&reg))
    }

    fn replaces(&self, at: Position, list: Reg) -> bool {
        matches!(self.operation(at), Some((to, Op::Replace, args)) if to == list && args[0].reg() == Some(list))
    }

    /// The length that a list always has.
    fn length(&self, list: &Operand, depth: usize) -> Option<i64> {
        const DEEPEST: usize = 4;
        let reg = match list {
            Operand::Const(Value::List(items)) => return Some(items.len() as i64),
            _ => list.reg().filter(|_| depth < DEEPEST && !self.is_parameter(list))?,
        };
        let made = self.writes[reg].iter().filter(|&&at| !self.replaces(at, reg));
        let mut lengths = made.map(|&at| match self.operation(at)? {
            (_, Op::Copy | Op::Sorted, args) => self.length(&args[0], depth + 1),
            (_, Op::List, args) => Some(args.len() as i64),
            _ => None,
        });
        let first = lengths.next()??;
        lengths.all(|length| length == Some(first)).then_some(first)
    }

    /// A number that is the same in every run.
    fn constant(&self, number: &Operand) -> Option<i64> {
        if number.constant().is_some() {
            return number.number()?.to_i64();
        }
        match self.definition(number)? {
            (Op::Len, [list]) => self.length(list, 0),
            (Op::Subtract, [a, b @ Operand::Const(_)]) => self.constant(a)?.checked_sub(self.constant(b)?),
            (Op::RangePasses, [first @ Operand::Const(_), last]) => {
                self.constant(last)?.checked_sub(self.constant(first)?)?.checked_add(1)
            }
            _ => None,
        }
    }

    /// Follows a number that is `least` or more through its `uses`. It may be shifted by constants, and must then be an
    /// index from 0 into one list, and nothing else. Gives that list and the accesses.
    fn accesses(&self, number: Reg, least: i64, uses: &[Position]) -> Option<(Reg, Vec<Position>)> {
        let own = Operand::Reg(number);
        let mut found: Option<(Reg, Vec<Position>)> = None;
        for &at in uses {
            let (to, op, args) = self.operation(at)?;
            let shifted = |by: i64| {
                let uses = (self.writes[to].len() == 1).then(|| &self.reads[to])?;
                self.accesses(to, least.checked_add(by)?, uses)
            };
            let amount = |operand: &Operand| operand.number()?.to_i64();
            let (list, more) = match (op, args) {
                (Op::Copy, _) => shifted(0)?,
                (Op::Add, [a, b]) => shifted(amount(if *a == own { b } else { a })?)?,
                (Op::Subtract, [_, b]) => shifted(amount(b)?.checked_neg()?)?,
                (Op::Index, [Operand::Reg(list), _]) if least == 0 && *list != number => (*list, vec![at]),
                (Op::Replace, [list, _, item])
                    if least == 0 && self.replaces(at, to) && ![&own, list].contains(&item) =>
                {
                    (to, vec![at])
                }
                _ => return None,
            };
            let (known, all) = found.get_or_insert((list, Vec::new()));
            all.extend(more);
            if *known != list {
                return None;
            }
        }
        found
    }

    /// The index that the roll at `at` makes, if that has the same chance for each item of its list.
    fn rolled_index(&self, at: Position) -> Option<Index> {
        let Action::Roll { to, roll, .. } = &self.ir.instr(at).action else { return None };
        let (least, count) = match (&roll.kind, &roll.args[..]) {
            (RollKind::Dice { listed_faces: None, modifiers }, [dice, sides])
                if modifiers.is_empty() && self.constant(dice) == Some(1) =>
            {
                (1, self.constant(sides)?)
            }
            (RollKind::Pick, [Operand::Const(Value::List(items))]) => {
                let least = items.first()?.as_number()?.to_i64()?;
                let is_range =
                    items.iter().zip(least..=i64::MAX).all(|(item, number)| *item == number.into());
                (least, is_range.then_some(items.len() as i64)?)
            }
            _ => return None,
        };
        let (list, accesses) = self.accesses(*to, least, &self.reads[*to])?;
        if self.writes[*to].len() > 1 || self.length(&Operand::Reg(list), 0)? != count {
            return None;
        }
        // A loop that starts after the roll comes back to its accesses.
        let last = *accesses.iter().max()?;
        let around = self.ir.routine.loops.iter().filter(|own| at.0 < own.head && own.head <= last.0);
        let end = around.map(|own| (own.after, 0)).fold((last.0, last.1 + 1), Position::max);
        Some(Index { list, accesses, span: at..end, results: Vec::new() })
    }

    /// The index that counts the passes of a loop, if those go through a whole list and commute.
    fn counted_index(&self, the_loop: &Loop) -> Option<Index> {
        let Loop { head, after, latch: Some(latch), .. } = *the_loop else { return None };
        let blocks = &self.ir.routine.blocks;
        let (_, Op::Compare(Comparison::Less), [Operand::Reg(number), count]) = self.operation((head, 0))?
        else {
            return None;
        };
        let uses = self.reads[*number].iter().filter(|at| at.0 != head && at.0 != latch);
        let (list, accesses) = self.accesses(*number, 0, &Vec::from_iter(uses.copied()))?;
        let own = Operand::Reg(list);
        let is_its_length = self.writes[list].len() + usize::from(self.is_parameter(&own)) == 1
            && matches!(self.definition(count), Some((Op::Len, [counted])) if *counted == own);
        let is_whole =
            is_its_length || self.constant(count).is_some_and(|count| self.length(&own, 0) == Some(count));
        let ways_out =
            blocks[head..after].iter().flat_map(|block| block.exit.targets()).filter(|&&to| to >= after);
        if !is_whole || ways_out.count() != 1 || self.may_stop(head..after) {
            return None;
        }
        let span = (head, 0)..(after, 0);
        let mut results = Vec::new();
        for instr in blocks[head..after].iter().flat_map(|block| &block.code) {
            let to = match instr.action {
                Action::Compute { to, .. } | Action::Roll { to, .. } => to,
                _ => return None,
            };
            let places = || self.reads[to].iter().chain(&self.writes[to]);
            let is_local = places().all(|at| span.contains(at)) && !self.is_parameter(&Operand::Reg(to));
            // A pass that changes the list must see no item but its own.
            let is_own_item =
                to == list && places().filter(|at| span.contains(at)).all(|at| accesses.contains(at));
            if to == *number || is_local || is_own_item {
                continue;
            }
            if !self.only_gathers(to, &span) {
                return None;
            }
            if self.ir.facts.0[to].kinds == LIST {
                results.push(to);
            }
        }
        Some(Index { list, accesses, span, results })
    }

    /// Whether a run may be dropped or never end in these blocks. It then matters whether that comes before a fault, or
    /// before the other.
    fn may_stop(&self, blocks: Range<BlockId>) -> bool {
        let routine = &self.ir.routine;
        routine.loops.iter().any(|own| own.latch.is_none() && blocks.contains(&own.head))
            || routine.blocks[blocks]
                .iter()
                .any(|block| matches!(block.exit, Exit::Reject) || block.code.iter().any(Instr::is_weighted))
    }

    /// Whether all that `span` does with a variable is to add to it, or to take the greater, or the lesser.
    fn only_gathers(&self, total: Reg, span: &Range<Position>) -> bool {
        let own = Operand::Reg(total);
        let step = |&at: &Position| match self.operation(at)? {
            (to, op @ (Op::Add | Op::Min | Op::Max), [a, b]) if to == total && (*a == own) != (*b == own) => {
                Some(op)
            }
            (to, Op::Subtract, [a, b]) if to == total && *a == own && *b != own => Some(&Op::Add),
            _ => None,
        };
        let places = self.reads[total].iter().chain(&self.writes[total]);
        let steps = Vec::from_iter(places.filter(|at| span.contains(at)).map(step));
        let fact = &self.ir.facts.0[total];
        (fact.is(NUMERIC) || fact.kinds == LIST)
            && steps.iter().all(|step| step.is_some() && *step == steps[0])
    }

    /// Whether the list stays the same one, but for replaced items, while the index is in use.
    fn keeps_its_list(&self, index: &Index) -> bool {
        let mut within = self.writes[index.list].iter().filter(|at| index.span.contains(at));
        within.all(|&at| self.replaces(at, index.list))
    }
}
