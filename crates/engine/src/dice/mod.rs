//! Dice, pools and decks as distributions.

mod algebra;
mod explode;
mod keep;
mod notation;
mod odds;
mod polynomial;
mod pool;
mod query;
pub(crate) mod series;
mod term;

pub use explode::Depth;
pub use notation::{Comparison, Explosion, Modifier, Pick, Test};
pub use odds::Odds;
pub(crate) use odds::Tail;
pub use pool::Pool;
pub use query::{Query, Summary};
pub use term::Term;
