//! What names stand for while a routine is lowered.

use std::collections::HashMap;

use oddsmith_core::Value;

use crate::code::{Operand, Reg, Roll};

#[derive(Clone, Debug)]
pub enum Meaning {
    Fixed(Operand),
    /// A `var`, with its value if that is known here, and the depth of doubt that it was declared at.
    Variable {
        reg: Reg,
        known: Option<Value>,
        doubt: usize,
    },
    /// A pool that is used just once, and rolled there.
    Pool(Roll),
}

#[derive(Clone, Default)]
pub struct Scope<'a> {
    /// Each name's meanings, innermost last.
    meanings: HashMap<&'a str, Vec<Meaning>>,
    declared: Vec<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn declare(&mut self, name: &'a str, meaning: Meaning) {
        self.meanings.entry(name).or_default().push(meaning);
        self.declared.push(name);
    }

    pub fn get(&self, name: &str) -> Option<&Meaning> {
        self.meanings.get(name)?.last()
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Meaning> {
        self.meanings.get_mut(name)?.last_mut()
    }

    pub fn mark(&self) -> usize {
        self.declared.len()
    }

    /// Forgets the names declared since `mark`.
    pub fn leave(&mut self, mark: usize) {
        for name in self.declared.drain(mark..) {
            self.meanings.get_mut(name).map(Vec::pop);
        }
    }

    /// Stops knowing the value of the variable `name`.
    pub fn forget(&mut self, name: &str) {
        if let Some(Meaning::Variable { known, .. }) = self.get_mut(name) {
            *known = None;
        }
    }

    pub fn forget_all(&mut self) {
        for meaning in self.meanings.values_mut().flatten() {
            if let Meaning::Variable { known, .. } = meaning {
                *known = None;
            }
        }
    }

    /// Whether an assignment could change `reg`.
    pub fn is_variable(&self, reg: Reg, name: Option<&str>) -> bool {
        let meanings = name.and_then(|name| self.meanings.get(name)).into_iter().flatten();
        meanings
            .into_iter()
            .any(|meaning| matches!(meaning, Meaning::Variable { reg: own, .. } if *own == reg))
    }
}
