//! The interpreter against values known from elsewhere.

use oddsmith_core::Number;

use crate::enumerate;
use oddsmith_core::Answer;
use oddsmith_syntax::Program;

fn parsed(text: &str) -> Program {
    Program::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

fn exact(text: &str) -> Answer {
    enumerate(&parsed(text), 100_000).unwrap_or_else(|error| panic!("{text}: {error:?}")).expect(text)
}

fn fraction(number: &Option<Number>) -> String {
    number.as_ref().unwrap().fraction().unwrap().to_string()
}

#[test]
fn finite_programs_have_their_known_means() {
    for (text, mean) in [
        ("4d6kh3", "15869/1296"),
        ("4к6d1", "15869/1296"),
        ("2d20kh", "553/40"),
        ("2d20kl1", "287/40"),
        ("5d6dh1dl1", "21/2"),
        ("2d6kh5", "7"),
        ("0d6", "0"),
        ("d%", "101/2"),
        ("4dF == 0", "19/81"),
        ("2d{1, 1, 2}", "8/3"),
        ("d{\"hit\": 3, \"miss\": 1, \"never\": 0} == \"hit\"", "3/4"),
        ("(d4)d6", "35/4"),
        ("2d6ro<=2", "25/3"),
        ("d6rr1rr2", "9/2"),
        ("d4rr1ro2", "10/3"),
        ("2d6min3", "8"),
        ("d6min5max2", "2"),
        ("4d6ro<=2kh3", "1470479/104976"),
        ("3d10cs>=8df1", "3/5"),
        ("3d4cs", "3/4"),
        ("1d20cs<=(10+5)", "3/4"),
        ("d1000000000000rr>2", "3/2"),
        ("longest_run(pool(5, d6)) >= 4", "25/162"),
        ("largest_set(pool(3, d6)) == 3", "1/36"),
        ("draw([1, 1, 2, 3], 2) == [1, 1]", "1/6"),
        ("chance(30%) and not chance(1/3)", "1/5"),
        ("let x = d20; output x given x > 10", "31/2"),
        ("let a = d6; observe a + d6 >= 10; a", "16/3"),
        ("if d2 == 1 { true } else { 3 }", "2"),
        ("var x = d6; maximize x", "7/2"),
    ] {
        assert_eq!(fraction(&exact(text).results[0].distribution.mean), mean, "{text}");
    }
    assert_eq!(fraction(&exact("let x = d6; x + x").results[0].distribution.variance), "35/3");
    assert_eq!(fraction(&exact("d6 + d6").results[0].distribution.variance), "35/6");
}

#[test]
fn certain_programs_have_their_values() {
    for (text, value) in [
        ("[0 - 7 // 2, -7 // 2, -7 mod 3, 7 mod -3, -2^2, 2^-1, 2^3^2]", "[-3, -4, 2, -2, -4, 1/2, 512]"),
        (
            "[true == 1, [true] == [1], \"1\" == 1, 1 in [true], [1, 2] < [1, 3]]",
            "[true, false, false, true, true]",
        ),
        ("[false and 1/0 > 0, true or 1/0 > 0]", "[false, true]"),
        ("[round(-5/2), floor(-1/2), ceil(1/2), abs(true), clamp(9, 1, 3)]", "[-3, -1, 1, 1, 3]"),
        ("[max(true, 0), max([false, true]), min([\"b\", \"a\"]), sum([true, 2])]", "[1, true, \"a\", 3]"),
        ("[3..1, [x * 2 for x in 1..3 if x > 1]]", "[[], [4, 6]]"),
        ("faces([1, 3, 3], [2, 3])", "[[3, 2, 1], [2, 0, 1], [1, 1, 0]]"),
        ("subsets([1, 2, 1])", "[[], [2], [1], [2, 1], [1, 1], [2, 1, 1]]"),
        ("[highest([1, 3, 2], 2), lowest([1, 3, 2], 2), lowest([1], 5)]", "[[3, 2], [2, 1], [1]]"),
        ("[without([1, 2, 1, 3], [1, 4]), unique([1, 2, 1]), repeated(7, 2)]", "[[2, 1, 3], [2, 1], [7, 7]]"),
        ("[any([]), all([]), count([1, true, 2], 1), len([[]])]", "[false, true, 2, 1]"),
        ("var xs = [[1, 2], [3]]; let ys = xs; xs[0][-1] += 5; xs + ys", "[[1, 7], [3], [1, 2], [3]]"),
        ("var x = 1; x += if true { x = 10; 1 } else { 0 }; x", "11"),
        ("var n = 0; for i in 1..9 { if i == 2 { continue }; if i == 5 { break }; n += i }; n", "8"),
        ("match 5/2 { 1 | 2 => 0, 2..3 => 1, _ => 2 }", "1"),
        ("output f(); let a = 2; let [b, c] = [a, 3]; fn f() { b * c }", "6"),
        ("let x = 1; fn f() { x }; fn g(x) { f() + x }; g(10)", "11"),
        ("fn sum(a) { return a + 1 }; param sum = 2; sum(sum)", "3"),
    ] {
        let outcomes = &exact(text).results[0].distribution.outcomes;
        assert_eq!((outcomes.len(), outcomes[0].0.to_string()), (1, value.into()), "{text}");
    }
}

#[test]
fn faults_name_their_cause_and_place() {
    for (text, cause) in [
        ("10 / (d6 - 1)", "zero"),
        ("chance(1.5)", "from 0 to 1"),
        ("if d6 { 1 } else { 2 }", "boolean"),
        ("[1, 2][d3]", "index"),
        ("observe d6 > 6; 1", "observe"),
        ("output 1 given false", "given"),
        ("draw([1, 2], 3)", "cannot draw"),
        ("match d6 { 1..5 => 0 }", "fits 6"),
        ("\"a\" < \"b\"", "number"),
        ("d{1, \"a\"}", "mixes"),
        ("2d{\"a\"}", "not a number"),
        ("d{1: 0}", "weights"),
        ("let n = 1; d(n)!", "never ends"),
        ("let n = 0; d(n)", "sides"),
        ("2d6kh(0 - 1)", "negative"),
        ("max([])", "empty"),
        ("clamp(1, 3, 2)", "above"),
        ("1..5/2", "whole"),
        ("let [a, b] = [1]; a", "length 2"),
        ("if d2 == 1 { output 1 }", "depends on a roll"),
    ] {
        let fault = enumerate(&parsed(text), 1000).expect_err(text);
        assert!(fault.message.contains(cause) && fault.span.is_some(), "{text}: {fault:?}");
    }
    let fault = enumerate(&parsed("let x = d6; 1 / (x - 4)"), 10).unwrap_err();
    assert_eq!(fault.notes, ["this happens in a run with x = 4"]);
}

#[test]
fn enumeration_gives_up_on_too_many_paths() {
    for text in
        ["d6!", "10d6", "loop { }; 1", "var n = 0; while d2 == 1 { n += 1 }; n", "repeat forever { }; 1"]
    {
        assert!(enumerate(&parsed(text), 5000).unwrap().is_none(), "{text}");
    }
}

#[test]
fn outputs_are_named_and_params_listed() {
    let answer = exact("param top = 2; for n in 1..top { output \"{{{n}}}d6\": (n)d6 }; (1 +\n 2) * 3");
    let names: Vec<_> = answer.results.iter().map(|odds| odds.name.as_str()).collect();
    assert_eq!(names, ["{1}d6", "{2}d6", "(1 + 2) * 3"]);
    assert_eq!(answer.results[0].params[..], [("top".into(), 2.into())]);
}
