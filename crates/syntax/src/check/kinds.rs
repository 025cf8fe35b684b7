//! What the text alone tells of a value: the kinds that it may have, and which texts it may be.

use std::collections::BTreeSet;
use std::sync::Arc;

/// A set of the constants below.
pub type Bits = u32;

pub const BOOLEAN: Bits = 1;
/// The total of numbered dice, as in `d100`.
pub const ROLL: Bits = 1 << 1;
pub const WHOLE: Bits = 1 << 2;
/// A number that is written with `%`.
pub const PERCENT: Bits = 1 << 3;
/// Another written number between 0 and 1.
pub const SHARE: Bits = 1 << 4;
pub const FRACTION: Bits = 1 << 5;
/// One of [`Kinds::texts`].
pub const TEXT: Bits = 1 << 6;
pub const ANY_TEXT: Bits = 1 << 7;
pub const LIST: Bits = 1 << 8;
pub const RANGE: Bits = 1 << 9;
/// A list from the highest, as a pool is.
pub const FALLING: Bits = 1 << 10;
/// A written list that does not fall.
pub const UNSORTED: Bits = 1 << 11;
pub const RECORD: Bits = 1 << 12;
/// Anything at all, with any items.
const UNKNOWN: Bits = 1 << 13;

pub const WHOLES: Bits = BOOLEAN | ROLL | WHOLE;
pub const NUMBERS: Bits = WHOLES | PERCENT | SHARE | FRACTION;
pub const TEXTS: Bits = TEXT | ANY_TEXT;
pub const LISTS: Bits = LIST | RANGE | FALLING | UNSORTED;
const KINDS: Bits = NUMBERS | TEXTS | LISTS | RECORD | UNKNOWN;

/// It may differ from run to run.
pub const OUTCOME: Bits = 1 << 14;
/// It comes from a param, which can be set to anything.
pub const SETTABLE: Bits = 1 << 15;
/// It comes from the argument of a function, which may be written for other callers too.
pub const ARGUMENT: Bits = 1 << 16;

/// With no kinds at all, the value is never computed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kinds {
    bits: Bits,
    pub texts: BTreeSet<Arc<str>>,
    items: Option<Box<Kinds>>,
}

impl Kinds {
    pub fn of(bits: Bits) -> Self {
        Self { bits, ..Self::default() }
    }

    pub fn unknown() -> Self {
        Self::of(KINDS)
    }

    pub fn text(text: &Arc<str>) -> Self {
        Self { texts: BTreeSet::from([text.clone()]), ..Self::of(TEXT) }
    }

    /// Deep lists are not looked into, so that `x = [x]` settles.
    pub fn list(bits: Bits, item: Self) -> Self {
        const DEEPEST: usize = 4;
        let depth = std::iter::successors(Some(&item), |outer| outer.items.as_deref()).count();
        let bits = bits | item.origin();
        Self { items: Some(Box::new(if depth > DEEPEST { Self::unknown() } else { item })), ..Self::of(bits) }
    }

    /// Whether it may have one of these kinds or origins.
    pub fn has(&self, bits: Bits) -> bool {
        self.bits & bits != 0
    }

    /// Whether it is computed, and has no other kinds than these.
    pub fn is(&self, kinds: Bits) -> bool {
        self.has(KINDS) && !self.has(KINDS & !kinds)
    }

    pub fn origin(&self) -> Bits {
        self.bits & !KINDS
    }

    pub fn with(mut self, bits: Bits) -> Self {
        self.bits |= bits;
        self
    }

    pub fn item(&self) -> Self {
        let item = if self.has(UNKNOWN) {
            Self::unknown()
        } else {
            self.items.as_deref().cloned().unwrap_or_default()
        };
        item.with(self.origin())
    }

    /// What holds of a value that fits either.
    pub fn or(mut self, other: Self) -> Self {
        const MOST_TEXTS: usize = 100;
        self.bits |= other.bits;
        self.texts.extend(other.texts);
        if self.texts.len() > MOST_TEXTS || self.has(ANY_TEXT) {
            self.texts.clear();
            self.bits |= ANY_TEXT;
        }
        self.items = match (self.items, other.items) {
            (Some(own), Some(other)) => Some(Box::new(own.or(*other))),
            (own, other) => own.or(other),
        };
        self
    }

    /// A sum of numbers of these kinds, or their least or greatest.
    pub fn summed(&self) -> Self {
        let kinds = match self {
            _ if !self.has(NUMBERS) => 0,
            _ if !self.has(NUMBERS & !WHOLES) => WHOLE,
            _ if !self.has(NUMBERS & !PERCENT) => PERCENT,
            _ => FRACTION,
        };
        Self::of(kinds | self.origin())
    }

    /// Whether no value of these kinds can equal one of the others.
    pub fn differs(&self, other: &Self) -> bool {
        if self.is(LISTS) && other.is(LISTS) {
            return self.item().differs(&other.item());
        }
        let is_shared = |family: &Bits| self.has(*family) && other.has(*family);
        self.has(KINDS) && other.has(KINDS) && ![NUMBERS, TEXTS, LISTS, RECORD].iter().any(is_shared)
    }

    /// "a list of numbers", and so on.
    pub fn describe(&self) -> &'static str {
        match self {
            _ if self.is(BOOLEAN) => "true or false",
            _ if self.is(NUMBERS) => "a number",
            _ if self.is(TEXTS) => "text",
            _ if self.is(RECORD) => "a record",
            _ if !self.is(LISTS) => "a value of another kind",
            _ if self.item().is(NUMBERS) => "a list of numbers",
            _ if self.item().is(TEXTS) => "a list of texts",
            _ if self.item().is(LISTS) => "a list of lists",
            _ => "a list",
        }
    }
}
