//! What the web page asks and is told, as JSON. The server and the WebAssembly module both answer with this.

mod asked;
mod look;
mod reply;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use oddsmith::{Budget, Code, Error, Report};
use serde_json::{Value, json};

use asked::{Asked, Command, Question};

/// One tab asks up to two questions.
const MOST_KEPT: usize = 2;
const LARGEST_KEPT: usize = 32 << 20;

/// Answers the page, and keeps its last reports, so that a new look at one costs no new work.
#[derive(Default)]
pub struct Responder {
    recent: Mutex<VecDeque<(Question, Arc<Report>)>>,
}

impl Responder {
    /// The reply to a request. Each is one line of JSON.
    pub fn answer(&self, request: &[u8], budget: &Budget) -> String {
        let asked: Asked = match serde_json::from_slice(request) {
            Ok(asked) => asked,
            Err(cause) => {
                return refusal(&Error::new(Code::Usage, format!("this is no request of the page: {cause}")));
            }
        };
        let refused =
            |error| json!({ "error": reply::problem(&error, &|name| asked.question.text_of(name)) });
        self.reply(&asked, budget).unwrap_or_else(refused).to_string()
    }

    fn reply(&self, Asked { question, look, params }: &Asked, budget: &Budget) -> Result<Value, Error> {
        match question.command {
            Command::Catalog => return Ok(reply::catalog()),
            Command::Text => return Ok(json!({ "text": question.text()? })),
            Command::Columns => return Ok(json!({ "text": question.columns(budget)? })),
            _ if *params => return Ok(reply::params(&question.request()?.params_within(budget)?)),
            _ => {}
        }
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = recent().iter().find(|(asked, _)| asked == question).map(|(_, report)| report.clone());
        let report = match kept {
            Some(report) => report,
            None => Arc::new(question.request()?.run_within(budget)?),
        };
        if report.memory() <= LARGEST_KEPT {
            // One that is used again goes to the front, so that it outlasts the steps of a slider.
            let mut recent = recent();
            recent.retain(|(asked, _)| asked != question);
            recent.push_front((question.clone(), report.clone()));
            recent.truncate(MOST_KEPT);
        }
        reply::of(&report, look, &|name| question.text_of(name), budget)
    }
}

/// The reply to a request that is not worked on.
pub fn refusal(cause: &Error) -> String {
    json!({ "error": reply::problem(cause, &|_| None) }).to_string()
}
