//! The answer about some builds: their figures, and the questions behind them.

use oddsmith_core::chart::{Axis, Chart, Plot, Series};
use oddsmith_core::{Budget, Cell, Distribution, Number, Odds, Rational, Result, Settings, Subject, Table};

use super::build::{Attack, Build};
use super::contest::{self, Contest};
use super::damage::amount;
use super::round::{Asked, StrikeRow, rounds_to_kill, strike_rows, totals};
use super::{play, shortcut, verdict, worth};
use oddsmith_core::Answer;
use oddsmith_core::headings;

/// The results of each build and, outside a sweep, what lies behind them.
pub fn at_point(builds: &[Build], rounds: u32, settings: Settings, budget: &Budget) -> Result<Answer> {
    let (mut answer, asked) =
        (Answer::default(), Asked { rounds, settings: Settings { sample: None, ..settings }, budget });
    for (index, build) in builds.iter().enumerate() {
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
    let contest = (builds.len() > 1).then(|| contest::around(builds, asked)).transpose()?;
    if settings.sample.is_none() {
        let ac = Some(builds[0].target.ac).filter(|&ac| builds.iter().all(|build| build.target.ac == ac));
        let strikes = builds.iter().flat_map(|build| &build.attacks).any(Attack::is_strike);
        let setting = [
            (rounds > 1).then(|| format!(" over {rounds} rounds")),
            ac.filter(|_| strikes).map(|ac| format!(" against AC {ac}")),
            answer
                .results
                .iter()
                .any(|odds| odds.name == "persistent")
                .then(|| ", persistent damage included".into()),
        ];
        let names = Vec::from_iter(
            builds.iter().map(|build| if build.is_from_options { "This attack" } else { &build.name }.into()),
        );
        let scores = Vec::from_iter((0..builds.len()).map(|build| score(&answer, build, rounds.into())));
        let sentence = verdict::at_point(&names, &scores, &String::from_iter(setting.into_iter().flatten()));
        answer.lead.push(
            Vec::from_iter([sentence].into_iter().chain(contest.as_ref().map(Contest::changes))).join(" "),
        );
    }
    if builds.iter().any(|build| build.chooses() && build.target.hp.is_some()) {
        answer
            .notes
            .push("For the rounds to kill, the best use of a rider looks only one round ahead.".into());
    }
    answer.leads_with_tables = true;
    answer.tables.push(summary(builds, rounds, &answer));
    for build in builds {
        let named =
            |name: &str| if builds.len() > 1 { format!("{name}: {}", build.name) } else { name.into() };
        let rows = strike_rows(build, settings, budget)?;
        answer.tables.push(attacks(named("attacks"), build, &rows));
        play::add(&mut answer, build, builds.len() > 1, asked)?;
        worth::add(&mut answer, named("what each is worth"), build, asked)?;
        contest::add_power_attack(&mut answer, build, asked)?;
        if settings.explain {
            answer.working.push(shortcut::working(named("In your head"), build, &rows, asked)?);
        }
    }
    contest.iter().for_each(|contest| contest.add_to(&mut answer, "contest", "best build"));
    if builds.iter().any(|build| build.target.ac != builds[0].target.ac) {
        answer
            .notes
            .push("The builds have targets of different ACs. Setting `ac` gives them all the same.".into());
    }
    if rounds > 1 {
        answer.charts.push(by_round(builds, asked)?);
    }
    Ok(answer)
}

/// The mean of a build's damage per round, over the rounds that were asked about.
fn score(answer: &Answer, build: usize, rounds: i64) -> Number {
    let counted = if rounds > 1 { ["total_damage", "total_persistent"] } else { ["damage", "persistent"] };
    counted
        .iter()
        .filter_map(|name| answer.result(build, name)?.mean.as_ref())
        .sum::<Number>()
        .over(&rounds.into())
}

/// Which build is best where, over a sweep of one number.
pub fn over_sweep(name: &str, points: &[(Rational, &Answer)], names: &[String]) -> Answer {
    let rounds = |answer: &Answer| {
        let given =
            answer.results.first().and_then(|odds| odds.params.iter().find(|(name, _)| name == "rounds"));
        given.map_or(1, |(_, rounds)| amount(rounds))
    };
    let mut points = points.to_vec();
    points.sort_by(|a, b| a.0.cmp(&b.0));
    let (varied, mut answer) = (if name == "ac" { "AC" } else { name }, Answer::default());
    let scores = |(at, answer): &(Rational, &Answer)| {
        (at.clone(), (0..names.len()).map(|build| score(answer, build, rounds(answer))).collect())
    };
    let contest = Contest {
        varied,
        measure: "damage per round",
        names: names.to_vec(),
        scores: points.iter().map(scores).collect(),
    };
    if points.len() < 2 {
        return answer;
    }
    answer.lead.push(contest.verdict());
    if names.len() > 1 || name == "level" {
        contest.add_to(&mut answer, "contest", "best build");
        let is_fight = points.iter().any(|(_, answer)| rounds(answer) > 1);
        answer
            .tables
            .iter_mut()
            .filter(|_| is_fight)
            .for_each(|table| table.columns[2] = "most damage in the fight".into());
    }
    if name == "level" {
        let table = |id, name: &str, figure: &dyn Fn(&Answer, usize) -> Option<Number>| {
            let row = |(at, answer): &(Rational, &Answer)| {
                let cells =
                    (0..names.len()).map(|build| figure(answer, build).map_or(Cell::Empty, Cell::Number));
                [Cell::Value(at.clone().into())].into_iter().chain(cells).collect()
            };
            Table {
                id,
                name: name.into(),
                columns: [&["level".into()], names].concat(),
                rows: points.iter().map(row).collect(),
            }
        };
        let to_kill = |answer: &Answer, build| {
            answer.result(build, "rounds_to_kill").filter(|odds| odds.never_ends.is_zero())?.mean.clone()
        };
        answer.tables.push(table("by-level", "damage per round", &|answer, build| {
            Some(score(answer, build, rounds(answer)))
        }));
        answer
            .tables
            .extend(to_kill(points[0].1, 0).map(|_| table("kill-by-level", "rounds to kill", &to_kill)));
        (answer.leads_with_tables, answer.charts_its_results) = (true, true);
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
        let bonus = match &attack.save {
            Some(save) => Cell::Text(format!("DC {}", save.dc)),
            None if attack.auto_hit => Cell::Empty,
            None => Cell::Number(row.bonus.clone()),
        };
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
