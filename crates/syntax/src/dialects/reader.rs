//! What the dialects share: arithmetic, labels, and the start of a dice term.

use oddsmith_core::{Diagnostic, Interval, Result, Span};

use super::tree::{Again, Dice, Faces, Members, Roll, Set};
use crate::dialect::Dialect;
use crate::grammar::letters::plain;

const MAX_DEPTH: usize = 20;
const MAX_MODIFIERS: usize = 40;

/// Reads `text` from `at` to its end, which is that of a line.
pub struct Reader<'a> {
    pub dialect: Dialect,
    pub text: &'a str,
    pub at: usize,
    /// Whether a number may have been a fraction.
    pub divides: bool,
    depth: usize,
}

const SUMS: &[(&str, &str)] = &[("+", "+"), ("-", "-")];
const PRODUCTS: &[(&str, &str)] = &[("*", "*"), ("//", "//"), ("/", "/"), ("%", "mod")];

impl<'a> Reader<'a> {
    pub fn new(dialect: Dialect, text: &'a str, at: usize) -> Self {
        Self { dialect, text, at, divides: false, depth: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    /// Where `word` ends, if it is next. What a word processor makes of a sign is that sign.
    fn end_of(&self, word: &str) -> Option<usize> {
        let mut letters =
            self.rest().char_indices().filter_map(|(at, own)| Some((at + own.len_utf8(), plain(own)?)));
        word.chars().try_fold(self.at, |_, wanted| {
            let (end, own) = letters.next()?;
            let is_same =
                own == wanted || (self.dialect != Dialect::Avrae && own.eq_ignore_ascii_case(&wanted));
            is_same.then_some(self.at + end)
        })
    }

    pub fn has(&self, word: &str) -> bool {
        self.end_of(word).is_some()
    }

    pub fn eat(&mut self, word: &str) -> bool {
        self.end_of(word).map(|end| self.at = end).is_some()
    }

    pub fn spaces(&mut self) {
        self.run(|letter| plain(letter).is_none_or(char::is_whitespace));
    }

    /// What the first of these words that is next stands for.
    pub fn any<T: Copy>(&mut self, words: &[(&str, T)]) -> Option<T> {
        words.iter().find(|(word, _)| self.eat(word)).map(|(_, meaning)| *meaning)
    }

    pub fn run(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let run = &rest[..rest.find(|letter| !belongs(letter)).unwrap_or(rest.len())];
        self.at += run.len();
        run
    }

    /// Goes past spaces, labels and Roll20's `&{tracker}`.
    pub fn skip(&mut self) {
        loop {
            self.spaces();
            let closing = match self.dialect {
                Dialect::Roll20 if self.has("&{") => '}',
                _ if self.has("[") && !self.has("[[") => ']',
                _ => return,
            };
            let Some(length) = self.rest().find(closing) else { return };
            self.at += length + 1;
        }
    }

    /// As [`Self::any`], past what [`Self::skip`] skips. If none is next, nothing is skipped.
    pub fn operator<T: Copy>(&mut self, words: &[(&str, T)]) -> Option<T> {
        let start = self.at;
        self.skip();
        self.any(words).or_else(|| {
            self.at = start;
            None
        })
    }

    pub fn digits(&mut self) -> Result<Option<i64>> {
        let (start, digits) = (self.at, self.run(|letter| letter.is_ascii_digit()));
        let too_large = |_| Diagnostic::limit("this number is too large").at(self.since(start));
        (!digits.is_empty()).then(|| digits.parse::<i32>().map(i64::from).map_err(too_large)).transpose()
    }

    /// The error for whatever is next, where `wanted` should be.
    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let rest = self.rest();
        let until = |end: Option<usize>| Span::new(self.at, self.at + end.unwrap_or(rest.len()));
        let braced = rest.starts_with('{') || rest.get(1..2) == Some("{");
        let word =
            rest.char_indices().skip(1).find(|&(_, own)| !own.is_alphanumeric() && !"._".contains(own));
        let span = until(if braced { rest.find('}').map(|end| end + 1) } else { word.map(|(end, _)| end) });
        let written = &self.text[span.start..span.end];
        let (source, stand_in) = match (rest.chars().next(), self.dialect) {
            (Some('@'), _) | (Some('{'), Dialect::Avrae) => {
                ("the character sheet", "the number from the sheet")
            }
            (Some('?'), Dialect::Roll20) if braced => ("whoever rolls", "the number that you would answer"),
            (Some('%'), Dialect::Roll20) if braced => ("the character sheet", "the text of that ability"),
            (Some('#'), Dialect::Roll20) => ("your game", "the text of that macro"),
            (None, _) => {
                return Diagnostic::error(format!("the roll ends where {wanted} should be")).at(span);
            }
            _ => return Diagnostic::error(format!("expected {wanted}, not `{written}`")).at(span),
        };
        Diagnostic::error(format!("only {source} knows `{written}`"))
            .at(span)
            .hint(format!("put {stand_in} in its place"))
    }

    pub fn close(&mut self, bracket: &str) -> Result<()> {
        self.skip();
        if self.eat(bracket) { Ok(()) } else { Err(self.unexpected(&format!("`{bracket}`"))) }
    }

    pub fn formula(&mut self) -> Result<Roll> {
        self.deeper(|reader| match reader.dialect {
            Dialect::Roll20 => reader.roll20_formula(),
            Dialect::Foundry => reader.sum(),
            Dialect::Avrae => reader.avrae_formula(),
        })
    }

    fn deeper(&mut self, read: impl FnOnce(&mut Self) -> Result<Roll>) -> Result<Roll> {
        self.deepen()?;
        let depth = self.depth - 1;
        read(self).inspect(|_| self.depth = depth)
    }

    /// Counts one more level of the tree, until the formula ends.
    pub fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        let too_deep = || Diagnostic::limit(format!("this roll is nested more than {MAX_DEPTH} deep"));
        if self.depth > MAX_DEPTH { Err(too_deep().at(self.since(self.at))) } else { Ok(()) }
    }

    pub fn sum(&mut self) -> Result<Roll> {
        let (first, mut rest) = (self.product()?, Vec::new());
        while let Some(operator) = self.operator(SUMS) {
            rest.push((operator, self.product()?));
        }
        Ok(chain(first, rest))
    }

    fn product(&mut self) -> Result<Roll> {
        let (mut first, mut rest) = (self.signed()?, Vec::new());
        while let (start, Some(operator)) = (self.at, self.operator(PRODUCTS)) {
            if operator == "//" && self.dialect != Dialect::Avrae {
                let error = Diagnostic::error(format!("{} has no `//`", self.dialect));
                return Err(error.at(self.since(start)).hint("to round down, write `floor(a / b)`"));
            }
            self.divides |= operator == "/";
            let next = self.signed()?;
            if operator == "mod" && self.dialect != Dialect::Avrae {
                self.deepen()?;
                first = Roll::Call("remainder", vec![chain(first, std::mem::take(&mut rest)), next]);
            } else {
                rest.push((operator, next));
            }
        }
        Ok(chain(first, rest))
    }

    fn signed(&mut self) -> Result<Roll> {
        let mut is_negative = false;
        while let Some(sign) = self.operator(SUMS) {
            is_negative ^= sign == "-";
        }
        let mut roll = self.operand()?;
        if self.dialect == Dialect::Roll20 && self.operator(&[("**", ())]).is_some() {
            roll = chain(roll, vec![("^", self.deeper(Self::signed)?)]);
        }
        Ok(if is_negative { Roll::Call("-", vec![roll]) } else { roll })
    }

    fn operand(&mut self) -> Result<Roll> {
        self.skip();
        let start = self.at;
        if self.dialect == Dialect::Avrae && self.eat("(") {
            return self.avrae_set(start);
        }
        if self.dialect != Dialect::Avrae && self.eat("{") {
            let rolls = self.listed("}")?;
            return match self.dialect {
                Dialect::Roll20 => self.roll20_group(rolls, start),
                _ => self.foundry_modifiers(Set {
                    members: Members::Totals(rolls),
                    steps: Vec::new(),
                    span: self.since(start),
                }),
            };
        }
        let count = match self.function()? {
            Some(call) => Some(call),
            None => self.amount()?,
        };
        let before = self.at;
        if self.eat("d") {
            if let Some(faces) = self.faces()? {
                return self.dice(count.unwrap_or(Roll::whole(1)), faces, start);
            }
            if count.is_none() || self.rest().starts_with(['@', '?', '%', '{']) {
                return Err(self.unexpected("a number of sides"));
            }
            self.at = before;
        }
        if self.dialect == Dialect::Roll20 && self.has("t[") {
            let error =
                Diagnostic::error("only your game knows the items of a rollable table").at(self.since(start));
            return Err(error
                .hint("leave out the dialect, and write them with their weights, as in `d{5: 3, 20: 1}`"));
        }
        count.ok_or_else(|| self.unexpected("a number or dice"))
    }

    /// Formulas between commas, after the opening bracket.
    pub fn listed(&mut self, closing: &str) -> Result<Vec<Roll>> {
        let mut rolls = vec![self.formula()?];
        while self.operator(&[(",", ())]).is_some() {
            rolls.push(self.formula()?);
        }
        self.close(closing).map(|()| rolls)
    }

    fn function(&mut self) -> Result<Option<Roll>> {
        let (start, name) = (self.at, self.run(|letter| letter.is_ascii_alphabetic()).to_ascii_lowercase());
        if name.len() < 2 || !self.eat("(") {
            self.at = start;
            return Ok(None);
        }
        let known = self.dialect.functions();
        let Some(&(_, own, wanted)) = known.iter().find(|(written, ..)| *written == name) else {
            let names = Vec::from_iter(known.iter().map(|(name, ..)| format!("`{name}`")));
            let error =
                Diagnostic::error(format!("{} has no function `{name}`", self.dialect)).at(self.since(start));
            return Err(if known.is_empty() {
                error
            } else {
                error.hint(format!("it has {}", names.join(", ")))
            });
        };
        let arguments = self.listed(")")?;
        match wanted {
            Some(wanted) if wanted != arguments.len() => {
                Err(Diagnostic::error(format!("`{name}` takes {wanted}, not {} numbers", arguments.len()))
                    .at(self.since(start)))
            }
            None if arguments.len() == 1 => Ok(arguments.into_iter().next()),
            _ => Ok(Some(Roll::Call(own, arguments))),
        }
    }

    /// A number, an inline roll or a formula in brackets, if one is next.
    pub fn amount(&mut self) -> Result<Option<Roll>> {
        if self.eat("[[") {
            self.skip();
            self.command();
            let inner = self.formula()?;
            return self.close("]]").map(|()| Some(Roll::Total(inner.into())));
        }
        if self.dialect != Dialect::Avrae && self.eat("(") {
            let inner = self.formula()?;
            return self.close(")").map(|()| Some(inner));
        }
        let (whole, start) = (self.run(|letter| letter.is_ascii_digit()), self.at);
        let decimals = if self.eat(".") { self.run(|letter| letter.is_ascii_digit()) } else { "" };
        if decimals.is_empty() {
            self.at = start;
            return Ok((!whole.is_empty()).then(|| Roll::Number(whole.into())));
        }
        self.divides = true;
        Ok(Some(Roll::Number(format!("{whole:0>1}.{decimals}"))))
    }

    fn faces(&mut self) -> Result<Option<Faces>> {
        let listed: &[(&str, &[i64])] = match self.dialect {
            Dialect::Roll20 => &[("f", &[-1, 0, 1])],
            Dialect::Foundry => &[("f", &[-1, 0, 1]), ("c", &[0, 1])],
            Dialect::Avrae => &[("%", &[0, 10, 20, 30, 40, 50, 60, 70, 80, 90])],
        };
        Ok(match self.any(listed) {
            Some(faces) => Some(Faces::Listed(faces)),
            None if self.has("%") && !self.has("%{") => {
                return Err(Diagnostic::error(format!("{} has no `d%`", self.dialect))
                    .at(Span::new(self.at, self.end_of("%").unwrap_or(self.at)))
                    .hint("write `d100`"));
            }
            None => self.amount()?.map(|sides| match sides.as_whole() {
                Some(0) if self.dialect != Dialect::Avrae => Faces::Listed(&[0]),
                _ => Faces::Sides(sides),
            }),
        })
    }

    fn dice(&mut self, count: Roll, faces: Faces, start: usize) -> Result<Roll> {
        let rounded =
            |name, roll: Roll| if roll.as_whole().is_none() { Roll::Call(name, vec![roll]) } else { roll };
        let (count, faces) = match (self.dialect, faces) {
            (Dialect::Roll20, Faces::Sides(sides)) if self.divides => {
                (rounded("nearest", count), Faces::Sides(rounded("nearest", sides)))
            }
            (Dialect::Roll20, faces) if self.divides => (rounded("nearest", count), faces),
            (Dialect::Foundry, faces) if self.divides => (rounded("ceil", count), faces),
            (_, faces) => (count, faces),
        };
        // Foundry rolls as many dice as a negative count has, and takes their total off.
        let is_negated = self.dialect == Dialect::Foundry
            && count.range(&Interval::ALL).high.is_some_and(|most| most.is_negative());
        if is_negated {
            return Ok(Roll::Call("-", vec![self.dice(Roll::Call("-", vec![count]), faces, start)?]));
        }
        let members = Members::Dice(Dice { count, faces, innate: Vec::new() });
        let set = Set { members, steps: Vec::new(), span: self.since(start) };
        match self.dialect {
            Dialect::Roll20 => self.roll20_modifiers(set),
            Dialect::Foundry => self.foundry_modifiers(set),
            Dialect::Avrae => self.avrae_operations(set),
        }
    }

    /// Refuses a modifier beyond the limit. `read` were read before it.
    pub fn one_more(&self, read: usize, start: usize) -> Result<()> {
        let error = || Diagnostic::limit(format!("these dice have more than {MAX_MODIFIERS} modifiers"));
        if read >= MAX_MODIFIERS { Err(error().at(self.since(start))) } else { Ok(()) }
    }

    /// Refuses a reroll or an explosion that every new die would set off.
    pub fn must_end(&self, again: &Again, set: &Set) -> Result<()> {
        let Members::Dice(dice) = &set.members else { return Ok(()) };
        if again.repeats
            && again.most.is_none()
            && dice.faces.passing(&again.which).is_some_and(|(_, all)| all)
        {
            let error = Diagnostic::error("this roll never ends, since every face is rolled again");
            return Err(error.at(self.since(set.span.start)).hint("leave at least one face out of the test"));
        }
        Ok(())
    }
}

pub fn chain(first: Roll, rest: Vec<(&'static str, Roll)>) -> Roll {
    if rest.is_empty() { first } else { Roll::Chain(first.into(), rest) }
}
