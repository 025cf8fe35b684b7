//! Foundry's modifiers, after the source of its version 13. They act in their written order.

use oddsmith_core::notation::Comparison;
use oddsmith_core::{Diagnostic, Result, Span};

use super::reader::Reader;
use super::tree::{Again, Extra, Faces, Members, Roll, Score, Selector, Set, Step};

/// Longest first, which is how Foundry splits a run of letters.
const OF_DICE: &[&str] = &[
    "even", "min", "max", "odd", "rr", "xo", "kh", "kl", "dh", "dl", "cs", "cf", "df", "sf", "ms", "r", "x",
    "k", "d",
];
const OF_FATE_DICE: &[&str] = &["rr", "kh", "kl", "dh", "dl", "r", "k", "d"];
const OF_GROUPS: &[&str] = &["kh", "kl", "dh", "dl", "cs", "cf", "k", "d"];

const SIGNS: &[(&str, Comparison)] = &[
    (">=", Comparison::AtLeast),
    ("<=", Comparison::AtMost),
    (">", Comparison::Greater),
    ("<", Comparison::Less),
    ("=", Comparison::Equal),
];

/// What follows the letters of a modifier: a number, and then a comparison with another.
#[derive(Clone, Copy, Default)]
struct Numbers {
    first: Option<i64>,
    test: Option<(Comparison, i64)>,
}

impl Numbers {
    fn selector(self) -> Option<Selector> {
        let test = self.test.map(|(comparison, number)| Selector::Test(comparison, Roll::whole(number)));
        test.or(self.first.map(Selector::equal))
    }
}

impl Reader<'_> {
    pub fn foundry_modifiers(&mut self, mut set: Set) -> Result<Roll> {
        let known = match &set.members {
            Members::Dice(dice) => match dice.faces {
                Faces::Listed([0, 1]) => &["c"],
                Faces::Listed([-1, ..]) => OF_FATE_DICE,
                _ => OF_DICE,
            },
            _ => OF_GROUPS,
        };
        let mut read = 0;
        loop {
            let (start, word) =
                (self.at, self.run(|letter| letter.is_ascii_alphabetic()).to_ascii_lowercase());
            if word.is_empty() {
                break;
            }
            let (numbers, span) = (self.numbers()?, self.since(start));
            let (mut names, mut rest) = (Vec::new(), word.as_str());
            while !rest.is_empty() {
                let name = known
                    .iter()
                    .find(|name| rest.starts_with(**name))
                    .ok_or_else(|| unknown(&word, known).at(span))?;
                self.one_more(read + names.len(), set.span.start)?;
                rest = &rest[name.len()..];
                names.push(*name);
            }
            read += names.len();
            if names.len() > 1 && numbers.selector().is_some() {
                return Err(Diagnostic::error(format!(
                    "Foundry reads `{word}` as several modifiers, and ignores the number"
                ))
                .at(span)
                .hint("give each of them a number, as in `kh1r2`")
                .hint(format!("for the roll as Foundry makes it, write only `{word}`")));
            }
            for name in names {
                let step = self.step(name, numbers, &set, span)?;
                set.steps.extend(step);
            }
        }
        set.span.end = self.at;
        let end = self.at;
        if self.eat("!") {
            let error = Diagnostic::error("Foundry has no `!`, and ignores it").at(self.since(end));
            return Err(error.hint("to explode, write `x`"));
        }
        in_order(set).map(Roll::from)
    }

    fn numbers(&mut self) -> Result<Numbers> {
        let (first, sign) = (self.digits()?, self.any(SIGNS));
        let number = self.digits()?;
        if self.has("@") || self.has("(") || sign.is_some() != number.is_some() {
            return Err(self.unexpected("digits"));
        }
        Ok(Numbers { first, test: sign.zip(number) })
    }

    fn step(&mut self, name: &str, numbers: Numbers, set: &Set, span: Span) -> Result<Option<Step>> {
        let test = numbers.selector();
        let mistake = |message: &str, hint: &str| Err(Diagnostic::error(message).at(span).hint(hint));
        let bare = || {
            Diagnostic::error(format!("`{name}` needs a number")).at(span).hint(format!("write `{name}3`"))
        };
        let is_scored = |step: &Step| {
            matches!(step, Step::Score(Score::Success(_) | Score::Failure(_) | Score::Parity(_)))
        };
        let is_counted = set.steps.iter().any(is_scored);
        let takes = if ["r", "rr", "x", "xo"].contains(&name) {
            2
        } else {
            usize::from(!["even", "odd"].contains(&name))
        };
        let has_test = takes == 2 || ["cs", "cf", "df", "sf", "ms"].contains(&name);
        if usize::from(numbers.first.is_some()) + usize::from(numbers.test.is_some()) > takes
            || (numbers.test.is_some() && !has_test)
        {
            let error = Diagnostic::error(format!(
                "Foundry ignores a part of `{}`",
                &self.text[span.start..span.end]
            ));
            return Err(error.at(span).hint("to count successes, write `cs`, as in `4d6kh3cs>=5`"));
        }
        Ok(Some(match name {
            "r" | "rr" | "x" | "xo" => {
                if is_counted {
                    return mistake(
                        "Foundry does not count the dice that this adds, and adds their faces to the count",
                        "write it before the count, as in `5d10x10cs>=8`",
                    );
                }
                let is_pick = |step: &Step| matches!(step, Step::Keep(_) | Step::Drop(_) | Step::DropSome(_));
                if matches!(name, "r" | "xo") && set.steps.iter().any(is_pick) {
                    return mistake(
                        "after a keep or a drop, Foundry acts on the new dice too if the last die was dropped",
                        "write it before the keep or the drop, or write `rr` or `x` to act on every new die",
                    );
                }
                let (extra, usual) = if name.starts_with('r') {
                    (Extra::Replaces, Selector::equal(1))
                } else {
                    (Extra::Joins, Selector::Top)
                };
                let (which, most) = (vec![test.unwrap_or(usual)], numbers.test.and(numbers.first));
                let again = Again { extra, which, repeats: matches!(name, "rr" | "x"), most };
                self.must_end(&again, set)?;
                Step::Again(again)
            }
            "k" | "kh" | "kl" | "d" | "dh" | "dl" => {
                let number = numbers.first.unwrap_or(1).max(1);
                let which =
                    if matches!(name, "k" | "kh" | "dh") { Selector::Highest } else { Selector::Lowest }(
                        Roll::whole(number),
                    );
                match size(set) {
                    _ if name.starts_with('k') => Step::Keep(vec![which]),
                    Some(size) if size > number => Step::Drop(vec![which]),
                    Some(_) => {
                        return mistake(
                            "Foundry drops nothing where it would drop all",
                            "drop fewer dice than there are, or leave the drop out",
                        );
                    }
                    None => Step::DropSome(which),
                }
            }
            "cs" | "cf" => {
                let Some(test) = test else {
                    return mistake(
                        "with no number, Foundry counts nothing here, whatever its manual says",
                        &format!("name the face, as in `{name}=6`"),
                    );
                };
                Step::Score(if name == "cs" { Score::Success(test) } else { Score::Failure(test) })
            }
            "df" | "sf" => {
                if test.is_none() && !is_counted {
                    return mistake(
                        "with no number and no count before it, this does nothing in Foundry",
                        "name the face, as in `df=1`",
                    );
                }
                Step::Score(Score::Deduct { test, by_face: name == "sf" })
            }
            "c" => Step::Score(Score::Success(test.ok_or_else(bare)?)),
            "even" | "odd" => Step::Score(Score::Parity((name == "odd").into())),
            "min" => Step::Score(Score::AtLeast(numbers.first.ok_or_else(bare)?)),
            "max" => Step::Score(Score::AtMost(numbers.first.ok_or_else(bare)?)),
            _ => match numbers
                .test
                .or(numbers.first.map(|number| (Comparison::Equal, number)))
                .ok_or_else(bare)?
            {
                (_, 0) => return Ok(None),
                (comparison, number) => {
                    Step::Margin(number, !matches!(comparison, Comparison::Less | Comparison::AtMost))
                }
            },
        }))
    }
}

/// How many members are left after its steps, where that is plain.
fn size(set: &Set) -> Option<i64> {
    let first = match &set.members {
        Members::Dice(dice) => dice.count.as_whole()?,
        Members::Totals(rolls) => rolls.len() as i64,
        Members::Joined(_) => return None,
    };
    set.steps.iter().try_fold(first, |size, step| match step {
        Step::Again(again) if again.extra == Extra::Replaces => Some(size),
        Step::Score(_) | Step::Margin(..) => Some(size),
        Step::Keep(which) | Step::Drop(which)
            if let [Selector::Highest(number) | Selector::Lowest(number)] = &which[..] =>
        {
            number
                .as_whole()
                .map(|number| if matches!(step, Step::Keep(_)) { size.min(number) } else { size - number })
        }
        _ => None,
    })
}

fn unknown(word: &str, known: &[&str]) -> Diagnostic {
    let mut known = Vec::from_iter(known.iter().map(|name| format!("`{name}`")));
    known.sort();
    Diagnostic::error(format!("Foundry has no modifier `{word}` here"))
        .hint(format!("it has {}", known.join(", ")))
}

/// Moves the scores behind the steps that look at the whole roll, and the margin to the end.
fn in_order(mut set: Set) -> Result<Set> {
    let is_margin = |step: &Step| matches!(step, Step::Margin(..));
    let margins = Vec::from_iter(set.steps.extract_if(.., |step| is_margin(step)));
    let margin = margins.into_iter().max_by_key(|step| matches!(step, Step::Margin(_, true)));
    let (is_score, adds) =
        (|step: &Step| matches!(step, Step::Score(_)), |step: &Step| matches!(step, Step::Again(_)));
    let unordered = |what: &str| {
        let error = Diagnostic::limit(format!(
            "{what}, the result depends on the order of the dice, which is not followed"
        ));
        Err(error
            .at(set.span)
            .hint("write limited rerolls first, then other rerolls and explosions, then the rest"))
    };
    let limited = set.steps.iter().rposition(|step| {
        matches!(step, Step::Again(Again { extra: Extra::Replaces, most: Some(_), which, .. })
            if !matches!(which[0], Selector::Test(Comparison::Equal, _)))
    });
    if limited.is_some_and(|at| set.steps[..at].iter().any(adds)) {
        return unordered("with a limited reroll after new dice");
    }
    if let Some(first) = set.steps.iter().position(is_score) {
        let later = &set.steps[first..];
        match (later.iter().any(adds), later.iter().all(Step::is_local)) {
            (true, false) => {
                return unordered(
                    "with new dice after a count or a bound, and a keep, a drop or a limit too",
                );
            }
            (true, true) => {}
            (false, _) => match (&set.steps[first], later[1..].iter().any(is_score)) {
                // A lone bound keeps the order of the faces, so it may as well change them.
                (&Step::Score(Score::AtLeast(low)), false) => {
                    set.steps[first] = Step::Raise(Roll::whole(low))
                }
                (&Step::Score(Score::AtMost(high)), false) => {
                    set.steps[first] = Step::Lower(Roll::whole(high))
                }
                _ => set.steps.sort_by_key(is_score),
            },
        }
    }
    set.steps.extend(margin);
    Ok(set)
}
