//! A program's files, read and joined into one tree.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use oddsmith_core::{Code, Diagnostic, Result, Source};

use crate::check::check;
use crate::grammar::tree::{Block, Expr, ExprKind, Name, Statement, StatementKind};
use crate::grammar::walk::Node;
use crate::grammar::{Shapes, parse_program};
use crate::texts::Texts;

/// Gives the file that the file of the first name means by a path. Two files of one name are the same file.
pub type Read<'a> = &'a dyn Fn(&str, &str) -> Result<Source>;

const MOST_FILES: usize = 100;

pub struct Loader<'a> {
    read: Read<'a>,
    pub texts: Texts,
    pub shapes: Shapes,
    /// The names of the files that are being read, outermost first.
    open: Vec<String>,
    /// The functions and constants of each file that is read, with those that it imports.
    offered: HashMap<String, Vec<Statement>>,
}

impl<'a> Loader<'a> {
    pub fn new(read: Read<'a>) -> Self {
        Self {
            read,
            texts: Texts::default(),
            shapes: Shapes::default(),
            open: Vec::new(),
            offered: HashMap::new(),
        }
    }

    /// The statements of a file, with what each import offers in its place.
    pub fn load(&mut self, source: Arc<Source>) -> Result<Block> {
        let base = self.texts.add(source.clone());
        let parsed =
            parse_program(&source.text, base, &mut self.shapes).map_err(|error| error.coded(Code::Syntax))?;
        self.open.push(source.name.clone());
        let Block { statements: own, span } = parsed.tree;
        let (mut statements, mut own, mut done) = (Vec::new(), own.into_iter(), 0);
        let (mut libraries, mut seen) = (Vec::new(), HashSet::new());
        for (position, path) in &parsed.imports {
            statements.extend(own.by_ref().take(position - std::mem::replace(&mut done, *position)));
            let name = self.library(&source.name, path).map_err(|error| error.at(path.span))?;
            statements
                .extend(self.offered[&name].iter().filter(|offered| seen.insert(offered.span)).cloned());
            libraries.push(name);
        }
        statements.extend(own);
        self.open.pop();
        libraries.iter().try_for_each(|name| keeps_its_meaning(name, &self.offered[name], &statements))?;
        Ok(Block { statements, span })
    }

    /// Reads a file unless that is done, and gives its name.
    fn library(&mut self, importer: &str, path: &Name) -> Result<String> {
        let source = Arc::new((self.read)(importer, &path.text)?);
        let name = source.name.clone();
        if let Some(first) = self.open.iter().position(|open| *open == name) {
            let circle =
                Vec::from_iter(self.open[first..].iter().chain([&name]).map(|name| format!("`{name}`")));
            return Err(Diagnostic::error(format!("`{name}` imports itself"))
                .coded(Code::Program)
                .label("this closes the circle")
                .note(format!("the imports go {}", circle.join(" → ")))
                .hint("move what these files share into one that imports none of them"));
        }
        if self.offered.contains_key(&name) {
            return Ok(name);
        }
        if self.open.len() + self.offered.len() > MOST_FILES {
            return Err(Diagnostic::limit(format!("a program imports at most {MOST_FILES} files")));
        }
        let tree = self.load(source)?;
        let checked = check(&tree, true).map_err(|error| error.coded(Code::Program))?;
        let constants: HashSet<usize> = checked.constants.into_iter().collect();
        let offered = tree.statements.into_iter().enumerate().filter_map(|(index, statement)| {
            (constants.contains(&index) || matches!(statement.kind, StatementKind::Function(_)))
                .then_some(statement)
        });
        self.offered.insert(name.clone(), offered.collect());
        Ok(name)
    }
}

fn functions(statements: &[Statement]) -> HashMap<&str, &Name> {
    let named = statements.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Function(function) => Some((function.name.text.as_str(), &function.name)),
        _ => None,
    });
    named.collect()
}

/// Refuses a function that would take the place of a built-in one in the library `name`.
fn keeps_its_meaning(name: &str, library: &[Statement], all: &[Statement]) -> Result<()> {
    let (own, all, mut clash) = (functions(library), functions(all), None);
    for statement in library {
        statement.walk(&mut |node| {
            if let Node::Expr(Expr { kind: ExprKind::Call(called, _), .. }) = node
                && !own.contains_key(called.text.as_str())
            {
                clash = clash.or(all.get(called.text.as_str()));
            }
        });
    }
    clash.map_or(Ok(()), |clash| {
        let error = Diagnostic::error(format!("`{name}` needs the built-in function `{}`", clash.text));
        Err(error.coded(Code::Program).at(clash.span).hint("give this function another name"))
    })
}
