//! Inputs that once found a fault. Each is answered or refused, within its small budget and without a panic.

mod input;

use std::fs;
use std::time::Duration;

use oddsmith::{Budget, ErrorKind, Ladder, LadderQuestion, Request};

/// A file's name starts with what must become of it.
#[test]
fn each_input_is_answered_or_refused() {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzzed/inputs")).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        let expected = match name.split('-').next().unwrap() {
            "answered" => Ok(()),
            "wrong" => Err(ErrorKind::Input),
            "large" => Err(ErrorKind::Limit),
            _ => panic!("{name} must start with answered-, wrong- or large-"),
        };
        println!("{name}");
        assert_eq!(input::answer(&fs::read(&path).unwrap(), Duration::from_secs(120)), expected, "{name}");
    }
}

/// Memory may run out at any step, and each must leave things in order.
#[test]
fn any_budget_is_answered_within_or_refused() {
    let ladder = Request::ladder(LadderQuestion::Climb, [Ladder::built_in("mtg-arena-2019-limited")]);
    let requests = [
        Request::death_saves().explain(),
        Request::program(include_str!("../../examples/craps.odds")).explain(),
        Request::program(include_str!("../../examples/pig.odds")).set("goal", "12").strategy().explain(),
        Request::program(include_str!("../../examples/risk.odds")),
        Request::program("output max(d8!, d6!); output largest_set(pool(6, d6))"),
        Request::damage([("smite", include_str!("../../examples/builds/smite.toml"))]).explain(),
        ladder.set("to", "4").explain(),
    ];
    for request in requests {
        let budgets = std::iter::successors(Some(500), |bytes| Some(bytes + bytes / 20));
        let answer =
            |bytes| request.run_within(&Budget::with_max_memory(bytes)).map_err(|error| error.kind());
        let refusals: Vec<_> =
            budgets.map_while(|bytes| answer(bytes).err().filter(|_| bytes < 1 << 30)).collect();
        assert!((10..290).contains(&refusals.len()), "{request:?}");
        assert!(refusals.iter().all(|&kind| kind == ErrorKind::Limit), "{request:?}");
    }
}
