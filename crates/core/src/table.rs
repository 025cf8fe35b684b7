//! Figures that are not a distribution.

use crate::{Number, Value};

/// Rows under headings, such as a strategy or fitted parameters.
#[derive(Clone, Debug)]
pub struct Table {
    /// The same in every answer that has such a table, whatever its name.
    pub id: &'static str,
    pub name: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// The memory that the table takes.
    pub fn bytes(&self) -> usize {
        let cell = |cell: &Cell| match cell {
            Cell::Empty => 0,
            Cell::Text(text) => text.len() + 16,
            Cell::Value(value) => value.bytes(),
            Cell::Number(number) | Cell::Chance(number) => number.bytes() - size_of::<Number>(),
        };
        let row = |row: &Vec<Cell>| row.capacity() * size_of::<Cell>() + row.iter().map(cell).sum::<usize>();
        64 * (self.columns.len() + self.rows.len()) + self.rows.iter().map(row).sum::<usize>()
    }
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

pub fn headings<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(String::from).into()
}
