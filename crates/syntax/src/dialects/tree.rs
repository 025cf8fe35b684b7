//! A roll of any dialect, with what its modifiers mean in place of how they are spelt.

use oddsmith_core::notation::Comparison;
use oddsmith_core::{Interval, Rational, Span};

#[derive(Clone, Debug)]
pub enum Roll {
    /// Digits, perhaps with a decimal point.
    Number(String),
    /// Operators of one precedence as our language spells them, applied from the left.
    Chain(Box<Roll>, Vec<(&'static str, Roll)>),
    /// A function of our language, one of the helpers in `lower`, or a leading minus.
    Call(&'static str, Vec<Roll>),
    Set(Box<Set>),
    /// A roll that is a plain number to what is around it.
    Total(Box<Roll>),
    /// The die that a [`Step::Map`] is at.
    Each,
}

/// Some dice or rolls, and what is done to them in order.
#[derive(Clone, Debug)]
pub struct Set {
    pub members: Members,
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Members {
    Dice(Dice),
    Totals(Vec<Roll>),
    /// The dice of several sets, as one.
    Joined(Vec<Set>),
}

#[derive(Clone, Debug)]
pub struct Dice {
    pub count: Roll,
    pub faces: Faces,
    /// What every die does as it is rolled, also one that an explosion adds.
    pub innate: Vec<Again>,
}

#[derive(Clone, Debug)]
pub enum Faces {
    Sides(Roll),
    Listed(&'static [i64]),
}

#[derive(Clone, Debug)]
pub enum Selector {
    Test(Comparison, Roll),
    /// The dice that show their highest face.
    Top,
    Highest(Roll),
    Lowest(Roll),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Replaces,
    Joins,
    /// Joins, but counts 1 less.
    Penetrates,
    /// Is added to the same die.
    Compounds,
}

/// The dice that any of `which` selects each bring a new one.
#[derive(Clone, Debug)]
pub struct Again {
    pub extra: Extra,
    pub which: Vec<Selector>,
    /// Whether new dice are selected in their turn.
    pub repeats: bool,
    /// The most new dice in all.
    pub most: Option<i64>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Again(Again),
    Keep(Vec<Selector>),
    Drop(Vec<Selector>),
    /// Drops nothing where it would drop all.
    DropSome(Selector),
    Raise(Roll),
    Lower(Roll),
    Map(Roll),
    /// Changes what a die adds to the total, but not the face that later steps see.
    Score(Score),
    /// The total is the number of faces that so many dice show.
    Matches(i64, Vec<Selector>),
    /// The number is taken from the total, or else the total from the number.
    Margin(i64, bool),
}

#[derive(Clone, Debug)]
pub enum Score {
    Success(Selector),
    Failure(Selector),
    /// A success is a face with this remainder by 2.
    Parity(i64),
    /// Takes 1 off for each such die.
    Cancel(Selector),
    /// Such a die, or else one that is no success, fails. A failure counts -1, or else minus its face.
    Deduct {
        test: Option<Selector>,
        by_face: bool,
    },
    AtLeast(i64),
    AtMost(i64),
}

impl Roll {
    pub fn whole(number: i64) -> Self {
        Self::Number(number.to_string())
    }

    pub fn as_whole(&self) -> Option<i64> {
        match self {
            Self::Number(digits) => digits.parse().ok(),
            Self::Total(inner) => inner.as_whole(),
            Self::Call("-", operand) if let Self::Call("-", twice) = &operand[0] => twice[0].as_whole(),
            _ => None,
        }
    }

    /// Where its value lies, as far as plain arithmetic tells, if [`Roll::Each`] lies in `each`.
    pub fn range(&self, each: &Interval) -> Interval {
        match self {
            Self::Number(digits) => Rational::from_decimal(digits).map_or(Interval::ALL, Interval::point),
            Self::Each => each.clone(),
            Self::Total(inner) => inner.range(each),
            Self::Call("-", operand) => operand[0].range(each).negated(),
            Self::Chain(first, rest) => rest.iter().fold(first.range(each), |left, (sign, right)| {
                let right = right.range(each);
                let divisor = right.ends().filter(|(low, high)| low == high).map(|(only, _)| only);
                match *sign {
                    "+" => left.plus(&right),
                    "-" => left.plus(&right.negated()),
                    "*" => left.times(&right),
                    "/" if let Some(factor) = divisor.and_then(|own| Rational::ONE.checked_div(own)) => {
                        left.scaled(&factor)
                    }
                    _ => Interval::ALL,
                }
            }),
            Self::Call(..) | Self::Set(_) => Interval::ALL,
        }
    }

    /// Its operands. The members of a set are none of them.
    pub fn parts(&mut self) -> Vec<&mut Roll> {
        match self {
            Self::Chain(first, rest) => {
                [&mut **first].into_iter().chain(rest.iter_mut().map(|own| &mut own.1)).collect()
            }
            Self::Call(_, arguments) => arguments.iter_mut().collect(),
            _ => Vec::new(),
        }
    }

    pub fn has_each(&self) -> bool {
        match self {
            Self::Chain(first, rest) => first.has_each() || rest.iter().any(|(_, own)| own.has_each()),
            Self::Call(_, arguments) => arguments.iter().any(Self::has_each),
            other => matches!(other, Self::Each),
        }
    }
}

impl From<Set> for Roll {
    fn from(set: Set) -> Self {
        Self::Set(Box::new(set))
    }
}

impl Selector {
    pub fn equal(number: i64) -> Self {
        Self::Test(Comparison::Equal, Roll::whole(number))
    }

    pub fn is_by_rank(&self) -> bool {
        matches!(self, Self::Highest(_) | Self::Lowest(_))
    }
}

impl Dice {
    /// What one die may count as.
    pub fn range(&self) -> Interval {
        let faces = match &self.faces {
            Faces::Sides(sides) => {
                Interval { low: Some(Rational::ONE), high: sides.range(&Interval::ALL).high }
            }
            Faces::Listed(faces) => Interval::new(faces[0], faces[faces.len() - 1]),
        };
        if self.innate.iter().any(|rule| rule.extra == Extra::Compounds) { Interval::ALL } else { faces }
    }
}

impl Faces {
    /// Whether some face passes one of the tests, and whether every face does. `None` if that depends on a roll.
    pub fn passing(&self, tests: &[Selector]) -> Option<(bool, bool)> {
        let passed = self.results(tests)?;
        let passes_one = |face: &Vec<bool>| face.contains(&true);
        Some((passed.iter().any(passes_one), passed.iter().all(passes_one)))
    }

    /// Whether a face is known to pass both one of `tests` and the `other`.
    pub fn share_one(&self, tests: &[Selector], other: &Selector) -> bool {
        let passed = self.results(&[std::slice::from_ref(other), tests].concat()).unwrap_or_default();
        passed.iter().any(|face| face[0] && face[1..].contains(&true))
    }

    /// For enough faces to stand for all, whether each passes each test.
    fn results(&self, tests: &[Selector]) -> Option<Vec<Vec<bool>>> {
        let number =
            |test: &Selector| if let Selector::Test(_, number) = test { number.as_whole() } else { None };
        let faces = match self {
            Self::Listed(faces) => faces.to_vec(),
            // No test tells apart the faces between these.
            Self::Sides(sides) => {
                let (sides, named) = (sides.as_whole()?, tests.iter().filter_map(number));
                let edges = named.chain([1, sides]).flat_map(|edge| [edge - 1, edge, edge.saturating_add(1)]);
                edges.filter(|face| (1..=sides).contains(face)).collect()
            }
        };
        let top = *faces.iter().max()?;
        let passes = |face: i64, test: &Selector| match test {
            Selector::Test(comparison, number) => Some(comparison.holds(face.cmp(&number.as_whole()?))),
            Selector::Top => Some(face == top),
            _ => None,
        };
        faces.iter().map(|&face| tests.iter().map(|test| passes(face, test)).collect()).collect()
    }
}

impl Step {
    /// Whether it can be done to each die without a look at the others.
    pub fn is_local(&self) -> bool {
        let by_value = |which: &[Selector]| !which.iter().any(Selector::is_by_rank);
        match self {
            Self::Again(again) => again.most.is_none() && by_value(&again.which),
            Self::Keep(which) | Self::Drop(which) => by_value(which),
            Self::DropSome(_) | Self::Matches(..) => false,
            _ => true,
        }
    }
}
