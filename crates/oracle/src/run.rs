//! One run of a program: its variables, its steps, and how it ends.

use std::collections::BTreeMap;

use oddsmith_core::{Budget, Diagnostic, Result, Span, Value};

use crate::replay::Replay;
use oddsmith_syntax::Program;
use oddsmith_syntax::tree::{Block, Function, Name, StatementKind};

/// What is the same in every run.
pub struct Rules<'a> {
    tree: &'a Block,
    pub functions: BTreeMap<&'a str, &'a Function>,
    /// The params, and the `let`s that functions see, even when called before those are reached.
    constants: BTreeMap<&'a str, Value>,
}

impl<'a> Rules<'a> {
    pub fn new(program: &'a Program, cap: u64, budget: &Budget) -> Result<Self> {
        let tree = &program.tree;
        let functions = tree.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Function(function) => Some((function.name.text.as_str(), function)),
            _ => None,
        });
        let mut rules = Self { tree, functions: functions.collect(), constants: BTreeMap::new() };
        for statement in program.constants.iter().map(|&index| &tree.statements[index]) {
            let mut run = Run::new(&rules, budget);
            run.cap = cap;
            let done = match &statement.kind {
                StatementKind::Param { name, value } => {
                    run.value(value).map(|value| run.declare(name, value))
                }
                _ => run.statement(statement).map(drop),
            };
            match done {
                Ok(()) => {}
                Err(Stop::Fault(fault)) => return Err(fault),
                Err(_) => {
                    let message = format!("this constant was stopped after {cap} steps, and may never end");
                    return Err(Diagnostic::limit(message).at(statement.span));
                }
            }
            let is_param = matches!(statement.kind, StatementKind::Param { .. });
            for (name, value) in run.variables {
                // One item of `let [a, b]` may shadow a param while a function reads the other.
                if is_param || !rules.constants.contains_key(name) {
                    rules.constants.insert(name, value);
                }
            }
        }
        Ok(rules)
    }

    pub fn constant(&self, name: &Name) -> Result<Value> {
        let value = self.constants.get(name.text.as_str()).cloned();
        value.ok_or_else(|| Diagnostic::error(format!("`{}` has no value here", name.text)).at(name.span))
    }

    pub fn params(&self) -> Vec<(String, Value)> {
        let params = self.tree.statements.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Param { name, .. } => Some((name.text.clone(), self.constant(name).ok()?)),
            _ => None,
        });
        params.collect()
    }
}

/// Why a run does not go on to the next statement.
pub enum Stop {
    Break,
    Continue,
    Return(Option<Value>),
    /// By the `observe` that is written here.
    Dropped(Span),
    /// It took too long.
    Capped,
    Fault(Diagnostic),
}

impl From<Diagnostic> for Stop {
    fn from(fault: Diagnostic) -> Self {
        Stop::Fault(fault)
    }
}

pub type Flow<T> = std::result::Result<T, Stop>;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Finished,
    Dropped(Span),
    Stopped,
}

/// An output that a run reached.
pub struct Report {
    pub span: Span,
    pub name: String,
    /// `None` when its `given` did not hold.
    pub value: Option<Value>,
}

pub struct Run<'r, 'a> {
    pub rules: &'r Rules<'a>,
    pub chance: Replay,
    pub budget: &'r Budget,
    /// Innermost last.
    pub variables: Vec<(&'a str, Value)>,
    /// Where the variables of the present call start.
    pub frame: usize,
    pub reports: Vec<Report>,
    /// The outermost loop without a bound that is being played. Only work in such a loop counts as steps,
    /// because all other work is sure to end.
    pub unbounded: Option<Span>,
    pub steps: u64,
    pub cap: u64,
    /// How many expressions are being worked out, one within another.
    pub depth: usize,
}

impl<'r, 'a> Run<'r, 'a> {
    pub fn new(rules: &'r Rules<'a>, budget: &'r Budget) -> Self {
        Self {
            rules,
            chance: Replay::default(),
            budget,
            variables: Vec::new(),
            frame: 0,
            reports: Vec::new(),
            unbounded: None,
            steps: 0,
            cap: 0,
            depth: 0,
        }
    }

    /// Plays the program from its start, for at most `cap` steps, and leaves its outputs in `reports`.
    pub fn play(&mut self, cap: u64) -> Result<Ending> {
        self.variables.clear();
        self.reports.clear();
        (self.frame, self.unbounded, self.steps, self.cap) = (0, None, 0, cap);
        match self.block(self.rules.tree) {
            Err(Stop::Fault(fault)) => Err(fault),
            Err(Stop::Dropped(span)) => Ok(Ending::Dropped(span)),
            Err(Stop::Capped) => Ok(Ending::Stopped),
            _ => Ok(Ending::Finished),
        }
    }

    pub fn step(&mut self, steps: usize) -> Flow<()> {
        self.budget.check()?;
        if self.unbounded.is_some() {
            self.steps += steps as u64;
            if self.steps > self.cap {
                return Err(Stop::Capped);
            }
        }
        Ok(())
    }

    /// Accounts for the work and memory of a value that was just built.
    pub fn built(&mut self, value: Value) -> Flow<Value> {
        match &value {
            Value::List(items) | Value::Record(oddsmith_core::Record { values: items, .. }) => {
                self.budget.foresee("this list", value.bytes() as f64)?;
                self.step(items.len() / 4)?;
            }
            Value::Number(number) if number.to_i64().is_none() => self.step(4 + number.bits() / 512)?,
            _ => {}
        }
        Ok(value)
    }

    pub fn declare(&mut self, name: &'a Name, value: Value) {
        self.variables.push((&name.text, value));
    }

    pub fn variable(&mut self, name: &str) -> Option<&mut Value> {
        self.variables[self.frame..].iter_mut().rev().find(|(own, ..)| *own == name).map(|(_, value)| value)
    }

    pub fn store(&mut self, name: &str, new: Value) {
        if let Some(value) = self.variable(name) {
            *value = new;
        }
    }

    pub fn read(&mut self, name: &Name) -> Result<Value> {
        match self.variable(&name.text) {
            Some(value) => Ok(value.clone()),
            None => self.rules.constant(name),
        }
    }

    /// Does something, and then forgets the names that it declared.
    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let mark = self.variables.len();
        let result = inner(self);
        self.variables.truncate(mark);
        result
    }
}
