//! Comprehensions: as a loop, a mapping, a running total or a pool.

use oddsmith_core::{Result, Span, Value};

use super::pools::uses;
use super::{Lowering, passed};
use crate::code::{Action, Op, Operand, Part, Reg, Roll, RollKind};
use oddsmith_syntax::tree::{Binding, Comprehension, Expr, ExprKind, Name, Operator, Statement};
use oddsmith_syntax::walk::Node;

/// Gives what a register becomes with one more item.
type Fold<'f, 'a> = &'f dyn Fn(&mut Lowering<'a>, Reg, Operand) -> Result<Operand>;

fn body(each: &Comprehension) -> impl Iterator<Item = Node<'_>> + Clone {
    [&each.item].into_iter().chain(&each.filter).map(Node::Expr)
}

impl<'a> Lowering<'a> {
    /// A comprehension that rolls, for a use that cannot tell the order of its items: `[d6 for i in 1..8]` as a pool, a
    /// few different dice as joined pools, and anything else kept sorted. `None` if that is not how it is done.
    pub(super) fn unordered(&mut self, written: &'a Expr) -> Result<Option<Operand>> {
        const MOST_KINDS: usize = 8;
        let (ExprKind::Comprehension(each), span) = (&written.kind, written.span) else { return Ok(None) };
        if self.chooses || !self.is_looped(each) {
            return Ok(None);
        }
        let effects = self.functions.of_nodes([Node::Expr(&each.item)]);
        let is_plain = self.functions.of_nodes([Node::Expr(&each.list)]).is_plain();
        if each.keeps_all() && effects.rolls > 0 && effects.stands_alone() && is_plain {
            let list = self.value(&each.list)?;
            if matches!(&each.binding, Binding::One(name) if uses(name, Node::Expr(&each.item)) == 0) {
                let (size, die) = (self.compute(Op::Len, vec![list], each.list.span)?, self.die(&each.item)?);
                let pool = self.whole_pool(vec![size], vec![die], span);
                return Ok(Some(self.build.roll(pool)));
            }
            if let Some(Value::List(items)) = list.constant().filter(|_| !effects.explodes)
                && (1..=MOST_KINDS).contains(&items.len())
            {
                let mut all = None;
                for item in items.iter() {
                    let die = self.scoped(|this| {
                        this.bind(&each.binding, Operand::Const(item.clone()), false)
                            .and_then(|()| this.die(&each.item))
                    })?;
                    let pool = self.whole_pool(vec![Operand::whole(1)], vec![die], span);
                    let pool = self.build.roll(pool);
                    all = Some(
                        all.map_or(Ok(pool.clone()), |all| self.compute(Op::Add, vec![all, pool], span))?,
                    );
                }
                return Ok(all);
            }
        }
        let sorted = |this: &mut Self, list, item| {
            this.appended(list, item, span).and_then(|longer| this.compute(Op::Sorted, vec![longer], span))
        };
        self.accumulate(each, Value::list(Vec::new())?, span, sorted).map(Some)
    }

    /// Whether `later` statements hand `name` only to what cannot tell the order of its items.
    pub(super) fn is_order_unseen(&self, name: &Name, later: &'a [Statement]) -> bool {
        later.iter().map(|statement| uses(name, Node::Statement(statement))).sum::<usize>()
            == self.blind_uses(name, later)
    }

    pub(super) fn blind_uses(&self, name: &Name, statements: &'a [Statement]) -> usize {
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
        let mut blind = 0;
        for statement in statements {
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
        blind
    }

    /// Whether a comprehension must run as a loop, because it rolls or walks faces.
    fn is_looped(&mut self, each: &'a Comprehension) -> bool {
        !self.functions.of_nodes(body(each)).is_plain()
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
        self.fold_into(total, each, span, &fold)?;
        Ok(Operand::Reg(total))
    }

    fn fold_into(
        &mut self,
        total: Reg,
        each: &'a Comprehension,
        span: Span,
        fold: Fold<'_, 'a>,
    ) -> Result<()> {
        each.filter.iter().for_each(|filter| self.forget_assigned(Node::Expr(filter)));
        self.walks_plainly = self.is_walked(&each.list) && self.functions.of_nodes(body(each)).is_plain();
        self.each(&each.binding, &each.list, Node::Expr(&each.item), &mut |this, (), next, _| {
            each.filter.iter().try_for_each(|filter| this.require(filter, next))?;
            let folded = match &each.item.kind {
                ExprKind::Comprehension(inner) if each.flattens && !this.chooses_in(inner) => {
                    return this.fold_into(total, inner, span, fold);
                }
                // A choice sees the items of its own `for` apart from the earlier ones.
                _ if each.flattens => {
                    let items = this.value(&each.item)?;
                    this.compute(Op::Add, vec![Operand::Reg(total), items], span)?
                }
                _ => {
                    let item = this.value(&each.item)?;
                    fold(this, total, item)?
                }
            };
            this.build.assign(total, folded, span);
            Ok(())
        })
    }

    /// Whether a comprehension has to do with a split variable, which a mapping would have to put together again.
    fn is_spread(&self, each: &'a Comprehension) -> bool {
        self.mentions_spread(body(each).chain([Node::Expr(&each.list)]))
    }

    /// A comprehension that keeps every item. If it is written out, so are the items that it gives.
    fn item_by_item(&mut self, each: &'a Comprehension, span: Span) -> Result<Operand> {
        let (source, whole) = (self.source(&each.list)?, Node::Expr(&each.item));
        let is_written_out = self.is_written_out(&source, body(each));
        let (list, mut items) = (self.build.compute(Op::List, Vec::new(), span), Vec::new());
        self.passes(&each.binding, source, is_written_out, whole, &mut |this, (), _, _| {
            let item = this.value(&each.item)?;
            if is_written_out {
                items.push(this.snapshot(item, span));
                return Ok(());
            }
            let longer = this.appended(list, item, span)?;
            this.write(list, longer, span)
        })?;
        if is_written_out { self.spread(Op::List, items, (None, true), span) } else { Ok(Operand::Reg(list)) }
    }

    pub(super) fn comprehension(&mut self, each: &'a Comprehension, span: Span) -> Result<Operand> {
        let is_spread = self.is_spread(each);
        if is_spread && each.keeps_all() && !self.is_walked(&each.list) {
            return self.item_by_item(each, span);
        }
        if is_spread || self.is_looped(each) {
            let appends = each.keeps_all() && !self.is_walked(&each.list);
            let list = self.accumulate(each, Value::list(Vec::new())?, span, |this, list, item| {
                this.appended(list, item, span)
            })?;
            let (loops, here) = (&mut self.build.routine.loops, self.build.routine.blocks.len() - 1);
            loops
                .iter_mut()
                .filter(|the_loop| the_loop.after == here)
                .for_each(|the_loop| the_loop.appends = appends);
            return Ok(list);
        }
        let (pairs, sides) =
            self.paired(each)?.map_or((None, Vec::new()), |(pairs, sides)| (Some(pairs), sides));
        if pairs.is_none()
            && let Some(list) = self.at_known_places(each, span)?
        {
            return Ok(list);
        }
        let hoisted = self.hoistable(each);
        let spared = Vec::from_iter(hoisted.iter().copied().chain(sides.iter().map(|(side, _)| *side)));
        // Captured first, so that these are known when a pool in the list is rolled.
        let mut captured = self.captured_but(body(each), &spared)?;
        captured.iter_mut().for_each(|(name, value)| *value = self.snapshot(value.clone(), name.span));
        let known = self.values(hoisted.iter().copied())?;
        let list = pairs.map_or_else(|| self.value(&each.list), Ok)?;
        if self.functions.of_nodes([Node::Expr(&each.list)]).assigns {
            captured = self.captured_but(body(each), &spared)?;
        }
        let routine = self.apart_given(false, span, |this| {
            let source = this.parameter(each.list.span);
            this.receive(&captured, |_| false);
            for written in hoisted {
                let value = this.parameter(written.span);
                this.hoisted.insert(written, value);
            }
            for &(written, side) in &sides {
                let value =
                    this.compute(Op::Index, vec![source.clone(), Operand::whole(side)], written.span)?;
                this.build.vouch_for(&value);
                this.hoisted.insert(written, value);
            }
            this.bind(&each.binding, source, false)?;
            let found = this.filtered(each, span);
            spared.iter().for_each(|&written| _ = this.hoisted.remove(&std::ptr::from_ref(written)));
            found
        })?;
        let least = list
            .reg()
            .and_then(|reg| self.build.hands.get(&reg))
            .map(|&least| if each.filter.is_some() { 0 } else { least });
        let args = [vec![list], passed(&captured), known].concat();
        let mapped = self.build.roll(Roll::new(RollKind::Map(routine, each.filter.is_some()), args, span));
        if each.flattens {
            return self.compute(Op::Flatten, vec![mapped], span);
        }
        self.build.hands.extend(mapped.reg().zip(least));
        Ok(mapped)
    }

    /// The item of a comprehension, and whether it is kept.
    fn filtered(&mut self, each: &'a Comprehension, span: Span) -> Result<(Operand, Operand)> {
        let Some(filter) = &each.filter else {
            return Ok((self.value(&each.item)?, Operand::Const(true.into())));
        };
        let [item, is_kept] = [(); 2].map(|()| self.build.routine.add_register(span));
        let (skipped, after) = (self.build.label(), self.build.label());
        self.require(filter, skipped)?;
        let value = self.value(&each.item)?;
        self.build.assign(item, value, span);
        self.build.assign(is_kept, Operand::Const(true.into()), span);
        self.build.jump(after);
        self.build.place(skipped);
        self.build.emit(Action::Skip(0, item), span);
        self.build.assign(is_kept, Operand::Const(false.into()), span);
        self.build.place(after);
        Ok((Operand::Reg(item), Operand::Reg(is_kept)))
    }

    /// `op` of a comprehension that rolls, without ever building the list. `None` if that is not how it is done.
    pub(super) fn folded(&mut self, op: &Op, each: &'a Comprehension, span: Span) -> Result<Option<Operand>> {
        if !matches!(op, Op::Sum | Op::Len | Op::Any | Op::All | Op::Min | Op::Max)
            || !(self.is_looped(each) || (self.is_spread(each) && matches!(op, Op::Sum | Op::Len)))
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
