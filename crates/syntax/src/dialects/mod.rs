//! Rolls as Roll20, Foundry and Avrae read them. They become programs in our language.

mod avrae;
mod foundry;
mod lower;
mod message;
mod reader;
mod roll20;
mod rolls;
mod steps;
mod tree;
mod words;

pub use message::Message;
pub use rolls::with_dialects;
