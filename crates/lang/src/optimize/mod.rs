//! Making a routine's states few: by asking pools questions, rolling late, taking out counters and clamping.

pub mod clamps;
mod counters;
mod cuts;
mod delay;
pub mod facts;
pub mod inference;
mod pools;
mod rules;

use std::ops::Range;

use oddsmith_core::{Interval, Span};

use crate::code::{Action, Block, BlockId, Exit, Instr, Op, Operand, Reg, Routine};
use facts::{Fact, Facts, LIST, NUMBER, NUMERIC};
use inference::Inference;

/// A routine with the facts of its registers. An instruction's `proven` says whether it is sure not to fault.
pub struct Draft {
    pub routine: Routine,
    pub facts: Facts,
    /// For each output: whether it is a counter, and where its value lies.
    pub outputs: Vec<(bool, Interval)>,
}

pub fn optimize(routine: Routine, inference: &mut Inference) -> Draft {
    let facts = inference.facts(&routine, &[]);
    let is_chain = routine.random;
    let mut outputs = vec![(false, Interval::ALL); routine.outputs.len()];
    for instr in routine.instrs() {
        if let Action::Output { output, value, .. } = &instr.action {
            let fact = facts.of(value);
            outputs[*output] = (is_chain && fact.is(NUMBER), fact.range);
        }
    }
    let is_counter: Vec<bool> = outputs.iter().map(|(is_counter, _)| *is_counter).collect();
    let mut draft = Draft { routine, facts, outputs };
    draft.prove(inference);
    // Dropping what is unused first leaves fewer readers to stand in the way of the other passes.
    counters::take_out_counters(&mut draft, &vec![false; is_counter.len()]);
    pools::ask_questions(&mut draft);
    delay::delay_rolls(&mut draft);
    counters::take_out_counters(&mut draft, &is_counter);
    if is_chain {
        cuts::place_cuts(&mut draft, inference);
    }
    draft
}

impl Draft {
    /// Marks what cannot fault. Arithmetic on a value of unknown kind gets a check of its own, and is then safe.
    fn prove(&mut self, inference: &mut Inference) {
        for id in 0..self.routine.blocks.len() {
            for mut instr in std::mem::take(&mut self.routine.blocks[id].code) {
                if let Action::Compute { to, op, args } = &mut instr.action {
                    let adds_numbers = *op == Op::Add
                        && self.facts.0[*to as usize].kinds & LIST == 0
                        && args.iter().any(|arg| self.facts.of(arg).is(NUMERIC));
                    if adds_numbers
                        || matches!(
                            op,
                            Op::Subtract | Op::Multiply | Op::Negate | Op::Divide | Op::Min | Op::Max
                        )
                    {
                        for arg in args {
                            self.check_number(arg, id, instr.span, instr.proven);
                        }
                    }
                }
                instr.proven = inference.verdict(&instr, &self.facts).1;
                self.routine.blocks[id].code.push(instr);
            }
        }
    }

    fn check_number(&mut self, arg: &mut Operand, block: BlockId, span: Span, proven: bool) {
        let fact = self.facts.of(arg);
        if !fact.is(NUMERIC) {
            let to = self.register(Fact::scalar(NUMBER, fact.range), span);
            let args = vec![std::mem::replace(arg, Operand::Reg(to))];
            self.routine.blocks[block].code.push(Instr {
                action: Action::Compute { to, op: Op::AsNumber, args },
                span,
                proven,
            });
        }
    }

    fn register(&mut self, fact: Fact, span: Span) -> Reg {
        self.facts.0.push(fact);
        self.routine.add_register(span)
    }

    fn positions(&self) -> Vec<(BlockId, usize)> {
        self.routine
            .blocks
            .iter()
            .enumerate()
            .flat_map(|(id, block)| (0..block.code.len()).map(move |at| (id, at)))
            .collect()
    }

    fn instr(&self, (block, at): (BlockId, usize)) -> &Instr {
        &self.routine.blocks[block].code[at]
    }

    fn instr_mut(&mut self, (block, at): (BlockId, usize)) -> &mut Instr {
        &mut self.routine.blocks[block].code[at]
    }
}

/// The routine with some of its outputs alone.
///
/// It stops there unless that is the last. What comes before the previous output is taken as proven, because the
/// slices are solved in order.
pub fn slice(routine: &Routine, kept: Range<usize>) -> Routine {
    cut_down(routine, kept.clone(), kept.start, kept.end == routine.outputs.len())
}

/// The routine up to its objective, with that as a number and its only output.
pub fn objective_slice(routine: &Routine, objective: usize) -> Routine {
    let mut sliced = cut_down(routine, objective..objective + 1, 0, false);
    let number = sliced.add_register(Span::default());
    for block in &mut sliced.blocks {
        if let Some(Instr { action: Action::Output { value, .. }, span, .. }) = block.code.last_mut() {
            let args = vec![std::mem::replace(value, Operand::Reg(number))];
            let check = Instr::new(Action::Compute { to: number, op: Op::AsNumber, args }, *span);
            block.code.insert(block.code.len() - 1, check);
        }
    }
    sliced
}

/// Keeps some outputs. The code before output number `proven` is taken not to fault.
fn cut_down(routine: &Routine, kept: Range<usize>, proven: usize, to_the_end: bool) -> Routine {
    let mut passed = 0;
    let mut cut_block = |block: &Block| {
        let copy = |instr: &Instr| {
            let stays = match instr.action {
                Action::Output { output, .. } | Action::Skip(output, _) => kept.contains(&output),
                _ => passed < kept.end || to_the_end,
            };
            let mut copy = stays.then(|| instr.clone());
            if let Some(copy) = &mut copy {
                copy.proven |= passed < proven && !instr.is_weighted();
                if let Action::Output { output, .. } | Action::Skip(output, _) = &mut copy.action {
                    *output -= kept.start;
                }
            }
            if let Action::Output { output, .. } = instr.action {
                passed = output + 1;
            }
            copy
        };
        let code = block.code.iter().filter_map(copy).collect();
        let exit = if passed >= kept.end && !to_the_end { Exit::End } else { block.exit.clone() };
        Block { code, exit, inside: block.inside }
    };
    Routine {
        blocks: routine.blocks.iter().map(&mut cut_block).collect(),
        registers: routine.registers.clone(),
        parameters: routine.parameters.clone(),
        loops: routine.loops.clone(),
        outputs: routine.outputs[kept].to_vec(),
        ..*routine
    }
}
