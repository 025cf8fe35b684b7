//! Figures that are not a distribution.

use crate::{Number, Value};

/// Rows under headings, such as a strategy or fitted parameters.
#[derive(Clone, Debug)]
pub struct Table {
    pub name: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

/// One entry of a [`Table`].
#[derive(Clone, Debug)]
pub enum Cell {
    Empty,
    Text(String),
    Value(Value),
    Number(Number),
    /// A number that people read as a percentage.
    Chance(Number),
}
