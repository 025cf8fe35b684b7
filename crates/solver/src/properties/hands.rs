//! Questions about hands, which are folded over faces, against going through every hand.

use oddsmith_core::Arithmetic;
use proptest::prelude::*;
use proptest::sample::select;

use super::programs::fill;
use super::{agrees_with_enumeration, check_all, solve};

/// A die that is an expression hides how few hands there are, so that they are folded where they might be listed.
const POOLS: &[&str] = &[
    "pool(3, d3 + 0)",
    "pool(2, d4 + 0)",
    "pool(3, 2 * d2)",
    "pool(2, d{1, 1, 3, 5/2} + 0)",
    "pool(3, d3)",
    "draw([1, 2, 2, 3, 4, 6], 3)",
    "draw([5, 3, 3, 3, 1], 2)",
];

fn list() -> BoxedStrategy<String> {
    select(&["a", "a", "b", "b", "[2, 3]"][..])
        .prop_map(String::from)
        .prop_recursive(3, 6, 2, |inner| {
            let templates = &[
                "[x mod 3 for x in $]",
                "[x // 2 for x in $]",
                "[5 - x for x in $ if x != 2]",
                "[x for x in $ if x > max(b + [0])]",
                "[x - a[0] for x in $]",
                "[x for x in $ if x >= len(unique(a))]",
                "[6 / (x - 6) for x in $]",
                "[c[0] + c[1] for c in [[x // 2, x mod 2] for x in $]]",
                "[a[i] - b[i] for i in 0..1]",
                "[a[i] > b[i] for i in 0..1 if b[i] != 2]",
                "($ + $)",
                "without($, $)",
                "without(sorted($), $)",
                "sorted($)",
                "unique($)",
                "highest($, 2)",
                "highest($ + $, 3)",
                "lowest($, 2)",
                "lowest($, 1)",
                "sorted([d(x) for x in [2, 3]])",
                "highest([d2 for x in $ if x > 2], 2)",
                "sorted([n for face, n in faces(pool(2, d2))])",
            ];
            fill(templates, vec![inner.clone(), inner]).boxed()
        })
        .boxed()
}

fn question() -> BoxedStrategy<String> {
    let templates = &[
        "sum($)",
        "len($)",
        "count($, 2)",
        "count($, min(a))",
        "(3 in $)",
        "max($)",
        "min($ + [4])",
        "$[0]",
        "$[-1]",
        "$[1]",
        "largest_set($)",
        "longest_run($)",
        "any([x > 2 for x in $])",
        "all([x > 1 for x in $])",
        "($ == [3, 2])",
        "([2, 1, 1] != $)",
        "$",
        "(a[0] + a[-1] + sum($))",
        "($[0] + $[1])",
        "sum([a[i] for i in [0, -1, 0]])",
        "[b[i] * i for i in 0..1]",
        "if len($) == 0 { 0 } else { max($) }",
        "if a[0] > 2 { min($) } else { 0 }",
        "if a[0] > 2 { sum($) } else { 0 }",
        "if a[-1] > 1 { sum([6 / (x - 1) for x in a]) } else { len($) }",
    ];
    fill(templates, vec![list(), list()])
}

#[test]
fn folds_agree_with_every_hand() {
    let programs = (select(POOLS), select(POOLS), prop::collection::vec(question(), 1..4), any::<bool>());
    let programs = programs.prop_map(|(a, b, questions, are_apart)| {
        let lets = questions.iter().enumerate().map(|(at, question)| format!("let q{at} = {question}\n"));
        let outputs = (0..questions.len()).map(|at| format!("output q{at}\n"));
        let rest =
            if are_apart { lets.chain(outputs).collect() } else { format!("[{}]", questions.join(", ")) };
        format!("let a = {a}\nlet b = {b}\n{rest}")
    });
    check_all(900, 600, programs, agrees_with_enumeration);
}

#[test]
fn hands_from_one_deck_agree_with_every_deal() {
    let deals = select(
        &[
            "let a = draw(deck, 2)\nlet b = draw(without(deck, a), 3)",
            "let b = draw(deck, 3)\nlet a = draw(without(deck, b), 2)",
            "let a = draw(deck, 3)\nlet b = draw(without(deck, a), 3)",
            "let c = draw(deck, 2)\nlet a = draw(without(deck, c), 2)\nlet b = draw(without(deck, c), 2)",
            "let a = draw(deck, 2)\nlet rest = without(deck, a)\nlet b = draw(rest, 2)",
            "let c = draw(deck, 1)\nlet a = draw(without(deck, c), 2)\nlet b = draw(without(without(deck, c), a), 2)",
            "var left = deck\nlet a = draw(left, 2)\nleft = without(left, a)\nlet b = draw(left, 2)",
            "let a = draw(deck, 2)\nlet b = draw(without(deck + [4], a), 2)",
            "let a = draw(deck, 2)\nlet b = draw(without(deck, a), 0)",
        ][..],
    );
    let programs = (deals, question(), question()).prop_map(|(deal, first, second)| {
        format!("let deck = [1, 2, 2, 2, 3, 6]\n{deal}\n[{first}, {second}]")
    });
    check_all(400, 300, programs, agrees_with_enumeration);
}

#[test]
fn a_second_hand_cannot_take_more_than_is_left() {
    let text = "let deck = 1..7; let a = draw(deck, 3); let b = draw(without(deck, a), 5); sum(a) > sum(b)";
    for arithmetic in [Arithmetic::Exact, Arithmetic::Float] {
        assert_eq!(solve(text, arithmetic).unwrap_err().message, "cannot draw 5 from a deck of 4");
    }
}
