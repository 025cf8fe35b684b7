//! Death saving throws.

use oddsmith_engine::chain::{self, Game, Kind, Move, Reading, Rules};
use oddsmith_engine::{
    Amount, Budget, Cell, Diagnostic, Interval, Number, Rational, Result, Settings, Table, Value, Work,
};

use crate::combat::build::Edge;
use crate::d20;
use crate::part::{Part, headings, within};

/// A character at 0 hit points.
#[derive(Clone, Debug)]
pub struct DeathSaves {
    pub successes: i64,
    pub failures: i64,
    pub halfling: bool,
    pub advantage: bool,
    pub disadvantage: bool,
    pub bless: bool,
    pub bane: bool,
    pub bonus: i64,
    /// This face or a higher one revives.
    pub revive_on: i64,
    /// The chance of a hit after each save, and whether it comes from within 5 feet.
    pub damage_chance: Rational,
    pub melee: bool,
    pub heal_chance: Rational,
}

impl Default for DeathSaves {
    fn default() -> Self {
        Self {
            successes: 0,
            failures: 0,
            halfling: false,
            advantage: false,
            disadvantage: false,
            bless: false,
            bane: false,
            bonus: 0,
            revive_on: 20,
            damage_chance: Rational::ZERO,
            melee: false,
            heal_chance: Rational::ZERO,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum State {
    /// Successes and failures, as a turn begins.
    Dying(i64, i64),
    /// The same after the save, before anyone hits or heals.
    Lying(i64, i64),
    /// Before any of the nine states, for the working to show them all.
    Anywhere,
    Over(&'static str),
}

const TURNS: usize = 0;
const SURVIVES: Reading = Reading::End(0);
const OUTCOME: Reading = Reading::End(1);
const VERDICT: Reading = Reading::End(2);

struct Saves<'a> {
    rules: &'a DeathSaves,
    start: State,
    faces: Vec<(i64, Number)>,
}

fn all_states() -> impl Iterator<Item = State> {
    (0..9).map(|at| State::Dying(at / 3, at % 3))
}

impl DeathSaves {
    pub fn answer(&self, detailed: bool, settings: Settings, budget: &Budget) -> Result<Part> {
        self.check()?;
        let (work, start) = (Work::new(settings, budget), State::Dying(self.successes, self.failures));
        let edge = Edge { better: self.advantage, worse: self.disadvantage, three_dice: false };
        let mut saves = Saves { rules: self, start, faces: d20::faces(edge, self.halfling) };
        let results = chain::solve(
            &mut Game::new(&mut saves, &[SURVIVES, OUTCOME, Reading::Counter(TURNS)], &work),
            &work,
        )?;
        let mut part = Part::of(&["survives", "outcome", "turns"], results);
        if detailed {
            part.tables.push(saves.survival(&work)?);
        }
        if settings.explain {
            saves.start = State::Anywhere;
            let working = chain::explain(
                &mut Game::new(&mut saves, &[VERDICT], &work),
                "Death saves as a Markov chain",
                &[String::new()],
                &work,
            )?;
            part.working.extend(
                working
                    .map(|working| working.starting_at(&format!("({},{})", self.successes, self.failures))),
            );
        }
        Ok(part)
    }

    fn check(&self) -> Result<()> {
        within("successes", self.successes, 0..=2)?;
        within("failures", self.failures, 0..=2)?;
        within("revive-on", self.revive_on, 2..=20)?;
        within("bonus", self.bonus, -1_000_000..=1_000_000)?;
        for (option, chance) in [("damage-chance", &self.damage_chance), ("heal-chance", &self.heal_chance)] {
            if !Interval::new(0, 1).contains(chance) {
                let error = Diagnostic::error(format!(
                    "`{option}` must be from 0 to 1, not {}",
                    Value::from(chance.clone()).brief()
                ));
                return Err(error.hint("a percentage is written `25%`"));
            }
        }
        Ok(())
    }
}

impl Saves<'_> {
    fn survival(&mut self, work: &Work) -> Result<Table> {
        let mut rows = Vec::new();
        for successes in 0..3 {
            let mut row = vec![Cell::Value(successes.into())];
            for failures in 0..3 {
                self.start = State::Dying(successes, failures);
                let survives = chain::solve(&mut Game::new(self, &[SURVIVES], work), work)?
                    .pop()
                    .and_then(|odds| odds.mean);
                row.push(survives.map_or(Cell::Empty, Cell::Chance));
            }
            rows.push(row);
        }
        Ok(Table {
            name: "survival from each state".into(),
            columns: headings(["successes", "0 failures", "1 failure", "2 failures"]),
            rows,
        })
    }

    fn save(&self, successes: i64, failures: i64) -> Vec<Move<State>> {
        let after = |successes, failures| match (successes, failures) {
            (3.., _) => State::Over("stable"),
            (_, 3..) => State::Over("dead"),
            _ => State::Lying(successes, failures),
        };
        let ways = self.faces.iter().flat_map(|(face, chance)| {
            let passes =
                d20::blessing_reaches(10 - face - self.rules.bonus, self.rules.bless, self.rules.bane);
            match *face {
                1 => vec![(chance.clone(), after(successes, failures + 2))],
                face if face >= self.rules.revive_on => vec![(chance.clone(), State::Over("revived"))],
                _ => vec![
                    (chance.times(&passes), after(successes + 1, failures)),
                    (chance.times(&Number::ONE.minus(&passes)), after(successes, failures + 1)),
                ],
            }
        });
        ways.map(|(chance, next)| Move::new(chance, next).gaining(TURNS, 1)).collect()
    }

    fn lie(&self, successes: i64, failures: i64) -> Vec<Move<State>> {
        let (hit, heal) = (Number::from(&self.rules.damage_chance), Number::from(&self.rules.heal_chance));
        let blows = [(Number::ONE.minus(&hit), failures), (hit, failures + 1 + i64::from(self.rules.melee))];
        let ways = blows.into_iter().flat_map(|(chance, failures)| match failures {
            3.. => vec![Move::new(chance, State::Over("dead"))],
            _ => vec![
                Move::new(chance.times(&heal), State::Over("revived")),
                Move::new(chance.times(&Number::ONE.minus(&heal)), State::Dying(successes, failures)),
            ],
        });
        ways.collect()
    }
}

impl Rules for Saves<'_> {
    type State = State;

    fn start(&self) -> State {
        self.start
    }

    fn kind(&self, state: &State) -> Kind {
        match state {
            State::Dying(..) => Kind::Pass,
            State::Lying(..) | State::Anywhere => Kind::Roll,
            State::Over(_) => Kind::End,
        }
    }

    fn moves(&mut self, state: &State) -> Result<Vec<Move<State>>> {
        Ok(match *state {
            State::Dying(successes, failures) => self.save(successes, failures),
            State::Lying(successes, failures) => self.lie(successes, failures),
            State::Anywhere | State::Over(_) => {
                all_states().map(|state| Move::new(Number::ratio(1, 9), state)).collect()
            }
        })
    }

    fn value(&self, end: &State, reading: usize) -> Value {
        let is_dead = *end == State::Over("dead");
        match (Reading::End(reading), end) {
            (OUTCOME, State::Over(outcome)) => (*outcome).into(),
            (VERDICT, _) => if is_dead { "dead" } else { "survived" }.into(),
            _ => (!is_dead).into(),
        }
    }

    fn variables(&self, state: &State) -> Vec<(String, Value)> {
        let State::Dying(successes, failures) = *state else { return Vec::new() };
        vec![("successes".into(), successes.into()), ("failures".into(), failures.into())]
    }
}
