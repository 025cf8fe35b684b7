//! Calls: the function exists, and takes that many arguments.

use oddsmith_core::{Diagnostic, Result, Span};

use super::Checker;
use crate::builtins::{BUILTINS, builtin, instead_of};
use crate::syntax::tree::{Expr, Name};
use crate::syntax::walk::Node;

impl<'a> Checker<'a> {
    pub fn call(&mut self, name: &Name, arguments: &'a [Expr], span: Span) -> Result<()> {
        self.arity(name, arguments.len(), span)?;
        if let ("pool", [count, item], None) = (name.text.as_str(), arguments, self.functions.get("pool")) {
            self.value(count)?;
            self.within(self.place.sealed("`pool`"), |checker| checker.value(item))?;
            self.warn_if_fixed(item);
            return Ok(());
        }
        arguments.iter().try_for_each(|argument| self.value(argument))
    }

    fn warn_if_fixed(&mut self, item: &Expr) {
        if self.functions.effects(Node::Expr(item)).uncertainty().is_none() {
            self.warnings.push(
                Diagnostic::warning("every item of this pool is the same")
                    .at(item.span)
                    .label("this rolls nothing")
                    .note("a die is rolled where it is written, and a name holds the result")
                    .hint(
                        "write the dice in the call, as in `pool(5, d6)`; for copies, write `repeated(x, 5)`",
                    ),
            );
        }
    }

    fn arity(&self, name: &Name, given: usize, span: Span) -> Result<()> {
        let text = name.text.as_str();
        let (least, open, usage) = match (self.functions.get(text), builtin(text)) {
            (Some(known), _) if known.function.parameters.len() == given => return Ok(()),
            (Some(known), _) => {
                let names: Vec<_> = known.function.parameters.iter().map(|name| name.text.as_str()).collect();
                (names.len(), false, format!("{text}({})", names.join(", ")))
            }
            (None, Some(builtin)) => match builtin.arity() {
                (least, open) if given == least || (open && given > least) => return Ok(()),
                (least, open) => (least, open, builtin.usage()),
            },
            (None, None) => return Err(self.unknown_function(name)),
        };
        let wanted = match least {
            0 => "no arguments".into(),
            1 => format!("{}1 argument", if open { "at least " } else { "" }),
            _ => format!("{least} arguments"),
        };
        Err(Diagnostic::error(format!("`{text}` takes {wanted}"))
            .at(span)
            .label(format!("this call has {given}"))
            .hint(format!("call it as in `{usage}`")))
    }

    fn unknown_function(&self, name: &Name) -> Diagnostic {
        let text = name.text.as_str();
        let error = Diagnostic::error(format!("unknown function `{text}`"))
            .coded(oddsmith_core::Code::UnknownName)
            .at(name.span)
            .label("not declared");
        if self.scope.knows(text) {
            return error
                .label("this is a value, not a function")
                .hint(format!("to take an item, write `{text}[i]`; to multiply, `{text} * (…)`"));
        }
        match instead_of(text) {
            Some(hint) => error.hint(hint),
            None => {
                error.suggest(text, self.functions.names().chain(BUILTINS.iter().map(|builtin| builtin.name)))
            }
        }
    }
}
