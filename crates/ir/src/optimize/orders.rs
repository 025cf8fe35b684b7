//! Finds the pools whose dice are only ever compared with each other, however the code goes about that.
//!
//! Nothing but the order of such dice matters, so one deal can stand for all that have the same order: two hands of six
//! d20s can fall in 3e10 ways, but in only 287,648 orders.

use oddsmith_core::Interval;

use super::facts::{Fact, NUMBER};
use super::inference::Inference;
use super::ir::{Ir, Position};
use super::pools::{most_hands, roll_at};
use crate::code::{Action, Ask, Instr, Op, Operand, Reg, Roll, RollKind, Routine, Safety};

/// What a value has to do with the dice.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// It is the same for all deals with the same order.
    Plain,
    Die,
    /// A list of dice.
    Hand,
}

pub fn deal_by_order(ir: &mut Ir, inference: &Inference) {
    let (reads, writes) = (ir.routine.reads(), ir.routine.writes());
    let mut pools = ir.positions();
    pools.retain(|&at| {
        let Action::Roll { to, roll, .. } = &ir.instr(at).action else { return false };
        let is_rolled = roll.kind == RollKind::Pool(Ask::List) && !roll.parts.is_empty();
        is_rolled && writes[*to] == 1 && ir.facts.0[*to].item().is(NUMBER)
    });
    let is_alike = |&a: &Position, &b: &Position| {
        let [own, other] = [a, b].map(|at| &roll_at(ir, at).parts[0]);
        a.0 == b.0 && (&own.kind, &own.args) == (&other.kind, &other.args) && own.parts.is_empty()
    };
    let groups = Vec::from_iter(pools.chunk_by(is_alike).filter(|group| group.len() > 1));
    for group in groups.into_iter().rev() {
        let last = group[group.len() - 1];
        let hands = Vec::from_iter(group.iter().filter_map(|&at| ir.instr(at).target()));
        let deals: f64 = group.iter().map(|&at| most_hands(ir, roll_at(ir, at))).product();
        // In a loop, a variable could keep a die from one deal for the next.
        let may_keep = |kinds: &[Option<Kind>]| {
            let is_kept = |(kind, &writes): (&Option<Kind>, &u32)| writes > 1 && *kind != Some(Kind::Plain);
            ir.routine.blocks[last.0].inside.is_some() && kinds.iter().zip(&writes).any(is_kept)
        };
        let given = Vec::from_iter(hands.iter().map(|&hand| (hand, Kind::Hand)));
        if deals > inference.tuning.few_hands
            && hands.iter().all(|&hand| reads[hand].iter().all(|&at| at > last))
            && let Some((kinds, Kind::Plain)) = kinds(&ir.routine, &given, inference.routines)
            && !may_keep(&kinds)
        {
            deal_together(ir, group, &hands);
        }
    }
}

fn deal_together(ir: &mut Ir, pools: &[Position], hands: &[Reg]) {
    let last = pools[pools.len() - 1];
    let span = ir.instr(last).span;
    let parts = pools.iter().map(|&at| roll_at(ir, at).clone()).collect();
    let safety = pools.iter().map(|&at| ir.instr(at).safety).min().unwrap_or(Safety::Unknown);
    let all = ir.register(Fact::UNKNOWN, span);
    let roll = Box::new(Roll { parts, ..Roll::new(RollKind::Orders, Vec::new(), span) });
    let mut code =
        vec![Instr { action: Action::Roll { to: all, roll, matters: Interval::ALL }, span, safety }];
    for (index, &to) in (0..).zip(hands) {
        let action =
            Action::Compute { to, op: Op::Index, args: vec![Operand::Reg(all), Operand::whole(index)] };
        code.push(Instr { action, span, safety: Safety::Proven });
    }
    pools.iter().for_each(|&at| ir.instr_mut(at).action = Action::Keep(Vec::new()));
    ir.routine.blocks[last.0].code.splice(last.1..=last.1, code);
}

/// The kind of each register that is written and of the outputs, if no instruction tells more of the dice than their
/// order. Those that are `given` have their kinds from the start.
fn kinds(
    routine: &Routine,
    given: &[(Reg, Kind)],
    routines: &[Routine],
) -> Option<(Vec<Option<Kind>>, Kind)> {
    let mut kinds = vec![None; routine.registers.len()];
    routine.parameters.iter().for_each(|&reg| kinds[reg] = Some(Kind::Plain));
    given.iter().for_each(|&(reg, kind)| kinds[reg] = Some(kind));
    let mut result = Kind::Plain;
    // In the order of the text, each register is written before it is read.
    for block in &routine.blocks {
        for instr in &block.code {
            let mut read = Vec::new();
            instr.each_read(|reg| read.push(kinds[reg]));
            let is_plain = read.iter().all(|&kind| kind == Some(Kind::Plain));
            let of = |operand: &Operand| operand.reg().map_or(Some(Kind::Plain), |reg| kinds[reg]);
            let all = |operands: &[Operand]| operands.iter().map(of).collect::<Option<Vec<_>>>();
            let kind = match &instr.action {
                Action::Skip(..) => continue,
                Action::Roll { to, .. } if is_plain && given.iter().any(|(own, _)| own == to) => continue,
                _ if is_plain => Kind::Plain,
                Action::Compute { op, args, .. } => operation(op, &all(args)?)?,
                Action::Roll { roll, .. } => call(&roll.kind, all(&roll.args)?, routines)?,
                Action::Output { value, counts, .. } if of(counts)? == Kind::Plain => {
                    result = Some(of(value)?).filter(|&kind| kind != Kind::Plain).unwrap_or(result);
                    continue;
                }
                _ => return None,
            };
            if instr.target().is_some_and(|to| *kinds[to].get_or_insert(kind) != kind) {
                return None;
            }
        }
        if block.exit.reads().is_some_and(|reg| kinds[reg] != Some(Kind::Plain)) {
            return None;
        }
    }
    Some((kinds, result))
}

fn operation(op: &Op, args: &[Kind]) -> Option<Kind> {
    use Kind::{Die, Hand, Plain};
    Some(match (op, args) {
        (Op::Copy, &[same]) => same,
        (Op::Compare(_), [Die, Die] | [Hand, Hand]) | (Op::In, [Die, Hand]) | (Op::Count, [Hand, Die]) => {
            Plain
        }
        (Op::Len | Op::LargestSet, [Hand]) => Plain,
        (Op::AsNumber, [Die]) | (Op::Min | Op::Max, [Die, Die]) => Die,
        (Op::Index, [Hand, Plain]) | (Op::Least | Op::Greatest, [Hand]) => Die,
        (Op::Sorted | Op::Unique | Op::AsListOf(_), [Hand]) | (Op::Add | Op::Without, [Hand, Hand]) => Hand,
        (Op::Highest | Op::Lowest, [Hand, Plain]) | (Op::Slice(_), [Hand, Plain, Plain]) => Hand,
        (Op::List, items) if items.iter().all(|&item| item == Die) => Hand,
        _ => return None,
    })
}

/// The kind that a function or a comprehension gives, if it rolls nothing.
fn call(kind: &RollKind, mut args: Vec<Kind>, routines: &[Routine]) -> Option<Kind> {
    let (&RollKind::Call(id) | &RollKind::Map(id, _)) = kind else { return None };
    let (routine, is_map) = (&routines[id], matches!(kind, RollKind::Map(..)));
    if routine.random || routine.is_recursive || (is_map && args[0] == Kind::Die) {
        return None;
    }
    if is_map && args[0] == Kind::Hand {
        args[0] = Kind::Die;
    }
    let given = Vec::from_iter(routine.parameters.iter().copied().zip(args));
    match kinds(routine, &given, routines)?.1 {
        Kind::Die if is_map => Some(Kind::Hand),
        Kind::Hand if is_map => None,
        result => Some(result),
    }
}
