//! Scalar replacement of aggregates: a record, or a list of a fixed shape, is known by its items, and a variable that holds one has
//! a register for each. Liveness, clamps and counters then apply item by item.
//!
//! The instruction that builds the whole is always written, and is dropped later if nothing reads it.

use oddsmith_core::{Diagnostic, Result, Span, Value};

use super::shapes::{Aggregate, MOST_ITEMS, Owner};
use super::{Lowering, Meaning};
use crate::code::{Op, Operand, Part, Reg};
use crate::operations::{lists, records};
use oddsmith_syntax::tree::{Expr, ExprKind, Name};

/// What is done with one item, once its position is known.
type Visit<'v, 'a, T> = &'v mut dyn FnMut(&mut Lowering<'a>, T) -> Result<()>;

/// Where a constant index points in an aggregate.
fn position(shape: &Op, length: usize, index: &Operand) -> Option<usize> {
    match shape {
        Op::Record(names) => records::position(names, index.constant()?).ok(),
        _ => lists::position(length as u64, index.constant()?).ok().map(|at| at as usize),
    }
}

impl<'a> Lowering<'a> {
    /// Builds a value whose items stay known.
    pub(super) fn aggregate(&mut self, shape: Op, items: Vec<Operand>, span: Span) -> Result<Operand> {
        let is_spread = shape != Op::List || items.iter().any(|item| self.build.aggregates.is_spread(item));
        if !(self.splitting.lists || (self.splitting.records && is_spread))
            || !(1..=MOST_ITEMS).contains(&items.len())
        {
            return self.compute(shape, items, span);
        }
        self.spread(shape, items, (None, is_spread), span)
    }

    pub(super) fn spread(
        &mut self,
        shape: Op,
        items: Vec<Operand>,
        (owner, is_spread): (Option<Owner>, bool),
        span: Span,
    ) -> Result<Operand> {
        // It may be returned, so even a variable of a caller may change while it is still in use.
        let fixed = |item: Operand| match item
            .reg()
            .is_some_and(|reg| self.build.aggregates.variables.contains(&reg))
        {
            true => Operand::Reg(self.build.compute(Op::Copy, vec![item], span)),
            false => self.snapshot(item, span),
        };
        let items = Vec::from_iter(items.into_iter().map(fixed));
        let whole = self.compute(shape.clone(), items.clone(), span)?;
        let known = Aggregate { shape, items, owner, is_spread };
        self.build.aggregates.values.extend(whole.reg().map(|reg| (reg, known)));
        Ok(whole)
    }

    /// An operation on a value whose items are known, where it needs only those.
    pub(super) fn on_items(&mut self, op: &Op, args: &[Operand], span: Span) -> Result<Option<Operand>> {
        let Some(whole) = args
            .first()
            .filter(|_| matches!(op, Op::Len | Op::AsListOf(_) | Op::Index | Op::Slice(_) | Op::Sum))
        else {
            return Ok(None);
        };
        let is_spread = self.splitting.records && self.build.aggregates.is_spread(whole);
        let Some((shape, items)) =
            self.build.aggregates.parts(whole).filter(|_| is_spread || whole.reg().is_some())
        else {
            return Ok(None);
        };
        Ok(Some(match op {
            Op::Index if let Some(at) = position(&shape, items.len(), &args[1]) => items[at].clone(),
            Op::Index if is_spread => {
                let result = self.build.routine.add_register(span);
                self.at_position((&shape, items.len()), &args[1], span, &mut |this, at| {
                    this.put(result, items[at].clone(), span)
                })?;
                self.contents(result, None, span)?
            }
            _ if shape != Op::List => return Ok(None),
            Op::Len => Operand::whole(items.len() as i64),
            Op::AsListOf(length) if *length == items.len() => args[0].clone(),
            Op::Slice(from_end)
                if let [_, Operand::Const(first), Operand::Const(last)] = args
                    && let Ok(kept) = lists::window(items.len() as u64, [first, last], *from_end) =>
            {
                self.aggregate(Op::List, items[kept.start as usize..kept.end as usize].to_vec(), span)?
            }
            Op::Sum if is_spread => items
                .into_iter()
                .try_fold(Operand::whole(0), |sum, item| self.compute(Op::Add, vec![sum, item], span))?,
            _ => return Ok(None),
        }))
    }

    /// Visits the position that `index` points at among `length` items, with a branch for each if it is not known.
    fn at_position(
        &mut self,
        (shape, length): (&Op, usize),
        index: &Operand,
        span: Span,
        visit: Visit<'_, 'a, usize>,
    ) -> Result<()> {
        if let Some(at) = position(shape, length, index) {
            return visit(self, at);
        }
        let (op, args) = match shape {
            Op::Record(names) => {
                let positions =
                    records::build(names, (0..length as i64).map(Value::from).collect(), self.budget)?;
                (Op::Index, vec![Operand::Const(positions), index.clone()])
            }
            _ => (Op::Position(length), vec![index.clone()]),
        };
        let (at, after) = (self.build.compute(op, args, span), self.build.label());
        for (at, label) in self.build.switch(at, length).into_iter().enumerate() {
            self.reservation.grow(400)?;
            self.build.place(label);
            self.doubtfully(|this| visit(this, at))?;
            self.build.jump(after);
        }
        self.build.place(after);
        Ok(())
    }

    /// Follows `indices` from a split variable, and visits the register that they lead to with those that are left.
    pub(super) fn at_cell<'i>(
        &mut self,
        cell: Reg,
        indices: &'i [Operand],
        span: Span,
        visit: Visit<'_, 'a, (Reg, &'i [Operand])>,
    ) -> Result<()> {
        match (self.build.aggregates.cells.get(&cell).cloned(), indices) {
            (Some((shape, cells)), [index, rest @ ..]) => {
                let variable = self.build.routine.registers[cell].origin.span;
                let is_optional = !self.build.aggregates.with_records.contains(&variable);
                self.build.aggregates.switched.extend(index.reg().filter(|_| is_optional).map(|_| variable));
                self.at_position((&shape, cells.len()), index, span, &mut |this, at| {
                    this.at_cell(cells[at], rest, span, visit)
                })
            }
            _ => visit(self, (cell, indices)),
        }
    }

    /// The register of a variable that is split, unless its value is known.
    pub(super) fn split_variable(&self, name: &Name) -> Option<Reg> {
        match self.frame.scope.get(&name.text) {
            Some(&Meaning::Variable { reg, known: None, .. }) if self.build.aggregates.is_split(reg) => {
                Some(reg)
            }
            _ => None,
        }
    }

    /// An item of a split variable, read without the others. `None` if `written` is something else.
    pub(super) fn item_of_variable(&mut self, written: &'a Expr) -> Result<Option<Operand>> {
        let (mut root, mut indices, span) = (written, Vec::new(), written.span);
        while let ExprKind::Index(list, index) = &root.kind {
            indices.insert(0, &**index);
            root = list;
        }
        let ExprKind::Name(name) = &root.kind else { return Ok(None) };
        let Some(variable) = self.split_variable(name).filter(|_| !super::expressions::assigns(written))
        else {
            return Ok(None);
        };
        let (indices, owner) = (self.values(indices)?, self.build.routine.registers[variable].origin.span);
        let (result, doubt, mut only) = (self.build.routine.add_register(span), self.frame.doubt, None);
        self.at_cell(variable, &indices, span, &mut |this, (cell, rest)| {
            let value = this.contents(cell, Some(owner), span)?;
            let value = rest
                .iter()
                .try_fold(value, |list, index| this.compute(Op::Index, vec![list, index.clone()], span))?;
            if this.frame.doubt == doubt {
                only = Some(value);
                return Ok(());
            }
            this.put(result, value, span)
        })?;
        only.map_or_else(|| self.contents(result, Some(owner), span), Ok).map(Some)
    }

    /// The value of a register that may be split.
    pub(super) fn contents(&mut self, cell: Reg, owner: Option<Span>, span: Span) -> Result<Operand> {
        let Some((shape, cells)) = self.build.aggregates.cells.get(&cell).cloned() else {
            return Ok(Operand::Reg(cell));
        };
        self.reservation.grow(400 * cells.len())?;
        let items =
            cells.into_iter().map(|cell| self.contents(cell, owner, span)).collect::<Result<Vec<_>>>()?;
        let is_plain_list =
            shape == Op::List && !items.iter().any(|item| self.build.aggregates.holds_record(item));
        let owner = owner.filter(|_| is_plain_list).map(|variable| (variable, self.owner(cell).1));
        self.spread(shape, items, (owner, true), span)
    }

    fn owner(&self, cell: Reg) -> Owner {
        (self.build.routine.registers[cell].origin.span, self.build.aggregates.fields.get(&cell).cloned())
    }

    /// Gives `cell` a register for each item of `like`, unless it must be whole. Those of a variable are named.
    pub(super) fn split(&mut self, cell: Reg, like: &Operand, name: Option<&str>) {
        let span = self.build.routine.registers[cell].origin.span;
        let aggregates = &self.build.aggregates;
        let is_worth_it = aggregates.may_split(like, self.splitting);
        let Some((shape, items)) = aggregates
            .parts(like)
            .filter(|_| is_worth_it && !self.splitting.whole.contains(&self.owner(cell)))
        else {
            return;
        };
        self.build.aggregates.with_records.extend((shape != Op::List).then_some(span));
        let mut cells = Vec::new();
        for (at, item) in items.iter().enumerate() {
            let (part, field) = match &shape {
                Op::Record(names) => (format!(".{}", names[at].plain()), Some(names[at].clone())),
                _ => (format!("[{at}]"), self.owner(cell).1),
            };
            let (inner, name) =
                (self.build.routine.add_register(span), name.map(|name| format!("{name}{part}")));
            self.build.routine.registers[inner].name = name.as_deref().map(Into::into);
            self.build.aggregates.leaves.extend(name.is_some().then_some(inner));
            self.build.aggregates.fields.extend(field.map(|field| (inner, field)));
            self.split(inner, item, name.as_deref());
            if name.is_some() && !self.build.aggregates.is_split(inner) {
                self.build.describe(&Operand::Reg(inner), Part::Item);
            }
            cells.push(inner);
        }
        self.build.aggregates.cells.insert(cell, (shape, cells));
    }

    /// Writes the value of one of several branches. The first decides whether the result is split.
    pub(super) fn put(&mut self, result: Reg, value: Operand, span: Span) -> Result<()> {
        if !self.build.is_reachable() {
            return Ok(());
        }
        let aggregates = &mut self.build.aggregates;
        if !aggregates.is_split(result) && aggregates.unsplit.insert(result) && aggregates.is_spread(&value) {
            self.split(result, &value, None);
        }
        self.write(result, value, span)
    }

    /// Writes to a register that may be split.
    pub(super) fn write(&mut self, cell: Reg, value: Operand, span: Span) -> Result<()> {
        let Some((shape, cells)) = self.build.aggregates.cells.get(&cell).cloned() else {
            self.build.assign(cell, value, span);
            return Ok(());
        };
        match self.build.aggregates.parts(&value) {
            Some((own, items)) if own == shape && items.len() == cells.len() => {
                cells.into_iter().zip(items).try_for_each(|(cell, item)| self.write(cell, item, span))
            }
            _ => {
                self.splitting.whole.insert(self.owner(cell));
                Err(Diagnostic::error("this value has another shape").at(span))
            }
        }
    }

    /// Whether some of these nodes name a split variable, or a value that was read from one.
    pub(super) fn mentions_spread(&self, nodes: impl IntoIterator<Item = super::Node<'a>>) -> bool {
        let (aggregates, mut found) = (&self.build.aggregates, false);
        for node in nodes {
            node.walk(&mut |node| {
                found |= match super::mentioned(node).and_then(|name| self.frame.scope.get(&name.text)) {
                    Some(Meaning::Variable { reg, .. }) => aggregates.is_split(*reg),
                    Some(Meaning::Fixed(value)) => self.splitting.records && aggregates.is_spread(value),
                    _ => false,
                }
            });
        }
        found
    }
}
