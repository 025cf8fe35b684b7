//! Each format, on reports that are built without the language.

mod diagnostics;
mod json;
mod reports;
mod text;
