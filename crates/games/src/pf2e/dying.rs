//! Recovery checks.

use oddsmith_engine::chain::{self, Game, Kind, Move, Reading, Rules};
use oddsmith_engine::{Budget, Cell, Number, Result, Settings, Table, Value, Work};

use super::attack::degree_of_success;
use crate::part::{Part, headings, within};

/// A character who has just been knocked out.
#[derive(Clone, Debug)]
pub struct Dying {
    /// 1, or 2 after a critical hit.
    pub dying: i64,
    pub wounded: i64,
    pub doomed: i64,
    pub toughness: bool,
    pub diehard: bool,
}

impl Default for Dying {
    fn default() -> Self {
        Self { dying: 1, wounded: 0, doomed: 0, toughness: false, diehard: false }
    }
}

const TURNS: usize = 0;
const SURVIVES: Reading = Reading::End(0);
const VERDICT: Reading = Reading::End(1);

/// A state is the dying value.
struct Recovery {
    start: i64,
    fatal: i64,
    /// What is added to the dying value to make the DC.
    base: i64,
}

impl Dying {
    pub fn answer(&self, detailed: bool, settings: Settings, budget: &Budget) -> Result<Part> {
        within("dying", self.dying, 1..=5)?;
        within("wounded", self.wounded, 0..=5)?;
        within("doomed", self.doomed, 0..=5)?;
        let (work, fatal) = (Work::new(settings, budget), (4 + i64::from(self.diehard) - self.doomed).max(1));
        let mut recovery = Recovery {
            start: (self.dying + self.wounded).min(fatal),
            fatal,
            base: 10 - i64::from(self.toughness),
        };
        let results =
            chain::solve(&mut Game::new(&mut recovery, &[SURVIVES, Reading::Counter(TURNS)], &work), &work)?;
        let mut part = Part::of(&["survives", "turns"], results);
        if recovery.start == fatal {
            part.notes
                .push(format!("The character dies at once: dying {} is fatal.", self.dying + self.wounded));
            return Ok(part);
        }
        if settings.explain {
            let mut game = Game::new(&mut recovery, &[VERDICT], &work);
            part.working.extend(chain::explain(
                &mut game,
                "Recovery checks as a Markov chain",
                &[String::new()],
                &work,
            )?);
        }
        if detailed {
            let row = |start: i64| {
                let survives = chain::solve(
                    &mut Game::new(&mut Recovery { start, ..recovery }, &[SURVIVES], &work),
                    &work,
                )?
                .pop();
                Ok(vec![
                    Cell::Value(start.into()),
                    survives.and_then(|odds| odds.mean).map_or(Cell::Empty, Cell::Chance),
                ])
            };
            let rows = (1..fatal).map(row).collect::<Result<_>>()?;
            part.tables.push(Table {
                name: "survival from each state".into(),
                columns: headings(["dying", "survives"]),
                rows,
            });
        }
        Ok(part)
    }
}

impl Rules for Recovery {
    type State = i64;

    fn start(&self) -> i64 {
        self.start
    }

    fn kind(&self, dying: &i64) -> Kind {
        if (1..self.fatal).contains(dying) { Kind::Pass } else { Kind::End }
    }

    fn moves(&mut self, dying: &i64) -> Result<Vec<Move<i64>>> {
        let after = |face: i64| {
            (dying + [2, 1, -1, -2][degree_of_success(face, face - self.base - dying)]).clamp(0, self.fatal)
        };
        Ok((1..=20).map(|face| Move::new(Number::ratio(1, 20), after(face)).gaining(TURNS, 1)).collect())
    }

    fn value(&self, dying: &i64, reading: usize) -> Value {
        match Reading::End(reading) {
            VERDICT => if *dying == 0 { "survived" } else { "dead" }.into(),
            _ => (*dying == 0).into(),
        }
    }

    fn variables(&self, dying: &i64) -> Vec<(String, Value)> {
        vec![("dying".into(), (*dying).into())]
    }
}
