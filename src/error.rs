//! Why a request has no answer.

use std::fmt;

use oddsmith_engine::{Diagnostic, Severity};
use oddsmith_report::{diagnostic, visible};

use crate::Style;

/// A refusal. It displays as one line; [`Error::render`] adds the place and hints.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) Diagnostic);

/// What kind of refusal an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is wrong.
    Input,
    /// The input is fine, but too large.
    Limit,
    /// The [`Budget`](crate::Budget) was cancelled.
    Interrupted,
}

impl Error {
    /// For the `oddsmith` command alone.
    #[cfg(feature = "cli")]
    #[doc(hidden)]
    pub fn of(cause: Diagnostic) -> Self {
        Self(cause)
    }

    /// What kind of refusal this is.
    pub fn kind(&self) -> ErrorKind {
        match self.0.severity {
            Severity::Error | Severity::Warning => ErrorKind::Input,
            Severity::Limit => ErrorKind::Limit,
            Severity::Interrupted => ErrorKind::Interrupted,
        }
    }

    /// The whole message, for a terminal: the place underlined, the cause, and what to try.
    pub fn render(&self, style: &Style) -> String {
        diagnostic::render(&self.0, &style.0)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&visible(&self.0.message))
    }
}

impl std::error::Error for Error {}
