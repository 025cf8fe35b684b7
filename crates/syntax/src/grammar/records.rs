//! Records, and what follows a value to take a part of it: a field, an index or a slice.

use std::collections::HashSet;

use oddsmith_core::{Diagnostic, Result, Value};

use super::expressions::Level;
use super::lexer::{self, KEYWORDS, Token, TokenKind};
use super::parser::Parser;
use super::tree::{Expr, ExprKind, Fields, Operator, Slice};

impl Parser<'_> {
    /// Any word may name a field, since nothing else can stand there.
    fn field_name(&self, token: &Token) -> Option<Value> {
        let is_word = match token.kind {
            TokenKind::Symbol(symbol) => KEYWORDS.contains(&symbol),
            ref kind => matches!(kind, TokenKind::Word(_) | TokenKind::Dice),
        };
        is_word.then(|| self.letters.plain(token.start, token.end).as_str().into())
    }

    /// Whether the next token is a `{` that starts a record, and not a block.
    pub fn at_record(&self) -> bool {
        let after = |token: &Token| lexer::token(&self.letters, token.end).ok();
        let name = self.at("{").then(|| after(&self.token)).flatten();
        let colon = name.filter(|name| self.field_name(name).is_some()).and_then(|name| after(&name));
        colon.is_some_and(|colon| colon.kind == TokenKind::Symbol(":"))
    }

    /// The fields up to the `}`, with a comma or a line end between them.
    pub fn record(&mut self) -> Result<ExprKind> {
        let (mut names, mut values, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        while !self.at_close() {
            let name = self.field_name(&self.token).ok_or_else(|| self.unexpected("the name of a field"))?;
            if !seen.insert(name.clone()) {
                let error = Diagnostic::error(format!("this record has two fields named `{}`", name.plain()));
                return Err(error.at(self.here()).label("this is the second").hint("remove one of them"));
            }
            self.advance()?;
            self.expect(":")?;
            names.push(name);
            values.push(self.expression()?);
            if !self.eat(",")? && !self.token.starts_line {
                break;
            }
        }
        let (names, positions) = self.shapes.order(&names)?;
        Ok(ExprKind::Record(Box::new(Fields { names, values: positions.into_iter().zip(values).collect() })))
    }

    /// Takes the `.` that is next, and the name after it.
    pub fn field(&mut self, record: Expr) -> Result<ExprKind> {
        let token = lexer::token(&self.letters, self.token.end)?;
        let is_called = self.letters.has(token.end, "(");
        let name = self.field_name(&token).filter(|_| token.start == self.token.end && !is_called);
        let kind = ExprKind::Constant(name.ok_or_else(|| self.unexpected("an operator"))?);
        self.seek(token.end)?;
        Ok(ExprKind::Index(Box::new(record), Box::new(self.node(kind, token.start))))
    }

    /// What stands between the brackets after `list`.
    pub fn index_or_slice(&mut self, list: Expr) -> Result<ExprKind> {
        let (start, mut first) = (self.token.start, None);
        if !self.at("..") {
            let index = self.expression()?;
            match index.kind {
                ExprKind::Chain(first, mut rest) if rest[0].0 == Operator::Range => {
                    return Ok(slice(list, [*first, rest.remove(0).1]));
                }
                _ if self.at("..") => first = Some(index),
                _ => return Ok(ExprKind::Index(Box::new(list), Box::new(index))),
            }
        }
        let first = first.unwrap_or_else(|| self.whole(0, start, start));
        self.advance()?;
        let last = if self.at("]") {
            self.whole(-1, self.taken, self.taken)
        } else {
            self.tighter_than(Level::Range)?
        };
        Ok(slice(list, [first, last]))
    }
}

fn slice(list: Expr, ends: [Expr; 2]) -> ExprKind {
    let from_end = ends.each_ref().map(|end| match &end.kind {
        ExprKind::Constant(Value::Number(number)) => number.is_negative(),
        kind => matches!(kind, ExprKind::Negate(_)),
    });
    ExprKind::Slice(Box::new(Slice { list, ends, from_end }))
}
