//! A season in which players meet each other, and the better one tends to win: a recursion on the shares of an endless
//! population. There is a share for each number of games, rating and state.

use indexmap::IndexSet;
use oddsmith_core::{Reservation, Result};
use oddsmith_engine::Work;

use super::play::{GameResult, Play, Player};
use super::ratings::Ratings;

/// Ratings are stepped so many at a time, which the processor does at once.
const LANES: usize = 4;
type Lanes = [f64; LANES];

/// Where the ratings are approximate anyway, how many numbers of games from `first` on are one class. They differ by
/// under 2%, and by less in a season that is cheaper to play. An odd width keeps odd and even numbers in turn.
pub(super) fn class_width(first: usize, season: usize) -> usize {
    (first / (35_000 / season).max(50)).saturating_sub(1) | 1
}

/// A value for each rating and each of some states or ranks, with a row for each [`LANES`] ratings.
#[derive(Clone)]
pub(super) struct ByRating {
    values: Vec<Lanes>,
    length: usize,
}

impl ByRating {
    pub fn new(ratings: usize, length: usize) -> Self {
        Self { values: vec![[0.0; LANES]; ratings.div_ceil(LANES) * length], length }
    }

    pub fn get(&self, rating: usize, at: usize) -> f64 {
        self.values[rating / LANES * self.length + at][rating % LANES]
    }

    pub fn at(&mut self, rating: usize, at: usize) -> &mut f64 {
        &mut self.values[rating / LANES * self.length + at][rating % LANES]
    }

    pub fn add(&mut self, other: &Self, factor: f64) {
        let pairs = self.values.as_flattened_mut().iter_mut().zip(other.values.as_flattened());
        pairs.for_each(|(own, other)| *own += factor * other);
    }

    fn clear(&mut self) {
        self.values.fill([0.0; LANES]);
    }
}

/// The ladder's moves, with their chances left open.
pub(super) struct MeanField<'a> {
    play: &'a Play<'a>,
    ratings: &'a Ratings,
    is_by_rank: bool,
    /// By rising rank.
    pub states: IndexSet<Player>,
    /// Where the states of each rank end.
    rank_ends: Vec<usize>,
    /// The moves into each state in turn: from which state, and the position of their law. `ends` parts them.
    moves: Vec<(u32, u32)>,
    ends: Vec<usize>,
    /// What the chance of a move is made of: the rank where it starts, how the game goes, and a factor.
    laws: IndexSet<(usize, GameResult, u64)>,
}

/// The players of one number of games in a season.
pub(super) struct Class {
    pub games: usize,
    /// Their share of all players.
    pub share: f64,
    /// By state. These add up to 1.
    pub shares: ByRating,
    by_rank: ByRating,
}

/// By rank: how many games were played there, and how many of the decided ones would be won.
pub(super) struct Record {
    pub played: ByRating,
    pub won: ByRating,
}

impl<'a> MeanField<'a> {
    /// Any player starts as one of `starts`.
    pub fn new(
        play: &'a Play,
        ratings: &'a Ratings,
        is_by_rank: bool,
        starts: &[Player],
        work: &Work,
    ) -> Result<Self> {
        let (ladder, next) = (play.ladder, |player: &Player| {
            play.ways(player).into_iter().map(|(next, _, factor)| (next, factor)).collect()
        });
        let mut states = IndexSet::from_iter(
            oddsmith_engine::chain::Steps::explore(starts.iter().copied(), next, work)?.states,
        );
        states.sort_by_key(|player| (ladder.rank_of(player), player.position));
        let (mut into, mut laws) = (vec![Vec::new(); states.len()], IndexSet::new());
        for (from, player) in states.iter().enumerate() {
            for (next, way, factor) in play.ways(player) {
                let law = laws.insert_full((ladder.rank_of(player), way, factor.to_f64().to_bits())).0;
                states
                    .get_index_of(&next)
                    .into_iter()
                    .for_each(|to| into[to].push((from as u32, law as u32)));
            }
        }
        let ends = into
            .iter()
            .scan(0, |end, own: &Vec<_>| Some(*end + own.len()).inspect(|new| *end = *new))
            .collect();
        let rank_ends = (0..ladder.ranks.len())
            .map(|rank| states.partition_point(|own| ladder.rank_of(own) <= rank))
            .collect();
        Ok(Self { play, ratings, is_by_rank, states, rank_ends, moves: into.concat(), ends, laws })
    }

    /// A class for each number of games that has players, where `weights` are f(1) to f(N). All start as `start`.
    pub fn classes(
        &self,
        weights: &[f64],
        start: &ByRating,
        work: &Work,
    ) -> Result<(Vec<Class>, Reservation)> {
        let (all, mut memory) =
            (weights.iter().sum::<f64>(), work.budget.reserve("the players of each rating"));
        let (mut played, mut rest) = (Vec::new(), weights);
        while !rest.is_empty() {
            let first = weights.len() - rest.len() + 1;
            let width = if self.ratings.steps.is_some() { class_width(first, weights.len()) } else { 1 };
            let (own, later) = rest.split_at(width.min(rest.len()));
            let (weight, games): (f64, f64) =
                (own.iter().sum(), (first..).zip(own).map(|(games, own)| games as f64 * own).sum());
            played.extend((weight > 0.0).then(|| ((games / weight).round() as usize, weight)));
            rest = later;
        }
        let played = played.into_iter();
        let by_rank = ByRating::new(self.ratings.len(), self.rank_ends.len());
        memory.set(
            played
                .clone()
                .count()
                .saturating_mul((start.values.len() + by_rank.values.len() + 4) * size_of::<Lanes>()),
        )?;
        let class = |(games, weight): (usize, f64)| Class {
            games,
            share: weight / all,
            shares: start.clone(),
            by_rank: by_rank.clone(),
        };
        Ok((played.map(class).collect(), memory))
    }

    /// Plays a season of so many `ticks`. A class plays at each tick at which its share of the season's games rises.
    pub fn season(&self, classes: &mut [Class], ticks: usize, work: &Work) -> Result<Record> {
        let by_rank = || ByRating::new(self.ratings.len(), self.rank_ends.len());
        let (mut record, mut opponents, mut playing) =
            (Record { played: by_rank(), won: by_rank() }, by_rank(), by_rank());
        let mut next = ByRating::new(self.ratings.len(), self.states.len());
        classes.iter_mut().for_each(|class| self.tally(class));
        for tick in 1..=ticks {
            work.budget.progress("games played", tick as u64)?;
            opponents.clear();
            playing.clear();
            classes.iter().for_each(|class| opponents.add(&class.by_rank, class.share * class.games as f64));
            let rates = self.win_rates(&opponents);
            let chances = self.chances(&rates);
            for class in classes
                .iter_mut()
                .filter(|own| (tick as u64 * own.games as u64) % (ticks as u64) < own.games as u64)
            {
                playing.add(&class.by_rank, class.share);
                self.step(&class.shares, &chances, &mut next);
                std::mem::swap(&mut class.shares, &mut next);
                self.tally(class);
            }
            record.played.add(&playing, 1.0);
            playing
                .values
                .as_flattened_mut()
                .iter_mut()
                .zip(rates.values.as_flattened())
                .for_each(|(games, rate)| *games *= rate);
            record.won.add(&playing, 1.0);
        }
        Ok(record)
    }

    fn tally(&self, class: &mut Class) {
        let rows = class
            .shares
            .values
            .chunks(self.states.len())
            .zip(class.by_rank.values.chunks_mut(self.rank_ends.len()));
        for (shares, ranks) in rows {
            let mut start = 0;
            for (sum, &end) in ranks.iter_mut().zip(&self.rank_ends) {
                *sum = shares[start..end]
                    .iter()
                    .fold([0.0; LANES], |sum, own| std::array::from_fn(|lane| sum[lane] + own[lane]));
                start = end;
            }
        }
    }

    /// By rank: the chance of each rating against the opponents that it meets there.
    fn win_rates(&self, opponents: &ByRating) -> ByRating {
        let (count, ranks) = (self.ratings.len(), self.rank_ends.len());
        let everyone = Vec::from_iter(
            (0..count).map(|rating| (0..ranks).map(|rank| opponents.get(rating, rank)).sum::<f64>()),
        );
        let mut rates = ByRating::new(count, ranks);
        for rank in 0..ranks {
            let own = Vec::from_iter((0..count).map(|rating| opponents.get(rating, rank)));
            let pool = if self.is_by_rank { &own } else { &everyone };
            let all = pool.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            for (rating, beats) in self.ratings.beats.iter().enumerate() {
                *rates.at(rating, rank) =
                    beats.iter().zip(pool).map(|(beats, share)| beats * share).sum::<f64>() / all;
            }
        }
        rates
    }

    /// By law.
    fn chances(&self, rates: &ByRating) -> ByRating {
        let (mut chances, draws) =
            (ByRating::new(self.ratings.len(), self.laws.len()), self.play.draws.to_f64());
        for (law, &(rank, way, factor)) in self.laws.iter().enumerate() {
            for rating in 0..self.ratings.len() {
                let rate = rates.get(rating, rank);
                let run = |wins: u8| rate.powi(wins.into());
                *chances.at(rating, law) = f64::from_bits(factor)
                    * match way {
                        GameResult::Stays => 1.0,
                        GameResult::Draw => draws,
                        GameResult::Loss => (1.0 - draws) * (1.0 - rate),
                        GameResult::Win(least, too_many) => {
                            (1.0 - draws) * (run(least) - too_many.map_or(0.0, run))
                        }
                    };
            }
        }
        chances
    }

    fn step(&self, shares: &ByRating, chances: &ByRating, next: &mut ByRating) {
        let rows = shares.values.chunks(shares.length).zip(chances.values.chunks(chances.length));
        for ((shares, chances), next) in rows.zip(next.values.chunks_mut(shares.length)) {
            let mut start = 0;
            for (next, &end) in next.iter_mut().zip(&self.ends) {
                *next = self.moves[start..end].iter().fold([0.0; LANES], |sum, &(from, law)| {
                    let (share, chance) = (&shares[from as usize], &chances[law as usize]);
                    std::array::from_fn(|lane| sum[lane] + share[lane] * chance[lane])
                });
                start = end;
            }
        }
    }
}
