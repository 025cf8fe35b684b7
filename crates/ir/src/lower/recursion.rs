//! Functions that call themselves: as a loop where each call is the last thing done, and otherwise solved call by call.

use std::rc::Rc;

use oddsmith_core::{Diagnostic, MAX_NESTING, Result, Span};

use super::Lowering;
use super::builder::Label;
use super::effects::RecursiveGroup;
use crate::code::{Op, Operand, Reg, Routine, RoutineId};
use oddsmith_syntax::tails::{Tails, terms};
use oddsmith_syntax::tree::{Expr, Function, Operator, Statement, StatementKind};

/// A loop with a pass for each call.
pub struct TailLoop<'a> {
    group: Rc<RecursiveGroup<'a>>,
    next: Label,
    /// The number of the function that is called, and then its arguments.
    slots: Vec<Reg>,
    /// What is added before the value of the last call, and what after it.
    totals: [Reg; 2],
}

impl<'a> Lowering<'a> {
    fn tails(&self) -> Option<&Tails<'a>> {
        self.frame.turns.as_ref()?.group.tails.as_ref()
    }

    /// The body of a function whose calls are a loop. It leaves by `return` alone, whose value is in `result`.
    pub(super) fn turns(
        &mut self,
        (group, function): (Rc<RecursiveGroup<'a>>, &'a Function),
        args: Vec<Operand>,
        (after, result): (Label, Reg),
        span: Span,
    ) -> Result<Operand> {
        let most = group.members.iter().map(|member| member.parameters.len()).max().unwrap_or(0);
        let slots = Vec::from_iter((0..=most).map(|_| self.build.routine.add_register(span)));
        for ((&slot, name), like) in slots[1..].iter().zip(&function.parameters).zip(&args) {
            self.name_register(slot, name);
            self.build.routine.registers[slot].origin.span = name.span;
            self.split(slot, like, Some(&name.text));
        }
        let totals = [(); 2].map(|()| self.build.compute(Op::Copy, vec![Operand::whole(0)], span));
        let turns = Rc::new(TailLoop { group: group.clone(), next: self.build.label(), slots, totals });
        self.hand_over(&turns, function, args, span)?;
        self.frame.turns = Some(turns.clone());
        let head = self.build.begin_loop(span);
        self.build.may_cycle += 1;
        let several =
            (group.members.len() > 1).then(|| self.build.switch(turns.slots[0], group.members.len()));
        for (at, member) in group.members.iter().enumerate() {
            several.iter().for_each(|labels| _ = self.build.place(labels[at]));
            self.doubtfully(|this| this.scoped(|this| this.turn(member, &turns.slots[1..], span)))?;
        }
        self.build.resume(turns.next);
        self.build.may_cycle -= 1;
        self.build.end_loop(head, None, after);
        let value = self.contents(result, None, span)?;
        if self.tails().is_some_and(|tails| !tails.adds) {
            return Ok(value);
        }
        let value = self.compute(Op::Accrue, vec![Operand::Reg(totals[0]), value], span)?;
        self.compute(Op::Accrue, vec![value, Operand::Reg(totals[1])], span)
    }

    fn turn(&mut self, function: &'a Function, slots: &[Reg], span: Span) -> Result<()> {
        for (name, &slot) in function.parameters.iter().zip(slots) {
            let value = self.contents(slot, Some(self.build.routine.registers[slot].origin.span), span)?;
            // As a variable it is a copy, which the arguments of the next call leave as it is.
            self.declare(name, value, !self.build.aggregates.is_split(slot));
        }
        let value = self.block(&function.body, true)?;
        self.leave_function(value, span)
    }

    fn hand_over(
        &mut self,
        turns: &TailLoop,
        function: &Function,
        args: Vec<Operand>,
        span: Span,
    ) -> Result<()> {
        let number =
            turns.group.members.iter().position(|member| std::ptr::eq(*member, function)).unwrap_or(0);
        let values = [Operand::whole(number as i64)]
            .into_iter()
            .chain(args)
            .chain(std::iter::repeat(Operand::whole(0)));
        turns.slots.iter().zip(values).try_for_each(|(&slot, value)| self.write(slot, value, span))
    }

    /// Goes on to the next pass, if the call is one of the loop in hand.
    pub(super) fn next_turn(&mut self, function: &'a Function, args: &[Operand], span: Span) -> Result<bool> {
        let is_own =
            |turns: &Rc<TailLoop>| turns.group.members.iter().any(|member| std::ptr::eq(*member, function));
        let Some(turns) = self.frame.turns.clone().filter(is_own) else { return Ok(false) };
        self.hand_over(&turns, function, args.to_vec(), span)?;
        self.build.jump(turns.next);
        Ok(true)
    }

    /// Adds to what stands before the next call, or after it.
    fn accrue(&mut self, term: Operand, is_after: bool, span: Span) -> Result<()> {
        let Some(total) = self.frame.turns.as_ref().map(|turns| turns.totals[usize::from(is_after)]) else {
            return Ok(());
        };
        let args = if is_after { vec![term, Operand::Reg(total)] } else { vec![Operand::Reg(total), term] };
        let sum = self.compute(Op::Accrue, args, span)?;
        self.write(total, sum, span)
    }

    /// The part of `written` that is left to lower, if it leads to the next call. The rest is added to the totals.
    pub(super) fn towards_call(&mut self, written: &'a Expr) -> Result<Option<&'a Expr>> {
        let (Some(tails), key) = (self.tails(), std::ptr::from_ref(written)) else { return Ok(None) };
        let Some(&at) = tails.sums.get(&key) else { return Ok(tails.moved.get(&key).copied()) };
        let terms = terms(written);
        for (side, is_after) in [(&terms[..at], false), (&terms[at + 1..], true)] {
            let mut sum = None;
            for &(is_added, term) in side {
                let value = self.value(term)?;
                sum = Some(match (sum, is_added) {
                    (None, true) => value,
                    (None, false) => self.compute(Op::Negate, vec![value], term.span)?,
                    (Some(sum), _) => self.compute(
                        if is_added { Op::Add } else { Op::Subtract },
                        vec![sum, value],
                        written.span,
                    )?,
                });
            }
            sum.into_iter().try_for_each(|sum| self.accrue(sum, is_after, written.span))?;
        }
        Ok(Some(terms[at].1))
    }

    /// Lowers a statement, if it leads to the next call.
    pub(super) fn before_call(&mut self, statement: &'a Statement) -> Result<bool> {
        if self.tails().is_none_or(|tails| !tails.statements.contains(&std::ptr::from_ref(statement))) {
            return Ok(false);
        }
        if let StatementKind::Assign { name, operator, value, .. } = &statement.kind {
            if *operator == Some(Operator::Add) {
                let so_far = self.read(name)?;
                self.accrue(so_far, false, statement.span)?;
            }
            let value = self.value(value)?;
            self.leave_function(Some(value), statement.span)?;
        }
        Ok(true)
    }

    /// The routine of a function that calls itself. It has its number before it is lowered.
    pub(super) fn recursive(&mut self, function: &'a Function, random: bool) -> Result<RoutineId> {
        let id = RoutineId::new(self.routines.len());
        self.routines.push(Routine::default());
        self.solved_apart.insert(&function.name.text, id);
        self.unfinished += 1;
        self.function_apart(function, random)?;
        self.unfinished -= 1;
        self.routines[id] = Routine { is_recursive: true, ..self.routines.pop().unwrap_or_default() };
        Ok(id)
    }

    /// Refuses to write out one more call of a function that calls itself, unless there is room for it on the stack.
    pub(super) fn room_for_call(&self, function: &Function, span: Span) -> Result<()> {
        if self.depth <= 4 * MAX_NESTING {
            return Ok(());
        }
        Err(Diagnostic::limit(format!("the calls of `{}` go too deep to be written out", function.name.text))
            .at(span)
            .note("a function that chooses, observes or has an endless loop is written out for each call")
            .hint("end it in its next call, give it a small depth that depends on no roll, or write it as a loop"))
    }
}
