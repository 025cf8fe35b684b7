//! One trait over exact and floating-point numbers.

use super::{Ball, Fraction, Number};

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

macro_rules! amount {
    ($($name:ident($receiver:ty $(, $argument:ident)*) -> $result:ty),*) => {$(
        #[inline(always)]
        fn $name(self: $receiver $(, $argument: &Self)*) -> $result {
            Self::$name(self $(, $argument)*)
        }
    )*};
    ($type:ty, $into_number:expr) => {
        impl Amount for $type {
            const ZERO: Self = Self::ZERO;
            const ONE: Self = Self::ONE;
            amount!(is_zero(&Self) -> bool, negated(&Self) -> Self, inverse(&Self) -> Self, words(&Self) -> usize, to_ball(&Self) -> Ball);
            amount!(add(&mut Self, other) -> (), add_product(&mut Self, a, b) -> (), times(&Self, other) -> Self);

            fn into_number(self) -> Number {
                $into_number(self)
            }
        }
    };
}

amount!(Ball, Number::Approximate);
amount!(Fraction, Number::Exact);
amount!(Number, std::convert::identity);

/// A bare double has no bound on its error, so it suits a search that only compares.
impl Amount for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    #[inline]
    fn is_zero(&self) -> bool {
        *self == 0.0
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn negated(&self) -> Self {
        -self
    }

    fn inverse(&self) -> Self {
        self.recip()
    }

    fn words(&self) -> usize {
        0
    }

    fn to_ball(&self) -> Ball {
        Ball::exactly(*self).unbounded()
    }

    fn into_number(self) -> Number {
        Number::Approximate(self.to_ball())
    }
}
