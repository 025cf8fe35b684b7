//! Which registers are live, and between which bounds their values matter.
//!
//! A value that is only compared with 8 may as well be cut off just past 8, and that makes many chains finite.

use std::collections::BTreeMap;

use oddsmith_core::notation::Comparison;
use oddsmith_core::{Interval, Rational, Value};

use super::facts::{NUMBER, NUMERIC};
use super::ir::Ir;
use crate::code::{Action, BlockId, Instr, Op, Operand, Reg};

/// The live registers, each with the bounds that it may be clamped to.
pub type Live = BTreeMap<Reg, Interval>;

/// What is live at the start of each block.
pub fn live_at_entries(ir: &Ir) -> Vec<Live> {
    let blocks = &ir.routine.blocks;
    let mut entries = vec![Live::new(); blocks.len()];
    let mut changes = vec![0; blocks.len()];
    let mut is_head = vec![false; blocks.len()];
    ir.routine.loops.iter().for_each(|the_loop| is_head[the_loop.head] = true);
    loop {
        let mut changed = false;
        for id in (0..blocks.len()).rev() {
            let mut live = live_at_exit(ir, id, &entries);
            blocks[id].code.iter().rev().for_each(|instr| step_back(ir, instr, &mut live));
            if is_head[id] {
                for (reg, before) in &entries[id] {
                    let now = live.entry(*reg).or_insert_with(|| before.clone());
                    *now = now.hull(before);
                    // A bound that keeps moving is given up.
                    if changes[id] >= 4 {
                        now.low = now.low.take().filter(|low| Some(low) == before.low.as_ref());
                        now.high = now.high.take().filter(|high| Some(high) == before.high.as_ref());
                    }
                }
            }
            if live != entries[id] {
                (entries[id], changed) = (live, true);
                changes[id] += 1;
            }
        }
        if !changed {
            return entries;
        }
    }
}

pub fn live_at_exit(ir: &Ir, id: BlockId, entries: &[Live]) -> Live {
    let (exit, mut live) = (&ir.routine.blocks[id].exit, Live::new());
    for (reg, bounds) in exit.targets().iter().flat_map(|&to| &entries[to]) {
        include(&mut live, *reg, bounds.clone());
    }
    exit.reads().into_iter().for_each(|reg| include(&mut live, reg, Interval::ALL));
    live
}

fn include(live: &mut Live, reg: Reg, bounds: Interval) {
    live.entry(reg).and_modify(|known| *known = known.hull(&bounds)).or_insert(bounds);
}

pub fn step_back(ir: &Ir, instr: &Instr, live: &mut Live) {
    let matters = match instr.target().map(|to| live.remove(&to)) {
        // Within a loop, what reads this may just not have been seen yet.
        Some(None) if instr.is_checked() => return,
        matters => matters.flatten().unwrap_or(Interval::ALL),
    };
    let mut read = |reg: Reg, bounds: Option<Interval>| {
        let fact = &ir.facts.0[reg];
        let bounds = bounds.filter(|_| fact.is(NUMBER) && instr.is_checked()).unwrap_or(Interval::ALL);
        // A clamped value must stay within what is known of it, since the other operand's bounds rest on that.
        // Whole bounds keep whole numbers whole.
        let low = bounds.low.map(|low| fact.range.clamp(&low.floor()));
        let high = bounds.high.map(|high| fact.range.clamp(&high.ceil()));
        include(live, reg, Interval { low, high });
    };
    match &instr.action {
        Action::Compute { op, args, .. } => {
            for (at, reg) in args.iter().enumerate().filter_map(|(at, arg)| Some((at, arg.reg()?))) {
                read(reg, bounds(ir, op, args, at, &matters));
            }
        }
        Action::Choose { options, policy: Some(policy), .. } => {
            options.reg().into_iter().for_each(|reg| read(reg, None));
            policy.seen.iter().for_each(|(reg, bounds)| read(*reg, Some(bounds.clone())));
        }
        _ => instr.each_read(|reg| read(reg, None)),
    }
}

/// The bounds outside which argument `at` cannot change the result clamped to `matters`.
fn bounds(ir: &Ir, op: &Op, args: &[Operand], at: usize, matters: &Interval) -> Option<Interval> {
    let other = args.get(1 - at.min(1));
    let range =
        |operand: &Operand| Some(ir.facts.of(operand)).filter(|fact| fact.is(NUMERIC)).map(|fact| fact.range);
    let margin = Interval::new(-1, 1);
    let around = |values: &mut dyn Iterator<Item = &Value>| {
        let points =
            values.map(|value| value.as_number().map(Interval::point)).collect::<Option<Vec<_>>>()?;
        Some(points.into_iter().reduce(|a, b| a.hull(&b))?.plus(&margin))
    };
    Some(match op {
        Op::Copy | Op::AsNumber | Op::Floor | Op::Ceil | Op::Round => matters.clone(),
        Op::Negate => matters.negated(),
        Op::Add => matters.plus(&range(other?)?.negated()),
        Op::Subtract if at == 0 => matters.plus(&range(other?)?),
        Op::Subtract => matters.negated().plus(&range(other?)?),
        Op::Multiply => matters.scaled(&Rational::ONE.checked_div(&other?.number()?)?),
        Op::Divide if at == 0 => matters.scaled(&other?.number()?),
        Op::FloorDivide if at == 0 => matters.plus(&margin).scaled(&other?.number()?),
        Op::Min => matters.clamped(&Interval { low: None, high: range(other?)?.high }),
        Op::Max => matters.clamped(&Interval { low: range(other?)?.low, high: None }),
        Op::Clamp if at == 0 => {
            matters.clamped(&Interval { low: range(&args[1])?.low, high: range(&args[2])?.high })
        }
        Op::Compare(comparison) => range(other?)?.plus(&match (comparison, at) {
            (Comparison::AtLeast | Comparison::Less, 0) | (Comparison::AtMost | Comparison::Greater, 1) => {
                Interval::new(-1, 0)
            }
            (Comparison::Equal | Comparison::NotEqual, _) => margin,
            _ => Interval::new(0, 1),
        }),
        Op::Arm(arms) => around(&mut arms.iter().flatten().flatten().map(|(_, bound)| bound))?,
        Op::In if at == 0 => match other?.constant()? {
            Value::List(items) => around(&mut items.iter())?,
            _ => return None,
        },
        _ => return None,
    })
}

/// The bounds without the ends that the register never passes.
pub fn effective(ir: &Ir, reg: Reg, bounds: &Interval) -> Interval {
    let range = &ir.facts.0[reg].range;
    Interval {
        low: bounds.low.clone().filter(|low| range.low.as_ref().is_none_or(|least| least < low)),
        high: bounds.high.clone().filter(|high| range.high.as_ref().is_none_or(|most| most > high)),
    }
}
