//! Comprehensions: as a loop, a mapping, a running total or a pool.

use oddsmith_core::{Result, Span, Value};

use super::pools::uses;
use super::{Lowering, passed};
use crate::code::{Op, Operand, Part, Reg, Roll, RollKind};
use crate::syntax::tree::{Binding, Comprehension, Expr, ExprKind, Name, Operator, Statement};
use crate::syntax::walk::Node;

impl<'a> Lowering<'a> {
    /// The list of `[d6 for i in 1..8]` as a pool, for a use that cannot tell their order. `None` for anything else.
    pub(super) fn unordered(&mut self, written: &'a Expr) -> Result<Option<Operand>> {
        let ExprKind::Comprehension(each) = &written.kind else { return Ok(None) };
        let (Binding::One(name), None) = (&each.binding, &each.filter) else { return Ok(None) };
        let traits = self.functions.of_nodes([Node::Expr(&each.item)]);
        let is_plain = self.functions.of_nodes([Node::Expr(&each.list)]).is_plain();
        if self.chooses
            || traits.rolls == 0
            || !traits.stands_alone()
            || !is_plain
            || uses(name, Node::Expr(&each.item)) > 0
        {
            return Ok(None);
        }
        let list = self.value(&each.list)?;
        let size = self.compute(Op::Len, vec![list], each.list.span)?;
        let die = self.die(&each.item)?;
        let pool = self.whole_pool(vec![size], vec![die], written.span);
        Ok(Some(self.build.roll(pool)))
    }

    /// Whether `later` statements hand `name` only to what cannot tell the order of its items.
    pub(super) fn is_order_unseen(&self, name: &Name, later: &'a [Statement]) -> bool {
        const BLIND: [&str; 13] = [
            "sum",
            "len",
            "count",
            "any",
            "all",
            "min",
            "max",
            "sorted",
            "unique",
            "highest",
            "lowest",
            "largest_set",
            "longest_run",
        ];
        let is_name = |list: &Expr| matches!(&list.kind, ExprKind::Name(used) if used.text == name.text);
        let (mut all, mut blind) = (0, 0);
        for statement in later {
            all += uses(name, Node::Statement(statement));
            statement.walk(&mut |node| {
                let Node::Expr(value) = node else { return };
                let is_asked =
                    |builtin| self.builtin_call(value, builtin).is_some_and(|args| is_name(&args[0]));
                blind += usize::from(match &value.kind {
                    ExprKind::Chain(_, rest) => rest[0].0 == Operator::In && is_name(&rest[0].1),
                    _ => BLIND.into_iter().any(is_asked),
                });
            });
        }
        all == blind
    }

    /// Whether a comprehension must run as a loop, because it rolls or walks faces.
    fn is_looped(&mut self, each: &'a Comprehension) -> bool {
        let body = [&each.item].into_iter().chain(&each.filter).map(Node::Expr);
        !self.functions.of_nodes(body).is_plain()
            || (self.builtin_call(&each.list, "faces").is_some() && self.is_walked(&each.list))
    }

    /// A choice within a comprehension sees the items so far, and not only their total.
    fn chooses_in(&mut self, each: &'a Comprehension) -> bool {
        self.functions
            .of_nodes([&each.item, &each.list].into_iter().chain(&each.filter).map(Node::Expr))
            .chooses
    }

    /// Runs a comprehension as a loop that folds each item into one register.
    fn accumulate(
        &mut self,
        each: &'a Comprehension,
        start: Value,
        span: Span,
        fold: impl Fn(&mut Self, Reg, Operand) -> Result<Operand>,
    ) -> Result<Operand> {
        let total = self.build.compute(Op::Copy, vec![Operand::Const(start)], span);
        self.build.describe(&Operand::Reg(total), Part::Built);
        each.filter.iter().for_each(|filter| self.forget_assigned(Node::Expr(filter)));
        self.each(&each.binding, &each.list, Node::Expr(&each.item), &mut |this, (), next, _| {
            each.filter.iter().try_for_each(|filter| this.require(filter, next))?;
            let item = this.value(&each.item)?;
            let folded = fold(this, total, item)?;
            this.build.assign(total, folded, span);
            Ok(())
        })?;
        Ok(Operand::Reg(total))
    }

    pub(super) fn comprehension(&mut self, each: &'a Comprehension, span: Span) -> Result<Operand> {
        let empty = Value::list(Vec::new())?;
        if self.is_looped(each) {
            return self.accumulate(each, empty, span, |this, list, item| this.appended(list, item, span));
        }
        // Captured first, so that these are known when a pool in the list is rolled.
        let mut captured = self.captured([&each.item].into_iter().chain(&each.filter).map(Node::Expr))?;
        let list_assigns = self.functions.of_nodes([Node::Expr(&each.list)]).assigns;
        captured.iter_mut().for_each(|(name, value)| *value = self.snapshot(value.clone(), name.span));
        let list = self.value(&each.list)?;
        if list_assigns {
            captured = self.captured([&each.item].into_iter().chain(&each.filter).map(Node::Expr))?;
        }
        let routine = self.apart(false, span, |this| {
            let source = this.parameter(each.list.span);
            this.receive(&captured, |_| false);
            this.bind(&each.binding, source, false)?;
            let (kept, after) =
                (this.build.compute(Op::Copy, vec![Operand::Const(empty)], span), this.build.label());
            each.filter.iter().try_for_each(|filter| this.require(filter, after))?;
            let item = this.value(&each.item)?;
            let item = this.compute(Op::List, vec![item], span)?;
            this.build.assign(kept, item, span);
            this.build.place(after);
            Ok(Operand::Reg(kept))
        })?;
        Ok(self.build.roll(Roll::new(RollKind::Map(routine), [vec![list], passed(&captured)].concat(), span)))
    }

    /// `op` of a comprehension that rolls, without ever building the list. `None` if that is not how it is done.
    pub(super) fn folded(&mut self, op: &Op, each: &'a Comprehension, span: Span) -> Result<Option<Operand>> {
        if !matches!(op, Op::Sum | Op::Len | Op::Any | Op::All | Op::Min | Op::Max)
            || !self.is_looped(each)
            || self.chooses_in(each)
        {
            return Ok(None);
        }
        let (start, summary) = match op {
            Op::Min => (Value::list(Vec::new())?, Op::Least),
            Op::Max => (Value::list(Vec::new())?, Op::Greatest),
            Op::Any | Op::All => ((*op == Op::All).into(), Op::Copy),
            _ => (0.into(), Op::Copy),
        };
        let total = self.accumulate(each, start, span, |this, total, item| match op {
            Op::Sum => this.compute(Op::Add, vec![Operand::Reg(total), item], span),
            Op::Len => this.compute(Op::Add, vec![Operand::Reg(total), Operand::whole(1)], span),
            Op::Any | Op::All => {
                let both = this.compute(Op::List, vec![Operand::Reg(total), item], span)?;
                this.compute(op.clone(), vec![both], span)
            }
            _ => {
                let both = this.appended(total, item, span)?;
                this.compute(
                    if *op == Op::Max { Op::Highest } else { Op::Lowest },
                    vec![both, Operand::whole(1)],
                    span,
                )
            }
        })?;
        self.compute(summary, vec![total], span).map(Some)
    }
}
