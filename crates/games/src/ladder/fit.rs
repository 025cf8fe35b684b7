//! Fitting the activity of the players to observed shares of the ranks.

use oddsmith_core::chart::{Axis, Chart, Plot, Series};
use oddsmith_core::{Ball, Cell, Diagnostic, Number, Rational, Result, Table};
use oddsmith_engine::Work;

use super::estimate;
use super::options::Options;
use super::play::{Play, spread};
use super::rules::Ladder;
use super::search::{Fit, Loss, MOST, Problem};
use super::{Data, Observation};
use oddsmith_core::Answer;
use oddsmith_core::headings;

/// The season lengths that are tried first when none is given.
const LENGTHS: [usize; 9] = [25, 50, 100, 200, 350, 550, 850, 1300, 2000];

/// Some neighbouring ranks, and their share of the data.
struct Group {
    label: String,
    ranks: (usize, usize),
    share: Rational,
}

/// Each way to read a label as two ends with a dash, `..` or `to` between them.
pub(super) fn splits(label: &str) -> impl Iterator<Item = (&str, &str)> {
    let joints =
        ["-", "–", "—", "−", "‒", "..", " to "].into_iter().flat_map(|joint| label.match_indices(joint));
    joints.map(|(at, joint)| (&label[..at], &label[at + joint.len()..]))
}

/// The ranks that `Legend`, `5-1`, `Gold` or `Gold 10-6` stand for.
fn ranks_of(ladder: &Ladder, label: &str) -> Result<(usize, usize)> {
    ladder.find_ranks(label).or_else(|error| {
        let range = |(from, to): (&str, &str)| {
            let from = from
                .trim()
                .strip_prefix("Ranks")
                .or(from.trim().strip_prefix("ranks"))
                .unwrap_or(from)
                .trim();
            let in_league = from
                .rsplit_once(' ')
                .and_then(|(league, _)| ladder.find_ranks(&format!("{league} {to}")).ok());
            let (a, b) = (ladder.find_ranks(from).ok()?, in_league.or(ladder.find_ranks(to).ok())?);
            Some((a.0.min(b.0), a.1.max(b.1)))
        };
        splits(label).find_map(range).ok_or(error)
    })
}

fn groups(ladder: &Ladder, rows: &[Observation], warnings: &mut Vec<Diagnostic>) -> Result<Vec<Group>> {
    let total = rows.iter().fold(Rational::ZERO, |total, row| &total + &row.amount);
    let mut groups: Vec<Group> = Vec::new();
    for row in rows {
        let on_line = |error: Diagnostic| error.note(format!("on line {} of the table", row.line));
        let ranks = ranks_of(ladder, &row.label).map_err(on_line)?;
        if let Some(other) = groups.iter().find(|other| other.ranks.0 <= ranks.1 && ranks.0 <= other.ranks.1)
        {
            return Err(on_line(Diagnostic::error(format!(
                "`{}` and `{}` have a rank in common",
                other.label, row.label
            ))));
        }
        let share =
            row.amount.checked_div(&total).ok_or_else(|| Diagnostic::error("the table has no players"))?;
        groups.push(Group { label: row.label.clone(), ranks, share });
    }
    if groups.len() < 2 {
        return Err(Diagnostic::error("a fit needs the shares of at least two ranks"));
    }
    groups.sort_by_key(|group| group.ranks);
    let are_counts = rows.iter().all(|row| row.amount.is_whole() && !row.is_percent);
    let sum = if total.to_f64() > 10.0 { total.to_f64() } else { 100.0 * total.to_f64() };
    if !are_counts && (sum - 100.0).abs() > 1e-4 {
        warnings.push(
            Diagnostic::warning(format!("the shares add up to {}%, not 100%", (sum * 1e4).round() / 1e4))
                .note("they are scaled to 100% for the fit"),
        );
    }
    Ok(groups)
}

/// How far each share may be off by the way it was measured: by chance for counts, and otherwise by its last digit.
fn noise(rows: &[Observation], share: f64) -> f64 {
    let total: f64 = rows.iter().map(|row| row.amount.to_f64()).sum();
    if rows.iter().all(|row| row.amount.is_whole() && !row.is_percent) {
        return (share * (1.0 - share) / total).sqrt();
    }
    let scale = |digits: i32| (0..digits).fold(Rational::ONE, |scale, _| &scale * &10.into());
    let digits = (0..14)
        .find(|&digits| rows.iter().all(|row| (&row.amount * &scale(digits)).is_whole()))
        .unwrap_or(14);
    0.5 * 10f64.powi(-digits) / total
}

pub(super) fn answer(play: &Play, options: &Options, data: &Data, work: &Work) -> Result<Answer> {
    let (ladder, mut answer) = (play.ladder, Answer::default());
    let rows = data
        .shares
        .as_deref()
        .ok_or_else(|| Diagnostic::error("`fit` needs a table of ranks and their shares"))?;
    let groups = groups(ladder, rows, &mut answer.warnings)
        .map_err(|error| error.coded(oddsmith_core::Code::Table))?;
    let loss = match options.loss.as_str() {
        "squares" => Loss::Squares,
        "chi-square" => Loss::ChiSquare,
        _ => Loss::Likelihood,
    };
    let lengths = options.season_length()?.map_or(LENGTHS.to_vec(), |games| vec![games]);
    let most = lengths[lengths.len() - 1];
    work.budget.foresee("the chances of the ranks", most as f64 * (8 * groups.len() + 32) as f64)?;

    let starts = play.starts();
    let steps = play.steps(starts.iter().map(|(player, _)| *player), Number::to_ball, work)?;
    let group_of =
        |rank: usize| groups.iter().position(|group| (group.ranks.0..=group.ranks.1).contains(&rank));
    let members: Vec<Option<usize>> =
        steps.states.iter().map(|player| group_of(ladder.rank(player.position))).collect();
    let (mut shares, mut chances) =
        (spread(&steps, &starts, Number::to_ball), vec![vec![0.0; groups.len()]; most]);
    for chances in &mut chances {
        work.budget.check()?;
        shares = steps.advance(&shares);
        members
            .iter()
            .zip(&shares)
            .filter_map(|(group, share)| Some(((*group)?, share)))
            .for_each(|(group, share)| chances[group] += share.to_f64());
    }
    let problem =
        Problem { chances, observed: groups.iter().map(|group| group.share.to_f64()).collect(), loss };
    let fits = problem.search(&lengths, &work.budget)?;
    let fitted = problem.shares(&fits[0]);

    // A fit is as good as the best if it is worse by no more than the best misses by, plus the noise in the data.
    let noisy =
        problem.observed.iter().map(|&share| loss.residual(share + noise(rows, share), share).powi(2));
    let parameters = parameters(
        &problem,
        &fits,
        fits[0].loss + noisy.sum::<f64>(),
        lengths.len() > 1,
        &mut answer.warnings,
    );
    let misses = problem.observed.iter().zip(&fitted).map(|(observed, fitted)| (observed - fitted).abs());
    let worst = (100.0 * misses.fold(0.0, f64::max)).max(0.001);
    let worst = oddsmith_core::figures::bound(&Ball::exactly(worst));
    answer.lead.push(format!(
        "On {}, unequal activity alone matches every share to within {worst} percentage points.",
        ladder.name
    ));
    answer.tables.extend([parameters, residuals(&groups, &fitted)]);
    answer.notes.push("The range of a parameter is over the fits that miss by at most twice the best one's loss, plus the noise in the data.".into());
    if (0..ladder.ranks.len()).any(|rank| group_of(rank).is_none()) {
        answer.notes.push("The ranks that the data leave out are left out of the fitted shares too.".into());
    }
    let bars = [("observed", &problem.observed), ("fitted", &fitted)]
        .map(|(name, shares)| Series::new(name, (0..).map(f64::from).zip(shares.iter().copied())));
    let ranks = Axis::named("rank", groups.iter().map(|group| group.label.clone()));
    answer.charts.push(Chart::new(
        "fit",
        "Observed and fitted shares",
        ranks,
        Axis::percent("share of players"),
        Plot::Bars(bars.into()),
    ));
    Ok(answer)
}

fn parameters(
    problem: &Problem,
    fits: &[Fit],
    slack: f64,
    finds_games: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Table {
    let best = &fits[0];
    let good = || fits.iter().filter(|fit| fit.loss <= best.loss + slack);
    let range = |of: &dyn Fn(&Fit) -> f64, room: f64| {
        good()
            .map(of)
            .fold([of(best) - room, of(best) + room], |[low, high], own| [low.min(own), high.max(own)])
    };
    let leeway = problem.leeway(best, slack);
    let [s, q] =
        [0, 1].map(|at| range(&|fit| fit.smooth[at], leeway[at]).map(|end| end.clamp(0.0, MOST[at])));
    // Each with its value, its range, whether it is whole, and the width that is too wide.
    let mut found = vec![
        ("s", best.smooth[0], s, false, 0.25 * best.smooth[0].max(0.4)),
        ("q", best.smooth[1].exp_m1(), q.map(f64::exp_m1), false, 0.25 * best.smooth[1].exp()),
        (
            "shift",
            best.shift as f64,
            range(&|fit| fit.shift as f64, 0.0),
            true,
            0.25 * best.shift.max(8) as f64,
        ),
    ];
    found.extend(finds_games.then(|| {
        ("games", best.games as f64, range(&|fit| fit.games as f64, 0.0), true, 0.25 * best.games as f64)
    }));
    let loose: Vec<&str> = found
        .iter()
        .filter(|(_, _, [low, high], _, too_wide)| high - low > *too_wide)
        .map(|(name, ..)| *name)
        .collect();
    let free = problem.observed.len() - 1;
    if !loose.is_empty() || free <= found.len() {
        let which = if loose.is_empty() { "the parameters".into() } else { loose.join(", ") };
        let mut warning = Diagnostic::warning(format!("the data cannot pin down {which}"))
            .hint("give shares for more ranks, or more digits");
        if free <= found.len() {
            warning = warning.note(format!(
                "{} shares leave {free} free numbers to fit {} parameters, so a close fit shows little",
                free + 1,
                found.len()
            ));
        }
        warnings.push(warning);
    }
    if (0..2).any(|at| best.smooth[at] >= MOST[at]) || (finds_games && best.games == problem.chances.len()) {
        warnings.push(
            Diagnostic::warning("the best fit lies at the edge of what is searched")
                .note("s goes to 20, q to 8,102 and the games to 2,000"),
        );
    }
    let row = |&(name, value, [low, high], is_whole, _): &(&str, f64, [f64; 2], bool, f64)| {
        let cell = |value: f64| {
            if is_whole { Cell::Value((value as i64).into()) } else { Cell::Number(estimate(value)) }
        };
        vec![Cell::Text(name.into()), cell(value), cell(low), cell(high)]
    };
    let loss = vec![Cell::Text("loss".into()), Cell::Number(estimate(best.loss)), Cell::Empty, Cell::Empty];
    Table {
        id: "fit",
        name: "fit".into(),
        columns: headings(["parameter", "value", "as good from", "to"]),
        rows: found.iter().map(row).chain([loss]).collect(),
    }
}

fn residuals(groups: &[Group], fitted: &[f64]) -> Table {
    let row = |(group, &fitted): (&Group, &f64)| {
        let gap = estimate(100.0 * (group.share.to_f64() - fitted));
        vec![
            Cell::Text(group.label.clone()),
            Cell::Chance((&group.share).into()),
            Cell::Chance(estimate(fitted)),
            Cell::Number(gap),
        ]
    };
    Table {
        id: "residuals",
        name: "residuals".into(),
        columns: headings(["rank", "observed", "fitted", "residual in points"]),
        rows: groups.iter().zip(fitted).rev().map(row).collect(),
    }
}
