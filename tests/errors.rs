//! What a user reads when a file is wrong. A new test is a new file in `broken/`, `faults/` or
//! `broken_builds/`.

use std::fs;
use std::path::Path;

use oddsmith::{ErrorKind, Request, Style};

/// The errors of all programs in a folder, as one page that can be read through.
fn errors(folder: &str) -> String {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let render = |path: &Path| {
        let name = path.file_name().unwrap().to_str().unwrap();
        let files = [(name, fs::read_to_string(path).unwrap())];
        let request =
            if name.ends_with(".toml") { Request::damage(files) } else { Request::named_programs(files) };
        let error = request.run().expect_err(name);
        assert_eq!(error.kind(), ErrorKind::Input, "{name}");
        error.render(&Style::default())
    };
    paths.iter().map(|path| render(path)).collect::<Vec<_>>().join("\n")
}

#[test]
fn broken_programs() {
    insta::assert_snapshot!(errors("broken"));
}

#[test]
fn faults_at_run_time() {
    insta::assert_snapshot!(errors("faults"));
}

#[test]
fn broken_builds() {
    insta::assert_snapshot!(errors("broken_builds"));
}
