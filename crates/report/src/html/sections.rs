//! A report cut into the sections that a page lays out.

use super::section::{Section, SectionKind};
use super::{headlines, paragraph, tables};
use crate::Style;
use crate::chart::{Plot, charts};
use crate::document::{self, Block, Part};
use crate::picture::{self, MOST_PANELS, escape};
use crate::wording::Wording;
use oddsmith_core::Answer;

/// In reading order, but for the kinds to go `without`. Warnings are left to the caller.
pub fn sections(report: &Answer, style: &Style, without: &[SectionKind]) -> Vec<Section> {
    let wording = Wording::new(style).without_fraction_columns();
    let mut sections = headlines::all(report, &wording);
    sections.extend(headlines::sentence(report, &wording));
    sections.extend(pictures(report, style, without));
    let mut diagrams = report.working.iter().filter(|working| working.diagram.is_some());
    document::walk(report, style, &wording, |part, block| {
        let kind = match part {
            Part::Lead => SectionKind::Lead,
            Part::Question => SectionKind::Remark,
            Part::Results => SectionKind::Result,
            Part::Tables => SectionKind::Table,
            Part::Notes => SectionKind::Note,
            Part::Working => SectionKind::Working,
            Part::Warnings => return,
        };
        let html = match block {
            Block::Heading(id, name) => {
                return sections.push(Section { kind, id, name, html: String::new() });
            }
            Block::Step(name) => format!("<h3>{}</h3>\n", escape(name).replace("^-1", "<sup>−1</sup>")),
            Block::Prose(text) => paragraph("prose", &text),
            Block::Caveat(text) => {
                paragraph(if kind == SectionKind::Note { "prose" } else { "caveat" }, &text)
            }
            Block::Formula(shown) => paragraph("formula", &shown.plain()),
            Block::Grid(grid) => tables::table(&grid, &wording),
            Block::Diagram(_) => match diagrams.next().and_then(|own| Some((own, picture::states(own)?))) {
                Some((working, canvas)) => {
                    let section = Section {
                        kind: SectionKind::Diagram,
                        id: "working".into(),
                        name: working.title.clone(),
                        html: canvas.finish(),
                    };
                    return sections.insert(sections.len() - 1, section);
                }
                None => paragraph("prose", picture::NO_DIAGRAM),
            },
        };
        match sections.last_mut() {
            Some(last) if last.kind == kind && !last.name.is_empty() => last.html += &html,
            _ => sections.push(Section { kind, id: String::new(), name: String::new(), html }),
        }
    });
    sections.retain(|section| !without.contains(&section.kind));
    sections.sort_by_key(|section| (section.kind != SectionKind::Lead, section.kind != SectionKind::Remark));
    sections
}

fn pictures(report: &Answer, style: &Style, without: &[SectionKind]) -> Vec<Section> {
    let charts = charts(report, style);
    let mut sections = Vec::new();
    for chart in charts.iter().take(MOST_PANELS) {
        let kind = match chart.plot {
            Plot::Heat(_) => SectionKind::Heat,
            Plot::Surface(_) => SectionKind::Surface,
            Plot::Bars(_) | Plot::Lines(..) | Plot::Card(_) => SectionKind::Chart,
        };
        if !without.contains(&kind) {
            sections.push(Section {
                kind,
                id: chart.id.clone(),
                name: chart.title.clone(),
                html: picture::markup(chart, style),
            });
        }
    }
    let note = |said: String| Section {
        kind: SectionKind::Note,
        id: String::new(),
        name: String::new(),
        html: paragraph("caveat", &said),
    };
    sections.extend(picture::left_out(charts.len()).map(note));
    sections
}
