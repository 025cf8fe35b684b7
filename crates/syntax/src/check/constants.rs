//! The top-level names that params and functions use, which must be the same in every run.

use oddsmith_core::{Diagnostic, Result, Span};

use super::functions::{Functions, declared_name};
use super::graph;
use super::names::{Read, Role, Scope};
use crate::grammar::tree::{Block, Group, StatementKind};
use crate::grammar::walk::Node;

/// The params, and the `let`s that functions depend on, each after those it needs. A library has every constant there.
pub fn order(program: &Block, functions: &Functions, scope: &Scope, is_library: bool) -> Result<Vec<usize>> {
    let statements = &program.statements;
    let name = |index: usize| declared_name(&statements[index]);
    let is_function = |index: usize| matches!(statements[index].kind, StatementKind::Function(_));
    let is_param = |index: usize| matches!(statements[index].kind, StatementKind::Param { .. });
    let uses = statements.iter().zip(&scope.reads).map(|(statement, reads)| {
        // A `var` is refused below, and with a better message than a circle through it would get.
        let reads = reads.iter().filter(|read| read.role != Role::Var);
        reads.map(|read| (read.statement, read.name.span)).chain(functions.calls(statement)).collect()
    });
    let mut uses: Vec<Vec<(usize, Span)>> = uses.collect();
    // Functions that call each other are no circle: the first stands for all that they use.
    for Group { members, .. } in &functions.groups {
        let through_first = vec![(members[0], statements[members[0]].span)];
        let all =
            members.iter().flat_map(|&member| std::mem::replace(&mut uses[member], through_first.clone()));
        uses[members[0]] = all.filter(|(used, _)| members.binary_search(used).is_err()).collect();
    }
    let is_offered =
        |index: usize| matches!(statements[index].kind, StatementKind::Let { mutable: false, .. });
    let roots = (0..statements.len())
        .filter(|&index| is_function(index) || is_param(index) || (is_library && is_offered(index)));
    let mut order = graph::in_order(&uses, roots).map_err(|cycle| {
        let value = cycle.members.iter().copied().find(|&member| !is_function(member)).map_or("", name);
        Diagnostic::error(format!("the value of `{value}` depends on itself"))
            .at(cycle.span)
            .label("this closes the circle")
            .note(format!("the uses go {}", cycle.describe(name)))
            .hint("pass the value to the function as an argument")
    })?;

    // For each `let`, why it is no constant.
    let mut flaws: Vec<Option<String>> = vec![None; statements.len()];
    for &index in &order {
        let flaw = |read: &Read| match &read.name.text {
            name if scope.is_declared_twice(name) => Some(format!("`{name}` is declared twice at top level")),
            name if read.role == Role::Var => Some(format!("`{name}` is a `var`")),
            _ => flaws[read.statement].clone(),
        };
        let flawed = scope.reads[index].iter().find_map(|read| Some((read.name, flaw(read)?)));
        let uncertain = functions.effects(Node::Statement(&statements[index])).uncertainty();
        if is_function(index) {
            if let Some((seen, flaw)) = flawed {
                return Err(Diagnostic::error(format!(
                    "the function `{}` cannot see `{}`",
                    name(index),
                    seen.text
                ))
                .at(seen.span)
                .label(flaw)
                .note("a function sees its arguments, params, and top-level `let`s that roll nothing")
                .hint(format!("pass `{}` to it as an argument", seen.text)));
            }
        } else if is_param(index) {
            if let Some((span, what)) = uncertain {
                return Err(Diagnostic::error(format!("the param `{}` must be a constant", name(index)))
                    .at(span)
                    .label(format!("this {what}"))
                    .hint(format!("for dice that can be set, write `fn {}() {{ 2d6 }}`", name(index))));
            }
            if let Some(read) = scope.reads[index].iter().find(|read| read.role != Role::Param) {
                return Err(Diagnostic::error(format!("a param cannot use `{}`", read.name.text))
                    .at(read.name.span)
                    .label("this is no param")
                    .hint(format!("make `{}` a param too, or `{}` a `let`", read.name.text, name(index))));
            }
            if let Some((seen, flaw)) = flawed {
                return Err(Diagnostic::error(flaw).at(seen.span).hint("give one of them another name"));
            }
        } else {
            let own = uncertain.map(|(_, what)| format!("`{}` {what}", name(index)));
            flaws[index] = own.or(flawed.map(|(_, flaw)| flaw));
        }
    }
    order.retain(|&index| !is_function(index) && flaws[index].is_none());
    Ok(order)
}
