//! Avrae's operations and sets, after its roller `d20`. They act in their written order.

use oddsmith_core::notation::Comparison;
use oddsmith_core::{Diagnostic, Result};

use super::reader::Reader;
use super::tree::{Again, Extra, Faces, Members, Roll, Selector, Set, Step};

const COMPARISONS: &[(&str, &str)] = &[
    ("==", "is_equal"),
    ("!=", "is_unequal"),
    (">=", "is_at_least"),
    ("<=", "is_at_most"),
    ("<", "is_less"),
    (">", "is_greater"),
];

impl Reader<'_> {
    pub fn avrae_formula(&mut self) -> Result<Roll> {
        let mut roll = self.sum()?;
        while let Some(name) = self.operator(COMPARISONS) {
            self.deepen()?;
            roll = Roll::Call(name, vec![roll, self.sum()?]);
        }
        Ok(roll)
    }

    /// After the opening bracket. Without a comma, operations go on with the set inside.
    pub fn avrae_set(&mut self, start: usize) -> Result<Roll> {
        let (mut rolls, mut has_comma) = (Vec::new(), false);
        while self.operator(&[(")", ())]).is_none() {
            rolls.push(self.formula()?);
            if self.operator(&[(",", ())]).is_none() {
                self.close(")")?;
                break;
            }
            has_comma = true;
        }
        let (span, is_operated) = (self.since(start), self.rest().starts_with(['k', 'p']));
        let set = match rolls.pop_if(|_| !has_comma) {
            Some(roll) if !is_operated => return Ok(roll),
            Some(Roll::Set(set)) => Set { span, ..*set },
            last => Set {
                members: Members::Totals(rolls.into_iter().chain(last).collect()),
                steps: Vec::new(),
                span,
            },
        };
        self.operations(set, &["k", "p"])
    }

    pub fn avrae_operations(&mut self, set: Set) -> Result<Roll> {
        self.operations(set, &["k", "p", "rr", "ro", "ra", "e", "mi", "ma"])
    }

    fn operations(&mut self, mut set: Set, known: &[&'static str]) -> Result<Roll> {
        let mut operations = Vec::<(&str, Vec<Selector>)>::new();
        for read in set.steps.len().. {
            let Some(&name) = known.iter().find(|name| self.eat(name)) else { break };
            let Some(selector) = self.selector()? else {
                return Err(self
                    .unexpected("a number")
                    .hint("Avrae needs one after each operation, as in `2d20kh1`"));
            };
            self.one_more(read, set.span.start)?;
            match operations.last_mut() {
                Some((last, which)) if *last == name && !name.starts_with('m') => which.push(selector),
                _ => operations.push((name, vec![selector])),
            }
        }
        set.span.end = self.at;
        for (name, which) in operations {
            let (extra, repeats, most) = match (name, &which[..]) {
                ("mi" | "ma", [Selector::Test(Comparison::Equal, number)]) => {
                    set.steps.push(if name == "mi" { Step::Raise } else { Step::Lower }(number.clone()));
                    continue;
                }
                ("mi" | "ma", _) => {
                    return Err(Diagnostic::error(format!("`{name}` takes a plain number"))
                        .at(set.span)
                        .hint(format!("write `{name}3`")));
                }
                ("k" | "p", _) => {
                    set.steps.push(if name == "k" { Step::Keep } else { Step::Drop }(which));
                    continue;
                }
                ("rr", _) if which.iter().any(Selector::is_by_rank) => {
                    let error = Diagnostic::error(
                        "this roll never ends, since some die is always the highest or the lowest",
                    );
                    return Err(error.at(set.span).hint("to reroll it once, write `ro`"));
                }
                ("rr" | "ro", _) => (Extra::Replaces, name == "rr", None),
                _ => (Extra::Joins, name == "e", (name == "ra").then_some(1)),
            };
            let again = Again { extra, which, repeats, most };
            self.must_end(&again, &set)?;
            set.steps.push(Step::Again(again));
        }
        Ok(set.into())
    }

    fn selector(&mut self) -> Result<Option<Selector>> {
        type Kind = fn(Roll) -> Selector;
        let kinds: [(&str, Kind); 5] = [
            ("h", Selector::Highest),
            ("l", Selector::Lowest),
            ("<", |number| Selector::Test(Comparison::Less, number)),
            (">", |number| Selector::Test(Comparison::Greater, number)),
            ("", |number| Selector::Test(Comparison::Equal, number)),
        ];
        let kind = self.any(&kinds);
        Ok(kind.zip(self.digits()?).map(|(kind, number)| kind(Roll::whole(number))))
    }
}

/// Rolls a `1d20` that starts the roll twice, and keeps one. Says whether there was one.
pub fn roll_twice(roll: &mut Roll, keeps_highest: bool) -> bool {
    let Roll::Set(set) = roll else {
        return roll.parts().into_iter().next().is_some_and(|first| roll_twice(first, keeps_highest));
    };
    match &mut set.members {
        Members::Dice(dice) if let Faces::Sides(sides) = &dice.faces => {
            let is_d20 = (dice.count.as_whole(), sides.as_whole()) == (Some(1), Some(20));
            if is_d20 {
                dice.count = Roll::whole(2);
                let which = if keeps_highest { Selector::Highest } else { Selector::Lowest }(Roll::whole(1));
                set.steps.insert(0, Step::Keep(vec![which]));
            }
            is_d20
        }
        Members::Totals(rolls) => rolls.first_mut().is_some_and(|first| roll_twice(first, keeps_highest)),
        _ => false,
    }
}
