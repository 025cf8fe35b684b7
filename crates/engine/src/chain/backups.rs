//! The arithmetic of backward induction: doubles with a bound on their error, and a fingerprint that tells exact ties.
//!
//! The fingerprint of a fraction is its residue modulo a prime. Two values whose bounds overlap are equal if their
//! fingerprints are, unless the prime divides their difference, which has a chance of 2^-61.

use std::cmp::Ordering;

use oddsmith_core::numbers::ROUNDING;
use oddsmith_core::{Ball, Number};

use super::labels::{Label, Labels};
use super::model::Goal;
use super::transitions::Edge;
use crate::linear::{Field, Residue};

/// The prime lies far from any power of 2, since the chances of coins would differ by multiples of one that is near.
type Fingerprint = Residue<171_828_231>;

/// Chances and rewards lie above this in size, and so do all bounds that are not 0. No product of two underflows.
const LEAST: f64 = 1e-150;

/// The mean of what is still to be gained, with the sign that makes more better for the player.
#[derive(Clone, Copy)]
pub(super) struct StateValue {
    middle: f64,
    radius: f64,
    fingerprint: Fingerprint,
}

impl StateValue {
    pub const ZERO: Self = Self { middle: 0.0, radius: 0.0, fingerprint: Fingerprint::NOTHING };

    /// `None` if it is too large or too small for doubles.
    pub fn to_ball(self) -> Option<Ball> {
        let is_tiny = self.radius > 0.0 && self.radius < 1e-120;
        (self.radius.is_finite() && !is_tiny).then(|| Ball::within(self.middle, self.radius))
    }

    /// How much better the one is than the other.
    fn gap(self, other: Self) -> Ball {
        let gap = (self.middle - other.middle).abs();
        Ball::within(gap, self.radius + other.radius + gap * ROUNDING)
    }
}

/// A label. Its reward is weighted by its chance.
struct Weight {
    chance: f64,
    fingerprint: Fingerprint,
    reward: Option<StateValue>,
}

/// The best option of a choice.
pub(super) struct Best {
    pub value: StateValue,
    /// The earliest of those that are as good.
    pub option: usize,
}

pub(super) struct Backups {
    goal: Goal,
    weights: Vec<Weight>,
    /// The largest relative error of a chance.
    blur: f64,
    /// Whether ties are to be told, and whether every label so far has a fingerprint.
    tells_ties: bool,
    has_fingerprints: bool,
    /// Whether a number was beyond doubles, or two options could not be told apart.
    pub has_failed: bool,
}

impl Backups {
    pub fn new(goal: Goal, tells_ties: bool) -> Self {
        Self {
            goal,
            weights: Vec::new(),
            blur: 0.0,
            tells_ties,
            has_fingerprints: tells_ties,
            has_failed: false,
        }
    }

    /// Takes in the labels that are new since the last call.
    #[inline]
    pub fn extend(&mut self, labels: &Labels) {
        while self.weights.len() < labels.len() {
            self.add_weight(labels, Label(self.weights.len() as u32));
        }
    }

    #[cold]
    fn add_weight(&mut self, labels: &Labels, label: Label) {
        let chance = self.converted(labels.chance(label));
        self.blur = self.blur.max(labels.rounded(label).relative_error());
        let reward = labels.reward_of(label, self.goal.counter).map(|reward| {
            let reward = labels.moments(reward)[0].times(labels.chance(label));
            self.converted(&if self.goal.maximize { reward } else { reward.negated() })
        });
        self.weights.push(Weight { chance: chance.middle, fingerprint: chance.fingerprint, reward });
    }

    fn converted(&mut self, number: &Number) -> StateValue {
        let ball = number.to_ball();
        self.has_failed |= !ball.is_zero() && !(LEAST..1.0 / LEAST).contains(&ball.to_f64().abs());
        let fingerprint = if self.has_fingerprints { fingerprint(number) } else { None };
        self.has_fingerprints = fingerprint.is_some();
        StateValue {
            middle: ball.to_f64(),
            radius: ball.error().map_or(f64::INFINITY, |error| error.to_f64()),
            fingerprint: fingerprint.unwrap_or(Fingerprint::NOTHING),
        }
    }

    /// The value of a roll with these edges, whose ends have `values`.
    #[inline]
    pub fn mean(&self, edges: &[Edge], values: &[StateValue]) -> StateValue {
        let (mut middle, mut radius, mut size) = (0.0, 0.0, 0.0);
        for edge in edges {
            let (weight, next) = (&self.weights[edge.label.index()], &values[edge.to]);
            let term = weight.chance * next.middle;
            middle += term;
            radius += weight.chance * next.radius;
            size += term.abs();
            if let Some(reward) = &weight.reward {
                middle += reward.middle;
                radius += reward.radius;
                size += reward.middle.abs();
            }
        }
        let blur = self.blur + (2 * edges.len() + 1) as f64 * ROUNDING;
        let radius = radius + (radius + size) * blur;
        StateValue {
            middle,
            radius: if radius == 0.0 { 0.0 } else { radius + LEAST },
            fingerprint: if self.has_fingerprints {
                self.mean_fingerprint(edges, values)
            } else {
                Fingerprint::NOTHING
            },
        }
    }

    #[inline]
    fn mean_fingerprint(&self, edges: &[Edge], values: &[StateValue]) -> Fingerprint {
        let mut sum = Fingerprint::NOTHING;
        // So many products can be added up before the sum must be reduced.
        for some in edges.chunks(14) {
            let term = |edge: &Edge| {
                let weight = &self.weights[edge.label.index()];
                let reward = weight.reward.map_or(0, |reward| reward.fingerprint.0);
                u128::from(weight.fingerprint.0) * u128::from(values[edge.to].fingerprint.0)
                    + u128::from(reward)
            };
            sum.increase(&Fingerprint::reduce(some.iter().map(term).sum()));
        }
        sum
    }

    #[inline(always)]
    fn option(&self, edge: &Edge, values: &[StateValue]) -> StateValue {
        let mut value = values[edge.to];
        if edge.label != Label::CERTAIN
            && let Some(reward) = &self.weights[edge.label.index()].reward
        {
            value.middle += reward.middle;
            value.radius += reward.radius + value.middle.abs() * ROUNDING + LEAST;
            value.fingerprint.increase(&reward.fingerprint);
        }
        value
    }

    /// The best of these options, or for an opponent the worst.
    #[inline]
    pub fn best(&mut self, edges: &[Edge], values: &[StateValue], is_opposed: bool) -> Best {
        let sign = if is_opposed { -1.0 } else { 1.0 };
        let (mut top, mut highest, mut second, mut widest) = (0, f64::MIN, f64::MIN, 0.0);
        let greater = |a: f64, b: f64| if a > b { a } else { b };
        for (position, edge) in edges.iter().enumerate() {
            let value = self.option(edge, values);
            let own = sign * value.middle;
            top = if own > highest { position } else { top };
            second = greater(second, if own > highest { highest } else { own });
            highest = greater(highest, own);
            widest = greater(widest, value.radius);
        }
        let best = Best { value: self.option(&edges[top], values), option: top };
        if highest - second > 3.0 * widest { best } else { self.among_close(best, edges, values) }
    }

    /// Allows for the options whose bounds reach that of the one that seems best.
    fn among_close(&mut self, top: Best, edges: &[Edge], values: &[StateValue]) -> Best {
        let mut best = Best { ..top };
        for (position, edge) in edges.iter().enumerate() {
            let own = self.option(edge, values);
            if (own.middle - top.value.middle).abs() <= 1.001 * (own.radius + top.value.radius) {
                self.has_failed |= self.tells_ties && !self.is_tie([edge, &edges[top.option]], values);
                best.value.radius = best.value.radius.max(own.radius);
                best.option = best.option.min(position);
            }
        }
        best
    }

    fn is_tie(&self, options: [&Edge; 2], values: &[StateValue]) -> bool {
        let [a, b] = options.map(|edge| self.option(edge, values));
        let gap = a.gap(b);
        options[0] == options[1]
            || gap.is_zero()
            || (self.has_fingerprints
                && a.fingerprint == b.fingerprint
                && gap.sign() != Some(Ordering::Greater))
    }

    /// The best other option, and what taking it once would cost. `is_other` is asked of those with the chosen edge.
    pub fn runner_up(
        &self,
        edges: &[Edge],
        chosen: usize,
        is_other: impl Fn(usize) -> bool,
        values: &[StateValue],
    ) -> Option<(usize, Number)> {
        let (chosen, mut best) = (&edges[chosen], None::<(usize, Number)>);
        for (position, edge) in edges.iter().enumerate().filter(|&(at, edge)| edge != chosen || is_other(at))
        {
            let own = self.option(edge, values);
            let cost = match self.is_tie([edge, chosen], values) {
                true => Number::ZERO,
                false => Number::Approximate(own.gap(self.option(chosen, values))),
            };
            let is_nearer = |(known, least): &(usize, Number)| {
                cost.to_f64() < least.to_f64() && !self.is_tie([edge, &edges[*known]], values)
            };
            if best.as_ref().is_none_or(is_nearer) {
                best = Some((position, cost));
            }
        }
        best
    }
}

fn fingerprint(number: &Number) -> Option<Fingerprint> {
    let fraction = number.fraction().filter(|fraction| fraction.bottom.bits() < 1e6)?;
    let bottom = Fingerprint::from_big(&fraction.bottom.expand().into());
    (!bottom.is_nothing()).then(|| Fingerprint::from_big(&fraction.top).product(&bottom.reciprocal()))
}
