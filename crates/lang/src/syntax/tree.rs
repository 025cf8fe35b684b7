//! The syntax tree. Names stay names: each interpreter resolves them itself.

use oddsmith_core::{Span, Value};
use oddsmith_engine::dice::{Comparison, Modifier};

/// A name where it is declared or used.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// Statements in braces, or a whole program. Its value is that of its last statement, if that is an expression.
#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Param {
        name: Name,
        value: Expr,
    },
    /// `let`, or `var` when mutable.
    Let {
        binding: Binding,
        mutable: bool,
        value: Expr,
    },
    /// `name[i][j] += value`. The indices are evaluated first, then the value, and then `name` is read.
    Assign {
        name: Name,
        indices: Vec<Expr>,
        operator: Option<Operator>,
        value: Expr,
    },
    /// `while`, or `loop` when there is no condition.
    While {
        condition: Option<Expr>,
        body: Block,
    },
    For {
        binding: Binding,
        list: Expr,
        body: Block,
    },
    Repeat {
        count: Expr,
        body: Block,
    },
    Forever {
        body: Block,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    Function(Function),
    Observe(Expr),
    /// The parser also turns a bare expression that ends the program into one of these.
    Output(Output),
    Objective {
        maximize: bool,
        value: Expr,
    },
    Expr(Expr),
}

/// What `let` and `for` declare.
#[derive(Clone, Debug)]
pub enum Binding {
    One(Name),
    /// `[a, b]` or `a, b`: the items of a list of just that length.
    Each(Vec<Name>, Span),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Output {
    /// The written name, or else the source text of the value and condition.
    pub name: Vec<NamePart>,
    pub value: Expr,
    /// Evaluated first; the value is evaluated only when it holds.
    pub given: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum NamePart {
    Text(String),
    /// `{n}`, which may depend on no roll.
    Value(Expr),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(Value),
    Name(Name),
    List(Vec<Expr>),
    Comprehension(Box<Comprehension>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Operators of one precedence, applied from the left. Flat, so that a long sum is not deep.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Index(Box<Expr>, Box<Expr>),
    Call(Name, Vec<Expr>),
    Dice(Box<Dice>),
    /// Each `if` and `else if`, then the `else`.
    If(Vec<(Expr, Block)>, Option<Block>),
    Match(Box<Expr>, Vec<Arm>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Or,
    And,
    Compare(Comparison),
    In,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
}

/// `[item for binding in list if filter]`.
#[derive(Clone, Debug)]
pub struct Comprehension {
    pub item: Expr,
    pub binding: Binding,
    pub list: Expr,
    pub filter: Option<Expr>,
}

/// An arm of a `match`. A lone statement is wrapped in a block.
#[derive(Clone, Debug)]
pub struct Arm {
    pub patterns: Vec<Pattern>,
    pub body: Block,
}

/// The expressions in a pattern roll nothing.
#[derive(Clone, Debug)]
pub enum Pattern {
    Any,
    /// `<= 6`; a plain constant is compared for equality.
    Compare(Comparison, Expr),
    /// Any number from the first to the second, both included, whole or not.
    Between(Expr, Expr),
}

/// A dice term. Its parts are evaluated in written order.
#[derive(Clone, Debug)]
pub struct Dice {
    /// The constant 1 when none is written.
    pub count: Expr,
    pub sides: Sides,
    pub modifiers: Vec<Modifier<Expr>>,
}

#[derive(Clone, Debug)]
pub enum Sides {
    /// Faces from 1 up; `d%` is 100.
    Number(Expr),
    /// Each face with its weight, the constant 1 when none is written; `dF` is -1, 0, 1.
    Faces(Vec<(Expr, Expr)>),
}
