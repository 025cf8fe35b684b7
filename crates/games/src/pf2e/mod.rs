//! Pathfinder, second edition.

pub(crate) mod attack;
pub(crate) mod damage;
mod dying;

pub use dying::{Dying, DyingQuery};
