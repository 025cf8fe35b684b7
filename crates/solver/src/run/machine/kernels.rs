//! Kernels: a step is worked out once for all the states that answer the same tests alike, and is then copied.
//!
//! A fighter with 500 hit points and one with 400 take the same steps, but for their hit points. The kernel has those
//! as terms such as `hp - 7`, and its tests say for which hit points it holds.

use indexmap::IndexSet;
use oddsmith_core::{Count, Result};
use oddsmith_engine::chain::{Row, Transitions, Word};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Machine;
use crate::run::heap::Heap;
use crate::run::trace::{Input, Symbol, Term, Test, Trace};

struct Kernel {
    /// The items of the lists that it makes, each of which then is an input too.
    lists: Vec<Box<[Term]>>,
    row: Row,
    /// The words of the next states.
    words: Box<[Term]>,
}

/// Where a search of the tree of tests goes on.
#[derive(Clone, Copy, Default)]
enum Next {
    #[default]
    Nothing,
    Fork(u32),
    Kernel(u32),
}

struct Fork {
    test: Test,
    /// The first two answers that were given. Others are in `Kernels::far`.
    near: [(u32, Next); 2],
}

/// The steps from one location.
#[derive(Clone, Default)]
struct Root {
    first: Next,
    /// The transitions that were interpreted, those that were traced, and those that were copied.
    plain: usize,
    traced: usize,
    copied: usize,
}

#[derive(Default)]
pub(super) struct Kernels {
    /// Two for each location, since an option may carry rewards or not.
    roots: Vec<Root>,
    forks: Vec<Fork>,
    far: FxHashMap<(u32, u32), Next>,
    all: Vec<Kernel>,
    inputs: Vec<Word>,
    items: Vec<Word>,
    pub uses: usize,
    pub bytes: usize,
}

impl Kernels {
    #[inline]
    fn after(&self, fork: u32, answer: u32) -> Next {
        match self.forks[fork as usize].near {
            [(own, next), _] if own == answer => next,
            [_, (own, next)] if own == answer => next,
            [_, (_, Next::Nothing)] => Next::Nothing,
            _ => self.far.get(&(fork, answer)).copied().unwrap_or_default(),
        }
    }

    /// Adds the transitions from a state if a kernel holds for it, and tells whether one did.
    #[inline]
    fn apply(
        &mut self,
        root: usize,
        state: &[Word],
        heap: &mut Heap,
        transitions: &mut Transitions,
    ) -> Result<bool> {
        let mut next = self.roots[root].first;
        self.inputs.clear();
        self.inputs.push(0);
        self.inputs.extend(state[1..].iter().copied());
        while let Next::Fork(fork) = next {
            let answer = self.forks[fork as usize].test.ask(&mut self.inputs, heap);
            next = self.after(fork, answer);
        }
        let Next::Kernel(kernel) = next else { return Ok(false) };
        let kernel = &self.all[kernel as usize];
        for list in &kernel.lists {
            self.items.clear();
            self.items.extend(list.iter().map(|item| item.of(&self.inputs)));
            self.inputs.push(heap.list_of(&self.items)?);
        }
        transitions.repeat(&kernel.row, kernel.words.iter().map(|word| word.of(&self.inputs)));
        Ok(true)
    }

    /// Files a kernel behind the tests that led to it.
    fn insert(&mut self, root: usize, path: &[(Test, u32)], kernel: Kernel) -> bool {
        let (mut last, mut next, mut rest) = (None, self.roots[root].first, path);
        while let (Next::Fork(fork), [(test, answer), later @ ..]) = (next, rest)
            && self.forks[fork as usize].test == *test
        {
            (last, next, rest) = (Some((fork, *answer)), self.after(fork, *answer), later);
        }
        if !matches!(next, Next::Nothing) {
            return false;
        }
        let terms = kernel.words.len() + kernel.lists.iter().map(|list| 2 + list.len()).sum::<usize>();
        self.bytes += 150 + 16 * terms + 72 * rest.len();
        next = Next::Kernel(self.all.len() as u32);
        self.all.push(kernel);
        for &(test, answer) in rest.iter().rev() {
            self.forks.push(Fork { test, near: [(answer, next), (answer, Next::Nothing)] });
            next = Next::Fork(self.forks.len() as u32 - 1);
        }
        match last {
            None => self.roots[root].first = next,
            Some((fork, answer)) => match &mut self.forks[fork as usize].near[1] {
                free @ (_, Next::Nothing) => *free = (answer, next),
                _ => _ = self.far.insert((fork, answer), next),
            },
        }
        true
    }
}

impl Machine<'_, '_> {
    /// Adds the transitions from a state: by a kernel, or else by running the code.
    #[inline]
    pub(super) fn step_from(&mut self, state: &[Word], transitions: &mut Transitions) -> Result<()> {
        let root = 2 * state[0] as usize + usize::from(transitions.options_have_rewards);
        if self.kernels.roots.is_empty() {
            self.kernels.roots.resize(2 * self.compiled.layouts.len(), Root::default());
        }
        let before = transitions.len();
        if self.kernels.apply(root, state, &mut self.world.heap, transitions)? {
            self.kernels.roots[root].copied += transitions.len() - before;
            self.kernels.uses += 1;
            return Ok(());
        }
        if self.may_trace(root) && self.add_kernel(root, state, transitions.options_have_rewards)? {
            self.kernels.apply(root, state, &mut self.world.heap, transitions)?;
            return Ok(());
        }
        self.follow(state, transitions)?;
        self.kernels.roots[root].plain += transitions.len() - before;
        Ok(())
    }

    /// Tracing is slower than running, so it goes on only as far as the kernels of a location are used.
    fn may_trace(&self, root: usize) -> bool {
        const FIRST_TRIAL: usize = 10_000;
        let Root { plain, traced, copied, .. } = self.kernels.roots[root];
        let budget = &self.world.work.budget;
        plain >= budget.tuning().busy_location
            && traced <= FIRST_TRIAL + copied / 3 + plain / 256
            && self.kernels.bytes < (budget.max_memory() / 16).min(1 << 27)
            && self.world.trace.is_free()
    }

    /// Traces the step from a state, and tells whether that gave a kernel.
    #[inline(never)]
    fn add_kernel(&mut self, root: usize, state: &[Word], options_have_rewards: bool) -> Result<bool> {
        let mut step = Transitions::new(options_have_rewards);
        self.world.trace.begin(state, false, false);
        let is_traced = self.follow_symbols(state, &Vec::from_iter(1..state.len()), &mut step)?;
        self.kernels.roots[root].traced += 4 + step.len() + self.world.trace.path.len();
        if !is_traced {
            return Ok(false);
        }
        let (trace, heap) = (&mut self.world.trace, &mut self.world.heap);
        for word in step.words_mut() {
            *word = match trace.symbol(*word) {
                Some(Symbol::List(items)) => trace.list(&items.clone(), heap)?,
                _ => trace.resolved(*word),
            };
        }
        if !self.compiled.locations[state[0] as usize].is_choice() {
            step.merge(&mut self.labels);
        }
        let is_new = self.kernels.insert(root, &trace.path, Kernel::new(step, trace));
        self.world.work.budget.count(Count::Kernels, usize::from(is_new));
        self.account()?;
        Ok(is_new)
    }
}

impl Kernel {
    fn new(mut step: Transitions, trace: &Trace) -> Self {
        let scalar = |&word: &Word| trace.term(word).unwrap_or(Term { input: 0, shift: word });
        let mut lists: IndexSet<Box<[Term]>, FxBuildHasher> = IndexSet::default();
        let term = |word: &Word| match trace.symbol(*word) {
            Some(Symbol::List(items)) => {
                let (number, _) = lists.insert_full(items.iter().map(scalar).collect());
                Term { input: (trace.input_count() + number) as Input, shift: 0 }
            }
            _ => scalar(word),
        };
        let words = step.words_mut().iter().map(term).collect();
        Self { lists: lists.into_iter().collect(), row: step.into_row(), words }
    }
}
