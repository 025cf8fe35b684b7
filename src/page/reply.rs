//! A reply to the page.

use std::io;

use oddsmith_engine::{Budget, Diagnostic, Result, Span};
use oddsmith_games::ladder::BUILT_IN;
use oddsmith_report::html::{self, Piece};
use oddsmith_report::{Report, csv, json, shortened, visible};
use serde::Serialize;

use super::asked::{Format, Look};
use crate::examples;

/// A browser that is given more stops responding.
const MOST_MARKUP: usize = 12 << 20;

type Writer = fn(&Report, &mut dyn io::Write) -> io::Result<()>;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Refusal { error: Problem },
    Pieces { pieces: Vec<Piece>, warnings: Vec<Problem> },
    Text { text: String },
    Catalog { catalog: Catalog },
}

#[derive(Serialize)]
pub struct Problem {
    message: String,
    notes: Vec<String>,
    hints: Vec<String>,
    file: Option<String>,
    place: Option<Place>,
}

/// In the UTF-16 units that a browser counts.
#[derive(Debug, PartialEq, Serialize)]
struct Place {
    start: usize,
    end: usize,
    line: usize,
}

#[derive(Serialize)]
pub struct Catalog {
    programs: Vec<Sample>,
    builds: Vec<Sample>,
    ladders: Vec<Sample>,
}

#[derive(Serialize)]
struct Sample {
    name: &'static str,
    about: &'static str,
    text: &'static str,
}

impl Reply {
    pub fn refusal(cause: &Diagnostic) -> Self {
        Self::Refusal { error: cause.into() }
    }

    pub fn of(report: &Report, look: &Look, budget: &Budget) -> Result<Self> {
        let style = look.style();
        let write: Option<Writer> = match look.format {
            Format::Pieces => None,
            Format::Csv => Some(csv::write),
            Format::Json => Some(json::write),
        };
        if write.is_some() || style.full {
            report.foresee_writing(budget)?;
        }
        if let Some(write) = write {
            let mut bytes = Vec::new();
            write(report, &mut bytes).map_err(|cause| Diagnostic::error(cause.to_string()))?;
            return Ok(Self::Text { text: String::from_utf8_lossy(&bytes).into() });
        }
        let pieces = html::pieces(report, &style, &look.without);
        if pieces.iter().map(|piece| piece.html.len()).sum::<usize>() > MOST_MARKUP {
            return Err(Diagnostic::limit("the answer is too long to show")
                .hint("turn off “All rows”, ask for less, or download it as CSV"));
        }
        Ok(Self::Pieces { pieces, warnings: report.warnings.iter().map(Problem::from).collect() })
    }

    pub fn catalog() -> Self {
        let examples = |is_wanted: fn(&str) -> bool| {
            let wanted = examples::ALL.iter().filter(|example| is_wanted(example.name()));
            wanted.map(|own| Sample { name: own.name(), about: own.question(), text: own.text }).collect()
        };
        let catalog = Catalog {
            programs: examples(|name| !name.contains('/')),
            builds: examples(|name| name.starts_with("builds/")),
            ladders: BUILT_IN.map(|(name, text)| Sample { name, about: name, text }).into(),
        };
        Self::Catalog { catalog }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("text, lists and whole numbers always make JSON")
    }
}

impl From<&Diagnostic> for Problem {
    fn from(diagnostic: &Diagnostic) -> Self {
        let clean = |text: &String| shortened(&visible(text), 600);
        let source = diagnostic.source.as_ref();
        Self {
            message: clean(&diagnostic.message),
            notes: diagnostic.label.iter().chain(&diagnostic.notes).map(clean).collect(),
            hints: diagnostic.hints.iter().map(clean).collect(),
            file: source.map(|source| source.name.clone()),
            place: source.zip(diagnostic.span).map(|(source, span)| Place::of(&source.text, span)),
        }
    }
}

impl Place {
    fn of(text: &str, span: Span) -> Self {
        let before = |at: usize| &text[..text.floor_char_boundary(at)];
        let [start, end] = [span.start, span.end].map(|at| before(at).encode_utf16().count());
        // A span past the last word, as for a missing bracket, belongs on that word's line.
        Self { start, end, line: before(span.start.min(text.trim_end().len())).matches('\n').count() + 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_count_as_a_browser_does() {
        let text = "# 🎲к\nx";
        assert_eq!(
            Place::of(text, Span::new(text.len() - 1, text.len())),
            Place { start: 6, end: 7, line: 2 }
        );
    }
}
