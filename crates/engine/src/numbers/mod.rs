//! Exact and floating-point numbers, behind one trait.

mod ball;
mod denominator;
mod fraction;
mod interval;
mod number;
mod rational;

pub use ball::Ball;
pub(crate) use ball::ROUNDING;
pub(crate) use denominator::Denominator;
pub use fraction::Fraction;
pub use interval::Interval;
pub use number::Number;
pub use rational::Rational;

/// The arithmetic that the solvers need, so that each is written once for fractions and floating point.
pub trait Amount: Clone {
    const ZERO: Self;
    const ONE: Self;

    /// Whether this is certainly 0.
    fn is_zero(&self) -> bool;
    fn add(&mut self, other: &Self);
    fn add_product(&mut self, a: &Self, b: &Self);
    fn times(&self, other: &Self) -> Self;
    fn negated(&self) -> Self;
    /// One over a number that is not 0.
    fn inverse(&self) -> Self;
    /// The machine words of a big numerator, which measure both work and memory.
    fn words(&self) -> usize;
    fn to_ball(&self) -> Ball;
    fn into_number(self) -> Number;

    /// Moves the value out and leaves 0.
    fn take(&mut self) -> Self {
        std::mem::replace(self, Self::ZERO)
    }
}
