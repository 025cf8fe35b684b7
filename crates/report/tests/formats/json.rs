use insta::assert_snapshot;
use oddsmith_core::Answer;
use oddsmith_core::{Ball, Distribution, Number};

use crate::reports::{self, dice, report};

fn json(report: &Answer) -> String {
    let mut bytes = Vec::new();
    oddsmith_report::json::write(report, &Default::default(), &mut bytes).unwrap();
    serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn every_kind_of_result() {
    assert_snapshot!("exact", json(&reports::exact()));
    assert_snapshot!("approximate", json(&reports::approximate()));
    assert_snapshot!("cut_off", json(&reports::cut_off()));
    assert_snapshot!("unlisted", json(&reports::unlisted()));
    assert_snapshot!("never_ends", json(&reports::never_ends()));
    assert_snapshot!("sampled", json(&reports::sampled()));
    assert_snapshot!("mean_only", json(&reports::mean_only()));
    assert_snapshot!("tabled", json(&reports::tabled()));
}

#[test]
fn numbers_beyond_a_double_keep_their_digits() {
    let json = json(&reports::tiny());
    let sixes = reports::power(6, -1000);
    let exact = format!(r#"e-779, "exact": "{}"}}"#, sixes.fraction().unwrap());
    assert!(json.contains(r#"{"decimal": 7.05910458616523"#) && json.contains(&exact), "{json}");
    assert!(json.contains(&format!(r#"{{"value": 1{}, "#, "0".repeat(400))));
    assert!(json.contains(r#""mean": {"decimal": null, "exact": "5000"#));
    assert!(!json.contains(r#""error": 0}"#), "an error too small for a double is still not 0");
}

#[test]
fn the_error_covers_the_printing() {
    // The double nearest to 0.1 is 5.55e-18 above the digits that print for it.
    let mean = Some(Number::Approximate(Ball::exactly(0.1)));
    let parsed: serde_json::Value =
        serde_json::from_str(&json(&report([("x", Distribution { mean, ..dice(1, 2) })]))).unwrap();
    let error = parsed["results"][0]["mean"]["error"].as_f64().unwrap();
    assert!((5.6e-18..1e-16).contains(&error), "{error}");
}
