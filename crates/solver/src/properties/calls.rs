//! Recursion, figures and real functions.

use oddsmith_core::Arithmetic;
use proptest::prelude::*;
use proptest::sample::select;

use super::programs::{PRELUDE, fill, number};
use super::{agrees_with_enumeration, assert_covers, check_all, solve};

/// The ways for `f` to come to its next call, where `R` is a roll that it has made.
const STEPS: [&str; 13] = [
    "f(n - 1)",
    "R + f(n - 1)",
    "f(n - 1) + R - 1",
    "1 - R + (if R > 1 { f(n - 1) } else { 2 }) + 1",
    "return R + g(n - 1)",
    "let more = f(n - 1); R + more",
    "var t = R; if R > 1 { t += f(n - 1) } else { t = g(n - 1) }; t",
    "for i in 1..2 { if i == R { return i + f(n - 1) } }; 0",
    "match R { 1 => (R == 1) + f(n - 1), _ => g(n - 1) }",
    "2 * f(n - 1) - R",
    "max(f(n - 1), g(n - 2))",
    "sum([f(n - 2) for i in 1..R])",
    "mean(f(n - 1) + d2) + R",
];
/// So many of them are a loop.
const LOOPS: usize = 9;

fn functions(step: &str, end: &str) -> String {
    format!("fn f(n) {{ let R = d2; if {end} {{ R }} else {{ {step} }} }}\nfn g(n) {{ f(n) + 1 }}\n")
}

pub fn programs() -> impl Strategy<Value = String> {
    let uses = &[
        "output f(2) + $",
        "repeat 2 { a += g(d2) }; output a > $",
        "let x = $; output prob(d3 + $ > x)",
        "let x = $; output [mean(x * f(1) + $ + d1), x]",
        "a = $; output quantile(a + g(1) + $ + d1, pick([0, 1/2, 1]))",
        "output mean(if $ > 1 { a += 5; a + d2 } else { prob(d2 == k) }) + a",
        "output floor(10 * exp(min($, 3))) + ceil(ln(abs($) + 1))",
        "output abs($)^(1/3) + sqrt(abs($)) > 1.7",
        "let xs = [sqrt(x + abs($)) for x in 1..2]; output round(7 * max(xs) - sum(xs) / 3) + (3.3 in xs)",
        "output sqrt(d3) == sqrt(2)",
        "let x = floor(2 * sqrt(d3) + d2 + $); output $; output x",
        "let x = exp(d2) - d2 > $; output d2; output x",
        "output sum([floor(x) for x in pool(2, d3^0.5)])",
    ];
    (select(&STEPS[..]), fill(uses, vec![number(), number()]))
        .prop_map(|(step, uses)| format!("{PRELUDE}{}{uses}", functions(step, "n <= 0")))
}

#[test]
fn recursion_figures_and_reals_agree_with_enumeration() {
    check_all(250, 160, programs(), agrees_with_enumeration);
}

/// Stopped after so many calls that the rest cannot show, it is solved call by call.
#[test]
fn endless_recursion_that_adds_is_exact() {
    for step in &STEPS[..LOOPS] {
        let mean = |step: &str, end: &str, arithmetic| {
            let answer = solve(&format!("{}f(25)", functions(step, end)), arithmetic).unwrap();
            answer.results[0].distribution.mean.clone().unwrap()
        };
        let endless = mean(&step.replace("n - 1", "n"), "d4 > 1", Arithmetic::Auto);
        let stopped = mean(
            &step.replace("f(", "1 * f(").replace("g(", "1 * g("),
            "n <= 0 or d4 > 1",
            Arithmetic::Float,
        );
        assert!(endless.is_exact(), "{step}");
        let rest = oddsmith_core::Ball::exactly(1e-12);
        assert_covers(&oddsmith_core::Number::Approximate(stopped.to_ball().widened(&rest)), &endless);
    }
}
