//! The interpreter: one step follows every roll from a state to the next states.

mod branches;
mod memo;
mod model;

use std::rc::Rc;

use oddsmith_core::{Diagnostic, Hold, Result, Severity, Value};
use oddsmith_engine::chain::{Label, Labels, Transitions, Word};
use rustc_hash::FxHashMap;

use super::World;
use super::compile::{Code, Compiled, Layout};
use super::heap::{FALSE, TRUE, UNSET};
use crate::code::{Action, Reg};
use crate::operations::lists::items;
use crate::operations::{apply, boolean, number};
use memo::{Branches, Memo, Rest};

/// One routine being solved or run.
pub struct Machine<'w, 'a> {
    world: &'w mut World<'a>,
    compiled: Rc<Compiled>,
    start: Vec<Word>,
    regs: Vec<Word>,
    labels: Labels,
    memos: Vec<Memo>,
    outcomes: Vec<Word>,
    /// The results of slow operations on one or two words.
    results: FxHashMap<(u32, Word, Word), Word>,
    saved: Vec<Word>,
    /// The state at which a plain run stopped.
    scratch: Vec<Word>,
    /// Whether every register is restored between outcomes, so that a fault shows only values that led to it.
    careful: bool,
    jumps: u32,
    memo_bytes: usize,
    hold: Hold,
}

impl<'w, 'a> Machine<'w, 'a> {
    pub fn new(world: &'w mut World<'a>, compiled: Rc<Compiled>, args: &[Value]) -> Result<Self> {
        let start =
            [Ok(0)].into_iter().chain(args.iter().map(|arg| world.heap.word(arg))).collect::<Result<_>>()?;
        Ok(Self {
            hold: world.work.budget.hold("the chances of this program's rolls"),
            regs: compiled.words.clone(),
            memos: std::iter::repeat_with(Memo::default).take(compiled.code.len()).collect(),
            world,
            compiled,
            start,
            labels: Labels::default(),
            outcomes: Vec::new(),
            results: FxHashMap::default(),
            saved: Vec::new(),
            scratch: Vec::new(),
            careful: false,
            jumps: 0,
            memo_bytes: 0,
        })
    }

    /// Runs a routine that rolls nothing on these arguments, and gives its result.
    pub fn evaluate(&mut self, args: &[Value]) -> Result<Value> {
        let mut state = std::mem::take(&mut self.start);
        state.truncate(1);
        for arg in args {
            state.push(self.world.heap.word(arg)?);
        }
        self.follow(&state, None)?;
        self.start = state;
        Ok(self.read_output(&self.scratch).unwrap_or(0.into()))
    }

    /// The values that `repeat forever` reports in a state at its head.
    pub fn kept(&self, state: &[Word]) -> Result<Value> {
        Value::list(self.compiled.kept.iter().map(|&reg| self.held(state, reg)).collect())
    }

    #[inline]
    fn follow(&mut self, state: &[Word], mut transitions: Option<&mut Transitions>) -> Result<()> {
        let compiled = self.compiled.clone();
        let layout = &compiled.layouts[state[0] as usize];
        let mut attempt = |this: &mut Self| {
            layout.regs.iter().zip(&state[1..]).for_each(|(&reg, &word)| this.regs[reg as usize] = word);
            this.run(&compiled, layout.resume as usize, Label::CERTAIN, &mut transitions)
        };
        match attempt(self) {
            Err(fault) if fault.severity == Severity::Error => {
                (self.regs, self.careful) = (compiled.words.clone(), true);
                self.results.clear();
                let fault = attempt(self).err().unwrap_or(fault);
                Err(self.with_values(fault, layout, state))
            }
            done => done,
        }
    }

    fn run(
        &mut self,
        compiled: &Compiled,
        mut at: usize,
        mut label: Label,
        transitions: &mut Option<&mut Transitions>,
    ) -> Result<()> {
        macro_rules! small {
            ($to:expr, $a:expr, $b:expr, $operation:expr) => {{
                let (a, b) = (self.regs[$a as usize], self.regs[$b as usize]);
                let operation: fn(i32, i32) -> Option<i32> = $operation;
                self.regs[$to as usize] =
                    match if (a | b) & 1 == 0 { operation(a as i32, b as i32) } else { None } {
                        Some(result) => result as Word,
                        None => self.compute(compiled, at)?,
                    };
            }};
        }
        // A state that the run may pass is reported, and taken back if the next place comes before any roll.
        const MOST_PASSED: u8 = 3;
        let mut passed = 0;
        loop {
            match compiled.code[at] {
                Code::Gain | Code::Roll(_) | Code::Reject if passed > 0 => return Ok(()),
                Code::Copy(to, from) => self.regs[to as usize] = self.regs[from as usize],
                Code::AsNumber(to, a) => small!(to, a, a, |a, _| Some(a)),
                Code::Add(to, a, b) => small!(to, a, b, i32::checked_add),
                Code::Subtract(to, a, b) => small!(to, a, b, i32::checked_sub),
                Code::Multiply(to, a, b) => small!(to, a, b, |a, b| a.checked_mul(b >> 1)),
                Code::Min(to, a, b) => small!(to, a, b, |a, b| Some(a.min(b))),
                Code::Max(to, a, b) => small!(to, a, b, |a, b| Some(a.max(b))),
                Code::FloorDivide(to, a, b) => small!(to, a, b, |a, b| (b > 0).then(|| a.div_euclid(b) << 1)),
                Code::Modulo(to, a, b) => small!(to, a, b, |a, b| (b > 0).then(|| a.rem_euclid(b))),
                Code::Index(to, list, index) => {
                    let (list, index) =
                        (self.world.heap.interned(self.regs[list as usize]), self.regs[index as usize]);
                    let item = if let (Some(Value::List(items)), 0) = (list, index & 1) {
                        items.get(index as usize >> 1)
                    } else {
                        None
                    };
                    self.regs[to as usize] = match item.and_then(super::heap::inline) {
                        Some(word) => word,
                        None => self.compute(compiled, at)?,
                    };
                }
                Code::Compare(orders, to, a, b) => {
                    let (a, b) = (self.regs[a as usize], self.regs[b as usize]);
                    self.regs[to as usize] = if (a | b) & 1 == 0 {
                        [FALSE, TRUE][usize::from(orders.hold(a as i32, b as i32))]
                    } else {
                        self.compute(compiled, at)?
                    };
                }
                Code::Test(orders, a, b, [yes, no]) => {
                    let (a, b) = (self.regs[a as usize], self.regs[b as usize]);
                    let holds = if (a | b) & 1 == 0 {
                        orders.hold(a as i32, b as i32)
                    } else {
                        self.compute(compiled, at)? == TRUE
                    };
                    at = if holds { yes } else { no } as usize;
                    continue;
                }
                Code::Compute(to) => self.regs[to as usize] = self.compute(compiled, at)?,
                Code::Gain => label = self.branches(compiled, at, label)?.first,
                Code::Roll(to) => {
                    let branches = self.branches(compiled, at, label)?;
                    if branches.count != 1 || branches.rest != Rest::Nothing {
                        return self.fork(compiled, at, to, branches, transitions);
                    }
                    (self.regs[to as usize], label) =
                        (self.outcomes[branches.start as usize], branches.first);
                }
                Code::Choose(to, options) => return self.offer(compiled, at, to, options, transitions),
                Code::Branch(reg, [yes, no]) => {
                    let word = self.regs[reg as usize];
                    if word != TRUE && word != FALSE {
                        boolean(&self.world.heap.value(word))
                            .map_err(|fault| fault.at(compiled.sites[at].instr.span))?;
                    }
                    at = if word == TRUE { yes } else { no } as usize;
                    continue;
                }
                Code::Switch(reg, targets) => {
                    at = compiled.targets[(targets + (self.regs[reg as usize] >> 1)) as usize] as usize;
                    continue;
                }
                Code::Jump(to) => {
                    at = to as usize;
                    continue;
                }
                Code::Again(to) => {
                    self.jumps = self.jumps.wrapping_add(1);
                    if self.jumps.is_multiple_of(1 << 12) {
                        self.world.work.budget.check()?;
                    }
                    at = to as usize;
                    continue;
                }
                Code::Cut(place) => {
                    let layout = &compiled.layouts[place as usize];
                    self.clamp(layout)?;
                    let state =
                        std::iter::once(place).chain(layout.regs.iter().map(|&reg| self.regs[reg as usize]));
                    let Some(transitions) = transitions else {
                        self.scratch = state.collect();
                        return Ok(());
                    };
                    if passed > 0 {
                        transitions.retract();
                    }
                    transitions.go(label, state);
                    passed += 1;
                    if !layout.may_pass || passed > MOST_PASSED {
                        return Ok(());
                    }
                }
                Code::Reject => {
                    transitions.iter_mut().for_each(|transitions| transitions.reject(label));
                    return Ok(());
                }
            }
            at += 1;
        }
    }

    /// Runs on once for each outcome of a roll.
    #[inline]
    fn fork(
        &mut self,
        compiled: &Compiled,
        at: usize,
        to: Reg,
        branches: Branches,
        transitions: &mut Option<&mut Transitions>,
    ) -> Result<()> {
        let all: Vec<Reg> =
            if self.careful { (0..compiled.registers.len() as Reg).collect() } else { Vec::new() };
        let (kept, base) = (if self.careful { &all } else { &compiled.sites[at].saved }, self.saved.len());
        self.saved.extend(kept.iter().map(|&reg| self.regs[reg as usize]));
        for index in 0..branches.count as usize {
            kept.iter().zip(&self.saved[base..]).for_each(|(&reg, &word)| self.regs[reg as usize] = word);
            self.regs[to as usize] = self.outcomes[branches.start as usize + index];
            self.run(compiled, at + 1, branches.first.nth(index), transitions)?;
            if index % 1024 == 1023 {
                self.world.work.budget.foresee(
                    "the states of this rule",
                    transitions.as_ref().map_or(0, |transitions| transitions.bytes()) as f64,
                )?;
                self.world.work.budget.check()?;
            }
        }
        self.saved.truncate(base);
        match (branches.rest, transitions) {
            (Rest::CutOff, Some(transitions)) => {
                transitions.cut_off(branches.first.nth(branches.count as usize))
            }
            (Rest::Endless, Some(transitions)) => {
                transitions.never_end(branches.first.nth(branches.count as usize))
            }
            _ => {}
        }
        Ok(())
    }

    /// Goes on to the state of each option.
    fn offer(
        &mut self,
        compiled: &Compiled,
        at: usize,
        to: Reg,
        options: Reg,
        transitions: &mut Option<&mut Transitions>,
    ) -> Result<()> {
        let (options, span) =
            (self.world.heap.value(self.regs[options as usize]), compiled.sites[at].instr.span);
        let options = items(&options).map_err(|fault| fault.at(span))?;
        if options.is_empty() {
            return Err(Diagnostic::error("there is nothing to choose from")
                .at(span)
                .label("this list is empty")
                .hint("test `len` first, or add an option to pass"));
        }
        let base = self.saved.len();
        self.saved.extend(compiled.sites[at].saved.iter().map(|&reg| self.regs[reg as usize]));
        for option in options {
            compiled.sites[at]
                .saved
                .iter()
                .zip(&self.saved[base..])
                .for_each(|(&reg, &word)| self.regs[reg as usize] = word);
            self.regs[to as usize] = self.world.heap.word(option)?;
            self.run(compiled, at + 1, Label::CERTAIN, transitions)?;
        }
        self.saved.truncate(base);
        Ok(())
    }

    /// The value of a register in a state, or of a constant.
    pub fn held(&self, state: &[Word], reg: Reg) -> Value {
        let at = self.compiled.layouts[state[0] as usize].regs.iter().position(|&own| own == reg);
        self.world.heap.value(at.map_or(self.compiled.words[reg as usize], |at| state[at + 1]))
    }

    /// Clamps the registers of a state. Nothing after this place can tell the difference.
    #[inline(always)]
    fn clamp(&mut self, layout: &Layout) -> Result<()> {
        for ((at, bounds), &[low, high]) in layout.clamps.iter().zip(&layout.inline_clamps) {
            let word = &mut self.regs[layout.regs[*at] as usize];
            if *word & 1 == 1 || !(low..=high).contains(&(*word as i32)) {
                *word =
                    self.world.heap.word(&bounds.clamp(&number(&self.world.heap.value(*word))?).into())?;
            }
        }
        Ok(())
    }

    /// The slow path of every operation.
    #[inline(never)]
    fn compute(&mut self, compiled: &Compiled, at: usize) -> Result<Word> {
        const MOST_RESULTS: usize = 1 << 18;
        let site = &compiled.sites[at];
        let Action::Compute { op, .. } = &site.instr.action else { return Ok(UNSET) };
        let word = |index: usize| site.args.get(index).map_or(0, |&reg| self.regs[reg as usize]);
        let key = (site.args.len() <= 2).then(|| (at as u32, word(0), word(1)));
        if let Some(&known) = key.and_then(|key| self.results.get(&key)) {
            return Ok(known);
        }
        let args: Vec<Value> =
            site.args.iter().map(|&reg| self.world.heap.value(self.regs[reg as usize])).collect();
        let result = apply(op, &args, &self.world.work.budget).and_then(|value| self.world.heap.word(&value));
        let result = result.map_err(|fault| fault.at(site.instr.span))?;
        if self.results.len() >= MOST_RESULTS {
            self.results.clear();
        }
        self.results.extend(key.map(|key| (key, result)));
        Ok(result)
    }
}
