//! The report as one page that needs no other file and no network.

mod results;
mod tables;

use oddsmith_engine::Result;

use crate::chart::{Plot, charts};
use crate::picture::{self, MOST_PANELS, escape};
use crate::{Report, Style, diagnostic};

pub fn render(report: &Report, style: &Style) -> Result<String> {
    let charts = charts(report, style);
    let names = charts.iter().map(|chart| &chart.title).chain(report.results.iter().map(|odds| &odds.name));
    let title = names.chain(report.tables.iter().map(|table| &table.name)).next().map_or("Odds", |name| name);
    let mut body = String::new();
    for warning in &report.warnings {
        let said = diagnostic::render(warning, &Style { color: false, ..*style });
        let lines: Vec<_> = said.lines().map(escape).collect();
        body += &format!("<pre class=\"caveat\">{}</pre>\n", lines.join("\n"));
    }
    for reading in &report.readings {
        body += &paragraph("soft", &format!("{}: {}", reading.term, reading.words));
    }
    body += &results::params(report);
    let mut script = String::new();
    for chart in charts.iter().take(MOST_PANELS) {
        let mut hint = "";
        if matches!(chart.plot, Plot::Surface(_)) {
            hint = "<figcaption>Drag the surface to turn it.</figcaption>";
            script = format!("<script type=\"module\">\n{}</script>\n", include_str!("turn.js"));
        }
        body += &format!("<figure>{}{hint}</figure>\n", picture::chart(chart).finish());
    }
    body.extend(picture::left_out(charts.len()).map(|said| paragraph("caveat", &said)));
    body += &results::all(report, style);
    for table in &report.tables {
        body += &format!("<h2>{}</h2>\n{}", escape(&table.name), tables::table(table, style));
    }
    body.extend(report.notes.iter().map(|note| paragraph("note", note)));
    for working in &report.working {
        body += &format!("<h2>{}</h2>\n", escape(&working.title));
        body.extend(picture::states(working).map(|canvas| format!("<figure>{}</figure>\n", canvas.finish())));
        for step in &working.steps {
            let name = escape(&step.name).replace("^-1", "<sup>−1</sup>");
            body += &format!("<h3>{name}</h3>\n{}", paragraph("note", &step.meaning));
            body.extend(step.table.as_ref().map(|table| tables::shaped(table, step.shape, style)));
        }
    }
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
         <title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n<main>\n{body}</main>\n\
         <footer>~ marks an exact number, rounded for display; ≈ marks an approximate one. \
         Made with oddsmith.</footer>\n{script}</body>\n</html>\n",
        escape(title),
        include_str!("page.css"),
    ))
}

fn paragraph(class: &str, text: &str) -> String {
    format!("<p class=\"{class}\">{}</p>\n", escape(text))
}
