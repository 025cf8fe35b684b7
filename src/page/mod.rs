//! What the web page asks and is told, as JSON. The server and the WebAssembly module both answer with this.

mod asked;
mod reply;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use oddsmith_engine::{Diagnostic, Result};

use crate::{Budget, Report};
use asked::{Asked, Question};
use reply::Reply;

/// One tab asks up to two questions.
const MOST_KEPT: usize = 2;
const LARGEST_KEPT: usize = 32 << 20;

/// Answers the page, and keeps its last reports, so that a new look at one costs no new work.
#[derive(Default)]
pub struct Desk {
    recent: Mutex<VecDeque<(Question, Arc<Report>)>>,
}

impl Desk {
    /// The reply to a request. Each is one line of JSON.
    pub fn answer(&self, request: &[u8], budget: &Budget) -> String {
        self.reply(request, budget).unwrap_or_else(|error| Reply::refusal(&error)).to_json()
    }

    fn reply(&self, request: &[u8], budget: &Budget) -> Result<Reply> {
        let Asked { question, look } = serde_json::from_slice(request)
            .map_err(|cause| Diagnostic::error(format!("this is no request of the page: {cause}")))?;
        let Some(request) = question.request()? else { return Ok(Reply::catalog()) };
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = recent().iter().find(|(asked, _)| *asked == question).map(|(_, report)| report.clone());
        if let Some(report) = kept {
            return Reply::of(&report.content, &look, &budget.0);
        }
        let report = Arc::new(request.run_within(budget).map_err(|error| error.0)?);
        if report.content.bytes() <= LARGEST_KEPT {
            let mut recent = recent();
            recent.push_front((question, report.clone()));
            recent.truncate(MOST_KEPT);
        }
        Reply::of(&report.content, &look, &budget.0)
    }
}

/// The reply to work that was stopped from outside.
pub fn refusal(cause: &Diagnostic) -> String {
    Reply::refusal(cause).to_json()
}

/// The message that says how far the work has come.
pub fn progress(what: &str, count: u64) -> String {
    serde_json::json!({ "progress": { "what": what, "count": count } }).to_string()
}

/// Whether a line is one that [`progress`] wrote.
pub fn is_progress(line: &str) -> bool {
    line.starts_with(r#"{"progress""#)
}
