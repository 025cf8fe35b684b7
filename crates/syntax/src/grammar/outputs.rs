//! Outputs and their names.

use std::mem::{replace, take};

use oddsmith_core::{Diagnostic, Result};

use super::flow;
use super::lexer::{TokenKind, unescaped};
use super::parser::Parser;
use super::tree::{NamePart, Output, Statement, StatementKind};
use super::walk::Node;

impl Parser<'_> {
    pub fn output(&mut self) -> Result<StatementKind> {
        let named = matches!(self.token.kind, TokenKind::Text(_)) && self.peek()? == TokenKind::Symbol(":");
        let written = if named { Some(self.output_name()?) } else { None };
        let start = self.token.start;
        let value = self.expression()?;
        let given = if self.continues() && self.eat("given")? { Some(self.expression()?) } else { None };
        if self.continues() && self.at(":") {
            return Err(self
                .unexpected("the end of the statement")
                .hint("a name stands in quotes: `output \"name\": 3d6`"));
        }
        let name = written.unwrap_or_else(|| self.default_name(start, self.taken));
        Ok(StatementKind::Output(Output { name, value, given }))
    }

    /// The program's last statement, made an output if it is a bare value.
    pub fn as_result(&self, last: Statement, (start, end): (usize, usize)) -> Statement {
        let kind = match last.kind {
            StatementKind::Expr(value)
                if flow::missing_value(&value, &|_| true).is_none() && !Node::Expr(&value).has_output() =>
            {
                StatementKind::Output(Output { name: self.default_name(start, end), value, given: None })
            }
            other => other,
        };
        Statement { kind, span: last.span }
    }

    /// The source text, on one line.
    fn default_name(&self, start: usize, end: usize) -> Vec<NamePart> {
        let lines: Vec<_> = self.letters.written(start, end).lines().map(str::trim).collect();
        vec![NamePart::Text(lines.join(" "))]
    }

    /// Takes the text that is next, and the `:` after it.
    fn output_name(&mut self) -> Result<Vec<NamePart>> {
        let (mut at, close) = (self.token.start + 1, self.token.end - 1);
        let outer = replace(&mut self.letters.end, close);
        let (mut parts, mut text) = (Vec::new(), String::new());
        loop {
            let brace = self.letters.skip(at, |letter| letter != '{' && letter != '}');
            text += &unescaped(self.letters.written(at, brace));
            let Some(letter) = self.letters.get(brace) else { break };
            if self.letters.get(brace + 1) == Some(letter) {
                text.push(letter);
                at = brace + 2;
                continue;
            }
            let value = match letter {
                '{' => self.inside(brace, "}", false, Self::expression),
                _ => Err(Diagnostic::error("this `}` closes nothing").at(self.span(brace, brace + 1))),
            };
            let hint = "in a name, `{n}` stands for the value of `n`; for the braces themselves, write `{{` and `}}`";
            parts
                .extend([NamePart::Text(take(&mut text)), NamePart::Value(value.map_err(|e| e.hint(hint))?)]);
            at = self.token.end;
        }
        parts.push(NamePart::Text(text));
        parts.retain(|part| !matches!(part, NamePart::Text(text) if text.is_empty()));
        self.letters.end = outer;
        self.seek(close + 1)?;
        self.expect(":")?;
        Ok(parts)
    }
}
