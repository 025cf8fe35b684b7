//! Expressions: their names are known, and what is used as a value has one.

use oddsmith_core::{Diagnostic, Result};

use super::names::Role;
use super::{Checker, Place, dice};
use crate::grammar::flow::{self, Gap};
use crate::grammar::tree::{Arm, Comprehension, Expr, ExprKind, Pattern, StatementKind};
use crate::grammar::walk::Node;

impl<'a> Checker<'a> {
    /// An expression whose value is used.
    pub fn value(&mut self, value: &'a Expr) -> Result<()> {
        let may_output = std::mem::replace(&mut self.place.may_output, false);
        self.expression(value, true)?;
        self.place.may_output = may_output;
        match flow::missing_value(value, &|name| self.functions.returns(name)) {
            Some(gap) => Err(self.no_value(gap)),
            None => Ok(()),
        }
    }

    /// A value in a `part` of the program that may roll nothing.
    pub fn fixed_value(&mut self, value: &'a Expr, part: &'static str, hint: &str) -> Result<()> {
        self.within(self.place.sealed(part), |checker| checker.value(value))?;
        match self.functions.effects(Node::Expr(value)).uncertainty() {
            Some((span, what)) => Err(Diagnostic::error(format!("{part} cannot roll"))
                .at(span)
                .label(format!("this {what}"))
                .hint(hint)),
            None => Ok(()),
        }
    }

    /// `gives` tells whether anything may use the value.
    pub fn expression(&mut self, value: &'a Expr, gives: bool) -> Result<()> {
        match &value.kind {
            ExprKind::Name(name) => match self.scope.resolve(name, self.place.in_function) {
                Some(_) => Ok(()),
                None => Err(self.scope.unknown(name, self.place.in_function, self.functions)),
            },
            ExprKind::Call(name, arguments) => self.call(name, arguments, value.span),
            ExprKind::Comprehension(each) => self.comprehension(each),
            ExprKind::If(branches, otherwise) => {
                for (condition, body) in branches {
                    self.value(condition)?;
                    self.block(body, gives)?;
                }
                otherwise.iter().try_for_each(|body| self.block(body, gives))
            }
            ExprKind::Match(subject, arms) => {
                self.value(subject)?;
                let place = Place { may_output: false, ..self.place };
                self.within(place, |checker| arms.iter().try_for_each(|arm| checker.arm(arm, gives)))
            }
            ExprKind::Dice(term) => self.operands(value).and_then(|()| dice::check(term, value.span)),
            _ => self.operands(value),
        }
    }

    fn operands(&mut self, value: &'a Expr) -> Result<()> {
        let mut operands = Vec::new();
        Node::Expr(value).children(&mut |child| {
            if let Node::Expr(operand) = child {
                operands.push(operand);
            }
        });
        operands.into_iter().try_for_each(|operand| self.value(operand))
    }

    fn comprehension(&mut self, each: &'a Comprehension) -> Result<()> {
        self.value(&each.list)?;
        self.within(self.place.sealed("a list that is being built"), |checker| {
            checker.scope.declare(each.binding.names(), Role::LoopItem, false)?;
            [&each.item].into_iter().chain(&each.filter).try_for_each(|value| checker.value(value))
        })
    }

    fn arm(&mut self, arm: &'a Arm, gives: bool) -> Result<()> {
        for value in arm.patterns.iter().flat_map(Pattern::expressions) {
            self.fixed_value(value, "a pattern", "roll first, with `let`, and compare with `if`").map_err(
                |error| {
                    let bare = matches!(value.kind, ExprKind::Name(_));
                    if bare { error.hint("the pattern that fits any value is `_`") } else { error }
                },
            )?;
        }
        self.block(&arm.body, gives)
    }

    fn no_value(&self, gap: Gap) -> Diagnostic {
        let ending = "end the block with the value that it should give";
        match gap {
            Gap::NoElse(span) => Diagnostic::error("this `if` has no value when its condition is false")
                .at(span)
                .label("its value is used, but it has no `else`")
                .hint("add `else { 0 }`, or whatever the value should be then"),
            Gap::EmptyBlock(span) => {
                Diagnostic::error("this block has no value").at(span).label("it is empty").hint(ending)
            }
            Gap::Statement(last) if matches!(last.kind, StatementKind::Return(None)) => {
                Diagnostic::error("this `return` gives no value")
                    .at(last.span)
                    .hint("write the value after it")
            }
            Gap::Statement(last) => Diagnostic::error("this block has no value")
                .at(last.span)
                .label("it ends with this statement, not with an expression")
                .hint(ending),
            Gap::Call(called) => {
                // The cause is in the function, perhaps several calls down.
                let mut cause = gap;
                while let Gap::Call(name) = cause
                    && let Some(inner) = self.functions.get(&name.text).and_then(|known| known.gap)
                {
                    cause = inner;
                }
                let error = match cause {
                    Gap::Call(_) => Diagnostic::error("this call has no value").at(called.span),
                    cause => self.no_value(cause),
                };
                error.note(format!("the value of a call of `{}` is used", called.text))
            }
        }
    }
}
