//! The tests' oracle: a plain interpreter that walks the tree of a program along every path. It shares only the syntax,
//! reals and records with the solver, so that each is a check on the other. The product does not link it.

mod builtins;
mod dice;
mod enumerate;
mod expressions;
mod figures;
mod lists;
mod operators;
mod replay;
mod run;
mod statements;
mod tally;
#[cfg(test)]
mod tests;

pub use enumerate::{enumerate, faults};
