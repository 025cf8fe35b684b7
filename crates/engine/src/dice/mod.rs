//! Dice, pools and decks as distributions.

mod notation;

pub use notation::{Comparison, Explosion, Modifier, Pick, Test};
