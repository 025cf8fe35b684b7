//! Lists the files that are built into the binary, so that a new example or script needs no change in the code.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    list("examples", &["odds", "toml"], "include_str", "examples.rs")?;
    // The library alone has no page, and need not be built again when that changes.
    if env::var_os("CARGO_FEATURE_CLI").is_some() {
        list("web/page", &["html", "css", "js", "svg"], "include_str", "page.rs")?;
        list("docs", &["md", "png", "svg", "json"], "include_bytes", "docs.rs")?;
    }
    Ok(())
}

/// Writes a slice with the name and the content of each file.
fn list(source: &str, endings: &[&str], include: &str, target: &str) -> io::Result<()> {
    println!("cargo::rerun-if-changed={source}");
    let folder = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    let mut files = Vec::new();
    collect(&folder("CARGO_MANIFEST_DIR").join(source), "", &mut files)?;
    files.retain(|(_, path)| path.extension().is_some_and(|ending| endings.iter().any(|own| ending == *own)));
    files.sort();
    let entries = files.iter().map(|(file, path)| format!("({file:?}, {include}!({path:?}))"));
    fs::write(folder("OUT_DIR").join(target), format!("&[{}]", entries.collect::<Vec<_>>().join(",\n")))
}

/// Names are joined with `/` on every system, since users and browsers ask for them so.
fn collect(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (format!("{prefix}{}", entry.file_name().display()), entry.path());
        if path.is_dir() {
            collect(&path, &format!("{name}/"), files)?;
        } else {
            files.push((name, path));
        }
    }
    Ok(())
}
