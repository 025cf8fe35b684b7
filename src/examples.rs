//! The examples that are built into the binary.

use oddsmith_engine::{Diagnostic, Result, nearest};

/// A program, a build or a ladder.
pub(crate) struct Example {
    /// The path under `examples/`.
    file: &'static str,
    pub(crate) text: &'static str,
}

pub(crate) const ALL: &[Example] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

impl Example {
    pub(crate) fn name(&self) -> &'static str {
        self.file.rsplit_once('.').map_or(self.file, |(name, _)| name)
    }

    /// The comment on the first line.
    pub(crate) fn question(&self) -> &'static str {
        self.text.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }
}

/// Each name with the question that it answers.
pub fn list() -> String {
    let width = ALL.iter().map(|example| example.name().len()).max().unwrap_or(0);
    let rows: String =
        ALL.iter().map(|example| format!("{:width$}  {}\n", example.name(), example.question())).collect();
    rows + "\nRead one:  oddsmith examples risk\nRun it:    oddsmith examples risk | oddsmith run -\nA build:   oddsmith examples builds/flurry | oddsmith dpr -\nA ladder:  oddsmith examples ladders/league | oddsmith ladder climb -\n"
}

/// The text of an example, named with or without its ending.
pub fn text(typed: &str) -> Result<&'static str> {
    let name = typed.to_lowercase().replace(['-', ' '], "_");
    if let Some(example) = ALL.iter().find(|example| example.name() == name || example.file == name) {
        return Ok(example.text);
    }
    let names = || ALL.iter().map(Example::name);
    let partly = || names().find(|known| name.len() > 2 && known.contains(&name));
    let mut error = Diagnostic::error(format!("there is no example `{typed}`"));
    if let Some(meant) = nearest(&name, names()).or_else(partly) {
        error = error.hint(format!("did you mean `{meant}`?"));
    }
    Err(error.hint("`oddsmith examples` lists them all"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_starts_with_a_question_and_is_found_by_its_name() {
        for example in ALL {
            assert!(example.question().ends_with('?'), "{}", example.file);
            assert_eq!(text(example.name()).ok(), Some(example.text), "{}", example.file);
        }
    }
}
