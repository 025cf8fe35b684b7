//! What can be known of a value without running anything: its kinds, its range, and what its items are.

use oddsmith_core::{Interval, Rational, Record, Value};

use crate::code::Operand;

pub const BOOLEAN: u8 = 1;
pub const WHOLE: u8 = 2;
pub const FRACTION: u8 = 4;
pub const TEXT: u8 = 8;
pub const LIST: u8 = 16;
pub const RECORD: u8 = 32;
/// A number that is only known to lie between two ends. It always comes with `FRACTION`.
pub const REAL: u8 = 64;
pub const NUMBER: u8 = WHOLE | FRACTION;
pub const NUMERIC: u8 = BOOLEAN | NUMBER;
const ANY: u8 = NUMERIC | TEXT | LIST | RECORD | REAL;

#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    /// The kinds that the value may have. None at all means that it is never computed.
    pub kinds: u8,
    /// Where it lies, if it is a number or a boolean.
    pub range: Interval,
    /// If it is a list or a record: the kinds and range of its items, and the least length of a list.
    pub items: (u8, Interval),
    pub length: u64,
}

impl Fact {
    pub const UNKNOWN: Self =
        Self { kinds: ANY, range: Interval::ALL, items: (ANY, Interval::ALL), length: 0 };
    pub const NEVER: Self = Self { kinds: 0, range: Interval::ALL, items: (0, Interval::ALL), length: 0 };

    pub fn scalar(kinds: u8, range: Interval) -> Self {
        Self { kinds, range, ..if kinds & (LIST | RECORD) == 0 { Self::NEVER } else { Self::UNKNOWN } }
    }

    pub fn boolean() -> Self {
        Self::scalar(BOOLEAN, Interval::new(0, 1))
    }

    pub fn count() -> Self {
        Self::scalar(WHOLE, Interval { low: Some(Rational::ZERO), high: None })
    }

    pub fn list(item: &Fact, length: u64) -> Self {
        Self { kinds: LIST, range: Interval::ALL, items: (item.kinds, item.range.clone()), length }
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::boolean(),
            Value::Number(n) => {
                Self::scalar(if n.is_whole() { WHOLE } else { FRACTION }, Interval::point(n.clone()))
            }
            Value::Text(_) => Self::scalar(TEXT, Interval::ALL),
            Value::Real(real) => {
                Self::scalar(FRACTION | REAL, Interval::new(real.ends()[0].clone(), real.ends()[1].clone()))
            }
            Value::List(items) | Value::Record(Record { values: items, .. }) => {
                let kind = |value: &Value| if let Value::List(_) = value { LIST } else { RECORD };
                let item = |item: &Value| match item.parts() {
                    Some(_) => Self::scalar(kind(item), Interval::ALL),
                    None => Self::of(item),
                };
                let item = items.iter().fold(Self::NEVER, |all, next| all.or(&item(next)));
                Self { kinds: kind(value), ..Self::list(&item, items.len() as u64) }
            }
        }
    }

    pub fn may_hold_real(&self) -> bool {
        (self.kinds | self.items.0) & REAL != 0
    }

    pub fn item(&self) -> Self {
        Self::scalar(self.items.0, self.items.1.clone())
    }

    /// Whether every kind that it may have is among `kinds`.
    pub fn is(&self, kinds: u8) -> bool {
        self.kinds & !kinds == 0
    }

    pub fn is_count(&self) -> bool {
        self.is(WHOLE | BOOLEAN) && self.range.low.as_ref().is_some_and(|low| !low.is_negative())
    }

    /// What holds of a value that fits either fact.
    pub fn or(&self, other: &Self) -> Self {
        let hull = |a: (u8, &Interval), b: (u8, &Interval)| match (a.0 & NUMERIC, b.0 & NUMERIC) {
            (0, _) => b.1.clone(),
            (_, 0) => a.1.clone(),
            _ => a.1.hull(b.1),
        };
        let lengths = [self, other].into_iter().filter(|fact| fact.kinds & LIST != 0).map(|fact| fact.length);
        Self {
            kinds: self.kinds | other.kinds,
            range: hull((self.kinds, &self.range), (other.kinds, &other.range)),
            items: (
                self.items.0 | other.items.0,
                hull((self.items.0, &self.items.1), (other.items.0, &other.items.1)),
            ),
            length: lengths.min().unwrap_or(0),
        }
    }

    /// Gives up on the bounds that are still moving, so that loops settle.
    pub fn widened(mut self, before: &Self) -> Self {
        for (now, before) in [(&mut self.range, &before.range), (&mut self.items.1, &before.items.1)] {
            // A bound that has not passed 0 may well stay there, as that of `max(0, hp - d6)` does.
            if now.low != before.low {
                now.low = now.low.take().filter(|low| !low.is_negative()).map(|_| Rational::ZERO);
            }
            if now.high != before.high {
                now.high = None;
            }
        }
        Self { length: if self.length == before.length { self.length } else { 0 }, ..self }
    }
}

/// The facts of one routine's registers.
#[derive(Clone)]
pub struct Facts(pub Vec<Fact>);

impl Facts {
    pub fn of(&self, operand: &Operand) -> Fact {
        match operand {
            Operand::Reg(reg) => self.0[*reg].clone(),
            Operand::Const(value) => Fact::of(value),
        }
    }
}

/// What an instruction gives, and whether it is sure not to fault.
pub type Verdict = (Fact, bool);
