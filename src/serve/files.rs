//! The files of the page, which are built into the binary.

use oddsmith::Section;

/// Each path under `web/page/` with its text.
const OWN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/page.rs"));
/// Those that the HTML format has too.
const SHARED: &[(&str, &str)] = &[("report.css", Section::STYLES), ("turn.js", Section::SCRIPT)];

/// The media type and the text of the file at a path.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let path = match path.trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let (_, text) = OWN.iter().chain(SHARED).find(|(own, _)| *own == path)?;
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
