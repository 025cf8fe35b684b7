//! Dice, pools and decks as distributions.

mod algebra;
mod explode;
mod fold;
mod keep;
mod notation;
mod odds;
mod polynomial;
mod pool;
pub(crate) mod series;
mod stage;
mod stream;
mod term;
mod walk;

pub use explode::Depth;
pub use notation::{Comparison, Explosion, Modifier, Pick, Test};
pub use odds::Odds;
pub(crate) use odds::Tail;
pub use pool::{Pool, multisets};
pub use series::merged;
pub use stream::{Query, Stream, Summary};
pub use term::Term;
