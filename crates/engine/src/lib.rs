//! Numbers, dice, chains and decisions. Knows no game and no syntax.

mod budget;
mod diagnostic;
pub mod dice;
mod distribution;
mod numbers;
mod settings;
mod value;

pub use budget::{Budget, Hold};
pub use diagnostic::{Details, Diagnostic, Result, Severity, Source, Span, nearest};
pub use distribution::{Distribution, Side};
pub use numbers::{Amount, Ball, Fraction, Number, Rational};
pub use settings::{Arithmetic, Settings};
pub use value::{List, MAX_NESTING, Value};
