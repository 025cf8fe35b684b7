//! One step: every roll is followed from a state to the next states.

use std::ops::Range;

use oddsmith_core::{Diagnostic, Result};
use oddsmith_engine::chain::{Label, Transitions, Word};

use super::Machine;
use super::memo::{Branches, Rest};
use crate::run::compile::{Code, Compiled};
use crate::run::heap::small;
use oddsmith_ir::code::Reg;
use oddsmith_ir::operations::lists::items;

/// The runs that have come to the end of one item of a comprehension, and wait to be merged.
#[derive(Default)]
pub(super) struct Gathered {
    /// Each label with where its state lies in `words`.
    runs: Vec<(Label, usize, usize)>,
    words: Vec<Word>,
    labels: Vec<Label>,
    /// Whether a roll is being followed, whose outcomes will be gathered.
    is_open: bool,
    depth: usize,
}

impl Machine<'_, '_> {
    #[inline]
    pub(super) fn run(
        &mut self,
        compiled: &Compiled,
        at: usize,
        label: Label,
        transitions: &mut Transitions,
    ) -> Result<()> {
        self.run_on(compiled, at, label, false, transitions)
    }

    /// An option that `earns` runs on past its rewards, which saves it a state of its own. The outcomes of a roll stop
    /// before theirs, since many of them meet in that state.
    fn run_on(
        &mut self,
        compiled: &Compiled,
        mut at: usize,
        mut label: Label,
        earns: bool,
        transitions: &mut Transitions,
    ) -> Result<()> {
        // A state that the run may pass is reported, and taken back if the next location comes before any roll.
        const MOST_PASSED: u8 = 4;
        // Each gathering takes room on the stack.
        const DEEPEST: usize = 200;
        let mut passed = 0;
        loop {
            at = self.world.run_plain(compiled, &mut self.regs, at)?;
            match compiled.code[at] {
                Code::Reward if passed == 0 || earns => label = self.branches(compiled, at, label)?.label,
                Code::Cut(location) | Code::Spare(location) => {
                    let layout = &compiled.layouts[location as usize];
                    if layout.only_earns && earns && !self.world.trace.is_short {
                        at += 1;
                        continue;
                    }
                    self.clamp(layout)?;
                    let state = layout.regs.iter().map(|&reg| self.regs[reg]);
                    if layout.is_local && self.gathered.depth < DEEPEST {
                        let Gathered { runs, words, is_open: true, .. } = &mut self.gathered else {
                            at += 1;
                            continue;
                        };
                        runs.push((label, words.len(), words.len() + 1 + layout.regs.len()));
                        words.push(location);
                        words.extend(state);
                        return Ok(());
                    }
                    if passed > 0 {
                        transitions.retract();
                    }
                    transitions.go_to(label, location, state);
                    passed += 1;
                    let waits_to_earn = layout.only_earns && transitions.options_have_rewards;
                    if waits_to_earn || !layout.may_pass || passed > MOST_PASSED || self.world.trace.is_short
                    {
                        return Ok(());
                    }
                    at = layout.resume as usize;
                    continue;
                }
                _ if passed > 0 => return Ok(()),
                Code::Deal(to) if let Some(hands) = self.deck(compiled, at)? => {
                    return self
                        .fork(compiled, at, transitions, |this, next| this.deal(&hands, label, to, next));
                }
                Code::Roll(to) | Code::Deal(to) | Code::Compute(to) | Code::Recall(to, _) => {
                    let branches = self.branches(compiled, at, label)?;
                    if branches.count != 1 || branches.rest != Rest::Nothing {
                        return self.roll(compiled, at, to, branches, transitions);
                    }
                    (self.regs[to], label) = self.outcomes[branches.start as usize];
                }
                Code::Choose(to, options) => return self.offer(compiled, at, to, options, transitions),
                _ => {
                    transitions.reject(label);
                    return Ok(());
                }
            }
            at += 1;
        }
    }

    #[inline]
    fn roll(
        &mut self,
        compiled: &Compiled,
        at: usize,
        to: Reg,
        branches: Branches,
        transitions: &mut Transitions,
    ) -> Result<()> {
        let Branches { label, start, count, rest } = branches;
        match rest {
            Rest::Nothing => {}
            Rest::CutOff => transitions.cut_off(label),
            Rest::Endless => transitions.never_end(label),
            Rest::Ordered => {
                let orders = self.orders[start as usize].clone();
                return self.fork(compiled, at, transitions, |this, next| {
                    this.deal_orders(&orders, label, to, next)
                });
            }
            Rest::Dealt => {
                let hands = self.pools[start as usize].clone();
                return self.fork(compiled, at, transitions, |this, next| this.deal(&hands, label, to, next));
            }
        }
        let end = start + count;
        let alike = self.first_overkill(compiled, at, start..end).unwrap_or(end);
        self.fork(compiled, at, transitions, |this, next| {
            (start..end.min(alike + 1)).try_for_each(|outcome| {
                let (word, label) = this.outcomes[outcome as usize];
                let label = if outcome == alike { this.tail(outcome as usize, end as usize) } else { label };
                next.with(this, to, word, label)
            })
        })
    }

    /// The first of these outcomes that can stand for all from there on.
    #[inline]
    fn first_overkill(&self, compiled: &Compiled, at: usize, mut outcomes: Range<u32>) -> Option<u32> {
        /// Each tail is summed and remembered on its own, which takes the square of this.
        const LONGEST: usize = 500;
        let overkill = compiled.sites[at].overkill.filter(|_| !self.careful && outcomes.len() <= LONGEST)?;
        let enough = Some(overkill.enough(&self.regs)?);
        let is_enough = |outcome: &u32| small(self.outcomes[*outcome as usize].0) >= enough;
        outcomes.next_back().filter(is_enough).and_then(|_| outcomes.find(is_enough))
    }

    /// One label for the outcomes of a roll from `first` to its `end`.
    fn tail(&mut self, first: usize, end: usize) -> Label {
        if let Some(&Some(known)) = self.tails.get(first) {
            return known;
        }
        let labels = Vec::from_iter(self.outcomes[first..end].iter().map(|outcome| outcome.1));
        self.tails.resize(self.outcomes.len(), None);
        *self.tails[first].insert(self.labels.sum(&labels))
    }

    /// Runs on once for each outcome that `each` gives.
    #[inline]
    fn fork(
        &mut self,
        compiled: &Compiled,
        at: usize,
        transitions: &mut Transitions,
        each: impl FnOnce(&mut Self, &mut Next) -> Result<()>,
    ) -> Result<()> {
        let all =
            if self.careful { Vec::from_iter(Reg::all(0..compiled.registers.len())) } else { Vec::new() };
        let (kept, base) = (if self.careful { &all } else { &compiled.sites[at].saved }, self.saved.len());
        self.saved.extend(kept.iter().map(|&reg| self.regs[reg]));
        let (was_open, first) =
            (std::mem::replace(&mut self.gathered.is_open, true), self.gathered.runs.len());
        each(self, &mut Next { compiled, at: at + 1, kept, base, transitions })?;
        self.saved.truncate(base);
        self.gathered.is_open = was_open;
        if was_open || self.gathered.runs.len() == first {
            Ok(())
        } else {
            self.go_on(compiled, first, transitions)
        }
    }

    /// Merges the gathered runs from `first` on, and follows each.
    fn go_on(&mut self, compiled: &Compiled, first: usize, transitions: &mut Transitions) -> Result<()> {
        let Gathered { runs, words, depth, .. } = &mut self.gathered;
        let (last, base) = (runs.len(), runs[first].1);
        runs[first..].sort_unstable_by(|a, b| {
            let key = |&(label, start, end): &(Label, usize, usize)| {
                (&words[start..end], self.labels.rewards_number(label), label)
            };
            key(a).cmp(&key(b))
        });
        *depth += 1;
        let mut at = first;
        while at < last {
            let Gathered { runs, words, labels, .. } = &mut self.gathered;
            let what = |&(label, start, end): &(Label, usize, usize)| {
                (&words[start..end], self.labels.rewards_number(label))
            };
            labels.clear();
            labels.extend(
                runs[at..last].iter().take_while(|run| what(run) == what(&runs[at])).map(|run| run.0),
            );
            let state = &words[runs[at].1..runs[at].2];
            let layout = &compiled.layouts[state[0] as usize];
            if self.careful {
                self.regs.clone_from(&compiled.words);
            }
            layout.regs.iter().zip(&state[1..]).for_each(|(&reg, &word)| self.regs[reg] = word);
            at += labels.len();
            let label = if let [only] = labels[..] { only } else { self.labels.sum(labels) };
            self.run(compiled, layout.resume as usize, label, transitions)?;
        }
        self.gathered.depth -= 1;
        self.gathered.runs.truncate(first);
        self.gathered.words.truncate(base);
        Ok(())
    }

    /// Goes on to the state of each option.
    fn offer(
        &mut self,
        compiled: &Compiled,
        at: usize,
        to: Reg,
        options: Reg,
        transitions: &mut Transitions,
    ) -> Result<()> {
        self.pin(&[options])?;
        let (options, span, base) = (self.regs[options], compiled.sites[at].instr.span, self.saved.len());
        if self.world.heap.extend(options, &mut self.saved).is_none() {
            for option in items(&self.world.heap.value(options)).map_err(|fault| fault.at(span))? {
                self.saved.push(self.world.heap.word(option)?);
            }
        }
        let (kept, end) = (&compiled.sites[at].saved, self.saved.len());
        if end == base {
            let error =
                Diagnostic::error("there is nothing to choose from").at(span).label("this list is empty");
            return Err(error.hint("test `len` first, or add an option to pass"));
        }
        self.saved.extend(kept.iter().map(|&reg| self.regs[reg]));
        for option in self.only_option.map_or(base..end, |only| base + only..end.min(base + only + 1)) {
            kept.iter().zip(&self.saved[end..]).for_each(|(&reg, &word)| self.regs[reg] = word);
            self.regs[to] = self.saved[option];
            self.run_on(compiled, at + 1, Label::CERTAIN, transitions.options_have_rewards, transitions)?;
        }
        self.saved.truncate(base);
        Ok(())
    }

    /// Keeps a step with very many outcomes within the budget.
    #[cold]
    fn tidy(&mut self, transitions: &mut Transitions) -> Result<()> {
        transitions.shorten(&mut self.labels);
        let gathered = 24 * self.gathered.runs.capacity() + 4 * self.gathered.words.capacity();
        self.world.work.budget.foresee("the states of this rule", (transitions.bytes() + gathered) as f64)?;
        self.account()
    }
}

/// Where the outcomes of a roll go on from.
pub(super) struct Next<'n> {
    compiled: &'n Compiled,
    at: usize,
    /// The registers that each outcome must find unchanged, and where they are saved.
    kept: &'n [Reg],
    base: usize,
    transitions: &'n mut Transitions,
}

impl Next<'_> {
    #[inline]
    pub fn with(&mut self, machine: &mut Machine, to: Reg, outcome: Word, label: Label) -> Result<()> {
        self.kept.iter().zip(&machine.saved[self.base..]).for_each(|(&reg, &word)| machine.regs[reg] = word);
        machine.regs[to] = outcome;
        machine.run(self.compiled, self.at, label, self.transitions)?;
        machine.followed += 1;
        if machine.followed.is_multiple_of(1 << 12) { machine.tidy(self.transitions) } else { Ok(()) }
    }
}
