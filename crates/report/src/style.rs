//! The reader's wishes, which change how a report looks and never what it says.

/// How to draw a report or a diagnostic.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub view: View,
    /// Show every row and every digit.
    pub full: bool,
    /// What the reader knows that wish as.
    pub full_switch: &'static str,
    /// The columns of text that fit on a line.
    pub width: usize,
    pub color: bool,
    /// Whether the outputs of one program are set side by side, as those of several programs are.
    pub overlay: bool,
    /// The width of a chart, in pixels.
    pub pixels: u16,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            view: View::Exactly,
            full: false,
            full_switch: "--full",
            width: 80,
            color: false,
            overlay: false,
            pixels: 800,
        }
    }
}

/// Which chance of each value a chart shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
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
