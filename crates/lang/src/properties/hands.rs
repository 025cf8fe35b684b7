//! Questions about hands, which are folded over faces, against going through every hand.

use proptest::prelude::*;
use proptest::sample::select;

use super::programs::fill;
use super::{agrees_with_enumeration, check_all};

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
        "if a[0] > 2 { sum($) } else { 0 }",
        "if a[-1] > 1 { sum([6 / (x - 1) for x in a]) } else { len($) }",
    ];
    fill(templates, vec![list()])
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
