//! The [`Report`] that every command yields, and the formats that render it.
//!
//! [`figures`] writes numbers for people and `derived` works out what is worth showing. Neither knows a
//! format, so that all formats say the same thing.

pub mod chart;
pub mod csv;
mod derived;
pub mod diagnostic;
mod document;
pub mod dot;
pub mod figures;
pub mod html;
pub mod json;
pub mod latex;
pub mod markdown;
mod odds;
pub mod picture;
mod records;
mod report;
mod style;
pub mod text;
mod visible;
mod wording;
pub mod xlsx;

pub use odds::{Kind, Odds, Subject, Swept};
pub use oddsmith_engine::{Cell, Table};
pub use report::{Reading, Report, bytes_of};
pub use style::{Style, View};
pub use visible::{shortened, visible};
