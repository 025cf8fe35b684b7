//! Dice terms that are legal, but that other rollers read otherwise.
//!
//! Some are refused wherever they stand. The others only where the whole text is one bare roll, since that was probably
//! pasted; in a larger program they have their plain meaning.

use oddsmith_core::notation::{Comparison, Explosion, Modifier, Pick};
use oddsmith_core::{Diagnostic, Result, Value};

use super::parser::Parser;
use super::reading::stage;
use super::tree::{Dice, Expr, ExprKind, Sides};
use super::walk::Node;

fn written(value: &Expr) -> Option<i64> {
    if let ExprKind::Constant(Value::Number(number)) = &value.kind { number.to_i64() } else { None }
}

/// A dice term with its text.
struct Term<'d> {
    dice: &'d Dice,
    /// The count and the sides.
    plain: String,
    /// Each modifier.
    spelt: Vec<String>,
}

impl Parser<'_> {
    /// The term starts at `start`, and has just been read. Its modifiers lie between `places`.
    pub fn weigh_other_readings(&mut self, dice: &Dice, start: usize, places: &[usize]) -> Result<()> {
        let term = Term {
            dice,
            plain: self.quote(start, places[0]),
            spelt: places.windows(2).map(|ends| self.quote(ends[0], ends[1])).collect(),
        };
        let span = self.span(start, self.taken);
        if let Some(error) = term.drops_all().or_else(|| term.out_of_order()) {
            return Err(error.at(span));
        }
        let comparison = self.compared(&term, start)?;
        if self.doubt.is_none() {
            let doubt = term.critical_range().filter(|_| self.is_added_to(start));
            let doubt = doubt.or_else(|| term.strict_test()).or_else(|| term.reroll_and_explosion());
            self.doubt = doubt.map(|doubt| doubt.at(span)).or(comparison);
        }
        Ok(())
    }

    /// Refuses the first doubt if `whole`, which is all of the text, has only numbers, dice and arithmetic.
    pub fn refuse_if_pasted(&mut self, whole: &Expr) -> Result<()> {
        const OF_ROLLERS: &[&str] = &["floor", "ceil", "round", "abs", "min", "max"];
        let Some(doubt) = self.doubt.take() else { return Ok(()) };
        let mut is_bare = true;
        whole.walk(&mut |node| {
            is_bare &= match node {
                Node::Expr(Expr { kind: ExprKind::Call(name, _), .. }) => {
                    OF_ROLLERS.contains(&name.text.as_str())
                }
                Node::Expr(part) => matches!(
                    part.kind,
                    ExprKind::Constant(_) | ExprKind::Dice(_) | ExprKind::Chain(..) | ExprKind::Negate(_)
                ),
                Node::Statement(_) => false,
            }
        });
        if is_bare { Err(doubt) } else { Ok(()) }
    }

    /// Whether a `+` or a `-` stands next to the term that starts at `start`.
    fn is_added_to(&self, start: usize) -> bool {
        let before = (0..start).rev().filter_map(|at| self.letters.get(at)).find(|letter| *letter != ' ');
        self.at("+") || self.at("-") || before == Some('+')
    }

    /// Looks at a comparison directly after the term, where some rollers read a modifier. Gives the doubt about it.
    fn compared(&self, term: &Term, start: usize) -> Result<Option<Diagnostic>> {
        let after = self.token.end;
        let is_glued = self.token.start == self.taken && self.letters.is_digit(after);
        let Some(comparison) = self.comparison().filter(|_| is_glued) else { return Ok(None) };
        let end = self.letters.skip(after, |letter| letter.is_ascii_digit());
        let dice = self.quote(start, self.taken);
        let symbol = self.quote(self.taken, after);
        let number = self.quote(after, end);
        let error = |message: String| Diagnostic::error(message).at(self.span(start, end));
        let spaced = format!("`{dice} {symbol} {number}`");
        let inclusive = match comparison {
            Comparison::NotEqual if symbol == "!=" => {
                return Err(error(format!(
                    "`{dice}!={number}` could explode on {number}, or ask for another roll than {number}"
                ))
                .hint(format!("to explode on {number}, write `{dice}!{number}`"))
                .hint(format!("to compare, write {spaced}")));
            }
            Comparison::Equal | Comparison::NotEqual => return Ok(None),
            Comparison::Less | Comparison::AtMost => "<=",
            Comparison::Greater | Comparison::AtLeast => ">=",
        };
        let is_doubtful =
            !term.is_counted() && !term.is_one_die() && number.parse().is_ok_and(|face| term.can_show(face));
        Ok(is_doubtful.then(|| {
            error(format!("`{dice}{symbol}{number}` could count the dice that pass, or compare their total"))
                .note(format!("Roll20 counts them, and includes {number} itself"))
                .hint(format!("to count successes, write `{dice}cs{inclusive}{number}`"))
                .hint(format!("to compare the total, write {spaced}"))
        }))
    }
}

impl Term<'_> {
    /// The term with the modifier at `at` spelt in another way.
    fn with(&self, at: usize, spelling: &str) -> String {
        format!("`{}{}{spelling}{}`", self.plain, self.spelt[..at].concat(), self.spelt[at + 1..].concat())
    }

    fn is_counted(&self) -> bool {
        self.dice.modifiers.iter().any(|modifier| matches!(modifier, Modifier::Count(_)))
    }

    /// Whether one die is rolled, or kept.
    fn is_one_die(&self) -> bool {
        let keeps_one = |modifier: &Modifier<Expr>| matches!(modifier, Modifier::Pick(Pick::KeepHighest | Pick::KeepLowest, kept) if written(kept) == Some(1));
        written(&self.dice.count) == Some(1) || self.dice.modifiers.iter().any(keeps_one)
    }

    fn can_show(&self, number: i64) -> bool {
        let adds_up = |modifier: &Modifier<Expr>| {
            matches!(modifier, Modifier::Explode(Explosion::Compounds | Explosion::Penetrates, _))
        };
        self.dice.modifiers.iter().any(adds_up) || self.has_face(number)
    }

    fn has_face(&self, number: i64) -> bool {
        match &self.dice.sides {
            Sides::Number(sides) => number >= 1 && written(sides).is_none_or(|sides| number <= sides),
            Sides::Faces(faces) => faces.iter().any(|(face, _)| written(face) == Some(number)),
        }
    }

    /// `1d4d6`.
    fn drops_all(&self) -> Option<Diagnostic> {
        let Modifier::Pick(Pick::DropLowest, number) = self.dice.modifiers.first()? else { return None };
        let (plain, number) = (&self.plain, written(number)?);
        (!self.spelt[0].starts_with("dl") && number >= written(&self.dice.count)?).then(|| {
            Diagnostic::error(format!(
                "`{}` drops the lowest {number} of these dice, which leaves none",
                self.spelt[0]
            ))
            .hint(format!(
                "to roll `{plain}` dice with {number} sides, write `({plain}){}`",
                self.spelt.concat()
            ))
            .hint(format!("to drop them after all, write {}", self.with(0, &format!("dl{number}"))))
        })
    }

    /// Foundry and Avrae apply modifiers as they are written, each to the dice that are there by then.
    fn out_of_order(&self) -> Option<Diagnostic> {
        use Modifier::{Count, Deduct, Max, Min, Pick};
        let modifiers = &self.dice.modifiers;
        let matters = |&(earlier, later): &(usize, usize)| match (&modifiers[earlier], &modifiers[later]) {
            (Max(high), Min(low)) => written(low).zip(written(high)).is_some_and(|(low, high)| low > high),
            // These give the same in either order.
            (Pick(..), Min(_) | Max(_)) | (Count(_) | Deduct(_), Pick(..)) | (Deduct(_), Count(_)) => false,
            (earlier, later) => stage(earlier) > stage(later),
        };
        let mut pairs =
            (0..modifiers.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let (earlier, later) = pairs.find(matters)?;
        let (first, second) = (&self.spelt[earlier], &self.spelt[later]);
        let mut sorted = Vec::from_iter(modifiers.iter().zip(&self.spelt));
        sorted.sort_by_key(|(modifier, _)| stage(modifier));
        let sorted = String::from_iter(sorted.into_iter().map(|(_, spelt)| spelt.as_str()));
        let foundrys = self.spelt.concat().replace("ro", "r").replace('!', "x");
        Some(
            Diagnostic::error(format!(
                "`{second}` would act before `{first}`, although it is written after it"
            ))
            .note("Roll20 has a fixed order too; Foundry and Avrae go by the written one")
            .hint(format!("for `{second}` first, write `{}{sorted}`", self.plain))
            .hint(format!("for `{first}` first, write `{}{foundrys}` in the dialect of Foundry", self.plain)),
        )
    }

    /// `1d20cs>19`, to which a bonus is added.
    fn critical_range(&self) -> Option<Diagnostic> {
        let at = self.dice.modifiers.iter().position(|modifier| matches!(modifier, Modifier::Count(_)))?;
        let is_d20 = matches!(&self.dice.sides, Sides::Number(sides) if written(sides) == Some(20));
        (is_d20 && self.is_one_die()).then(|| {
            Diagnostic::error(format!("`{}` could mark a critical hit, or count a success", self.spelt[at]))
                .note("Roll20 only highlights the die, and adds its face; here it would add 0 or 1")
                .hint(format!("to add the face, write {} in its place", self.with(at, "")))
                .hint(format!(
                    "to add 0 or 1, put the dice in brackets: `({}{})`",
                    self.plain,
                    self.spelt.concat()
                ))
        })
    }

    /// `2d6ro<2`. Roll20 has no `rr` and no `x`, so those are not in doubt.
    fn strict_test(&self) -> Option<Diagnostic> {
        self.dice.modifiers.iter().zip(&self.spelt).enumerate().find_map(|(at, (modifier, spelt))| {
            let test = match modifier {
                Modifier::RerollOnce(test) | Modifier::Count(Some(test)) => test,
                Modifier::Explode(_, Some(test)) if spelt.starts_with('!') => test,
                _ => return None,
            };
            let number = written(&test.number).filter(|number| self.has_face(*number))?;
            let (sign, without) = match test.comparison {
                Comparison::Less => ('<', number - 1),
                Comparison::Greater => ('>', number + 1),
                _ => return None,
            };
            let (name, _) = spelt.split_once(sign)?;
            let inclusive = |number: i64| self.with(at, &format!("{name}{sign}={number}"));
            Some(
                Diagnostic::error(format!("`{spelt}` could include {number} itself, or leave it out"))
                    .note("Roll20 includes the number; Foundry and Avrae do not")
                    .hint(format!("to include it, write {}", inclusive(number)))
                    .hint(format!("to leave it out, write {}", inclusive(without))),
            )
        })
    }

    /// `d6rr1x`, with Foundry's letter for an explosion.
    fn reroll_and_explosion(&self) -> Option<Diagnostic> {
        let at = self.spelt.iter().position(|spelt| spelt.starts_with('x'))?;
        let reroll = self.spelt[..at].iter().find(|spelt| spelt.starts_with("rr"))?;
        Some(
            Diagnostic::error(format!(
                "`{reroll}` could reroll only the first dice, or also those that `x` adds"
            ))
            .note("Foundry rerolls only the first dice")
            .hint(format!(
                "to reroll the new dice too, write {}",
                self.with(at, &self.spelt[at].replacen('x', "!", 1))
            )),
        )
    }
}
