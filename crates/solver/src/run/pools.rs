//! Questions about pools, put in the engine's terms.

use std::rc::Rc;

use oddsmith_core::{Number, Result, Severity, Value};
use oddsmith_engine::dice::{Depth, Odds, Pool, Query, Stream, Summary};

use super::World;
use super::rolls::{Arguments, values_of};
use oddsmith_ir::code::{Ask, Op, Question, Roll, RollKind, View};
use oddsmith_ir::operations::lists::{items, position, window};
use oddsmith_ir::operations::{boolean, count, equal, number, size};

impl World<'_> {
    /// The pool that a roll describes.
    pub(super) fn described(&mut self, roll: &Roll, args: Arguments, depth: &Depth) -> Result<Pool> {
        let values = values_of(roll, args);
        let size = size(&values[0], "the size of a pool")?;
        match roll.parts.first() {
            None => Pool::drawn(size, items(&values[1])?),
            Some(_) if size == 0 => Pool::drawn(0, &[]),
            Some(die) => Ok(Pool::rolled(size, &*self.evaluate(die, args, depth)?)),
        }
    }

    /// Refuses at once to go through more hands than memory can hold, at so many bytes for each die.
    pub(super) fn foresee_hands(&self, pool: &Pool, bytes: f64) -> Result<()> {
        let what = format!("listing the {:.1e} different hands of this pool", pool.hands());
        self.work
            .budget
            .foresee(&what, pool.hands() * bytes * (8 + pool.size()) as f64)
            .map_err(Pool::too_many_hands)
    }

    pub(super) fn pool(
        &mut self,
        ask: &Ask,
        roll: &Roll,
        values: &[Value],
        args: Arguments,
        depth: &Depth,
    ) -> Result<Odds> {
        let pool = self.described(roll, args, depth)?;
        let left = || count(&values[values.len() - 1], "a number of dice");
        match ask {
            Ask::Values => pool.listed_values(),
            Ask::Showing => pool.showing(&values[values.len() - 2], left()?, self.work),
            Ask::Weights => pool.weights(&values[values.len() - 2], left()?, self.work),
            Ask::List | Ask::After(_) => {
                self.foresee_hands(&pool, 60.0)?;
                pool.answer(&[pool.list().ask(Summary::List)], self.work)
            }
        }
    }

    /// The answers to questions about the pools that are the parts of `roll`, of which the first `given` are known.
    pub(super) fn answers(
        &mut self,
        questions: &[Question],
        given: usize,
        roll: &Roll,
        args: Arguments,
        depth: &Depth,
    ) -> Result<Rc<Odds>> {
        if given == 0 {
            return self.joint(questions, roll, args, depth).map(Rc::new);
        }
        let mut all = Vec::new();
        roll.each_arg(&mut |operand| all.push(super::rolls::value_of(operand, args)));
        let known = Vec::from_iter(all.drain(roll.args.len() - given..roll.args.len()));
        let key = (RollKind::Hands(questions.into(), 0), all, None);
        let joint = match self.known.get(&key) {
            Some(joint) => joint.clone(),
            None => {
                let joint = self
                    .joint(questions, roll, args, &Depth::full(self.work))
                    .and_then(|joint| self.keep(joint))?;
                self.known.entry(key).or_insert(joint).clone()
            }
        };
        // Bayes' rule, over the outcomes that start with the known answers.
        let start = |(answers, _): &(Value, Number)| {
            items(answers).map_or(std::cmp::Ordering::Less, |answers| answers[..given].cmp(&known))
        };
        let fitting = &joint.outcomes()[joint.outcomes().partition_point(|own| start(own).is_lt())..];
        let fitting = &fitting[..fitting.partition_point(|own| start(own).is_eq())];
        // The hands that are not listed may all be among them.
        let rest = joint.unlisted().cloned().unwrap_or(Number::ZERO);
        let unit = fitting.iter().map(|(_, chance)| chance).sum::<Number>().plus(&rest).inverse();
        let last = |(answers, chance): &(Value, Number)| {
            Ok((items(answers)?[given].clone(), chance.times(&unit).reduced()))
        };
        Ok(Rc::new(Odds::with_rest(fitting.iter().map(last).collect::<Result<_>>()?, rest.times(&unit))))
    }

    fn joint(&mut self, questions: &[Question], roll: &Roll, args: Arguments, depth: &Depth) -> Result<Odds> {
        let mut pools: Vec<Pool> = Vec::new();
        for part in &roll.parts {
            let pool = match part.kind {
                RollKind::Pool(Ask::After(earlier)) => size(&values_of(part, args)[0], "the size of a pool")
                    .and_then(|size| pools[earlier].next_hand(earlier, size)),
                _ => self.described(part, args, depth),
            };
            pools.push(pool.map_err(|fault| fault.at(part.span))?);
        }
        let (pool, lists) = Pool::joined(pools);
        let values = values_of(roll, args);
        let mut rest = &values[..];
        let queries = questions
            .iter()
            .map(|question| self.query(&lists, question, &mut rest).map_err(|fault| fault.at(question.span)));
        let answer = pool.answer(&queries.collect::<Result<Vec<_>>>()?, self.work);
        // Only these can still fault with no place: on a list that turns out empty.
        let suspect =
            questions.iter().find(|question| matches!(question.end, Some(Op::Least | Op::Greatest)));
        answer.map_err(|fault| match suspect.filter(|_| fault.severity == Severity::Error) {
            Some(question) => fault.at(question.span),
            None => fault,
        })
    }

    /// Takes its arguments from the front of `args`.
    fn stream(&mut self, lists: &[Stream], view: &View, args: &mut &[Value]) -> Result<Stream> {
        let mut inputs = view
            .inputs()
            .iter()
            .map(|input| self.stream(lists, input, args))
            .collect::<Result<Vec<_>>>()?
            .into_iter();
        let mut input = || inputs.next().expect("a view has its inputs");
        let mut take = |count: usize| args.split_off(..count).unwrap_or_default();
        let (op, span) = match view {
            View::Pool(part) => return Ok(lists[*part].clone()),
            View::Fixed(span) => {
                return Ok(Stream::fixed(items(&take(1)[0]).map_err(|fault| fault.at(*span))?));
            }
            View::Map(_, routine, captured) => {
                let captured = take(*captured);
                return input().map(|item| {
                    Ok(self.map(*routine, std::slice::from_ref(item), captured)?.pop().flatten())
                });
            }
            View::Apply(_, op, span) => (op, *span),
        };
        if let Op::Slice(from_end) = op {
            let list = input();
            let (length, ends) = (list.length.expect("only such a list is sliced"), take(2));
            return Ok(
                list.window(window(length, [&ends[0], &ends[1]], *from_end).map_err(|fault| fault.at(span))?)
            );
        }
        let mut number = || count(&take(1)[0], "a number of items").map_err(|fault| fault.at(span));
        Ok(match op {
            Op::Highest => input().sorted().window(0..number()?),
            Op::Lowest => input().sorted().last(number()?),
            Op::Unique => input().unique(),
            Op::Add => input().followed_by(input()),
            Op::Without => input().without(input()),
            Op::Pairs => input().paired(input(), number()?, &self.work.budget)?,
            _ => input().sorted(),
        })
    }

    fn query(&mut self, lists: &[Stream], question: &Question, args: &mut &[Value]) -> Result<Query> {
        let list = self.stream(lists, &question.view, args)?;
        let mut other = || args.split_off_first().expect("a question has its arguments");
        let scored = |list: Stream, summary, score: &dyn Fn(&Value) -> Result<Value>| {
            Ok(list.map(|item| score(item).map(Some).map_err(|fault| fault.at(question.span)))?.ask(summary))
        };
        let score = |yes: bool| Value::from(i64::from(yes));
        Ok(match &question.end {
            Some(Op::Sum) if list.has_only_numbers() => list.ask(Summary::Sum),
            Some(Op::Sum) => return scored(list, Summary::Sum, &|item| Ok(number(item)?.into())),
            Some(Op::Len) => return scored(list, Summary::Sum, &|_| Ok(score(true))),
            Some(Op::Any) => return scored(list, Summary::Any, &|item| boolean(item).map(score)),
            Some(Op::All) => return scored(list, Summary::Any, &|item| Ok(score(!boolean(item)?))),
            Some(end @ (Op::Count | Op::In)) => {
                let (wanted, summary) = (other(), if *end == Op::In { Summary::Any } else { Summary::Sum });
                return scored(list, summary, &|item| Ok(score(equal(item, wanted)?)));
            }
            Some(Op::LargestSet) => list.ask(Summary::LargestSet),
            Some(Op::LongestRun) => {
                return scored(list, Summary::LongestRun, &|item| Ok(number(item)?.into()));
            }
            Some(Op::Least) => list.ask(Summary::Least),
            Some(Op::Greatest) => list.ask(Summary::Greatest),
            Some(Op::Compare(_)) => list.ask(Summary::Equals(items(other())?.to_vec())),
            Some(_) => {
                let at = position(list.length.expect("only such a list is indexed"), other())?;
                list.window(at..at + 1).ask(Summary::Greatest)
            }
            None => list.ask(Summary::List),
        })
    }
}
