//! Calls of functions that call themselves. Each is solved once, and only a few are on the stack at a time: a deeper one
//! is noted, solved first, and then found by those that had to give up for it.

use std::rc::Rc;

use oddsmith_core::{Count, Diagnostic, Result, Severity};
use oddsmith_engine::dice::{Depth, Odds};

use super::World;
use super::world::RollKey;
use oddsmith_ir::code::RollKind;

const DEEPEST: usize = 20_000;

impl World<'_> {
    pub(super) fn recur(&mut self, key: RollKey) -> Result<Rc<Odds>> {
        self.work.budget.check()?;
        self.calls.fault.clone().map_or(Ok(()), Err)?;
        if self.calls.open.contains(&key) {
            return Err(self.endless(&key, "comes back to itself", Severity::Error));
        }
        if self.calls.open.len() >= DEEPEST {
            return Err(self.endless(&key, "is more than 20,000 calls deep", Severity::Limit));
        }
        self.calls.open.insert(key);
        match self.calls.nested {
            0 => loop {
                match self.solve_last() {
                    Ok(odds) if self.calls.open.is_empty() => return Ok(odds),
                    Err(fault) if !std::mem::take(&mut self.calls.is_unwinding) => {
                        self.calls.open.clear();
                        return Err(fault);
                    }
                    _ => {}
                }
            },
            nested if nested == self.work.budget.tuning().nested_calls => {
                self.work.budget.count(Count::PostponedCalls, 1);
                self.calls.is_unwinding = true;
                Err(Diagnostic::new(Severity::Interrupted, "a deeper call comes first"))
            }
            _ => self.solve_last(),
        }
    }

    fn solve_last(&mut self) -> Result<Rc<Odds>> {
        let key = self.calls.open[self.calls.open.len() - 1].clone();
        self.calls.nested += 1;
        let odds = self.remember(key, &Depth::full(self.work));
        self.calls.nested -= 1;
        if !self.calls.is_unwinding {
            self.calls.open.pop();
        }
        odds.map_err(|fault| match fault.severity {
            Severity::Error => self.calls.fault.get_or_insert(fault).clone(),
            _ => fault,
        })
    }

    fn endless(&self, (kind, args, _): &RollKey, what: &str, severity: Severity) -> Diagnostic {
        let RollKind::Call(routine) = kind else { return Diagnostic::error("this is no call") };
        let name = self.written(self.inference.routines[*routine].outputs[0].span).unwrap_or_default();
        let args = Vec::from_iter(args.iter().map(oddsmith_core::Value::brief)).join(", ");
        Diagnostic::new(severity, format!("the call `{name}({args})` {what}, so this recursion may never end"))
            .note("endless recursion is solved only where a function ends in its next call, or adds to it")
            .hint("pass on a depth and stop at a limit, or write it as a loop: those are solved even without a bound")
    }
}
