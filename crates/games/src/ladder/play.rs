//! One game on a ladder.

use oddsmith_engine::chain::Steps;
use oddsmith_engine::{Amount, Diagnostic, Number, Rational, Result, Work};

use super::options::{self, Options};
use super::rules::{Band, Ladder};

/// All that the next game depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Player {
    pub position: i64,
    /// Which of the mix of players this is.
    pub skill: usize,
    /// Wins in a row, as far as that matters.
    pub streak: u8,
    /// The games for which the rank is still safe.
    pub protection: u8,
    pub star_bonus: u8,
}

/// One kind of player.
#[derive(Clone)]
pub(super) struct Skill {
    pub share: Number,
    /// The win rate from each position on, rising.
    pub rates: Vec<(i64, Number)>,
}

/// A ladder with the players on it.
#[derive(Clone)]
pub(super) struct Play<'a> {
    pub ladder: &'a Ladder,
    pub skills: Vec<Skill>,
    pub draws: Number,
    pub is_memoryless: bool,
    pub start: i64,
    pub star_bonus: u8,
    /// A player at this position or above has arrived, and stays.
    pub goal: i64,
}

impl<'a> Play<'a> {
    pub fn new(ladder: &'a Ladder, options: &Options) -> Result<Self> {
        let place = |name, default| {
            options.text(name).map_or(Ok(default), |place| ladder.find(place).map(|found| found.0))
        };
        if ladder.most_star_bonus == 1 && options.text("star-bonus").is_some_and(|bonus| bonus != "1") {
            return Err(Diagnostic::error(format!("{} has no star bonus", ladder.name))
                .hint("leave out `--star-bonus`"));
        }
        Ok(Self {
            ladder,
            skills: skills(ladder, options.text("win-rate").unwrap_or("50%"))?,
            draws: (&options::chance("draw-rate", options.text("draw-rate").unwrap_or("0"))?).into(),
            is_memoryless: options.text("streak").map_or(Ok(ladder.is_memoryless), options::is_memoryless)?,
            start: place("from", ladder.start)?,
            star_bonus: options.whole("star-bonus", 1..=ladder.most_star_bonus.into())?.unwrap_or(1) as u8,
            goal: place("to", ladder.top)?,
        })
    }

    /// The players at the start, each with their share.
    pub fn starts(&self) -> Vec<(Player, Number)> {
        let player = |skill| Player {
            position: self.start,
            skill,
            streak: 0,
            protection: 0,
            star_bonus: self.star_bonus,
        };
        self.skills.iter().enumerate().map(|(skill, kind)| (player(skill), kind.share.clone())).collect()
    }

    /// A player as the next season begins.
    pub fn reset(&self, player: &Player) -> Player {
        let reset = self.ladder.resets.iter().rfind(|(from, ..)| *from <= player.position);
        let (position, star_bonus) =
            reset.map_or((self.ladder.start, 1), |&(_, start, bonus)| (start, bonus));
        Player { position, star_bonus, streak: 0, protection: 0, ..*player }
    }

    pub fn rate(&self, skill: usize, position: i64) -> &Number {
        let rates = &self.skills[skill].rates;
        &rates[rates.partition_point(|(from, _)| *from <= position).saturating_sub(1)].1
    }

    /// For a win after `streak` others: each run of wins that it may count as, with the chance of that.
    pub fn runs(&self, band: &Band, rate: &Number, streak: u8) -> Vec<(u8, Number)> {
        if !self.is_memoryless {
            return vec![(streak + 1, Number::ONE)];
        }
        let at_least =
            |at: usize| band.wins.get(at).map_or(Number::ZERO, |(run, _)| rate.pow(u64::from(*run) - 1));
        band.wins
            .iter()
            .enumerate()
            .map(|(at, (run, _))| (*run, at_least(at).minus(&at_least(at + 1))))
            .collect()
    }

    /// Where one game leads.
    pub fn game(&self, player: &Player) -> Vec<(Player, Number)> {
        if player.position >= self.goal {
            return vec![(*player, Number::ONE)];
        }
        let (band, rate) = (self.ladder.band(player.position), self.rate(player.skill, player.position));
        let decided = Number::ONE.minus(&self.draws);
        let (wins, loses) = (decided.times(rate), decided.times(&Number::ONE.minus(rate)));
        let mut ways = vec![(*player, self.draws.clone())];
        for (run, share) in self.runs(band, rate, player.streak) {
            ways.extend(
                band.gain(run)
                    .chances
                    .iter()
                    .map(|(gain, chance)| (self.won(player, *gain), wins.times(&share).times(chance))),
            );
        }
        ways.extend(
            band.loss.chances.iter().map(|(loss, chance)| (self.lost(player, *loss), loses.times(chance))),
        );
        ways.retain(|(_, chance)| !chance.is_zero());
        ways
    }

    fn won(&self, player: &Player, gain: i64) -> Player {
        let ladder = self.ladder;
        let position = player.position + gain * i64::from(player.star_bonus);
        if position >= self.goal {
            return Player { position: self.goal, streak: 0, protection: 0, star_bonus: 1, ..*player };
        }
        let is_promoted = ladder.rank(position) > ladder.rank(player.position);
        let floors =
            ladder.floors.iter().filter(|&&floor| player.position < floor && floor <= position).count();
        Player {
            position,
            streak: if self.is_memoryless {
                0
            } else {
                (player.streak + 1).min(ladder.longest_streak(position) - 1)
            },
            protection: if is_promoted {
                ladder.protected_games
            } else {
                player.protection.saturating_sub(1)
            },
            star_bonus: usize::from(player.star_bonus).saturating_sub(floors).max(1) as u8,
            ..*player
        }
    }

    fn lost(&self, player: &Player, loss: i64) -> Player {
        let ladder = self.ladder;
        let floor =
            ladder.floors.iter().copied().rfind(|&floor| floor <= player.position).unwrap_or(ladder.bottom);
        let protected =
            if player.protection > 0 { ladder.span(ladder.rank(player.position)).0 } else { floor };
        Player {
            position: (player.position - loss).max(floor).max(protected),
            streak: 0,
            protection: player.protection.saturating_sub(1),
            ..*player
        }
    }

    /// The chain of games from `starts`, in the numbers that `convert` gives.
    pub fn steps<W: Amount>(
        &self,
        starts: impl IntoIterator<Item = Player>,
        convert: fn(&Number) -> W,
        work: &Work,
    ) -> Result<Steps<Player, W>> {
        Steps::explore(
            starts,
            |player| self.game(player).iter().map(|(next, chance)| (*next, convert(chance))).collect(),
            work,
        )
    }
}

/// The shares of all of a chain's states, where only those of `starts` are above 0.
pub(super) fn spread<W: Amount>(
    steps: &Steps<Player, W>,
    starts: &[(Player, Number)],
    convert: fn(&Number) -> W,
) -> Vec<W> {
    let mut shares = vec![W::ZERO; steps.states.len()];
    for (player, share) in starts {
        steps.states.get_index_of(player).into_iter().for_each(|state| shares[state].add(&convert(share)));
    }
    shares
}

/// `55%`; a mix of players, `45%:1,55%:2`; or rates from some places on, `60%,rank 5=50%`.
fn skills(ladder: &Ladder, text: &str) -> Result<Vec<Skill>> {
    let rate = |text: &str| options::chance("win-rate", text).map(|rate| Number::from(&rate));
    let steady = |share, text: &str| Ok(Skill { share, rates: vec![(ladder.bottom, rate(text)?)] });
    if text.contains('=') {
        let entry = |entry: &str| match entry.split_once('=') {
            Some((place, text)) => Ok((ladder.find(place)?.0, rate(text)?)),
            None => Ok((ladder.bottom, rate(entry)?)),
        };
        let mut rates = text.split(',').map(entry).collect::<Result<Vec<_>>>()?;
        rates.sort_by_key(|(from, _)| *from);
        if rates[0].0 > ladder.bottom || rates.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(Diagnostic::error("`win-rate` must give one rate for every position")
                .hint("start with the rate at the bottom, as in `60%,71=50%`"));
        }
        return Ok(vec![Skill { share: Number::ONE, rates }]);
    }
    if !text.contains(':') {
        let list = |error: Diagnostic| {
            if text.contains(',') {
                error.hint(
                    "a mix of players is `45%:1,55%:1`; to compare rates, write `--sweep win-rate=45%,55%`",
                )
            } else {
                error
            }
        };
        return Ok(vec![steady(Number::ONE, text).map_err(list)?]);
    }
    let entries = text.split(',').map(|entry| entry.split_once(':').unwrap_or((entry, "1")));
    let weighted = entries
        .map(|(rate, weight)| Ok((rate, options::number("a weight in win-rate", weight)?)))
        .collect::<Result<Vec<_>>>()?;
    if weighted.iter().any(|(_, weight)| *weight <= Rational::ZERO) {
        return Err(Diagnostic::error("each weight in `win-rate` must be above 0"));
    }
    let total = Number::from(&weighted.iter().fold(Rational::ZERO, |total, (_, weight)| &total + weight));
    weighted.iter().map(|(text, weight)| steady(Number::from(weight).over(&total), text)).collect()
}
