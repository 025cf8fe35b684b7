//! Dice terms with every modifier.

use oddsmith_engine::{Amount, Arithmetic, Number};
use proptest::prelude::*;
use proptest::sample::select;

use super::{agrees_with_enumeration, check_all, solve};

fn term(explosions: &'static [&'static str]) -> impl Strategy<Value = [&'static str; 8]> {
    let picks = &["", "", "kh1", "kh2", "kl1", "kl2", "dh1", "dl1", "kh5"][..];
    [
        select(&["0", "1", "2", "2", "3", "3"][..]),
        select(&["d3", "d4", "d{1, 2, 2, 4}", "d{-1: 2, 1: 1, 3: 1}"][..]),
        select(&["", "", "ro1", "ro<=2", "rr1", "ro>=3rr1"][..]),
        select(explosions),
        select(&["", "", "", "min2", "max3", "min2max5"][..]),
        select(picks),
        select(&picks[..4]),
        select(&["", "", "", "cs>=3", "cs", "cs>=3df1"][..]),
    ]
}

#[test]
fn terms_agree_with_enumeration() {
    check_all(600, term(&[""]).prop_map(|parts| parts.concat()), agrees_with_enumeration);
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
        programs.prop_map(|(form, a, b, c)| form.replace('A', a).replace('B', b).replace('C', c)),
        agrees_with_enumeration,
    );
}

/// The explosion written out as a loop of at most `DEPTH` throws, with the rest of the term applied by list functions.
fn written_out([count, die, rerolls, explosion, bounds, first, second, counting]: [&str; 8]) -> String {
    const DEPTH: usize = 9;
    let highest = if die == "d3" || die.contains(':') { 3 } else { 4 };
    let test = match explosion.trim_start_matches(['!', 'p']) {
        "" => format!("face == {highest}"),
        "1" => "face == 1".into(),
        test => format!("face {test}"),
    };
    let add = match explosion {
        _ if explosion.starts_with("!!") => "own = [sum(own) + face]",
        _ if explosion.starts_with("!p") => "own = [sum(own) + face - len(own)]",
        _ => "own = sorted(own + [face])",
    };
    let bounded = match bounds {
        "min2" => "max(x, 2)",
        "max3" => "min(x, 3)",
        "min2max5" => "clamp(x, 2, 5)",
        _ => "x",
    };
    let pick = |pick: &str| match pick.split_at_checked(2) {
        Some(("kh", n)) => format!("xs = highest(xs, {n})"),
        Some(("kl", n)) => format!("xs = lowest(xs, {n})"),
        Some(("dh", n)) => format!("xs = lowest(xs, max(0, len(xs) - {n}))"),
        Some((_, n)) => format!("xs = highest(xs, max(0, len(xs) - {n}))"),
        None => String::new(),
    };
    let score = match counting {
        "" => "x".into(),
        "cs" => format!("x >= {highest}"),
        "cs>=3" => "x >= 3".into(),
        _ => "(x >= 3) - (x == 1)".to_string(),
    };
    format!(
        "var xs = []; var whole = true
        repeat {count} {{
          var own = []
          for throw in 1..{DEPTH} {{
            let face = {die}{rerolls}
            {add}
            if not ({test}) {{ break }}
            if throw == {DEPTH} {{ whole = false }}
          }}
          xs = if whole {{ sorted(xs + [{bounded} for x in own]) }} else {{ [] }}
        }}
        {}
        {}
        output if whole {{ sum([{score} for x in xs]) }} else {{ 1000 }}",
        pick(first),
        pick(second)
    )
}

/// Each chance lies between that of the written-out loop, and that plus the chance that the loop stopped short.
#[test]
fn explosions_agree_with_written_out_loops() {
    let terms = term(&["!", "!", "!!", "!!", "!p", "!>=3", "!!>=3", "!1", "!!1", "!<=1"]);
    check_all(120, terms.prop_map(|parts| format!("{}\n{}", parts.concat(), written_out(parts))), |both| {
        let (term, written) = both.split_once('\n').unwrap();
        let Ok(found) = solve(term, Arithmetic::Auto) else { return false };
        let (found, mut expected) =
            (&found.outputs[0].1, solve(written, Arithmetic::Float).unwrap().outputs.remove(0).1.outcomes);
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

        let at_least =
            solve(&format!("{term} >= 4"), Arithmetic::Auto).unwrap().outputs.remove(0).1.mean.unwrap();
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
