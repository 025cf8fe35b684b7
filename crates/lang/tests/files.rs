//! The programs that are kept as files: a new test is a new file.

use std::fs;
use std::path::Path;

use oddsmith_lang::Program;

/// The name and text of each program in a folder.
fn programs(folder: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let programs: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "odds"))
        .map(|path| (path.display().to_string(), fs::read_to_string(&path).unwrap()))
        .collect();
    assert!(!programs.is_empty(), "no programs in {folder}");
    programs
}

#[test]
fn every_model_is_accepted_without_a_warning() {
    for (name, text) in programs("../../tests/models") {
        let program = Program::parse(&text).unwrap_or_else(|error| panic!("{name}: {error:?}"));
        assert_eq!(program.warnings(), [], "{name}");
    }
}
