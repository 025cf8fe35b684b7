//! Routines as text, for `--ir`.

use std::fmt::{self, Display, Formatter};

use super::{Action, Exit, Operand, Reg, Roll, RollKind, Routine, Safety};

impl Display for Routine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let parameters = listed(self.parameters.iter().map(|&reg| self.register(reg)));
        let outputs = listed(self.outputs.iter().map(|output| format!("{:?}", output.name)));
        writeln!(f, "routine({parameters}) -> {outputs}")?;
        for (id, block) in self.blocks.iter().enumerate() {
            let is_head = self.loops.iter().any(|the_loop| the_loop.head == id);
            writeln!(f, "  b{id}:{}", if is_head { " loop" } else { "" })?;
            for instr in &block.code {
                let is_guarded = instr.target().is_some() && instr.safety == Safety::Unknown;
                writeln!(
                    f,
                    "    {}{}",
                    self.action(&instr.action),
                    if is_guarded { "  ; may fault" } else { "" }
                )?;
            }
            writeln!(f, "    {}", self.exit(&block.exit))?;
        }
        Ok(())
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

impl Routine {
    fn register(&self, reg: Reg) -> String {
        format!("{}%{reg:?}", self.registers[reg].name.as_deref().unwrap_or_default().escape_debug())
    }

    fn operand(&self, operand: &Operand) -> String {
        match operand {
            Operand::Reg(reg) => self.register(*reg),
            Operand::Const(value) => value.brief().replace(char::is_control, " "),
        }
    }

    fn operands(&self, operands: &[Operand]) -> String {
        listed(operands.iter().map(|operand| self.operand(operand)))
    }

    fn roll(&self, roll: &Roll) -> String {
        let kind = match &roll.kind {
            RollKind::Dice { listed_faces: None, modifiers } if modifiers.is_empty() => "Dice".into(),
            RollKind::Hands(questions, given) => {
                let ends = listed(questions.iter().map(|question| format!("{:?}", question.end)));
                format!("Hands[{ends}; {given} known]")
            }
            kind => format!("{kind:?}"),
        };
        let args = roll.args.iter().map(|arg| self.operand(arg));
        format!("{kind}({})", listed(args.chain(roll.parts.iter().map(|part| self.roll(part)))))
    }

    fn action(&self, action: &Action) -> String {
        match action {
            Action::Compute { to, op, args } => {
                format!("{} = {op:?}({})", self.register(*to), self.operands(args))
            }
            Action::Roll { to, roll, .. } => format!("{} = roll {}", self.register(*to), self.roll(roll)),
            Action::Reward { counter, amount, factor } => {
                format!("reward{counter} += {factor} * {}", self.operand(amount))
            }
            Action::RewardRoll { roll, shares, .. } => {
                let rewards =
                    listed(shares.iter().map(|(counter, factor)| format!("reward{counter} += {factor} * x")));
                format!("{rewards} where x = roll {}", self.roll(roll))
            }
            Action::Choose { to, options, is_opposed, .. } => {
                let verb = if *is_opposed { "oppose" } else { "choose" };
                format!("{} = {verb} {}", self.register(*to), self.operand(options))
            }
            Action::Keep(values) => format!("keep {}", self.operands(values)),
            Action::Skip(output, _) => format!("skip output {output}"),
            Action::Output { output, value, counts } => {
                format!("output {output}: {} given {}", self.operand(value), self.operand(counts))
            }
            Action::Cut(cut) => format!("state {cut:?}"),
        }
    }

    fn exit(&self, exit: &Exit) -> String {
        let targets = listed(exit.targets().iter().map(|to| format!("b{to}")));
        match exit {
            Exit::Jump(_) => format!("jump {targets}"),
            Exit::Branch(reg, ..) => format!("branch {}: {targets}", self.register(*reg)),
            Exit::Switch(reg, _) => format!("switch {}: {targets}", self.register(*reg)),
            Exit::Reject => "reject".into(),
            Exit::End => "end".into(),
        }
    }
}
