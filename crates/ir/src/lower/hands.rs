//! What a comprehension asks of a hand from outside it. Worked out before it, that becomes a question about the pool.

use oddsmith_core::{Result, Span, Value};

use super::pools::uses;
use super::{Lowering, Meaning, mentioned};
use crate::code::{Op, Operand, Reg};
use oddsmith_syntax::builtins::is_figure;
use oddsmith_syntax::tree::{Binding, Comprehension, Expr, ExprKind, Operator};
use oddsmith_syntax::walk::Node;

/// Expressions that stand for an item of a pair, each with its position there.
type Sides<'a> = Vec<(&'a Expr, i64)>;

/// The expressions in a body that `wanted` picks, but for those in a block, where names may mean something else.
fn find<'a>(written: &'a Expr, wanted: &mut impl FnMut(&'a Expr) -> bool, found: &mut Vec<&'a Expr>) {
    if wanted(written) {
        return found.push(written);
    }
    match &written.kind {
        ExprKind::Comprehension(_) | ExprKind::Match(..) => {}
        // Its argument is a routine of its own, with registers of its own.
        ExprKind::Call(name, _) if is_figure(&name.text) => {}
        ExprKind::If(branches, _) => {
            branches.iter().for_each(|(condition, _)| find(condition, wanted, found))
        }
        _ => Node::Expr(written).children(&mut |child| {
            if let Node::Expr(child) = child {
                find(child, wanted, found);
            }
        }),
    }
}

fn in_body<'a>(each: &'a Comprehension, mut wanted: impl FnMut(&'a Expr) -> bool) -> Vec<&'a Expr> {
    let mut found = Vec::new();
    [&each.item].into_iter().chain(&each.filter).for_each(|part| find(part, &mut wanted, &mut found));
    found
}

impl<'a> Lowering<'a> {
    /// The operand and least length of a name that stands for a hand, or for a list that is made from one.
    fn hand(&self, written: &Expr, each: &Comprehension) -> Option<(Operand, u64)> {
        let ExprKind::Name(name) = &written.kind else { return None };
        let Some(Meaning::Fixed(operand)) = self.frame.scope.get(&name.text) else { return None };
        let is_hidden = each.binding.names().iter().any(|own| own.text == name.text);
        Some((operand.clone(), *self.build.hands.get(&operand.reg()?).filter(|_| !is_hidden)?))
    }

    /// The parts of a comprehension's body that are the same for every item, ask about a hand and cannot fault.
    pub(super) fn hoistable(&self, each: &'a Comprehension) -> Vec<&'a Expr> {
        let is_constant = |item: &Expr| matches!(item.kind, ExprKind::Constant(_));
        let least = |list: &Expr| match &list.kind {
            ExprKind::Chain(first, rest)
                if let [(Operator::Add, Expr { kind: ExprKind::List(items), .. })] = &rest[..] =>
            {
                self.hand(first, each)
                    .filter(|_| items.iter().all(is_constant))
                    .map(|(_, least)| least + items.len() as u64)
            }
            _ => self.hand(list, each).map(|(_, least)| least),
        };
        in_body(each, |written| {
            match &written.kind {
            ExprKind::Index(list, index) if let ExprKind::Constant(index) = &index.kind => {
                let index = index.as_number().and_then(|index| index.to_i64());
                index.zip(least(list)).is_some_and(|(index, least)| (-(least as i64)..least as i64).contains(&index))
            }
            _ => [("len", 0), ("largest_set", 0), ("max", 1), ("min", 1)].into_iter().any(|(name, needed)| {
                matches!(self.builtin_call(written, name), Some([list]) if least(list) >= Some(needed))
            }),
        }
        })
    }

    /// For `[… a[i] … b[i] … for i in 0..n]` on two hands that are long enough, where `i` does nothing else: the list
    /// of their pairs, and each of those expressions with its side.
    pub(super) fn paired(&mut self, each: &'a Comprehension) -> Result<Option<(Operand, Sides<'a>)>> {
        let (Binding::One(name), ExprKind::Chain(first, rest)) = (&each.binding, &each.list.kind) else {
            return Ok(None);
        };
        let [(Operator::Range, last)] = &rest[..] else { return Ok(None) };
        let is_index = |node: Node| mentioned(node).is_some_and(|used| used.text == name.text);
        let side_of = |written: &Expr| match &written.kind {
            ExprKind::Index(list, index) if is_index(Node::Expr(index)) => self.hand(list, each),
            _ => None,
        };
        let items = in_body(each, |written| side_of(written).is_some());
        let (mut sides, mut uses) = (Vec::new(), 0);
        [&each.item]
            .into_iter()
            .chain(&each.filter)
            .for_each(|part| part.walk(&mut |node| uses += usize::from(is_index(node))));
        let mut numbered = Vec::new();
        for (item, side) in items.iter().filter_map(|item| Some((*item, side_of(item)?))) {
            sides.extend((!sides.contains(&side)).then(|| side.clone()));
            numbered.push((item, i64::from(sides[0] != side)));
        }
        let ([(a, a_least), (b, b_least)], true) = (&sides[..], uses == items.len()) else { return Ok(None) };
        if !self.functions.of_nodes([Node::Expr(&each.list)]).is_plain() {
            return Ok(None);
        }
        let [first, last] =
            [self.value(first)?, self.value(last)?].map(|end| end.number().and_then(|end| end.to_i64()));
        let (Some(0), Some(last @ 0..)) = (first, last.filter(|&last| (last as u64) < *a_least.min(b_least)))
        else {
            return Ok(None);
        };
        let pairs =
            self.compute(Op::Pairs, vec![a.clone(), b.clone(), Operand::whole(last + 1)], each.list.span)?;
        Ok(Some((pairs, numbered)))
    }

    /// A comprehension that looks up a few known places of a hand, written out so that each is a question about it.
    pub(super) fn at_known_places(&mut self, each: &'a Comprehension, span: Span) -> Result<Option<Operand>> {
        const MOST_PLACES: usize = 16;
        let is_place = |written: &Expr| match &written.kind {
            ExprKind::Index(list, index) => {
                self.hand(list, each).is_some()
                    && each.binding.names().iter().any(|name| uses(name, Node::Expr(index)) > 0)
            }
            _ => false,
        };
        if self.chooses
            || !each.keeps_all()
            || in_body(each, is_place).is_empty()
            || !self.functions.of_nodes([Node::Expr(&each.list)]).is_plain()
        {
            return Ok(None);
        }
        let Operand::Const(Value::List(places)) = self.value(&each.list)? else { return Ok(None) };
        if !(1..=MOST_PLACES).contains(&places.len()) {
            return Ok(None);
        }
        let mut items = Vec::new();
        for place in places.iter() {
            let item = self.scoped(|this| {
                this.bind(&each.binding, Operand::Const(place.clone()), false)?;
                this.value(&each.item)
            })?;
            items.push(self.snapshot(item, span));
        }
        self.spread(Op::List, items, (None, true), span).map(Some)
    }

    /// Records that a list which `op` makes of a hand is one too.
    pub(super) fn note_hand(&mut self, op: &Op, args: &[Operand], made: Reg) {
        let least = |at: usize| args.get(at)?.reg().and_then(|reg| self.build.hands.get(&reg).copied());
        let least = match (op, least(0)) {
            (Op::Sorted, least) => least,
            (Op::Unique, least) => least.map(|least| least.min(1)),
            (Op::Without | Op::Slice(_), least) => least.map(|_| 0),
            (Op::Add, first) => first.map(|first| first + least(1).unwrap_or(0)),
            (Op::Highest | Op::Lowest, Some(least)) => Some(least.min(args[1].count())),
            _ => None,
        };
        self.build.hands.extend(least.map(|least| (made, least)));
    }
}
