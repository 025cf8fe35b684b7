//! Numbers, dice, chains and decisions. Knows no game and no syntax.

mod budget;
pub mod chain;
mod diagnostic;
pub mod dice;
mod distribution;
mod linear;
mod numbers;
mod settings;
mod table;
mod value;
mod work;
pub mod working;

pub use budget::{Budget, Hold};
pub use diagnostic::{Details, Diagnostic, Result, Severity, Source, Span, nearest};
pub use distribution::{Distribution, Moment, Side};
pub use numbers::{Amount, Ball, Fraction, Interval, Number, Rational};
pub use settings::{Arithmetic, Settings};
pub use table::{Cell, Table};
pub use value::{List, MAX_NESTING, Value};
pub(crate) use work::NEGLIGIBLE;
pub use work::Work;
