//! The engine for the worker of the static site.

use std::sync::LazyLock;

use oddsmith::Budget;
use oddsmith::page::Desk;
use wasm_bindgen::prelude::wasm_bindgen;

/// A phone ends a page that takes much more.
const MEMORY: usize = 1_000_000_000;

static DESK: LazyLock<Desk> = LazyLock::new(Desk::default);

#[wasm_bindgen]
extern "C" {
    /// The worker defines it.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(what: &str, count: f64);
}

/// The reply to a request of the page.
#[wasm_bindgen]
pub fn answer(request: &str) -> String {
    let budget =
        Budget::with_max_memory(MEMORY).on_progress(|what, count| report_progress(what, count as f64));
    DESK.answer(request.as_bytes(), &budget)
}
