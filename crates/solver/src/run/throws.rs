//! How each kind of roll is sampled: from a table of its odds where that is short, and otherwise die by die.

use oddsmith_core::{Diagnostic, Interval, Number, Rational, Result, Value};
use oddsmith_engine::chain::Word;
use oddsmith_engine::dice::{Pool, Term};

use super::World;
use super::rolls::values_of;
use oddsmith_ir::code::{Ask, Roll, RollKind, RoutineId};
use oddsmith_ir::operations::lists::items;
use oddsmith_ir::operations::size;

/// How a roll is made, for one set of arguments.
pub(super) enum Throw {
    Table(Table<Word>),
    /// So many plain dice of so many sides.
    Sum(u64, u64),
    /// Dice with modifiers, and what each may show.
    Dice(Term, Table<Rational>),
    /// The routine and its arguments.
    Call(RoutineId, Vec<Word>),
    Pool(u64, Box<Throw>),
    Draw(u64, Vec<Word>),
}

pub(super) struct Table<T> {
    pub outcomes: Vec<T>,
    /// The chance of each outcome with those before it, in units of 2^-64. Empty if all are equally likely.
    sums: Vec<u64>,
}

impl<T> Table<T> {
    fn new(outcomes: Vec<(T, Number)>) -> Self {
        let chances = Vec::from_iter(outcomes.iter().map(|(_, chance)| chance.to_f64()));
        let sums = chances.iter().scan(0.0, |sum, chance| {
            *sum += chance;
            Some((*sum * 2f64.powi(64)) as u64)
        });
        let is_even = chances.iter().all(|chance| *chance == chances[0]);
        Self {
            sums: if is_even { Vec::new() } else { sums.collect() },
            outcomes: outcomes.into_iter().map(|(outcome, _)| outcome).collect(),
        }
    }

    pub fn is_even(&self) -> bool {
        self.sums.is_empty()
    }

    /// The outcome that these random bits stand for.
    #[inline]
    pub fn pick(&self, bits: u64) -> &T {
        match self.sums.split_last() {
            None => &self.outcomes[below(self.outcomes.len() as u64, bits) as usize],
            Some((_, sums)) => &self.outcomes[sums.partition_point(|&sum| sum <= bits)],
        }
    }
}

/// One of `0..n`. Their chances differ by at most 2^-64, which no sample can show.
#[inline]
pub(super) fn below(n: u64, bits: u64) -> u64 {
    ((u128::from(bits) * u128::from(n)) >> 64) as u64
}

impl Throw {
    pub fn bytes(&self) -> usize {
        200 + match self {
            Throw::Table(table) => 12 * table.outcomes.len(),
            Throw::Dice(_, table) => 100 * table.outcomes.len(),
            Throw::Pool(_, die) => die.bytes(),
            Throw::Sum(..) | Throw::Call(..) | Throw::Draw(..) => 0,
        }
    }
}

impl World<'_> {
    /// How to make a roll whose arguments are in `regs`.
    pub(super) fn throw(&mut self, roll: &Roll, regs: &[Word]) -> Result<Throw> {
        self.prepare(roll, regs).map_err(|fault| fault.at(roll.span))
    }

    fn prepare(&mut self, roll: &Roll, regs: &[Word]) -> Result<Throw> {
        /// Longer tables cost more to make than a sample saves.
        const LONGEST: u64 = 2000;
        let mut word = |at: usize| match roll.args[at].reg() {
            Some(reg) => Ok(regs[reg]),
            None => roll.args[at].constant().map_or(Ok(0), |value| self.heap.word(value)),
        };
        let words = (0..roll.args.len()).map(&mut word).collect::<Result<Vec<_>>>()?;
        match &roll.kind {
            RollKind::Call(routine) if self.inference.routines[*routine].random => {
                return Ok(Throw::Call(*routine, words));
            }
            RollKind::Pool(Ask::List) => return self.pool_throw(roll, &words, regs),
            _ => {}
        }
        let args = Vec::from_iter(roll.regs().into_iter().map(|reg| (reg, self.heap.value(regs[reg]))));
        if let RollKind::Dice { listed_faces, modifiers } = &roll.kind {
            let values = values_of(roll, &args);
            let dice = size(&values[0], "a number of dice")?;
            let sides = listed_faces
                .map_or_else(|| size(&values[1], "a number of sides"), |faces| Ok(faces as u64))?;
            let is_one_of_list = listed_faces.is_some() && dice == 1 && modifiers.is_empty();
            if dice.saturating_mul(sides) > LONGEST && !is_one_of_list {
                self.work.budget.foresee("these dice", dice as f64 * size_of::<Rational>() as f64)?;
                if listed_faces.is_none() && modifiers.is_empty() {
                    return sum(dice, sides);
                }
                let term = self.term(*listed_faces, modifiers, &values)?;
                let throws = Table::new(term.throws()?);
                return Ok(Throw::Dice(term, throws));
            }
        }
        let odds = self.odds(roll, &args, &Interval::ALL, &Interval::ALL)?;
        let outcome = |(value, chance): &(Value, Number)| Ok((self.heap.word(value)?, chance.clone()));
        Ok(Throw::Table(Table::new(odds.outcomes().iter().map(outcome).collect::<Result<_>>()?)))
    }

    fn pool_throw(&mut self, roll: &Roll, words: &[Word], regs: &[Word]) -> Result<Throw> {
        let count = size(&self.heap.value(words[0]), "the size of a pool")?;
        self.work.budget.foresee("this pool", count as f64 * size_of::<Value>() as f64)?;
        let mut deck = Vec::new();
        match roll.parts.first() {
            Some(_) if count == 0 => {}
            Some(die) => return Ok(Throw::Pool(count, self.throw(die, regs)?.into())),
            None if self.heap.extend(words[1], &mut deck).is_some() && count <= deck.len() as u64 => {}
            None => {
                let cards = self.heap.value(words[1]);
                Pool::drawn(count, items(&cards)?)?;
                deck = items(&cards)?.iter().map(|card| self.heap.word(card)).collect::<Result<_>>()?;
            }
        }
        Ok(Throw::Draw(count, deck))
    }
}

fn sum(dice: u64, sides: u64) -> Result<Throw> {
    if dice.checked_mul(sides).is_none_or(|most| most >= i64::MAX as u64) {
        return Err(Diagnostic::limit("dice that may add up to 2^63 or more cannot be sampled"));
    }
    Ok(Throw::Sum(dice, sides))
}
