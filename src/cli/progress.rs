//! One line on a terminal that shows long work going on.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use oddsmith::Budget;
use oddsmith_report::{figures, shortened};

use super::terminal;

/// Quicker work would only make the line flicker.
const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

/// What was last counted, and how many.
static LATEST: Mutex<(String, u64)> = Mutex::new((String::new(), 0));
/// The width of what is on the screen, and `None` once nothing more may be drawn.
static SHOWN: Mutex<Option<usize>> = Mutex::new(Some(0));

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The budget, with its counts passed on to the line.
pub fn heard(budget: Budget) -> Budget {
    if !is_wanted() {
        return budget;
    }
    budget.on_progress(|what, done| {
        // Work never waits for the display.
        if let Ok(mut latest) = LATEST.try_lock() {
            what.clone_into(&mut latest.0);
            latest.1 = done;
        }
    })
}

fn is_wanted() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Starts the clock. Input is read before this, so that the line never disturbs someone typing.
pub fn start() {
    if !is_wanted() {
        return;
    }
    let started = Instant::now();
    // The work can do without the line.
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(DELAY);
        while draw(started.elapsed()) {
            thread::sleep(REFRESH);
        }
    });
}

fn draw(elapsed: Duration) -> bool {
    let (what, done) = locked(&LATEST).clone();
    let count = if what.is_empty() { what } else { format!(": {} {what}", figures::count(done)) };
    let line = format!("working for {:.1}s{count} (Ctrl-C stops)", elapsed.as_secs_f64());
    let line = shortened(&line, terminal::fit(&io::stderr()).0.saturating_sub(3));
    let mut shown = locked(&SHOWN);
    let Some(width) = &mut *shown else { return false };
    *width = line.chars().count().max(*width);
    terminal::complain(&format!("\r{line:0$}", *width));
    true
}

/// Removes the line for good.
pub fn clear() {
    if let Some(width @ 1..) = locked(&SHOWN).take() {
        // Two more, for the `^C` that a terminal echoes.
        terminal::complain(&format!("\r{}\r", " ".repeat(width + 2)));
    }
}
