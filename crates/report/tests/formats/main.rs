//! Each format, on reports that are built without the language.

mod diagnostics;
mod documents;
mod json;
mod pictures;
mod reports;
mod schema;
mod sheets;
mod text;
mod worked;
