//! From an optimised routine to the flat form that is interpreted.

use std::collections::HashMap;

use oddsmith_core::{Interval, Result, Span, Value};
use oddsmith_engine::chain::{Location, Output, Word};
use oddsmith_engine::dice::Comparison;

use super::heap::{Heap, UNSET, is_inexact};
use super::layout::{Clamp, Layout, Projection};
use super::overkill::Overkill;
use oddsmith_ir::code::{Action, Ask, Cut, Exit, Instr, Observation, Op, Operand, Reg, Register, RollKind};
use oddsmith_ir::optimize::Ir;
use oddsmith_ir::optimize::clamps::{self, Live};
use oddsmith_ir::optimize::facts::LIST;

/// An instruction. Every operand is a register; constants have registers of their own.
///
/// The arithmetic ones handle small whole numbers, and leave the rest to the operation in their [`Site`].
#[derive(Clone, Copy, Debug)]
pub enum Code {
    Copy(Reg, Reg),
    AsNumber(Reg, Reg),
    Add(Reg, Reg, Reg),
    Subtract(Reg, Reg, Reg),
    Multiply(Reg, Reg, Reg),
    Min(Reg, Reg, Reg),
    Max(Reg, Reg, Reg),
    FloorDivide(Reg, Reg, Reg),
    Modulo(Reg, Reg, Reg),
    Index(Reg, Reg, Reg),
    /// A list, an index and the new item.
    Replace(Reg, [Reg; 3]),
    Compare(Orders, Reg, Reg, Reg),
    /// A comparison and the branch on it, to the first target if it holds.
    Test(Orders, Reg, Reg, [u32; 2]),
    Not(Reg, Reg),
    AsBoolean(Reg, Reg),
    Len(Reg, Reg),
    /// An index, with the word of the length that it must be below.
    Position(Reg, Reg, Word),
    /// Any other operation, a call of a plain routine, or one for each item of a list.
    Compute(Reg),
    /// One of those whose results are worth looking up, by four arguments.
    Recall(Reg, [Reg; 4]),
    Roll(Reg),
    /// A draw from a deck that varies.
    Deal(Reg),
    Reward,
    /// Runs on once for each item of a list.
    Choose(Reg, Reg),
    Branch(Reg, [u32; 2]),
    /// To the target that the register picks among so many from this position of `Compiled::targets`.
    Switch(Reg, u32, u32),
    Jump(u32),
    /// A jump back, at which cancellation is checked; and whether it lies in a loop with no bound.
    Again(u32, bool),
    Cut(Word),
    /// A location where only a short step stops.
    Spare(Word),
    Reject,
}

/// The orders in which a comparison holds, as bits for less, equal and greater.
#[derive(Clone, Copy, Debug)]
pub struct Orders(u8);

impl Orders {
    fn of(comparison: Comparison) -> Self {
        Self((0..3).filter(|bit: &u8| comparison.holds(bit.cmp(&1))).map(|bit| 1 << bit).sum())
    }

    /// Whether it holds for two words, if that can be told without looking at their values.
    #[inline(always)]
    pub fn of_words(self, a: Word, b: Word) -> Option<bool> {
        if (a | b) & 1 == 0 {
            return Some(self.hold(a as i32, b as i32));
        }
        (a & b & 1 == 1 && !is_inexact(a | b) && matches!(self.0, 0b010 | 0b101))
            .then_some((a == b) == (self.0 == 0b010))
    }

    #[inline]
    fn hold(self, a: i32, b: i32) -> bool {
        self.0 >> (a.cmp(&b) as i8 + 1) & 1 == 1
    }
}

/// What the slow paths need to know of an instruction.
#[derive(Clone)]
pub struct Site {
    pub instr: Instr,
    /// For a roll or a gain: the registers that it reads, each once.
    pub args: Vec<Reg>,
    /// For an operation, a call or a draw: its arguments in order.
    pub operands: Vec<Reg>,
    /// For a roll: the registers that each outcome must find unchanged.
    pub saved: Vec<Reg>,
    pub overkill: Option<Overkill>,
}

impl Site {
    fn empty(span: Span) -> Self {
        let instr = Instr::new(Action::Keep(Vec::new()), span);
        Self { instr, args: Vec::new(), operands: Vec::new(), saved: Vec::new(), overkill: None }
    }
}

#[derive(Clone)]
pub struct Compiled {
    /// The number of its first instruction among all that a [`World`](super::World) has.
    pub first_site: u32,
    pub code: Vec<Code>,
    /// One for each instruction.
    pub sites: Vec<Site>,
    pub targets: Vec<u32>,
    pub locations: Vec<Location>,
    pub layouts: Vec<Layout>,
    pub outputs: Vec<Output>,
    /// The registers at the start: unset, then the constants.
    pub words: Vec<Word>,
    pub registers: Vec<Register>,
    /// The registers that `repeat forever` reports.
    pub kept: Vec<Reg>,
    /// Where each register is known to lie.
    pub ranges: Vec<Interval>,
}

struct Compiler<'a> {
    ir: &'a Ir,
    routines: &'a [oddsmith_ir::code::Routine],
    heap: &'a mut Heap,
    constants: HashMap<Value, Reg>,
    reads: Vec<Vec<(usize, usize)>>,
    /// Choices bring several locations with no roll between them.
    chooses: bool,
    /// A policy is played by the solver of chains, which needs every loop head and every barrier.
    follows_policy: bool,
    out: Compiled,
}

pub fn compile(ir: &Ir, routines: &[oddsmith_ir::code::Routine], heap: &mut Heap) -> Result<Compiled> {
    let routine = &ir.routine;
    let surely_ends = !routine.may_not_end();
    let outputs =
        routine.outputs.iter().zip(&ir.outputs).enumerate().map(|(at, (output, (is_counter, range)))| {
            Output {
                counter: is_counter.then_some(at),
                range: range.clone(),
                surely_ends,
                span: Some(output.span),
            }
        });
    let start = Layout { regs: routine.parameters.clone(), ..Layout::default() };
    let out = Compiled {
        first_site: 0,
        code: Vec::new(),
        sites: Vec::new(),
        targets: Vec::new(),
        locations: vec![Location::Barrier],
        layouts: vec![start],
        outputs: outputs.collect(),
        words: vec![UNSET; routine.registers.len()],
        registers: routine.registers.clone(),
        kept: Vec::new(),
        ranges: ir.facts.0.iter().map(|fact| fact.range.clone()).collect(),
    };
    let mut compiler = Compiler {
        ir,
        routines,
        heap,
        constants: HashMap::new(),
        chooses: routine.chooses(),
        follows_policy: routine
            .instrs()
            .any(|instr| matches!(instr.action, Action::Choose { policy: Some(_), .. })),
        reads: routine.reads(),
        out,
    };
    let (entries, mut starts) = (clamps::live_at_entries(ir), Vec::new());
    for id in 0..routine.blocks.len() {
        starts.push(compiler.out.code.len() as u32);
        compiler.block(id, clamps::live_at_exit(ir, id, &entries))?;
    }
    let mut out = compiler.out;
    out.link(&starts);
    Ok(out)
}

impl Compiler<'_> {
    fn block(&mut self, id: usize, mut live: Live) -> Result<()> {
        let block = &self.ir.routine.blocks[id];
        let first = self.out.code.len();
        // What is live after each instruction that needs to know, last first.
        let (mut after, mut overkills) = (Vec::new(), vec![None; block.code.len()]);
        for (at, instr) in block.code.iter().enumerate().rev() {
            if let Some(before) = at.checked_sub(1) {
                overkills[before] = Overkill::of(self.ir, &block.code[before], instr, &live);
            }
            if matches!(
                instr.action,
                Action::Roll { .. } | Action::Cut(_) | Action::Output { .. } | Action::Choose { .. }
            ) {
                after.push(live.clone());
            }
            clamps::step_back(self.ir, instr, &mut live);
            after.extend(matches!(instr.action, Action::Choose { .. }).then(|| live.clone()));
        }
        for (at, instr) in block.code.iter().enumerate() {
            let (mut instr, mut saved, mut args) = (instr.clone(), Vec::new(), Vec::new());
            let mut operands = Vec::new();
            let code = match &mut instr.action {
                Action::Compute { to, op, args } => {
                    operands = self.regs(args)?;
                    let adds_lists = *op == Op::Add && self.ir.facts.0[*to].is(LIST);
                    fast(op, *to, &operands)
                        .filter(|_| !adds_lists)
                        .map_or_else(|| self.recalled(*to, &operands), Ok)?
                }
                Action::Roll { to, roll, matters } => {
                    let mut live = after.pop().unwrap_or_default();
                    *matters = live
                        .remove(to)
                        .map_or(Interval::ALL, |bounds| clamps::effective(self.ir, *to, &bounds));
                    (saved, args) = (live.into_keys().collect(), roll.regs());
                    match roll.kind {
                        RollKind::Call(routine) | RollKind::Map(routine, _)
                            if !self.routines[routine].random =>
                        {
                            operands = self.regs(&roll.args)?;
                            self.recalled(*to, &operands)?
                        }
                        RollKind::Mean(_) | RollKind::Quantile(_) => {
                            operands = self.regs(&roll.args)?;
                            self.recalled(*to, &operands)?
                        }
                        RollKind::Pool(Ask::List)
                            if roll.parts.is_empty() && roll.args[1].reg().is_some() =>
                        {
                            operands = self.regs(&roll.args)?;
                            Code::Deal(*to)
                        }
                        _ => Code::Roll(*to),
                    }
                }
                Action::RewardRoll { roll, .. } => {
                    args = roll.regs();
                    Code::Reward
                }
                Action::Reward { amount, .. } => {
                    args.extend(amount.reg());
                    Code::Reward
                }
                // The choice is a state, and so is each option: nothing can be added to the step between them.
                Action::Choose { to, options, is_opposed, policy, .. } => {
                    let location = if *is_opposed { Location::Opposed } else { Location::Choice };
                    let before = self.cut(location, after.pop().unwrap_or_default(), None);
                    policy.iter().for_each(|policy| self.observe_last(policy));
                    let (choose, live) =
                        (Code::Choose(*to, self.reg(options)?), after.pop().unwrap_or_default());
                    let saved: Vec<Reg> = live.keys().copied().collect();
                    let site = Site { instr: instr.clone(), saved, ..Site::empty(instr.span) };
                    self.push(before, site.clone());
                    self.push(choose, site);
                    self.cut(Location::Inner, live, None)
                }
                Action::Keep(values) => {
                    self.out.kept = values.iter().filter_map(Operand::reg).collect();
                    continue;
                }
                Action::Skip(_, to) => Code::Copy(*to, self.reg(&Operand::whole(0))?),
                Action::Output { output, value, counts } => {
                    let mut live = after.pop().unwrap_or_default();
                    let read = (self.reg(value)?, self.reg(counts)?);
                    live.extend([read.0, read.1].map(|reg| (reg, Interval::ALL)));
                    self.cut(Location::Output(*output), live, Some(read))
                }
                Action::Cut(cut) => {
                    let location = match cut {
                        Cut::Inner | Cut::Local | Cut::Spare => Location::Inner,
                        Cut::Loop => Location::Loop,
                        Cut::Barrier => Location::Barrier,
                    };
                    let code = self.cut(location, after.pop().unwrap_or_default(), None);
                    self.describe_last(*cut, id);
                    if *cut == Cut::Spare { Code::Spare(self.out.locations.len() as Word - 1) } else { code }
                }
            };
            self.push(code, Site { instr, args, operands, saved, overkill: overkills[at] });
        }
        let (code, span) = match (&block.exit, self.out.code[first..].last()) {
            (Exit::Jump(to), _) if *to == id + 1 => return Ok(()),
            (Exit::Jump(to), _) if *to <= id => {
                let loops = &self.ir.routine.loops;
                let around = std::iter::successors(block.inside, |&inner| loops[inner].outer);
                let outermost = around.map(|at| &loops[at]).filter(|own| own.latch.is_none()).last();
                (
                    Code::Again(*to as u32, outermost.is_some()),
                    outermost.map(|own| own.span).unwrap_or_default(),
                )
            }
            (Exit::Jump(to), _) => (Code::Jump(*to as u32), Span::default()),
            (Exit::Branch(reg, targets, _), Some(&Code::Compare(orders, to, a, b)))
                if *reg == to && self.reads[to].len() == 1 =>
            {
                self.out.code.pop();
                self.out.code.push(Code::Test(orders, a, b, targets.map(|to| to as u32)));
                return Ok(());
            }
            (Exit::Branch(reg, targets, span), _) => (Code::Branch(*reg, targets.map(|to| to as u32)), *span),
            (Exit::Switch(reg, targets), _) => {
                self.out.targets.extend(targets.iter().map(|&to| to as u32));
                (
                    Code::Switch(*reg, (self.out.targets.len() - targets.len()) as u32, targets.len() as u32),
                    Span::default(),
                )
            }
            (Exit::Reject, _) => (Code::Reject, Span::default()),
            (Exit::End, _) => (Code::Cut(Word::MAX), Span::default()),
        };
        self.push(code, Site::empty(span));
        Ok(())
    }

    /// Tells the layout of a choice where it has what a policy sees.
    fn observe_last(&mut self, policy: &Observation) {
        let Some(layout) = self.out.layouts.last_mut() else { return };
        let position = |(reg, bounds): &(Reg, Interval)| {
            (layout.regs.binary_search(reg).expect("what a choice sees is live"), Clamp::new(bounds.clone()))
        };
        let seen = policy.seen.iter().map(position).collect();
        layout.observation = Some(Projection { location: policy.location, seen });
    }

    /// Completes the layout of a cut in block `id`.
    fn describe_last(&mut self, cut: Cut, id: usize) {
        let passes = self.alike_passes(id).filter(|_| cut == Cut::Barrier);
        let (routine, Some(layout)) = (&self.ir.routine, self.out.layouts.last_mut()) else { return };
        layout.is_local = cut == Cut::Local;
        let is_free = |at: &usize| layout.bounds(*at).is_none_or(|bounds| bounds.low.is_none());
        layout.passes = passes.and_then(|(number, count)| {
            layout.regs.iter().position(|&reg| reg == number).filter(is_free).zip(Some(count))
        });
        let is_next = |the_loop: &&oddsmith_ir::code::Loop| {
            cut == Cut::Barrier && the_loop.head == id + 1 && the_loop.latch.is_none()
        };
        if let Some(the_loop) = routine.loops.iter().find(is_next) {
            let code = routine.blocks[the_loop.head..the_loop.after].iter().flat_map(|block| &block.code);
            let written: std::collections::HashSet<Reg> = code.filter_map(Instr::target).collect();
            layout.invariant =
                (0..layout.regs.len()).filter(|&at| !written.contains(&layout.regs[at])).collect();
        }
    }

    /// The registers of the number of a pass and of their count, if block `id` is the latch of a loop that has no other
    /// barrier and reads the number only to count.
    fn alike_passes(&mut self, id: usize) -> Option<(Reg, Reg)> {
        let routine = &self.ir.routine;
        let the_loop = routine.loops.iter().find(|the_loop| the_loop.latch == Some(id))?;
        let code = routine.blocks[the_loop.head..the_loop.after].iter().flat_map(|block| &block.code);
        let barriers = code.filter(|instr| matches!(instr.action, Action::Cut(Cut::Barrier))).count();
        let test = routine.blocks[the_loop.head].code.iter().find_map(|instr| match &instr.action {
            Action::Compute { op: Op::Compare(Comparison::Less), args, .. } => Some(args),
            _ => None,
        })?;
        let number = test[0].reg().filter(|&number| barriers == 1 && self.reads[number].len() == 2)?;
        Some((number, self.reg(&test[1]).ok()?))
    }

    fn recalled(&mut self, to: Reg, args: &[Reg]) -> Result<Code> {
        let mut four = [self.reg(&Operand::whole(0))?; 4];
        let Some(unused) = four.len().checked_sub(args.len()) else { return Ok(Code::Compute(to)) };
        four[unused..].copy_from_slice(args);
        Ok(Code::Recall(to, four))
    }

    fn regs(&mut self, operands: &[Operand]) -> Result<Vec<Reg>> {
        operands.iter().map(|operand| self.reg(operand)).collect()
    }

    fn push(&mut self, code: Code, site: Site) {
        self.out.code.push(code);
        self.out.sites.push(site);
    }

    fn cut(&mut self, location: Location, live: Live, output: Option<(Reg, Reg)>) -> Code {
        let clamp = |(at, (&reg, bounds)): (usize, (&Reg, &Interval))| {
            let bounds = Some(bounds).filter(|bounds| **bounds != Interval::ALL)?;
            Some((at, Clamp::new(clamps::effective(self.ir, reg, bounds))?))
        };
        let clamps = live.iter().enumerate().filter_map(clamp).collect();
        let may_pass = match location {
            Location::Inner => self.chooses,
            Location::Loop | Location::Barrier => self.chooses && !self.follows_policy,
            _ => false,
        };
        self.out.layouts.push(Layout {
            resume: self.out.code.len() as u32 + 1,
            regs: live.into_keys().collect(),
            clamps,
            may_pass,
            output,
            ..Layout::default()
        });
        self.out.locations.push(location);
        Code::Cut(self.out.locations.len() as Word - 1)
    }

    fn reg(&mut self, operand: &Operand) -> Result<Reg> {
        Ok(match operand {
            Operand::Reg(reg) => *reg,
            Operand::Const(value) => match self.constants.get(value) {
                Some(&reg) => reg,
                None => {
                    self.out.words.push(self.heap.word(value)?);
                    *self.constants.entry(value.clone()).or_insert(Reg::new(self.out.words.len() - 1))
                }
            },
        })
    }
}

fn fast(op: &Op, to: Reg, args: &[Reg]) -> Option<Code> {
    Some(match (op, args) {
        (Op::Not, &[a]) => Code::Not(to, a),
        (Op::AsBoolean, &[a]) => Code::AsBoolean(to, a),
        (Op::Len, &[a]) => Code::Len(to, a),
        (Op::Position(length), &[a]) => Code::Position(to, a, 2 * *length as Word),
        (Op::Copy, &[a]) => Code::Copy(to, a),
        (Op::AsNumber, &[a]) => Code::AsNumber(to, a),
        (Op::Add, &[a, b]) => Code::Add(to, a, b),
        (Op::Subtract, &[a, b]) => Code::Subtract(to, a, b),
        (Op::Multiply, &[a, b]) => Code::Multiply(to, a, b),
        (Op::Min, &[a, b]) => Code::Min(to, a, b),
        (Op::Max, &[a, b]) => Code::Max(to, a, b),
        (Op::FloorDivide, &[a, b]) => Code::FloorDivide(to, a, b),
        (Op::Modulo, &[a, b]) => Code::Modulo(to, a, b),
        (Op::Index, &[a, b]) => Code::Index(to, a, b),
        (Op::Replace, &[list, index, item]) => Code::Replace(to, [list, index, item]),
        (Op::Compare(comparison), &[a, b]) => Code::Compare(Orders::of(*comparison), to, a, b),
        _ => return None,
    })
}

impl Compiled {
    /// Turns block numbers into positions, skipping blocks that only jump on, and adds the location where all runs end.
    fn link(&mut self, starts: &[u32]) {
        let mut landing: Vec<u32> = starts.to_vec();
        for id in (0..starts.len()).rev() {
            if let Code::Jump(to) = self.code[starts[id] as usize] {
                landing[id] = landing[to as usize];
            }
        }
        let end = self.locations.len() as Word;
        self.locations.push(Location::End);
        self.layouts.push(Layout::default());
        self.targets.iter_mut().for_each(|to| *to = landing[*to as usize]);
        for code in &mut self.code {
            match code {
                Code::Jump(to) | Code::Again(to, _) => *to = landing[*to as usize],
                Code::Branch(_, targets) | Code::Test(.., targets) => {
                    *targets = targets.map(|to| landing[to as usize])
                }
                Code::Cut(location @ Word::MAX) => *location = end,
                _ => {}
            }
        }
        // A jump to a test, or to a state that starts a pass, is that instruction at once.
        for at in 0..self.code.len() {
            let (to, is_back) = match self.code[at] {
                Code::Jump(to) => (to as usize, false),
                Code::Again(to, _) => (to as usize, true),
                _ => continue,
            };
            if match self.code[to] {
                Code::Test(..) | Code::Branch(..) => !is_back,
                Code::Cut(location) => self.locations[location as usize] == Location::Loop,
                _ => false,
            } {
                (self.code[at], self.sites[at]) = (self.code[to], self.sites[to].clone());
            }
        }
    }
}
