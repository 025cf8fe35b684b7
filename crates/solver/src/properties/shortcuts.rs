//! The quick ways to solve and to sample, each against the general one.

use oddsmith_core::{Arithmetic, Budget, Count, Sample, Settings, Stats, Tuning};
use proptest::prelude::*;
use proptest::sample::select;

use super::programs::{PRELUDE, fill, games, number, one_of, programs};
use super::{agrees_with_enumeration, assert_covers, assert_same, check_all, counted, solve};
use oddsmith_ir::lower::Mode;
use oddsmith_syntax::Program;

#[test]
fn the_best_mean_is_that_of_the_strategy() {
    let lowest = Budget::default().with_tuning(&Tuning::LOWEST);
    check_all(150, 60, games(), |game| {
        let lines = Vec::from_iter(game.lines().filter(|line| !line.starts_with("output")));
        let Ok(played) = solve(&lines.join("\n"), Arithmetic::Exact) else { return false };
        for arithmetic in [Arithmetic::Exact, Arithmetic::Float] {
            let settings = Settings { arithmetic, mean_only: true, ..Settings::default() };
            let found = crate::solve(&Program::parse(&lines.join("\n")).unwrap(), settings, &lowest).unwrap();
            let [found, played] = [&found, &played].map(|answer| &answer.results[0].distribution);
            assert_eq!(found.yes_no, played.yes_no);
            assert!(arithmetic == Arithmetic::Float || found.mean.as_ref().unwrap().is_exact());
            assert_covers(found.mean.as_ref().unwrap(), played.mean.as_ref().unwrap());
        }
        true
    });
}

#[test]
fn overkill_is_followed_once_for_all_its_outcomes() {
    let blows = &[
        "a = max(0, a - d4)",
        "a = max($, a - d{-1, 0, 2, 5})",
        "a -= d4; if a <= $ { b += 1 }",
        "b = min(3, b + d4)",
        "b = min(5 / 2, d3 + b)",
        "let hit = d4; a = max(0, a - hit); c += hit",
        "let left = a - d4; c += left > 0; a = left",
        "row[d2 - 1] = max(0, row[0] - d4); a = row[1]",
        "a = max(0, a - d{1 / 2, 1, 3})",
        "a = max(0, a - 2d2) + $",
        "a = a / 2 + (a > 1)",
        "a = a > $",
    ];
    let blow = || fill(blows, vec![number()]);
    let outputs = fill(&["a", "a > 0", "[a <= 0, b >= 3]", "c + (b > $)"], vec![number()]);
    let texts = fill(
        &["a = d4; b = d3\n$\n$\noutput $", "a = 2 + d2\nrepeat 2 { $ }\n$\noutput $"],
        vec![blow(), blow(), outputs],
    );
    check_all(300, 250, texts.prop_map(|text| format!("{PRELUDE}{text}")), agrees_with_enumeration);
}

#[test]
fn a_function_with_a_loop_gives_the_same_on_its_own() {
    let bodies = select(
        &[
            "var n = 0; loop { n += 1; if chance(min(1, n / 4)) { break } }; n + x",
            "var n = x; while n > 0 and n < 4 { n += d{-1, 1} }; n",
            "loop { let r = d4; if r != x { return r } }",
            "var n = 0; while d2 == 1 { n = min(n + 1, 3) }; [n, x][d2 - 1]",
            "while x > 1 { }; 1",
            "var n = 0; while d2 == 1 { n += 1 }; n",
            "var n = x; while n < 9 { n += n + 1 }; n",
        ][..],
    );
    let uses = select(
        &[
            "f(1) + f(2)",
            "f(d3) > 2",
            "sum(pool(2, f(d1)))",
            "var t = 0; repeat 3 { t += f(t mod 2) }; t",
            "let unused = f(2); d2",
        ][..],
    );
    check_all(
        60,
        30,
        (bodies, uses).prop_map(|(body, used)| format!("fn f(x) {{ {body} }}\n{used}")),
        |text| {
            let [apart, inlined] = [Mode::LoopsApart, Mode::Solved].map(|mode| {
                crate::solve::solve_as(
                    &Program::parse(text).unwrap(),
                    mode,
                    Settings::default(),
                    &Budget::default(),
                )
            });
            let inlined = &inlined.unwrap().results[0].distribution;
            match apart {
                Ok(apart) => assert_same(&apart.results[0].distribution, inlined, true),
                Err(ref refusal) => {
                    assert!(
                        refusal.retry == Some(oddsmith_core::Retry::WithCaller)
                            && (text.contains("x > 1") || text.contains("{ n += 1 }"))
                    );
                    return false;
                }
            }
            true
        },
    );
}

/// Each chance of a sample lies within five standard errors of the exact one.
#[test]
fn samples_agree_with_the_solver() {
    const RUNS: u64 = 3000;
    check_all(200, 110, prop_oneof![3 => programs(), 1 => games()], |text| {
        let Ok(exact) = solve(text, Arithmetic::Auto) else { return false };
        let (program, sample) = (Program::parse(text).unwrap(), Sample { runs: RUNS, seed: 1 });
        let sample = match crate::simulate(&program, sample, false, &Budget::default()) {
            Err(rare) if rare.code() == oddsmith_core::Code::NoRunLeft => return false,
            sample => sample.unwrap(),
        };
        assert_eq!(exact.results.len(), sample.results.len());
        for (exact, sample) in exact.results.iter().zip(&sample.results) {
            let runs = sample.distribution.samples.unwrap() as f64;
            for (value, _) in exact.distribution.outcomes.iter().chain(&sample.distribution.outcomes) {
                let [p, seen] = [exact, sample].map(|odds| odds.chance_of(value).unwrap().to_f64());
                assert!(
                    p > 0.0 && (seen - p).abs() <= 5.0 * (p * (1.0 - p) / runs).sqrt() + 3.0 / runs,
                    "{value}: {seen}, not {p}"
                );
            }
        }
        true
    });
}

/// With the lowest thresholds each text takes the method that `count` counts, and with the usual ones it does not.
fn both_methods_agree(count: Count, least: u32, texts: impl Strategy<Value = String>) {
    check_all(40, least, texts, |text| {
        let (expected, unused) = counted(text, Arithmetic::Exact, &Tuning::USUAL, count);
        let (found, used) = counted(text, Arithmetic::Float, &Tuning::LOWEST, count);
        assert_eq!((unused, found.results.len()), (0, expected.results.len()));
        for (found, expected) in found.results.iter().zip(&expected.results) {
            assert_same(&found.distribution, &expected.distribution, false);
        }
        used > 0
    });
}

fn blow() -> BoxedStrategy<String> {
    one_of(&[
        "a = max(0, a - d(k))",
        "a = min(6, a + d2 - 1); b = max(0, b - (d(k) > 1))",
        "if chance(1 / k) { b = max(0, b - 1) } else { a = max(0, a - 1) }",
        "while d3 == 1 { a = max(0, a - 1) }",
        "observe d6 > 1 or a > k",
    ])
}

fn duels() -> BoxedStrategy<String> {
    let outputs = one_of(&["a > 0", "[a, b]", "a + b + k"]);
    let text =
        &["let k = d3 + 1; var a = 6; var b = 5\nwhile a > 0 and b > 0 { $; $; b -= d(k) > 1 }\noutput $"];
    fill(text, vec![blow(), blow(), outputs]).boxed()
}

#[test]
fn a_loop_gives_the_same_in_parts() {
    both_methods_agree(Count::Parts, 40, duels());
}

#[test]
fn a_search_gives_the_same_when_it_is_indexed_directly() {
    both_methods_agree(Count::Grids, 35, duels());
}

/// Variables and items are shifted, clamped, compared and copied, and some are no whole numbers.
#[test]
fn kernels_give_the_same_as_running_each_step() {
    let step = || {
        one_of(&[
            "a = max(-2, a - d3)",
            "b = min(5, b + d2) - (a == 2)",
            "if a != b and 3 > a { a = b } else { b = 1 - b }",
            "xs[d2] = max(0, xs[1] - d2)",
            "xs = [x - 1 for x in xs if x >= 1] + [a, 2, b]; xs = xs[..2]",
            "if any([x <= 0 for x in xs]) { a += 1/2 }",
            "a = [b, xs[0], true][d3 - 1]",
            "b = min(lift(b), 4)",
            "xs = [xs[2], xs[0], xs[1] + 2^29 * (d2 - 1)]",
            "observe a < b + d4",
        ])
    };
    let text = &["fn lift(x) { if x < 2 { x + 2 } else { x } }
        var a = d4; var b = d3; var xs = [3, d2, 1]\nrepeat 3 { $; $; $ }\noutput $"];
    let outputs = one_of(&["[a, b, xs]", "a + xs[1]", "xs[0] > b"]);
    check_all(150, 130, fill(text, vec![step(), step(), step(), outputs]), |text| {
        const UNTRACED: Tuning = Tuning { busy_location: usize::MAX, ..Tuning::USUAL };
        let (expected, unused) = counted(text, Arithmetic::Exact, &UNTRACED, Count::KernelUses);
        let (found, used) = counted(text, Arithmetic::Exact, &Tuning::LOWEST, Count::KernelUses);
        assert_eq!(unused, 0);
        assert_same(&found.results[0].distribution, &expected.results[0].distribution, true);
        used > 0
    });
}

/// Small games like Yahtzee. A table of the strategy needs every state, so asking for one turns the regions off.
#[test]
fn regions_give_the_same_as_every_state() {
    let rerolls = one_of(&[
        "repeat 2 { if choose([false, true]) { die = d3 } }",
        "die = again(die); die = again(die)",
        "var left = 2; while left > 0 and choose([true, false]) { die = d3; left -= 1; cost += 1 }",
        "if oppose([false, true]) { die = d3 }; if d3 == 1 { continue }",
        "die = turn(die, open)",
        "die = max(die + choose(0..1) - d2, 0); if len(open) == 2 { die = again(die) }",
    ]);
    let scores = one_of(&[
        "let box = choose(open); total += box * (die == box); open = without(open, [box])",
        "let box = choose([b for b in 1..3 if b in open]); total += die >= box; open = without(open, [box])",
        "total += die * open[0]; open = open[1..]; high = min(high + die, 3)",
    ]);
    let loops = one_of(&["repeat 3", "for round in 1..2", "while len(open) > 1"]);
    let goals = one_of(&["maximize total - cost / 3", "minimize total + (high >= 3)", "maximize total >= 3"]);
    let text = &["fn again(x) { if choose([false, true]) { d3 } else { x } }
        fn turn(x, boxes) { let y = again(again(x)); y + (y in boxes) }
        var open = [3, 2, 1]; var total = 0; var cost = 0; var high = d2
        $ { var die = d3\n$\n$ }\n$\noutput [open, high]; output cost"];
    check_all(120, 90, fill(text, vec![loops, rerolls, scores, goals]), |text| {
        let settings = Settings { strategy: true, ..Settings::default() };
        let expected = crate::solve(&Program::parse(text).unwrap(), settings, &Budget::default()).unwrap();
        [Arithmetic::Exact, Arithmetic::Float].into_iter().all(|arithmetic| {
            let (found, visits) = counted(text, arithmetic, &Tuning::LOWEST, Count::RegionVisits);
            for (found, expected) in found.results.iter().zip(&expected.results) {
                assert_same(&found.distribution, &expected.distribution, arithmetic == Arithmetic::Exact);
            }
            visits > 0
        })
    });
}

#[test]
fn dice_that_are_only_compared_are_dealt_by_their_order() {
    let pools = one_of(&[
        "let a = pool(3, d3); let b = pool(2, d3)",
        "let a = pool(2, d5); let b = pool(2, d5)",
        "let a = pool(d2 + 1, d{1, 1, 2, 7}); let b = pool(2, d{1, 1, 2, 7})",
    ]);
    let rules = one_of(&[
        "for i in 0..1 { if a[i] != b[i] { n = len([x for x in a if x > b[i]]); break } }",
        "var left = b; for x in a { if x in left { left = without(left, [x]); n += 1 } }",
        "for x in a { n += count(b, x) * (max(x, b[-1]) < max(b)) }",
        "n = sum([beats(x, b) for x in unique(a + b)]) + (a > b)",
        // These read the faces themselves.
        "for x in a { n += (x > b[0]) + (x > 2) }",
        "for x in a { if x > b[0] { n = x } }",
        "for x in a { n += beats(x, b + [2]) }",
    ]);
    let text = &["fn beats(x, ys) { len([y for y in ys if x > y]) }\n$; var n = 0\n$\noutput n"];
    check_all(100, 20, fill(text, vec![pools, rules]), |text| {
        assert!(agrees_with_enumeration(text));
        let (expected, unused) = counted(text, Arithmetic::Exact, &Tuning::USUAL, Count::DealtOrders);
        let (found, used) = counted(text, Arithmetic::Exact, &Tuning::LOWEST, Count::DealtOrders);
        assert_same(&found.results[0].distribution, &expected.results[0].distribution, true);
        used > unused
    });
}

#[test]
fn squaring_gives_the_same_as_every_pass() {
    let step = || {
        one_of(&[
            "a = max(0, a - d2 + 1)",
            "a = min(4, a + (d3 == 1))",
            "if a == 0 and d2 == 1 { break }",
            "if a == 1 { a = d4 }",
            "observe d6 > 1 or a > 2",
            "b = (b + a) mod 2",
            "if chance(1 / 10^90) { a = 4 - a }",
        ])
    };
    let parts = vec![
        one_of(&["9", "16", "21", "d2 + 20"]),
        step(),
        step(),
        step(),
        one_of(&["a", "[a, b]", "a > b"]),
    ];
    let text = &["var a = d4; var b = 0\nrepeat $ { $; a = min(4, a + (d8 == 1)); $; $ }\noutput $"];
    both_methods_agree(Count::SquaredPasses, 20, fill(text, parts));
}

#[test]
fn hands_give_the_same_when_dealt_one_by_one() {
    let pools = one_of(&["pool(3, d4)", "pool(2, d{1, 1, 2, 5})", "draw([1, 2, 2, 3, 4, 6], 3)"]);
    let uses = one_of(&["hand", "[hand[d2 - 1], hand]", "len(subsets(hand))"]);
    both_methods_agree(Count::DealtHands, 40, fill(&["let hand = $\noutput $"], vec![pools, uses]));
}

#[test]
fn a_call_gives_the_same_when_it_is_put_off() {
    let bodies =
        one_of(&["max(f(n - 1), d3)", "f(n - 1) * d2 mod 5", "min(f(n - 1), f(max(0, n - 2)) + d2)"]);
    let text = &["fn f(n) { if n == 0 { d2 } else { $ } }\noutput f($)"];
    both_methods_agree(Count::PostponedCalls, 40, fill(text, vec![bodies, one_of(&["4", "7", "d3 + 3"])]));
}

#[test]
fn only_a_game_whose_states_never_end_is_taken_for_one() {
    let game = |body: &str| {
        let text = format!(
            "var x = 0
             loop {{ if d20 == 1 {{ x = 0; break }}; x += d12; {body}; if choose([true, false]) {{ break }} }}
             maximize x"
        );
        let budget =
            Budget::default().with_tuning(&Tuning::LOWEST).with_stats(Stats::new(Default::default, false));
        let settings = Settings { mean_only: true, arithmetic: Arithmetic::Float, ..Settings::default() };
        (
            crate::solve(&Program::parse(&text).unwrap(), settings, &budget),
            budget.stats().unwrap().count(Count::States),
        )
    };
    for body in ["x += 0", "if x < 50 { continue }"] {
        let (refusal, states) = game(body);
        assert!(refusal.unwrap_err().hints[0].text.contains("x = min(x") && states < 10_000);
    }
    for body in ["x = min(x, 900)", "if x > 900 { break }", "x = x mod 900"] {
        assert!(game(body).0.is_ok(), "{body}");
    }
}
