//! What a step from each place can do, as far as its code tells.

use std::collections::HashSet;

use oddsmith_engine::chain::Place;

use super::compile::{Code, Compiled};
use crate::code::Reg;

impl Compiled {
    /// Finds the places that never have a state, and the variables that each step only carries along.
    pub(super) fn study_places(&mut self) {
        let is_passed = |place: usize| self.layouts[place].may_pass && self.places[place] != Place::Loop;
        let is_chance = |at: &u32| {
            matches!(self.code[*at as usize], Code::Roll(_) | Code::Deal(_) | Code::Gain | Code::Reject)
        };
        let is_skipped = |place| {
            is_passed(place)
                && self.reach(place, &is_passed).is_some_and(|reach| !reach.iter().any(is_chance))
        };
        let found = Vec::from_iter(
            (1..self.layouts.len() - 1).map(|place| (is_skipped(place), self.carried_from(place))),
        );
        for (layout, (is_skipped, carried)) in self.layouts[1..].iter_mut().zip(found) {
            (layout.is_skipped, layout.carried) = (is_skipped, carried.unwrap_or_default());
        }
    }

    fn carried_from(&self, place: usize) -> Option<Vec<usize>> {
        let mut touched: HashSet<Reg> = HashSet::new();
        for at in self.reach(place, &|place| self.layouts[place].may_pass || self.layouts[place].is_local)? {
            let instr = &self.sites[at as usize].instr;
            match self.code[at as usize] {
                Code::Cut(place) => touched.extend(
                    self.layouts[place as usize]
                        .clamps
                        .iter()
                        .map(|(at, _)| self.layouts[place as usize].regs[*at]),
                ),
                Code::Branch(reg, _) | Code::Switch(reg, ..) => _ = touched.insert(reg),
                Code::Choose(to, options) => touched.extend([to, options]),
                _ => {
                    instr.each_read(|reg| _ = touched.insert(reg));
                    touched.extend(instr.target());
                }
            }
        }
        let regs = &self.layouts[place].regs;
        Some((0..regs.len()).filter(|&at| !touched.contains(&regs[at])).collect())
    }

    /// The instructions that a step from a place may come to, if they are few. It goes on at the places that `passes`
    /// says, but once it has passed one of a game with choices, it rolls nothing.
    fn reach(&self, place: usize, passes: &dyn Fn(usize) -> bool) -> Option<Vec<u32>> {
        const MOST: usize = 400;
        let (mut open, mut seen) = (vec![(self.layouts[place].resume, false)], HashSet::new());
        while let Some((at, has_passed)) = open.pop() {
            let mut go = |to: u32| open.push((to, has_passed));
            match *self.code.get(at as usize).filter(|_| seen.len() < MOST)? {
                _ if !seen.insert((at, has_passed)) => {}
                Code::Cut(place) if passes(place as usize) => {
                    open.push((at + 1, has_passed || !self.layouts[place as usize].is_local))
                }
                Code::Roll(_) | Code::Deal(_) if has_passed => {}
                Code::Cut(_) | Code::Reject => {}
                Code::Jump(to) | Code::Again(to) => go(to),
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
