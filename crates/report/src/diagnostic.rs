//! Errors and warnings, with the place underlined.

use std::ops::Range;

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use oddsmith_core::{Diagnostic, Severity, Span};

use crate::visible::acts;
use crate::{Style, shortened, visible};

/// The renderer would show a shorter run of leading spaces as it is.
const SHORTEST_CUT: usize = 30;

/// A message may quote a name or a value of any length.
pub(crate) fn shown(text: &str) -> String {
    shortened(&visible(text), 600)
}

/// The diagnostic as lines of text, the last one ended too.
pub fn render(diagnostic: &Diagnostic, style: &Style) -> String {
    let level = if diagnostic.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
    let mut group = Group::with_title(level.primary_title(shown(&diagnostic.message)));
    let width = style.width.clamp(40, 200);
    match (&diagnostic.source, diagnostic.span) {
        (Some(source), Some(span)) => {
            let excerpt = Excerpt::of(&source.text, span, width);
            let underline =
                AnnotationKind::Primary.span(excerpt.span).label(diagnostic.label.as_deref().map(shown));
            let snippet = Snippet::source(excerpt.text).line_start(excerpt.line).annotation(underline);
            group = group.element(snippet.path(shown(&source.name)));
        }
        (Some(source), None) => {
            group = group.element(Level::NOTE.message(format!("in {}", shown(&source.name))))
        }
        (None, _) => {}
    }
    let notes = diagnostic.notes.iter().map(|note| Level::NOTE.message(shown(note)));
    let hints =
        style.hints(diagnostic).into_iter().map(|hint| Level::HELP.with_name("hint").message(shown(&hint)));
    let renderer = if style.color { Renderer::styled() } else { Renderer::plain() };
    // The excerpt already fits, so the renderer need not cut it again.
    let renderer = renderer.decor_style(DecorStyle::Ascii).term_width(10 * width);
    renderer.render(&[group.elements(notes).elements(hints)]) + "\n"
}

/// The part of one line that shows a span.
struct Excerpt {
    text: String,
    span: Range<usize>,
    line: usize,
}

impl Excerpt {
    /// A span of several lines is shown by its first, which is enough to find it.
    fn of(source: &str, span: Span, width: usize) -> Self {
        // A span past the last word, as for a missing bracket, belongs on that word's line.
        let start = source.floor_char_boundary(span.start.min(source.trim_end().len()));
        let line_start = source[..start].rfind('\n').map_or(0, |index| index + 1);
        let line_end = source[start..].find(['\r', '\n']).map_or(source.len(), |index| start + index);
        let end = source.ceil_char_boundary(span.end.clamp(start, line_end));
        let [before, inside, after] =
            [line_start..start, start..end, end..line_end].map(|part| &source[part]);

        let room = width - 10;
        let inside = shortened(&harmless(inside), room);
        let column = before.chars().count() + 1;
        let spare = room.saturating_sub(inside.chars().count());
        let kept = spare.saturating_sub(after.chars().count()).max(spare / 2).max(10);
        let cut = column > kept + SHORTEST_CUT;
        let before = match cut {
            true => format!("…{}", harmless(&before.chars().skip(column - kept).collect::<String>())),
            false => harmless(before),
        };
        let after = shortened(&harmless(after), spare.saturating_sub(before.chars().count()).max(10));
        // The renderer counts the column in what it is given, and leaves out a long run of leading spaces.
        let before = " ".repeat((column - 1).saturating_sub(before.chars().count())) + &before;
        // The space gives an empty span at the end of the line something to point at.
        let pad = if inside.is_empty() && after.is_empty() { " " } else { "" };
        Self {
            span: before.len()..before.len() + inside.len(),
            text: format!("{before}{inside}{after}{pad}"),
            line: source[..line_start].matches('\n').count() + 1,
        }
    }
}

/// The text with one visible character for each that would act, so that columns stay true.
fn harmless(text: &str) -> String {
    let picture = |c: char| match c {
        '\t' => c,
        '\0'..' ' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if acts(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(picture).collect()
}
