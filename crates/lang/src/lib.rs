//! The odds language: syntax -> check -> lower -> run, and a sampler that shares only the syntax.

mod answer;
pub mod syntax;

pub use answer::Answer;
