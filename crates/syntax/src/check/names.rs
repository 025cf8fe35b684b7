//! Which declaration a name means.

use std::collections::{HashMap, HashSet};

use oddsmith_core::{Diagnostic, Result, Span};

use super::functions::Functions;
use crate::builtins::builtin;
use crate::grammar::is_dice_word;
use crate::grammar::tree::{Block, Expr, ExprKind, Name, Operator, StatementKind};
use crate::grammar::walk::Node;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Param,
    Let,
    Var,
    Argument,
    LoopItem,
}

#[derive(Clone, Copy)]
struct Declaration {
    role: Role,
    /// The statement that declares it, if that is at top level.
    top: Option<usize>,
}

/// A use of a top-level name.
pub struct Read<'a> {
    pub name: &'a Name,
    pub statement: usize,
    pub role: Role,
}

pub struct Scope<'a> {
    program: &'a Block,
    /// For each name, the declarations in force, innermost last.
    visible: HashMap<&'a str, Vec<Declaration>>,
    declared: Vec<&'a str>,
    /// All top-level declarations, wherever they stand.
    top: HashMap<&'a str, Vec<Declaration>>,
    /// The top-level statement being checked.
    current: usize,
    /// For each top-level statement, the top-level names that it uses.
    pub reads: Vec<Vec<Read<'a>>>,
}

impl<'a> Scope<'a> {
    pub fn new(program: &'a Block) -> Result<Self> {
        let mut top: HashMap<&str, Vec<Declaration>> = HashMap::new();
        for (index, statement) in program.statements.iter().enumerate() {
            let (names, role) = match &statement.kind {
                StatementKind::Param { name, .. } => (std::slice::from_ref(name), Role::Param),
                StatementKind::Let { binding, mutable, .. } => {
                    (binding.names(), if *mutable { Role::Var } else { Role::Let })
                }
                _ => continue,
            };
            for name in names {
                let earlier = top.entry(&name.text).or_default();
                if role == Role::Param && earlier.iter().any(|earlier| earlier.role == Role::Param) {
                    return Err(Diagnostic::error(format!("there are two params named `{}`", name.text))
                        .at(name.span)
                        .label("this is the second")
                        .hint("remove one, or give it another name"));
                }
                earlier.push(Declaration { role, top: Some(index) });
            }
        }
        let reads = program.statements.iter().map(|_| Vec::new()).collect();
        Ok(Self { program, visible: HashMap::new(), declared: Vec::new(), top, current: 0, reads })
    }

    /// Moves on to a top-level statement.
    pub fn enter(&mut self, index: usize) {
        self.current = index;
    }

    pub fn mark(&self) -> usize {
        self.declared.len()
    }

    /// Ends the declarations made since `mark`.
    pub fn forget(&mut self, mark: usize) {
        for name in self.declared.drain(mark..) {
            self.visible.get_mut(name).and_then(Vec::pop);
        }
    }

    pub fn declare(&mut self, names: &'a [Name], role: Role, at_top: bool) -> Result<()> {
        let mut seen = HashSet::new();
        for name in names {
            if !seen.insert(&name.text) && name.text != "_" {
                return Err(Diagnostic::error(format!("`{}` is declared twice in one list", name.text))
                    .at(name.span)
                    .label("this is the second")
                    .hint("give each its own name, or `_` to those that are not needed"));
            }
            let declaration = Declaration { role, top: at_top.then_some(self.current) };
            self.visible.entry(&name.text).or_default().push(declaration);
            self.declared.push(&name.text);
        }
        Ok(())
    }

    pub fn is_declared_twice(&self, name: &str) -> bool {
        self.top.get(name).is_some_and(|all| all.len() > 1)
    }

    /// What the name is, or `None` if it is unknown here. A function also sees what is declared after it.
    pub fn resolve(&mut self, name: &'a Name, in_function: bool) -> Option<Role> {
        let text = name.text.as_str();
        let found = self.visible.get(text).and_then(|all| all.last());
        let found = *found.or_else(|| self.top.get(text).filter(|_| in_function)?.first())?;
        if let Some(statement) = found.top {
            self.reads[self.current].push(Read { name, statement, role: found.role });
        }
        Some(found.role)
    }

    pub fn knows(&self, name: &str) -> bool {
        self.visible.get(name).is_some_and(|all| !all.is_empty())
    }

    pub fn unknown(&self, name: &Name, in_function: bool, functions: &Functions) -> Diagnostic {
        let text = name.text.as_str();
        let error = Diagnostic::error(format!("unknown name `{text}`"))
            .coded(oddsmith_core::Code::UnknownName)
            .at(name.span)
            .label("not declared");
        if self.top.contains_key(text) {
            return error.label("not declared yet").hint("declare it before this use");
        }
        if self.visible.contains_key(text) {
            return error
                .note("a name lasts only to the end of its block")
                .hint("declare it before that block");
        }
        if let Some(hint) = self.other_meaning(text, functions) {
            return error.hint(hint);
        }
        let everywhere = self.top.keys().filter(|_| in_function);
        let error =
            error.suggest(text, self.declared.iter().chain(everywhere).copied().chain(["true", "false"]));
        if error.hints.is_empty() && self.follows_slashes(name.span) {
            return error.hint("a comment starts with `#`; `//` divides and rounds down");
        }
        error
    }

    /// A hint for a name that was probably not meant as one.
    fn other_meaning(&self, text: &str, functions: &Functions) -> Option<String> {
        if let Some(known) = functions.get(text) {
            let arguments = if known.function.parameters.is_empty() { "" } else { "…" };
            return Some(format!("`{text}` is a function: call it as `{text}({arguments})`"));
        }
        if let Some(builtin) = builtin(text) {
            return Some(format!("`{text}` is a function: call it as in `{}`", builtin.usage()));
        }
        if matches!(text, "d" | "D") {
            return Some("a die needs its sides, without a space: `d6`".into());
        }
        if let Some(sides) = text.strip_prefix('d').filter(|sides| self.knows(sides)) {
            return Some(format!("computed sides stand in brackets: `d({sides})`"));
        }
        let mut splits = text.match_indices('d').take(20).map(|(at, _)| text.split_at(at));
        if let Some((count, dice)) = splits.find(|(count, dice)| self.knows(count) && is_dice_word(dice)) {
            return Some(format!("a computed count stands in brackets: `({count}){dice}`"));
        }
        let mut heads = text.char_indices().take(20).map(|(at, _)| text.split_at(at));
        let (_, rest) =
            heads.find(|(head, rest)| is_dice_word(head) && rest.starts_with(char::is_alphabetic))?;
        Some(format!("it is no dice term either, since `{rest}` does not read as modifiers"))
    }

    fn follows_slashes(&self, span: Span) -> bool {
        let mut found = false;
        self.program.statements[self.current].walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Chain(_, rest), .. }) = node {
                found |= rest
                    .iter()
                    .any(|(operator, next)| *operator == Operator::FloorDivide && next.span == span);
            }
        });
        found
    }
}
