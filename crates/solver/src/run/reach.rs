//! What a step from each location can do, as far as its code tells.

use std::collections::HashSet;

use oddsmith_engine::chain::{Location, Word};
use oddsmith_engine::dice::Comparison;

use super::compile::{Code, Compiled, Site};
use oddsmith_ir::code::{Action, Op, Reg};

impl Compiled {
    /// Finds the locations that every run passes, and the variables that no outcome of a roll changes.
    pub(super) fn study_locations(&mut self) {
        let is_passed =
            |location: usize| self.layouts[location].may_pass && self.locations[location] != Location::Loop;
        let passed = (1..self.layouts.len() - 1).filter(|&location| is_passed(location));
        let reaches = passed
            .filter_map(|location| Some((location, self.reach(self.layouts[location].resume, &is_passed)?)));
        for (location, reach) in Vec::from_iter(reaches) {
            let codes = || reach.iter().map(|&at| self.code[at as usize]);
            if codes().any(|code| matches!(code, Code::Roll(_) | Code::Deal(_) | Code::Reject)) {
                continue;
            }
            if codes().any(|code| matches!(code, Code::Reward)) {
                self.layouts[location].only_earns = true;
            } else {
                self.code[self.layouts[location].resume as usize - 1] = Code::Spare(location as Word);
            }
        }
        for at in 0..self.code.len() {
            if !self.sites[at].saved.is_empty()
                && let Some(changed) = self.changed_from(at as u32 + 1)
            {
                self.sites[at].saved.retain(|reg| changed.contains(reg));
            }
        }
    }

    /// See [`Model::is_ordinal`](oddsmith_engine::chain::Model::is_ordinal).
    pub(super) fn is_ordinal(&self, reg: Reg) -> bool {
        let (mut open, mut seen) = (vec![reg], HashSet::from([reg]));
        let mut tests = HashSet::new();
        while let Some(reg) = open.pop() {
            for Site { instr, .. } in &self.sites {
                let mut is_read = false;
                instr.each_read(|read| is_read |= read == reg);
                match &instr.action {
                    _ if !is_read => {}
                    Action::Reward { .. } | Action::Output { .. } | Action::Keep(_) => {}
                    Action::Choose { options, .. } if options.reg() != Some(reg) => {}
                    Action::Compute { op: Op::Compare(comparison), .. }
                        if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) =>
                    {
                        // A jump to a test is a copy of it.
                        tests.insert(instr.span);
                    }
                    Action::Compute {
                        to,
                        op:
                            Op::Copy | Op::AsNumber | Op::Add | Op::Subtract | Op::Multiply | Op::Min | Op::Max,
                        ..
                    } => open.extend(seen.insert(*to).then_some(*to)),
                    _ => return false,
                }
            }
        }
        tests.len() <= 1
    }

    /// The registers that a step may change from an instruction on.
    fn changed_from(&self, start: u32) -> Option<HashSet<Reg>> {
        let mut changed = HashSet::new();
        for at in
            self.reach(start, &|location| self.layouts[location].may_pass || self.layouts[location].is_local)?
        {
            match self.code[at as usize] {
                Code::Cut(location) | Code::Spare(location) => {
                    let layout = &self.layouts[location as usize];
                    changed.extend(layout.clamps.iter().map(|(at, _)| layout.regs[*at]))
                }
                _ => changed.extend(self.sites[at as usize].instr.target()),
            }
        }
        Some(changed)
    }

    /// The instructions that a step may come to from `start`, if they are few. It goes on at the locations that `passes`
    /// says, but once it has passed one of a game with choices, it rolls nothing.
    fn reach(&self, start: u32, passes: &dyn Fn(usize) -> bool) -> Option<Vec<u32>> {
        const MOST: usize = 400;
        let (mut open, mut seen) = (vec![(start, false)], HashSet::new());
        while let Some((at, has_passed)) = open.pop() {
            let mut go = |to: u32| open.push((to, has_passed));
            match *self.code.get(at as usize).filter(|_| seen.len() < MOST)? {
                _ if !seen.insert((at, has_passed)) => {}
                Code::Cut(location) if passes(location as usize) => {
                    let layout = &self.layouts[location as usize];
                    open.push((layout.resume, has_passed || !layout.is_local))
                }
                Code::Roll(_) | Code::Deal(_) if has_passed => {}
                Code::Cut(_) | Code::Reject => {}
                Code::Jump(to) | Code::Again(to, _) => go(to),
                Code::Branch(_, targets) | Code::Test(.., targets) => targets.into_iter().for_each(go),
                Code::Switch(_, first, count) => {
                    self.targets[first as usize..][..count as usize].iter().copied().for_each(go)
                }
                _ => go(at + 1),
            }
        }
        Some(seen.into_iter().map(|(at, _)| at).collect())
    }
}
