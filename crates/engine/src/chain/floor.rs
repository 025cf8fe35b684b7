//! Keeps chances in plain doubles from underflowing. One that would is raised to a floor, and no later chance is off
//! by more than the sum of those raises.

/// The product of two chances above this does not underflow.
pub(super) const FLOOR: f64 = 1e-150;

/// The raises may be at most this share of a chance that is given out.
pub(super) const NEGLIGIBLE: f64 = 1e-20;

#[inline]
pub(super) fn floored(chance: f64) -> f64 {
    if chance > 0.0 && chance < FLOOR { FLOOR } else { chance }
}
