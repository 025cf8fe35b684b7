//! Sees early that a model's states never end, by finding a lap that can be run again and again, and that adds the same
//! to some numbers each time. A search by distance would fill the memory long before it had come as far.

use oddsmith_core::{Rational, Result, Severity, Value};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::model::Stops;
use super::{Model, Transitions, Word};

/// The name of a variable that some lap raises or lowers for `deepest` steps, and just the same when it is vast.
pub(super) fn endless_variable(
    model: &mut dyn Model,
    start: &[Word],
    stops: Stops,
    deepest: usize,
) -> Result<Option<String>> {
    const WALKS: usize = 200;
    const LONGEST_WALK: usize = 60;
    let mut bits = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut walker = Walker { model, stops, transitions: Transitions::default(), work: 0 };
    for _ in 0..WALKS {
        let (mut states, mut ways) = (vec![start.to_vec()], Vec::new());
        while ways.len() < LONGEST_WALK && !walker.is_tired() {
            let open = walker.ways_on(&states[ways.len()])?;
            let Some(&way) = open.get(bits.next_u32() as usize % open.len().max(1)) else { break };
            let state = walker.transitions.next_state(way).to_vec();
            ways.push(way);
            for first in (0..states.len()).rev().filter(|&first| states[first][0] == state[0]).take(4) {
                let Some(gains) = walker.gains(&states[first], &state) else { continue };
                let is_ordinal =
                    |(at, gain): (usize, &Rational)| gain.is_zero() || walker.model.is_ordinal(&state, at);
                if gains.iter().enumerate().all(is_ordinal)
                    && walker.goes_on(&state, &ways[first..], &gains, deepest)?
                {
                    let [before, after] = [&states[first], &state].map(|state| walker.model.variables(state));
                    let changed = before.into_iter().zip(after).find(|(before, after)| before != after);
                    return Ok(Some(changed.map_or("x".into(), |((name, _), _)| name)));
                }
            }
            states.push(state);
        }
    }
    Ok(None)
}

struct Walker<'a> {
    model: &'a mut dyn Model,
    stops: Stops<'a>,
    transitions: Transitions,
    /// The transitions so far.
    work: usize,
}

impl Walker<'_> {
    fn is_tired(&self) -> bool {
        self.work > 1 << 20
    }

    /// Steps from a state, and gives the transitions after which a run goes on.
    fn ways_on(&mut self, state: &[Word]) -> Result<Vec<usize>> {
        self.step(state)?;
        Ok((0..self.transitions.len()).filter(|&way| self.leads_on(way)).collect())
    }

    fn step(&mut self, state: &[Word]) -> Result<()> {
        self.transitions.clear();
        self.model.step(state, &mut self.transitions)?;
        self.work += 1 + self.transitions.len();
        Ok(())
    }

    fn leads_on(&self, way: usize) -> bool {
        let location =
            (way < self.transitions.len()).then(|| self.transitions.next_state(way).first()).flatten();
        location.is_some_and(|&location| !(self.stops)(self.model.locations()[location as usize]))
    }

    /// What was added to each part of a state. `None` if nothing was, or if more than numbers changed.
    fn gains(&self, before: &[Word], after: &[Word]) -> Option<Vec<Rational>> {
        let gain = |pair: (Value, Value)| match pair {
            (Value::Number(before), Value::Number(after)) => Some(&after - &before),
            (before, after) => (before == after).then_some(Rational::ZERO),
        };
        let pairs = self.model.export(before).into_iter().zip(self.model.export(after));
        pairs.map(gain).collect::<Option<Vec<_>>>().filter(|gains| !gains.iter().all(Rational::is_zero))
    }

    /// The state after a lap, if that adds just these gains.
    fn lap(&mut self, start: &[Word], ways: &[usize], gains: &[Rational]) -> Result<Option<Vec<Word>>> {
        let mut state = start.to_vec();
        for &way in ways {
            self.step(&state)?;
            if !self.leads_on(way) {
                return Ok(None);
            }
            state = self.transitions.next_state(way).to_vec();
        }
        Ok((self.gains(start, &state).as_deref() == Some(gains)).then_some(state))
    }

    fn goes_on(
        &mut self,
        start: &[Word],
        ways: &[usize],
        gains: &[Rational],
        deepest: usize,
    ) -> Result<bool> {
        /// A lap that holds for so many transitions need not hold for `deepest` steps too.
        const ENOUGH: usize = 1 << 20;
        let (mut state, limit) = (start.to_vec(), self.work + ENOUGH);
        for _ in 0..deepest / ways.len() {
            let Some(next) = self.lap(&state, ways, gains)? else { return Ok(false) };
            state = next;
            if self.work > limit {
                break;
            }
        }
        // A goal or a cap that lies further off would stop the lap from here.
        let further = |(value, gain): (Value, &Rational)| match value {
            Value::Number(number) => (&number + &(gain * &(1 << 32).into())).into(),
            other => other,
        };
        let far = Vec::from_iter(self.model.export(&state).into_iter().zip(gains).map(further));
        match self.model.import(&far).and_then(|far| self.lap(&far, ways, gains)) {
            Err(stop) if stop.severity == Severity::Interrupted => Err(stop),
            // No run need ever get there, so a fault there is none.
            lap => Ok(matches!(lap, Ok(Some(_)))),
        }
    }
}
