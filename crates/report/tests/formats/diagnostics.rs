use std::sync::Arc;

use insta::assert_snapshot;
use oddsmith_core::{Diagnostic, Source, Span};
use oddsmith_report::Style;
use oddsmith_report::diagnostic::render;

fn shown(text: &str, start: usize, end: usize) -> String {
    let source = Arc::new(Source { name: "rule.odds".into(), text: text.into() });
    let error = Diagnostic::error("something is wrong").at(Span::new(start, end)).label("here");
    render(&error.note("a fact").hint("a way out").within(&source), &Style::default())
}

#[test]
fn places() {
    let long = format!("{}oops{}", "1 + ".repeat(50_000), " + 1".repeat(50_000));
    let cases = [
        shown("let x = d6\r\noutput\ty + 1\r\n", 19, 20),
        shown("2d6 +\n\n", 7, 7),
        shown("", 0, 0),
        shown("\"勝利\x1b[2J\" + кость", 15, 25),
        shown("while true {\n  1\n}", 0, 18),
        shown(&long, 200_000, 200_004),
        shown(&long, 0, long.len()),
        render(&Diagnostic::warning("no \x1b[2J place").hint("a way out"), &Style::default()),
    ];
    assert_snapshot!(cases.join("\n"));
}

#[test]
fn any_span_is_rendered() {
    let text = "к\t勝\u{301}\u{200d}\r\n\n\u{202e}🎲 \r";
    for start in 0..text.len() + 2 {
        for end in 0..text.len() + 2 {
            assert!(shown(text, start, end).contains("here"), "{start}..{end}");
        }
    }
}
