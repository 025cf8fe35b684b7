//! The odds language: syntax -> check -> lower -> run, and a sampler that shares only the syntax.

mod answer;
mod check;
mod constant;
mod program;
mod sample;
pub mod syntax;

pub use answer::Answer;
pub use constant::constant;
pub use program::Program;
