//! Regions: parts of a game that only carry some of the variables along, and so are the same for all their values.
//!
//! In Yahtzee the rerolls of a turn neither read nor change the open boxes. Those are the *frame*. The graph of the rerolls
//! is built once, on *templates*, which are states with the frame left blank, and serves for every frame.

use std::ops::Range;
use std::rc::Rc;

use oddsmith_core::{Count, Result};

use super::model::{Carried, Mdp, Place};
use super::states::{FIRST, Node, States, Word};
use super::transitions::{Edge, Transitions};
use crate::Work;

/// What a template is to its region.
#[derive(Clone)]
pub(super) enum Role {
    Unexplored,
    /// Its step is the same for every frame, and has these edges of the region.
    Shared(Range<usize>),
    /// Its step reads the frame, so it is made anew for each, and leads out of the region.
    Open,
    /// It lies outside the region.
    Exit,
}

/// Where the states of one place hold the frame.
#[derive(PartialEq)]
struct Pattern {
    place: Word,
    /// Positions in the state, each with the number of the frame's word that is there.
    blanks: Vec<(usize, usize)>,
    is_exit: bool,
}

/// The templates that a step from the head leads to, at once or later.
pub(super) struct Plan {
    /// Each comes after all that it leads to.
    pub order: Vec<Node>,
}

/// One state at the head of a region.
pub(super) struct Visit {
    pub region: usize,
    pub frame: Vec<Word>,
    /// The frame's number in its region.
    pub page: usize,
    /// The edges from the head, to templates.
    pub entries: Vec<Edge>,
    pub plan: Rc<Plan>,
}

pub(super) struct Region {
    head: Word,
    /// Where the head's states hold the frame.
    positions: Vec<usize>,
    /// Whether a transition with a gain leads out.
    leaves_on_gain: bool,
    patterns: Vec<Pattern>,
    /// Each has the number of its pattern in the place of its place. The first few stand for the sinks.
    templates: States,
    roles: Vec<Role>,
    edges: Vec<Edge>,
    /// How many of them the first visit made. If later ones make as many, little is shared.
    first_edges: usize,
    /// The edges that the open templates had for the frame that they were found with.
    open_edges: usize,
    /// The positions in the frame that the first open template reads.
    first_read: Vec<usize>,
    /// The templates that a head's edges lead to, and the plan for each such list.
    entries: States,
    plans: Vec<Rc<Plan>>,
    frames: States,
    /// By frame: a bit for each template that has been visited with it.
    visited: Vec<Vec<u64>>,
    /// The visits of templates that were the first for their frame, and those that were not.
    fresh: usize,
    repeated: usize,
    bytes: usize,
}

/// The regions of one model.
pub(super) struct Regions {
    leaves_on_gain: bool,
    pub all: Vec<Region>,
    /// By place: how many of its states were seen, and the region that is in use from there.
    heads: Vec<(usize, Option<usize>)>,
    /// The transitions that were followed without a region, and in search of regions that were then not used.
    followed: usize,
    wasted: usize,
}

impl Regions {
    pub fn new(leaves_on_gain: bool, model: &dyn Mdp) -> Self {
        let heads = vec![(0, None); model.places().len()];
        Self { leaves_on_gain, all: Vec::new(), heads, followed: 0, wasted: 0 }
    }

    /// The visit of a region that starts with `head`, whose transitions are `row`, if there is one.
    #[inline]
    pub fn enter(
        &mut self,
        head: &[Word],
        row: &Transitions,
        model: &mut dyn Mdp,
        work: &Work,
    ) -> Result<Option<Visit>> {
        self.followed += row.len();
        self.heads[head[0] as usize].0 += 1;
        let (seen, region) = self.heads[head[0] as usize];
        // A search costs more than it saves unless there are many frames, and the first may be unlike the rest.
        let is_due =
            seen >= work.budget.tuning().many_frames && seen.is_power_of_two() && seen.ilog2() % 2 == 0;
        match region {
            Some(region) => self.visit(region, head, row, model, work),
            None if is_due && self.room() > 0 => self.search(head, row, model, work),
            None => Ok(None),
        }
    }

    /// The transitions that may yet be followed in vain.
    fn room(&self) -> usize {
        (250_000 + self.followed / 64).saturating_sub(self.wasted)
    }

    fn visit(
        &mut self,
        number: usize,
        head: &[Word],
        row: &Transitions,
        model: &mut dyn Mdp,
        work: &Work,
    ) -> Result<Option<Visit>> {
        let room = self.room();
        let region = &mut self.all[number];
        let before = region.edges.len();
        let visit = region.visit(number, head, row, before + room, model)?;
        let is_rebuilt = region.edges.len() > 2 * region.first_edges + region.fresh;
        if visit.is_none() || is_rebuilt || region.repeated > region.fresh / 2 {
            self.heads[head[0] as usize].1 = None;
            self.wasted += region.edges.len() + region.repeated;
        }
        work.budget.count(Count::RegionVisits, usize::from(visit.is_some()));
        Ok(visit)
    }

    /// Starts with all that the head hands on as the frame, and drops what is read too early.
    #[cold]
    fn search(
        &mut self,
        head: &[Word],
        row: &Transitions,
        model: &mut dyn Mdp,
        work: &Work,
    ) -> Result<Option<Visit>> {
        let (mut positions, mut traced) = (Vec::from_iter(1..head.len()), Transitions::new(row.options_gain));
        let Some(Carried { origins, .. }) = model.follow_frame(head, &positions, false, &mut traced)? else {
            return Ok(None);
        };
        self.wasted += traced.len();
        positions.retain(|position| origins.contains(position));
        while !positions.is_empty() {
            let mut region = Region::new(head[0], positions.clone(), self.leaves_on_gain);
            let blank = |origin: &usize| positions.iter().position(|own| own == origin);
            region.edges_of(&traced, &Vec::from_iter(origins.iter().map(blank)), false, model);
            let is_whole = region.visit(0, head, row, self.room(), model)?.is_some();
            if is_whole && region.edges.len() > region.open_edges.max(work.budget.tuning().large_region) {
                region.first_edges = region.edges.len();
                region.visited.clear();
                region.fresh = 0;
                self.heads[head[0] as usize].1 = Some(self.all.len());
                self.all.push(region);
                return self.visit(self.all.len() - 1, head, row, model, work);
            }
            self.wasted += region.edges.len() + region.open_edges;
            if !is_whole || region.first_read.is_empty() {
                break;
            }
            let kept = (0..positions.len()).filter(|at| !region.first_read.contains(at));
            positions = kept.map(|at| positions[at]).collect();
        }
        Ok(None)
    }

    pub fn bytes(&self) -> usize {
        self.all.iter().map(Region::bytes).sum()
    }
}

impl Region {
    fn new(head: Word, positions: Vec<usize>, leaves_on_gain: bool) -> Self {
        let mut templates = States::default();
        for _ in 0..FIRST {
            templates.add(&[]);
        }
        Self {
            head,
            positions,
            leaves_on_gain,
            patterns: Vec::new(),
            templates,
            roles: vec![Role::Exit; FIRST as usize],
            edges: Vec::new(),
            first_edges: 0,
            open_edges: 0,
            first_read: Vec::new(),
            entries: States::default(),
            plans: Vec::new(),
            frames: States::default(),
            visited: Vec::new(),
            fresh: 0,
            repeated: 0,
            bytes: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.roles.len()
    }

    fn bytes(&self) -> usize {
        let tables = [&self.templates, &self.entries, &self.frames].map(States::bytes);
        tables.iter().sum::<usize>() + 16 * self.edges.len() + 48 * self.len() + self.bytes
    }

    #[inline]
    pub fn role(&self, template: Node) -> &Role {
        &self.roles[template as usize]
    }

    #[inline]
    pub fn edges(&self, row: &Range<usize>) -> &[Edge] {
        &self.edges[row.clone()]
    }

    /// The place of a template that is no sink.
    #[inline]
    pub fn place(&self, template: Node) -> Word {
        self.patterns[self.templates.get(template)[0] as usize].place
    }

    /// Makes `state` what a template is for one frame. That of a sink is empty.
    #[inline]
    pub fn fill(&self, template: Node, frame: &[Word], state: &mut Vec<Word>) {
        state.clear();
        state.extend_from_slice(self.templates.get(template));
        if let Some(&pattern) = state.first() {
            let Pattern { place, blanks, .. } = &self.patterns[pattern as usize];
            state[0] = *place;
            blanks.iter().for_each(|&(position, word)| state[position] = frame[word]);
        }
    }

    /// The page and the template of a state, for each way in which it lies in this region.
    pub fn locate<T>(
        &self,
        state: &[Word],
        scratch: &mut Vec<Word>,
        mut found: impl FnMut(usize, Node) -> Option<T>,
    ) -> Option<T> {
        let mut patterns = (0..).zip(&self.patterns).filter(|(_, own)| own.place == state[0] && !own.is_exit);
        patterns.find_map(|(number, pattern)| {
            scratch.clear();
            scratch.resize(self.positions.len(), 0);
            pattern.blanks.iter().for_each(|&(position, word)| scratch[word] = state[position]);
            let page = self.frames.find(scratch).filter(|_| pattern.holds(state, scratch))?;
            pattern.blank(number, state, scratch);
            found(page as usize, self.templates.find(scratch)?)
        })
    }

    /// `None` if the head leads elsewhere, or to a cycle, or if the region would have more than `most` edges.
    fn visit(
        &mut self,
        region: usize,
        head: &[Word],
        row: &Transitions,
        most: usize,
        model: &mut dyn Mdp,
    ) -> Result<Option<Visit>> {
        let frame = Vec::from_iter(self.positions.iter().map(|&position| head[position]));
        let (mut entries, mut key) = (Vec::with_capacity(row.len()), Vec::new());
        for (transition, state) in row.with_states() {
            let fits = |own: &Pattern| own.place == state[0] && own.holds(state, &frame);
            let to = if state.is_empty() {
                transition.sink
            } else {
                let pattern = self.patterns.iter().position(fits).unwrap_or_else(|| {
                    self.pattern(Pattern { place: state[0], blanks: Vec::new(), is_exit: true })
                });
                self.template(pattern, state, &mut key)
            };
            entries.push(Edge { to, label: transition.label });
        }
        let targets = Vec::from_iter(entries.iter().map(|edge| edge.to));
        let plan = match self.entries.find(&targets) {
            Some(known) => self.plans[known as usize].clone(),
            None => {
                let Some(plan) = self.plan(&targets, &frame, row.options_gain, most, model)? else {
                    return Ok(None);
                };
                self.entries.intern(&targets);
                self.bytes += 64 + 4 * plan.order.len();
                self.plans.push(Rc::new(plan));
                self.plans[self.plans.len() - 1].clone()
            }
        };
        let page = self.frames.intern(&frame) as usize;
        self.mark_visited(page, &plan);
        Ok(Some(Visit { region, frame, page, entries, plan }))
    }

    /// Counts the work that is done twice, since the states of a region are forgotten after each visit.
    fn mark_visited(&mut self, page: usize, plan: &Plan) {
        self.visited.resize(self.frames.len(), Vec::new());
        let (visited, words) = (&mut self.visited[page], self.roles.len().div_ceil(64));
        self.bytes += 8 * (words - visited.len());
        visited.resize(words, 0);
        for &template in plan.order.iter().filter(|&&own| !matches!(self.roles[own as usize], Role::Exit)) {
            let (word, bit) = (&mut visited[template as usize / 64], 1 << (template % 64));
            if *word & bit == 0 {
                self.fresh += 1;
            } else {
                self.repeated += 1;
            }
            *word |= bit;
        }
    }

    /// Searches depth first from these templates, and explores those that are new.
    fn plan(
        &mut self,
        entries: &[Node],
        frame: &[Word],
        options_gain: bool,
        most: usize,
        model: &mut dyn Mdp,
    ) -> Result<Option<Plan>> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            New,
            OnPath,
            Done,
        }
        let (mut order, mut marks) = (Vec::new(), Vec::new());
        // Each template, and whether all that it leads to is done.
        let mut stack = Vec::from_iter(entries.iter().rev().map(|&entry| (entry, false)));
        while let Some((template, is_left)) = stack.pop() {
            marks.resize(self.len(), Mark::New);
            match marks[template as usize] {
                _ if is_left => {
                    marks[template as usize] = Mark::Done;
                    order.push(template);
                }
                Mark::Done => {}
                Mark::OnPath => return Ok(None),
                Mark::New => {
                    marks[template as usize] = Mark::OnPath;
                    stack.push((template, true));
                    if let Role::Unexplored = self.role(template) {
                        self.roles[template as usize] = self.explore(template, frame, options_gain, model)?;
                    }
                    if self.edges.len() > most {
                        return Ok(None);
                    }
                    if let Role::Shared(row) = self.role(template) {
                        stack.extend(self.edges(row).iter().rev().map(|edge| (edge.to, false)));
                    }
                }
            }
        }
        Ok(Some(Plan { order }))
    }

    fn explore(
        &mut self,
        template: Node,
        frame: &[Word],
        options_gain: bool,
        model: &mut dyn Mdp,
    ) -> Result<Role> {
        let (mut state, mut row) = (Vec::new(), Transitions::new(options_gain));
        self.fill(template, frame, &mut state);
        let blanks = self.patterns[self.templates.get(template)[0] as usize].blanks.clone();
        let positions = Vec::from_iter(blanks.iter().map(|&(position, _)| position));
        let blank = |position: &usize| blanks.iter().find(|(own, _)| own == position).map(|&(_, word)| word);
        // A step that comes to read the frame may be able to stop before it does.
        for is_short in [false, true] {
            row.clear();
            let Some(Carried { read, origins }) =
                model.follow_frame(&state, &positions, is_short, &mut row)?
            else {
                break;
            };
            if read.is_empty() {
                let edges = self.edges_of(
                    &row,
                    &Vec::from_iter(origins.iter().map(blank)),
                    self.leaves_on_gain,
                    model,
                );
                self.edges.extend(&edges);
                return Ok(Role::Shared(self.edges.len() - edges.len()..self.edges.len()));
            }
            if self.first_read.is_empty() && is_short {
                self.first_read = read.iter().filter_map(blank).collect();
            }
        }
        self.open_edges += row.len();
        Ok(Role::Open)
    }

    /// `copied` tells for each word of the row which word of the frame it is, if any.
    fn edges_of(
        &mut self,
        row: &Transitions,
        mut copied: &[Option<usize>],
        leaves_on_gain: bool,
        model: &mut dyn Mdp,
    ) -> Vec<Edge> {
        let (mut edges, mut key) = (Vec::new(), Vec::new());
        for (transition, state) in row.with_states() {
            let label = transition.label;
            let Some(&place) = state.first() else {
                edges.push(Edge { to: transition.sink, label });
                continue;
            };
            let own = copied.split_off(..state.len()).unwrap_or_default();
            let blanks = Vec::from_iter(own.iter().enumerate().filter_map(|(at, word)| Some((at, (*word)?))));
            // Where a word of the frame is dropped, different frames meet.
            let is_exit = (0..self.positions.len()).any(|word| !own.contains(&Some(word)))
                || place == self.head
                || matches!(model.places()[place as usize], Place::Output(_) | Place::End)
                || (leaves_on_gain && model.labels().gains_number(label) != 0);
            let pattern = self.pattern(Pattern { place, blanks, is_exit });
            edges.push(Edge { to: self.template(pattern, state, &mut key), label });
        }
        edges
    }

    fn pattern(&mut self, pattern: Pattern) -> usize {
        self.patterns.iter().position(|own| *own == pattern).unwrap_or_else(|| {
            self.patterns.push(pattern);
            self.patterns.len() - 1
        })
    }

    fn template(&mut self, pattern: usize, state: &[Word], key: &mut Vec<Word>) -> Node {
        let own = &self.patterns[pattern];
        own.blank(pattern as Word, state, key);
        let template = self.templates.intern(key);
        self.roles.resize(self.templates.len(), if own.is_exit { Role::Exit } else { Role::Unexplored });
        template
    }
}

impl Pattern {
    fn holds(&self, state: &[Word], frame: &[Word]) -> bool {
        self.blanks.iter().all(|&(position, word)| state[position] == frame[word])
    }

    /// Makes `template` that of a state. `number` is the pattern's own.
    fn blank(&self, number: Word, state: &[Word], template: &mut Vec<Word>) {
        template.clear();
        template.extend_from_slice(state);
        template[0] = number;
        self.blanks.iter().for_each(|&(position, _)| template[position] = 0);
    }
}
