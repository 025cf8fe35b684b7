//! The answer about some builds: their figures, and the questions behind them.

use oddsmith_engine::{Amount, Budget, Cell, Distribution, Number, Rational, Result, Settings, Table};
use oddsmith_report::chart::{Axis, Chart, Plot, Series};

use super::build::Build;
use super::contest::{self, Contest};
use super::round::{StrikeRow, rounds_to_kill, strike_rows, totals};
use super::{shortcut, worth};
use crate::Part;
use crate::part::headings;

/// What every figure of one answer is asked with.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    pub rounds: u32,
    pub settings: Settings,
    pub budget: &'a Budget,
}

impl Asked<'_> {
    /// The mean damage per round over the fight, persistent damage included.
    pub fn per_round(&self, build: &Build) -> Result<Number> {
        Ok(super::round::mean_damage(build, self.rounds, self.settings, self.budget)?
            .over(&i64::from(self.rounds).into()))
    }
}

/// The results of each build. With `detailed`, also what lies behind them.
pub fn at_point(
    builds: &[Build],
    rounds: u32,
    detailed: bool,
    settings: Settings,
    budget: &Budget,
) -> Result<Part> {
    let (mut part, asked) = (Part::default(), Asked { rounds, settings, budget });
    for (index, build) in builds.iter().enumerate() {
        super::reading::add(&mut part, build, builds.len() > 1);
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
        part.results.extend(results.into_iter().filter_map(|(name, odds)| Some((index, name.into(), odds?))));
    }
    if !detailed {
        return Ok(part);
    }
    part.tables.push(summary(builds, rounds, &part));
    for build in builds {
        let named =
            |name: &str| if builds.len() > 1 { format!("{name}: {}", build.name) } else { name.into() };
        let rows = strike_rows(build, settings, budget)?;
        part.tables.push(attacks(named("attacks"), build, &rows));
        worth::add(&mut part, named("what each is worth"), build, asked)?;
        contest::add_power_attack(&mut part, build, asked)?;
        if settings.explain {
            part.working.push(shortcut::working(named("In your head"), build, &rows, asked)?);
        }
    }
    if builds.len() > 1 {
        contest::add_by_armour(&mut part, builds, asked)?;
    }
    if rounds > 1 {
        part.charts.push(by_round(builds, asked)?);
    }
    Ok(part)
}

/// Which build is best where, over a sweep of one number.
pub fn over_sweep(name: &str, points: &[(Rational, Part)], build_names: &[String]) -> Part {
    let mut part = Part::default();
    let is_fight = points.iter().any(|(_, part)| part.result(0, "total_damage").is_some());
    let counted = if is_fight { ["total_damage", "total_persistent"] } else { ["damage", "persistent"] };
    let score = |part: &Part, build: usize| {
        counted.iter().filter_map(|name| part.result(build, name)?.mean.as_ref()).sum::<Number>()
    };
    let mut scores: Vec<_> = points
        .iter()
        .map(|(at, part)| (at.clone(), (0..build_names.len()).map(|build| score(part, build)).collect()))
        .collect();
    scores.sort_by(|a, b| a.0.cmp(&b.0));
    if build_names.len() > 1 && scores.len() > 1 {
        let (varied, measure) = (
            if name == "ac" { "AC" } else { name },
            if is_fight { "damage in the fight" } else { "damage per round" },
        );
        Contest { varied, measure, names: build_names.to_vec(), scores }.add_to(&mut part, "best build");
    }
    part
}

fn summary(builds: &[Build], rounds: u32, part: &Part) -> Table {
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
        .filter(|(_, name, _)| (0..builds.len()).any(|build| part.result(build, name).is_some()))
        .collect();
    let row = |(index, build): (usize, &Build)| {
        let cells = shown.iter().map(|(_, name, figure)| {
            part.result(index, name).and_then(figure).map_or(Cell::Empty, Cell::Number)
        });
        [Cell::Text(build.name.clone()), Cell::Value(build.target.ac.into())]
            .into_iter()
            .chain(cells)
            .collect()
    };
    let columns =
        headings(["build", "AC"]).into_iter().chain(shown.iter().map(|(heading, ..)| heading.clone()));
    Table {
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
    Table { name, columns, rows: rows.iter().map(cells).collect() }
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
        "Damage per round by the length of the fight",
        Axis::new("rounds"),
        Axis::new("damage per round"),
        plot,
    ))
}
