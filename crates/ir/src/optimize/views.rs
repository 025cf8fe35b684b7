//! Finds the lists that are made from pools, and the questions that are asked of them.

use std::collections::{HashMap, HashSet};

use oddsmith_core::Value;
use oddsmith_core::notation::Comparison;

use super::facts::NUMBER;
use super::ir::{Ir, Position};
use crate::code::{Action, Ask, BlockId, Op, Operand, Question, Reg, RollKind, View};

/// A list that is never built.
#[derive(Clone)]
pub struct Unbuilt {
    /// Its pools are numbered by their registers.
    pub view: View,
    pub args: Vec<Operand>,
    /// The instructions that it stands for.
    pub made_at: Vec<Position>,
    pub pools: Vec<Reg>,
    /// Each hand that is drawn from what another left, with that one.
    pub follows: Vec<(Reg, Reg)>,
    /// The block in which its first pool is rolled.
    rolled_in: BlockId,
    is_sorted: bool,
    /// Whether every hand gives it the same length.
    is_steady: bool,
}

/// A question, and the instruction that it answers.
pub struct Asked {
    pub list: Unbuilt,
    pub question: Question,
    pub at: Position,
    /// Whether the instruction stays, and is given a short list. Only then can it fault, so the question cannot.
    pub stays: bool,
}

impl Asked {
    /// The instructions whose work the question does.
    pub fn places(&self) -> impl Iterator<Item = Position> {
        self.list.made_at.iter().copied().chain((!self.stays).then_some(self.at))
    }
}

/// What is left of a deck once some hands are drawn from it.
#[derive(Clone)]
struct Rest {
    deck: Operand,
    /// The last of those hands.
    hand: Reg,
    made_at: Position,
}

/// The questions, with no pool or view among `built` taken for unbuilt. `Err` has lists that must be built too.
pub fn questions(ir: &Ir, built: &HashSet<Reg>) -> Result<Vec<Asked>, Vec<Reg>> {
    let (reads, writes) = (ir.routine.reads(), ir.routine.writes());
    let (mut lists, mut asked) = (HashMap::<Reg, Unbuilt>::new(), Vec::new());
    let mut understood = HashSet::new();
    // For each hand of cards: what it is drawn from, and the whole deck.
    let mut decks: HashMap<Reg, (Operand, Operand)> = HashMap::new();
    let mut rests: HashMap<Reg, Rest> = HashMap::new();
    for at in ir.positions() {
        let instr = ir.instr(at);
        let Some(to) = instr.target() else { continue };
        let (op, operands) = match &instr.action {
            Action::Roll { roll, .. } if roll.kind == RollKind::Pool(Ask::List) => {
                if writes[to] > 1 || built.contains(&to) {
                    continue;
                }
                let mut pool = Unbuilt {
                    view: View::Pool(to.index()),
                    args: Vec::new(),
                    made_at: Vec::new(),
                    pools: vec![to],
                    follows: Vec::new(),
                    rolled_in: at.0,
                    is_sorted: true,
                    is_steady: true,
                };
                let deck = roll.args.get(1).filter(|_| roll.parts.is_empty());
                let rest = deck.and_then(|deck| rests.get(&deck.reg()?));
                if let Some(rest) = rest.filter(|_| !reads[to].is_empty()) {
                    pool = joined(pool, &lists[&rest.hand]);
                    pool.made_at.push(rest.made_at);
                    pool.follows.push((to, rest.hand));
                    understood.insert(at);
                    decks.insert(to, (roll.args[1].clone(), rest.deck.clone()));
                } else if let Some(deck) = deck {
                    decks.insert(to, (deck.clone(), deck.clone()));
                }
                lists.insert(to, pool);
                continue;
            }
            Action::Compute { op: Op::Without, args, .. }
                if let Some(hand) = args[1].reg()
                    && decks.get(&hand).is_some_and(|(drawn_from, _)| *drawn_from == args[0])
                    && args[0].reg().is_none_or(|reg| writes[reg] == 1)
                    && (writes[to], reads[to].len()) == (1, 1)
                    && !built.contains(&to) =>
            {
                // Taken out, so that no second hand follows the same one.
                if let Some((_, deck)) = decks.remove(&hand) {
                    rests.insert(to, Rest { deck, hand, made_at: at });
                    understood.insert(at);
                }
                continue;
            }
            Action::Compute { op: Op::Add, args, .. }
                if instr.is_proven() && add_up(ir, args, at, &mut asked, &reads, &writes) =>
            {
                continue;
            }
            Action::Roll { roll, .. } if let RollKind::Map(routine, filters) = roll.kind => {
                (Err((routine, filters)), &roll.args)
            }
            Action::Compute { op, args, .. } => (Ok(op), args),
            _ => continue,
        };
        let unbuilt = |operand: &Operand| lists.get(&operand.reg()?);
        let arity = if matches!(op, Ok(Op::Add | Op::Without | Op::Pairs)) { 2 } else { 1 };
        let mut operands = operands.clone();
        if matches!(op, Ok(Op::In)) || (matches!(op, Ok(Op::Compare(_))) && operands[0].constant().is_some())
        {
            operands.reverse();
        }
        let Some((inputs, others)) = operands.split_at_checked(arity) else { continue };
        // An argument is read where the question is answered, so it must not have changed by then.
        let is_stable = |operand: &Operand| operand.reg().is_none_or(|reg| writes[reg] == 1);
        if inputs.iter().all(|input| unbuilt(input).is_none())
            || others.iter().any(|other| unbuilt(other).is_some())
            || !operands.iter().all(is_stable)
        {
            continue;
        }
        if !inputs.iter().all(|input| ir.facts.of(input).is(super::facts::LIST))
            || operands.iter().any(|operand| ir.facts.of(operand).may_hold_real())
        {
            continue;
        }
        let fixed = |input: &Operand| Unbuilt {
            view: View::Fixed(instr.span),
            args: vec![input.clone()],
            made_at: Vec::new(),
            pools: Vec::new(),
            follows: Vec::new(),
            rolled_in: at.0,
            is_sorted: false,
            is_steady: true,
        };
        let inputs = Vec::from_iter(
            inputs.iter().map(|input| unbuilt(input).cloned().unwrap_or_else(|| fixed(input))),
        );
        let mut list = inputs[1..].iter().fold(inputs[0].clone(), joined);
        list.args.extend_from_slice(others);
        let views = || inputs.iter().map(|input| input.view.clone()).collect();
        let is_list = |operand: &Operand| matches!(operand.constant(), Some(Value::List(_)));
        // Where a test guards it against an empty list, it cannot be asked ahead of that test. Its one item can.
        let stays =
            matches!(op, Ok(Op::Least | Op::Greatest)) && !instr.is_proven() && at.0 != list.rolled_in;
        let end = match op {
            Ok(op) if stays => {
                let op = if *op == Op::Least { Op::Lowest } else { Op::Highest };
                list.view = View::Apply(views(), op, instr.span);
                list.args.push(Operand::whole(1));
                None
            }
            Ok(
                end @ (Op::Sum
                | Op::Len
                | Op::Count
                | Op::In
                | Op::Any
                | Op::All
                | Op::Least
                | Op::Greatest
                | Op::LargestSet
                | Op::LongestRun),
            ) => Some(end),
            Ok(end @ Op::Index) if list.is_steady => Some(end),
            Ok(end @ Op::Compare(Comparison::Equal | Comparison::NotEqual)) if is_list(&others[0]) => {
                Some(end)
            }
            Ok(Op::Copy) => None,
            Ok(op @ Op::Slice(_)) if list.is_steady => {
                list.view = View::Apply(views(), op.clone(), instr.span);
                None
            }
            Ok(
                op @ (Op::Sorted | Op::Highest | Op::Lowest | Op::Unique | Op::Add | Op::Pairs | Op::Without),
            ) if *op != Op::Without || inputs[0].is_sorted => {
                list.view = View::Apply(views(), op.clone(), instr.span);
                list.is_sorted = !matches!(op, Op::Add | Op::Pairs);
                list.is_steady &= !matches!(op, Op::Unique | Op::Without);
                None
            }
            Err((routine, filters)) => {
                (list.view, list.is_sorted) = (View::Map(views(), routine, others.len()), false);
                list.is_steady &= !filters;
                None
            }
            Ok(_) => continue,
        };
        if list.made_at.len() > LONGEST {
            continue;
        }
        understood.insert(at);
        // A list that nothing reads must still be computed, in case it faults.
        if end.is_none() && !stays && writes[to] == 1 && !built.contains(&to) && !reads[to].is_empty() {
            list.made_at.push(at);
            lists.insert(to, list);
        } else {
            asked.push(Asked {
                question: Question { view: list.view.clone(), end: end.cloned(), span: instr.span },
                list,
                at,
                stays,
            });
        }
    }
    let escapes = |reg: &Reg| !reads[*reg].iter().all(|at| understood.contains(at));
    let escaping = Vec::from_iter(lists.into_keys().chain(rests.into_keys()).filter(escapes));
    if escaping.is_empty() { Ok(asked) } else { Err(escaping) }
}

/// Makes one question of a sum of answers about the same pools, so that only their total tells hands apart. Tells
/// whether it did.
fn add_up(
    ir: &Ir,
    terms: &[Operand],
    at: Position,
    asked: &mut Vec<Asked>,
    reads: &[Vec<Position>],
    writes: &[u32],
) -> bool {
    let answer = |term: &Operand| {
        let reg = term.reg().filter(|&reg| (writes[reg], reads[reg].len()) == (1, 1))?;
        let number = asked.iter().rposition(|own| ir.instr(own.at).target() == Some(reg))?;
        let own = &asked[number];
        let is_total = match own.question.end {
            Some(Op::Index) => own.list.args.last()?.constant().is_some(),
            Some(Op::Sum) => true,
            _ => false,
        };
        (is_total && own.at.0 == at.0 && ir.instr(own.at).is_proven() && ir.facts.of(term).is(NUMBER))
            .then_some(number)
    };
    let pools = |number: usize| HashSet::<&Reg>::from_iter(&asked[number].list.pools);
    match (answer(&terms[0]), answer(&terms[1])) {
        (None, Some(only)) if terms[0] == Operand::whole(0) => {
            let own = &mut asked[only];
            own.list.made_at.push(std::mem::replace(&mut own.at, at));
        }
        (Some(a), Some(b))
            if pools(a) == pools(b)
                && asked[a].list.made_at.len() + asked[b].list.made_at.len() < 2 * LONGEST =>
        {
            let [later, earlier] = [a.max(b), a.min(b)].map(|number| summands(asked.remove(number)));
            let span = ir.instr(at).span;
            let view = View::Apply(vec![earlier.view.clone(), later.view.clone()], Op::Add, span);
            let list = Unbuilt { view: view.clone(), ..joined(earlier, &later) };
            asked.push(Asked {
                list,
                question: Question { view, end: Some(Op::Sum), span },
                at,
                stays: false,
            });
        }
        _ => return false,
    }
    true
}

/// The list whose sum is the answer to a question for a sum or for one item.
fn summands(Asked { mut list, question, at, .. }: Asked) -> Unbuilt {
    list.made_at.push(at);
    if question.end == Some(Op::Index)
        && let Some(index) = list.args.last().cloned()
    {
        let from_end = index.number().is_some_and(|index| index.is_negative());
        list.view = View::Apply(vec![question.view], Op::Slice([from_end; 2]), question.span);
        list.args.push(index);
    }
    list
}

/// The most instructions that one list stands for.
const LONGEST: usize = 24;

fn joined(mut list: Unbuilt, other: &Unbuilt) -> Unbuilt {
    list.args.extend_from_slice(&other.args);
    list.made_at.extend_from_slice(&other.made_at);
    list.pools.extend_from_slice(&other.pools);
    list.follows.extend_from_slice(&other.follows);
    list.rolled_in = list.rolled_in.min(other.rolled_in);
    list.is_steady &= other.is_steady;
    list
}
