//! Questions about a pool, put in the engine's terms.

use std::rc::Rc;

use oddsmith_core::{Result, Severity, Value};
use oddsmith_engine::dice::{Depth, Odds, Pool, Query, Summary};

use super::World;
use super::rolls::Arguments;
use crate::code::{Ask, Op, Question, Roll, View};
use crate::operations::lists::{items, position};
use crate::operations::{boolean, count, equal, number};

impl World<'_> {
    pub(super) fn pool(
        &mut self,
        ask: &Ask,
        roll: &Roll,
        values: &[Value],
        args: Arguments,
        depth: &Depth,
    ) -> Result<Rc<Odds>> {
        let size = count(&values[0], "the size of a pool")?;
        let (pool, mut rest) = match roll.parts.first() {
            None => (Pool::drawn(size, items(&values[1])?)?, &values[2..]),
            Some(_) if size == 0 => (Pool::drawn(0, &[])?, &values[1..]),
            Some(die) => (Pool::rolled(size, &*self.evaluate(die, args, depth)?), &values[1..]),
        };
        let odds = match ask {
            Ask::Values => pool.listed_values()?,
            Ask::Showing => pool.showing(&rest[0], count(&rest[1], "a number of dice")?, self.work)?,
            Ask::Weights => pool.weights(&rest[0], count(&rest[1], "a number of dice")?, self.work)?,
            Ask::Queries(questions) => {
                let queries = questions.iter().map(|question| {
                    self.query(&pool, question, &mut rest).map_err(|fault| fault.at(question.span))
                });
                let answer = pool.answer(&queries.collect::<Result<Vec<_>>>()?, self.work);
                // Only a question about the extremes can still fault here, on a list that turns out empty.
                let extreme =
                    questions.iter().find(|question| matches!(question.end, Some(Op::Least | Op::Greatest)));
                answer.map_err(|fault| match extreme.filter(|_| fault.severity == Severity::Error) {
                    Some(question) => fault.at(question.span),
                    None => fault,
                })?
            }
        };
        Ok(Rc::new(odds))
    }

    /// Takes the question's arguments from the front of `args`.
    fn query(&mut self, pool: &Pool, question: &Question, args: &mut &[Value]) -> Result<Query> {
        let mut take = |count: usize| args.split_off(..count).unwrap_or_default();
        let mut query = Query::new(pool, 0..pool.size(), Summary::List);
        let mut mapped = false;
        for view in &question.views {
            let ranks = query.ranks.clone();
            match view {
                View::Highest | View::Lowest => {
                    let kept = count(&take(1)[0], "a number of items")?.min(ranks.end - ranks.start);
                    query.ranks = if *view == View::Highest {
                        ranks.start..ranks.start + kept
                    } else {
                        ranks.end - kept..ranks.end
                    };
                }
                View::Unique => query.unique = true,
                View::Map(routine, captured) => {
                    let captured = take(*captured);
                    let seen: Vec<Value> =
                        query.seen_as.iter().flatten().filter(|_| !ranks.is_empty()).cloned().collect();
                    let mut results = self.map(*routine, &seen, captured)?.into_iter();
                    query
                        .seen_as
                        .iter_mut()
                        .filter(|seen| seen.is_some())
                        .for_each(|seen| *seen = results.next().flatten());
                    mapped = true;
                }
            }
        }
        let ranks = query.ranks.clone();
        let mut count_as = |score: &dyn Fn(&Value) -> Result<Value>| {
            for seen in &mut query.seen_as {
                *seen = seen.as_ref().filter(|_| !ranks.is_empty()).map(score).transpose()?;
            }
            Ok(Summary::Sum)
        };
        let score = |yes: bool| Value::from(i64::from(yes));
        let summary: Result<Summary> = match &question.end {
            Some(Op::Sum) => count_as(&|value| Ok(number(value)?.into())),
            Some(Op::Len) => count_as(&|_| Ok(score(true))),
            Some(Op::Any) => count_as(&|value| boolean(value).map(score)),
            Some(Op::All) => count_as(&|value| Ok(score(!boolean(value)?))),
            Some(Op::Count | Op::In) => {
                let wanted = &take(1)[0];
                count_as(&|value| Ok(score(equal(value, wanted))))
            }
            Some(Op::LargestSet) => Ok(Summary::LargestSet),
            Some(Op::LongestRun) => Ok(Summary::LongestRun),
            Some(Op::Least) if mapped || ranks.is_empty() => Ok(Summary::Least),
            Some(Op::Greatest) if mapped || ranks.is_empty() => Ok(Summary::Greatest),
            Some(end) => {
                let rank = match end {
                    Op::Least => ranks.end - 1,
                    Op::Greatest => ranks.start,
                    _ => ranks.start + position(ranks.end - ranks.start, &take(1)[0])?,
                };
                query.ranks = rank..rank + 1;
                Ok(Summary::Greatest)
            }
            None => Ok(Summary::List),
        };
        Ok(Query { summary: summary?, ..query })
    }
}
