//! Errors in dice terms, among them the spellings that virtual tabletops disagree on.

use oddsmith_core::{Diagnostic, Value};
use unicode_ident::is_xid_continue;

use super::parser::Parser;
use super::tree::{Expr, ExprKind};

impl Parser<'_> {
    /// `1d6r1`, where the term starts at position `term` and the `r` is at `start`.
    pub fn bare_reroll(&mut self, term: usize, start: usize, at: &mut usize) -> Diagnostic {
        if !matches!(self.test(start, at), Ok(Some(_))) {
            return self.unknown_modifier(start);
        }
        let (dice, test) = (self.quote(term, start), self.quote(start + 1, *at));
        Diagnostic::error(format!("`r{test}` could reroll once, or until the face is another"))
            .at(self.span(start, *at))
            .label("virtual tabletops disagree on this")
            .note("Foundry rerolls once; Roll20 goes on until the face is another")
            .hint(format!("to reroll once, write `{dice}ro{test}`"))
            .hint(format!("to reroll until the face is another, write `{dice}rr{test}`"))
    }

    /// `3d6x5`, where the term starts at position `term` and the `x` is at `start`.
    pub fn times_or_explodes(&mut self, term: usize, start: usize, at: &mut usize) -> Diagnostic {
        if let Err(error) = self.amount(at) {
            return error;
        }
        let (dice, number) = (self.quote(term, start), self.quote(start + 1, *at));
        Diagnostic::error(format!("`x{number}` could multiply, or explode"))
            .at(self.span(start, *at))
            .label("this has two meanings")
            .note("old rulebooks multiply; Foundry explodes")
            .hint(format!("to multiply, write `{dice} * {number}`"))
            .hint(format!("to explode on {number}, write `{dice}!{number}`"))
    }

    pub fn unknown_modifier(&self, start: usize) -> Diagnostic {
        let end = self.letters.skip(start, is_xid_continue);
        let word = self.quote(start, end);
        let hint = match word.to_lowercase().trim_end_matches(|letter: char| letter.is_ascii_digit()) {
            "adv" | "a" => "for advantage, write `2d20kh`",
            "dis" => "for disadvantage, write `2d20kl`",
            "keep" | "h" | "b" => "to keep the highest 3, write `kh3`",
            "drop" | "l" => "to drop the lowest, write `dl1`",
            "e" => "to explode, write `!`",
            "f" | "cf" => "to take off failures, write `cs>=8df1`",
            _ => "the modifiers are `kh` `kl` `dh` `dl` `ro` `rr` `!` `!!` `!p` `min` `max` `cs` `df`",
        };
        Diagnostic::error(format!("unknown dice modifier `{word}`")).at(self.span(start, end)).hint(hint)
    }

    pub fn missing_number(&self, start: usize, end: usize) -> Diagnostic {
        let written = self.quote(start, end);
        let error = Diagnostic::error(format!("`{written}` needs a number")).at(self.span(start, end)).hint(
            format!("write it without a space, as in `{written}2`, or `{written}(n)` for a computed one"),
        );
        match written.strip_prefix('!') {
            Some(_) => error.hint("to compare the total, put a space before the comparison: `d6! >= 8`"),
            None => error,
        }
    }

    /// `2 d6` or `n d6`, where the `count` starts at position `start` and the dice are next.
    pub fn loose_count(&self, count: &Expr, start: usize) -> Diagnostic {
        let (written, dice) = (self.quote(start, self.taken), self.quote(self.token.start, self.token.end));
        let hint = match count.kind {
            ExprKind::Dice(_) => format!("to add them, write `{written} + {dice}`"),
            ExprKind::Constant(Value::Number(_)) => format!("write `{written}{dice}`"),
            _ if written.starts_with('(') => format!("write `{written}{dice}`"),
            _ => format!("a computed count stands in brackets: `({written}){dice}`"),
        };
        Diagnostic::error(format!("`{written}` is not joined to the dice after it"))
            .at(self.span(start, self.token.end))
            .note("a dice term has no spaces, and its count is a number or stands in brackets")
            .hint(hint)
    }
}
