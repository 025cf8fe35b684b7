//! A checked program, and the settings that change it.

use std::collections::HashSet;
use std::sync::Arc;

use oddsmith_core::{Code, Diagnostic, Domain, Param, Result, Source, Span, Value};

use crate::check::{Checked, check};
use crate::constant::{literal, respelled};
use crate::imports::{Loader, Read};
use crate::syntax::reading::{Reading, readings};
use crate::syntax::tree::{Block, Expr, ExprKind, Group, Statement, StatementKind};
use crate::syntax::walk::Node;
use crate::syntax::{Shapes, parse_expression};
use crate::texts::Texts;

/// A program that has passed every static check.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) texts: Texts,
    pub(crate) tree: Block,
    /// The top-level statements that declare a param, or a `let` that a function depends on.
    /// Each comes after all that it depends on.
    pub(crate) constants: Vec<usize>,
    pub(crate) groups: Vec<Group>,
    /// Whether a value may be a real. That is only allowed for once one comes up, since it hinders the optimiser.
    pub(crate) has_reals: bool,
    shapes: Shapes,
    warnings: Vec<Diagnostic>,
    readings: Vec<Reading>,
}

impl Program {
    /// Reads and checks a program that imports nothing. Diagnostics point into `text`; the caller names that source.
    pub fn parse(text: &str) -> Result<Program> {
        let source = Arc::new(Source { name: String::new(), text: text.into() });
        Self::load(source, &|_, _| Err(Diagnostic::error("nothing can be imported here")))
    }

    /// As [`Self::parse`], with the files that `read` gives.
    pub(crate) fn load(source: Arc<Source>, read: Read) -> Result<Program> {
        let mut loader = Loader::new(read);
        let loaded = loader
            .load(source)
            .and_then(|tree| Ok((check(&tree, false).map_err(|error| error.coded(Code::Program))?, tree)));
        let Loader { texts, shapes, mut warnings, .. } = loader;
        let (Checked { warnings: found, constants, groups }, tree) =
            loaded.map_err(|error| texts.place(error))?;
        warnings.extend(found.into_iter().map(|warning| warning.coded(Code::Program)));
        warnings.sort_by_key(|warning| warning.span);
        let written = |span| texts.written(span);
        let readings =
            tree.statements.iter().flat_map(|top| readings(Node::Statement(top), &written)).collect();
        Ok(Program { texts, tree, constants, groups, has_reals: false, shapes, warnings, readings })
    }

    /// Does `work`, and again with reals allowed for if one comes up.
    pub(crate) fn with_reals<T>(&self, work: impl Fn(&Program) -> Result<T>) -> Result<T> {
        match work(self) {
            Err(fault) if fault.retry == Some(oddsmith_core::Retry::WithReals) => {
                work(&Program { has_reals: true, ..self.clone() })
            }
            done => done,
        }
    }

    /// The texts that it names, each once, in written order.
    pub(crate) fn labels(&self) -> Arc<[Value]> {
        let (mut labels, mut fields) = (indexmap::IndexSet::new(), HashSet::new());
        self.tree.walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Index(_, index), .. }) => _ = fields.insert(index.span),
            Node::Expr(Expr { kind: ExprKind::Constant(value), span }) if !fields.contains(span) => {
                let own = value.parts().map_or(std::slice::from_ref(value), |parts| parts);
                labels.extend(own.iter().filter(|own| matches!(own, Value::Text(_))));
            }
            _ => {}
        });
        labels.into_iter().cloned().collect()
    }

    /// What is legal in the text, but may not be what was meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Each distinct dice term as it is written, and how it was read in words.
    pub(crate) fn readings(&self) -> impl Iterator<Item = &Reading> {
        let mut seen = HashSet::new();
        self.readings.iter().filter(move |reading| seen.insert(&reading.written))
    }

    /// The params, and the functions without parameters, each in written order. Only a param has a written default.
    pub fn params(&self) -> Vec<Param> {
        let param = |statement: &Statement| {
            let name = setting_name(statement)?;
            let value =
                if let StatementKind::Param { value, .. } = &statement.kind { Some(value) } else { None };
            let written = value.and_then(|value| self.texts.written(value.span)).map(String::from);
            let default = value.and_then(|value| literal(value).ok());
            Some(Param { name: name.into(), default, written, ..Param::new(Domain::Expression, name) })
        };
        let mut params: Vec<Param> = self.tree.statements.iter().filter_map(param).collect();
        params.sort_by_key(|param| param.written.is_none());
        params
    }

    /// Replaces a param by a constant expression, or the body of a function without parameters by any
    /// expression. After an error the program is as it was.
    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let index = self.find(name)?;
        let text = text.trim();

        let text = respelled(text).map_err(|mut error| {
            error.message = format!("cannot set `{name}`: {}", error.message);
            error
        })?;
        let source = Arc::new(Source { name: format!("the value of {name}"), text: text.to_string() });
        let blame = |mut error: Diagnostic| {
            error.message = format!("cannot set `{name}` to {}: {}", quoted(&text), error.message);
            error
        };
        let (written, spelling) = parse_expression(&text, None, &mut Shapes::default())
            .map_err(|error| blame(error).within(&source))?;
        let place = setting_span(&self.tree.statements[index]);
        let mut changed = self.clone();
        let (value, _) = parse_expression(&text, Some(place), &mut changed.shapes)?;
        changed.replace(index, value);
        let checked = check(&changed.tree, false).map_err(|mut error| {
            // The old value is still what stands there, so underlining it would mislead.
            if error.span == Some(place) {
                (error.span, error.label) = (None, None);
            }
            blame(error)
        })?;
        (changed.constants, changed.groups) = (checked.constants, checked.groups);
        changed.warnings.retain(|old| old.source.as_ref().is_none_or(|old| old.name != source.name));
        changed.warnings.extend(spelling.into_iter().map(|warning| warning.within(&source)));
        let known: HashSet<_> = changed.warnings.iter().map(|old| (old.span, old.message.clone())).collect();
        changed.warnings.extend(
            checked.warnings.into_iter().filter(|new| !known.contains(&(new.span, new.message.clone()))),
        );
        let terms = readings(Node::Expr(&written), &|span| text.get(span.start..span.end));
        changed.readings.extend(terms.into_iter().map(|reading| Reading { span: place, ..reading }));
        changed.readings.sort_by_key(|reading| reading.span.start);
        *self = changed;
        Ok(())
    }

    /// Replaces a setting by a value. Cheap, since a constant can break no static rule.
    pub fn set_value(&mut self, name: &str, value: Value) -> Result<()> {
        let index = self.find(name)?;
        let span = setting_span(&self.tree.statements[index]);
        let kind = ExprKind::Constant(self.shapes.adopt(&value)?);
        self.replace(index, Expr { kind, span });
        Ok(())
    }

    /// The top-level statement that a setting replaces: a param before a function of the same name.
    fn find(&self, name: &str) -> Result<usize> {
        let statements = self.tree.statements.iter().enumerate();
        let named = statements.filter(|(_, statement)| setting_name(statement) == Some(name));
        let found = named.min_by_key(|(_, statement)| matches!(statement.kind, StatementKind::Function(_)));
        found
            .map(|(index, _)| index)
            .ok_or_else(|| Diagnostic::error(format!("the program has no param `{name}`")))
    }

    /// Why a name that the program declares cannot be set.
    pub fn not_settable(&self, name: &str) -> Option<Diagnostic> {
        let error = Diagnostic::error(format!("the program has no param `{name}`"));
        for statement in &self.tree.statements {
            match &statement.kind {
                StatementKind::Let { binding, .. } if binding.names().iter().any(|own| own.text == name) => {
                    return Some(
                        error
                            .at(statement.span)
                            .hint(format!("to set it, declare it with `param {name} = …`")),
                    );
                }
                StatementKind::Function(function) if function.name.text == name => {
                    return Some(
                        error.at(function.name.span).hint("only a function without arguments can be set"),
                    );
                }
                _ => {}
            }
        }
        None
    }

    fn replace(&mut self, index: usize, new: Expr) {
        let place = new.span;
        let inside = |span: Span| place.start <= span.start && span.end <= place.end;
        self.readings.retain(|reading| !inside(reading.span));
        self.warnings.retain(|warning| warning.source.is_some() || !warning.span.is_some_and(inside));
        match &mut self.tree.statements[index].kind {
            StatementKind::Param { value, .. } => *value = new,
            StatementKind::Function(function) => {
                function.body.statements = vec![Statement { kind: StatementKind::Expr(new), span: place }];
            }
            _ => {}
        }
    }
}

fn setting_name(statement: &Statement) -> Option<&str> {
    match &statement.kind {
        StatementKind::Param { name, .. } => Some(&name.text),
        StatementKind::Function(function) if function.parameters.is_empty() => Some(&function.name.text),
        _ => None,
    }
}

/// The span of what a setting replaces.
fn setting_span(statement: &Statement) -> Span {
    match &statement.kind {
        StatementKind::Param { value, .. } => value.span,
        StatementKind::Function(function) => function.body.span,
        _ => statement.span,
    }
}

fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None if text.is_empty() => "nothing".into(),
        None => format!("`{text}`"),
    }
}
