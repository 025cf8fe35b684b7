//! Turns pools whose lists are only asked questions into a roll of the answers, which the engine finds face by face.
//!
//! A question whose arguments are not known when the pool is rolled gets a roll of its own, given the answers so far.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use oddsmith_core::notation::Comparison;
use oddsmith_core::{Tuning, Value};

use super::facts::Fact;
use super::ir::{Ir, Position};
use super::views::{Asked, questions};
use crate::code::{Action, Ask, Instr, Op, Operand, Question, Reg, Roll, RollKind, Safety};

/// More questions than this are as much work together as the list itself.
const MOST_QUESTIONS: usize = 24;

/// Pools that some question ties together.
struct Group {
    pools: BTreeSet<Reg>,
    asked: Vec<Asked>,
}

pub fn ask_questions(ir: &mut Ir, tuning: &Tuning) {
    let mut written: Vec<Option<Position>> = vec![None; ir.routine.registers.len()];
    ir.positions()
        .into_iter()
        .for_each(|at| ir.instr(at).target().into_iter().for_each(|to| written[to] = Some(at)));
    let mut built = HashSet::new();
    let groups = loop {
        let groups = match questions(ir, &built) {
            Ok(asked) => grouped(asked),
            Err(escaping) => {
                built.extend(escaping);
                continue;
            }
        };
        let (before, chooses) = (built.len(), ir.routine.chooses());
        let timed = Vec::from_iter(
            groups.into_iter().map(|group| (timing(ir, &group, &written, chooses, tuning), group)),
        );
        built.extend(timed.iter().filter(|(timing, _)| timing.is_none()).flat_map(|(_, group)| &group.pools));
        if built.len() == before {
            break timed;
        }
    };
    let mut inserted: BTreeMap<Position, Vec<Instr>> = BTreeMap::new();
    for (is_early, group) in groups {
        rewrite(ir, group, &is_early.unwrap_or_default(), &written, &mut inserted);
    }
    for ((block, at), instrs) in inserted.into_iter().rev() {
        ir.routine.blocks[block].code.splice(at..at, instrs);
    }
}

fn grouped(asked: Vec<Asked>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for asked in asked {
        let mut group = Group { pools: asked.list.pools.iter().copied().collect(), asked: Vec::new() };
        for mut tied in Vec::from_iter(groups.extract_if(.., |other| !other.pools.is_disjoint(&group.pools)))
        {
            group.pools.append(&mut tied.pools);
            group.asked.append(&mut tied.asked);
        }
        group.asked.push(asked);
        group.asked.sort_by_key(|asked| asked.at);
        groups.push(group);
    }
    groups
}

pub(super) fn roll_at(ir: &Ir, at: Position) -> &Roll {
    let Action::Roll { roll, .. } = &ir.instr(at).action else { unreachable!("a pool is a roll") };
    roll
}

/// For each question, whether it is answered as the last pool is rolled. `None` if the lists must be built.
fn timing(
    ir: &Ir,
    group: &Group,
    written: &[Option<Position>],
    chooses: bool,
    tuning: &Tuning,
) -> Option<Vec<bool>> {
    let pools = group.pools.iter().map(|&pool| written[pool]).collect::<Option<Vec<_>>>()?;
    let (first, last) = (*pools.iter().min()?, *pools.iter().max()?);
    let is_early = |asked: &Asked| {
        // It is asked earlier than it stood, and so in every run.
        let is_safe = asked.places().all(|at| at.0 == last.0 || ir.instr(at).is_proven());
        is_safe && asked.list.args.iter().filter_map(Operand::reg).all(|reg| written[reg] < Some(last))
    };
    let is_early = Vec::from_iter(group.asked.iter().map(is_early));
    let late = Vec::from_iter(
        group.asked.iter().zip(&is_early).filter(|(_, is_early)| !**is_early).map(|(asked, _)| asked),
    );
    let blocks = &ir.routine.blocks;
    // A late question must know which others were asked. It is put to hands that cannot be here too, so must not fault.
    let is_in_line = |asked: &&Asked| {
        let is_safe = asked.places().all(|at| ir.instr(at).is_proven());
        is_safe && asked.at.0 == late[0].at.0 && blocks[asked.at.0].inside == blocks[last.0].inside
    };
    // A strategy knows the values of the text, and answers that were worked out early are none of those.
    let is_unseen = |asked: &Asked| {
        asked.at.0 == first.0
            && !blocks[first.0].code[first.1..asked.at.1]
                .iter()
                .any(|instr| matches!(instr.action, Action::Choose { .. }))
    };
    let decks = pools.iter().filter_map(|&at| roll_at(ir, at).args.get(1));
    let varies =
        group.asked.iter().flat_map(|asked| &asked.list.args).chain(decks).any(|arg| arg.reg().is_some());
    let is_whole = |asked: &Asked| asked.question.end.is_none() && asked.question.view.is_whole();
    let hands: f64 = pools.iter().map(|&at| most_hands(ir, roll_at(ir, at))).product();
    let fits = first.0 == last.0
        && group.asked.len() <= MOST_QUESTIONS
        && group.asked.iter().all(|asked| asked.at > last && !is_whole(asked))
        && late.iter().all(is_in_line)
        && (!chooses || (late.is_empty() && group.asked.iter().all(is_unseen)))
        && (hands > tuning.few_hands || (!varies && late.is_empty()));
    fits.then_some(is_early)
}

/// As far as the text tells.
pub(super) fn most_hands(ir: &Ir, pool: &Roll) -> f64 {
    let most = |operand: &Operand| ir.facts.of(operand).range.high.map(|most| most.to_f64());
    let faces = match (pool.parts.first(), pool.args.get(1).and_then(Operand::constant)) {
        (None, Some(Value::List(deck))) => Some(BTreeSet::from_iter(deck.iter()).len() as f64),
        (None, _) => Some(52.0),
        (Some(Roll { kind: RollKind::Dice { listed_faces, modifiers }, args, .. }), _)
            if modifiers.is_empty() =>
        {
            listed_faces
                .map(|faces| faces as f64)
                .or_else(|| most(&args[1]))
                .zip(most(&args[0]))
                .map(|(faces, dice)| faces * dice)
        }
        _ => None,
    };
    let hands = |(faces, size)| oddsmith_core::notation::multisets(size, faces);
    faces.zip(most(&pool.args[0])).map_or(f64::INFINITY, hands)
}

fn rewrite(
    ir: &mut Ir,
    group: Group,
    is_early: &[bool],
    written: &[Option<Position>],
    inserted: &mut BTreeMap<Position, Vec<Instr>>,
) {
    let pools = Vec::from_iter(group.pools.iter().filter_map(|&pool| written[pool]));
    let mut parts = Vec::from_iter(pools.iter().map(|&at| roll_at(ir, at).clone()));
    let last = pools.iter().copied().max().unwrap_or_default();
    let part = |pool: Reg| group.pools.range(..pool).count();
    for &(hand, earlier) in group.asked.iter().flat_map(|asked| &asked.list.follows) {
        parts[part(hand)].kind = RollKind::Pool(Ask::After(part(earlier)));
        parts[part(hand)].args.truncate(1);
    }
    let unbuilt = Vec::from_iter(
        pools.iter().copied().chain(group.asked.iter().flat_map(|asked| asked.list.made_at.clone())),
    );
    let places = unbuilt.iter().chain(group.asked.iter().map(|asked| &asked.at));
    let safety = places.map(|&at| ir.instr(at).safety).min().unwrap_or(Safety::Unknown);
    let (span, early) = (ir.instr(last).span, is_early.iter().filter(|is_early| **is_early).count());
    let mut in_order = Vec::from_iter(group.asked.into_iter().zip(is_early));
    in_order.sort_by_key(|(_, is_early)| !**is_early);
    let (mut questions, mut args, mut answers) = (Vec::<Question>::new(), Vec::new(), Vec::new());
    for (Asked { list, mut question, at, stays }, &is_early) in in_order {
        question.view.renumber(&|pool| part(Reg::new(pool)));
        answers.push(answered(ir, at, &question, stays));
        questions.push(question);
        args.extend(list.args);
        let (given, to) = (if is_early { 0 } else { answers.len() - 1 }, answers[answers.len() - 1]);
        if is_early && answers.len() < early {
            continue;
        }
        let args = args.iter().cloned().chain(answers[..given].iter().copied().map(Operand::Reg)).collect();
        let roll = Box::new(Roll {
            parts: parts.clone(),
            ..Roll::new(RollKind::Hands(questions.clone(), given), args, span)
        });
        let all = if is_early && early > 1 { ir.register(Fact::UNKNOWN, span) } else { to };
        let code = inserted.entry(if is_early { last } else { at }).or_default();
        code.push(Instr {
            action: Action::Roll { to: all, roll, matters: oddsmith_core::Interval::ALL },
            span,
            safety,
        });
        for (index, &to) in (0..).zip(&answers).filter(|_| all != to) {
            let action =
                Action::Compute { to, op: Op::Index, args: vec![Operand::Reg(all), Operand::whole(index)] };
            code.push(Instr { action, span, safety: Safety::Proven });
        }
    }
    unbuilt.into_iter().for_each(|at| ir.instr_mut(at).action = Action::Keep(Vec::new()));
}

/// Makes the instruction at `at` read the answer to its question from a new register, and gives that.
fn answered(ir: &mut Ir, at: Position, question: &Question, stays: bool) -> Reg {
    if stays && let Action::Compute { args, .. } = &ir.instr(at).action {
        let answer = ir.register(Fact::list(&ir.facts.of(&args[0]).item(), 0), question.span);
        if let Action::Compute { args, .. } = &mut ir.instr_mut(at).action {
            args[0] = Operand::Reg(answer);
        }
        return answer;
    }
    let to = ir.instr(at).target().expect("a question has a target");
    // The engine counts; whether the count is 0 is decided where the question stood.
    let (op, fact) = match question.end {
        Some(Op::Any | Op::In) => (Op::Compare(Comparison::Greater), Fact::count()),
        Some(Op::All) => (Op::Compare(Comparison::Equal), Fact::count()),
        Some(Op::Compare(Comparison::NotEqual)) => (Op::Not, Fact::boolean()),
        _ => (Op::Copy, ir.facts.0[to].clone()),
    };
    let answer = ir.register(fact, question.span);
    let args = [Operand::Reg(answer)]
        .into_iter()
        .chain(matches!(op, Op::Compare(_)).then(|| Operand::whole(0)))
        .collect();
    *ir.instr_mut(at) =
        Instr { action: Action::Compute { to, op, args }, span: question.span, safety: Safety::Proven };
    answer
}
