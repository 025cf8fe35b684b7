//! Where one player stands after i games, P(L, i), and where all the players stand, D(L, N).

use oddsmith_engine::chain::Steps;
use oddsmith_engine::{
    Amount, Arithmetic, Ball, Cell, Diagnostic, Distribution, Number, Result, Table, Value, Work,
};

use super::options::{Options, needs_games};
use super::play::{Play, Player, spread};
use super::rules::Ladder;
use super::{Data, Question, activity, pictures, seasons};
use crate::Part;

/// A share for each position from the bottom to the top.
pub(super) type Standing = Vec<Number>;

/// The most numbers of games that a heat map shows.
const MOST_ROWS: usize = 140;

/// The standings at the numbers of games that were asked for, and roughly at evenly spaced ones.
struct Followed {
    asked: Vec<Standing>,
    spaced: Vec<(usize, Vec<f64>)>,
}

pub(super) fn answer(
    play: &Play,
    question: Question,
    options: &Options,
    data: &Data,
    work: &Work,
) -> Result<Part> {
    let is_population = question == Question::Population;
    let mut games = options.games(is_population.into())?;
    if let (true, Some(table)) = (games.is_empty() && is_population, &data.activity) {
        games.push(activity::keenest(table)?);
    }
    let most = games.iter().copied().max().ok_or_else(needs_games)?;
    let weights = activity::weights(options, data, most.max(1), work)?;
    if !is_population
        && options.text("season").is_none()
        && (weights.is_some() || options.text("players").is_some())
    {
        return Err(Diagnostic::error(
            "one player's first season does not depend on how much the players play",
        )
        .hint("add `--season 2`, or ask `ladder population` where all the players stand"));
    }
    let mut part = Part::default();
    if let Some(table) = &data.activity {
        part.warnings =
            activity::doubts(table, if is_population { &games } else { std::slice::from_ref(&most) })?;
    }
    let starts = match options.whole("season", 1..=seasons::MOST_SEASONS)? {
        Some(season @ 2..) => {
            part.notes.extend(weights.is_none().then(|| {
                format!("With no `--activity`, each earlier season is taken to last {most} games.")
            }));
            seasons::starts_of(play, options, weights.as_deref(), most.max(1), season as usize, work)?
        }
        _ => play.starts(),
    };
    let weights = if is_population { Some(weights.ok_or_else(activity::needs_activity)?) } else { None };

    let rough = play.steps(starts.iter().map(|(player, _)| *player), Number::to_ball, work)?;
    // A slider must be able to follow, so fractions are the default only while they cost next to nothing.
    let is_cheap = weights.is_none() && (rough.edge_count() * most) as f64 * (60.0 + most as f64 / 8.0) < 5e6;
    let followed = match work.settings.arithmetic {
        Arithmetic::Float => {
            follow(play.ladder, &rough, Number::to_ball, &starts, weights.as_deref(), &games, work)?
        }
        Arithmetic::Auto if !is_cheap => {
            follow(play.ladder, &rough, Number::to_ball, &starts, weights.as_deref(), &games, work)?
        }
        _ => follow(
            play.ladder,
            &play.steps(starts.iter().map(|(player, _)| *player), Number::clone, work)?,
            Number::clone,
            &starts,
            weights.as_deref(),
            &games,
            work,
        )?,
    };
    let (title, measure) = if is_population {
        ("Where all the players stand", "players")
    } else {
        ("Where one player stands", "chance")
    };
    let named: Vec<(String, Standing)> =
        games.iter().map(|games| format!("{games} games")).zip(followed.asked).collect();
    part.charts.push(pictures::curves(play.ladder, title, measure, &named));
    part.charts.extend(pictures::landscape(
        play.ladder,
        title,
        measure,
        if is_population { "most games, N" } else { "games" },
        followed.spaced,
    ));
    part.settings.extend(games.iter().enumerate().map(|(subject, &games)| (subject, "games", games as i64)));
    add_standings(&mut part, play.ladder, named, options, work)?;
    Ok(part)
}

fn follow<W: Amount>(
    ladder: &Ladder,
    steps: &Steps<Player, W>,
    convert: fn(&Number) -> W,
    starts: &[(Player, Number)],
    weights: Option<&[Number]>,
    games: &[usize],
    work: &Work,
) -> Result<Followed> {
    let most = games.iter().copied().max().unwrap_or(0);
    let (mut shares, mut followed) = (
        spread(steps, starts, convert),
        Followed { asked: vec![Vec::new(); games.len()], spaced: Vec::new() },
    );
    let (mut weighted, mut players) = (vec![W::ZERO; shares.len()], W::ZERO);
    let mut hold = work.budget.hold("the standings");
    for played in 0..=most {
        if played > 0 {
            shares = steps.advance(&shares);
            for weight in weights.iter().map(|weights| convert(&weights[played - 1])) {
                weighted.iter_mut().zip(&shares).for_each(|(sum, share)| sum.add_product(share, &weight));
                players.add(&weight);
            }
        }
        let (is_asked, is_spaced) =
            (games.contains(&played), played > 0 && (most - played).is_multiple_of(most.div_ceil(MOST_ROWS)));
        if weights.is_some() && players.is_zero() && is_asked {
            return Err(activity::nobody(played));
        }
        if is_asked || (is_spaced && (weights.is_none() || !players.is_zero())) {
            let standing = if weights.is_some() {
                by_position(ladder, steps, &weighted, &players.inverse())
            } else {
                by_position(ladder, steps, &shares, &W::ONE)
            };
            let kept = games.len() * (64 + 10 * shares[shares.len() / 2].words()) + MOST_ROWS * 8;
            hold.set(standing.len() * kept + 30 * shares.iter().map(W::words).sum::<usize>())?;
            followed.spaced.extend(
                is_spaced.then(|| (played, standing.iter().map(|share| share.to_ball().to_f64()).collect())),
            );
            for (asked, _) in followed.asked.iter_mut().zip(games).filter(|(_, games)| **games == played) {
                *asked = standing.iter().cloned().map(W::into_number).collect();
            }
        }
        if played % 64 == 0 || shares[0].words() > 0 {
            work.budget.progress("games played", played as u64)?;
        }
    }
    Ok(followed)
}

/// The shares of the states, times `factor`, added up by position.
pub(super) fn by_position<W: Amount>(
    ladder: &Ladder,
    steps: &Steps<Player, W>,
    shares: &[W],
    factor: &W,
) -> Vec<W> {
    let mut standing = vec![W::ZERO; (ladder.top - ladder.bottom + 1) as usize];
    steps.states.iter().zip(shares).for_each(|(player, share)| {
        standing[(player.position - ladder.bottom) as usize].add_product(share, factor)
    });
    standing
}

/// Adds a result for each named standing, and a table of them all under the names of the ranks.
pub(super) fn add_standings(
    part: &mut Part,
    ladder: &Ladder,
    named: Vec<(String, Standing)>,
    options: &Options,
    work: &Work,
) -> Result<()> {
    let share = |standing: &Standing, from: i64, to: i64| {
        Cell::Chance(
            standing[(from - ladder.bottom) as usize..=(to - ladder.bottom) as usize]
                .iter()
                .filter(|share| !share.is_zero())
                .sum(),
        )
    };
    let by_star = options.word("by", &["rank", "star"])? == "star";
    let spans: Vec<(i64, i64)> = match by_star {
        true => (ladder.bottom..=ladder.top).map(|position| (position, position)).collect(),
        false => (0..ladder.ranks.len()).map(|rank| ladder.span(rank)).collect(),
    };
    let row = |&(from, to): &(i64, i64)| {
        let positions =
            if from == to { Cell::Value(from.into()) } else { Cell::Text(format!("{from} to {to}")) };
        [Cell::Text(ladder.title(ladder.rank(from))), positions]
            .into_iter()
            .chain(named.iter().map(|(_, standing)| share(standing, from, to)))
            .collect()
    };
    let columns = ["rank".into(), "position".into()]
        .into_iter()
        .chain(named.iter().map(|(name, _)| name.clone()))
        .collect();
    part.tables.insert(
        0,
        Table {
            name: if by_star { "by star" } else { "by rank" }.into(),
            columns,
            rows: spans.iter().rev().map(row).collect(),
        },
    );
    for (name, standing) in named {
        let outcomes =
            (ladder.bottom..).map(Value::from).zip(standing).filter(|(_, share)| !share.is_zero()).collect();
        let result = if name == "limit" { "limit" } else { "position" };
        part.results.push((
            part.subjects.len(),
            result.into(),
            Distribution::of_numbers(outcomes, work.settings.mean_only),
        ));
        part.subjects.push(name);
    }
    Ok(())
}

pub(super) fn numbers(standing: Vec<Ball>) -> Standing {
    standing.into_iter().map(Ball::into_number).collect()
}
