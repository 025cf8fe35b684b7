//! A roll as the text of a program in our language: its arithmetic, and the sets that one dice term can say.

use oddsmith_core::notation::Comparison;

use super::tree::{Again, Dice, Extra, Faces, Members, Roll, Score, Selector, Set, Step};

/// What the dialects have, and our language spells otherwise.
const HELPERS: &str = "
fn trunc(x) { if x < 0 { ceil(x) } else { floor(x) } }
fn nearest(x) { floor(x + 1/2) }
fn remainder(a, b) { a - b * trunc(a / b) }
fn sign(x) { if x < 0 { -1 } else if x > 0 { 1 } else { 0 } }
fn pow(a, b) { a ^ b }
fn is_equal(a, b) { if a == b { 1 } else { 0 } }
fn is_unequal(a, b) { if a != b { 1 } else { 0 } }
fn is_less(a, b) { if a < b { 1 } else { 0 } }
fn is_at_most(a, b) { if a <= b { 1 } else { 0 } }
fn is_greater(a, b) { if a > b { 1 } else { 0 } }
fn is_at_least(a, b) { if a >= b { 1 } else { 0 } }
fn either(a, b) { a + without(b, a) }
";

#[derive(Default)]
pub struct Writer {
    pub functions: Vec<String>,
    /// Whether every set is written out step by step. The tests hold dice terms to that.
    pub is_plain: bool,
}

/// How the numbers of a set are written.
pub type Amounts<'a> = &'a mut dyn FnMut(&Roll) -> String;

impl Writer {
    pub fn program<'a>(mut self, rolls: impl Iterator<Item = &'a Roll>) -> String {
        let outputs = Vec::from_iter(rolls.map(|roll| format!("output \"roll\": {}", self.roll(roll))));
        [outputs.join("\n"), self.functions.join("\n"), HELPERS.into()].join("\n")
    }

    pub fn roll(&mut self, roll: &Roll) -> String {
        match roll {
            Roll::Total(inner) => self.roll(inner),
            Roll::Set(set) => self.set(set),
            _ => arithmetic(roll, &mut |part| self.roll(part)),
        }
    }

    fn set(&mut self, set: &Set) -> String {
        let (steps, margin) = match &set.steps[..] {
            [steps @ .., Step::Margin(number, is_over)] => (steps, Some((number, is_over))),
            steps => (steps, None),
        };
        let (known, is_plain) = (self.functions.len(), self.is_plain);
        let amount: Amounts = &mut |roll| self.roll(roll);
        let short = match (&set.members, steps) {
            _ if is_plain => None,
            (Members::Dice(dice), _) => term(dice, steps, amount),
            (Members::Totals(rolls), [Step::Keep(which)]) if rolls.len() > 1 => match &which[..] {
                [Selector::Highest(one)] if one.as_whole() == Some(1) => Some(call("max", rolls, amount)),
                [Selector::Lowest(one)] if one.as_whole() == Some(1) => Some(call("min", rolls, amount)),
                _ => None,
            },
            _ => None,
        };
        let total = short.unwrap_or_else(|| {
            self.functions.truncate(known);
            self.stepwise(&set.members, steps, false)
        });
        match margin {
            Some((number, true)) => format!("({total} - {number})"),
            Some((number, false)) => format!("({number} - {total})"),
            None => total,
        }
    }
}

/// A number, an operator or a call, with its operands as `part` writes them.
pub fn arithmetic(roll: &Roll, part: Amounts) -> String {
    match roll {
        Roll::Number(digits) => digits.clone(),
        Roll::Chain(first, rest) => {
            let first = part(first);
            format!(
                "({})",
                rest.iter().fold(first, |text, (sign, next)| text + &format!(" {sign} {}", part(next)))
            )
        }
        Roll::Call(name, arguments) => call(name, arguments, part),
        _ => part(roll),
    }
}

fn call(name: &str, arguments: &[Roll], part: Amounts) -> String {
    format!("{name}({})", Vec::from_iter(arguments.iter().map(part)).join(", "))
}

pub fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Greater => ">",
        Comparison::AtLeast => ">=",
    }
}

fn bracketed(number: &Roll, amount: Amounts) -> String {
    number.as_whole().map_or_else(|| format!("({})", amount(number)), |whole| whole.to_string())
}

/// A modifier of our language, once for each test.
fn modifier(name: &str, tests: &[Selector], amount: Amounts) -> Option<String> {
    let one = |test: &Selector| match test {
        Selector::Test(Comparison::Equal, number) => Some(format!("{name}{}", bracketed(number, amount))),
        Selector::Test(comparison, number) => {
            Some(format!("{name}{}{}", sign(*comparison), bracketed(number, amount)))
        }
        Selector::Top => Some(name.to_string()),
        _ => None,
    };
    tests.iter().map(one).collect()
}

/// Our language refuses a test that no face passes, and other tools ignore it.
pub fn again(rule: &Again, faces: &Faces, amount: Amounts) -> Option<String> {
    let name = match (rule.extra, rule.repeats, rule.most) {
        (Extra::Replaces, true, None) => "rr",
        (Extra::Replaces, false, None) => "ro",
        (Extra::Joins, true, None) => "!",
        (Extra::Penetrates, true, None) => "!p",
        (Extra::Compounds, true, None) => "!!",
        _ => return None,
    };
    let may_pass = |test: &&Selector| faces.passing(std::slice::from_ref(test)).is_none_or(|(some, _)| some);
    // Two bare `!` in a row would be `!!`.
    let mut tests = Vec::from_iter(rule.which.iter().filter(may_pass).cloned());
    let top = Vec::from_iter(tests.extract_if(.., |test| matches!(test, Selector::Top))).pop();
    modifier(name, &Vec::from_iter(tests.into_iter().chain(top)), amount)
}

/// One die, with what it does as it is rolled.
pub fn die(dice: &Dice, amount: Amounts) -> String {
    let faces = match &dice.faces {
        Faces::Sides(sides) => bracketed(sides, amount),
        Faces::Listed(faces) => {
            format!("{{{}}}", Vec::from_iter(faces.iter().map(i64::to_string)).join(", "))
        }
    };
    dice.innate
        .iter()
        .filter_map(|rule| again(rule, &dice.faces, amount))
        .fold(format!("d{faces}"), |text, rule| text + &rule)
}

/// The dice term that does these steps, if they come in the order in which its modifiers act.
fn term(dice: &Dice, steps: &[Step], amount: Amounts) -> Option<String> {
    const PICKS: u8 = 5;
    let (mut text, mut reached) = (bracketed(&dice.count, amount) + &die(dice, amount), 0);
    for step in steps {
        let (stage, written) = match step {
            // Our rerolls also meet the dice of an explosion, and our `!p` adds to the same die.
            Step::Again(rule) if rule.extra == Extra::Penetrates && steps.len() > 1 => return None,
            Step::Again(rule) if dice.faces.passing(&rule.which).is_some() || !dice.innate.is_empty() => {
                (1, again(rule, &dice.faces, amount)?)
            }
            Step::Raise(low) => (3, format!("min{}", bracketed(low, amount))),
            Step::Lower(high) => (4, format!("max{}", bracketed(high, amount))),
            Step::Keep(which) | Step::Drop(which) => {
                let verb = if matches!(step, Step::Keep(_)) { "k" } else { "d" };
                match &which[..] {
                    [Selector::Highest(number)] => (PICKS, format!("{verb}h{}", bracketed(number, amount))),
                    [Selector::Lowest(number)] => (PICKS, format!("{verb}l{}", bracketed(number, amount))),
                    _ => return None,
                }
            }
            Step::Score(Score::Success(test @ Selector::Test(..))) => {
                (6, modifier("cs", std::slice::from_ref(test), amount)?)
            }
            Step::Score(Score::Cancel(test)) => (7, modifier("df", std::slice::from_ref(test), amount)?),
            _ => return None,
        };
        if stage < reached || (stage == reached && stage != PICKS) {
            return None;
        }
        (text, reached) = (text + &written, stage);
    }
    Some(text)
}
