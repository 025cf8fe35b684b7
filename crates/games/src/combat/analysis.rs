//! The answer about some builds: their figures, and the questions behind them.

use oddsmith_core::chart::{Axis, Chart, Plot, Series};
use oddsmith_core::{Budget, Cell, Distribution, Number, Odds, Rational, Result, Settings, Subject, Table};

use super::build::Build;
use super::contest::{self, Contest};
use super::round::{Asked, StrikeRow, rounds_to_kill, strike_rows, totals};
use super::{shortcut, worth};
use oddsmith_core::Answer;
use oddsmith_core::headings;

/// The results of each build and, outside a sweep, what lies behind them.
pub fn at_point(builds: &[Build], rounds: u32, settings: Settings, budget: &Budget) -> Result<Answer> {
    let (mut answer, asked) =
        (Answer::default(), Asked { rounds, settings: Settings { sample: None, ..settings }, budget });
    for (index, build) in builds.iter().enumerate() {
        super::reading::add(&mut answer, build, builds.len() > 1);
        let first = totals(build, 1, settings, budget)?;
        let fight = (rounds > 1).then(|| totals(build, rounds, settings, budget)).transpose()?;
        let (total, total_persistent) =
            fight.map_or((None, None), |fight| (Some(fight.damage), fight.persistent));
        let results = [
            ("damage", Some(first.damage)),
            ("hits", Some(first.hits)),
            ("apr", Some(first.apr)),
            ("persistent", first.persistent),
            ("total_damage", total),
            ("total_persistent", total_persistent),
            ("rounds_to_kill", rounds_to_kill(build, settings, budget)?),
        ];
        let subject = Subject { index, name: (builds.len() > 1).then(|| build.name.as_str().into()) };
        let result = |(name, odds): (&str, Option<Distribution>)| {
            Some(Odds { subject: subject.clone(), ..Odds::new(name, odds?) })
        };
        answer.results.extend(results.into_iter().filter_map(result));
    }
    if settings.is_swept {
        return Ok(answer);
    }
    answer.tables.push(summary(builds, rounds, &answer));
    for build in builds {
        let named =
            |name: &str| if builds.len() > 1 { format!("{name}: {}", build.name) } else { name.into() };
        let rows = strike_rows(build, settings, budget)?;
        answer.tables.push(attacks(named("attacks"), build, &rows));
        worth::add(&mut answer, named("what each is worth"), build, asked)?;
        contest::add_power_attack(&mut answer, build, asked)?;
        if settings.explain {
            answer.working.push(shortcut::working(named("In your head"), build, &rows, asked)?);
        }
    }
    if builds.len() > 1 {
        contest::add_by_armour(&mut answer, builds, asked)?;
    }
    if rounds > 1 {
        answer.charts.push(by_round(builds, asked)?);
    }
    Ok(answer)
}

/// Which build is best where, over a sweep of one number.
pub fn over_sweep(name: &str, points: &[(Rational, &Answer)], build_names: &[String]) -> Answer {
    let mut answer = Answer::default();
    let is_fight = points.iter().any(|(_, answer)| answer.result(0, "total_damage").is_some());
    let counted = if is_fight { ["total_damage", "total_persistent"] } else { ["damage", "persistent"] };
    let score = |answer: &Answer, build: usize| {
        counted.iter().filter_map(|name| answer.result(build, name)?.mean.as_ref()).sum::<Number>()
    };
    let mut scores: Vec<_> = points
        .iter()
        .map(|(at, answer)| (at.clone(), (0..build_names.len()).map(|build| score(answer, build)).collect()))
        .collect();
    scores.sort_by(|a, b| a.0.cmp(&b.0));
    if build_names.len() > 1 && scores.len() > 1 {
        let (varied, measure) = (
            if name == "ac" { "AC" } else { name },
            if is_fight { "damage in the fight" } else { "damage per round" },
        );
        Contest { varied, measure, names: build_names.to_vec(), scores }.add_to(
            &mut answer,
            "contest",
            "best build",
        );
    }
    answer
}

fn summary(builds: &[Build], rounds: u32, answer: &Answer) -> Table {
    let per_round = |odds: &Distribution| odds.mean.as_ref().map(|mean| mean.over(&i64::from(rounds).into()));
    let mean = |odds: &Distribution| odds.mean.clone().filter(|_| odds.never_ends.is_zero());
    type Figure<'f> = &'f dyn Fn(&Distribution) -> Option<Number>;
    let figures: [(String, &str, Figure); 7] = [
        ("DPR".into(), "damage", &mean),
        ("HPR".into(), "hits", &mean),
        ("APR".into(), "apr", &mean),
        ("persistent".into(), "persistent", &mean),
        (format!("in {rounds} rounds"), "total_damage", &mean),
        ("per round".into(), "total_damage", &per_round),
        ("rounds to kill".into(), "rounds_to_kill", &mean),
    ];
    let shown: Vec<_> = figures
        .iter()
        .filter(|(_, name, _)| (0..builds.len()).any(|build| answer.result(build, name).is_some()))
        .collect();
    let row = |(index, build): (usize, &Build)| {
        let cells = shown.iter().map(|(_, name, figure)| {
            answer.result(index, name).and_then(figure).map_or(Cell::Empty, Cell::Number)
        });
        [Cell::Text(build.name.clone()), Cell::Value(build.target.ac.into())]
            .into_iter()
            .chain(cells)
            .collect()
    };
    let columns =
        headings(["build", "AC"]).into_iter().chain(shown.iter().map(|(heading, ..)| heading.clone()));
    Table {
        id: "summary",
        name: "summary".into(),
        columns: columns.collect(),
        rows: builds.iter().enumerate().map(row).collect(),
    }
}

fn attacks(name: String, build: &Build, rows: &[StrikeRow]) -> Table {
    let is_sure = rows.iter().all(|row| row.made.compare(&Number::ONE).is_none_or(|order| order.is_eq()));
    let cells = |row: &StrikeRow| {
        let attack = &build.attacks[row.attack];
        let bonus = attack
            .save
            .as_ref()
            .map_or(Cell::Number(row.bonus.clone()), |save| Cell::Text(format!("DC {}", save.dc)));
        let chances = [&row.miss, &row.hit, &row.critical].map(|chance| Cell::Chance(chance.clone()));
        let made = (!is_sure).then(|| Cell::Chance(row.made.clone()));
        [Cell::Text(attack.name.clone()), bonus]
            .into_iter()
            .chain(chances)
            .chain([Cell::Number(row.damage.clone())])
            .chain(made)
            .collect()
    };
    let mut columns = headings(["attack", "bonus", "miss", "hit", "critical", "damage"]);
    columns.extend((!is_sure).then(|| "made".into()));
    Table { id: "attacks", name, columns, rows: rows.iter().map(cells).collect() }
}

/// How a setup turn pays off as the fight gets longer.
fn by_round(builds: &[Build], asked: Asked) -> Result<Chart> {
    const MOST_POINTS: usize = 10;
    let lengths = || (1..asked.rounds + 1).rev().step_by((asked.rounds as usize).div_ceil(MOST_POINTS)).rev();
    let series = |build: &Build| {
        let points = lengths()
            .map(|rounds| Ok((f64::from(rounds), Asked { rounds, ..asked }.per_round(build)?.to_f64())));
        Ok(Series::new(&build.name, points.collect::<Result<Vec<_>>>()?))
    };
    let plot = Plot::Lines(builds.iter().map(series).collect::<Result<_>>()?, Vec::new());
    Ok(Chart::new(
        "rounds",
        "Damage per round by the length of the fight",
        Axis::new("rounds"),
        Axis::new("damage per round"),
        plot,
    ))
}
