//! The programs that are kept as files: a new test is a new file.

use std::fs;
use std::path::Path;

use oddsmith_solver::Program;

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
fn every_model_is_accepted() {
    let stands_alone =
        |(name, text): &(String, String)| !text.contains("import \"") && !name.ends_with("house_rules.odds");
    for (name, text) in programs("../../tests/acceptance/models").into_iter().filter(stands_alone) {
        Program::parse(&text).unwrap_or_else(|error| panic!("{name}: {error:?}"));
    }
}

#[test]
fn every_broken_program_is_refused_at_a_place() {
    for (name, text) in programs("../../tests/broken") {
        let error = Program::parse(&text).expect_err(&name);
        let span = error.span.unwrap_or_else(|| panic!("{name}: {error:?}"));
        assert!(text.get(span.start..span.end).is_some_and(|place| !place.is_empty()), "{name}: {error:?}");
    }
}

/// Half-typed programs are what an editor sends all the time.
#[test]
fn every_beginning_and_ending_of_a_program_is_accepted_or_refused_at_a_place() {
    for (_, text) in
        programs("../../tests/acceptance/models").into_iter().chain(programs("../../tests/broken"))
    {
        for part in text.char_indices().flat_map(|(at, _)| [&text[..at], &text[at..]]) {
            if let Err(error) = Program::parse(part) {
                assert!(
                    error.span.is_some_and(|span| part.get(span.start..span.end).is_some()),
                    "{part}: {error:?}"
                );
            }
        }
    }
}
