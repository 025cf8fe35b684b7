//! A routine that is being optimised.

use oddsmith_core::{Interval, Span};

use super::facts::{Fact, Facts, LIST, NUMBER, NUMERIC, REAL};
use super::inference::Inference;
use crate::code::{Action, BlockId, Instr, Op, Operand, Reg, Routine, Safety};

/// A block, and a position in its code.
pub type Position = (BlockId, usize);

/// A routine with the facts of its registers.
#[derive(Clone)]
pub struct Ir {
    pub routine: Routine,
    pub facts: Facts,
    /// For each output: whether it is a counter, and where its value lies.
    pub outputs: Vec<(bool, Interval)>,
}

impl Ir {
    /// Marks what cannot fault. Arithmetic on a value of unknown kind gets a check of its own, and is then safe.
    pub(super) fn prove(&mut self, inference: &mut Inference) {
        for id in 0..self.routine.blocks.len() {
            for mut instr in std::mem::take(&mut self.routine.blocks[id].code) {
                if let Action::Compute { to, op, args } = &mut instr.action {
                    let are_numbers = || args.iter().all(|arg| self.facts.of(arg).is(NUMERIC));
                    match op {
                        Op::Accrue if are_numbers() => *op = Op::Add,
                        Op::Score if self.facts.of(&args[0]).kinds & REAL == 0 => *op = Op::AsNumber,
                        _ => {}
                    }
                    let adds_numbers = *op == Op::Add
                        && self.facts.0[*to].kinds & LIST == 0
                        && args.iter().any(|arg| self.facts.of(arg).is(NUMERIC));
                    if adds_numbers
                        || matches!(
                            op,
                            Op::Subtract | Op::Multiply | Op::Negate | Op::Divide | Op::Min | Op::Max
                        )
                    {
                        for arg in args {
                            self.check_number(arg, id, instr.span, instr.safety);
                        }
                    }
                }
                if inference.verdict(&instr, &self.facts).1 {
                    instr.safety = Safety::Proven;
                }
                self.routine.blocks[id].code.push(instr);
            }
        }
    }

    fn check_number(&mut self, arg: &mut Operand, block: BlockId, span: Span, safety: Safety) {
        let fact = self.facts.of(arg);
        if !fact.is(NUMERIC | REAL) {
            let to = self.register(Fact::scalar(NUMBER | fact.kinds & REAL, fact.range), span);
            let args = vec![std::mem::replace(arg, Operand::Reg(to))];
            self.routine.blocks[block].code.push(Instr {
                action: Action::Compute { to, op: Op::AsNumber, args },
                span,
                safety,
            });
        }
    }

    pub(super) fn register(&mut self, fact: Fact, span: Span) -> Reg {
        self.facts.0.push(fact);
        self.routine.add_register(span)
    }

    pub(super) fn positions(&self) -> Vec<(BlockId, usize)> {
        self.routine
            .blocks
            .iter()
            .enumerate()
            .flat_map(|(id, block)| (0..block.code.len()).map(move |at| (id, at)))
            .collect()
    }

    pub(super) fn instr(&self, (block, at): (BlockId, usize)) -> &Instr {
        &self.routine.blocks[block].code[at]
    }

    pub(super) fn instr_mut(&mut self, (block, at): (BlockId, usize)) -> &mut Instr {
        &mut self.routine.blocks[block].code[at]
    }
}
