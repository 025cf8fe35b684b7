//! One question in several wordings must take about as many states in each. Counting them needs no clock.

use oddsmith_core::{Arithmetic, Count, Tuning};

use super::{assert_covers, counted};

/// All the wordings have one mean, and none takes more than `most` transitions.
fn are_alike(most: u64, wordings: &[&str]) {
    let answers = wordings.iter().map(|text| {
        let (answer, transitions) = counted(text, Arithmetic::Auto, &Tuning::USUAL, Count::Transitions);
        assert!(transitions <= most, "{transitions} transitions for {text}");
        answer.results[0].distribution.mean.clone().unwrap()
    });
    let means = Vec::from_iter(answers);
    means.iter().for_each(|mean| assert_covers(mean, &means[0]));
}

#[test]
fn racers_are_alike_however_they_are_moved() {
    let moves = [
        "at = sorted([space + d3 for space in at])",
        "at = [space + d3 for space in at]",
        "for camel in 0..4 { at[camel] += d3 }",
        "for camel in 0..len(at) - 1 { at[camel] = at[camel] + d3 }",
    ];
    let race = |step| {
        format!("var at = [0, 0, 0, 0, 0]; var legs = 0\nwhile max(at) < 6 {{ {step}; legs += 1 }}\nlegs")
    };
    are_alike(20_000, &moves.map(race).each_ref().map(String::as_str));
}

#[test]
fn stickers_are_alike_however_they_are_kept() {
    are_alike(
        1000,
        &[
            "var owned = 0; var n = 0; while owned < 14 { owned += d14 > owned; n += 1 }; n",
            "var owned = repeated(false, 14); var n = 0; while false in owned { owned[d14 - 1] = true; n += 1 }; n",
            "var owned = repeated(0, 14); var n = 0; while sum(owned) < 14 { owned[pick(0..13)] = 1; n += 1 }; n",
        ],
    );
}

#[test]
fn only_the_best_few_of_unlike_dice_are_kept() {
    are_alike(
        5000,
        &[
            "sum(highest([d(s) for s in [12, 12, 10, 10, 8, 8, 6, 6, 4, 4]], 2))",
            "var all = []; for s in [12, 12, 10, 10, 8, 8, 6, 6, 4, 4] { all = all + [d(s)] }; sum(highest(all, 2))",
            "let all = sorted([d(s) for s in [12, 12, 10, 10, 8, 8, 6, 6, 4, 4]]); all[0] + all[1]",
        ],
    );
}

#[test]
fn places_of_a_large_pool_are_added_without_listing_its_hands() {
    are_alike(
        200,
        &[
            "let xs = pool(18, d10); xs[0] + xs[5] + xs[6] + xs[-1]",
            "let xs = pool(18, d10); sum([xs[i] for i in [0, 5, 6, 17]])",
            "let xs = pool(18, d10); sum([xs[i - 1] for i in [1, 6, 7, 18]])",
        ],
    );
}

#[test]
fn hands_from_one_deck_are_not_listed() {
    let deck = "let deck = [card // 4 for card in 0..51]";
    are_alike(
        200,
        &[
            &format!(
                "{deck}; let a = draw(deck, 5); let b = draw(without(deck, a), 5); largest_set(a) > largest_set(b)"
            ),
            &format!(
                "{deck}; var left = deck; let a = draw(left, 5); left = without(left, a)
                 let b = draw(left, 5); largest_set(b) > largest_set(a)"
            ),
        ],
    );
}

#[test]
fn a_guarded_question_does_not_list_the_hands() {
    let left = "let left = without(pool(8, d6), pool(8, d6))";
    are_alike(
        200,
        &[
            &format!("{left}; if len(left) == 0 {{ 0 }} else {{ max(left) }}"),
            &format!("{left}; max(left + [0])"),
        ],
    );
}
