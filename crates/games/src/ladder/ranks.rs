//! Standings as results, and as a table under the names of the ranks.

use oddsmith_core::figures::{Detail, chance};
use oddsmith_core::{Amount, Answer, Ball, Cell, Distribution, Odds, Subject, Table, Value};
use oddsmith_engine::Work;
use oddsmith_engine::chain::Steps;

use super::options::Options;
use super::play::{Player, Standing};
use super::rules::Ladder;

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
    answer: &mut Answer,
    ladder: &Ladder,
    named: Vec<(String, Standing)>,
    options: &Options,
    work: &Work,
) {
    let share = |standing: &Standing, from: i64, to: i64| {
        Cell::Chance(
            standing[(from - ladder.bottom) as usize..=(to - ladder.bottom) as usize]
                .iter()
                .filter(|share| !share.is_zero())
                .sum(),
        )
    };
    let by_star = options.by == "star";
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
    answer.tables.insert(
        0,
        Table {
            id: "standings",
            name: if by_star { "by star" } else { "by rank" }.into(),
            columns,
            rows: spans.iter().rev().map(row).collect(),
        },
    );
    for (name, standing) in named {
        let outcomes =
            (ladder.bottom..).map(Value::from).zip(standing).filter(|(_, share)| !share.is_zero()).collect();
        let result = if name == "limit" { "limit" } else { "position" };
        let subject = Subject { index: answer.results.len(), name: Some(name.into()) };
        answer.results.push(Odds {
            subject,
            ..Odds::new(result, Distribution::of_numbers(outcomes, work.settings.mean_only))
        });
    }
}

/// The middle of a standing and its top, to follow words on whose standing it is.
pub(super) fn in_words(ladder: &Ladder, standing: &Standing) -> String {
    let mut below = 0.0;
    let middle = standing.iter().take_while(|share| {
        below += share.to_f64();
        below < 0.5
    });
    let middle = ladder.title(ladder.rank(ladder.top.min(ladder.bottom + middle.count() as i64)));
    let top = ladder.rank(ladder.top);
    let highest = standing[(ladder.span(top).0 - ladder.bottom) as usize..].iter();
    let share = chance(&highest.filter(|share| !share.is_zero()).sum(), Detail::Brief);
    format!("the middle one stands at about {middle}, and {share} reach {}", ladder.title(top))
}

pub(super) fn numbers(standing: Vec<Ball>) -> Standing {
    standing.into_iter().map(Ball::into_number).collect()
}
