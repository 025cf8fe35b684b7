//! Calls: the function exists, and takes that many arguments.

use oddsmith_core::{Diagnostic, Result, Span};

use super::Checker;
use crate::builtins::{BUILTINS, builtin, instead_of, is_figure};
use crate::grammar::tree::{Expr, ExprKind, Name};
use crate::grammar::walk::Node;

impl<'a> Checker<'a> {
    pub fn call(&mut self, name: &Name, arguments: &'a [Expr], span: Span) -> Result<()> {
        self.arity(name, arguments.len(), span)?;
        if let ("pool", [count, item], None) = (name.text.as_str(), arguments, self.functions.get("pool")) {
            self.value(count)?;
            self.within(self.place.sealed("`pool`"), |checker| checker.value(item))?;
            return self.pooled(item);
        }
        if is_figure(&name.text) && self.functions.get(&name.text).is_none() {
            self.figure(name, &arguments[0])?;
            return arguments[1..].iter().try_for_each(|argument| self.value(argument));
        }
        arguments.iter().try_for_each(|argument| self.value(argument))
    }

    fn figure(&mut self, name: &Name, roll: &'a Expr) -> Result<()> {
        self.within(self.place.sealed("a figure"), |checker| checker.value(roll))?;
        let effects = self.functions.effects(Node::Expr(roll));
        if let Some(span) = effects.choose {
            return Err(Diagnostic::error(format!("a choice cannot be made inside `{}`", name.text))
                .at(span)
                .hint("make the choice first, with `let`"));
        }
        let mut has_names = false;
        roll.walk(&mut |node| has_names |= matches!(node, Node::Expr(Expr { kind: ExprKind::Name(_), .. })));
        if has_names && self.rolls_nothing(roll) {
            return Err(Diagnostic::error(format!("nothing is rolled inside this `{}`", name.text))
                .at(roll.span)
                .note("a die is rolled where it is written, and a name holds the result")
                .hint("write the dice in the call, as in `prob(d20 >= dc)`, or name them with `fn roll() { d20 }`")
                .hint("for the odds of a value that is rolled already, write `output x`; to average a list, `sum(xs) / len(xs)`"));
        }
        Ok(())
    }

    fn pooled(&self, item: &Expr) -> Result<()> {
        if !self.rolls_nothing(item) {
            return Ok(());
        }
        Err(Diagnostic::error("every item of this pool would be the same")
            .at(item.span)
            .label("this rolls nothing")
            .note("a die is rolled where it is written, and a name holds the result")
            .hint("for separate rolls, write the dice in the call, as in `pool(5, d6)`")
            .hint("for copies of one value, write `repeated(x, 5)`"))
    }

    /// A function without arguments stands for a die, even where it is written or set to be a flat number.
    fn rolls_nothing(&self, value: &Expr) -> bool {
        let mut names_a_die = false;
        value.walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Call(name, arguments), .. }) = node {
                names_a_die |= arguments.is_empty() && self.functions.get(&name.text).is_some();
            }
        });
        !names_a_die && self.functions.effects(Node::Expr(value)).uncertainty().is_none()
    }

    fn arity(&self, name: &Name, given: usize, span: Span) -> Result<()> {
        let text = name.text.as_str();
        let (arity, usage) = match (self.functions.get(text), builtin(text)) {
            (Some(known), _) if known.function.parameters.len() == given => return Ok(()),
            (Some(known), _) => {
                let names: Vec<_> = known.function.parameters.iter().map(|name| name.text.as_str()).collect();
                (names.len()..=names.len(), format!("{text}({})", names.join(", ")))
            }
            (None, Some(builtin)) if builtin.arity().contains(&given) => return Ok(()),
            (None, Some(builtin)) => (builtin.arity(), builtin.usage()),
            (None, None) => return Err(self.unknown_function(name)),
        };
        let wanted = match arity.into_inner() {
            (0, _) => "no arguments".into(),
            (1, 1) => "1 argument".into(),
            (1, usize::MAX) => "at least 1 argument".into(),
            (least, most) if least < most => format!("{least} or {most} arguments"),
            (least, _) => format!("{least} arguments"),
        };
        let usage = match builtin(text).filter(|_| text == "count" && self.functions.get(text).is_none()) {
            Some(_) => format!("{usage}`, or count by a test with `len([x for x in xs if x > 3])"),
            None => usage,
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
