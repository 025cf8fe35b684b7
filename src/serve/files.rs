//! The files of the page, which are built into the binary.

use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use oddsmith_report::html;

/// Each path under `web/page/` with its text.
const OWN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/page.rs"));
/// Those that the HTML format has too.
const SHARED: &[(&str, &str)] = &[("report.css", html::STYLES), ("turn.js", html::TURN)];

pub async fn file(address: Uri) -> Response {
    let path = match address.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let Some((_, text)) = OWN.iter().chain(SHARED).find(|(own, _)| *own == path) else {
        return (StatusCode::NOT_FOUND, "there is no such page").into_response();
    };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(CONTENT_TYPE, kind)], *text).into_response()
}
