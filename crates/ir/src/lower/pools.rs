//! Pools, and the loops that walk their faces.

use oddsmith_core::notation::Comparison;
use oddsmith_core::{Result, Span, Value};

use super::loops::Pass;
use super::{Lowering, Meaning, mentioned, passed};
use crate::code::{Ask, Op, Operand, Part, Reg, Roll, RollKind};
use oddsmith_syntax::tree::{Binding, Expr, ExprKind, Name, Statement, StatementKind};
use oddsmith_syntax::walk::Node;

pub(super) fn uses(name: &Name, node: Node) -> usize {
    let mut uses = 0;
    node.walk(&mut |node| uses += usize::from(mentioned(node).is_some_and(|used| used.text == name.text)));
    uses
}

impl<'a> Lowering<'a> {
    /// The arguments of `written`, if it calls the built-in function `name`.
    pub(super) fn builtin_call(&self, written: &'a Expr, name: &str) -> Option<&'a [Expr]> {
        match &written.kind {
            ExprKind::Call(called, arguments)
                if called.text == name && self.functions.get(name).is_none() =>
            {
                Some(arguments)
            }
            _ => None,
        }
    }

    /// Whether `written` is a pool or a hand that is not rolled yet, and can be described to the engine.
    fn is_pool(&mut self, written: &'a Expr) -> bool {
        match (&written.kind, self.builtin_call(written, "pool")) {
            (ExprKind::Name(name), _) => matches!(self.frame.scope.get(&name.text), Some(Meaning::Pool(_))),
            (_, Some([_, die])) => self.functions.of_nodes([Node::Expr(die)]).stands_alone(),
            _ => self.builtin_call(written, "draw").is_some(),
        }
    }

    /// The description of `written`, if it [is a pool](Self::is_pool), with arguments that cannot change.
    pub(super) fn pool_of(&mut self, written: &'a Expr) -> Result<Option<Roll>> {
        match &written.kind {
            _ if !self.is_pool(written) => Ok(None),
            ExprKind::Call(name, arguments) => {
                self.described(&name.text, &arguments[0], &arguments[1], written.span).map(Some)
            }
            ExprKind::Name(name) => Ok(match self.frame.scope.get(&name.text) {
                Some(Meaning::Pool(pool)) => Some(pool.clone()),
                _ => None,
            }),
            _ => Ok(None),
        }
    }

    fn described(&mut self, name: &str, first: &'a Expr, second: &'a Expr, span: Span) -> Result<Roll> {
        if name == "draw" {
            let args = self.values([first, second])?.into_iter().rev().collect();
            return Ok(self.whole_pool(args, Vec::new(), span));
        }
        let size = self.value(first)?;
        let die = self.die(second)?;
        Ok(self.whole_pool(vec![size], vec![die], span))
    }

    pub(super) fn whole_pool(&mut self, args: Vec<Operand>, parts: Vec<Roll>, span: Span) -> Roll {
        let mut pool = Roll { parts, ..Roll::new(RollKind::Pool(Ask::List), args, span) };
        for arg in pool.args.iter_mut().chain(pool.parts.iter_mut().flat_map(|die| &mut die.args)) {
            *arg = self.snapshot(arg.clone(), span);
        }
        pool
    }

    /// An expression that is evaluated for each die of a pool.
    pub(super) fn die(&mut self, written: &'a Expr) -> Result<Roll> {
        let effects = self.functions.of_nodes([Node::Expr(written)]);
        if let (ExprKind::Dice(dice), 1) = (&written.kind, effects.rolls) {
            return self.dice(dice, written.span);
        }
        let captured = self.captured([Node::Expr(written)])?;
        let routine = self.apart(effects.rolls > 0, written.span, |this| {
            this.receive(&captured, |_| false);
            this.value(written)
        })?;
        Ok(Roll::new(RollKind::Call(routine), passed(&captured), written.span))
    }

    pub(super) fn pool(
        &mut self,
        name: &str,
        first: &'a Expr,
        second: &'a Expr,
        span: Span,
    ) -> Result<Operand> {
        if name == "draw" || self.functions.of_nodes([Node::Expr(second)]).stands_alone() {
            let pool = self.described(name, first, second, span)?;
            return Ok(self.build.roll(pool));
        }
        // Each die runs in turn, and the list is kept sorted so that equal hands merge.
        let size = self.value(first)?;
        let size = self.compute(Op::AsPasses, vec![size], first.span)?;
        let hand = self.build.compute(Op::List, Vec::new(), span);
        self.build.describe(&Operand::Reg(hand), Part::Built);
        self.forget_assigned(Node::Expr(second));
        self.counted(size, span, &mut |this, _, _, _| {
            let die = this.value(second)?;
            let longer = this.appended(hand, die, span)?;
            let sorted = this.compute(Op::Sorted, vec![longer], span)?;
            this.build.assign(hand, sorted, span);
            Ok(())
        })?;
        Ok(Operand::Reg(hand))
    }

    pub(super) fn appended(&mut self, list: Reg, item: Operand, span: Span) -> Result<Operand> {
        let item = self.compute(Op::List, vec![item], span)?;
        self.compute(Op::Add, vec![Operand::Reg(list), item], span)
    }

    /// Whether a loop over `list` is better taken one face at a time.
    pub(super) fn is_walked(&mut self, list: &'a Expr) -> bool {
        let lists = self.builtin_call(list, "faces").unwrap_or(std::slice::from_ref(list));
        !self.chooses && lists.iter().any(|list| self.is_pool(list))
    }

    /// Whether `name`, declared as `value`, is a pool that `later` statements use only to loop over, once.
    pub(super) fn is_walked_once(&mut self, name: &Name, value: &'a Expr, later: &'a [Statement]) -> bool {
        if self.chooses || !self.is_pool(value) {
            return false;
        }
        later.iter().map(|statement| uses(name, Node::Statement(statement))).sum::<usize>() == 1
            && later.iter().any(|statement| self.loops_over(name, Node::Statement(statement)))
    }

    /// Whether a loop in `node`, itself in no loop, runs over `name` or its faces.
    fn loops_over(&self, name: &Name, node: Node<'a>) -> bool {
        let is_name = |list: &Expr| matches!(&list.kind, ExprKind::Name(used) if used.text == name.text);
        let in_faces =
            |list: &'a Expr| self.builtin_call(list, "faces").is_some_and(|lists| lists.iter().any(is_name));
        match node {
            Node::Statement(statement) => match &statement.kind {
                StatementKind::For { list, .. } => return is_name(list) || in_faces(list),
                StatementKind::While { .. }
                | StatementKind::Repeat { .. }
                | StatementKind::Forever { .. }
                | StatementKind::Function(_) => return false,
                _ => {}
            },
            Node::Expr(Expr { kind: ExprKind::Comprehension(each), .. }) => return in_faces(&each.list),
            Node::Expr(value) if self.builtin_call(value, "pool").is_some() => return false,
            Node::Expr(_) => {}
        }
        let mut found = false;
        node.children(&mut |child| found = found || self.loops_over(name, child));
        found
    }

    /// A loop over the faces of some pools, or over the dice of one, that rolls how many dice show each face in turn.
    pub(super) fn walk(
        &mut self,
        binding: &'a Binding,
        list: &'a Expr,
        whole: Node<'a>,
        pass: Pass<'_, 'a, ()>,
    ) -> Result<()> {
        let is_plain_comprehension = std::mem::take(&mut self.walks_plainly);
        let (span, by_face) = (list.span, self.builtin_call(list, "faces"));
        let (mut sources, mut values) = (Vec::new(), Operand::Const(Value::list(Vec::new())?));
        for written in by_face.unwrap_or(std::slice::from_ref(list)) {
            let (source, own) = match self.pool_of(written)? {
                Some(pool) => {
                    let own = self.build.roll(Roll { kind: RollKind::Pool(Ask::Values), ..pool.clone() });
                    let left = self.build.compute(Op::AsNumber, vec![pool.args[0].clone()], written.span);
                    (Ok((pool, left)), own)
                }
                None => {
                    let items = self.value(written)?;
                    let items = self.compute(Op::Sorted, vec![items], written.span)?;
                    (Err(items.clone()), items)
                }
            };
            sources.push(source);
            values = self.compute(Op::Add, vec![values, own], written.span)?;
        }
        let ask = if self.build.may_cycle == 0 && (is_plain_comprehension || self.runs_through(whole, list)) {
            Ask::Weights
        } else {
            Ask::Showing
        };
        let values = self.compute(Op::Unique, vec![values], span)?;
        let count = self.compute(Op::Len, vec![values.clone()], span)?;
        self.forget_assigned(whole);
        self.counted(count, whole.span(), &mut |this, number, next, after| {
            let mut row = vec![this.compute(Op::Index, vec![values.clone(), number], span)?];
            this.build.vouch_for(&row[0]);
            let mut shown = Operand::whole(0);
            for source in &sources {
                let count = match source {
                    Err(items) => this.compute(Op::Count, vec![items.clone(), row[0].clone()], span)?,
                    Ok((pool, left)) => {
                        let mut showing = Roll { kind: RollKind::Pool(ask.clone()), ..pool.clone() };
                        showing.args.extend([row[0].clone(), Operand::Reg(*left)]);
                        let count = this.build.roll(showing);
                        let fewer =
                            this.compute(Op::Subtract, vec![Operand::Reg(*left), count.clone()], span)?;
                        this.build.assign(*left, fewer, span);
                        count
                    }
                };
                shown = this.compute(Op::Max, vec![shown, count.clone()], span)?;
                row.push(count);
            }
            if by_face.is_none() {
                return this.counted(shown, span, &mut |this, _, next, _| {
                    this.bind(binding, row[0].clone(), false)?;
                    pass(this, (), next, after)
                });
            }
            let any = this.compute(Op::Compare(Comparison::Greater), vec![shown, Operand::whole(0)], span)?;
            this.require_value(any, next, span);
            match binding {
                Binding::Each(names, _) if names.len() == row.len() => {
                    names.iter().zip(row).for_each(|(name, item)| this.declare(name, item, false))
                }
                _ => {
                    let row = this.compute(Op::List, row, span)?;
                    this.bind(binding, row, false)?;
                }
            }
            pass(this, (), next, after)
        })
    }

    /// Whether `whole` is a `for` loop that every run finishes, with no rolls but those of its `list`.
    fn runs_through(&mut self, whole: Node<'a>, list: &'a Expr) -> bool {
        let mut leaves = false;
        whole.walk(&mut |node| {
            leaves |= matches!(
                node,
                Node::Statement(Statement { kind: StatementKind::Break | StatementKind::Return(_), .. })
            )
        });
        let (all, own) = (self.functions.of_nodes([whole]), self.functions.of_nodes([Node::Expr(list)]));
        matches!(whole, Node::Statement(_)) && !leaves && !all.entangled && all.rolls == own.rolls
    }
}
