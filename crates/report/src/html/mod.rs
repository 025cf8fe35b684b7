//! The report as HTML: pieces for the web page, or one file that needs no other and no network.

mod headlines;
mod pieces;
mod tables;

use crate::picture::escape;
use crate::{Report, Style, diagnostic};
pub use pieces::{Kind, Piece, pieces};

/// How pieces look, in light and dark.
pub const STYLES: &str = include_str!("report.css");
/// A module that lets surfaces be turned.
pub const TURN: &str = include_str!("turn.js");

pub fn render(report: &Report, style: &Style) -> String {
    let pieces = pieces(report, style, &[]);
    let mut names = pieces.iter().map(|piece| piece.name.as_str());
    let title = names.find(|name| !name.is_empty()).unwrap_or("Odds");
    let mut body = String::new();
    for warning in &report.warnings {
        let said = diagnostic::render(warning, &Style { color: false, ..*style });
        let lines: Vec<_> = said.lines().map(escape).collect();
        body += &format!("<pre class=\"caveat\">{}</pre>\n", lines.join("\n"));
    }
    for same in pieces.chunk_by(|a, b| a.kind == b.kind) {
        let all: String = same.iter().map(placed).collect();
        body += &match same[0].kind {
            Kind::Headline => format!("<div class=\"headlines\">\n{all}</div>\n"),
            _ => all,
        };
    }
    let script = match pieces.iter().any(|piece| piece.kind == Kind::Surface) {
        true => format!(
            "<script type=\"module\">\n{TURN}\n\
             for (const box of document.querySelectorAll(\"[data-view]\")) makeTurnable(box, []);\n</script>\n"
        ),
        false => String::new(),
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
         <title>{}</title>\n<style>\n{STYLES}{}</style>\n</head>\n<body>\n<main>\n{body}</main>\n\
         <footer>Made with oddsmith.</footer>\n{script}</body>\n</html>\n",
        escape(title),
        include_str!("file.css"),
    )
}

fn placed(Piece { kind, name, html }: &Piece) -> String {
    match kind {
        Kind::Remark | Kind::Note => format!("<div class=\"soft\">{html}</div>\n"),
        Kind::Headline => format!("<div class=\"headline\">{html}</div>\n"),
        Kind::Chart | Kind::Heat | Kind::Diagram => format!("<figure>{html}</figure>\n"),
        Kind::Surface => {
            format!(
                "<figure>{html}<figcaption>Drag or use the arrow keys to turn it.</figcaption></figure>\n"
            )
        }
        Kind::Result | Kind::Table | Kind::Working => format!("<h2>{}</h2>\n{html}", escape(name)),
    }
}

fn paragraph(class: &str, text: &str) -> String {
    format!("<p class=\"{class}\">{}</p>\n", escape(text))
}
