//! The reader's wishes, which change how a report looks and never what it says.

/// How to draw a report or a diagnostic.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub view: View,
    /// Show every row and every digit.
    pub full: bool,
    /// The columns of text that fit on a line.
    pub width: usize,
    pub color: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { view: View::Exactly, full: false, width: 80, color: false }
    }
}

/// Which chance of each value a chart shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Exactly,
    AtLeast,
    AtMost,
}

impl View {
    pub fn name(self) -> &'static str {
        match self {
            View::Exactly => "exactly",
            View::AtLeast => "at least",
            View::AtMost => "at most",
        }
    }
}
