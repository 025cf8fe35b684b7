//! A step that reads only some of the variables is worked out once for each value of those, and then copied.

use oddsmith_core::Result;
use oddsmith_engine::chain::{States, Transitions, Word};

use super::Machine;

/// The steps from one place.
#[derive(Default)]
pub(super) struct Replays {
    /// The states that they started from, with 0 for each variable that is only carried along.
    keys: States,
    steps: Vec<Replay>,
    key: Vec<Word>,
    hits: usize,
    is_given_up: bool,
}

struct Replay {
    transitions: Transitions,
    /// Each position among their words, with the position in the state that it is copied from.
    carried: Vec<[u32; 2]>,
}

impl Machine<'_, '_> {
    #[inline]
    pub(super) fn step_or_replay(&mut self, state: &[Word], transitions: &mut Transitions) -> Result<()> {
        /// So many steps are recorded before it must show that they are used again.
        const TRIAL: usize = 2000;
        const MOST_BYTES: usize = 32 << 20;
        let place = state[0] as usize;
        let (carried, replays) = (&self.compiled.layouts[place].carried, &mut self.replays[place]);
        if carried.is_empty() || replays.is_given_up {
            return self.follow(state, transitions);
        }
        replays.key.clear();
        replays.key.extend_from_slice(state);
        carried.iter().for_each(|&at| replays.key[at + 1] = 0);
        if let Some(replay) = replays.steps.get(replays.keys.intern(&replays.key) as usize) {
            replays.hits += 1;
            let words = transitions.repeat(&replay.transitions);
            replay.carried.iter().for_each(|&[to, from]| words[to as usize] = state[from as usize]);
            return Ok(());
        }
        // This is undone only once the step is recorded.
        replays.is_given_up = true;
        self.follow(state, transitions)?;
        let (layouts, replays) = (&self.compiled.layouts, &mut self.replays[place]);
        if replays.steps.len() > TRIAL + replays.hits
            || self.replay_bytes + transitions.bytes() / 8 > MOST_BYTES
        {
            *replays = Replays { is_given_up: true, ..Replays::default() };
            return Ok(());
        }
        let (step, mut carried, mut start) = (transitions.last_step(), Vec::new(), 0);
        for next in
            (0..step.len()).map(|transition| step.next_state(transition)).filter(|next| !next.is_empty())
        {
            for &from in &layouts[place].carried {
                let to = layouts[next[0] as usize].regs.binary_search(&layouts[place].regs[from]);
                carried.extend(to.map(|to| [start + 1 + to, 1 + from].map(|at| at as u32)));
            }
            start += next.len();
        }
        self.replay_bytes += 200 + 16 * step.len() + 4 * start + 8 * carried.len();
        replays.steps.push(Replay { transitions: step, carried });
        replays.is_given_up = false;
        Ok(())
    }
}
