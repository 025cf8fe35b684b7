//! Rolls as late as possible, and joins independent rolls that meet in one operation into one roll.

use std::collections::{BTreeMap, HashMap, HashSet};

use oddsmith_core::Interval;

use super::facts::{LIST, NUMERIC, WHOLE};
use super::ir::Ir;
use crate::code::{Action, Ask, BlockId, Instr, Op, Operand, Reg, Roll, RollKind, Routine};

/// A roll that is not made yet.
struct Waiting {
    instr: Instr,
    /// The registers that it reads, and how deeply its parts are nested.
    reads: Vec<Reg>,
    depth: usize,
}

pub fn delay_rolls(ir: &mut Ir, inference: &super::inference::Inference) {
    let (reads, writes, dominators) = (ir.routine.reads(), ir.routine.writes(), dominators(&ir.routine));
    let tested = only_tested(ir, &reads, &writes);
    // A choice sees every earlier roll, so none is put off past one.
    let chooses = ir.routine.chooses();
    let mut arriving: Vec<BTreeMap<Reg, Waiting>> =
        ir.routine.blocks.iter().map(|_| BTreeMap::new()).collect();
    for id in 0..ir.routine.blocks.len() {
        let (mut waiting, mut code) = (std::mem::take(&mut arriving[id]), Vec::new());
        for instr in std::mem::take(&mut ir.routine.blocks[id].code) {
            let Waiting { instr, reads: own_reads, depth } = join(ir, &instr, &mut waiting, &reads, &tested)
                .unwrap_or_else(|| {
                    let mut reads = Vec::new();
                    instr.each_read(|reg| reads.push(reg));
                    Waiting { instr, reads, depth: 0 }
                });
            if matches!(instr.action, Action::Choose { .. }) {
                code.extend(std::mem::take(&mut waiting).into_values().map(|roll| roll.instr));
            }
            own_reads.iter().for_each(|&reg| make(reg, &mut waiting, &mut code));
            let Some(to) = instr.target() else {
                code.push(instr);
                continue;
            };
            if writes[to] > 1 {
                let stale: Vec<Reg> = waiting
                    .iter()
                    .filter(|(_, roll)| roll.reads.contains(&to))
                    .map(|(&reg, _)| reg)
                    .collect();
                stale.into_iter().for_each(|reg| make(reg, &mut waiting, &mut code));
            }
            match &instr.action {
                Action::Roll { roll, .. }
                    if writes[to] == 1
                        && !matches!(roll.kind, RollKind::LongRun(_))
                        && (inference.is_random(roll) || is_walk(&instr)) =>
                {
                    waiting.insert(to, Waiting { instr, reads: own_reads, depth });
                }
                _ => code.push(instr),
            }
        }
        for (reg, roll) in waiting {
            let may_move =
                !chooses && roll.instr.is_checked() && roll.reads.iter().all(|&reg| writes[reg] == 1);
            let users = reads[reg].iter().rev().map(|&(block, _)| block);
            let mut target =
                users.reduce(|a, b| common_dominator(&dominators, a, b)).filter(|_| may_move).unwrap_or(id);
            while target > id && ir.routine.blocks[target].inside != ir.routine.blocks[id].inside {
                target = dominators[target];
            }
            if target > id { _ = arriving[target].insert(reg, roll) } else { code.push(roll.instr) }
        }
        ir.routine.blocks[id].code = code;
    }
}

/// The registers that do nothing but go into one comparison, with bonuses added, where the other numbers in it take few
/// values. The roll in `d20 + bonus >= ac` then has two outcomes and not twenty.
fn only_tested(ir: &Ir, reads: &[Vec<(BlockId, usize)>], writes: &[u32]) -> HashSet<Reg> {
    const MOST_VALUES: f64 = 2000.0;
    let values = |operand: &Operand| match ir.facts.of(operand) {
        ref fact
            if fact.is(WHOLE)
                && let Some((low, high)) = fact.range.ends() =>
        {
            (high - low).to_f64() + 1.0
        }
        _ => f64::INFINITY,
    };
    // For each such register, how many values the other numbers take together.
    let mut tested: HashMap<Reg, f64> = HashMap::new();
    for at in ir.positions().into_iter().rev() {
        let Action::Compute { to, op, args } = &ir.instr(at).action else { continue };
        let later = match op {
            Op::Compare(_) => 1.0,
            Op::Add | Op::Subtract if let Some(&later) = tested.get(to) => later,
            _ => continue,
        };
        for (own, other) in [(&args[0], &args[1]), (&args[1], &args[0])] {
            let is_alone = |reg: &Reg| reads[*reg].len() == 1 && writes[*reg] == 1;
            let is_few = later * values(other) <= MOST_VALUES && values(own) <= MOST_VALUES;
            tested.extend(
                own.reg().filter(|reg| is_few && is_alone(reg)).map(|reg| (reg, later * values(other))),
            );
        }
    }
    tested.into_keys().collect()
}

fn make(reg: Reg, waiting: &mut BTreeMap<Reg, Waiting>, code: &mut Vec<Instr>) {
    code.extend(waiting.remove(&reg).map(|roll| roll.instr));
}

/// One roll for an operation on waiting rolls that nothing else reads.
fn join(
    ir: &Ir,
    instr: &Instr,
    waiting: &mut BTreeMap<Reg, Waiting>,
    reads: &[Vec<(BlockId, usize)>],
    tested: &HashSet<Reg>,
) -> Option<Waiting> {
    const DEEPEST: usize = 24;
    let Action::Compute { to, op, args } = &instr.action else { return None };
    let is_free = |reg: Reg| {
        reads[reg].len() == 1
            && waiting.get(&reg).is_some_and(|roll| roll.depth < DEEPEST && !is_walk(&roll.instr))
    };
    let free: Vec<bool> = args.iter().map(|arg| arg.reg().is_some_and(is_free)).collect();
    let rolls = free.iter().filter(|&&free| free).count();
    let variables = args.iter().filter(|arg| arg.reg().is_some()).count() - rolls;
    let rolled = args.iter().zip(&free).find_map(|(arg, free)| arg.reg().filter(|_| *free));
    let is_tested = rolled.is_some_and(|reg| tested.contains(&reg));
    // A variable makes a new roll for each of its values. That pays for a multiplier, which has few, and for a test.
    let fits = rolls > 0
        && (variables == 0 || (*op == Op::Multiply && ir.facts.0[*to].is(NUMERIC)) || is_tested)
        && (rolls == 1 || args.len() == 2);
    let is_plain = *op == Op::Copy || ir.facts.0[*to].kinds & LIST == 0;
    if !fits || !is_plain || !(instr.is_proven() || matches!(op, Op::Arm(_))) {
        return None;
    }
    // Left apart, an exploding roll is clamped just past the numbers that it is tested for, and so is exact.
    let explodes = |reg: Reg| matches!(waiting.get(&reg).map(|roll| &roll.instr.action), Some(Action::Roll { roll, .. }) if roll.explodes());
    if matches!(op, Op::Arm(_) | Op::In)
        && instr.is_proven()
        && args.iter().filter_map(Operand::reg).any(explodes)
    {
        return None;
    }
    let is_sum = matches!(op, Op::Add | Op::Subtract);
    let (mut parts, mut depth, mut safety, mut all_reads) = (Vec::new(), 0, instr.safety, Vec::new());
    for (at, arg) in args.iter().enumerate() {
        let taken = arg.reg().filter(|_| free[at]).and_then(|reg| waiting.remove(&reg));
        let (mut part, own) = match taken {
            Some(Waiting {
                instr: Instr { action: Action::Roll { roll, .. }, safety: own, .. },
                depth,
                reads,
            }) => {
                safety = safety.min(own);
                all_reads.extend(reads);
                (*roll, depth)
            }
            _ => {
                all_reads.extend(arg.reg());
                (Roll::new(RollKind::Value, vec![arg.clone()], instr.span), 0)
            }
        };
        if *op == Op::Subtract && at == 1 {
            part =
                Roll { parts: vec![part], ..Roll::new(RollKind::Apply(Op::Negate), Vec::new(), instr.span) };
        }
        if is_sum && at == 0 && part.kind == RollKind::Sum {
            (parts, depth) = (part.parts, own);
        } else {
            depth = depth.max(own + 2);
            parts.push(part);
        }
    }
    let roll = match op {
        Op::Copy => parts.pop()?,
        _ => Roll {
            parts,
            ..Roll::new(
                if is_sum { RollKind::Sum } else { RollKind::Apply(op.clone()) },
                Vec::new(),
                instr.span,
            )
        },
    };
    all_reads.sort_unstable();
    all_reads.dedup();
    let action = Action::Roll { to: *to, roll: Box::new(roll), matters: Interval::ALL };
    Some(Waiting { instr: Instr { action, span: instr.span, safety }, reads: all_reads, depth })
}

/// Whether a roll belongs to a walk over faces, where each must be made in its turn.
fn is_walk(instr: &Instr) -> bool {
    matches!(&instr.action, Action::Roll { roll, .. } if matches!(roll.kind, RollKind::Pool(Ask::Values | Ask::Showing | Ask::Weights)))
}

/// For each block, the nearest earlier one that every way to it passes.
fn dominators(routine: &Routine) -> Vec<BlockId> {
    let mut sources = vec![Vec::new(); routine.blocks.len()];
    let mut dominators = vec![0; routine.blocks.len()];
    for (id, block) in routine.blocks.iter().enumerate() {
        let nearest = sources[id].iter().rev().copied().reduce(|a, b| common_dominator(&dominators, a, b));
        dominators[id] = nearest.unwrap_or(0);
        block.exit.targets().iter().filter(|&&to| to > id).for_each(|&to| sources[to].push(id));
    }
    dominators
}

fn common_dominator(dominators: &[BlockId], mut a: BlockId, mut b: BlockId) -> BlockId {
    while a != b {
        if a > b { a = dominators[a] } else { b = dominators[b] }
    }
    a
}
