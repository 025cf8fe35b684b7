//! Dungeons & Dragons, fifth edition, in the rules of 2014 and of 2024.

pub(crate) mod attack;
pub(crate) mod damage;
mod death_saves;

pub use death_saves::{DeathSaves, DeathSavesQuery};
