//! Every error that shows without running the program, so that the interpreters can trust the tree.
//! An operation on a value of the wrong kind is not among them: that is a fault of the run that meets it.

mod calls;
mod constants;
mod decisions;
pub mod dice;
mod expressions;
mod functions;
mod graph;
pub mod influence;
mod kinds;
pub mod mismatches;
mod names;
mod statements;
mod survey;

use oddsmith_core::{Diagnostic, Result};

use self::functions::Functions;
use self::names::Scope;
use crate::grammar::tree::{Block, Group};
use crate::grammar::walk::Node;

/// What checking a sound program finds.
pub struct Checked {
    /// The top-level statements that declare a param, or a `let` that a function or a param depends on.
    /// Each comes after all that it depends on.
    pub constants: Vec<usize>,
    pub groups: Vec<Group>,
}

/// A library is a file that is imported. It needs no output, and all its constants are listed.
pub fn check(program: &Block, is_library: bool) -> Result<Checked> {
    let functions = Functions::new(program)?;
    let mut checker = Checker { functions: &functions, scope: Scope::new(program)?, place: Place::TOP };
    for (index, statement) in program.statements.iter().enumerate() {
        checker.scope.enter(index);
        checker.top_statement(statement)?;
    }
    let constants = constants::order(program, &functions, &checker.scope, is_library)?;
    if !is_library
        && !decisions::check(program, &functions)?
        && !program.statements.iter().any(|statement| Node::Statement(statement).has_output())
    {
        let last = program.statements.last().map_or(program.span, |statement| statement.span);
        return Err(Diagnostic::error("the program has no output")
            .at(last)
            .hint("end it with the value to report, such as `2d6`, or write `output x`"));
    }
    Ok(Checked { constants, groups: functions.groups.clone() })
}

/// One pass over the tree, in written order.
struct Checker<'a> {
    functions: &'a Functions<'a>,
    scope: Scope<'a>,
    place: Place,
}

/// What surrounds the node being checked, which decides what may stand there.
#[derive(Clone, Copy)]
struct Place {
    innermost: Option<Loop>,
    in_function: bool,
    in_forever: bool,
    /// The part of a statement that no jump may leave, if that is nearer than the function's start.
    sealed: Option<&'static str>,
    may_output: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Loop {
    Plain,
    Forever,
}

impl Place {
    const TOP: Self =
        Self { innermost: None, in_function: false, in_forever: false, sealed: None, may_output: true };

    fn sealed(self, part: &'static str) -> Self {
        Self { innermost: None, sealed: Some(part), may_output: false, ..self }
    }
}

impl Checker<'_> {
    /// Checks something in another place, and forgets the names that it declares.
    fn within(&mut self, place: Place, check: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = std::mem::replace(&mut self.place, place);
        let mark = self.scope.mark();
        check(self)?;
        self.scope.forget(mark);
        self.place = outer;
        Ok(())
    }
}
