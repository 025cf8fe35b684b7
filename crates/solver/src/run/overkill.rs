//! Finds the rolls whose high outcomes all have the same effect, such as damage beyond the hit points that are left.

use oddsmith_engine::chain::Word;

use super::heap::small;
use oddsmith_ir::code::{Action, Instr, Op, Operand, Reg};
use oddsmith_ir::optimize::Ir;
use oddsmith_ir::optimize::clamps::Live;
use oddsmith_ir::optimize::facts::WHOLE;

/// A roll is only taken from a register, or added to it, and nothing tells results apart beyond a bound.
#[derive(Clone, Copy)]
pub struct Overkill {
    reg: Reg,
    bound: i64,
    is_taken: bool,
}

impl Overkill {
    /// `live` is what is live after `next`, which follows `roll`.
    pub fn of(ir: &Ir, roll: &Instr, next: &Instr, live: &Live) -> Option<Self> {
        let (&Action::Roll { to: rolled, .. }, Action::Compute { to, op, args }) =
            (&roll.action, &next.action)
        else {
            return None;
        };
        let (reg, bound) = match (op, &args[..]) {
            (Op::Subtract, &[Operand::Reg(reg), Operand::Reg(own)]) if own == rolled => {
                (reg, live.get(to)?.low.as_ref()?.floor())
            }
            (Op::Add, &[Operand::Reg(a), Operand::Reg(b)]) if a == rolled || b == rolled => {
                (if a == rolled { b } else { a }, live.get(to)?.high.as_ref()?.ceil())
            }
            _ => return None,
        };
        let is_spent = reg != rolled && (*to == rolled || !live.contains_key(&rolled));
        let bound = i32::try_from(bound.to_i64()?).ok()?.into();
        (is_spent && ir.facts.0[rolled].is(WHOLE)).then_some(Self {
            reg,
            bound,
            is_taken: *op == Op::Subtract,
        })
    }

    /// The least roll that reaches the bound.
    #[inline]
    pub fn enough(self, regs: &[Word]) -> Option<i64> {
        small(regs[self.reg]).map(|held| if self.is_taken { held - self.bound } else { self.bound - held })
    }
}
