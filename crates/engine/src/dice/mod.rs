//! Dice, pools and decks as distributions.

mod algebra;
mod explode;
mod fold;
mod keep;
mod odds;
mod polynomial;
mod pool;
pub(crate) mod series;
mod stage;
mod stream;
mod term;
mod walk;

pub use explode::Depth;
pub use odds::Odds;
pub(crate) use odds::Tail;
pub use oddsmith_core::notation::{Comparison, Explosion, Modifier, Pick, Test, multisets};
pub use pool::Pool;
pub use series::merged;
pub use stream::{Query, Stream, Summary};
pub use term::Term;
