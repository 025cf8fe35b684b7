//! Whole numbers modulo the Mersenne prime 2^61 - 1, or modulo a spare prime.

use dashu_int::IBig;

use super::eliminate::Field;

/// A number modulo the prime `2^61 - GAP`, where a product reduces by two shifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Residue<const GAP: u64>(pub u64);

impl<const GAP: u64> Residue<GAP> {
    pub const PRIME: u64 = (1 << 61) - GAP;

    /// Any number below 2^126.
    #[inline]
    pub fn reduce(wide: u128) -> Self {
        const MASK: u128 = (1 << 61) - 1;
        let folded = (wide >> 61) * u128::from(GAP) + (wide & MASK);
        let folded = ((folded >> 61) * u128::from(GAP) + (folded & MASK)) as u64;
        Self(if folded >= Self::PRIME { folded - Self::PRIME } else { folded })
    }

    /// A number below the square of the prime, whose two halves add up to less than twice the Mersenne prime.
    #[inline]
    fn reduce_product(wide: u128) -> Self {
        if GAP != 1 {
            return Self::reduce(wide);
        }
        let folded = (wide >> 61) as u64 + (wide as u64 & Self::PRIME);
        Self(folded.min(folded.wrapping_sub(Self::PRIME)))
    }

    #[inline]
    pub fn from_signed(whole: i128) -> Self {
        let size = Self::reduce(whole.unsigned_abs());
        if whole < 0 && size.0 != 0 { Self(Self::PRIME - size.0) } else { size }
    }

    pub fn from_big(whole: &IBig) -> Self {
        Self::from_signed((whole % Self::PRIME as i64).into())
    }
}

impl<const GAP: u64> Field for Residue<GAP> {
    const NOTHING: Self = Self(0);

    #[inline]
    fn is_nothing(&self) -> bool {
        self.0 == 0
    }

    #[inline]
    fn increase(&mut self, by: &Self) {
        let sum = self.0 + by.0;
        self.0 = if sum >= Self::PRIME { sum - Self::PRIME } else { sum };
    }

    #[inline]
    fn product(&self, other: &Self) -> Self {
        Self::reduce_product(u128::from(self.0) * u128::from(other.0))
    }

    #[inline]
    fn accumulate(&mut self, a: &Self, b: &Self) {
        *self = Self::reduce_product(u128::from(a.0) * u128::from(b.0) + u128::from(self.0));
    }

    /// By Fermat's little theorem.
    fn reciprocal(&self) -> Self {
        (0..61).rev().fold(Self(1), |power, bit| {
            let square = power.product(&power);
            if (Self::PRIME - 2) >> bit & 1 == 1 { square.product(self) } else { square }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_division<const GAP: u64>() {
        let prime = Residue::<GAP>::PRIME;
        let some = [0, 1, 2, 1 << 31, 1 << 60, prime / 3, prime - 2, prime - 1];
        for (a, b, c) in some.iter().flat_map(|&a| some.iter().flat_map(move |&b| some.map(|c| (a, b, c)))) {
            let mut sum = Residue::<GAP>(c);
            sum.accumulate(&Residue(a), &Residue(b));
            assert_eq!(
                u128::from(sum.0),
                (u128::from(a) * u128::from(b) + u128::from(c)) % u128::from(prime)
            );
        }
    }

    #[test]
    fn a_sum_with_a_product_is_reduced_in_full() {
        agrees_with_division::<1>();
        agrees_with_division::<31>();
    }
}
