//! Standard output and standard error.

use std::io::{self, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use oddsmith::Style;

use super::stop::Failure;

/// The width and colour that suit a stream. A pipe gets the same bytes in any terminal.
pub fn fit(stream: &impl RawStream) -> (usize, bool) {
    let asked = std::env::var("COLUMNS").ok().and_then(|text| text.parse().ok()).filter(|&width| width > 0);
    let measured = || terminal_size::terminal_size().map(|(width, _)| usize::from(width.0));
    let width = asked.or_else(|| stream.is_terminal().then(measured).flatten());
    (width.unwrap_or(80), AutoStream::choice(stream) != ColorChoice::Never)
}

pub fn style(stream: &impl RawStream) -> Style {
    let (width, color) = fit(stream);
    Style::default().width(width).color(color)
}

/// Writes to standard output. A reader that leaves early, as `head` does, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    // Colours are only written where they are wanted, so nothing need be stripped.
    let mut out = AutoStream::always(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::of_writing("the answer", cause))
        }
        _ => Ok(()),
    }
}

/// Writes to standard error. If that fails there is nowhere left to say so.
pub fn complain(text: &str) {
    let _ = AutoStream::always(io::stderr()).write_all(text.as_bytes());
}
