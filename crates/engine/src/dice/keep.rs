//! The total of the best few of many dice.
//!
//! Say the worst kept die shows face t, and j dice are better. The total is then that of j dice from the better
//! faces plus (k - j) times t's score, so each t gives one polynomial in the better faces, worked by Horner's rule.

use super::series::Series;
use crate::Work;
use crate::work::product_cost;
use oddsmith_core::{Number, Rational, Result};

/// `n` choose each of 0 to `most`.
pub(super) fn binomials(n: u64, most: u64) -> Vec<Number> {
    let mut row = vec![Number::ONE];
    for c in 1..=most.min(n) {
        row.push(row[c as usize - 1].times(&Number::ratio((n - c + 1) as i64, c)).whole());
    }
    row
}

/// The powers of `base` from 0 to `most`.
pub(super) fn powers(base: &Number, most: u64) -> Vec<Number> {
    std::iter::successors(Some(Number::ONE), |power| Some(power.times(base)))
        .take(most as usize + 1)
        .collect()
}

/// The total score of the best `keep` of `n` dice, with `keep` from 1 to `n`.
///
/// `faces` has each face's score and chance, best first. `worse` is the chance of a die below them all; rolls
/// that would keep such a die are left out.
pub(super) fn best(
    faces: &[(Rational, Number)],
    worse: &Number,
    n: u64,
    keep: u64,
    work: &Work,
) -> Result<Series> {
    let bits = faces
        .iter()
        .filter_map(|(_, chance)| chance.fraction())
        .map(|chance| chance.bottom.bits())
        .fold(0.0, f64::max);
    let (count, words) = (faces.len() as f64, n as f64 * bits / 64.0);
    let terms = count * count * (keep * keep) as f64 / 4.0 * if keep > 1 { 1.0 } else { 1.0 / count };
    let exact =
        work.fractions.affords((terms + count * keep as f64 * words) * product_cost(words as usize, 1));
    let outcomes = count * keep as f64 * (400.0 + if exact { 24.0 * words } else { 0.0 });
    work.budget.foresee("this pool", outcomes + n as f64 * if exact { words } else { 200.0 })?;
    let faces: Vec<_> =
        faces.iter().map(|(score, p)| (score, if exact { p.clone() } else { p.rounded() })).collect();

    let mut below = vec![worse.clone(); faces.len()];
    for t in (1..faces.len()).rev() {
        below[t - 1] = below[t].plus(&faces[t].1);
    }
    let ways = binomials(n, keep);
    let (mut totals, mut better) = (Series::default(), Series::default());
    for ((score, chance), below) in faces.iter().zip(&below) {
        let enough = enough_show(chance, below, n, keep, work)?;
        let mut sum = Series::default();
        for j in (0..keep).rev() {
            sum = sum.convolve(&better, &work.fractions, &work.budget)?;
            let own = *score * &((keep - j) as i64).into();
            sum.add(Series::single(own, ways[j as usize].times(&enough[j as usize])));
        }
        totals.add(sum);
        better.add(Series::single((*score).clone(), chance.clone()));
    }
    Ok(totals)
}

/// For each j below `keep`: the chance that of `n - j` dice none is better than a face, and `keep - j` show it.
///
/// That is, at most `n - keep` are worse. With m dice, let A(m) be that chance and B(m) the chance that just
/// `n - keep` are worse. Then A(m + 1) = A(m) (shows + worse) - B(m) worse, which runs backwards without subtraction.
fn enough_show(shows: &Number, worse: &Number, n: u64, keep: u64, work: &Work) -> Result<Vec<Number>> {
    let (spare, either) = (n - keep, shows.plus(worse));
    let shown = powers(shows, keep);
    let mut ways = vec![Number::ONE];
    for extra in 1..=keep {
        ways.push(ways[extra as usize - 1].times(&Number::ratio((spare + extra) as i64, extra)).whole());
    }
    let one_too_many = worse.pow(spare + 1);
    let lost = |extra: u64| ways[extra as usize].times(&shown[extra as usize]).times(&one_too_many);
    let mut enough = Vec::new();
    if either.is_exact() {
        // Fractions can subtract, which saves a sum over all the dice.
        let mut chance = either.pow(spare);
        for extra in 0..keep {
            work.budget.check()?;
            chance = chance.times(&either).minus(&lost(extra));
            enough.push(chance.clone());
        }
        enough.reverse();
        return Ok(enough);
    }
    let (mut chance, mut term) = (Number::ZERO, shows.pow(n));
    for count in 0..=spare {
        chance.add(&term);
        term = term.times(&Number::ratio((n - count) as i64, count + 1)).times(worse).over(shows);
    }
    for extra in (0..keep).rev() {
        work.budget.check()?;
        enough.push(chance.clone());
        chance = chance.plus(&lost(extra)).over(&either);
    }
    Ok(enough)
}
