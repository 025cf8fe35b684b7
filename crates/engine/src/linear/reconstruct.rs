//! Rational reconstruction: the fraction n / d with small terms for which n = d r modulo m, by Euclid's algorithm.

use dashu_base::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use oddsmith_core::{Budget, Result};

/// The spare bits by which a fraction must be smaller than chance would make it. A wrong one passes once in 2^100 times.
pub(super) const MARGIN_BITS: usize = 122;

/// The fraction `top / bottom` that equals `residue` modulo `modulus`, if it is smaller than the modulus by the margin.
///
/// Euclid's algorithm passes such a fraction just before a quotient as large as the margin. Lehmer's trick takes
/// the small quotients a word at a time.
pub(super) fn fraction(residue: &UBig, modulus: &UBig, budget: &Budget) -> Result<Option<(IBig, UBig)>> {
    let (mut larger, mut smaller) = (IBig::from(modulus.clone()), IBig::from(residue.clone()));
    let (mut before, mut factor) = (IBig::ZERO, IBig::ONE);
    while !smaller.is_zero() {
        budget.check()?;
        if smaller.bit_len() + factor.bit_len() + MARGIN_BITS <= modulus.bit_len() {
            let top = if factor < IBig::ZERO { -smaller } else { smaller };
            return Ok(Some((top, factor.unsigned_abs())));
        }
        let shift = larger.bit_len().saturating_sub(62);
        let leading = |n: &IBig| i64::try_from(n >> shift).unwrap_or(0);
        match leading_steps(leading(&larger), leading(&smaller)) {
            Some([a, b, c, d]) => {
                (larger, smaller) = (&larger * a + &smaller * b, &larger * c + &smaller * d);
                (before, factor) = (&before * a + &factor * b, &before * c + &factor * d);
            }
            None => {
                let (quotient, rest) = (&larger).div_rem(&smaller);
                (larger, smaller) = (smaller, rest);
                (before, factor) = (factor.clone(), before - quotient * factor);
            }
        }
    }
    Ok((residue.is_zero() && modulus.bit_len() > MARGIN_BITS).then_some((IBig::ZERO, UBig::ONE)))
}

/// The steps of Euclid's algorithm that the leading words decide, as a matrix.
fn leading_steps(mut x: i64, mut y: i64) -> Option<[i64; 4]> {
    let [mut a, mut b, mut c, mut d] = [1, 0, 0, 1];
    while y + c > 0 && y + d > 0 {
        let quotient = (x + a) / (y + c);
        if quotient != (x + b) / (y + d) {
            break;
        }
        [a, b, c, d] = [c, d, a - quotient * c, b - quotient * d];
        (x, y) = (y, x - quotient * y);
    }
    (b != 0).then_some([a, b, c, d])
}
