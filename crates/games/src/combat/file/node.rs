//! What a build file says, with the place of each value. Options are written into it, without a place.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use oddsmith_engine::{Diagnostic, Result, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::names::folded;

pub const LARGEST: i64 = 1_000_000;

#[derive(Clone, Debug)]
pub struct Node {
    /// The key that it stands under, as it was typed. The items of a list have the list's.
    pub key: String,
    pub key_span: Option<Span>,
    pub span: Option<Span>,
    pub data: Data,
}

#[derive(Clone, Debug)]
pub enum Data {
    Switch(bool),
    Whole(i64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Node>),
    /// A decimal, a date or a huge number, none of which any key takes.
    Other,
}

fn span(range: Range<usize>) -> Option<Span> {
    Some(Span::new(range.start, range.end))
}

pub fn placed(mut error: Diagnostic, span: Option<Span>) -> Diagnostic {
    error.span = error.span.or(span);
    error
}

impl Node {
    pub fn new(key: &str, data: Data) -> Self {
        Self { key: key.into(), key_span: None, span: None, data }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let table = DeTable::parse(text).map_err(|cause| {
            let error = Diagnostic::error(format!("this is not TOML: {}", cause.message()))
                .hint("text goes in straight quotes, as in `damage = \"2d8+4 slashing\"`");
            placed(error, cause.span().and_then(span))
        })?;
        Ok(Self::new("the build", Self::table(table.get_ref())?))
    }

    fn table(table: &DeTable) -> Result<Data> {
        let entries = table.iter().map(|(key, value)| Self::read(key.get_ref(), span(key.span()), value));
        let mut entries = entries.collect::<Result<Vec<_>>>()?;
        entries.sort_by_key(|entry| entry.key_span);
        let mut seen = HashSet::new();
        // Folding would drop the sign of a level.
        let spelling = |entry: &Node| entry.level().map_or_else(|| folded(&entry.key), |at| at.to_string());
        match entries.iter().find(|entry| !seen.insert(spelling(entry))) {
            Some(entry) => {
                Err(placed(Diagnostic::error(format!("`{}` is given twice", entry.key)), entry.key_span))
            }
            None => Ok(Data::Table(entries)),
        }
    }

    fn read(key: &str, key_span: Option<Span>, value: &Spanned<DeValue>) -> Result<Self> {
        let data = match value.get_ref() {
            DeValue::Boolean(yes) => Data::Switch(*yes),
            DeValue::Integer(whole) => {
                i64::from_str_radix(whole.as_str(), whole.radix()).map_or(Data::Other, Data::Whole)
            }
            DeValue::String(text) => Data::Text(text.to_string()),
            DeValue::Array(items) => {
                // Each item gets a copy of the key, which must not multiply a long one.
                let key: String = key.chars().take(40).collect();
                Data::List(items.iter().map(|item| Self::read(&key, key_span, item)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => Self::table(table)?,
            DeValue::Float(_) | DeValue::Datetime(_) => Data::Other,
        };
        Ok(Self { key: key.into(), key_span, span: span(value.span()), data })
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        placed(Diagnostic::error(message), self.span)
    }

    pub fn must_be(&self, what: &str) -> Diagnostic {
        self.error(format!("`{}` must be {what}", self.key))
    }

    pub fn within(&self, range: RangeInclusive<i64>) -> Result<i64> {
        match self.data {
            Data::Whole(whole) if range.contains(&whole) => Ok(whole),
            Data::Text(ref text) if self.span.is_some() && text.trim().parse::<i64>().is_ok() => {
                Err(self.must_be("a number, with no quotes"))
            }
            _ => Err(self.must_be(&format!("a whole number from {} to {}", range.start(), range.end()))),
        }
    }

    pub fn whole(&self) -> Result<i64> {
        self.within(-LARGEST..=LARGEST)
    }

    pub fn switch(&self) -> Result<bool> {
        if let Data::Switch(yes) = self.data { Ok(yes) } else { Err(self.must_be("`true` or `false`")) }
    }

    pub fn text(&self) -> Result<&str> {
        if let Data::Text(text) = &self.data { Ok(text) } else { Err(self.must_be("text in quotes")) }
    }

    /// A lone value stands for a list of one.
    pub fn items(&self) -> &[Node] {
        if let Data::List(items) = &self.data { items } else { std::slice::from_ref(self) }
    }

    pub fn entries(&self) -> Result<&[Node]> {
        if let Data::Table(entries) = &self.data {
            Ok(entries)
        } else {
            Err(self.must_be("a table of keys and values"))
        }
    }

    pub fn entries_mut(&mut self) -> Result<&mut Vec<Node>> {
        let error = self.entries().err();
        match &mut self.data {
            Data::Table(entries) => Ok(entries),
            _ => Err(error.unwrap_or_else(|| Diagnostic::error("a table is missing"))),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let (Data::Table(entries), key) = (&self.data, folded(key)) else { return None };
        entries.iter().find(|entry| folded(&entry.key) == key)
    }

    /// What `read` makes of a key, if it is there.
    pub fn optional<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn or_default<'a, T: Default>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T>,
    ) -> Result<T> {
        Ok(self.optional(key, read)?.unwrap_or_default())
    }

    pub fn is_on(&self, key: &str) -> Result<bool> {
        self.or_default(key, Node::switch)
    }

    pub fn required(&self, key: &str, hint: &str) -> Result<&Node> {
        let error = || Diagnostic::error(format!("`{key}` is missing")).hint(hint);
        self.get(key).ok_or_else(|| placed(error(), self.key_span))
    }

    pub fn remove(&mut self, key: &str) -> Result<()> {
        let key = folded(key);
        self.entries_mut()?.retain(|entry| folded(&entry.key) != key);
        Ok(())
    }

    pub fn set(&mut self, key: &str, data: Data) -> Result<()> {
        self.remove(key)?;
        self.entries_mut()?.push(Node::new(key, data));
        Ok(())
    }

    /// The table under a key, which is added if it is not there.
    pub fn section(&mut self, key: &str) -> Result<&mut Node> {
        let entries = self.entries_mut()?;
        let at = entries.iter().position(|entry| folded(&entry.key) == key).unwrap_or(entries.len());
        if at == entries.len() {
            entries.push(Node::new(key, Data::Table(Vec::new())));
        }
        Ok(&mut entries[at])
    }

    fn level(&self) -> Option<i64> {
        self.key.parse().ok()
    }

    /// Replaces each table of levels with its entry for `level`.
    pub fn settle(&mut self, level: Option<i64>) -> Result<()> {
        let holds_names = ["attacks", "riders"].contains(&folded(&self.key).as_str());
        if let Data::Table(entries) = &self.data
            && !holds_names
            && !entries.is_empty()
            && entries.iter().all(|entry| entry.level().is_some())
        {
            let level = level.ok_or_else(|| {
                self.error(format!("`{}` varies by level, and no level is given", self.key))
                    .hint("add `level = 5` at the top of the file, or `--level 5`")
            })?;
            let reached = entries.iter().filter(|entry| entry.level() <= Some(level));
            let entry = reached.max_by_key(|entry| entry.level()).cloned();
            let entry = entry.ok_or_else(|| {
                self.error(format!("`{}` has no entry for level {level} or below", self.key))
            })?;
            (self.span, self.data) = (entry.span, entry.data);
            if let Data::List(items) = &mut self.data {
                items.iter_mut().for_each(|item| item.key = self.key.chars().take(40).collect());
            }
        }
        match &mut self.data {
            Data::List(inner) | Data::Table(inner) => {
                inner.iter_mut().try_for_each(|node| node.settle(level))
            }
            _ => Ok(()),
        }
    }
}
