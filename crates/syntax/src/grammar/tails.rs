//! Tail calls modulo addition: the recursion that is a loop with a running total.

use std::collections::{HashMap, HashSet};
use std::ptr::from_ref;

use super::flow::branches;
use super::tree::{Binding, Block, Expr, ExprKind, Function, Name, Operator, Statement, StatementKind};
use super::walk::Node;

/// How some functions that call each other come to their next call.
#[derive(Default)]
pub struct Tails<'a> {
    /// The sums that hold such a call, each with the position of that term.
    pub sums: HashMap<*const Expr, usize>,
    /// Each use of a name whose `let` holds such a call, with its value. That is worked out where it is used.
    pub moved: HashMap<*const Expr, &'a Expr>,
    /// Those `let`s, and the assignments after which the variable is the result.
    pub statements: HashSet<*const Statement>,
    /// Whether anything is added to a call.
    pub adds: bool,
}

/// `None` unless each call among `members` is the last thing that its function does, but for adding to its value.
///
/// A term that follows the call is worked out before it. With choices it must then roll nothing, or they would see it.
pub fn tails<'a>(members: &[&'a Function], chooses: bool) -> Option<Tails<'a>> {
    let names = members.iter().map(|member| member.name.text.as_str()).collect();
    let (mut search, mut calls) = (Search { names, chooses, found: 0, tails: Tails::default() }, 0);
    for member in members {
        search.block(&member.body);
        member.body.walk(&mut |node| match node {
            Node::Statement(Statement { kind: StatementKind::Return(Some(value)), .. }) => {
                search.result(value)
            }
            node => calls += usize::from(search.is_call(node)),
        });
    }
    (search.found == calls).then_some(search.tails)
}

struct Search<'a> {
    names: HashSet<&'a str>,
    chooses: bool,
    /// How many calls are in tail position.
    found: usize,
    tails: Tails<'a>,
}

fn count(value: &Expr, test: impl Fn(Node) -> bool) -> usize {
    let mut count = 0;
    value.walk(&mut |node| count += usize::from(test(node)));
    count
}

fn is_name(node: Node, name: &Name) -> bool {
    matches!(node, Node::Expr(Expr { kind: ExprKind::Name(own), .. }) if own.text == name.text)
}

/// Whether it neither jumps nor assigns, so that its parts may be worked out in any order.
fn is_pure(value: &Expr) -> bool {
    use StatementKind::{Assign, Break, Continue, Return};
    let acts = |node: Node| {
        matches!(node, Node::Statement(Statement { kind: Assign { .. } | Break | Continue | Return(_), .. }))
    };
    count(value, acts) == 0
}

/// The terms of a sum, each with whether it is added. Anything else is its own one term.
pub fn terms(value: &Expr) -> Vec<(bool, &Expr)> {
    match &value.kind {
        ExprKind::Chain(first, rest) if matches!(rest[0].0, Operator::Add | Operator::Subtract) => {
            let rest = rest.iter().map(|(operator, term)| (*operator == Operator::Add, term));
            [(true, &**first)].into_iter().chain(rest).collect()
        }
        _ => vec![(true, value)],
    }
}

impl<'a> Search<'a> {
    fn is_call(&self, node: Node) -> bool {
        matches!(node, Node::Expr(Expr { kind: ExprKind::Call(name, _), .. }) if self.names.contains(name.text.as_str()))
    }

    fn recurs(&self, value: &Expr) -> bool {
        self.tails.moved.contains_key(&from_ref(value)) || count(value, |node| self.is_call(node)) > 0
    }

    fn may_move(&self, terms: &[(bool, &Expr)]) -> bool {
        !self.chooses
            || terms.iter().all(|(_, term)| matches!(term.kind, ExprKind::Constant(_) | ExprKind::Name(_)))
    }

    /// Looks into an expression whose value is the function's.
    fn result(&mut self, value: &'a Expr) {
        match &value.kind {
            ExprKind::Call(..) => self.found += usize::from(self.is_call(Node::Expr(value))),
            ExprKind::Name(_) if let Some(&moved) = self.tails.moved.get(&from_ref(value)) => {
                self.result(moved)
            }
            ExprKind::Chain(_, rest) if let Some((Operator::And | Operator::Or, last)) = rest.last() => {
                self.result(last)
            }
            ExprKind::Chain(..) => {
                let terms = terms(value);
                if let Some(at) = terms.iter().position(|&(is_added, term)| is_added && self.recurs(term))
                    && terms.len() > 1
                    && is_pure(value)
                    && self.may_move(&terms[at + 1..])
                {
                    self.tails.sums.insert(value, at);
                    self.tails.adds = true;
                    self.result(terms[at].1);
                }
            }
            _ => branches(value).for_each(|body| self.block(body)),
        }
    }

    fn block(&mut self, block: &'a Block) {
        let Some((last, earlier)) = block.statements.split_last() else { return };
        let (StatementKind::Expr(value) | StatementKind::Return(Some(value))) = &last.kind else { return };
        match (earlier.last(), &value.kind) {
            (Some(before @ Statement { kind: StatementKind::Let { binding, value: own, .. }, .. }), _) => {
                let terms = terms(value);
                if let Binding::One(name) = binding
                    && let Some(&(_, used)) = terms.iter().find(|(_, term)| is_name(Node::Expr(term), name))
                    && count(value, |node| is_name(node, name)) == 1
                    && self.recurs(own)
                    && is_pure(own)
                    && self.may_move(&terms)
                {
                    self.tails.moved.insert(used, own);
                    self.tails.statements.insert(before);
                }
            }
            (Some(before), ExprKind::Name(total)) => self.last_change(before, total),
            _ => {}
        }
        if matches!(last.kind, StatementKind::Expr(_)) {
            self.result(value);
        }
    }

    /// Looks into the last statement before `total` is the result.
    fn last_change(&mut self, statement: &'a Statement, total: &Name) {
        let hides = |statement: &Statement| matches!(&statement.kind, StatementKind::Let { binding, .. } if binding.names().iter().any(|own| own.text == total.text));
        match &statement.kind {
            StatementKind::Assign {
                name,
                indices,
                operator: operator @ (None | Some(Operator::Add)),
                value,
            } if name.text == total.text && indices.is_empty() && self.recurs(value) && is_pure(value) => {
                self.tails.statements.insert(statement);
                self.tails.adds |= operator.is_some();
                self.result(value);
            }
            StatementKind::Expr(value) => {
                let bodies = branches(value).filter(|body| !body.statements.iter().any(hides));
                bodies
                    .filter_map(|body| body.statements.last())
                    .for_each(|last| self.last_change(last, total));
            }
            _ => {}
        }
    }
}
