//! The rules of `choose`, `oppose`, `maximize` and `minimize`.

use oddsmith_core::{Diagnostic, Result};

use super::functions::{Effects, Functions};
use crate::grammar::tree::{Block, StatementKind};
use crate::grammar::walk::Node;

/// Tells whether the program has an objective.
pub fn check(program: &Block, functions: &Functions) -> Result<bool> {
    let (mut all, mut has_objective) = (Effects::default(), false);
    for statement in &program.statements {
        if matches!(statement.kind, StatementKind::Function(_)) {
            continue;
        }
        let effects = functions.effects(Node::Statement(statement));
        let is_objective = matches!(statement.kind, StatementKind::Objective { .. });
        if has_objective && is_objective {
            return Err(Diagnostic::error("a program has only one objective")
                .at(statement.span)
                .label("this is the second")
                .hint("combine them in one expression, or report this one with `output`"));
        }
        if has_objective && let Some(span) = effects.choose {
            return Err(Diagnostic::error("this choice comes after the objective")
                .at(span)
                .hint("move `maximize` or `minimize` after the last `choose`"));
        }
        has_objective |= is_objective;
        all = all.or(effects);
    }
    let Some(choice) = all.choose else { return Ok(has_objective) };
    if !has_objective {
        return Err(Diagnostic::error("`choose` needs an objective")
            .at(choice)
            .label("nothing says which choice is best")
            .hint("after the last choice, add `maximize score` or `minimize turns`")
            .hint("to pick an item at random, write `pick(list)`"));
    }
    if let Some(span) = all.observe {
        return Err(Diagnostic::error("`observe` cannot be used in a program with `choose`")
            .at(span)
            .note("a strategy could win by having its bad runs dropped")
            .hint("to narrow one result, write `output x given condition`"));
    }
    if let Some(span) = all.forever {
        return Err(Diagnostic::error("`repeat forever` cannot be used in a program with `choose`")
            .at(span)
            .hint("play a fixed number of rounds, as in `repeat 100 { … }`"));
    }
    Ok(true)
}
