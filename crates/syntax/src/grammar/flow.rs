//! Which blocks have a value, which never reach their end, and which calls they surely make.

use oddsmith_core::{Span, Value};

use super::tree::{Block, Expr, ExprKind, Name, Operator, Statement, StatementKind};
use super::walk::Node;

/// Why something has no value.
#[derive(Clone, Copy)]
pub enum Gap<'a> {
    /// An `if` without `else`.
    NoElse(Span),
    EmptyBlock(Span),
    /// The statement that ends a block.
    Statement(&'a Statement),
    /// The call of a function that has none.
    Call(&'a Name),
}

/// The first way for an expression to end without a value. `returns` tells which functions have one.
pub fn missing_value<'a>(value: &'a Expr, returns: &dyn Fn(&str) -> bool) -> Option<Gap<'a>> {
    match &value.kind {
        ExprKind::If(_, None) => Some(Gap::NoElse(value.span)),
        ExprKind::Call(name, _) if !returns(&name.text) => Some(Gap::Call(name)),
        _ => branches(value).find_map(|body| missing_block_value(body, returns)),
    }
}

/// As [`missing_value`]. A block that never reaches its end needs no value.
pub fn missing_block_value<'a>(block: &'a Block, returns: &dyn Fn(&str) -> bool) -> Option<Gap<'a>> {
    let gap = match block.statements.last() {
        None => Gap::EmptyBlock(block.span),
        Some(Statement { kind: StatementKind::Expr(value), .. }) => missing_value(value, returns)?,
        Some(last) => Gap::Statement(last),
    };
    (!leaves(block)).then_some(gap)
}

/// The blocks of an `if` or a `match`.
pub fn branches(value: &Expr) -> impl Iterator<Item = &Block> {
    let (tested, otherwise, arms) = match &value.kind {
        ExprKind::If(tested, otherwise) => (&tested[..], otherwise.as_ref(), &[][..]),
        ExprKind::Match(_, arms) => (&[][..], None, &arms[..]),
        _ => (&[][..], None, &[][..]),
    };
    tested.iter().map(|(_, body)| body).chain(otherwise).chain(arms.iter().map(|arm| &arm.body))
}

/// Whether no run reaches the end of the block.
fn leaves(block: &Block) -> bool {
    block.statements.iter().any(|statement| match &statement.kind {
        StatementKind::Break | StatementKind::Continue | StatementKind::Return(_) => true,
        StatementKind::While { condition, body } => {
            let always = |test: &Expr| matches!(test.kind, ExprKind::Constant(Value::Bool(true)));
            condition.as_ref().is_none_or(always)
                && !body.statements.iter().any(|inner| breaks(Node::Statement(inner)))
        }
        StatementKind::Expr(value) => {
            matches!(value.kind, ExprKind::If(_, Some(_)) | ExprKind::Match(..))
                && branches(value).all(leaves)
        }
        _ => false,
    })
}

/// Whether this holds a `break` of the loop around it.
fn breaks(node: Node) -> bool {
    if let Node::Statement(statement) = node {
        match &statement.kind {
            StatementKind::Break => return true,
            StatementKind::While { .. } | StatementKind::Forever { .. } => return false,
            StatementKind::For { list: head, .. } | StatementKind::Repeat { count: head, .. } => {
                return breaks(Node::Expr(head));
            }
            _ => {}
        }
    }
    let mut found = false;
    node.children(&mut |child| found = found || breaks(child));
    found
}

/// A call that every run of these nodes comes to, of a function that `is_wanted`.
pub fn certain_call<'a>(nodes: Vec<Node<'a>>, is_wanted: &dyn Fn(&str) -> bool) -> Option<&'a Name> {
    let within = |node| match node {
        Node::Statement(Statement {
            kind:
                StatementKind::Let { value, .. }
                | StatementKind::Assign { value, .. }
                | StatementKind::Return(Some(value))
                | StatementKind::Expr(value),
            ..
        }) => certain_call(vec![Node::Expr(value)], is_wanted),
        Node::Expr(value) => match &value.kind {
            ExprKind::Call(name, _) if !jumps(node) => is_wanted(&name.text).then_some(name),
            ExprKind::Chain(first, rest) if !matches!(rest[0].0, Operator::And | Operator::Or) => {
                let terms = [&**first].into_iter().chain(rest.iter().map(|(_, term)| term));
                certain_call(terms.map(Node::Expr).collect(), is_wanted)
            }
            ExprKind::If(_, Some(_)) | ExprKind::Match(..) => {
                let body = |body: &'a Block| {
                    certain_call(body.statements.iter().map(Node::Statement).collect(), is_wanted)
                };
                branches(value).map(body).reduce(Option::and).flatten()
            }
            _ => None,
        },
        Node::Statement(_) => None,
    };
    // The search ends at the first node that makes such a call, or that may jump past the others.
    nodes.into_iter().find_map(|node| within(node).map(Some).or(jumps(node).then_some(None)))?
}

/// Whether the node holds a `break`, a `continue` or a `return`.
pub fn jumps(node: Node) -> bool {
    use StatementKind::{Break, Continue, Return};
    let mut found = matches!(node, Node::Statement(Statement { kind: Break | Continue | Return(_), .. }));
    node.children(&mut |child| found = found || jumps(child));
    found
}
