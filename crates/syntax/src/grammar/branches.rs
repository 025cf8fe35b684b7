//! `if` and `match`.

use oddsmith_core::Result;
use oddsmith_core::notation::Comparison;

use super::expressions::Level;
use super::parser::Parser;
use super::tree::{Arm, Block, ExprKind, Pattern};

impl Parser<'_> {
    pub fn conditional(&mut self) -> Result<ExprKind> {
        let mut branches = Vec::new();
        loop {
            self.expect("if")?;
            branches.push((self.nested(Self::expression)?, self.block()?));
            if !self.eat("else")? {
                return Ok(ExprKind::If(branches, None));
            }
            if !self.at("if") {
                return Ok(ExprKind::If(branches, Some(self.block()?)));
            }
        }
    }

    pub fn matching(&mut self) -> Result<ExprKind> {
        self.expect("match")?;
        let subject = self.nested(Self::expression)?;
        if !self.at("{") {
            return Err(self.unexpected("`{`"));
        }
        Ok(ExprKind::Match(Box::new(subject), self.bracketed("}", Self::arms)?))
    }

    fn arms(&mut self) -> Result<Vec<Arm>> {
        let mut arms = Vec::new();
        loop {
            arms.push(self.arm()?);
            if !(self.eat(",")? || self.eat(";")? || self.token.starts_line || self.at_close()) {
                return Err(self.unexpected("a `,` or a line end after the arm"));
            }
            if self.at_close() {
                return Ok(arms);
            }
        }
    }

    fn arm(&mut self) -> Result<Arm> {
        let mut patterns = vec![self.pattern()?];
        while self.eat("|")? {
            patterns.push(self.pattern()?);
        }
        if !self.eat("=>")? {
            let mut error = self.unexpected("`=>`");
            error.hints =
                vec!["arms look like `1 => …`, `2..9 => …`, `10 | 12 => …`, `>= 18 => …` or `_ => …`".into()];
            return Err(error);
        }
        if self.at("{") && !self.at_record() {
            return Ok(Arm { patterns, body: self.block()? });
        }
        let statement = self.statement()?;
        Ok(Arm { patterns, body: Block { span: statement.span, statements: vec![statement] } })
    }

    fn pattern(&mut self) -> Result<Pattern> {
        if self.at_close() {
            return Err(self.unexpected("a pattern"));
        }
        if self.at_word("_") {
            self.advance()?;
            return Ok(Pattern::Any);
        }
        if let Some(comparison) = self.comparison() {
            self.advance()?;
            return Ok(Pattern::Compare(comparison, self.tighter_than(Level::Range)?));
        }
        let first = self.tighter_than(Level::Range)?;
        if !self.eat("..")? {
            return Ok(Pattern::Compare(Comparison::Equal, first));
        }
        if self.at("=>") {
            let mut error = self.unexpected("the end of the range");
            error.hints = vec!["for 10 or more, write `>= 10`".into()];
            return Err(error);
        }
        Ok(Pattern::Between(first, self.tighter_than(Level::Range)?))
    }
}
