//! Putting one routine together, block by block.

use oddsmith_core::{Interval, Span};

use super::shapes::Aggregates;
use crate::code::{Action, Block, BlockId, Exit, Instr, Loop, Op, Operand, Part, Reg, Roll, Routine, Safety};

/// A block that may not be placed yet.
#[derive(Clone, Copy, Debug)]
pub struct Label(usize);

#[derive(Clone)]
pub struct Builder {
    pub routine: Routine,
    /// For each label: its block once placed, and how many exits lead to it.
    labels: Vec<(Option<BlockId>, usize)>,
    /// Whether the last block is still being filled. If not, the code in hand cannot be reached.
    open: bool,
    inside: Option<usize>,
    /// How many unbounded loops lie around the code in hand.
    pub may_cycle: usize,
    /// The registers that hold a hand or a list that is made from one, each with its least length.
    pub hands: std::collections::HashMap<Reg, u64>,
    pub aggregates: Aggregates,
    /// How many copies of the code in hand the loops around it write out.
    pub copies: u64,
}

impl Builder {
    pub fn new() -> Self {
        let blocks = vec![Block { code: Vec::new(), exit: Exit::End, inside: None }];
        Self {
            routine: Routine { blocks, random: true, ..Routine::default() },
            labels: Vec::new(),
            open: true,
            inside: None,
            may_cycle: 0,
            hands: Default::default(),
            aggregates: Aggregates::default(),
            copies: 1,
        }
    }

    pub fn is_reachable(&self) -> bool {
        self.open
    }

    pub fn label(&mut self) -> Label {
        self.labels.push((None, 0));
        Label(self.labels.len() - 1)
    }

    pub fn ways_into(&self, label: Label) -> usize {
        self.labels[label.0].1
    }

    /// Continues at `label`, from the code before it too.
    pub fn place(&mut self, label: Label) -> BlockId {
        self.jump(label);
        let id = self.routine.blocks.len();
        self.routine.blocks.push(Block { code: Vec::new(), exit: Exit::End, inside: self.inside });
        self.labels[label.0].0 = Some(id);
        self.open = self.ways_into(label) > 0;
        id
    }

    /// As [`Self::place`], but goes on in the same block if nothing leads to `label`.
    pub fn resume(&mut self, label: Label) {
        if self.ways_into(label) > 0 {
            self.place(label);
        }
    }

    /// Ends the block. The targets of `exit` are labels until [`Self::finish`].
    fn close(&mut self, exit: Exit) {
        if let Some(block) = self.routine.blocks.last_mut().filter(|_| self.open) {
            exit.targets().iter().for_each(|&label| self.labels[label].1 += 1);
            block.exit = exit;
        }
        self.open = false;
    }

    pub fn jump(&mut self, to: Label) {
        self.close(Exit::Jump(to.0));
    }

    pub fn reject(&mut self) {
        self.close(Exit::Reject);
    }

    /// Goes on where `condition` holds, and gives the label for where it does not, which must be placed after a jump.
    pub fn unless(&mut self, condition: Reg, span: Span) -> Label {
        let (yes, no) = (self.label(), self.label());
        self.close(Exit::Branch(condition, [yes.0, no.0], span));
        self.place(yes);
        no
    }

    /// Leaves for `target` unless `condition` holds.
    pub fn leave_unless(&mut self, condition: Reg, target: Label, span: Span) {
        let (yes, no) = (self.label(), self.label());
        self.close(Exit::Branch(condition, [yes.0, no.0], span));
        self.place(no);
        self.jump(target);
        self.place(yes);
    }

    pub fn switch(&mut self, arm: Reg, arms: usize) -> Vec<Label> {
        let labels: Vec<Label> = (0..arms).map(|_| self.label()).collect();
        self.close(Exit::Switch(arm, labels.iter().map(|label| label.0).collect()));
        labels
    }

    /// Starts a loop, and gives the label of its head.
    pub fn begin_loop(&mut self, span: Span) -> Label {
        let head = self.routine.blocks.len();
        self.routine.loops.push(Loop {
            head,
            latch: None,
            after: head,
            outer: self.inside,
            appends: false,
            span,
        });
        self.inside = Some(self.routine.loops.len() - 1);
        let label = self.label();
        self.place(label);
        label
    }

    /// Ends the innermost loop with a jump to its head, and continues at `after`.
    pub fn end_loop(&mut self, head: Label, latch: Option<BlockId>, after: Label) {
        self.jump(head);
        let Some(this) = self.inside else { return };
        self.inside = self.routine.loops[this].outer;
        let after = self.place(after);
        (self.routine.loops[this].latch, self.routine.loops[this].after) = (latch, after);
    }

    pub fn emit(&mut self, action: Action, span: Span) {
        if let Some(block) = self.routine.blocks.last_mut().filter(|_| self.open) {
            block.code.push(Instr::new(action, span));
        }
    }

    /// Marks the instruction that has just computed `value` as one that cannot fault, for reasons that no analysis
    /// would see.
    pub fn vouch_for(&mut self, value: &Operand) {
        let last = self.routine.blocks.last_mut().and_then(|block| block.code.last_mut());
        let own = last.filter(|instr| {
            matches!(instr.action, Action::Compute { to, op: Op::Index | Op::Add, .. } if Some(to) == value.reg())
        });
        own.filter(|_| self.open).into_iter().for_each(|instr| instr.safety = Safety::Proven);
    }

    /// Says what part of the text at its span a register holds.
    pub fn describe(&mut self, operand: &Operand, part: Part) {
        operand.reg().into_iter().for_each(|reg| self.routine.registers[reg].origin.part = part);
    }

    pub fn compute(&mut self, op: Op, args: Vec<Operand>, span: Span) -> Reg {
        let to = self.routine.add_register(span);
        self.emit(Action::Compute { to, op, args }, span);
        to
    }

    pub fn roll(&mut self, roll: Roll) -> Operand {
        let (to, span) = (self.routine.add_register(roll.span), roll.span);
        if roll.kind == crate::code::RollKind::Pool(crate::code::Ask::List) {
            self.hands.insert(to, roll.args[0].count());
        }
        self.emit(Action::Roll { to, roll: Box::new(roll), matters: Interval::ALL }, span);
        Operand::Reg(to)
    }

    /// Writes `value` to `to`. A value that was just computed for this is computed straight into it.
    pub fn assign(&mut self, to: Reg, value: Operand, span: Span) {
        let is_fresh = |reg: Reg| {
            reg.index() + 1 == self.routine.registers.len() && self.routine.registers[reg].name.is_none()
        };
        let fresh =
            value.reg().filter(|&reg| self.open && is_fresh(reg) && !self.aggregates.is_spread(&value));
        match self.routine.blocks.last_mut().and_then(|block| block.code.last_mut()) {
            Some(Instr { action: Action::Compute { to: last, .. }, .. }) if Some(*last) == fresh => {
                *last = to
            }
            _ => self.emit(Action::Compute { to, op: Op::Copy, args: vec![value] }, span),
        }
    }

    /// The routine, with labels turned into blocks. A label that was never placed leads to the end.
    pub fn finish(mut self) -> Routine {
        let end = self.routine.blocks.len();
        self.routine.blocks.push(Block { code: Vec::new(), exit: Exit::End, inside: None });
        for target in self.routine.blocks.iter_mut().flat_map(|block| block.exit.targets_mut()) {
            *target = self.labels[*target].0.unwrap_or(end);
        }
        self.routine
    }
}
