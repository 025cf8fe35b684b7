//! Whole games beside plain dynamic programs, and other rules as first written: `cargo bench --bench games [FILTER]`.

use std::collections::HashMap;
use std::time::Instant;

use oddsmith::Request;

/// The allocator of the binary, so that the times are those that users see.
#[cfg(feature = "cli")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn timed(work: impl FnOnce() -> f64) -> (f64, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn mean(path: &str) -> f64 {
    let text =
        std::fs::read_to_string(format!("{}/{path}.odds", env!("CARGO_MANIFEST_DIR"))).expect("it is there");
    let report = Request::program(text).float().mean_only().run().expect("a refusal is not worth timing");
    report.results().next().and_then(|odds| odds.mean()).expect("it has a mean").to_f64()
}

fn main() {
    let is_wanted = |name: &str| {
        std::env::args().skip(1).filter(|word| word != "--bench").all(|word| name.contains(&word))
    };
    let games = [
        ("yahtzee_game", yahtzee as fn() -> f64),
        ("blackjack_shoe", blackjack),
        ("cantstop_turn", cant_stop),
    ];
    for (name, baseline) in games.into_iter().filter(|(name, _)| is_wanted(name)) {
        let ((found, ours), (expected, plain)) =
            (timed(|| mean(&format!("tests/acceptance/models/{name}"))), timed(baseline));
        assert!((found - expected).abs() < 1e-9, "{name}: {found}, not {expected}");
        println!("{name:16} {ours:7.3} s   plain {plain:6.3} s   {:5.1} times as long", ours / plain);
    }
    let rules = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/rules"))
        .expect("it is there")
        .flatten();
    let names = rules.filter_map(|file| Some(file.path().file_stem()?.to_str()?.to_owned()));
    for name in std::collections::BTreeSet::from_iter(names.filter(|name| is_wanted(name))) {
        println!("{name:16} {:7.3} s", timed(|| mean(&format!("benches/rules/{name}"))).1);
    }
}

/// How many dice show each face.
type Dice = [u8; 6];

/// Each throw of so many dice, with its chance.
fn throws(count: u32) -> Vec<(Dice, f64)> {
    let mut all = std::collections::BTreeMap::new();
    for throw in 0..6usize.pow(count) {
        let mut dice = [0; 6];
        (0..count).for_each(|die| dice[throw / 6usize.pow(die) % 6] += 1);
        *all.entry(dice).or_default() += 1.0 / 6f64.powi(count as i32);
    }
    all.into_iter().collect()
}

fn score(place: usize, dice: &Dice) -> f64 {
    let total: u8 = (1..).zip(dice).map(|(face, count)| face * count).sum();
    let most = dice.iter().copied().max().unwrap_or(0);
    let run = dice.split(|&count| count == 0).map(<[u8]>::len).max().unwrap_or(0);
    f64::from(match place {
        0..6 => dice[place] * (place as u8 + 1),
        6 if most >= 3 => total,
        7 if most >= 4 => total,
        8 if most == 3 && dice.contains(&2) => 25,
        9 if run >= 4 => 30,
        10 if run == 5 => 40,
        11 if most == 5 => 50,
        12 => total,
        _ => 0,
    })
}

fn yahtzee() -> f64 {
    let throws = Vec::from_iter((0..=5).map(throws));
    let keeps = Vec::from_iter(throws.iter().flatten().map(|(keep, _)| *keep));
    let within =
        |dice: &Dice| Vec::from_iter(keeps.iter().filter(|keep| keep.iter().zip(dice).all(|(a, b)| a <= b)));
    let choices = Vec::from_iter(throws[5].iter().map(|(dice, _)| (*dice, within(dice))));
    let mut values = vec![0.0; 1 << 13];
    for open in 1..values.len() {
        let scored = |dice: &Dice| {
            let places = (0..13).filter(|place| open >> place & 1 == 1);
            places.map(|place| score(place, dice) + values[open ^ 1 << place]).fold(0.0, f64::max)
        };
        let mut worth: HashMap<Dice, f64> = choices.iter().map(|(dice, _)| (*dice, scored(dice))).collect();
        for _ in 0..2 {
            let after = |keep: &Dice| -> f64 {
                let rerolls = &throws[5 - usize::from(keep.iter().sum::<u8>())];
                rerolls
                    .iter()
                    .map(|(new, chance)| chance * worth[&std::array::from_fn(|face| keep[face] + new[face])])
                    .sum()
            };
            let kept: HashMap<Dice, f64> = keeps.iter().map(|keep| (*keep, after(keep))).collect();
            worth = choices
                .iter()
                .map(|(dice, keeps)| (*dice, keeps.iter().map(|keep| kept[*keep]).fold(0.0, f64::max)))
                .collect();
        }
        values[open] = throws[5].iter().map(|(dice, chance)| chance * worth[dice]).sum();
    }
    values[values.len() - 1]
}

/// How many of each card from the ace to the ten.
type Cards = [u8; 10];

fn points(hand: &Cards) -> u8 {
    let sum: u8 = (1..).zip(hand).map(|(card, count)| card * count).sum();
    if hand[0] > 0 && sum <= 11 { sum + 10 } else { sum }
}

/// The mean of `then` over the next card for `hand`, from six decks less both hands.
fn draw(hand: &Cards, other: &Cards, mut then: impl FnMut(Cards) -> f64) -> f64 {
    let left: [f64; 10] =
        std::array::from_fn(|card| f64::from(if card == 9 { 96 } else { 24 } - hand[card] - other[card]));
    let next = |card: usize| left[card] * then(std::array::from_fn(|own| hand[own] + u8::from(own == card)));
    (0..10).filter(|&card| left[card] > 0.0).map(next).sum::<f64>() / left.iter().sum::<f64>()
}

fn stand(hand: &Cards, dealer: Cards, known: &mut HashMap<[Cards; 2], f64>) -> f64 {
    let is_natural = |hand: &Cards| points(hand) == 21 && hand.iter().sum::<u8>() == 2;
    let (mine, theirs) = (points(hand), points(&dealer));
    match (is_natural(hand), is_natural(&dealer)) {
        _ if mine > 21 => -1.0,
        _ if theirs < 17 => known.get(&[*hand, dealer]).copied().unwrap_or_else(|| {
            let value = draw(&dealer, hand, |dealer| stand(hand, dealer, known));
            *known.entry([*hand, dealer]).or_insert(value)
        }),
        (true, tied) => {
            if tied {
                0.0
            } else {
                1.5
            }
        }
        (_, true) => -1.0,
        _ if theirs > 21 => 1.0,
        _ => f64::from(mine.cmp(&theirs) as i8),
    }
}

fn play(hand: Cards, dealer: &Cards, known: &mut [HashMap<[Cards; 2], f64>; 2]) -> f64 {
    if let Some(&value) = known[1].get(&[hand, *dealer]) {
        return value;
    }
    let mut best = stand(&hand, *dealer, &mut known[0]);
    if points(&hand) < 21 {
        best = best.max(draw(&hand, dealer, |hand| play(hand, dealer, known)));
        if hand.iter().sum::<u8>() == 2 {
            best = best.max(2.0 * draw(&hand, dealer, |hand| stand(&hand, *dealer, &mut known[0])));
        }
    }
    *known[1].entry([hand, *dealer]).or_insert(best)
}

fn blackjack() -> f64 {
    let (none, mut known) = ([0; 10], Default::default());
    draw(&none, &none, |one| {
        draw(&one, &none, |hand| draw(&none, &hand, |dealer| play(hand, &dealer, &mut known)))
    })
}

const HEIGHTS: [u8; 13] = [0, 0, 3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3];

/// The worth of rolling on from these steps.
fn roll_on(steps: [u8; 13], throws: &[(Vec<usize>, f64)], known: &mut HashMap<[u8; 13], f64>) -> f64 {
    if let Some(&value) = known.get(&steps) {
        return value;
    }
    let is_open = |steps: &[u8; 13], sum: usize| {
        steps[sum] < HEIGHTS[sum] && (steps[sum] > 0 || steps.iter().filter(|&&own| own > 0).count() < 3)
    };
    let mut value = 0.0;
    for (dice, chance) in throws {
        let (total, mut best) = (dice.iter().sum::<usize>(), 0f64);
        for first in (1..4)
            .map(|other| dice[0] + dice[other])
            .flat_map(|sum| [sum, total - sum])
            .filter(|&sum| is_open(&steps, sum))
        {
            let mut next = steps;
            next[first] += 1;
            next[total - first] += u8::from(is_open(&next, total - first));
            let banked: f64 = (2..13).map(|sum| f64::from(next[sum]) / f64::from(HEIGHTS[sum])).sum();
            best = best.max(banked).max(roll_on(next, throws, known));
        }
        value += chance * best;
    }
    *known.entry(steps).or_insert(value)
}

fn cant_stop() -> f64 {
    let faces = |dice: Dice| {
        (1..).zip(dice).flat_map(|(face, count)| std::iter::repeat_n(face, count.into())).collect()
    };
    let throws = Vec::from_iter(throws(4).into_iter().map(|(dice, chance)| (faces(dice), chance)));
    roll_on([0; 13], &throws, &mut HashMap::new())
}
