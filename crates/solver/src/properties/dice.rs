//! Dice terms with every modifier.

use oddsmith_core::{Arithmetic, Number};
use proptest::prelude::*;
use proptest::sample::select;

use super::{agrees_with_enumeration, check_all, solve};

/// Each die with its highest face.
const DICE: &[(&str, &str)] = &[
    ("d3", "3"),
    ("d4", "4"),
    ("d(2 + 2)", "4"),
    ("dF", "1"),
    ("d{0..3}", "3"),
    ("d{1, 2, 2, 4}", "4"),
    ("d{-1: 2, 1: 1, 3: 1}", "3"),
    ("d{1/2, 2, 3: 1/2}", "3"),
];
const STAGES: &[&[&str]] = &[
    &["rr"],
    &["ro"],
    &["!", "x", "!!", "!p"],
    &["min"],
    &["max"],
    &["kh", "k", "kl", "dh", "dl", "d"],
    &["cs", "df"],
];
const TESTS: &[&str] = &["1", "3", "=1", "(1 + 2)", "<=1", "<2", ">=3", ">2", "≥3", "<=-1"];

/// A count, a die, and modifiers of any kind, in the order in which they act and any number of times: each a name and what follows it.
#[derive(Clone, Debug)]
struct Term(&'static str, (&'static str, &'static str), Vec<(&'static str, &'static str)>);

fn term(explosions: &'static [&'static str]) -> impl Strategy<Value = Term> {
    let or_none = || prop_oneof![1 => Just(""), 2 => select(TESTS)];
    let modifier = prop_oneof![
        (select(&["ro", "rr"][..]), select(TESTS)),
        (select(&["min", "max"][..]), select(&["2", "3", "5", "(3/2)"][..])),
        (select(&["kh", "k", "kl", "dh", "dl", "d"][..]), select(&["1", "1", "2", "0", "5", "(1 + 1)"][..])),
        (Just("cs"), or_none()),
    ];
    let count = select(if explosions == [""] {
        &["", "0", "1", "2", "3", "(d2)"][..]
    } else {
        &["", "0", "1", "2", "(d2)"]
    });
    let exploding = (select(explosions), prop::collection::vec(or_none(), 1..3));
    let parts =
        (prop::collection::vec(modifier, 0..4), exploding, prop::collection::vec(select(TESTS), 0..3));
    let modifiers = parts.prop_flat_map(|(mut all, (explosion, tests), failures)| {
        let counts = all.iter().any(|(name, _)| *name == "cs");
        all.extend(failures.into_iter().filter(|_| counts).map(|test| ("df", test)));
        all.extend(tests.into_iter().filter(|_| !explosion.is_empty()).map(|test| (explosion, test)));
        Just(all).prop_shuffle().prop_map(|mut all| {
            all.sort_by_key(|(name, _)| STAGES.iter().position(|stage| stage.contains(name)));
            all
        })
    });
    // Side by side, two bare `!` are one `!!`.
    let is_clear = |term: &Term| {
        term.2.windows(2).all(|pair| pair[0] != ("!", "") || pair[1].0 != "!")
            && term.2.first().is_none_or(|(name, _)| *name != "d")
            && !["!=", "x1", "x3", "x("]
                .iter()
                .any(|tie_error| term.written().replace("max", "").contains(tie_error))
    };
    (count, select(DICE), modifiers)
        .prop_map(|(count, die, all)| Term(count, die, all))
        .prop_filter("ambiguous", is_clear)
}

impl Term {
    fn written(&self) -> String {
        self.2.iter().fold(format!("{}{}", self.0, self.1.0), |text, (name, rest)| text + name + rest)
    }

    /// Whether `x` passes any test of the modifiers with these names.
    fn passes(&self, names: &[&str]) -> String {
        let tests = self.2.iter().filter(|(name, _)| names.contains(name)).map(|(_, test)| {
            match test.chars().next() {
                None => format!(" or x >= {}", self.1.1),
                Some('<' | '>' | '≥') => format!(" or x {test}"),
                _ => format!(" or x == {}", test.trim_start_matches('=')),
            }
        });
        format!("(false{})", tests.collect::<String>())
    }

    /// The term as the manual describes it, from plain dice and lists. A run of too many throws gives 1000.
    fn written_out(&self) -> String {
        let steps = |step: fn(&str, &str) -> Option<String>| {
            self.2.iter().filter_map(|(name, number)| step(name, number)).collect::<Vec<_>>().join("; ")
        };
        let add = match self.2.iter().map(|(name, _)| *name).find(|name| name.starts_with('!')) {
            Some("!!") => "[sum(own) + x]",
            Some("!p") => "[sum(own) + x - len(own)]",
            _ => "sorted(own + [x])",
        };
        // Dice that stay apart make many more states.
        let most = if add.starts_with("sorted") { 4 } else { 7 };
        let floors = steps(|name, n| (name == "min").then(|| format!("xs = [max(x, {n}) for x in xs]")));
        let ceilings = steps(|name, n| (name == "max").then(|| format!("xs = [min(x, {n}) for x in xs]")));
        let picks = steps(|name, n| match name {
            "kh" | "k" => Some(format!("xs = highest(xs, {n})")),
            "kl" => Some(format!("xs = lowest(xs, {n})")),
            "dh" => Some(format!("xs = lowest(xs, max(0, len(xs) - {n}))")),
            "dl" | "d" => Some(format!("xs = highest(xs, max(0, len(xs) - {n}))")),
            _ => None,
        });
        let counts = self.2.iter().any(|(name, _)| *name == "cs");
        let score =
            if counts { format!("{} - {}", self.passes(&["cs"]), self.passes(&["df"])) } else { "x".into() };
        format!(
            "fn allowed() {{ loop {{ let x = {}; if not {} {{ return x }} }} }}
            var xs = []; var whole = true
            repeat {} {{
              var own = []
              for throw in 1..{most} {{
                var x = allowed(); if {} {{ x = allowed() }}
                own = {add}
                if not {} {{ break }}
                if throw == {most} {{ whole = false }}
              }}
              xs = if whole {{ sorted(xs + own) }} else {{ [] }}
            }}
            {floors}\n{ceilings}\n{picks}
            output if whole {{ sum([{score} for x in xs]) }} else {{ 1000 }}",
            self.1.0,
            self.passes(&["rr"]),
            if self.0.is_empty() { "1" } else { self.0 },
            self.passes(&["ro"]),
            self.passes(&["!", "x", "!!", "!p"]),
        )
    }
}

#[test]
fn terms_agree_with_enumeration() {
    check_all(
        600,
        540,
        term(&[""]).prop_map(|term| format!("output {}", term.written())),
        agrees_with_enumeration,
    );
}

#[test]
fn independent_rolls_agree_with_enumeration() {
    let roll =
        || select(&["3d3", "2d4kh1", "d{0, 7, 100}", "(d4 / 2)", "2", "dF", "(0 - d3)", "(2d2 * 3)"][..]);
    let forms = &[
        "A + B + C",
        "A - B + C",
        "max(A, B) - C",
        "min(A, B, C)",
        "A >= B + C",
        "A * B == C",
        "A + A + A != B",
    ][..];
    let programs = (select(forms), roll(), roll(), roll());
    check_all(
        200,
        175,
        programs.prop_map(|(form, a, b, c)| form.replace('A', a).replace('B', b).replace('C', c)),
        agrees_with_enumeration,
    );
}

/// Each chance lies between that of the written-out loop, and that plus the chance that the loop stopped short.
#[test]
fn explosions_agree_with_written_out_loops() {
    let terms = term(&["!", "x", "!!", "!!", "!p"])
        .prop_map(|term| format!("output {}\n{}", term.written(), term.written_out()));
    check_all(120, 80, terms, |both| {
        let (term, written) = both.split_once('\n').unwrap();
        let found = match solve(term, Arithmetic::Auto) {
            Err(refusal) => {
                assert!(
                    refusal.message.contains("never ends") || refusal.message.starts_with("no face"),
                    "{refusal}"
                );
                return false;
            }
            Ok(found) => found,
        };
        let (found, mut expected) = (
            &found.results[0].distribution,
            solve(written, Arithmetic::Float).unwrap().results.remove(0).distribution.outcomes,
        );
        let short =
            expected.pop_if(|(value, _)| *value == 1000.into()).map_or(0.0, |(_, chance)| chance.to_f64());
        for (value, least) in &expected {
            let chance = found
                .outcomes
                .iter()
                .find(|(own, _)| own == value)
                .map_or(0.0, |(_, chance)| chance.to_f64());
            assert!(
                (least.to_f64() - 1e-11..=least.to_f64() + short + 1e-11).contains(&chance),
                "{value}: {chance}"
            );
        }
        let unlisted = found.unlisted.as_ref().unwrap().to_f64();
        let total: f64 = found.outcomes.iter().map(|(_, chance)| chance.to_f64()).sum();
        assert!(unlisted <= 1e-12 && (total + unlisted - 1.0).abs() < 1e-12);
        let mut mean = Number::ZERO;
        found
            .outcomes
            .iter()
            .for_each(|(value, chance)| mean.add_product(chance, &(&value.as_number().unwrap()).into()));
        assert!((mean.to_f64() - found.mean.as_ref().unwrap().to_f64()).abs() < 1e-8);

        let at_least = solve(&format!("{term} >= 4"), Arithmetic::Auto)
            .unwrap()
            .results
            .remove(0)
            .distribution
            .mean
            .unwrap();
        let below: f64 = found
            .outcomes
            .iter()
            .filter(|(value, _)| *value < 4.into())
            .map(|(_, chance)| chance.to_f64())
            .sum();
        assert!((at_least.to_f64() + below - 1.0).abs() < 1e-11);
        true
    });
}
