//! Damage per round: what both systems share.

pub mod build;
pub(crate) mod damage;
mod fight;
mod kill;
pub mod round;
pub(crate) mod turn;
