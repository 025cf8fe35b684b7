//! The other rollers whose notation is known.

use std::fmt;

use oddsmith_core::Diagnostic;

/// Another dice roller, whose notation a request can be read in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// The virtual tabletop Roll20.
    Roll20,
    /// Foundry Virtual Tabletop.
    Foundry,
    /// The Discord bot Avrae.
    Avrae,
}

impl Dialect {
    /// Every dialect.
    pub const ALL: &[Self] = &[Self::Roll20, Self::Foundry, Self::Avrae];

    /// Its name in lower case, as hints give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Roll20 => "roll20",
            Self::Foundry => "foundry",
            Self::Avrae => "avrae",
        }
    }

    pub fn offered(self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.offer_set(&format!("to read it as {self} does"), "dialect", self.name())
    }

    /// Each with its name here, and the number of its arguments if that is fixed. JavaScript rounds a half upwards.
    pub fn functions(self) -> &'static [(&'static str, &'static str, Option<usize>)] {
        const ALL: &[(&str, &str, Option<usize>)] = &[
            ("floor", "floor", Some(1)),
            ("ceil", "ceil", Some(1)),
            ("round", "nearest", Some(1)),
            ("abs", "abs", Some(1)),
            ("min", "min", None),
            ("max", "max", None),
            ("clamp", "clamp", Some(3)),
            ("trunc", "trunc", Some(1)),
            ("sign", "sign", Some(1)),
            ("pow", "pow", Some(2)),
            ("sqrt", "sqrt", Some(1)),
            ("exp", "exp", Some(1)),
            ("log", "ln", Some(1)),
        ];
        match self {
            Self::Roll20 => &ALL[..4],
            Self::Foundry => ALL,
            Self::Avrae => &[],
        }
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}
