//! Exact odds for game rules.
//!
//! A [`Request`] asks a question and a [`Report`] answers it. Every [`Number`] in the report is either an
//! exact fraction or says that it is not.
//!
//! ```
//! use oddsmith::Request;
//!
//! let report = Request::program("param dc = 10; output \"saves\": d20 + 3 >= dc").set("dc", "15").run()?;
//! let saves = report.result("saves").unwrap().chance("true").unwrap();
//! assert_eq!(saves.exact().as_deref(), Some("9/20"));
//! assert_eq!(saves.to_f64(), 0.45);
//! println!("{report}");
//! # Ok::<(), oddsmith::Error>(())
//! ```
//!
//! The library touches no file, clock or terminal. Turn off the default feature `cli` to leave out what only
//! the command line needs.

#![warn(missing_docs)]

mod budget;
mod error;
mod ladder;
mod odds;
mod report;
mod request;
mod style;
mod work;

// Only for the `oddsmith` command and the static site. They are no part of the API, and change without notice.
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod examples;
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod page;

pub use budget::Budget;
pub use error::{Error, ErrorKind};
pub use ladder::{Ladder, LadderQuestion, TableFile};
pub use odds::{Number, Odds};
pub use report::{Format, Report};
pub use request::Request;
pub use style::{Style, View};
