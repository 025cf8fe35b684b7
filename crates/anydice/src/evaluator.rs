//! The state of a run, and its expressions.

use std::rc::Rc;

use oddsmith_core::{Code, Diagnostic, Distribution, Reservation, Result, Span};
use oddsmith_engine::Work;
use rustc_hash::FxHashMap;

use crate::memo::Memo;
use crate::remarks::Remarks;
use crate::rolls::Glimpse;
use crate::tree::{Builtin, Expr, ExprKind, Function, Part, Program, Slot};
use crate::value::Value;
use crate::variables::Variables;

/// Why an evaluation does not go on.
pub enum Stop {
    Fault(Diagnostic),
    /// The [`Glimpse`] at this position was too coarse. It has been refined, and its call must start again.
    LookCloser(usize),
}

impl From<Diagnostic> for Stop {
    fn from(fault: Diagnostic) -> Self {
        Stop::Fault(fault)
    }
}

pub type Flow<T> = std::result::Result<T, Stop>;

/// Which of the faster ways are taken. The tests hold them to the plain way.
#[derive(Clone, Copy)]
pub struct Shortcuts {
    /// The steps that a call must take to be remembered.
    pub remembered_from: u64,
    /// The runs that a call must have for its pools to be glimpsed.
    pub glimpsed_from: f64,
    /// Whether built-in functions and `@` work on a pool as a whole, and not roll by roll.
    pub has_formulas: bool,
}

impl Shortcuts {
    pub const USUAL: Self = Self { remembered_from: 60, glimpsed_from: 500.0, has_formulas: true };
}

pub struct Evaluator<'a> {
    pub program: &'a Program,
    pub work: &'a Work,
    pub shortcuts: Shortcuts,
    pub variables: Variables,
    /// By shape.
    pub functions: Vec<Option<Rc<Function>>>,
    pub builtins: Vec<Option<Builtin>>,
    pub memo: Memo,
    /// The pools that open calls have not rolled in full.
    pub glimpses: Vec<Glimpse>,
    /// What `n d f` has given, so that the same dice are one value with one total.
    pub dice: FxHashMap<(i64, Value), Value>,
    pub function_depth: usize,
    pub explode_depth: u64,
    pub lowest_first: bool,
    /// The most calls that have been open or tried at once, within the innermost one.
    pub deepest: usize,
    /// How deeply the bodies of the open calls are nested in all.
    pub nesting: usize,
    pub steps: u64,
    next_check: u64,
    pub outputs: Vec<(String, Distribution)>,
    pub remarks: Remarks,
    pub memory: Reservation,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        program: &'a Program,
        builtins: Vec<Option<Builtin>>,
        shortcuts: Shortcuts,
        work: &'a Work,
    ) -> Self {
        Self {
            program,
            work,
            shortcuts,
            variables: Variables::new(program.variables.len()),
            functions: vec![None; program.shapes.len()],
            builtins,
            memo: Memo::new(program.shapes.len(), &work.budget),
            glimpses: Vec::new(),
            dice: FxHashMap::default(),
            function_depth: 10,
            explode_depth: 2,
            lowest_first: false,
            deepest: 0,
            nesting: 0,
            steps: 0,
            next_check: 0,
            outputs: Vec::new(),
            remarks: Remarks::default(),
            memory: work.budget.reserve("the outputs"),
        }
    }

    #[inline]
    pub fn step(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if self.steps > self.next_check {
            self.next_check = self.steps + (1 << 14);
            self.work.budget.progress("steps taken", self.steps)?;
        }
        Ok(())
    }

    /// Most expressions are numbers and variables, which then cost no call.
    #[inline(always)]
    pub fn value(&mut self, written: &Expr) -> Flow<Value> {
        match written.kind {
            ExprKind::Number(number) => Ok(Value::Number(number)),
            ExprKind::Variable(slot) => self.read(slot, written.span),
            _ => self.compound(written),
        }
    }

    fn compound(&mut self, written: &Expr) -> Flow<Value> {
        if !self.glimpses.is_empty()
            && let Some(answer) = self.glimpsed(written)?
        {
            return Ok(Value::Number(answer));
        }
        let span = written.span;
        match &written.kind {
            ExprKind::Chain(first, rest) => {
                let mut left = self.value(first)?;
                for (operator, next) in rest {
                    let (right, span) = (self.value(next)?, first.span.to(next.span));
                    left = self.binary(*operator, left, right, span).map_err(|fault| fault.at(span))?;
                }
                Ok(left)
            }
            ExprKind::Items(items) => Ok(Value::Sequence(items.clone())),
            ExprKind::Sequence(parts) => self.sequence(parts),
            ExprKind::Prefix(prefix, operand) => {
                let operand = self.value(operand)?;
                Ok(self.prefix(*prefix, operand, span).map_err(|fault| fault.at(span))?)
            }
            ExprKind::Call(shape, arguments) => {
                let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Flow<_>>()?;
                self.call(*shape, arguments, span).map_err(|stop| match stop {
                    Stop::Fault(fault) => Stop::Fault(fault.at(span)),
                    other => other,
                })
            }
            ExprKind::Number(_) | ExprKind::Variable(_) => unreachable!("`value` takes these itself"),
        }
    }

    #[inline(always)]
    pub fn read(&mut self, slot: Slot, span: Span) -> Flow<Value> {
        match self.variables.get(slot) {
            Some(value) => Ok(value.clone()),
            None => Err(self.unknown(slot, span)),
        }
    }

    /// A parameter that is only glimpsed has no value either.
    #[cold]
    fn unknown(&mut self, slot: Slot, span: Span) -> Stop {
        if let Some(at) = self.glimpse_of(slot) {
            self.glimpses[at].look_at_all();
            return Stop::LookCloser(at);
        }
        self.unknown_variable(&self.program.variables[slot]).at(span).into()
    }

    pub fn unknown_variable(&self, name: &str) -> Diagnostic {
        let known = self
            .program
            .variables
            .iter()
            .enumerate()
            .filter(|(slot, _)| self.variables.peek(*slot).is_some());
        let error = Diagnostic::error(format!("unknown variable `{name}`"))
            .coded(Code::UnknownName)
            .suggest(name, known.map(|(_, name)| name.as_str()));
        if error.hints.is_empty() {
            error.hint(format!("assign it before this use, as in `{name}: 3`"))
        } else {
            error
        }
    }

    fn sequence(&mut self, parts: &[Part]) -> Flow<Value> {
        let mut items = Vec::with_capacity(parts.len());
        for Part { first, last, times } in parts {
            let start = items.len();
            match last {
                Some(last) => {
                    let (low, high) =
                        (self.bound(first, "the start of a range")?, self.bound(last, "the end of a range")?);
                    self.room_for(start as f64 + high as f64 - low as f64, last.span)?;
                    items.extend(low..=high);
                }
                None => match self.value(first)? {
                    Value::Number(number) => items.push(number),
                    Value::Sequence(inner) => {
                        self.room_for((start + inner.len()) as f64, first.span)?;
                        items.extend_from_slice(&inner);
                    }
                    dice => {
                        let die = dice.total(self.work)?;
                        self.room_for((start + die.faces.len()) as f64, first.span)?;
                        items.extend(die.faces.iter().map(|(face, _)| *face));
                    }
                },
            }
            if let Some(written) = times {
                let (times, part) =
                    (self.bound(written, "a number of repeats")?.max(0), items.split_off(start));
                self.room_for(start as f64 + times as f64 * part.len() as f64, written.span)?;
                items.extend(part.iter().cycle().take(part.len() * times as usize));
            }
        }
        self.step(items.len() / 8)?;
        Ok(items.into())
    }

    fn room_for(&self, items: f64, span: Span) -> Result<()> {
        // Every variable of every open call may hold as much again.
        let copies = 2 + self.program.variables.len() * (1 + self.variables.depth);
        if items < 1000.0 {
            return Ok(());
        }
        self.work.budget.foresee("this sequence", 8.0 * items * copies as f64).map_err(|fault| fault.at(span))
    }

    /// A number, or the sum of a sequence.
    pub fn bound(&mut self, written: &Expr, what: &str) -> Flow<i64> {
        let number = self.value(written)?.number().map_err(|fault| fault.at(written.span))?;
        number.ok_or_else(|| not_a_number(what, true, written.span).into())
    }
}

pub fn not_a_number(what: &str, is_dice: bool, span: Span) -> Diagnostic {
    let (found, hint) = match is_dice {
        true => {
            ("dice", "to use each roll of dice as a number, pass them to a function whose parameter has `:n`")
        }
        false => ("a sequence", "add up a sequence with `+ 0`, or take an item with `1@`"),
    };
    Diagnostic::error(format!("{what} must be a number, not {found}")).at(span).hint(hint)
}
