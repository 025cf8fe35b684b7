//! Dice terms in words, so that a user can see how their notation was understood.

use std::mem::discriminant;

use indexmap::IndexSet;
use oddsmith_core::Span;
use oddsmith_core::notation::{Comparison, Explosion, Modifier, Pick, Test};

use super::tree::{Dice, Expr, ExprKind, Sides};
use super::walk::Node;

/// One dice term.
#[derive(Clone, Debug)]
pub struct Reading {
    pub span: Span,
    pub written: String,
    pub words: String,
    pub has_modifiers: bool,
}

/// The dice terms in a node, whose spans have this `text`.
pub fn readings<'a>(node: Node, text: &'a dyn Fn(Span) -> Option<&'a str>) -> Vec<Reading> {
    let reader = Reader(text);
    let mut found = Vec::new();
    node.walk(&mut |node| {
        if let Node::Expr(term @ Expr { kind: ExprKind::Dice(dice), span }) = node {
            found.push(Reading {
                span: *span,
                written: reader.term(term, dice).into(),
                words: reader.words(dice),
                has_modifiers: !dice.modifiers.is_empty(),
            });
        }
    });
    found
}

struct Reader<'a>(&'a dyn Fn(Span) -> Option<&'a str>);

impl Reader<'_> {
    fn written(&self, span: Span) -> &str {
        self.0(span).unwrap_or_default()
    }

    /// The term without the brackets around it, which its span includes. It starts where its count does.
    fn term(&self, term: &Expr, dice: &Dice) -> &str {
        let brackets = self.written(Span::new(term.span.start, dice.count.span.start)).matches('(').count();
        let rest = self.written(Span::new(dice.count.span.start, term.span.end));
        (0..brackets).fold(rest, |rest, _| rest.strip_suffix(')').unwrap_or(rest).trim_end())
    }

    fn number(&self, value: &Expr) -> String {
        match &value.kind {
            ExprKind::Constant(constant) => constant.to_string(),
            // Bare, a name would read as a word of the sentence: "keep the highest kept".
            ExprKind::Name(name) => format!("({})", name.text),
            _ => self.written(value.span).into(),
        }
    }

    fn words(&self, dice: &Dice) -> String {
        let count = self.number(&dice.count);
        let mut words = match &dice.sides {
            Sides::Number(sides) => dice_in_words(&count, &self.number(sides)),
            Sides::Faces(faces) => {
                // The faces of a range share its span. A long one is named by its ends.
                let in_range = |a: &(Expr, Expr), b: &(Expr, Expr)| a.0.span == b.0.span;
                let groups = faces
                    .chunk_by(in_range)
                    .flat_map(|range| range.chunks(if range.len() > 10 { range.len() } else { 1 }));
                let faces = groups.map(|group| {
                    let (first, weight) = &group[0];
                    let mut words = self.number(first);
                    if let [_, .., (last, _)] = group {
                        words += &format!(" to {}", self.number(last));
                    }
                    match self.number(weight).as_str() {
                        "1" => words,
                        weight => format!("{words} (weight {weight})"),
                    }
                });
                faces_in_words(&count, faces)
            }
        };
        let mut modifiers: Vec<_> = dice.modifiers.iter().collect();
        modifiers.sort_by_key(|modifier| stage(modifier));
        // Tests of one kind are one rule: `ro1ro2` rerolls once, not twice.
        let is_one_rule = |a: &&Modifier<Expr>, b: &&Modifier<Expr>| {
            discriminant(*a) == discriminant(*b) && self.faces_of(a).is_some()
        };
        for rule in modifiers.chunk_by(is_one_rule) {
            let faces: IndexSet<String> =
                rule.iter().filter_map(|modifier| self.faces_of(modifier)).collect();
            words += ", ";
            words += &self.modifier(rule[0], &Vec::from_iter(faces).join(" or "));
        }
        words
    }

    /// The faces that a modifier tests for, if it is a test.
    fn faces_of(&self, modifier: &Modifier<Expr>) -> Option<String> {
        match modifier {
            Modifier::RerollOnce(test) | Modifier::RerollAll(test) | Modifier::Deduct(test) => {
                Some(self.test(test))
            }
            Modifier::Explode(_, test) | Modifier::Count(test) => {
                Some(test.as_ref().map_or("the highest face".into(), |test| self.test(test)))
            }
            Modifier::Min(_) | Modifier::Max(_) | Modifier::Pick(..) => None,
        }
    }

    fn modifier(&self, modifier: &Modifier<Expr>, faces: &str) -> String {
        match modifier {
            Modifier::RerollOnce(_) => format!("reroll {faces} once"),
            Modifier::RerollAll(_) => format!("reroll {faces} until the face is another"),
            Modifier::Explode(Explosion::Joins, _) => format!("{faces} adds another die"),
            Modifier::Explode(Explosion::Compounds, _) => format!("{faces} rolls again and adds"),
            Modifier::Explode(Explosion::Penetrates, _) => format!("{faces} rolls again and adds 1 less"),
            Modifier::Min(low) => format!("count a lower die as {}", self.number(low)),
            Modifier::Max(high) => format!("count a higher die as {}", self.number(high)),
            Modifier::Pick(pick, number) => {
                let action = match pick {
                    Pick::KeepHighest => "keep the highest",
                    Pick::KeepLowest => "keep the lowest",
                    Pick::DropHighest => "drop the highest",
                    Pick::DropLowest => "drop the lowest",
                };
                match self.number(number).as_str() {
                    "1" => action.into(),
                    number => format!("{action} {number}"),
                }
            }
            Modifier::Count(_) => format!("count the dice that show {faces}"),
            Modifier::Deduct(_) => format!("take 1 off for each that shows {faces}"),
        }
    }

    fn test(&self, test: &Test<Expr>) -> String {
        test_in_words(test.comparison, &self.number(&test.number))
    }
}

pub fn test_in_words(comparison: Comparison, number: &str) -> String {
    match comparison {
        Comparison::Equal => number.into(),
        Comparison::NotEqual => format!("anything but {number}"),
        Comparison::Less => format!("less than {number}"),
        Comparison::AtMost => format!("{number} or less"),
        Comparison::Greater => format!("more than {number}"),
        Comparison::AtLeast => format!("{number} or more"),
    }
}

/// When a modifier acts, whatever the written order.
pub fn stage(modifier: &Modifier<Expr>) -> u8 {
    match modifier {
        Modifier::RerollAll(_) => 0,
        Modifier::RerollOnce(_) => 1,
        Modifier::Explode(..) => 2,
        Modifier::Min(_) => 3,
        Modifier::Max(_) => 4,
        Modifier::Pick(..) => 5,
        Modifier::Count(_) => 6,
        Modifier::Deduct(_) => 7,
    }
}

fn noun(count: &str) -> &'static str {
    if count == "1" { "die" } else { "dice" }
}

pub fn faces_in_words(count: &str, faces: impl Iterator<Item = String>) -> String {
    format!("{count} {} with the faces {}", noun(count), Vec::from_iter(faces).join(", "))
}

/// The usual dice have their sides in words, so that two numbers do not stand side by side.
pub fn dice_in_words(count: &str, sides: &str) -> String {
    let spelt = match sides {
        "1" => return format!("{count} {} with 1 side", noun(count)),
        "2" => "two",
        "3" => "three",
        "4" => "four",
        "6" => "six",
        "8" => "eight",
        "10" => "ten",
        "12" => "twelve",
        "20" => "twenty",
        "100" => "hundred",
        _ => return format!("{count} {} with {sides} sides", noun(count)),
    };
    format!("{count} {spelt}-sided {}", noun(count))
}
