//! The parser's state and its small moves. The grammar is in the files beside this one.

use std::mem::replace;

use oddsmith_core::{Diagnostic, MAX_NESTING, Result, Source, Span};

use super::letters::Letters;
use super::lexer::{self, Token, TokenKind};
use super::shapes::Shapes;
use super::tree::{Block, Expr, ExprKind, Name};

/// One file of a program.
pub struct Parsed {
    pub tree: Block,
    /// The path of each import, after so many of the statements.
    pub imports: Vec<(usize, Name)>,
}

/// The spans count from `base`.
pub fn parse_program(text: &str, base: usize, shapes: &mut Shapes) -> Result<Parsed> {
    let parsed = Parser::new(Letters::new(within_limit(text)?, base), None, shapes)
        .and_then(|mut parser| Ok(Parsed { tree: parser.program()?, imports: parser.imports }));
    parsed.map_err(|error| if base == 0 { super::pasted::explained(error, text) } else { error })
}

/// A lone expression. With a `place`, that is the span of every node, so that it can join another text's tree.
pub fn parse_expression(text: &str, place: Option<Span>, shapes: &mut Shapes) -> Result<Expr> {
    let mut parser = Parser::new(Letters::new(within_limit(text)?, 0), place, shapes)?;
    parser.lines_matter = false;
    let value = parser.expression()?;
    if parser.token.kind != TokenKind::End {
        return Err(parser.unexpected("the end of the value"));
    }
    parser.refuse_if_pasted(&value)?;
    Ok(value)
}

fn within_limit(text: &str) -> Result<&str> {
    if text.len() > Source::LONGEST {
        return Err(Diagnostic::limit("the program is larger than 1 MB")
            .hint("state repeated parts once, with a loop or a function"));
    }
    Ok(text)
}

pub(super) struct Parser<'a> {
    pub letters: Letters<'a>,
    /// The next token, not yet taken.
    pub token: Token,
    /// Where the last thing taken ends.
    pub taken: usize,
    /// Whether a line end ends the statement, as it does unless the innermost bracket is `(`, `[` or `d{`.
    pub lines_matter: bool,
    pub depth: usize,
    /// The greatest depth within the operand being read. An index sinks all that stands before it.
    pub deepest: usize,
    /// How many operators wait for their right side. Like brackets, they take stack.
    pub waiting: usize,
    /// The first spelling that other rollers read otherwise. It is refused if the whole text is one bare roll.
    pub doubt: Option<Diagnostic>,
    /// How many faces the ranges in dice have had so far.
    pub ranged_faces: u64,
    pub imports: Vec<(usize, Name)>,
    pub shapes: &'a mut Shapes,
    place: Option<Span>,
}

impl<'a> Parser<'a> {
    fn new(letters: Letters<'a>, place: Option<Span>, shapes: &'a mut Shapes) -> Result<Self> {
        let token = lexer::token(&letters, 0)?;
        Ok(Self {
            letters,
            token,
            taken: 0,
            lines_matter: true,
            depth: 0,
            deepest: 0,
            waiting: 0,
            doubt: None,
            ranged_faces: 0,
            imports: Vec::new(),
            shapes,
            place,
        })
    }

    pub fn span(&self, from: usize, to: usize) -> Span {
        self.place.unwrap_or_else(|| self.letters.span(from, to))
    }

    /// The span from `start` to the end of the last thing taken.
    pub fn since(&self, start: usize) -> Span {
        self.span(start, self.taken)
    }

    /// The span of the next token.
    pub fn here(&self) -> Span {
        self.span(self.token.start, self.token.end)
    }

    pub fn node(&self, kind: ExprKind, start: usize) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    /// Takes everything before position `at`.
    pub fn seek(&mut self, at: usize) -> Result<()> {
        self.token = lexer::token(&self.letters, at)?;
        self.taken = at;
        Ok(())
    }

    pub fn advance(&mut self) -> Result<()> {
        self.seek(self.token.end)
    }

    /// The token after the next.
    pub fn peek(&self) -> Result<TokenKind> {
        Ok(lexer::token(&self.letters, self.token.end)?.kind)
    }

    pub fn at(&self, symbol: &str) -> bool {
        matches!(self.token.kind, TokenKind::Symbol(next) if next == symbol)
    }

    pub fn at_word(&self, word: &str) -> bool {
        matches!(&self.token.kind, TokenKind::Word(next) if next == word)
    }

    /// Whether the next token may go on with what stands before it.
    pub fn continues(&self) -> bool {
        !(self.lines_matter && self.token.starts_line)
    }

    pub fn eat(&mut self, symbol: &str) -> Result<bool> {
        let found = self.at(symbol);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol)? { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    /// A name that is being declared.
    pub fn name(&mut self) -> Result<Name> {
        let TokenKind::Word(text) = &self.token.kind else { return Err(self.not_a_name()) };
        let name = Name { text: text.clone(), span: self.here() };
        self.advance()?;
        Ok(name)
    }

    /// Reads something one level deeper.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        self.reach(self.depth)?;
        let inner = read(self)?;
        self.depth -= 1;
        Ok(inner)
    }

    pub fn reach(&mut self, depth: usize) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_NESTING || self.waiting > 2 * MAX_NESTING {
            return Err(Diagnostic::limit(format!("this is nested more than {MAX_NESTING} deep"))
                .at(self.here())
                .hint("name the inner parts with `let`"));
        }
        Ok(())
    }

    /// Reads what stands between the bracket at position `open` and its `close`, which is left as the next token.
    pub fn inside<T>(
        &mut self,
        open: usize,
        close: &str,
        lines_matter: bool,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = replace(&mut self.lines_matter, lines_matter);
        self.seek(open + 1)?;
        let inner = self.nested(read)?;
        if !self.at(close) {
            return Err(self.unclosed(open, close));
        }
        self.lines_matter = outer;
        Ok(inner)
    }

    /// Takes the next token, which is a bracket, and all up to and with its `close`.
    pub fn bracketed<T>(&mut self, close: &str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let inner = self.inside(self.token.start, close, close == "}", read)?;
        self.advance()?;
        Ok(inner)
    }

    /// Whether the next token is a closing bracket or the end of the text.
    pub fn at_close(&self) -> bool {
        matches!(self.token.kind, TokenKind::Symbol(")" | "]" | "}") | TokenKind::End)
    }

    /// Items up to a closing bracket, with a comma between them and perhaps after the last.
    pub fn separated<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.at_close() {
            items.push(read(self)?);
            if !self.eat(",")? {
                break;
            }
        }
        Ok(items)
    }
}
