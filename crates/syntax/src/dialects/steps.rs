//! Any set as a function of our language, one step after another.
//!
//! The steps up to the last that compares dice work on a sorted hand. The others are done to each die alone, where
//! an explosion only adds to a total and so stays exact.

use super::lower::{Writer, again, arithmetic, die, sign};
use super::tree::{Again, Extra, Faces, Members, Roll, Score, Selector, Set, Step};

/// The function of one set.
struct Body<'a> {
    writer: &'a mut Writer,
    faces: Option<&'a Faces>,
    /// How one more die is rolled.
    die: String,
    /// The numbers that are rolled once for the whole set, each with its text.
    amounts: Vec<(*const Roll, String)>,
}

impl Writer {
    /// The call of a function that gives the total, or else the hand.
    pub fn stepwise(&mut self, members: &Members, steps: &[Step], is_hand: bool) -> String {
        let faces = if let Members::Dice(dice) = members { Some(&dice.faces) } else { None };
        let mut body = Body { writer: self, faces, die: String::new(), amounts: Vec::new() };
        let split = if is_hand {
            steps.len()
        } else {
            steps.iter().rposition(|step| !step.is_local()).map_or(0, |last| last + 1)
        };
        let (mut shared, own) = steps.split_at(split);
        let mut lines = Vec::new();
        let hand = match members {
            Members::Dice(dice) => {
                body.die = die(dice, &mut |roll| body.amount(roll));
                let (count, mut first) = (body.amount(&dice.count), body.die.clone());
                if shared.is_empty() && !is_hand {
                    let worth = body.worth(own, &first);
                    return body
                        .finish(format!("var total = 0\nrepeat {count} {{ total += {worth} }}\ntotal"));
                }
                // A first reroll is part of the die, which spares going through the hands.
                if let [Step::Again(rule @ Again { extra: Extra::Replaces, .. }), later @ ..] = shared
                    && dice.faces.passing(&rule.which).is_some()
                    && !body.writer.is_plain
                    && let Some(reroll) = again(rule, &dice.faces, &mut |roll| body.amount(roll))
                {
                    (first, shared) = (first + &reroll, later);
                }
                format!("pool({count}, {first})")
            }
            Members::Totals(rolls) => format!(
                "sorted([{}])",
                Vec::from_iter(rolls.iter().map(|roll| body.writer.roll(roll))).join(", ")
            ),
            Members::Joined(sets) => {
                // No member can give more than are kept of all.
                let kept = steps.first().filter(
                    |step| matches!(kept_end(step), Some((_, number)) if number.as_whole().is_some()),
                );
                let hand = |Set { members, steps, .. }: &Set| {
                    body.writer.stepwise(members, &Vec::from_iter(steps.iter().chain(kept).cloned()), true)
                };
                format!("sorted({})", Vec::from_iter(sets.iter().map(hand)).join(" + "))
            }
        };
        lines.push(format!("let hand0 = {hand}"));
        for (at, step) in shared.iter().enumerate() {
            let next = body.on_hand(step, shared.get(at + 1), &format!("hand{at}"));
            lines.push(format!("let hand{} = {next}", at + 1));
        }
        let hand = format!("hand{}", shared.len());
        lines.push(match own {
            _ if is_hand => hand,
            [] => format!("sum({hand})"),
            _ if own.iter().any(|step| matches!(step, Step::Again(_))) => {
                format!("var total = 0\nfor x in {hand} {{ total += {} }}\ntotal", body.worth(own, "x"))
            }
            _ => format!("sum([{} for x in {hand}])", body.worth(own, "x")),
        });
        body.finish(lines.join("\n"))
    }

    fn function(&mut self, parameters: &str, body: &str) -> String {
        let name = format!("part{}", self.functions.len() + 1);
        self.functions.push(format!("fn {name}({parameters}) {{\n{body}\n}}"));
        name
    }
}

/// The function that keeps as a step does, and how many, if it keeps one end of the hand.
fn kept_end(step: &Step) -> Option<(&'static str, &Roll)> {
    match step {
        Step::Keep(which) if let [Selector::Highest(number)] = &which[..] => Some(("highest", number)),
        Step::Keep(which) if let [Selector::Lowest(number)] = &which[..] => Some(("lowest", number)),
        _ => None,
    }
}

impl Body<'_> {
    fn amount(&mut self, roll: &Roll) -> String {
        if let Roll::Number(digits) = roll {
            return digits.clone();
        }
        let known = self.amounts.iter().position(|(own, _)| std::ptr::eq(*own, roll));
        let at = known.unwrap_or_else(|| {
            self.amounts.push((roll, self.writer.roll(roll)));
            self.amounts.len() - 1
        });
        format!("amount{at}")
    }

    fn finish(self, body: String) -> String {
        let lets =
            self.amounts.iter().enumerate().map(|(at, (_, text))| format!("let amount{at} = {text}\n"));
        self.writer.function("", &(String::from_iter(lets) + &body)) + "()"
    }

    /// The call of a new function with one argument, which also sees the amounts.
    fn helper(&mut self, parameter: &str, argument: &str, body: &str) -> String {
        let amounts = String::from_iter((0..self.amounts.len()).map(|at| format!(", amount{at}")));
        format!("{}({argument}{amounts})", self.writer.function(&format!("{parameter}{amounts}"), body))
    }

    fn test(&mut self, tests: &[Selector], face: &str) -> String {
        let one = |test: &Selector| match (test, self.faces) {
            (Selector::Test(comparison, number), _) => {
                format!("{face} {} {}", sign(*comparison), self.amount(number))
            }
            (Selector::Top, Some(Faces::Sides(sides))) => format!("{face} == {}", self.amount(sides)),
            (Selector::Top, Some(Faces::Listed([.., top]))) => format!("{face} == {top}"),
            _ => "false".into(),
        };
        format!("({})", Vec::from_iter(tests.iter().map(one)).join(" or "))
    }

    /// The dice of a hand that any of `which` selects.
    fn selected(&mut self, which: &[Selector], hand: &str) -> String {
        let (ranks, tests): (Vec<_>, Vec<_>) = which.iter().partition(|own| own.is_by_rank());
        let by_value =
            (!tests.is_empty()).then(|| format!("[x for x in {hand} if {}]", self.test(which, "x")));
        let by_rank = ranks.into_iter().filter_map(|own| match own {
            Selector::Highest(number) => Some(format!("highest({hand}, {})", self.amount(number))),
            Selector::Lowest(number) => Some(format!("lowest({hand}, {})", self.amount(number))),
            _ => None,
        });
        by_rank.chain(by_value).reduce(|a, b| format!("either({a}, {b})")).unwrap_or_else(|| hand.into())
    }

    /// What a step that keeps the number of dice makes of one.
    fn mapped(&mut self, step: &Step, face: &str) -> String {
        match step {
            Step::Raise(low) => format!("max({face}, {})", self.amount(low)),
            Step::Lower(high) => format!("min({face}, {})", self.amount(high)),
            Step::Map(roll) => self.with_each(roll, face),
            _ => face.into(),
        }
    }

    fn with_each(&mut self, roll: &Roll, face: &str) -> String {
        match roll {
            Roll::Each => face.into(),
            _ if roll.has_each() => arithmetic(roll, &mut |part| self.with_each(part, face)),
            _ => self.amount(roll),
        }
    }

    fn on_hand(&mut self, step: &Step, next: Option<&Step>, hand: &str) -> String {
        match step {
            Step::Keep(which) => self.selected(which, hand),
            Step::Drop(which) => format!("without({hand}, {})", self.selected(which, hand)),
            Step::DropSome(which) => {
                let dropped = self.selected(std::slice::from_ref(which), hand);
                format!("if len({dropped}) < len({hand}) {{ without({hand}, {dropped}) }} else {{ {hand} }}")
            }
            Step::Matches(least, which) => {
                format!("[1 for row in faces({}) if row[1] >= {least}]", self.selected(which, hand))
            }
            Step::Again(Again { extra: Extra::Replaces, which, repeats: false, most: None })
                if !self.writer.is_plain =>
            {
                let chosen = self.selected(which, hand);
                format!("without({hand}, {chosen}) + pool(len({chosen}), {})", self.die)
            }
            Step::Again(rule) => {
                let body = self.again_on_hand(rule, next.and_then(kept_end));
                self.helper("first", hand, &body)
            }
            _ => format!("[{} for x in {hand}]", self.mapped(step, "x")),
        }
    }

    /// A loop that takes one new die at a time. If only one end is `kept` afterwards, the rest is forgotten at once.
    fn again_on_hand(&mut self, rule: &Again, kept: Option<(&str, &Roll)>) -> String {
        let (die, is_by_rank) = (self.die.clone(), rule.which.iter().any(Selector::is_by_rank));
        let chosen = self.selected(&rule.which, "first");
        if is_by_rank && rule.repeats {
            let due = self.selected(&rule.which, "hand");
            return format!(
                "var hand = first\nvar done = []\nloop {{\nlet due = without({due}, done)\nif len(due) == 0 {{ break }}\n\
                 done = sorted(done + due)\nhand = sorted(hand + pool(len(due), {die}))\n}}\nhand"
            );
        }
        let (replaces, most) = (rule.extra == Extra::Replaces, rule.most);
        let tidy = match kept {
            Some((end, number)) => format!("{end}(hand + [new], {})", self.amount(number)),
            None => "sorted(hand + [new])".into(),
        };
        let test = if rule.repeats { self.test(&rule.which, "face") } else { "false".into() };
        let new = if rule.extra == Extra::Penetrates { "face - 1" } else { "face" };
        let (limit, spend, may) = match most {
            Some(most) => (format!("var left = {most} - due\n"), "left -= 1; ", " and left > 0"),
            None => (String::new(), "", ""),
        };
        // The dice are alike but for their faces, so those that come first are a random draw.
        let chosen = match most {
            Some(most) if replaces => format!(
                "let all = {chosen}\nlet chosen = draw(all, min({most}, len(all)))\nvar due = len(chosen)"
            ),
            Some(most) => format!("var due = min({most}, len({chosen}))"),
            None => format!("let chosen = {chosen}\nvar due = len(chosen)"),
        };
        let (start, skip) = if replaces { ("without(first, chosen)", "; continue") } else { ("first", "") };
        format!(
            "{chosen}\n{limit}var hand = {start}\nwhile due > 0 {{\ndue -= 1\nlet face = {die}\n\
             if {test}{may} {{ {spend}due += 1{skip} }}\nlet new = {new}\nhand = {tidy}\n}}\nhand"
        )
    }

    /// The call of a function that gives what one die adds to the total after these steps.
    fn worth(&mut self, steps: &[Step], face: &str) -> String {
        let fresh = |at: usize| format!("worth{at} = face{at}; missed{at} = false; failed{at} = false");
        let mut inner = format!("total += worth{}", steps.len());
        for (at, step) in steps.iter().enumerate().rev() {
            let [face, worth, missed, failed] =
                ["face", "worth", "missed", "failed"].map(|name| format!("{name}{at}"));
            let next = at + 1;
            let copy = format!(
                "var face{next} = {face}; var worth{next} = {worth}; var missed{next} = {missed}; var failed{next} = {failed}"
            );
            let (die, renewed) = (self.die.clone(), fresh(at));
            inner = match step {
                Step::Again(rule) => {
                    let test = self.test(&rule.which, &face);
                    match (rule.extra, rule.repeats) {
                        (Extra::Replaces, repeats) => {
                            let keyword = if repeats { "while" } else { "if" };
                            format!("{keyword} {test} {{ {face} = {die}; {renewed} }}\n{copy}\n{inner}")
                        }
                        (extra, repeats) => {
                            let is_last = if repeats {
                                format!("not {test}")
                            } else {
                                format!("is_new{at} or not {test}")
                            };
                            let less = match extra {
                                Extra::Penetrates => {
                                    format!("if is_new{at} {{ face{next} -= 1; worth{next} -= 1 }}")
                                }
                                _ => String::new(),
                            };
                            format!(
                                "var is_new{at} = false\nloop {{\n{copy}\n{less}\n{inner}\nif {is_last} {{ break }}\n\
                                 is_new{at} = true; {face} = {die}; {renewed}\n}}"
                            )
                        }
                    }
                }
                Step::Keep(which) => format!("if {} {{\n{copy}\n{inner}\n}}", self.test(which, &face)),
                Step::Drop(which) => format!("if not {} {{\n{copy}\n{inner}\n}}", self.test(which, &face)),
                Step::Score(score) => {
                    format!("{}\n{copy}\n{inner}", self.score(score, [&face, &worth, &missed, &failed]))
                }
                _ => format!("{face} = {}; {worth} = {face}\n{copy}\n{inner}", self.mapped(step, &face)),
            };
        }
        let start =
            "var total = 0; var face0 = face; var worth0 = face; var missed0 = false; var failed0 = false";
        self.helper("face", face, &format!("{start}\n{inner}\ntotal"))
    }

    /// `missed` is a die that a count of successes passed over, and `failed` one that is marked as a failure.
    fn score(&mut self, score: &Score, [face, worth, missed, failed]: [&str; 4]) -> String {
        let mut test = |test: &Selector| self.test(std::slice::from_ref(test), face);
        let counted = |test: &str| format!("{worth} = if {test} {{ 1 }} else {{ 0 }}");
        match score {
            Score::Success(own) => {
                let test = test(own);
                format!("{}; {missed} = not {test}; {failed} = {failed} and not {test}", counted(&test))
            }
            Score::Failure(own) => {
                let test = test(own);
                format!("{}; {failed} = {test}; {missed} = {missed} and not {test}", counted(&test))
            }
            Score::Parity(rest) => {
                format!("{missed} = {face} mod 2 != {rest}; {}", counted(&format!("not {missed}")))
            }
            Score::Cancel(own) => format!("if {} {{ {worth} -= 1 }}", test(own)),
            Score::Deduct { test: own, by_face } => {
                let (test, size) =
                    (own.as_ref().map_or(missed.into(), test), if *by_face { face } else { "1" });
                format!(
                    "if {test} {{ {failed} = true; {missed} = false }}\nif {failed} {{ {worth} = -{size} }}"
                )
            }
            Score::AtLeast(low) => format!("if {face} < {low} {{ {worth} = {low} }}"),
            Score::AtMost(high) => format!("if {face} > {high} {{ {worth} = {high} }}"),
        }
    }
}
