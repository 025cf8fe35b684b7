//! Each format, on reports that are built without the language.

mod diagnostics;
mod json;
mod pictures;
mod reports;
mod text;
