//! Samples against values that are known from elsewhere.

use oddsmith_core::{Answer, Budget, Distribution, Sample, Severity};
use oddsmith_solver::{Program, simulate};

fn parsed(text: &str) -> Program {
    Program::parse(text).unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

fn sampled(text: &str, runs: u64) -> Answer {
    simulate(&parsed(text), Sample { runs, seed: 1 }, false, &Budget::default())
        .unwrap_or_else(|error| panic!("{text}: {error:?}"))
}

fn model(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/../../tests/acceptance/models/{name}.odds",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// Within four standard errors.
fn assert_near(result: &Distribution, mean: f64, what: &str) {
    let found = result.mean.as_ref().unwrap().to_f64();
    let error = (result.variance.as_ref().unwrap().to_f64() / result.samples.unwrap() as f64).sqrt();
    assert!((found - mean).abs() <= 4.0 * error, "{what}: {found}, not {mean}");
}

#[test]
fn samples_agree_with_known_means() {
    for (text, mean) in [
        ("d6!", 4.2),
        ("d6!p", 4.0),
        ("d6!>=5", 5.25),
        ("5d10!cs>=8", 5.0 / 3.0),
        ("2d6!kh2", 7.324074074074074),
        ("2d6!!kh1", 5.8),
        ("d{1: 10^400, 2: 3 * 10^400}", 1.75),
        // Too many dice for a table. All but the lowest of 1000 dice are kept, and that is a 1 in all but 1e-79 of runs.
        ("1000d6dl1", 3499.0),
        ("500d6ro1!", 500.0 * (47.0 / 12.0) * 36.0 / 29.0),
        ("500d6!!cs>=7", 500.0 / 6.0),
        ("500d6!p", 2000.0),
        ("d1000000000000", 500_000_000_000.5),
        ("1 / d4", 25.0 / 48.0),
        (&model("death_saves"), 0.595125),
        (&model("craps"), 244.0 / 495.0),
        (&model("monk"), 1.4),
        (&model("opposed").replace("= 10", "= 4"), 591401.0 / 419904.0),
    ] {
        assert_near(&sampled(text, 5_000).results[0].distribution, mean, text);
    }
}

#[test]
fn a_seed_fixes_the_sample() {
    let mean = |seed| {
        simulate(&parsed("d1000"), Sample { runs: 50, seed }, false, &Budget::default()).unwrap().results[0]
            .distribution
            .mean
            .clone()
            .unwrap()
    };
    assert_eq!(mean(1).to_f64(), mean(1).to_f64());
    assert_ne!(mean(1).to_f64(), mean(2).to_f64());
    assert!(!mean(1).is_exact());
}

#[test]
fn the_long_run_is_estimated_also_when_periodic() {
    let answer = sampled(&model("weather"), 1000);
    assert_near(&answer.results[0].distribution, 1.0 / 6.0, "rain");
    assert_near(&answer.results[1].distribution, 1.0, "phase");
    assert!(answer.warnings[0].message.contains("estimate"));
}

#[test]
fn stopped_runs_count_as_never_ending() {
    let answer = sampled(&model("trapped"), 10_000);
    assert!((answer.results[0].distribution.never_ends.to_f64() - 0.5).abs() < 0.02);
    assert!(answer.warnings[0].message.contains("stopped"));

    let answer = sampled("output 1; loop { }; for n in 1..2 { output \"n{n}\": n }", 100_000);
    let found: Vec<_> =
        answer.results.iter().map(|odds| (&odds.name[..], odds.distribution.never_ends.to_f64())).collect();
    assert_eq!(found, [("1", 0.0), ("n1", 1.0), ("n2", 1.0)]);
    assert!(
        answer.results[0].distribution.never_ends.is_zero() && answer.results[1].distribution.mean.is_none()
    );
}

#[test]
fn what_is_too_large_is_refused_at_once() {
    for text in [
        "repeat 10^12 { }; 1",
        "var x = []; repeat 100000 { x = [x] }; x",
        "var x = [1]; repeat 100 { x = [x, x] }; x",
        "2147483647d2147483647",
        "9^9^9^9",
        "sum([x * d6 for x in 1..10^12])",
        "pool(10^30, d6)",
        "subsets(1..100)",
        "repeated(0, 10^15)",
    ] {
        assert_eq!(
            simulate(&parsed(text), Sample { runs: 1, seed: 1 }, false, &Budget::default())
                .unwrap_err()
                .severity,
            Severity::Limit,
            "{text}"
        );
    }
}

#[test]
fn cancelling_stops_a_long_run() {
    let budget = Budget::default();
    let switch = budget.clone();
    let canceller = std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(50));
        switch.cancel();
    });
    let error =
        simulate(&parsed("repeat 10^9 { repeat 10^9 { } }; 1"), Sample { runs: 1, seed: 1 }, false, &budget)
            .unwrap_err();
    canceller.join().unwrap();
    assert_eq!(error.severity, Severity::Interrupted);
}

#[test]
fn a_fault_names_the_values_of_its_run() {
    let sample = Sample { runs: 100, seed: 1 };
    let text = "fn share(n) { let x = d6; n / (x - 4) }\nlet unused = d4\nshare(12)";
    let fault = simulate(&parsed(text), sample, false, &Budget::default()).unwrap_err();
    assert!(fault.message.contains("zero") && fault.notes[0].contains("x = 4"), "{fault:?}");
}

/// Each run makes lists that no other does, and all of them together would not fit.
#[test]
fn the_lists_of_earlier_runs_are_freed() {
    let text = "var hand = []; repeat 30 { hand = hand + [d100] }; sum(hand)";
    let answer =
        simulate(&parsed(text), Sample { runs: 5000, seed: 1 }, false, &Budget::new(4_000_000)).unwrap();
    assert_near(&answer.results[0].distribution, 1515.0, text);
}
