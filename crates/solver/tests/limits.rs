//! Long programs work, and deep ones are refused, within a small stack.

use oddsmith_core::Sample;
use oddsmith_core::{Budget, Result, Severity};
use oddsmith_solver::Program;

/// The mean of one run, on the 1 MB of stack that WebAssembly and Windows give.
fn mean(text: String) -> Result<f64> {
    let work = move || {
        let answer = oddsmith_solver::simulate(
            &Program::parse(&text)?.clone(),
            Sample { runs: 1, seed: 1 },
            false,
            &Budget::default(),
        )?;
        Ok(answer.results[0].distribution.mean.as_ref().map_or(f64::NAN, |mean| mean.to_f64()))
    };
    oddsmith_core::threads::with_deep_stack(work)
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

fn calls(depth: usize, open: &str, close: &str) -> String {
    let functions: String =
        (1..depth).map(|n| format!("fn f{n}() {{ {open}f{}(){close} }}\n", n - 1)).collect();
    format!("fn f0() {{ 1 }}\n{functions}f{}()", depth - 1)
}

fn is_limit(text: String) -> bool {
    mean(text).is_err_and(|error| error.severity == Severity::Limit)
}

#[test]
fn flat_chains_are_not_nesting() {
    assert_eq!(mean(format!("1{}", " + 1".repeat(99_999))), Ok(100_000.0));
    assert_eq!(mean(format!("let a = false; {} {{ 7 }}", "if a{1}else ".repeat(80_000))), Ok(7.0));
    let lets: String = (1..30_000).map(|n| format!("let a{n} = a{} + 1\n", n - 1)).collect();
    assert_eq!(mean(format!("output f(); fn f() {{ a29999 }}; let a0 = 1\n{lets}")), Ok(30_000.0));
}

#[test]
fn nesting_is_allowed_to_200_and_no_further() {
    for (open, close) in [
        ("(", ")"),
        ("-", ""),
        ("1^", ""),
        ("abs(", ")"),
        ("d(", ")"),
        ("d{", "}"),
        ("1 * (0 + ", ")"),
        ("if true { ", " } else { 0 }"),
        ("match 1 { _ => ", " }"),
    ] {
        assert_eq!(mean(nested(open, "1", close, 200)), Ok(1.0), "{open}");
        assert!(is_limit(nested(open, "1", close, 201)), "{open}");
        assert!(is_limit(nested(open, "1", close, 20_000)), "{open}");
    }
    assert_eq!(mean(nested("for i in [1] { ", "output i", " }", 199)), Ok(1.0));
    for (open, close) in
        [("not ", ""), ("[", "]"), ("", "[0]"), ("if ", " {1}"), ("match ", " {}"), ("loop {", "}")]
    {
        assert!(is_limit(nested(open, "x", close, 20_000)), "{open}{close}");
    }
    for (open, close) in [
        ("match 1 { _ => x = 1 or 1 and 1 == 1..1 + 1 * ", "}"),
        ("if x { output 1 + ", "}"),
        ("d6ro(1 + ", ")"),
    ] {
        assert!(is_limit(nested(open, "x", close, 300)), "{open}");
    }
    assert!(is_limit(nested("(", "x", &format!("){}", "[0]".repeat(90)), 100)));
    assert!(is_limit(nested("true or true and 1 == 1..1 + 1 * (", "1", ")", 200)));
}

#[test]
fn calls_count_as_nesting() {
    assert_eq!(mean(calls(200, "", "")), Ok(1.0));
    assert_eq!(mean(calls(150, "sum(pool(1, ", "))")), Ok(1.0));
    assert!(is_limit(calls(201, "", "")));
    assert!(is_limit(calls(20_000, "", "")));
    assert!(is_limit(calls(100, &"abs(".repeat(100), &")".repeat(100))));
    // The deepest that is accepted must fit the stack, whatever it is made of.
    for (open, close) in
        [("abs(", ")"), ("1d1kh(", ")"), ("d{", "}"), ("[x for x in [", "]][0]"), ("pool(1, ", ")[0]")]
    {
        let mut means = (2..).map(|depth| mean(calls(depth, &open.repeat(10), &close.repeat(10))));
        assert_eq!(means.find(|mean| *mean != Ok(1.0)).unwrap().unwrap_err().severity, Severity::Limit);
    }
}

#[test]
fn huge_texts_and_numbers_are_refused() {
    assert!(is_limit(format!("1{}", " ".repeat(1 << 20))));
    assert!(is_limit("9".repeat(302_000)));
    assert!(is_limit(format!("d{}", "9".repeat(900_000))));
    assert!(is_limit(format!("d6{}", "kh".repeat(100_000))));
}
