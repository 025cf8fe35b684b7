//! `prob`, `mean` and `quantile`, whose first argument is a routine of its own.

use oddsmith_core::{Result, Severity, Span};

use super::builder::Builder;
use super::{Lowering, assigned, passed};
use crate::code::{Op, Operand, Roll, RollKind};
use oddsmith_syntax::tree::Expr;
use oddsmith_syntax::walk::Node;

impl<'a> Lowering<'a> {
    pub(super) fn figure(&mut self, name: &str, arguments: &'a [Expr], span: Span) -> Result<Operand> {
        let (written, share) = (&arguments[0], self.values(&arguments[1..])?);
        let (captured, mut changed) = (self.captured([Node::Expr(written)])?, Vec::new());
        written.walk(&mut |node| changed.extend(assigned(node).map(|name| &name.text)));
        let outer = (std::mem::take(&mut self.chooses), std::mem::take(&mut self.is_sampled));
        let routine = self.apart(true, written.span, |this| {
            this.receive(&captured, |name| changed.contains(&&name.text));
            let value = this.value(written)?;
            match name {
                "prob" => this.compute(Op::AsBoolean, vec![value], written.span),
                "mean" => this.compute(Op::AsNumber, vec![value], written.span),
                _ => Ok(value),
            }
        })?;
        (self.chooses, self.is_sampled) = outer;
        let kind = if share.is_empty() { RollKind::Mean(routine) } else { RollKind::Quantile(routine) };
        let roll = Roll::new(kind, [passed(&captured), share].concat(), span);
        if roll.regs().is_empty() && self.unfinished == 0 && self.build.is_reachable() {
            let mut alone = Builder::new();
            let value = alone.roll(roll.clone());
            Self::output(&mut alone, String::new(), value, Operand::Const(true.into()), span);
            // As with any constant, a fault is left for a run to reach.
            match (self.evaluate)(alone.finish(), &self.routines) {
                Ok(Some(value)) => return self.constant(value),
                Err(stop) if stop.severity != Severity::Error => return Err(stop),
                _ => {}
            }
        }
        Ok(self.build.roll(roll))
    }
}
