//! The rolls in a chat message or a macro: one for each line, or for each inline roll in its text.

use oddsmith_core::{Diagnostic, Result, Span};

use super::avrae::roll_twice;
use super::reader::Reader;
use super::tree::Roll;
use crate::dialect::Dialect;

#[derive(Default)]
pub struct Message {
    /// Each with its place.
    pub rolls: Vec<(Roll, Span)>,
    /// Whether some text is passed over that has no sign of its own to make it a comment.
    pub has_loose_text: bool,
}

impl Message {
    pub fn read(dialect: Dialect, text: &str) -> Result<Self> {
        let (mut message, mut start) = (Self::default(), 0);
        let is_macro = text.trim().lines().nth(1).is_some() && text.contains("[[");
        for line in text.split_inclusive(['\n', '\r']) {
            let so_far = &text[..start + line.trim_end().len()];
            match advantage(so_far, start).filter(|_| dialect == Dialect::Avrae) {
                Some(word) => message.line_with_advantage(so_far, start, word, is_macro)?,
                None => message.line(Reader::new(dialect, so_far, start), is_macro)?,
            }
            start += line.len();
        }
        if message.rolls.is_empty() {
            return Err(Diagnostic::error("there is no roll here").hint("write one, such as `1d20+5`"));
        }
        Ok(message)
    }

    /// Avrae takes the `word` out before it reads the line that starts at `start`.
    fn line_with_advantage(&mut self, text: &str, start: usize, word: Span, is_macro: bool) -> Result<()> {
        let known = self.rolls.len();
        let blanked = format!("{}   {}", &text[..word.start], &text[word.end..]);
        self.line(Reader::new(Dialect::Avrae, &blanked, start), is_macro)?;
        let written = &text[word.start..word.end];
        for (roll, span) in &mut self.rolls[known..] {
            if !roll_twice(roll, written == "adv") {
                let kept = if written == "adv" { "kh1" } else { "kl1" };
                return Err(Diagnostic::error(format!(
                    "Avrae ignores `{written}` unless the roll starts with `1d20`"
                ))
                .at(word)
                .hint(format!("put `1d20` first, or write `2d20{kept}` in its place"))
                .hint(format!("for the roll as Avrae makes it, leave out `{written}`")));
            }
            *span = span.to(word);
        }
        Ok(())
    }

    fn line(&mut self, mut reader: Reader, is_macro: bool) -> Result<()> {
        reader.spaces();
        let (is_roll, rest) = (reader.command(), reader.rest());
        let is_chat = rest.is_empty() || rest.starts_with(['/', '!', '&']) || is_macro;
        if is_roll || !(rest.contains("[[") || is_chat) {
            return self.roll(&mut reader, "");
        }
        let mut trial = Reader::new(reader.dialect, reader.text, reader.at);
        if !is_macro && trial.formula().is_ok() && trial.rest().is_empty() {
            return self.roll(&mut reader, "");
        }
        if !rest.contains("[[") && may_roll(reader.dialect, rest) {
            return Err(unread(&reader));
        }
        while let Some(offset) = reader.rest().find("[[") {
            self.has_loose_text = true;
            reader.at += offset + 2;
            reader.spaces();
            reader.command();
            self.roll(&mut reader, "]]")?;
        }
        // A line of a macro that is only dice is text, but was hardly meant as that.
        if is_macro && !rest.contains("[[") && trial.formula().is_ok() && trial.rest().is_empty() {
            self.roll(&mut reader, "")?;
        }
        Ok(())
    }

    /// Reads a formula, and any comment up to `closing` or else the end of the line.
    fn roll(&mut self, reader: &mut Reader, closing: &str) -> Result<()> {
        let dialect = reader.dialect;
        reader.spaces();
        reader.divides = false;
        let (start, mut roll) = (reader.at, reader.formula()?);
        let end = reader.at;
        reader.skip();
        let (rest, span) =
            (reader.rest(), Span::new(start, start + reader.text[start..reader.at].trim_end().len()));
        let length = if closing.is_empty() { Some(rest.len()) } else { rest.find(closing) };
        let Some(comment) = length.map(|length| rest[..length].trim_end()) else {
            return Err(reader.unexpected("`]]`"));
        };
        let (place, is_marked) =
            (Span::new(reader.at, reader.at + comment.len()), comment.starts_with(['#', '\\']));
        let is_glued = end == reader.at && !is_marked;
        if !comment.is_empty()
            && ((dialect == Dialect::Foundry && !comment.starts_with('#'))
                || comment.starts_with([')', '}', '[', '@', '?', ',']))
        {
            let error = reader.unexpected("an operator or the end of the roll");
            return Err(if error.hints.is_empty() && dialect == Dialect::Foundry {
                error.hint("a comment starts with `#`")
            } else {
                error
            });
        }
        if !comment.is_empty() && !is_marked {
            self.has_loose_text = true;
            if is_glued || is_notation(comment) {
                return Err(Diagnostic::error(format!(
                    "{dialect} reads this as a comment, so it would not count"
                ))
                .at(place)
                .hint(format!("to make it count, spell it as {dialect} does, with any words in `[brackets]`"))
                .hint("for the roll without it, leave it out or put `#` before it"));
            }
        }
        if dialect == Dialect::Avrae && reader.divides {
            roll = Roll::Call("trunc", vec![roll]);
        }
        reader.at += length.unwrap_or(0) + closing.len();
        self.rolls.push((roll, span));
        Ok(())
    }
}

/// The first `adv` or `dis` that is a word of its own, in the line that starts at `start`.
fn advantage(text: &str, start: usize) -> Option<Span> {
    let mut at = start;
    for word in text[start..].split_inclusive(char::is_whitespace) {
        if ["adv", "dis"].contains(&word.trim_end()) {
            return Some(Span::new(at, at + 3));
        }
        at += word.len();
    }
    None
}

fn has_dice(text: &str) -> bool {
    let is_dice = |word: &str| {
        let sides = word.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix(['d', 'D']);
        sides.is_some_and(|sides| sides.starts_with(|letter: char| letter.is_ascii_digit()))
    };
    text.split(|letter: char| !letter.is_alphanumeric()).any(is_dice)
}

/// Whether text after a roll was likely meant as more of it, as in `2d20 kh1` or `1d8 slashing + 3`.
fn is_notation(comment: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let first = comment.split_whitespace().next().unwrap_or_default();
    let adds = comment.split(['+', '*']).skip(1).any(|after| after.trim_start().starts_with(is_digit));
    let subtracts = comment.split(" -").skip(1).any(|after| after.trim_start().starts_with(is_digit));
    let is_modifier = first.contains(is_digit) || ["!", "!!", "kh", "kl", "adv", "dis"].contains(&first);
    is_modifier || adds || subtracts || has_dice(comment)
}

/// Whether a line that is no known roll may still make one, so that it cannot be passed over as chat.
fn may_roll(dialect: Dialect, line: &str) -> bool {
    match (dialect, line.chars().next()) {
        (Dialect::Avrae, Some('!')) => true,
        (Dialect::Roll20, Some('#' | '%')) => line[1..].starts_with(|letter: char| !letter.is_whitespace()),
        (_, Some('!' | '/')) => has_dice(line),
        _ => false,
    }
}

fn unread(reader: &Reader) -> Diagnostic {
    let command = reader.rest().split_whitespace().next().unwrap_or_default();
    if !command.starts_with(['!', '/']) {
        return reader.unexpected("a roll");
    }
    let error = Diagnostic::error(format!("`{command}` is no command whose odds are known"))
        .at(Span::new(reader.at, reader.at + command.len()));
    match command {
        "!rrr" | "!iterroll" => {
            error.hint("for the chance of each try, write the roll and its DC, as in `!r 1d20+5 >= 15`")
        }
        _ if reader.dialect == Dialect::Avrae => {
            error.hint("write its dice after `!r`, or leave the line out")
        }
        _ => error.hint("write its dice after `/r`, or leave the line out"),
    }
}

impl Reader<'_> {
    /// Goes past a chat command that rolls, and says whether there was one.
    pub fn command(&mut self) -> bool {
        let known: &[&str] = match self.dialect {
            Dialect::Roll20 => &["/r", "/roll", "/gr", "/gmroll", "/sr", "/secretroll"],
            Dialect::Foundry => &[
                "/r",
                "/roll",
                "/gmr",
                "/gmroll",
                "/br",
                "/broll",
                "/blindroll",
                "/sr",
                "/selfroll",
                "/pr",
                "/publicroll",
            ],
            Dialect::Avrae => &["!r", "!roll", "/r", "/roll", "!rr", "!multiroll"],
        };
        let (start, word) = (self.at, self.run(|letter| !letter.is_whitespace()).to_ascii_lowercase());
        if !known.contains(&word.as_str()) {
            self.at = start;
            return false;
        }
        self.spaces();
        // Each of the repeated rolls has the same odds.
        if ["!rr", "!multiroll"].contains(&word.as_str()) {
            self.run(|letter| letter.is_ascii_digit());
        }
        true
    }
}
