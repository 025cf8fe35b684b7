//! Inputs that once found a fault. Each is answered or refused, within its small budget and without a panic.

mod input;

use std::fs;
use std::time::Duration;

use oddsmith::ErrorKind;

/// A file's name starts with what must become of it.
#[test]
fn each_input_is_answered_or_refused() {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzzed/inputs")).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        let (expected, time) = match name.split('-').next().unwrap() {
            "answered" => (Ok(()), 120_000),
            "wrong" => (Err(ErrorKind::Input), 120_000),
            "large" => (Err(ErrorKind::Limit), 120_000),
            "cancelled" => (Err(ErrorKind::Interrupted), 100),
            _ => panic!("{name} must start with answered-, wrong-, large- or cancelled-"),
        };
        println!("{name}");
        assert_eq!(input::answer(&fs::read(&path).unwrap(), Duration::from_millis(time)), expected, "{name}");
    }
}
