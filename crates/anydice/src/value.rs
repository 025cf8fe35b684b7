//! AnyDice's three kinds of value.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use oddsmith_core::Result;
use oddsmith_engine::Work;

use crate::die::{Die, overflow};

/// Dice are equal here only if they share their die, which is enough for remembering calls.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Number(i64),
    Sequence(Rc<Vec<i64>>),
    Dice(Rc<Dice>),
}

/// So many independent copies of a die. The empty die has none.
pub struct Dice {
    pub count: u64,
    pub die: Rc<Die>,
    total: OnceCell<Rc<Die>>,
}

impl PartialEq for Dice {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count && (self.count == 0 || Rc::ptr_eq(&self.die, &other.die))
    }
}

impl Eq for Dice {}

impl Hash for Dice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.count, (self.count > 0).then_some(Rc::as_ptr(&self.die))).hash(state);
    }
}

impl Dice {
    pub fn total(&self, work: &Work) -> Result<Rc<Die>> {
        match self.total.get() {
            _ if self.count <= 1 || self.die.faces.is_empty() => Ok(self.die.clone()),
            Some(total) => Ok(total.clone()),
            None => self
                .die
                .repeated(self.count, work)
                .map(|total| self.total.get_or_init(|| Rc::new(total)).clone()),
        }
    }
}

pub fn sum(items: &[i64]) -> Result<i64> {
    items.iter().map(|&item| i128::from(item)).sum::<i128>().try_into().map_err(|_| overflow())
}

impl From<Die> for Value {
    fn from(die: Die) -> Self {
        Self::pool(1, Rc::new(die))
    }
}

impl From<Vec<i64>> for Value {
    fn from(items: Vec<i64>) -> Self {
        Self::Sequence(Rc::new(items))
    }
}

impl Value {
    pub fn pool(count: u64, die: Rc<Die>) -> Self {
        Self::Dice(Rc::new(Dice { count, die, total: OnceCell::new() }))
    }

    pub fn empty() -> Self {
        Self::pool(0, Rc::new(Die::HOLLOW))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Dice(dice) if dice.count == 0)
    }

    pub fn is_hollow(&self) -> bool {
        matches!(self, Self::Dice(dice) if dice.count > 0 && dice.die.faces.is_empty())
    }

    /// A number as it is and a sequence as its sum. `None` for dice.
    #[inline]
    pub fn number(&self) -> Result<Option<i64>> {
        match self {
            Self::Number(number) => Ok(Some(*number)),
            Self::Sequence(items) => sum(items).map(Some),
            Self::Dice(_) => Ok(None),
        }
    }

    /// The distribution of its total.
    pub fn total(&self, work: &Work) -> Result<Rc<Die>> {
        match self {
            Self::Dice(dice) => dice.total(work),
            _ => Ok(Rc::new(Die::certain(self.number()?.unwrap_or(0)))),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Number(_) => 16,
            Self::Sequence(items) => 64 + 8 * items.len(),
            Self::Dice(dice) => dice.die.bytes(),
        }
    }

    /// As it stands in the name of an output.
    pub fn name(&self) -> String {
        let dice = match self {
            Self::Number(number) => return number.to_string(),
            Self::Sequence(_) => return "{?}".into(),
            Self::Dice(dice) => dice,
        };
        let count = if dice.count > 1 { dice.count.to_string() } else { String::new() };
        match dice.die.sides {
            _ if dice.count == 0 => "d{}".into(),
            Some(0) => format!("{count}d{{0..0}}"),
            Some(sides) => format!("{}{count}d{}", if sides < 0 { "-" } else { "" }, sides.unsigned_abs()),
            None => format!("{count}d{{?}}"),
        }
    }
}
