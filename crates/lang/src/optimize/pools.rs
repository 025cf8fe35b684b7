//! Turns a pool whose list is only asked questions into a roll of the answers, which the engine finds face by face.

use oddsmith_core::Span;
use oddsmith_engine::dice::Comparison;

use super::Draft;
use super::facts::Fact;
use crate::code::{Action, Ask, BlockId, Instr, Op, Operand, Question, Reg, RollKind, View};

type Position = (BlockId, usize);

/// More questions than this are as much work together as the list itself.
const MOST_QUESTIONS: usize = 12;

/// A question, its arguments, and the instruction that it answers.
struct Asked {
    question: Question,
    args: Vec<Operand>,
    at: Position,
}

struct Finder<'d> {
    draft: &'d Draft,
    reads: &'d [Vec<Position>],
    writes: &'d [u32],
    chooses: bool,
    pool: (Reg, Position),
    asked: Vec<Asked>,
    /// The views that no longer need to be computed.
    unused: Vec<Position>,
}

pub fn ask_questions(draft: &mut Draft) {
    let (reads, writes, chooses) = (draft.routine.reads(), draft.routine.writes(), draft.routine.chooses());
    let mut inserted: Vec<(Position, Vec<Instr>)> = Vec::new();
    for at in draft.positions() {
        let Instr { action: Action::Roll { to, roll, .. }, span, .. } = draft.instr(at).clone() else {
            continue;
        };
        if !matches!(&roll.kind, RollKind::Pool(Ask::Queries(_))) || writes.get(to as usize) != Some(&1) {
            continue;
        }
        let mut finder = Finder {
            draft,
            reads: &reads,
            writes: &writes,
            chooses,
            pool: (to, at),
            asked: Vec::new(),
            unused: Vec::new(),
        };
        if finder.follow(to, &[], &[]) && (1..=MOST_QUESTIONS).contains(&finder.asked.len()) {
            let Finder { asked, unused, .. } = finder;
            draft.instr_mut(at).proven &= unused.iter().all(|&at| draft.instr(at).proven);
            unused.into_iter().for_each(|at| draft.instr_mut(at).action = Action::Keep(Vec::new()));
            inserted.push((at, rewrite(draft, at, asked, span)));
        }
    }
    for ((block, at), instrs) in inserted.into_iter().rev() {
        draft.routine.blocks[block].code.splice(at + 1..at + 1, instrs);
    }
}

/// Makes the pool at `at` roll the answers, and gives the instructions that unpack them.
fn rewrite(draft: &mut Draft, at: Position, asked: Vec<Asked>, span: Span) -> Vec<Instr> {
    let (mut answers, mut questions, mut args) = (Vec::new(), Vec::new(), Vec::new());
    let safe = asked.iter().all(|asked| draft.instr(asked.at).proven);
    for Asked { question, args: own, at } in asked {
        let Some(to) = draft.instr(at).target() else { continue };
        // The engine counts; whether the count is 0 is decided where the question stood.
        let test = match question.end {
            Some(Op::Any | Op::In) => Some(Comparison::Greater),
            Some(Op::All) => Some(Comparison::Equal),
            _ => None,
        };
        let answer = draft.register(
            if test.is_some() { Fact::count() } else { draft.facts.0[to as usize].clone() },
            question.span,
        );
        draft.instr_mut(at).action = match test {
            Some(test) => Action::Compute {
                to,
                op: Op::Compare(test),
                args: vec![Operand::Reg(answer), Operand::whole(0)],
            },
            None => Action::Compute { to, op: Op::Copy, args: vec![Operand::Reg(answer)] },
        };
        draft.instr_mut(at).proven = true;
        answers.push(answer);
        questions.push(question);
        args.extend(own);
    }
    let all = if let [only] = answers[..] { only } else { draft.register(Fact::UNKNOWN, span) };
    let instr = draft.instr_mut(at);
    if let Action::Roll { to, roll, .. } = &mut instr.action {
        (*to, roll.kind) = (all, RollKind::Pool(Ask::Queries(questions)));
        roll.args.extend(args);
    }
    instr.proven &= safe;
    let unpack = |(index, &to): (i64, &Reg)| Instr {
        proven: true,
        ..Instr::new(
            Action::Compute { to, op: Op::Index, args: vec![Operand::Reg(all), Operand::whole(index)] },
            span,
        )
    };
    (0..).zip(&answers).filter(|_| answers.len() > 1).map(unpack).collect()
}

impl Finder<'_> {
    /// Turns every use of `list`, which is the pool seen through `views`, into a question. `false` if one cannot be.
    fn follow(&mut self, list: Reg, views: &[View], args: &[Operand]) -> bool {
        self.reads[list as usize].iter().all(|&at| self.take(at, list, views, args).is_some())
    }

    fn take(&mut self, at: Position, list: Reg, views: &[View], args: &[Operand]) -> Option<()> {
        let instr = self.draft.routine.blocks[at.0].code.get(at.1)?.clone();
        // The question is asked earlier than it stood, and so in every run.
        if at.0 != self.pool.1.0 && !instr.proven {
            return None;
        }
        // A strategy knows the values of the text, and answers that were worked out early are none of those.
        let is_choice = |instr: &Instr| matches!(instr.action, Action::Choose { .. });
        if self.chooses
            && (at.0 != self.pool.1.0
                || self.draft.routine.blocks[at.0].code[self.pool.1.1..at.1].iter().any(is_choice))
        {
            return None;
        }
        let (operands, op) = match &instr.action {
            Action::Compute { op, args, .. } => (args, Ok(op)),
            Action::Roll { roll, .. } => match roll.kind {
                RollKind::Map(routine) => (&roll.args, Err(View::Map(routine, roll.args.len() - 1))),
                _ => return None,
            },
            _ => return None,
        };
        let mut others = operands.clone();
        let is_known =
            |arg: &Operand| arg.reg().is_none_or(|reg| reg < self.pool.0 && self.writes[reg as usize] == 1);
        if others.remove(usize::from(op == Ok(&Op::In))) != Operand::Reg(list) || !others.iter().all(is_known)
        {
            return None;
        }
        let args = [args, &others].concat();
        let by_rank = views.iter().all(|view| matches!(view, View::Highest | View::Lowest));
        let unchanged = !views.iter().any(|view| matches!(view, View::Map(..)));
        let view = match op {
            Err(map) => Some(map),
            Ok(Op::Highest) if by_rank => Some(View::Highest),
            Ok(Op::Lowest) if by_rank => Some(View::Lowest),
            Ok(Op::Unique) if unchanged => Some(View::Unique),
            Ok(Op::Sorted) if unchanged => None,
            Ok(Op::Copy) => None,
            Ok(
                end @ (Op::Sum | Op::Len | Op::Count | Op::In | Op::Any | Op::All | Op::Least | Op::Greatest),
            ) => return self.ask(views, Some(end), args, at),
            Ok(end @ (Op::LargestSet | Op::LongestRun)) if unchanged => {
                return self.ask(views, Some(end), args, at);
            }
            Ok(end @ Op::Index) if by_rank => return self.ask(views, Some(end), args, at),
            Ok(_) => return None,
        };
        let views: Vec<View> = views.iter().cloned().chain(view).collect();
        let (to, marks) = (instr.target()?, (self.asked.len(), self.unused.len()));
        // A view that nothing reads must still be computed, in case it faults.
        if self.writes[to as usize] == 1
            && !self.reads[to as usize].is_empty()
            && views.len() < 16
            && self.follow(to, &views, &args)
        {
            self.unused.push(at);
            return Some(());
        }
        self.asked.truncate(marks.0);
        self.unused.truncate(marks.1);
        if views.is_empty() { None } else { self.ask(&views, None, args, at) }
    }

    fn ask(&mut self, views: &[View], end: Option<&Op>, args: Vec<Operand>, at: Position) -> Option<()> {
        let question = Question { views: views.to_vec(), end: end.cloned(), span: self.draft.instr(at).span };
        self.asked.push(Asked { question, args, at });
        Some(())
    }
}
