//! Numbers with every digit that a double has, for programs and spreadsheets.

use crate::Ball;

pub fn is_below_doubles(ball: &Ball) -> bool {
    ball.rough_sign().is_ne() && ball.to_f64().abs() < f64::MIN_POSITIVE
}

/// The middle of a ball, unless a double would make it 0 or infinite.
pub fn double(ball: &Ball) -> Option<f64> {
    Some(ball.to_f64()).filter(|double| double.is_finite() && !is_below_doubles(ball))
}

/// The middle of a ball, at any size.
pub fn digits(ball: &Ball) -> String {
    match double(ball) {
        Some(double) if double == 0.0 || (1e-5..1e16).contains(&double.abs()) => double.to_string(),
        Some(double) => format!("{double:e}"),
        None => {
            let (mantissa, exponent) = ball.scientific();
            format!("{mantissa}e{exponent}")
        }
    }
}

/// How far the printed digits may be from the true number.
pub fn error(ball: &Ball) -> Option<Ball> {
    if ball.to_f64().is_infinite() {
        return None;
    }
    // The shortest digits of a double are within half its last place. A literal is divided by a power of
    // ten, which may itself be rounded once for each unit of its exponent.
    let roundings = if is_below_doubles(ball) { 8.0 + 2.0 * ball.log10().abs() } else { 1.0 };
    let printing = *ball * Ball::exactly(roundings * f64::EPSILON / 2.0);
    ball.widened(&printing).error()
}
