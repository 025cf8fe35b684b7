//! Tokens, read one at a time, because the parser reads dice terms and output names letter by letter.

use oddsmith_core::{Diagnostic, Rational, Result};
use unicode_ident::{is_xid_continue, is_xid_start};

use super::letters::Letters;

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Number(Rational),
    Text(String),
    Word(String),
    /// The first word of a dice term, from its `d` on.
    Dice,
    /// Punctuation or a keyword.
    Symbol(&'static str),
    /// A character that means nothing.
    Stray(char),
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
    pub starts_line: bool,
}

pub const KEYWORDS: &[&str] = &[
    "and", "break", "continue", "else", "false", "fn", "for", "given", "if", "in", "let", "loop", "match",
    "maximize", "minimize", "mod", "not", "observe", "or", "output", "param", "repeat", "return", "true",
    "var", "while",
];

/// Symbols of other languages, read whole so that the error can name them.
const FOREIGN: &[&str] = &["===", "...", "..=", "&&", "||", "**", "++", "/=", "/*", "->", "=<", "<>", ":="];

/// Longer ones first.
const SYMBOLS: &[&str] = &[
    "==", "!=", "<=", ">=", "=>", "+=", "-=", "*=", "//", "..", "+", "-", "*", "/", "^", "<", ">", "=", "(",
    ")", "[", "]", "{", "}", ",", ";", ":", "|",
];

/// The lettered modifiers of a dice term, longer ones first, and whether each must have a number.
pub const MODIFIERS: &[(&str, bool)] = &[
    ("min", true),
    ("max", true),
    ("ro", true),
    ("rr", true),
    ("df", true),
    ("kh", false),
    ("kl", false),
    ("dh", false),
    ("dl", false),
    ("cs", false),
    ("r", true),
    ("k", false),
    ("d", false),
    ("x", false),
];

/// The first token from position `from` on.
pub fn token(letters: &Letters, from: usize) -> Result<Token> {
    let (mut start, mut starts_line) = (from, false);
    loop {
        match letters.get(start) {
            Some(' ') => start += 1,
            Some('\n') => (start, starts_line) = (start + 1, true),
            Some('#') => start = letters.skip(start, |letter| letter != '\n'),
            _ => break,
        }
    }
    let (kind, end) = match letters.get(start) {
        None => (TokenKind::End, start),
        Some('"') => text(letters, start)?,
        Some('0'..='9') => number(letters, start)?,
        Some('.') if letters.is_digit(start + 1) => number(letters, start)?,
        Some('≤') => (TokenKind::Symbol("<="), start + 1),
        Some('≥') => (TokenKind::Symbol(">="), start + 1),
        Some('≠') => (TokenKind::Symbol("!="), start + 1),
        Some(letter) if letter == '_' || is_xid_start(letter) => word(letters, start),
        Some(letter) => match FOREIGN.iter().chain(SYMBOLS).find(|symbol| letters.has(start, symbol)) {
            Some(symbol) => (TokenKind::Symbol(symbol), start + symbol.len()),
            None => (TokenKind::Stray(letter), start + 1),
        },
    };
    Ok(Token { kind, start, end, starts_line })
}

fn word(letters: &Letters, start: usize) -> (TokenKind, usize) {
    let end = letters.skip(start, is_xid_continue);
    // After a count it can be no name, and the dice parser knows best what is wrong with it.
    let counted = start > 0 && letters.is(start - 1, |letter| letter == ')' || letter.is_ascii_digit());
    if reads_as_dice(letters, start, end)
        || (counted && letters.is(start, is_dice_letter) && letters.is_digit(start + 1))
    {
        return (TokenKind::Dice, end);
    }
    let word = letters.plain(start, end);
    let keyword = KEYWORDS.iter().find(|keyword| **keyword == word);
    (keyword.map_or(TokenKind::Word(word), |keyword| TokenKind::Symbol(keyword)), end)
}

pub fn is_dice_letter(letter: char) -> bool {
    matches!(letter, 'd' | 'D' | 'к' | 'д' | 'W')
}

/// Whether a word, standing alone, would be read as a dice term.
pub fn is_dice_word(word: &str) -> bool {
    let letters = Letters::new(word, 0);
    reads_as_dice(&letters, 0, letters.end)
}

fn reads_as_dice(letters: &Letters, start: usize, end: usize) -> bool {
    if !letters.is(start, is_dice_letter) {
        return false;
    }
    let digits = |at| letters.skip(at, |letter| letter.is_ascii_digit());
    let mut at = match letters.get(start + 1) {
        Some('(' | '{' | '%') => return true,
        Some('F') => start + 2,
        Some('0'..='9') => digits(start + 1),
        _ => return false,
    };
    while at < end {
        let Some(&(name, needs_number)) = MODIFIERS.iter().find(|(name, _)| letters.has(at, name)) else {
            return false;
        };
        at += name.len();
        if needs_number && !letters.is(at, |next| next.is_ascii_digit() || "(<>=≤≥".contains(next)) {
            return false;
        }
        at = digits(at);
    }
    true
}

/// The number that these digits, with or without a point, spell.
pub fn decimal(letters: &Letters, start: usize, end: usize) -> Result<Rational> {
    let span = letters.span(start, end);
    // Each digit is more than three bits, so a longer one is refused without the cost of reading it.
    if end - start > Rational::MAX_BITS / 3 {
        return Err(Diagnostic::limit("this number has more than 1,000,000 bits").at(span));
    }
    let number = Rational::from_decimal(&letters.plain(start, end));
    number
        .ok_or_else(|| Diagnostic::error("this is not a number"))
        .and_then(Rational::limited)
        .map_err(|e| e.at(span))
}

fn number(letters: &Letters, start: usize) -> Result<(TokenKind, usize)> {
    let digits = |at| letters.skip(at, |letter| letter.is_ascii_digit());
    let mut end = digits(start);
    if letters.has(end, ".") && letters.is_digit(end + 1) {
        end = digits(end + 1);
    }
    let value = decimal(letters, start, end)?;
    if letters.has(end, "%") {
        let share = (&value * &Rational::ratio(1, 100)).limited();
        return Ok((TokenKind::Number(share.map_err(|error| error.at(letters.span(start, end)))?), end + 1));
    }
    if letters.is(end, is_xid_continue)
        && let (TokenKind::Word(rest), word_end) = word(letters, end)
    {
        return Err(glued(&letters.plain(start, end), &rest).at(letters.span(start, word_end)));
    }
    Ok((TokenKind::Number(value), end))
}

/// The error for letters directly after a number.
fn glued(number: &str, rest: &str) -> Diagnostic {
    let error = Diagnostic::error(format!("`{number}{rest}` is neither a number nor a dice term"));
    let mut letters = rest.chars();
    let (first, tail) = (letters.next().unwrap_or(' '), letters.as_str());
    let digits = tail.starts_with(|letter: char| letter.is_ascii_digit());
    match first {
        'e' | 'E' if digits => error.hint(format!("for a power of ten, write `{number} * 10^{tail}`")),
        '_' => error.hint("write the digits without `_`"),
        'x' | 'х' if digits => error.hint(format!("to multiply, write `{number} * {tail}`")),
        'd' | 'D' if tail == "f" => error.hint(format!("Fudge dice are `{number}dF`")),
        _ if is_dice_letter(first) && tail.is_empty() => error
            .label("the sides are missing")
            .hint(format!("write the sides directly after the letter: `{number}{first}6`")),
        _ if is_dice_letter(first) => error.hint(format!(
            "for computed sides, write `{number}{first}({tail})`; to multiply, `{number} * {rest}`"
        )),
        _ if digits => error.hint(format!("dice are written `{number}d{tail}`")),
        _ => error.hint(format!("to multiply, write `{number} * {rest}`")),
    }
}

fn text(letters: &Letters, open: usize) -> Result<(TokenKind, usize)> {
    let straight = |at| letters.written(at, at + 1) == "\"";
    // Between straight quotes, curly ones are part of the text, unless nothing else would close it.
    let (mut at, mut close) = (open + 1, None);
    while let Some(letter) = letters.get(at).filter(|&letter| letter != '\n') {
        if letter == '"' {
            if straight(at) || !straight(open) {
                close = Some(at);
                break;
            }
            close = close.or(Some(at));
        }
        if letter == '\\' {
            if !letters.is(at + 1, |next| next == '"' || next == '\\') {
                return Err(Diagnostic::error("unknown escape in text")
                    .at(letters.span(at, at + 1))
                    .hint(r#"the escapes are `\"` for a quote and `\\` for a backslash"#));
            }
            at += 1;
        }
        at += 1;
    }
    let Some(close) = close else {
        return Err(Diagnostic::error("this text is never closed")
            .at(letters.span(open, at))
            .label("no closing `\"` on this line")
            .hint("text starts and ends with `\"`, on one line"));
    };
    Ok((TokenKind::Text(unescaped(letters.written(open + 1, close))), close + 1))
}

pub fn unescaped(written: &str) -> String {
    let mut letters = written.chars();
    std::iter::from_fn(|| letters.next().and_then(|c| if c == '\\' { letters.next() } else { Some(c) }))
        .collect()
}
