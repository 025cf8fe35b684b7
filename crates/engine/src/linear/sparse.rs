//! Sparse LU factorisation in an order that fills little.

use super::eliminate::Field;
use super::factors::Factors;
use super::order::{self, Neighbours};
use super::system::System;
use oddsmith_core::{Reservation, Result};

/// Factors in the natural order if that fills little, and otherwise, if `reorder`, in a fill-reducing one.
///
/// `pay` is told of the products done, and may say stop. `None` also when a pivot is 0.
pub(super) fn factor_sparse<F: Field>(
    system: &System<F>,
    reorder: bool,
    tidy: impl Fn(F) -> F + Copy,
    reservation: &mut Reservation,
    pay: &mut dyn FnMut(usize) -> bool,
) -> Result<Option<Factors<F>>> {
    let mut factors = Factors::default();
    let mut attempt = |order: &mut dyn Iterator<Item = u32>, is_natural: bool| {
        let (mut paid, mut too_full) = (0, false);
        let done = factors.factor(system, order, tidy, |row| {
            too_full = is_natural && row.products > order::natural_limit(system, row.rows);
            if row.products < paid + 10_000 {
                return Ok(!too_full);
            }
            reservation.set(2 * row.entries * size_of::<(u32, F)>())?;
            Ok(pay(row.products - std::mem::replace(&mut paid, row.products)) && !too_full)
        });
        done.map(|done| (done, too_full))
    };
    let done = match attempt(&mut order::natural(system.len()), true)? {
        (false, true) if reorder => {
            attempt(&mut Neighbours::of(system).fill_reducing().into_iter(), false)?.0
        }
        (done, _) => done,
    };
    Ok(done.then_some(factors))
}
