//! The [`Report`] that every command yields, and the formats that render it.
//!
//! [`figures`] writes numbers for people and [`derived`] works out what is worth showing. Neither knows a
//! format, so that all formats say the same thing.

pub mod chart;
pub mod derived;
pub mod diagnostic;
pub mod figures;
pub mod html;
pub mod json;
mod odds;
pub mod picture;
mod report;
mod style;
pub mod text;
mod visible;

pub use odds::{Kind, Odds, Subject, Swept};
pub use oddsmith_engine::{Cell, Table};
pub use report::{Reading, Report};
pub use style::{Style, View};
pub use visible::{shortened, visible};
