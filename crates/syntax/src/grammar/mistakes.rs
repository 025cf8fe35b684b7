//! Syntax errors, with a guess at what was meant: mostly a habit from another language.

use oddsmith_core::{Diagnostic, nearest};

use super::lexer::{KEYWORDS, TokenKind};
use super::parser::Parser;
use super::tree::{ExprKind, Statement, StatementKind};

const MODULO: &str = "for a remainder, write `a mod b`; `%` only makes a percentage (`55%`) or the die `d%`";
const COMMENT: &str = "a comment starts with `#`; `//` divides and rounds down";

impl Parser<'_> {
    /// The error for a next token that is not `wanted`.
    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = match &self.token.kind {
            TokenKind::End => "the end of the text".to_string(),
            TokenKind::Stray(letter) if letter.is_control() => {
                format!("the character U+{:04X}", *letter as u32)
            }
            _ => format!("`{}`", self.quote(self.token.start, self.token.end)),
        };
        let error = Diagnostic::error(format!("expected {wanted}, found {found}"));
        let error = if self.token.kind == TokenKind::End {
            // The end may be lines further on, and there is nothing there to underline.
            let last = self.span(self.taken.saturating_sub(1), self.taken);
            error.at(last).label(format!("expected {wanted} after this"))
        } else {
            error.at(self.here()).label(format!("expected {wanted}"))
        };
        match self.habit() {
            Some(hint) => error.hint(hint),
            None => error,
        }
    }

    /// A piece of the text, cut short for a message.
    pub fn quote(&self, from: usize, to: usize) -> String {
        const LONGEST: usize = 60;
        let written = self.letters.written(from, to.min(from + LONGEST));
        format!("{written}{}", if to > from + LONGEST { "…" } else { "" })
    }

    fn habit(&self) -> Option<&'static str> {
        let before = |symbol| self.taken > 0 && self.letters.has(self.taken - 1, symbol);
        let line_start = (0..self.token.start).rfind(|&at| self.letters.has(at, "\n")).unwrap_or(0);
        Some(match &self.token.kind {
            TokenKind::Symbol("//" | "/*") => COMMENT,
            _ if self.letters.plain(line_start, self.token.start).contains(" // ")
                && matches!(
                    self.token.kind,
                    TokenKind::Word(_) | TokenKind::Symbol("if" | "for" | "not")
                ) =>
            {
                COMMENT
            }
            TokenKind::Stray('%') => MODULO,
            TokenKind::Number(_) | TokenKind::Word(_) | TokenKind::Symbol("(")
                if before("%") && self.continues() =>
            {
                MODULO
            }
            TokenKind::Symbol("&&") | TokenKind::Stray('&') => "write `and`",
            TokenKind::Symbol("||" | "|") => "write `or`",
            TokenKind::Stray('!') => {
                "to negate, write `not x`; to explode dice, put `!` directly after them: `d6!`"
            }
            TokenKind::Symbol("=" | "===") => "to compare, write `==`",
            TokenKind::Symbol("<>") => "\"not equal\" is `!=`",
            TokenKind::Symbol("=<") => "\"at most\" is `<=`",
            TokenKind::Symbol("=>") => {
                "\"at least\" is `>=`; `=>` follows a pattern in a `match`; to filter a list, write `[x for x in xs if x > 3]`"
            }
            TokenKind::Symbol("->") => "an arm of a `match` is written `1 => value`",
            TokenKind::Symbol(":=") => "declare a name with `let x = 1` or `var x = 1`",
            TokenKind::Symbol("**") => "a power is written `2^3`",
            TokenKind::Symbol("++") => "to add one, write `x += 1`",
            TokenKind::Symbol("/=") => "write `x = x / 2`",
            TokenKind::Symbol("..." | "..=") => "a range is written `1..6`, and includes both ends",
            TokenKind::Symbol("not") if self.peek() == Ok(TokenKind::Symbol("in")) => "write `not (x in xs)`",
            TokenKind::Symbol("not") if self.continues() => "put it in brackets: `(not x)`",
            TokenKind::Symbol("else") => {
                "`else` follows the `}` of an `if`; the last arm of a `match` is `_ => …`"
            }
            TokenKind::Symbol("{") => {
                "a list is written `[1, 2]`, a die with those faces `d{1, 2}`, and a record `{hp: 11, ac: 16}`"
            }
            TokenKind::Symbol(":") if !self.lines_matter => {
                "a part of a list is written `xs[1..3]`, with both ends"
            }
            TokenKind::Symbol("..") => {
                "a range has two ends, as in `1..6`; only a slice may leave one out: `xs[2..]`"
            }
            TokenKind::Symbol(",") if self.letters.is_digit(self.token.end) => {
                "a decimal has a point (`0.55`), and a list has brackets (`[0, 55]`)"
            }
            TokenKind::Symbol("+" | "*" | "/" | "and" | "or") if self.token.starts_line => {
                "to go on over two lines, end the first with the operator"
            }
            TokenKind::Stray('\'' | '`') => "text stands in double quotes: `\"hit\"`",
            TokenKind::Stray('?') => "write `if condition { a } else { b }`",
            TokenKind::Stray('.') => "values have no methods: write `len(xs)`; a field is written `hero.hp`",
            TokenKind::Word(word) => match word.as_str() {
                "elif" | "elsif" | "elseif" => "write `else if`",
                "named" => "the name comes first: `output \"name\": 3d6`",
                "then" | "do" => "a block stands in braces: `if x > 1 { … }`",
                "AND" | "OR" | "NOT" | "MOD" => "keywords are in lower case",
                "is" => "to compare, write `==`",
                "x" | "times" if self.continues() => "to multiply, write `*`",
                "over" => "write `for x in 1..6 { … }`",
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The error for a bracket at position `open` whose `close` is not next.
    pub fn unclosed(&self, open: usize, close: &str) -> Diagnostic {
        let bracket = self.letters.written(open, open + 1);
        if self.token.kind == TokenKind::End
            || (self.token.starts_line && !self.at_close() && self.habit().is_none())
        {
            return Diagnostic::error(format!("this `{bracket}` is never closed"))
                .at(self.span(open, open + 1))
                .label("opened here")
                .hint(format!("add `{close}` where it should end"));
        }
        let error = self.unexpected(&format!("`{close}`"));
        if error.hints.is_empty() && !self.at_close() {
            return error.hint("an operator or a `,` may be missing before this");
        }
        error
    }

    pub fn not_a_name(&self) -> Diagnostic {
        let word = self.quote(self.token.start, self.token.end);
        match self.token.kind {
            TokenKind::Dice => Diagnostic::error(format!("`{word}` reads as dice, so it cannot be a name"))
                .at(self.here())
                .label("this is dice notation")
                .hint(format!(
                    "choose another name, such as `die{}`",
                    word.chars().skip(1).collect::<String>()
                )),
            TokenKind::Symbol(symbol) if KEYWORDS.contains(&symbol) => {
                Diagnostic::error(format!("`{word}` is a keyword, so it cannot be a name"))
                    .at(self.here())
                    .hint(format!("choose another name, such as `my_{word}`"))
            }
            _ => self.unexpected("a name"),
        }
    }

    /// The error for more text on the line of a finished statement.
    pub fn unended(&self, statement: &Statement) -> Diagnostic {
        if let StatementKind::Expr(value) = &statement.kind
            && let ExprKind::Name(name) = &value.kind
            && let Some(hint) = foreign_statement(&name.text)
        {
            return Diagnostic::error(format!("no statement starts with `{}`", name.text))
                .at(name.span)
                .hint(hint);
        }
        let error = self.unexpected("the end of the statement");
        if error.hints.is_empty() {
            return error
                .hint("put an operator before this, or start a new statement with a line end or `;`");
        }
        error
    }
}

/// What to write for a statement that starts with this word, if it is a misspelt keyword or a foreign one.
pub fn foreign_statement(word: &str) -> Option<String> {
    let hint = match word {
        "def" | "function" | "func" | "fun" => "a function is declared as `fn name(a, b) { … }`",
        "const" | "val" | "int" | "float" | "bool" | "set" => {
            "declare a name with `let x = 1` or `var x = 1`"
        }
        "print" | "echo" | "show" | "roll" => "to report a value, write `output 3d6`",
        "elif" | "elsif" | "elseif" => "write `else if`",
        "import" | "include" | "use" | "from" => "to use another file, write `import \"rules.odds\"`",
        "switch" | "case" => "write `match x { 1 => …, _ => … }`",
        "do" | "until" => "write `while condition { … }` or `loop { … }`",
        _ if word.chars().count() < 3 => return None,
        _ => {
            return nearest(word, KEYWORDS.iter().copied())
                .map(|keyword| format!("did you mean `{keyword}`?"));
        }
    };
    Some(hint.into())
}
