//! Dice terms. They have no spaces, so they are read letter by letter: `at` is the position reached.

use oddsmith_core::notation::{Comparison, Explosion, Modifier, Pick, Test};
use oddsmith_core::{Diagnostic, Result, Value};
use unicode_ident::is_xid_continue;

use super::lexer::{self, MODIFIERS};
use super::parser::Parser;
use super::tree::{Dice, Expr, ExprKind, Operator, Sides};

/// Every modifier is tried on every face, so their number multiplies the work.
const MAX_MODIFIERS: usize = 200;

const TESTS: &[(&str, Comparison)] = &[
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("≤", Comparison::AtMost),
    ("≥", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
    ("=", Comparison::Equal),
];

impl Parser<'_> {
    /// The term that starts at position `start` with `count`, and whose `d` is next.
    pub fn dice(&mut self, count: Expr, start: usize) -> Result<Expr> {
        let mut at = self.token.start + 1;
        let sides = self.sides(&mut at)?;
        let mut dice = Box::new(Dice { count, sides, modifiers: Vec::new() });
        let mut places = vec![at];
        while let Some(modifier) = self.modifier(start, &mut at)? {
            dice.modifiers.push(modifier);
            places.push(at);
            if dice.modifiers.len() > MAX_MODIFIERS {
                let message = format!("these dice have more than {MAX_MODIFIERS} modifiers");
                return Err(Diagnostic::limit(message).at(self.span(start, at)));
            }
        }
        self.seek(at)?;
        self.weigh_other_readings(&dice, start, &places)?;
        Ok(self.node(ExprKind::Dice(dice), start))
    }

    pub fn whole(&self, number: i64, from: usize, to: usize) -> Expr {
        Expr { kind: ExprKind::Constant(number.into()), span: self.span(from, to) }
    }

    fn sides(&mut self, at: &mut usize) -> Result<Sides> {
        let start = *at;
        if let Some(sides) = self.amount(at)? {
            return Ok(Sides::Number(sides));
        }
        *at += 1;
        let whole = |number| self.whole(number, start, start + 1);
        match self.letters.get(start) {
            Some('%') => Ok(Sides::Number(whole(100))),
            Some('F') => Ok(Sides::Faces((-1..=1).map(|face| (whole(face), whole(1))).collect())),
            _ => {
                let faces = self.inside(start, "}", false, |parser| parser.separated(Self::face))?;
                *at = self.token.end;
                Ok(Sides::Faces(faces.concat()))
            }
        }
    }

    /// A face with its weight, or each face of a range.
    fn face(&mut self) -> Result<Vec<(Expr, Expr)>> {
        /// In all the ranges of a program together, since each face becomes a node of the tree.
        const MOST_FACES: u64 = 100_000;
        let start = self.token.start;
        let face = self.expression()?;
        let weight = if self.eat(":")? { self.expression()? } else { self.whole(1, start, self.taken) };
        let ExprKind::Chain(first, rest) = &face.kind else { return Ok(vec![(face, weight)]) };
        let [(Operator::Range, last)] = &rest[..] else { return Ok(vec![(face, weight)]) };
        let written =
            |end: &Expr| if let ExprKind::Constant(end) = &end.kind { end.as_number() } else { None };
        let whole = |end| written(end)?.to_i64();
        let other_way = "for any number from `a` to `b`, write `a - 1 + d(b - a + 1)`";
        let (Some(first), Some(last), Some(_)) = (whole(first), whole(last), written(&weight)) else {
            let error = Diagnostic::error("a range of faces must be written in whole numbers");
            return Err(error.at(face.span).hint(other_way));
        };
        if last < first {
            let error = Diagnostic::error("this range has no faces").at(face.span);
            return Err(error.hint(format!("put the lower end first: `{last}..{first}`")));
        }
        self.ranged_faces = self.ranged_faces.saturating_add(last.abs_diff(first));
        if self.ranged_faces > MOST_FACES {
            let error = Diagnostic::limit("the ranges in this program's dice have more than 100,000 faces");
            return Err(error.at(face.span).hint(other_way));
        }
        let one = |number: i64| Expr { kind: ExprKind::Constant(number.into()), span: face.span };
        Ok((first..=last).map(|number| (one(number), weight.clone())).collect())
    }

    /// Digits or a bracketed expression, if either is next.
    pub fn amount(&mut self, at: &mut usize) -> Result<Option<Expr>> {
        let start = *at;
        let kind = if self.letters.has(start, "(") {
            let inner = self.inside(start, ")", false, Self::expression)?;
            *at = self.token.end;
            inner.kind
        } else if self.letters.is_digit(start) {
            *at = self.letters.skip(start, |letter| letter.is_ascii_digit());
            ExprKind::Constant(lexer::decimal(&self.letters, start, *at)?.into())
        } else {
            return Ok(None);
        };
        Ok(Some(Expr { kind, span: self.span(start, *at) }))
    }

    fn modifier(&mut self, term: usize, at: &mut usize) -> Result<Option<Modifier<Expr>>> {
        let start = *at;
        // `d6!=5` compares, while `d6!==5` explodes and then compares.
        if self.letters.has(start, "!=") && !self.letters.has(start, "!==") {
            return Ok(None);
        }
        let mut names = ["!!", "!p", "!"].into_iter().chain(MODIFIERS.iter().map(|(name, _)| *name));
        let Some(name) = names.find(|name| self.letters.has(start, name)) else {
            let more = self.letters.is(start, is_xid_continue);
            return if more { Err(self.unknown_modifier(start)) } else { Ok(None) };
        };
        *at += name.len();
        let modifier = match name {
            "r" => return Err(self.bare_reroll(term, start, at)),
            "x" if self.letters.is_digit(*at) || self.letters.has(*at, "(") => {
                return Err(self.times_or_explodes(term, start, at));
            }
            "ro" => self.test(start, at)?.map(Modifier::RerollOnce),
            "rr" => self.test(start, at)?.map(Modifier::RerollAll),
            "df" => self.test(start, at)?.map(Modifier::Deduct),
            "min" => self.amount(at)?.map(Modifier::Min),
            "max" => self.amount(at)?.map(Modifier::Max),
            "cs" => Some(Modifier::Count(self.test(start, at)?)),
            "!" | "x" => Some(Modifier::Explode(Explosion::Joins, self.test(start, at)?)),
            "!!" => Some(Modifier::Explode(Explosion::Compounds, self.test(start, at)?)),
            "!p" => Some(Modifier::Explode(Explosion::Penetrates, self.test(start, at)?)),
            _ => {
                let pick = match name {
                    "kh" | "k" => Pick::KeepHighest,
                    "kl" => Pick::KeepLowest,
                    "dh" => Pick::DropHighest,
                    _ => Pick::DropLowest,
                };
                let number = self.amount(at)?.unwrap_or_else(|| self.whole(1, start, *at));
                Some(Modifier::Pick(pick, number))
            }
        };
        match modifier {
            // In `2d6keep1` the mistake is the whole word, not what follows its `k`.
            _ if *at == start + name.len() && !name.starts_with('!') && self.is_unknown_letter(*at) => {
                Err(self.unknown_modifier(start))
            }
            Some(modifier) => Ok(Some(modifier)),
            None => Err(self.missing_number(start, *at)),
        }
    }

    fn is_unknown_letter(&self, at: usize) -> bool {
        self.letters.is(at, is_xid_continue) && !MODIFIERS.iter().any(|(name, _)| self.letters.has(at, name))
    }

    /// The test of the modifier that starts at position `start`, if it has one.
    pub fn test(&mut self, start: usize, at: &mut usize) -> Result<Option<Test<Expr>>> {
        let sign = *at;
        let written = TESTS.iter().find(|(symbol, _)| self.letters.has(sign, symbol));
        let Some(&(symbol, comparison)) = written.filter(|_| !self.letters.has(sign, "==")) else {
            return Ok(self.amount(at)?.map(|number| Test { comparison: Comparison::Equal, number }));
        };
        *at += symbol.chars().count();
        let digits = *at;
        let negative = self.letters.has(digits, "-") && self.letters.is_digit(digits + 1);
        *at += usize::from(negative);
        let Some(mut number) = self.amount(at)? else { return Err(self.missing_number(start, digits)) };
        if negative && let ExprKind::Constant(Value::Number(size)) = &number.kind {
            number = Expr { kind: ExprKind::Constant((-size).into()), span: self.span(digits, *at) };
        }
        Ok(Some(Test { comparison, number }))
    }
}
