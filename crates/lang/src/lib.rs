//! The odds language: syntax -> check -> lower -> optimize -> run, and a tree-walking interpreter as its twin.

pub mod builtins;
mod check;
mod code;
mod constant;
mod dialect;
mod dialects;
mod explain;
mod imports;
mod lower;
mod operations;
mod optimize;
mod program;
#[cfg(test)]
mod properties;
mod query;
mod reals;
mod run;
mod sample;
mod simulate;
mod solve;
mod strategy;
mod syntax;
mod texts;

pub use constant::{constant, setting};
pub use dialect::Dialect;
pub use dialects::{RollQuery, with_dialects};
pub use program::Program;
pub use query::ProgramQuery;
