//! The modifiers of a dice term. `N` is an expression in a syntax tree, and a number once that is evaluated.

use std::cmp::Ordering;

/// How two numbers are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// The same test with its sides swapped.
    pub fn reversed(self) -> Self {
        match self {
            Comparison::Less => Comparison::Greater,
            Comparison::AtMost => Comparison::AtLeast,
            Comparison::Greater => Comparison::Less,
            Comparison::AtLeast => Comparison::AtMost,
            Comparison::Equal | Comparison::NotEqual => self,
        }
    }

    /// Whether a left side that stands in this order to the right side passes.
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Comparison::Equal => order.is_eq(),
            Comparison::NotEqual => order.is_ne(),
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Greater => order.is_gt(),
            Comparison::AtLeast => order.is_ge(),
        }
    }
}

/// A test on a face: the `<=2` of `ro<=2`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test<N> {
    pub comparison: Comparison,
    pub number: N,
}

/// What the extra roll of an exploding die does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Explosion {
    /// `!`: it joins the pool as one more die.
    Joins,
    /// `!!`: it adds to the die that caused it.
    Compounds,
    /// `!p`: it adds to the die that caused it, less 1.
    Penetrates,
}

/// Which dice count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pick {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

/// One modifier. A missing test means "at least the highest face".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Modifier<N> {
    RerollOnce(Test<N>),
    RerollAll(Test<N>),
    Explode(Explosion, Option<Test<N>>),
    Min(N),
    Max(N),
    Pick(Pick, N),
    Count(Option<Test<N>>),
    Deduct(Test<N>),
}

impl<N> Modifier<N> {
    /// The modifier's number, if it has one.
    pub fn number(&self) -> Option<&N> {
        match self {
            Self::RerollOnce(test) | Self::RerollAll(test) | Self::Deduct(test) => Some(&test.number),
            Self::Explode(_, test) | Self::Count(test) => test.as_ref().map(|test| &test.number),
            Self::Min(number) | Self::Max(number) | Self::Pick(_, number) => Some(number),
        }
    }

    /// The same modifier with its number converted.
    pub fn try_map<M, E>(&self, mut convert: impl FnMut(&N) -> Result<M, E>) -> Result<Modifier<M>, E> {
        let mut test =
            |test: &Test<N>| Ok(Test { comparison: test.comparison, number: convert(&test.number)? });
        Ok(match self {
            Self::RerollOnce(on) => Modifier::RerollOnce(test(on)?),
            Self::RerollAll(on) => Modifier::RerollAll(test(on)?),
            Self::Explode(kind, on) => Modifier::Explode(*kind, on.as_ref().map(test).transpose()?),
            Self::Count(on) => Modifier::Count(on.as_ref().map(test).transpose()?),
            Self::Deduct(on) => Modifier::Deduct(test(on)?),
            Self::Min(number) => Modifier::Min(convert(number)?),
            Self::Max(number) => Modifier::Max(convert(number)?),
            Self::Pick(pick, number) => Modifier::Pick(*pick, convert(number)?),
        })
    }
}

/// In how many ways so many dice can show so many faces, if their order does not count.
pub fn multisets(dice: f64, faces: f64) -> f64 {
    let (few, many) = (dice.min(faces - 1.0), dice.max(faces - 1.0));
    // By then it is past what a double holds.
    (1..=few.min(2000.0) as u64).map(|at| (many + at as f64) / at as f64).product()
}
