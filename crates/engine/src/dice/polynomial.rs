//! Products and powers of polynomials with whole coefficients that are not negative.

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig, Word};

use crate::work::product_cost;
use oddsmith_core::{Budget, Result};

/// A way to multiply, with its cost.
pub(super) struct Plan {
    method: Method,
    pub cost: f64,
}

enum Method {
    /// Term by term, with the short factor as it is or times `1 - x`. Runs of equal weights vanish in the latter.
    Terms { differenced: bool },
    /// Each polynomial packed into one number, with this many bits for a coefficient.
    Packed { bits: usize },
}

fn widest(poly: &[IBig]) -> usize {
    poly.iter().map(BitTest::bit_len).max().unwrap_or(0)
}

/// The terms that are not 0, of the polynomial or of its product with `1 - x`.
fn terms(poly: &[IBig], differenced: bool) -> Vec<(usize, IBig)> {
    let zero = IBig::ZERO;
    let at = |i: usize| poly.get(i).unwrap_or(&zero);
    let term = |i: usize| if differenced && i > 0 { at(i) - at(i - 1) } else { at(i).clone() };
    (0..=poly.len()).map(|i| (i, term(i))).filter(|(_, term)| !term.is_zero()).collect()
}

/// How many terms [`terms`] gives, plain and differenced.
fn term_counts(poly: &[IBig]) -> (usize, usize) {
    let plain = poly.iter().filter(|term| !term.is_zero()).count();
    (plain, 2 + poly.windows(2).filter(|pair| pair[0] != pair[1]).count())
}

pub(super) fn plan(long: &[IBig], short: &[IBig]) -> Plan {
    let (a, b) = (widest(long), widest(short));
    let (plain, differenced) = term_counts(short);
    let by_terms = (long.len() * plain.min(differenced + 1)) as f64 * product_cost(a / 64, b / 64) / 2.0;
    let bits = a + b + short.len().bit_len();
    let words = |poly: &[IBig]| (poly.len() * bits / 64 + 1) as f64;
    let packed = (words(long) + words(short)) * words(short).powf(0.465).min(120.0) * 6.0;
    let packed = packed + 100.0 * long.len() as f64;
    if packed < by_terms {
        return Plan { method: Method::Packed { bits }, cost: packed };
    }
    Plan { method: Method::Terms { differenced: differenced + 1 < plain }, cost: by_terms }
}

pub(super) fn multiply(long: &[IBig], short: &[IBig], plan: &Plan, budget: &Budget) -> Result<Vec<IBig>> {
    let length = long.len() + short.len() - 1;
    budget.foresee("this sum", 4.0 * length as f64 * ((widest(long) + widest(short)) / 8 + 32) as f64)?;
    match plan.method {
        Method::Packed { bits } => packed_product(long, short, bits, budget),
        Method::Terms { differenced } => product_by_terms(long, short, differenced, budget),
    }
}

/// The coefficients lie side by side as words of one width, so that no product of two terms allocates. They are
/// added modulo that width, which every coefficient of the result fits.
fn product_by_terms(long: &[IBig], short: &[IBig], differenced: bool, budget: &Budget) -> Result<Vec<IBig>> {
    let bits = widest(long) + widest(short) + short.len().bit_len();
    let (width, length) = (bits / Word::BITS as usize + 2, long.len() + short.len() - 1);
    let mut product = vec![0; length * width];
    for (shift, factor) in terms(short, differenced) {
        budget.check()?;
        let (sign, digits) = factor.as_sign_words();
        for (sum, term) in product.chunks_exact_mut(width).skip(shift).zip(long) {
            for (place, &digit) in digits.iter().enumerate() {
                match sign {
                    Sign::Positive => add_times::<false>(&mut sum[place..], term.as_sign_words().1, digit),
                    Sign::Negative => add_times::<true>(&mut sum[place..], term.as_sign_words().1, digit),
                }
            }
        }
    }
    for start in (width..product.len()).step_by(width).filter(|_| differenced) {
        let (done, rest) = product.split_at_mut(start);
        add_times::<false>(&mut rest[..width], &done[start - width..], 1);
    }
    Ok(product.chunks_exact(width).map(|words| UBig::from_words(words).into()).collect())
}

/// Adds `term * digit` to `sum`, or takes it away, modulo the size of `sum`.
#[inline(always)]
fn add_times<const TAKES: bool>(sum: &mut [Word], term: &[Word], digit: Word) {
    let change = |own: &mut Word, by: Word| {
        let (changed, wrapped) = if TAKES { own.overflowing_sub(by) } else { own.overflowing_add(by) };
        *own = changed;
        Word::from(wrapped)
    };
    let (beside, above) = sum.split_at_mut(term.len());
    let mut carry = 0;
    for (own, &word) in beside.iter_mut().zip(term) {
        let (low, high) = word.carrying_mul(digit, carry);
        carry = high + change(own, low);
    }
    for own in above {
        carry = change(own, carry);
    }
}

/// One big product cannot be interrupted, so the factors are cut into pieces that take a moment each.
fn packed_product(long: &[IBig], short: &[IBig], bits: usize, budget: &Budget) -> Result<Vec<IBig>> {
    const PIECE_BITS: usize = 1 << 24;
    let piece = (PIECE_BITS / bits).max(1);
    let pack = |terms: &[IBig]| {
        let terms: Vec<UBig> = terms.iter().map(UnsignedAbs::unsigned_abs).collect();
        UBig::from_chunks(terms.iter(), bits)
    };
    let mut product = vec![IBig::ZERO; long.len() + short.len() - 1];
    for (i, a) in long.chunks(piece).map(pack).enumerate() {
        for (j, b) in short.chunks(piece).map(pack).enumerate() {
            budget.check()?;
            for (sum, term) in product[(i + j) * piece..].iter_mut().zip((&a * b).to_chunks(bits)) {
                *sum += term;
            }
        }
    }
    Ok(product)
}

/// The work that [`power`] does for each word of each coefficient.
pub(super) fn power_terms(poly: &[IBig]) -> usize {
    let (plain, differenced) = term_counts(poly);
    plain.min(2 * differenced) * (1 + widest(poly) / 64)
}

/// Passes each coefficient of `poly^n` to `emit`, lowest first, holding only the last few. `poly[0]` is not 0.
///
/// With `P = poly^n` and `poly = A / B`, where B is 1 or `1 - x`, the identity `P' A B = n P (A' B - A B')`
/// gives each coefficient from earlier ones.
pub(super) fn power(poly: &[IBig], n: usize, budget: &Budget, mut emit: impl FnMut(&IBig)) -> Result<()> {
    let (plain, differences) = term_counts(poly);
    let differenced = 2 * differences < plain;
    // Coefficient k - j counts `fixed[j] - k * rising[j]` times towards `k * poly[0] * P[k]`.
    let span = poly.len() + 2;
    let (mut fixed, mut rising) = (vec![IBig::ZERO; span], vec![IBig::ZERO; span]);
    for (j, a) in terms(poly, differenced) {
        fixed[j] += &a * j * (n + 1);
        rising[j] += &a;
        if differenced {
            fixed[j + 1] += &a * n - &a * j * n - &a * (j + 1);
            rising[j + 1] -= &a;
        }
    }
    let used: Vec<usize> = (1..span).filter(|&j| !fixed[j].is_zero() || !rising[j].is_zero()).collect();
    let mut recent = vec![IBig::ZERO; span];
    recent[0] = poly[0].pow(n);
    emit(&recent[0]);
    for k in 1..=(poly.len() - 1) * n {
        if k % 1024 == 0 {
            budget.progress("sums worked out", k as u64)?;
        }
        let mut sum = IBig::ZERO;
        for &j in used.iter().take_while(|&&j| j <= k) {
            sum += &recent[(k - j) % span] * (&fixed[j] - &rising[j] * k);
        }
        recent[k % span] = sum / (&poly[0] * k);
        emit(&recent[k % span]);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;

    #[test]
    fn every_method_gives_the_schoolbook_product() {
        let word = prop_oneof![Just(0), Just(1), Just(Word::MAX), any::<Word>()];
        let coefficient =
            prop::collection::vec(word, 0..4).prop_map(|words| IBig::from(UBig::from_words(&words)));
        let runs = prop::collection::vec((coefficient, 1..4usize), 1..6);
        let poly = runs
            .prop_map(|runs| Vec::from_iter(runs.into_iter().flat_map(|(term, count)| vec![term; count])));
        let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let check = |[a, b]: [Vec<IBig>; 2]| {
            let mut expected = vec![IBig::ZERO; a.len() + b.len() - 1];
            for (i, x) in a.iter().enumerate() {
                b.iter().enumerate().for_each(|(j, y)| expected[i + j] += x * y);
            }
            let bits = widest(&a) + widest(&b) + b.len().bit_len();
            for method in [
                Method::Terms { differenced: false },
                Method::Terms { differenced: true },
                Method::Packed { bits },
            ] {
                assert_eq!(
                    multiply(&a, &b, &Plan { method, cost: 0.0 }, &Budget::default()).unwrap(),
                    expected
                );
            }
            Ok(())
        };
        TestRunner::new(config).run(&[poly.clone(), poly], check).unwrap();
    }
}
