//! The odds language: syntax -> check -> lower -> run, and a sampler that shares only the syntax.

mod answer;
mod check;
mod code;
mod constant;
mod explain;
mod lower;
mod optimize;
mod program;
#[cfg(test)]
mod properties;
mod run;
mod sample;
mod solve;
mod strategy;
mod syntax;

pub use answer::Answer;
pub use constant::constant;
pub use program::{Program, no_such_param};
