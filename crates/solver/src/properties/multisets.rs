//! Lists that are kept sorted or cut short, against enumeration. Many of the generated uses do see the order.

use proptest::prelude::*;
use proptest::sample::select;

use super::programs::{fill, one_of};
use super::{agrees_with_enumeration, check_all};

fn index() -> BoxedStrategy<String> {
    one_of(&[
        "d3 - 1",
        "d3 - 1",
        "d3 - 1",
        "pick(0..2)",
        "d(len(xs)) - 1",
        "d2 - 1",
        "d3 - 2",
        "pick([0, 1, 1])",
    ])
}

fn change() -> BoxedStrategy<String> {
    let templates = &[
        "xs[$] += 1",
        "xs[$] = 2",
        "t += xs[$]",
        "let i = $; xs[i] += 1; t += xs[i] > 2",
        "let i = $; xs[i] += i",
        "let i = $; repeat 2 { xs[i] += 1 }",
        "let i = $; repeat 2 { xs[$] += 1; t += xs[i] }",
        "let i = $; let old = xs; xs[i] = 0; t += old[i]",
        "let i = $; t += xs[i]; xs = ys; t *= xs[i]",
        "let i = $; t += xs[i] * ys[i]",
        "let i = $; let j = $; xs[i] += xs[j]",
        "for i in 0..2 { xs[i] += xs[i] < 2 and d2 == 1 }",
        "for i in 0..len(xs) - 1 { if xs[i] == 1 { xs[i] = d3 } }",
        "for i in 0..1 { xs[i] += 2 }",
        "for i in 0..2 { xs[i] += max(xs) }",
        "for i in 0..2 { xs[i] += t; t += 1 }",
        "for i in 0..2 { if xs[i] == 1 { break }; xs[i] += 2 }",
        "for x in xs { t += x * x }",
        "for x in xs { t = max(t, x) }",
        "for x in xs { t = 2 * t + x }",
        "for x in xs { t = max(t, x); t += 1 }",
        "for x in xs { t = x }",
        "for x in xs { observe x != 0 or t > 0; t += 1 }",
        "for x in xs { observe x != 1 or d2 == 1; t += 6 / x }",
        "for x in sorted(xs) + ys { observe x != 3; t += 1 / (x - 2) }",
        "for x in xs { t = x - t }",
        "for x in xs { ys = ys + [x + 1] }",
        "xs = [x + (x < 2 and d2 == 1) for x in xs]",
        "ys = [x + (x == 1 and d2 == 1) for x in xs]",
        "ys = ys + [d3]",
        "ys = sorted(ys + xs)",
    ];
    fill(templates, vec![index(), index()]).boxed()
}

#[test]
fn sorted_lists_agree_with_enumeration() {
    let outputs = one_of(&[
        "[t, sorted(xs)]",
        "[t, sorted(xs)]",
        "[t, sorted(xs), sorted(ys)]",
        "[t, max(xs), ys[-1]]",
        "[t, highest(ys, 2), sum(xs)]",
        "[min(ys), count(xs, 2)]",
        "[sorted(ys)[1], sorted(xs)[-1]]",
        "[max(ys), lowest(ys, 2), pick(xs)]",
        "[t, xs]",
    ]);
    let templates = &[
        "var xs = [1, 0, 2]; var ys = [2, 3, 1]; var t = 0\nrepeat 2 { $ }\n$\noutput $",
        "var xs = pool(3, d2); var ys = [2, 3, 1]; var t = 0\nys = xs + ys[..0]; xs = highest(ys, 3); $\n$\noutput $",
        "var xs = [0, d2, 1]; var ys = [2, 3, 1]; var t = 0\nvar n = 0\nwhile n < 2 { n += 1; $ }\n$\noutput $",
    ];
    check_all(700, 600, fill(templates, vec![change(), change(), outputs]), agrees_with_enumeration);
}

/// A game with a hand and a deck. The objective, the choices and another output may each need their order, or not.
fn card_game() -> impl Strategy<Value = String> {
    let readings = || {
        select(vec![
            "sum(hand)",
            "max(hand)",
            "largest_set(hand)",
            "hand[0]",
            "hand[-1]",
            "deck[0]",
            "min(deck)",
        ])
    };
    let options = select(vec!["[0, 1]", "[1, 0]", "hand", "unique(hand)", "[len(deck), 2]"]);
    let card = select(vec!["[d2]", "[d2 + pick]", "draw(deck, 1)"]);
    let added = select(vec!["hand + card", "card + hand", "without(hand, [pick]) + card"]);
    (options, card, added, readings(), readings(), readings()).prop_map(
        |(options, card, added, tested, objective, other)| {
            format!(
                "var deck = [2, 3, 1, 2]
                 var hand = [d2]
                 for turn in 1..2 {{
                   let pick = choose({options})
                   if pick == 1 and {tested} > 1 {{ continue }}
                   let card = {card}
                   deck = without(deck, card)
                   hand = {added}
                 }}
                 maximize {objective} mod 3
                 output {other}"
            )
        },
    )
}

#[test]
fn a_game_with_a_hand_is_played_as_written() {
    check_all(150, 120, card_game(), agrees_with_enumeration);
}
