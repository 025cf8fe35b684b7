//! Exact probabilities: fractions that are reduced once, at the end.

use std::cmp::Ordering;
use std::fmt;

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Ball, Denominator, ROUNDING, Rational};

/// A fraction with a factored denominator, not always in lowest terms.
#[derive(Clone, Debug)]
pub struct Fraction {
    pub top: IBig,
    pub bottom: Denominator,
}

impl Fraction {
    pub fn new(top: impl Into<IBig>, bottom: Denominator) -> Self {
        Self { top: top.into(), bottom }
    }

    /// The same number in lowest terms.
    pub fn reduced(&self) -> Self {
        self.cancelled(Denominator::cancel)
    }

    /// The same number without the common factors that are cheap to find.
    pub fn tidied(&self) -> Self {
        self.cancelled(Denominator::cancel_small)
    }

    fn cancelled(&self, cancel: fn(&mut Denominator, &mut UBig)) -> Self {
        if self.is_zero() {
            return Self::ZERO;
        }
        let (sign, mut top) = self.top.clone().into_parts();
        let mut bottom = self.bottom.clone();
        cancel(&mut bottom, &mut top);
        Self { top: IBig::from_parts(sign, top), bottom }
    }

    /// The numerator over a multiple of the denominator.
    pub fn top_over(&self, bottom: &Denominator) -> IBig {
        if self.bottom == *bottom { self.top.clone() } else { &self.top * bottom.over(&self.bottom) }
    }

    pub fn to_rational(&self) -> Rational {
        Rational::from_parts(self.top.clone(), self.bottom.expand())
    }

    /// The number rounded once, so that 1/20 prints as 0.05. Slower than [`Self::to_ball`].
    pub fn nearest(&self) -> Ball {
        let (top, bottom) = ((&self.top).unsigned_abs(), self.bottom.expand());
        // The leading words decide the quotient far beyond the 53 bits that are kept.
        let (top_cut, bottom_cut) = (top.bit_len() as i64 - 256, bottom.bit_len() as i64 - 128);
        let leading = |n: UBig, cut: i64| if cut < 0 { n << -cut as usize } else { n >> cut as usize };
        let quotient = (leading(top, top_cut) / leading(bottom, bottom_cut)).to_f64().value();
        let size = Ball::shifted(quotient, top_cut - bottom_cut).blurred(ROUNDING);
        if self.top.sign() == Sign::Negative { -size } else { size }
    }

    /// Whether the product with `other` can be held.
    #[inline]
    pub(super) fn can_multiply(&self, other: &Self) -> bool {
        !self.bottom.is_vast() && !other.bottom.is_vast()
    }

    pub fn sign(&self) -> Ordering {
        self.top.cmp(&IBig::ZERO)
    }

    /// Adds `a * b / bottom`, scaling the shorter factor so that the long one is read once.
    #[inline]
    fn add_over(&mut self, a: &IBig, b: &IBig, bottom: Denominator) {
        if self.is_zero() {
            *self = Self { top: a * b, bottom };
        } else if self.bottom == bottom {
            // Many steps are certain, or have one way in so many.
            if b.is_one() { self.top += a } else { self.top += a * b }
        } else {
            let common = self.bottom.common(&bottom);
            if common != self.bottom {
                self.top *= common.over(&self.bottom);
            }
            let (short, long) = if a.bit_len() < b.bit_len() { (a, b) } else { (b, a) };
            self.top += long * (short * common.over(&bottom));
            self.bottom = common;
        }
    }
}

impl From<&Rational> for Fraction {
    fn from(number: &Rational) -> Self {
        if let Some(whole) = number.to_i64() {
            return Self::new(whole, Denominator::ONE);
        }
        let (top, bottom) = number.to_big().into_parts();
        Self { top, bottom: Denominator::of(bottom) }
    }
}

/// In lowest terms: `3`, `-7/2`.
impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { top, bottom } = self.reduced();
        if bottom == Denominator::ONE { write!(f, "{top}") } else { write!(f, "{top}/{}", bottom.expand()) }
    }
}

/// See [`Amount`](crate::Amount).
impl Fraction {
    pub const ZERO: Self = Self { top: IBig::ZERO, bottom: Denominator::ONE };
    pub const ONE: Self = Self { top: IBig::ONE, bottom: Denominator::ONE };

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.top.is_zero()
    }

    pub fn add(&mut self, other: &Self) {
        if self.bottom == other.bottom {
            self.top += &other.top;
        } else if !other.is_zero() {
            self.add_over(&other.top, &IBig::ONE, other.bottom.clone());
        }
    }

    #[inline]
    pub fn add_product(&mut self, a: &Self, b: &Self) {
        if !a.is_zero() && !b.is_zero() {
            self.add_over(&a.top, &b.top, a.bottom.times(&b.bottom));
        }
    }

    pub fn times(&self, other: &Self) -> Self {
        Self { top: &self.top * &other.top, bottom: self.bottom.times(&other.bottom) }
    }

    pub fn negated(&self) -> Self {
        Self { top: -&self.top, bottom: self.bottom.clone() }
    }

    pub fn inverse(&self) -> Self {
        let Self { top, bottom } = self.reduced();
        let (sign, top) = top.into_parts();
        Self { top: IBig::from_parts(sign, bottom.expand()), bottom: Denominator::of(top) }
    }

    #[inline]
    pub fn words(&self) -> usize {
        (self.top.bit_len() / 64).max(self.bottom.words())
    }

    pub fn to_ball(&self) -> Ball {
        let size = Ball::from_whole(&(&self.top).unsigned_abs());
        let size =
            if self.bottom == Denominator::ONE { size } else { size * self.bottom.to_ball().inverse() };
        if self.top.sign() == Sign::Negative { -size } else { size }
    }
}
