//! A program cut into sections, one for each output, so that an output can be solved from the sections that it needs.
//!
//! Outputs stand at top level, so every run passes them in order, and no jump leads from one section into another.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::ir::Position;
use super::slice;
use crate::code::{Action, Block, BlockId, Exit, Loop, Reg, Routine};

/// The code from just after one output up to and with the next. The last also has all that follows its output.
struct Section {
    start: Position,
    end: Position,
    reads: BTreeSet<Reg>,
    loops: Vec<usize>,
    size: usize,
}

pub struct Sections<'a> {
    routine: &'a Routine,
    sections: Vec<Section>,
    /// For each register, the sections that write it, rising.
    writers: Vec<Vec<usize>>,
    /// The sections that may drop a run, weigh it or never end, and so bear on every later output.
    conditions: Vec<usize>,
}

impl<'a> Sections<'a> {
    pub fn new(routine: &'a Routine) -> Self {
        let starting_at =
            |start| Section { start, end: start, reads: BTreeSet::new(), loops: Vec::new(), size: 0 };
        let heads: HashMap<BlockId, usize> =
            routine.loops.iter().enumerate().map(|(at, own)| (own.head, at)).collect();
        let mut all = Self {
            routine,
            sections: vec![starting_at((0, 0))],
            writers: vec![Vec::new(); routine.registers.len()],
            conditions: Vec::new(),
        };
        for (id, block) in routine.blocks.iter().enumerate() {
            let mut is_condition = false;
            if let Some(&the_loop) = heads.get(&id) {
                all.last().loops.push(the_loop);
                is_condition = routine.loops[the_loop].latch.is_none();
            }
            all.note_condition(is_condition);
            for (at, instr) in block.code.iter().enumerate() {
                let number = all.sections.len() - 1;
                instr.each_read(|reg| _ = all.last().reads.insert(reg));
                all.last().size += 1;
                all.note_condition(instr.is_weighted());
                if let Some(writers) = instr.target().map(|to| &mut all.writers[to])
                    && writers.last() != Some(&number)
                {
                    writers.push(number);
                }
                if matches!(instr.action, Action::Output { .. }) && number + 1 < routine.outputs.len() {
                    all.last().end = (id, at + 1);
                    all.sections.push(starting_at((id, at + 1)));
                }
            }
            all.last().reads.extend(block.exit.reads());
            all.last().size += 1;
            all.last().end = (id, block.code.len());
            all.note_condition(matches!(block.exit, Exit::Reject));
        }
        all
    }

    fn last(&mut self) -> &mut Section {
        self.sections.last_mut().expect("there is a first section")
    }

    fn note_condition(&mut self, is_condition: bool) {
        let number = self.sections.len() - 1;
        if is_condition && self.conditions.last() != Some(&number) {
            self.conditions.push(number);
        }
    }

    /// The sections of these outputs, and the earlier ones that they depend on.
    fn needed(&self, outputs: Range<usize>) -> BTreeSet<usize> {
        let conditions = self.conditions.iter().copied().take_while(|&section| section < outputs.end);
        let mut open: BTreeSet<usize> = conditions.chain(outputs.clone()).collect();
        let mut needed = BTreeSet::new();
        let mut followed = BTreeSet::new();
        // From the last, so that the writers of each register need be looked at only once.
        while let Some(section) = open.pop_last() {
            needed.insert(section);
            for &reg in self.sections[section].reads.iter().filter(|&&reg| followed.insert(reg)) {
                open.extend(self.writers[reg].iter().take_while(|&&writer| writer < section));
            }
        }
        needed
    }

    /// How many instructions and blocks an output needs.
    pub fn size(&self, output: usize) -> usize {
        self.needed(output..output + 1).into_iter().map(|section| self.sections[section].size).sum()
    }

    /// The routine with these outputs alone, and without the sections that they do not need. See [`slice`].
    pub fn only(&self, outputs: Range<usize>) -> Routine {
        let first = Block { code: Vec::new(), exit: Exit::End, inside: None };
        let mut excerpt = Routine { blocks: vec![first], random: self.routine.random, ..Routine::default() };
        let mut regs = HashMap::new();
        for section in self.needed(outputs.clone()) {
            self.append(section, &mut excerpt, &mut regs);
        }
        let count = excerpt.outputs.len();
        slice(&excerpt, count - outputs.len()..count)
    }

    /// The section goes on in the last block of `excerpt`. `regs` are the new numbers of the registers so far.
    fn append(&self, number: usize, excerpt: &mut Routine, regs: &mut HashMap<Reg, Reg>) {
        let Section { start, end, loops, .. } = &self.sections[number];
        let Routine { blocks, registers, loops: new_loops, outputs, .. } = excerpt;
        let first_block = blocks.len() - 1;
        let first_loop = new_loops.len();
        let moved = |id: BlockId| id - start.0 + first_block;
        let moved_loop = |old: usize| loops.iter().position(|&own| own == old).map(|at| first_loop + at);
        let mut rename = |reg: Reg| {
            *regs.entry(reg).or_insert_with(|| {
                registers.push(self.routine.registers[reg].clone());
                Reg::new(registers.len() - 1)
            })
        };
        for id in start.0..=end.0 {
            let old = &self.routine.blocks[id];
            if id > start.0 {
                blocks.push(Block {
                    code: Vec::new(),
                    exit: Exit::End,
                    inside: old.inside.and_then(moved_loop),
                });
            }
            let new = &mut blocks[moved(id)];
            let from = if id == start.0 { start.1 } else { 0 };
            let to = if id == end.0 { end.1 } else { old.code.len() };
            for mut instr in old.code[from..to].iter().cloned() {
                instr.rename(&mut rename);
                if let Action::Output { output, .. } | Action::Skip(output, _) = &mut instr.action {
                    *output = outputs.len();
                }
                new.code.push(instr);
            }
            if id < end.0 || number + 1 == self.sections.len() {
                new.exit = old.exit.clone();
                new.exit.targets_mut().iter_mut().for_each(|target| *target = moved(*target));
                if let Exit::Branch(reg, ..) | Exit::Switch(reg, _) = &mut new.exit {
                    *reg = rename(*reg);
                }
            }
        }
        new_loops.extend(loops.iter().map(|&at| &self.routine.loops[at]).map(|old| Loop {
            head: moved(old.head),
            latch: old.latch.map(moved),
            after: moved(old.after),
            outer: old.outer.and_then(moved_loop),
            ..*old
        }));
        outputs.push(self.routine.outputs[number].clone());
    }
}
