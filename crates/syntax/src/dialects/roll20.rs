//! Roll20's modifiers and groups, after its Dice Reference. They act in its order, however they are written:
//! explosions and rerolls while the dice roll, and then keeps, drops, successes and failures.

use oddsmith_core::notation::Comparison;
use oddsmith_core::{Diagnostic, Interval, Rational, Result, Span};

use super::reader::{Reader, chain};
use super::tree::{Again, Dice, Extra, Members, Roll, Score, Selector, Set, Step};

const SIGNS: &[(&str, Comparison)] = &[
    (">=", Comparison::AtLeast),
    ("<=", Comparison::AtMost),
    (">", Comparison::AtLeast),
    ("<", Comparison::AtMost),
    ("=", Comparison::Equal),
];

/// The modifiers that a group may have too.
#[derive(Default)]
struct Tally {
    picks: Vec<Step>,
    success: Option<Selector>,
    failure: Option<(Selector, Span)>,
}

impl Tally {
    /// Its steps, with `map` done to each die before it is tested.
    fn steps(mut self, map: Option<Roll>) -> Result<Vec<Step>> {
        if let (None, Some((_, span))) = (&self.success, &self.failure) {
            let error = Diagnostic::error("Roll20 counts failures only beside successes").at(*span);
            return Err(error.hint("give a target too, as in `6d10>8f1`"));
        }
        self.picks.sort_by_key(|pick| matches!(pick, Step::Drop(_)));
        let scores =
            self.success.map(Score::Success).into_iter().chain(self.failure.map(|own| Score::Cancel(own.0)));
        Ok(self.picks.into_iter().chain(map.map(Step::Map)).chain(scores.map(Step::Score)).collect())
    }
}

impl Reader<'_> {
    /// A target after a sum is that of a group around the sum.
    pub fn roll20_formula(&mut self) -> Result<Roll> {
        self.spaces();
        let (start, sum, end) = (self.at, self.sum()?, self.at);
        self.skip();
        if SIGNS.iter().any(|(sign, _)| self.has(sign)) {
            return self.roll20_group(vec![sum], start);
        }
        self.at = end;
        Ok(sum)
    }

    fn number(&mut self) -> Result<Option<Roll>> {
        if self.rest().starts_with(['@', '?']) {
            return Err(self.unexpected("a number"));
        }
        if self.has("[[") { self.amount() } else { Ok(self.digits()?.map(Roll::whole)) }
    }

    fn compare_point(&mut self) -> Result<Option<Selector>> {
        let Some(comparison) = self.any(SIGNS) else {
            return Ok(self.number()?.map(|number| Selector::Test(Comparison::Equal, number)));
        };
        self.spaces();
        let number = self.number()?.ok_or_else(|| self.unexpected("a number"))?;
        Ok(Some(Selector::Test(comparison, number)))
    }

    /// Whether one more modifier was read into `tally`.
    fn tallied(&mut self, tally: &mut Tally) -> Result<bool> {
        let start = self.at;
        let picks = [("kh", (true, true)), ("kl", (true, false)), ("k", (true, true))];
        let drops = [("dh", (false, true)), ("dl", (false, false)), ("d", (false, false))];
        if let Some((keeps, highest)) = self.any(&picks).or_else(|| self.any(&drops)) {
            let number = self.number()?.unwrap_or(Roll::whole(1));
            let which = vec![if highest { Selector::Highest(number) } else { Selector::Lowest(number) }];
            tally.picks.push(if keeps { Step::Keep(which) } else { Step::Drop(which) });
        } else if tally.failure.is_none() && self.eat("f") {
            let test = self.compare_point()?.ok_or_else(|| self.unexpected("the face that fails"))?;
            tally.failure = Some((test, self.since(start)));
        } else if tally.success.is_none() && self.rest().starts_with(['<', '>', '=']) {
            tally.success = self.compare_point()?;
        }
        Ok(self.at > start)
    }

    pub fn roll20_modifiers(&mut self, mut set: Set) -> Result<Roll> {
        const AGAIN: &[(&str, (Extra, bool))] = &[
            ("!!", (Extra::Compounds, true)),
            ("!p", (Extra::Penetrates, true)),
            ("!", (Extra::Joins, true)),
            ("ro", (Extra::Replaces, false)),
            ("r", (Extra::Replaces, true)),
        ];
        let (mut tally, mut rules, mut matches) = (Tally::default(), Vec::<Again>::new(), None);
        for read in 0.. {
            self.one_more(read, set.span.start)?;
            if let Some((extra, repeats)) = self.any(AGAIN) {
                let usual = if extra == Extra::Replaces { Selector::equal(1) } else { Selector::Top };
                let test = self.compare_point()?.unwrap_or(usual);
                match rules.iter_mut().find(|rule| (rule.extra, rule.repeats) == (extra, repeats)) {
                    Some(rule) => rule.which.push(test),
                    None => rules.push(Again { extra, which: vec![test], repeats, most: None }),
                }
            } else if self.eat("cs") || self.eat("cf") {
                self.compare_point()?;
            } else if let Some(counts) = self.any(&[("mt", true), ("m", false)]) {
                let least = self.digits()?.unwrap_or(2);
                matches =
                    Some(Step::Matches(least, Vec::from_iter(self.compare_point()?))).filter(|_| counts);
            } else if !(self.eat("sa") || self.eat("sd") || self.eat("s") || self.tallied(&mut tally)?) {
                break;
            }
        }
        set.span.end = self.at;
        rules.iter().try_for_each(|rule| self.must_end(rule, &set))?;
        if rules.iter().filter(|rule| rule.extra != Extra::Replaces).count() > 1 {
            return Err(Diagnostic::error("these dice explode in two ways")
                .at(set.span)
                .hint("keep one of `!`, `!!` and `!p`"));
        }
        if matches.is_some() && tally.success.is_some() {
            let error = Diagnostic::error("these dice count both matches and successes").at(set.span);
            return Err(
                error.hint("to count only high matches, write the target after `mt`, as in `5d6mt>4`")
            );
        }
        if let Members::Dice(dice) = &set.members {
            explosions_are_clear(dice, &rules).map_err(|error| error.at(set.span))?;
        }
        rules.sort_by_key(|rule| (rule.extra != Extra::Replaces, !rule.repeats));
        let added = rules.pop_if(|rule| matches!(rule.extra, Extra::Joins | Extra::Penetrates));
        set.steps = added.map(Step::Again).into_iter().chain(tally.steps(None)?).chain(matches).collect();
        if let Members::Dice(dice) = &mut set.members {
            dice.innate = rules;
        }
        target_is_in_reach(&set)?;
        Ok(set.into())
    }

    /// The modifiers of a group of several rolls see their totals. Those of a group of one roll see its dice.
    pub fn roll20_group(&mut self, mut rolls: Vec<Roll>, start: usize) -> Result<Roll> {
        let (mut tally, mut read) = (Tally::default(), 0);
        while self.tallied(&mut tally)? {
            read += 1;
            self.one_more(read, start)?;
        }
        let span = self.since(start);
        let has_dice = rolls.len() == 1 && !dice_in(&mut rolls[0]).is_empty();
        let Some(mut roll) = rolls.pop_if(|_| has_dice) else {
            return Ok(Set { members: Members::Totals(rolls), steps: tally.steps(None)?, span }.into());
        };
        if tally.picks.is_empty() && tally.success.is_none() {
            return tally.steps(None).map(|_| Roll::Total(roll.into()));
        }
        let unclear = |message: &str| {
            Diagnostic::error(message)
                .at(span)
                .hint("to use the total, add a second roll, as in `{1d20+1d4, 0d0}>15`")
        };
        let places = dice_in(&mut roll).into_iter().map(|place| std::mem::replace(place, Roll::Each));
        let sets = Vec::from_iter(
            places.filter_map(|roll| if let Roll::Set(set) = roll { Some(*set) } else { None }),
        );
        let is_counted =
            |set: &Set| set.steps.iter().any(|step| matches!(step, Step::Score(_) | Step::Matches(..)));
        if sets.iter().any(is_counted) {
            return Err(unclear("the dice of this group are already counted"));
        }
        let mut rest = Vec::new();
        let map = match (&tally.success, sets.len()) {
            (Some(_), 1) => Some(roll).filter(|roll| !matches!(roll, Roll::Each)),
            (Some(_), _) => {
                return Err(unclear(
                    "Roll20 tests a group of one roll die by die, so it can have only one dice term",
                ));
            }
            (None, _) => {
                rest = terms(roll).filter(|term| !matches!(term, ("+", Roll::Each))).collect();
                if rest.iter().any(|(_, term)| term.has_each()) {
                    return Err(unclear(
                        "to keep or drop among the dice of a group, they must be added together",
                    ));
                }
                None
            }
        };
        let mut set = match <[Set; 1]>::try_from(sets) {
            Ok([set]) => Set { span, ..set },
            Err(sets) => Set { members: Members::Joined(sets), steps: Vec::new(), span },
        };
        set.steps.extend(tally.steps(map)?);
        target_is_in_reach(&set)?;
        Ok(chain(set.into(), rest))
    }
}

/// Refuses an explosion that no face sets off, and a face that is also rerolled, which the reference leaves open.
fn explosions_are_clear(dice: &Dice, rules: &[Again]) -> Result<()> {
    let Some(explosion) = rules.iter().find(|rule| rule.extra != Extra::Replaces) else { return Ok(()) };
    if dice.faces.passing(&explosion.which).is_some_and(|(some, _)| !some) {
        return Err(Diagnostic::error("no face of these dice can explode")
            .note("in Roll20, a test directly after `!` says which faces explode")
            .hint("to count the dice that reach a target, name the face first, as in `4d6!!6>7`")
            .hint("to compare the total, add a second roll, as in `{4d6!, 0d0}>15`"));
    }
    let rerolls = rules.iter().filter(|rule| rule.extra == Extra::Replaces).flat_map(|rule| &rule.which);
    if rerolls.into_iter().any(|reroll| dice.faces.share_one(&explosion.which, reroll)) {
        return Err(Diagnostic::error("a face of these dice is both rerolled and explodes")
            .hint("leave that face out of one of the two tests"));
    }
    Ok(())
}

/// Refuses a target that lies beyond every one of several dice, since it was meant for their total.
fn target_is_in_reach(set: &Set) -> Result<()> {
    let Members::Dice(dice) = &set.members else { return Ok(()) };
    let mut range = dice.range();
    let mut is_one_die = dice.count.as_whole() == Some(1);
    for step in &set.steps {
        match step {
            Step::Again(rule) => {
                is_one_die = false;
                range =
                    if rule.extra == Extra::Penetrates { range.plus(&Interval::new(-1, 0)) } else { range };
            }
            Step::Keep(which) if let [Selector::Highest(kept) | Selector::Lowest(kept)] = &which[..] => {
                is_one_die |= kept.as_whole() == Some(1);
            }
            Step::Map(roll) => range = roll.range(&range),
            Step::Score(Score::Success(Selector::Test(_, target))) if !is_one_die => {
                let Some((target, most)) = target.as_whole().zip(range.high.as_ref()) else { continue };
                if Rational::from(target) > *most {
                    return Err(Diagnostic::error(format!("no die here can reach the target {target}"))
                        .at(set.span)
                        .note(format!("Roll20 tests each die on its own, and one gives at most {most}"))
                        .hint("to count successes, name a target that one die can reach")
                        .hint("to compare the total, add a second roll, as in `{2d6+3, 0d0}>10`"));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn terms(roll: Roll) -> impl Iterator<Item = (&'static str, Roll)> {
    let (first, rest) = match roll {
        Roll::Chain(first, rest) if matches!(rest[0].0, "+" | "-") => (*first, rest),
        other => (other, Vec::new()),
    };
    [("+", first)].into_iter().chain(rest)
}

/// The dice terms among the operands, however deep.
fn dice_in(roll: &mut Roll) -> Vec<&mut Roll> {
    match roll {
        Roll::Set(set) if matches!(set.members, Members::Dice(_)) => vec![roll],
        _ => roll.parts().into_iter().flat_map(dice_in).collect(),
    }
}
