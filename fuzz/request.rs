//! The target that `run.sh` builds.

#![no_main]

#[path = "../tests/fuzzed/input.rs"]
mod input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = input::answer(bytes, std::time::Duration::from_millis(40));
});
