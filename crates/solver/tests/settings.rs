//! `--set`, `--sweep` and their constants.

use oddsmith_core::{Budget, Sample};
use oddsmith_solver::Program;
use oddsmith_syntax::constant;

const TEXT: &str = "param win = 1/2; param stance = \"tiger\"; param twice = win * 2
fn weapon() { 2d1 }; fn attack(n) { n }; let bonus = 1; attack(weapon() + bonus)";

fn params(program: &Program) -> Vec<String> {
    let answer =
        oddsmith_solver::simulate(program, Sample { runs: 1, seed: 1 }, false, &Budget::default()).unwrap();
    answer.results[0].params.iter().map(|(_, value)| value.to_string()).collect()
}

#[test]
fn a_param_takes_a_constant_expression() {
    let mut program = Program::parse(TEXT).unwrap();
    assert_eq!(
        Vec::from_iter(program.params().into_iter().map(|param| param.name)),
        ["win", "stance", "twice", "weapon"]
    );
    program.set("win", "0,55").unwrap();
    program.set("stance", "\"dragon\"").unwrap();
    assert_eq!(params(&program), ["11/20", "\"dragon\"", "11/10"]);
    program.set("twice", "[win, 2^3]").unwrap();
    program.set("stance", "\"a b\"").unwrap();
    program.set_value("win", 1.into()).unwrap();
    assert_eq!(params(&program), ["1", "\"a b\"", "[1, 8]"]);
}

#[test]
fn a_function_takes_dice_unless_they_are_in_doubt() {
    let mut program = Program::parse(TEXT).unwrap();
    assert!(program.set("weapon", "3d6ro<2").unwrap_err().message.contains("could include 2"));
    program.set("weapon", "5d1 + bonus").unwrap();
    let answer =
        oddsmith_solver::simulate(&program, Sample { runs: 1, seed: 1 }, false, &Budget::default()).unwrap();
    assert_eq!(answer.results[0].distribution.outcomes[0].0, 7.into());
}

#[test]
fn a_bad_setting_is_named_and_changes_nothing() {
    let mut program = Program::parse(TEXT).unwrap();
    for (name, text, mention) in [
        ("win", "d6", "constant"),
        ("win", "1 +", "expected a value"),
        ("win", "", "nothing"),
        ("win", "1,500", "write `1500` or `1.500`"),
        ("win", "twice", "unknown name"),
        ("weapon", "weapon()", "endless"),
    ] {
        let error = program.set(name, text).unwrap_err();
        assert!(error.message.contains(name) && format!("{error:?}").contains(mention), "{error:?}");
    }
    assert_eq!(params(&program), ["1/2", "\"tiger\"", "1"]);
}

#[test]
fn a_comma_that_may_separate_thousands_is_refused() {
    for text in ["1,500", "-12,000", "1,250%"] {
        assert!(constant(text).unwrap_err().message.contains("two ways"), "{text}");
    }
    for (text, value) in [("0,125", "1/8"), ("-0,500", "-1/2"), ("1,50", "3/2"), ("1,5000", "3/2")] {
        assert_eq!(constant(text).unwrap().to_string(), value);
    }
}

#[test]
fn constants_are_literals_only() {
    for text in ["0.55", "0,55", " 55% ", "11/20", "+0.55"] {
        assert_eq!(constant(text).unwrap().to_string(), "11/20");
    }
    assert_eq!(
        constant("[−3, -1/2, true, \"a\", [0,55]]").unwrap().to_string(),
        "[-3, -1/2, true, \"a\", [0, 55]]"
    );
    for text in ["", "d6", "word", "1 + 1", "1/0", "1,2,3"] {
        assert!(constant(text).is_err(), "{text}");
    }
}
