//! Each format, on reports that are built without the language.

mod diagnostics;
mod documents;
mod json;
mod reports;
mod schema;
mod sheets;
mod text;
mod worked;
