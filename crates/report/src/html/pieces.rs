//! A report cut into the pieces that a page lays out.

use serde::{Deserialize, Serialize};

use super::{headlines, paragraph, tables};
use crate::chart::{Plot, charts};
use crate::document::{self, Block, Part};
use crate::picture::{self, MOST_PANELS, escape};
use crate::wording::Wording;
use crate::{Report, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// How the question was read.
    Remark,
    Headline,
    Chart,
    Heat,
    Surface,
    Result,
    Table,
    Note,
    Diagram,
    Working,
}

#[derive(Debug, Serialize)]
pub struct Piece {
    pub kind: Kind,
    /// Plain text; empty for a remark or a note.
    pub name: String,
    pub html: String,
}

/// In reading order, but for the kinds to go `without`. Warnings are left to the caller.
pub fn pieces(report: &Report, style: &Style, without: &[Kind]) -> Vec<Piece> {
    let wording = Wording::new(style).without_fraction_columns();
    let mut pieces = headlines::all(report, &wording);
    pieces.extend(pictures(report, style, without));
    let mut diagrams = report.working.iter().filter(|working| working.diagram.is_some());
    document::walk(report, style, &wording, |part, block| {
        let kind = match part {
            Part::Question => Kind::Remark,
            Part::Results => Kind::Result,
            Part::Tables => Kind::Table,
            Part::Notes => Kind::Note,
            Part::Working => Kind::Working,
            Part::Warnings => return,
        };
        let html = match block {
            Block::Heading(name) => return pieces.push(Piece { kind, name, html: String::new() }),
            Block::Step(name) => format!("<h3>{}</h3>\n", escape(name).replace("^-1", "<sup>−1</sup>")),
            Block::Prose(text) => paragraph("prose", &text),
            Block::Caveat(text) => paragraph(if kind == Kind::Note { "prose" } else { "caveat" }, &text),
            Block::Grid(grid) => tables::table(&grid, &wording),
            Block::Diagram(_) => match diagrams.next().and_then(|own| Some((own, picture::states(own)?))) {
                Some((working, canvas)) => {
                    let piece =
                        Piece { kind: Kind::Diagram, name: working.title.clone(), html: canvas.finish() };
                    return pieces.insert(pieces.len() - 1, piece);
                }
                None => paragraph("prose", picture::NO_DIAGRAM),
            },
        };
        match pieces.last_mut() {
            Some(last) if last.kind == kind && !last.name.is_empty() => last.html += &html,
            _ => pieces.push(Piece { kind, name: String::new(), html }),
        }
    });
    pieces.retain(|piece| !without.contains(&piece.kind));
    pieces.sort_by_key(|piece| piece.kind != Kind::Remark);
    pieces
}

fn pictures(report: &Report, style: &Style, without: &[Kind]) -> Vec<Piece> {
    let charts = charts(report, style);
    let mut pieces = Vec::new();
    for chart in charts.iter().take(MOST_PANELS) {
        let kind = match chart.plot {
            Plot::Heat(_) => Kind::Heat,
            Plot::Surface(_) => Kind::Surface,
            Plot::Bars(_) | Plot::Lines(..) => Kind::Chart,
        };
        if !without.contains(&kind) {
            pieces.push(Piece {
                kind,
                name: chart.title.clone(),
                html: picture::chart(chart, style).finish(),
            });
        }
    }
    let note =
        |said: String| Piece { kind: Kind::Note, name: String::new(), html: paragraph("caveat", &said) };
    pieces.extend(picture::left_out(charts.len()).map(note));
    pieces
}
