//! Dice terms and other short ways against the steps written out, on generated rolls.

use oddsmith_core::{Budget, Settings, Severity};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::properties::check_all;
use oddsmith_syntax::Dialect;
use oddsmith_syntax::Program;
use oddsmith_syntax::dialects::Message;

/// `N` is a small number, and `T` a test.
fn modifiers(dialect: Dialect) -> &'static [&'static str] {
    match dialect {
        Dialect::Roll20 => {
            &["r1", "roT", "!", "!!", "!p", "khN", "klN", "dN", "dhN", ">N", "<Nf3", "csT", "sd", "mt"]
        }
        Dialect::Foundry => &[
            "rT", "rr1", "r1<3", "x3", "xoT", "x1=3", "khN", "klN", "dlN", "dhN", "csT", "cfT", "dfT", "sfT",
            "minN", "maxN", "msT", "odd",
        ],
        _ => {
            &["kT", "khN", "klN", "pT", "phN", "plN", "rr1", "roT", "rolN", "raT", "e3", "eh1", "miN", "maN"]
        }
    }
}

fn rolls(dialect: Dialect) -> impl Strategy<Value = String> {
    let modifier = (select(modifiers(dialect)), select(&["N", "<N", ">N"][..]), 0..5u8)
        .prop_map(|(modifier, test, number)| modifier.replace('T', test).replace('N', &number.to_string()));
    let term = move || {
        let dice = select(&["d3", "2d3", "2d3", "3d3", "0d3", "2d4"][..]);
        (dice, vec(modifier.clone(), 0..3))
            .prop_map(|(dice, modifiers)| dice.to_string() + &modifiers.concat())
    };
    let frames: &[&str] = match dialect {
        Dialect::Roll20 => {
            &["A", "A", "{A, 2}kl1", "{A+1}>3f<1", "{A+1d2}k2", "round(A/2) % 2", "[[1d2]]d2 - A ** 2"]
        }
        Dialect::Foundry => {
            &["A", "A", "{A, 2}kh", "{A, 1d2}cs>1", "max(A, 2) % 2", "(1d2)d2 * A[fire] + 1dc + 1df"]
        }
        _ => &["A", "A", "(A)kh1", "(A, 2)kh1", "(A, 1d2)p1", "-A / 2", "A // 2 % 2 >= 1"],
    };
    (select(frames), term()).prop_map(|(frame, term)| frame.replace('A', &term))
}

fn agrees(dialect: Dialect, text: &str) -> bool {
    let Ok(message) = Message::read(dialect, text) else { return false };
    let [quick, plain] = [false, true].map(|is_plain| {
        let program = Program::parse(&message.program(is_plain))?;
        // A hand that explodes without end is given up on soon.
        crate::solve(&program, Settings::default(), &Budget::new(1_500_000))
    });
    if [&quick, &plain].iter().any(|own| own.as_ref().is_err_and(|limit| limit.severity == Severity::Limit)) {
        return false;
    }
    let [quick, plain] = [quick, plain].map(|answer| answer.unwrap().results.remove(0).distribution);
    for (value, chance) in plain.outcomes.iter().filter(|(_, chance)| chance.to_f64() > 1e-4) {
        let (_, own) = quick.outcomes.iter().find(|(own, _)| own == value).unwrap();
        assert!(own.compare(chance).is_none_or(|order| order.is_eq()), "{value}: {own:?} is not {chance:?}");
    }
    true
}

#[test]
fn short_ways_change_no_chance() {
    for &dialect in Dialect::ALL {
        check_all(120, 90, rolls(dialect), |text| agrees(dialect, text));
    }
}
