//! What is asked of the rolls of a message.

use indexmap::IndexSet;
use oddsmith_core::{Code, Diagnostic, Reading, Span};

use super::lower::Writer;
use super::message::Message;
use super::tree::Roll;
use super::words::readings;
use crate::dialect::Dialect;

impl Message {
    /// A program with an output for each roll. One that `is_plain` has every step written out, for the tests.
    pub fn program(&self, is_plain: bool) -> String {
        Writer { is_plain, ..Writer::default() }.program(self.rolls.iter().map(|(roll, _)| roll))
    }

    /// Where each roll is written.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.rolls.iter().map(|(_, span)| *span)
    }

    /// Each distinct dice term in words. `text` is what the message was read from.
    pub fn readings(&self, text: &str) -> Vec<Reading> {
        let mut found = Vec::new();
        self.rolls.iter().for_each(|(roll, _)| readings(roll, text, &mut found));
        IndexSet::<_>::from_iter(found).into_iter().collect()
    }
}

/// Gives the refusal of a program the dialects that take its whole text as rolls.
pub fn with_dialects(mut error: Diagnostic, text: &str) -> Diagnostic {
    let takes = |dialect: &Dialect| {
        let is_marked = text.contains("[[") || text.trim_start().starts_with(['/', '!']);
        Message::read(*dialect, text).is_ok_and(|message| {
            let has_dice = |(roll, _): &(Roll, Span)| {
                let mut found = Vec::new();
                readings(roll, text, &mut found);
                !found.is_empty()
            };
            if is_marked {
                message.rolls.iter().any(has_dice)
            } else {
                !message.has_loose_text && message.rolls.iter().all(has_dice)
            }
        })
    };
    let dialects = Vec::from_iter(Dialect::ALL.iter().copied().filter(takes));
    if !dialects.is_empty() && error.code() == Code::UnknownName {
        error.hints.clear();
    }
    dialects.into_iter().fold(error, |error, dialect| dialect.offered(error))
}
