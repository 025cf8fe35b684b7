//! Damage per round: what both systems share.

pub mod analysis;
pub mod build;
mod contest;
pub(crate) mod damage;
mod fight;
pub mod file;
mod kill;
mod options;
mod query;
mod reading;
pub mod round;
mod shortcut;
pub(crate) mod turn;
mod worth;

pub use query::DamageQuery;
