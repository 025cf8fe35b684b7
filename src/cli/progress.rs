//! One line on a terminal that shows long work going on.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use oddsmith::Budget;

use super::terminal;

/// Quicker work would only make the line flicker.
const DELAY: Duration = Duration::from_millis(500);

static LINE: LazyLock<Option<ProgressBar>> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("working for {elapsed}{msg} (Ctrl-C stops)").ok()?;
    (io::stderr().is_terminal() && !terminal::is_json()).then(|| ProgressBar::hidden().with_style(style))
});

/// The budget, with its counts passed on to the line.
pub fn heard(budget: Budget) -> Budget {
    let Some(line) = &*LINE else { return budget };
    budget.on_progress(|what, done| line.set_message(format!(": {} {what}", HumanCount(done))))
}

/// Starts the clock. Input is read before this, so that the line never disturbs someone typing.
pub fn start() {
    let Some(line) = &*LINE else { return };
    line.reset_elapsed();
    // The work can do without the line.
    let _ = thread::Builder::new().spawn(|| {
        thread::sleep(DELAY);
        line.set_draw_target(ProgressDrawTarget::stderr());
        while !line.is_finished() {
            line.tick();
            thread::sleep(DELAY / 2);
        }
    });
}

/// Removes the line for good.
pub fn clear() {
    LINE.iter().for_each(ProgressBar::finish_and_clear);
}
