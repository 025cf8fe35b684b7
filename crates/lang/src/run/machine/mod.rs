//! A routine as a model for the engine to solve.

mod branches;
mod forks;
mod hands;
mod memo;
mod model;
mod replay;

use std::rc::Rc;

use oddsmith_core::{Hold, Result, Severity, Value};
use oddsmith_engine::chain::{Label, Labels, Transitions, Word};

use super::World;
use super::compile::{Compiled, Layout};
use crate::code::Reg;
use crate::operations::number;
use memo::Memo;

/// One routine being solved or run.
pub struct Machine<'w, 'a> {
    world: &'w mut World<'a>,
    compiled: Rc<Compiled>,
    start: Vec<Word>,
    regs: Vec<Word>,
    labels: Labels,
    memos: Vec<Memo>,
    outcomes: Vec<(Word, Label)>,
    /// Beside `outcomes`: the label of each with all that are higher, once that is asked for.
    tails: Vec<Option<Label>>,
    pools: Vec<hands::Hands>,
    saved: Vec<Word>,
    gathered: forks::Gathered,
    /// By place.
    replays: Vec<replay::Replays>,
    replay_bytes: usize,
    /// Whether every register is restored between outcomes, so that a fault shows only values that led to it.
    careful: bool,
    /// The outcomes of this step so far, and those of earlier ones whose memory is not counted yet.
    followed: u64,
    unaccounted: u64,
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
            replays: compiled.layouts.iter().map(|_| Default::default()).collect(),
            replay_bytes: 0,
            world,
            compiled,
            start,
            labels: Labels::default(),
            outcomes: Vec::new(),
            tails: Vec::new(),
            pools: Vec::new(),
            saved: Vec::new(),
            gathered: Default::default(),
            careful: false,
            followed: 0,
            unaccounted: 0,
            memo_bytes: 0,
        })
    }

    /// Runs a routine that rolls nothing on these arguments, and gives its result if that counts.
    pub fn evaluate(&mut self, args: &[Value]) -> Result<Option<Value>> {
        let state: Vec<Word> = [Ok(0)]
            .into_iter()
            .chain(args.iter().map(|arg| self.world.heap.word(arg)))
            .collect::<Result<_>>()?;
        let mut transitions = Transitions::default();
        self.follow(&state, &mut transitions)?;
        Ok(self.read_output(transitions.next_state(0)))
    }

    /// The values that `repeat forever` reports in a state at its head.
    pub fn kept(&self, state: &[Word]) -> Result<Value> {
        Value::list(self.compiled.kept.iter().map(|&reg| self.held(state, reg)).collect())
    }

    #[inline]
    fn follow(&mut self, state: &[Word], transitions: &mut Transitions) -> Result<()> {
        // A long step is tidied at the same outcomes, whatever came before it.
        self.unaccounted += std::mem::take(&mut self.followed);
        if self.unaccounted > 1 << 12 {
            self.unaccounted = 0;
            self.account()?;
        }
        let compiled = self.compiled.clone();
        let layout = &compiled.layouts[state[0] as usize];
        let mut attempt = |this: &mut Self| {
            layout.regs.iter().zip(&state[1..]).for_each(|(&reg, &word)| this.regs[reg as usize] = word);
            this.run(&compiled, layout.resume as usize, Label::CERTAIN, transitions)
        };
        match attempt(self) {
            Err(fault) if fault.severity == Severity::Error => {
                (self.regs, self.careful) = (compiled.words.clone(), true);
                (self.gathered, self.world.skips_regions) = (Default::default(), false);
                let fault = attempt(self).err().unwrap_or(fault);
                Err(self.with_values(fault, layout, state))
            }
            Err(limit) => {
                // The engine may go on with fewer states.
                self.gathered = Default::default();
                Err(limit)
            }
            done => done,
        }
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
}
