//! Lists the files under `examples/`, so that a new example needs no change in the code.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=examples");
    let folder = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    let mut examples = Vec::new();
    collect(&folder("CARGO_MANIFEST_DIR").join("examples"), "", &mut examples)?;
    examples.sort();
    let entries: String = examples
        .iter()
        .map(|(file, path)| format!("Example {{ file: {file:?}, text: include_str!({path:?}) }},\n"))
        .collect();
    fs::write(folder("OUT_DIR").join("examples.rs"), format!("&[\n{entries}]"))
}

/// Names are joined with `/` on every system, since users type them.
fn collect(folder: &Path, prefix: &str, examples: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (format!("{prefix}{}", entry.file_name().display()), entry.path());
        if path.is_dir() {
            collect(&path, &format!("{name}/"), examples)?;
        } else if path.extension().is_some_and(|ending| ending == "odds" || ending == "toml") {
            examples.push((name, path));
        }
    }
    Ok(())
}
