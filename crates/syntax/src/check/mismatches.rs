//! Refuses tests between things that can never match, such as a list and a number. A test that is only out of reach,
//! such as `d6 > 7`, is none of them.

use std::collections::HashSet;

use oddsmith_core::{Diagnostic, Result, Span, Value, nearest};

use super::kinds::{
    ANY_TEXT, ARGUMENT, FALLING, LISTS, NUMBERS, OUTCOME, PERCENT, RANGE, RECORD, ROLL, SETTABLE, SHARE,
    TEXTS, UNSORTED, WHOLE,
};
use super::survey::{Side, Test, survey};
use crate::grammar::tree::{Block, Expr, ExprKind};
use crate::grammar::walk::Node;
use crate::texts::Texts;

pub fn check(program: &Block, texts: &Texts) -> Result<()> {
    let is_percentage =
        |span| texts.written(span).is_some_and(|text| text.trim_end_matches(')').ends_with('%'));
    let tests = survey(program, &is_percentage).tests;
    let values = untested_texts(program, &tests);
    for test in &tests {
        let [left, right] = &test.sides;
        for (own, other) in [(left, right), (right, left)] {
            let mut error = percentage(own, other);
            if test.is_equality {
                // An imported function may well handle texts that this program has no use for.
                let is_imported = test.span.start > program.span.end;
                error = error.or_else(|| kinds(own, other));
                error = error.or_else(|| text(own, other, &values).filter(|_| !is_imported));
            }
            if let Some(error) = error {
                return Err(error.at(test.span));
            }
        }
    }
    Ok(())
}

fn written_text<'a>(side: &Side<'a>) -> Option<(&'a str, Span)> {
    match side.written? {
        Expr { kind: ExprKind::Constant(Value::Text(text)), span } => Some((text, *span)),
        _ => None,
    }
}

/// The texts that the program writes anywhere but in a test.
fn untested_texts<'a>(program: &'a Block, tests: &[Test]) -> HashSet<&'a str> {
    let sides = tests.iter().flat_map(|test| &test.sides);
    let tested: HashSet<Span> = sides.filter_map(written_text).map(|(_, span)| span).collect();
    let mut texts = HashSet::new();
    program.walk(&mut |node| {
        if let Node::Expr(Expr { kind: ExprKind::Constant(Value::Text(text)), span }) = node
            && !tested.contains(span)
        {
            texts.insert(&**text);
        }
    });
    texts
}

fn percentage(own: &Side, other: &Side) -> Option<Diagnostic> {
    let is_count = own.kinds.is(ROLL | WHOLE) && own.kinds.has(OUTCOME);
    let is_mistaken = (is_count && other.kinds.is(PERCENT)) || (own.kinds.is(ROLL) && other.kinds.is(SHARE));
    is_mistaken.then(|| {
        Diagnostic::error("a whole number is compared with a percentage")
            .note("`45%` is the number 0.45, which is less than any roll of a die")
            .hint("to roll 45 or less, write `d100 <= 45`; for a chance of 45%, write `chance(45%)`")
            .hint("for a share of a number, multiply: `hp <= 45% * full`")
    })
}

fn kinds(own: &Side, other: &Side) -> Option<Diagnostic> {
    let is_written = |side: &Side| {
        side.written.is_some_and(|value| matches!(value.kind, ExprKind::Constant(_) | ExprKind::List(_)))
    };
    let asks_what_was_set = |param: &Side, value: &Side| {
        let is_rolled_list = param.kinds.has(OUTCOME) && param.kinds.is(LISTS);
        param.kinds.has(SETTABLE) && !is_rolled_list && is_written(value)
    };
    // A lone text is held against the texts that the other side may be.
    let is_lone_text =
        |text: &Side, value: &Side| written_text(text).is_some() && !value.kinds.is(LISTS | RECORD);
    if asks_what_was_set(own, other) || asks_what_was_set(other, own) {
        return None;
    }
    if own.kinds.is(NUMBERS) && other.kinds.has(RANGE) && !other.kinds.has(RECORD) && other.written.is_none()
    {
        return Some(
            Diagnostic::error("a range in a list is one item, and not its numbers")
                .hint("write `x in 1..5`, or join ranges and lists: `x in (1..5) + [20]`"),
        );
    }
    if own.kinds.is(FALLING) && other.kinds.is(UNSORTED) {
        return Some(
            Diagnostic::error(
                "these lists are never equal, since a pool or a hand lists its highest item first",
            )
            .hint("write the list from the highest, as in `[2, 1]`, or as `sorted([1, 2])`"),
        );
    }
    if is_lone_text(own, other) || is_lone_text(other, own) || !own.kinds.differs(&other.kinds) {
        return None;
    }
    let error = Diagnostic::error(format!(
        "{} is compared with {}, and is never equal to it",
        own.kinds.describe(),
        other.kinds.describe()
    ));
    Some(if own.kinds.has(LISTS) || other.kinds.has(LISTS) {
        error
            .note("`draw(deck, 1)` and `5..6` are lists, and `[1..5]` is a list with a list in it")
            .hint("for one item, write `xs[0] == 3`; for any item, `3 in xs`")
            .hint("to count the items in a range, write `sum([x in 5..6 for x in xs])`")
    } else if own.kinds.has(RECORD) || other.kinds.has(RECORD) {
        error.hint("compare one of its fields, as in `hero.hp == 0`")
    } else {
        error.hint("text stands in quotes, and a number does not")
    })
}

/// `values` are the texts that are written outside tests.
fn text(own: &Side, other: &Side, values: &HashSet<&str>) -> Option<Diagnostic> {
    let (wanted, span) = written_text(other)?;
    let kinds = &own.kinds;
    let is_open = kinds.has(ANY_TEXT) || (kinds.has(SETTABLE) && (kinds.has(TEXTS) || !kinds.has(OUTCOME)));
    if is_open || written_text(own).is_some() || kinds.texts.contains(wanted) || !kinds.has(NUMBERS | TEXTS) {
        return None;
    }
    let known = || kinds.texts.iter().map(|text| &**text);
    let is_unknown = !values.contains(wanted);
    // A constant is often edited by hand to try another case, so only a slip of the pen counts against it.
    let is_misspelt =
        is_unknown && nearest(wanted, known()).is_some_and(|near| near.eq_ignore_ascii_case(wanted));
    if !is_misspelt && !(kinds.has(OUTCOME) && (is_unknown || !kinds.has(ARGUMENT))) {
        return None;
    }
    let listed = Vec::from_iter(known().take(12).map(|text| Value::from(text).brief())).join(", ");
    let error = Diagnostic::error(format!("no outcome here is {}", Value::from(wanted).brief())).at(span);
    Some(match kinds.texts.len() {
        0 => error.note("it is compared with a number").hint("a number stands without quotes"),
        1..=12 => error.note(format!("the texts here are {listed}")).suggest(wanted, known()),
        _ => error.note(format!("the texts here are {listed} and more")).suggest(wanted, known()),
    })
}

#[cfg(test)]
mod tests {
    use crate::Program;

    #[test]
    fn tests_that_can_never_hold_are_refused() {
        for (text, words) in [
            ("d20 in [1..5, 20]", "a range in a list"),
            ("let low = [1..5, 20]; d20 in low", "a range in a list"),
            ("without(pool(3, d6), [1..2])", "a range in a list"),
            ("draw(1..10, 1) == 3", "list of numbers is compared with a number"),
            ("param n = 1; param card = 3; draw(1..10, n) == card", "never equal"),
            ("param deck = [1, 2]; draw(deck, 1) == 2", "never equal"),
            ("var card = draw(1..4, 1); card = draw(1..9, 1); card != 3", "never equal"),
            ("fn is_ace(card) { card == 1 }; is_ace(draw(1..13, 1))", "never equal"),
            ("fn deal() { draw(1..13, 1) }; match deal() { 1 => 11, _ => 0 }", "never equal"),
            ("let me = {hand: pool(1, d6)}; me.hand == 6", "never equal"),
            ("let card = draw([\"a\", \"b\"], 1); card != \"a\"", "list of texts"),
            ("count(pool(5, d6), 5..6)", "never equal"),
            ("count(draw([1..13], 1), 1)", "a range in a list"),
            ("pool(3, d6) == [1..3]", "list of lists"),
            ("pool(2, d6) == [1, 2]", "highest item first"),
            ("d{\"hit\", \"miss\"} == 1", "text is compared with a number"),
            ("d6 == \"6\"", "no outcome here"),
            ("param mode = \"easy\"; let c = d{\"hit\": 3, \"miss\": 1}; c == \"Hit\"", "no outcome here"),
            (
                "let a = d{\"x\", \"y\"}; let b = d{\"z\", \"w\"}; a == \"z\" and b == \"w\"",
                "no outcome here",
            ),
            ("match d{\"hit\", \"miss\"} { \"mis\" => 0, _ => 1 }", "no outcome here"),
            ("param n = 3; count(pool(n, d{\"hit\", \"miss\"}), \"hits\")", "no outcome here"),
            ("d{\"hit\", \"miss\"} in [\"hit\", \"crit\"]", "no outcome here"),
            ("var state = \"up\"; if d2 == 1 { state = \"down\" }; state == \"dead\"", "no outcome here"),
            ("let mode = \"easy\"; mode == \"Easy\"", "no outcome here"),
            ("d100 <= 45%", "percentage"),
            ("d100 <= 0.45", "percentage"),
            ("param skill = 45%; let roll = d% + 5; skill + 10% >= roll", "percentage"),
            ("match d100 { <= 5% => 1, _ => 0 }", "percentage"),
        ] {
            let error = Program::parse(text).expect_err(text);
            assert!(error.message.contains(words), "{text}: {error}");
        }
    }

    #[test]
    fn tests_that_are_only_out_of_reach_are_not() {
        for text in [
            "d6 > 7",
            "d6 == 5/2",
            "d20 in (1..5) + [20]",
            "sorted([d3, d3]) in [1..2, [3, 3]]",
            "draw(1..10, 1)[0] == 3",
            "pool(2, d6) == [6, 5]",
            "[d6, d6] == [1, 2]",
            "var xs = pool(2, d6); xs[0] = 1; xs == [1, 2]",
            "count(faces(pool(5, d6)), [6, 2])",
            "fn f(x) { x == 1 }; let x = [1]; f(x[0])",
            "var x = [1]; x = 1; x == 1",
            "var held = 0; if d2 == 1 { held = pool(2, d6) }; held == 0",
            "var r = {a: 1}; r[d{\"a\"}] = [1]; r.a == [1]",
            "param stance = \"tiger\"; stance == \"dragon\"",
            "param stance = \"tiger\"; stance in [\"dragon\", \"crane\"]",
            "param hand = [1, 2]; hand == \"none\"",
            "let mode = \"easy\"; mode == \"hard\"",
            "fn worth(kind) { match kind { \"fire\" => 2, \"cold\" => 1 } }; worth(\"fire\")",
            "d100 / 100 <= 45%",
            "prob(d6 > 2) >= 50%",
            "var p = 0; p += 5%; p >= 5%",
            "d6 <= 50% * 8",
            "param p = 1; p >= 50%",
        ] {
            Program::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        }
    }
}
