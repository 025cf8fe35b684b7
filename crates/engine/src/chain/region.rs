//! A region is a part of a game that only carries some of the variables along, and so is the same for all their values.
//!
//! In Yahtzee the rerolls of a turn neither read nor change the open boxes. Those are the *frame*. The graph of the rerolls
//! is built once, on *templates*, which are states with the frame left blank, and serves for every frame.

use std::ops::Range;
use std::rc::Rc;

use oddsmith_core::Result;

use super::model::{Carried, Location, Mdp};
use super::states::{FIRST, Node, States, Word};
use super::transitions::{Edge, Transitions};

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

/// Where the states of one location hold the frame.
#[derive(PartialEq)]
struct Pattern {
    location: Word,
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
    /// How many words a frame has.
    width: usize,
    /// Whether a transition with a reward leads out.
    leaves_on_reward: bool,
    patterns: Vec<Pattern>,
    /// Each has the number of its pattern in the place of its location. The first few stand for the sinks.
    templates: States,
    roles: Vec<Role>,
    edges: Vec<Edge>,
    /// How many of them the first visit made. If later ones make as many, little is shared.
    first_edges: usize,
    /// The edges that the open templates had for the frame that they were found with.
    open_edges: usize,
    /// The positions in the frame that the first open template reads.
    pub first_read: Vec<usize>,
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

impl Region {
    pub fn new(head: Word, width: usize, leaves_on_reward: bool) -> Self {
        Self {
            head,
            width,
            leaves_on_reward,
            patterns: Vec::new(),
            templates: States::with_sinks(),
            roles: vec![Role::Exit; FIRST.index()],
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

    pub fn bytes(&self) -> usize {
        let tables = [&self.templates, &self.entries, &self.frames].map(States::bytes);
        tables.iter().sum::<usize>() + 16 * self.edges.len() + 48 * self.len() + self.bytes
    }

    /// The transitions that were followed to build it, or for a second time.
    pub fn effort(&self) -> usize {
        self.edges.len() + self.open_edges + self.repeated
    }

    /// Whether it shares more edges than `least`, and more than it leaves open.
    pub fn is_larger_than(&self, least: usize) -> bool {
        self.edges.len() > self.open_edges.max(least)
    }

    /// Makes its trial count for nothing.
    pub fn forget_visits(&mut self) {
        self.first_edges = self.edges.len();
        self.visited.clear();
        self.fresh = 0;
    }

    /// Whether its visits mostly use the edges that it has, and mostly do so for new frames.
    pub fn pays(&self) -> bool {
        self.edges.len() <= 2 * self.first_edges + self.fresh && self.repeated <= self.fresh / 2
    }

    #[inline]
    pub fn role(&self, template: Node) -> &Role {
        &self.roles[template]
    }

    #[inline]
    pub fn edges(&self, row: &Range<usize>) -> &[Edge] {
        &self.edges[row.clone()]
    }

    /// The location of a template that is no sink.
    #[inline]
    pub fn location(&self, template: Node) -> Word {
        self.patterns[self.templates.get(template)[0] as usize].location
    }

    /// Makes `state` what a template is for one frame. That of a sink is empty.
    #[inline]
    pub fn fill(&self, template: Node, frame: &[Word], state: &mut Vec<Word>) {
        state.clear();
        state.extend_from_slice(self.templates.get(template));
        if let Some(&pattern) = state.first() {
            let Pattern { location, blanks, .. } = &self.patterns[pattern as usize];
            state[0] = *location;
            blanks.iter().for_each(|&(position, word)| state[position] = frame[word]);
        }
    }

    /// Those that a state within the region may have, with their numbers.
    fn inner_patterns(&self, state: &[Word]) -> impl Iterator<Item = (Word, &Pattern)> {
        (0..).zip(&self.patterns).filter(|(_, own)| Some(&own.location) == state.first() && !own.is_exit)
    }

    /// The page and the template of a state, for each way in which it lies in this region.
    pub fn locate<T>(
        &self,
        state: &[Word],
        scratch: &mut Vec<Word>,
        mut found: impl FnMut(usize, Node) -> Option<T>,
    ) -> Option<T> {
        self.inner_patterns(state).find_map(|(number, pattern)| {
            let page = if pattern.read_frame(state, self.width, scratch) {
                self.frames.find(scratch)?
            } else {
                return None;
            };
            pattern.blank(number, state, scratch);
            found(page.index(), self.templates.find(scratch)?)
        })
    }

    /// The visit that starts with these transitions from the head. `None` if none leads into the region, or they lead
    /// to a cycle, or if that would take more than `room` new edges.
    pub fn visit(
        &mut self,
        region: usize,
        row: &Transitions,
        room: usize,
        model: &mut dyn Mdp,
    ) -> Result<Option<Visit>> {
        let (mut frame, most) = (Vec::new(), self.edges.len() + room);
        let has_frame = |state: &[Word]| {
            self.inner_patterns(state).any(|(_, pattern)| pattern.read_frame(state, self.width, &mut frame))
        };
        if !row.with_states().map(|(_, state)| state).any(has_frame) {
            return Ok(None);
        }
        let (mut entries, mut key) = (Vec::with_capacity(row.len()), Vec::new());
        for (transition, state) in row.with_states() {
            let fits = |own: &Pattern| own.location == state[0] && own.holds(state, &frame);
            let to = if state.is_empty() {
                transition.sink
            } else {
                let pattern = self.patterns.iter().position(fits).unwrap_or_else(|| {
                    self.pattern(Pattern { location: state[0], blanks: Vec::new(), is_exit: true })
                });
                self.template(pattern, state, &mut key)
            };
            entries.push(Edge { to, label: transition.label });
        }
        let targets = Vec::from_iter(entries.iter().map(|edge| edge.to.index() as Word));
        let plan = match self.entries.find(&targets) {
            Some(known) => self.plans[known].clone(),
            None => {
                let Some(plan) = self.plan(&entries, &frame, row.options_have_rewards, most, model)? else {
                    return Ok(None);
                };
                self.entries.intern(&targets);
                self.bytes += 64 + 4 * plan.order.len();
                self.plans.push(Rc::new(plan));
                self.plans[self.plans.len() - 1].clone()
            }
        };
        let page = self.frames.intern(&frame).index();
        self.mark_visited(page, &plan);
        Ok(Some(Visit { region, frame, page, entries, plan }))
    }

    /// Counts the work that is done twice, since the states of a region are forgotten after each visit.
    fn mark_visited(&mut self, page: usize, plan: &Plan) {
        self.visited.resize(self.frames.len(), Vec::new());
        let (visited, words) = (&mut self.visited[page], self.roles.len().div_ceil(64));
        self.bytes += 8 * (words - visited.len());
        visited.resize(words, 0);
        for &template in plan.order.iter().filter(|&&own| !matches!(self.roles[own], Role::Exit)) {
            let (word, bit) = (&mut visited[template.index() / 64], 1 << (template.index() % 64));
            if *word & bit == 0 {
                self.fresh += 1;
            } else {
                self.repeated += 1;
            }
            *word |= bit;
        }
    }

    /// Searches depth first from the ends of these edges, and explores those that are new.
    fn plan(
        &mut self,
        entries: &[Edge],
        frame: &[Word],
        options_have_rewards: bool,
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
        let mut stack = Vec::from_iter(entries.iter().rev().map(|entry| (entry.to, false)));
        while let Some((template, is_left)) = stack.pop() {
            marks.resize(self.len(), Mark::New);
            match marks[template] {
                _ if is_left => {
                    marks[template] = Mark::Done;
                    order.push(template);
                }
                Mark::Done => {}
                Mark::OnPath => return Ok(None),
                Mark::New => {
                    marks[template] = Mark::OnPath;
                    stack.push((template, true));
                    if let Role::Unexplored = self.role(template) {
                        self.roles[template] = self.explore(template, frame, options_have_rewards, model)?;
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
        options_have_rewards: bool,
        model: &mut dyn Mdp,
    ) -> Result<Role> {
        let (mut state, mut row) = (Vec::new(), Transitions::new(options_have_rewards));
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
                    self.leaves_on_reward,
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
    pub fn edges_of(
        &mut self,
        row: &Transitions,
        mut copied: &[Option<usize>],
        leaves_on_reward: bool,
        model: &mut dyn Mdp,
    ) -> Vec<Edge> {
        let (mut edges, mut key) = (Vec::new(), Vec::new());
        for (transition, state) in row.with_states() {
            let label = transition.label;
            let Some(&location) = state.first() else {
                edges.push(Edge { to: transition.sink, label });
                continue;
            };
            let own = copied.split_off(..state.len()).unwrap_or_default();
            let blanks = Vec::from_iter(own.iter().enumerate().filter_map(|(at, word)| Some((at, (*word)?))));
            // Where a word of the frame is dropped, different frames meet.
            let is_exit = (0..self.width).any(|word| !own.contains(&Some(word)))
                || location == self.head
                || matches!(model.locations()[location as usize], Location::Output(_) | Location::End)
                || (leaves_on_reward && model.labels().rewards_number(label) != 0);
            let pattern = self.pattern(Pattern { location, blanks, is_exit });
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
    /// Makes `frame` that of a state. `false` if the state has two different words for one of the frame.
    fn read_frame(&self, state: &[Word], width: usize, frame: &mut Vec<Word>) -> bool {
        frame.clear();
        frame.resize(width, 0);
        self.blanks.iter().for_each(|&(position, word)| frame[word] = state[position]);
        self.holds(state, frame)
    }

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
