//! One game on a ladder.

use oddsmith_core::{Amount, Change, Diagnostic, Number, Param, Rational, Result, Value, figures};
use oddsmith_engine::Work;
use oddsmith_engine::chain::Steps;

use super::options::Options;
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
    /// Whether the position is in the slack below a floor that was reached.
    pub is_held: bool,
}

/// How a game goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum GameResult {
    /// None is played.
    Stays,
    Draw,
    Loss,
    /// It takes at least so many wins in a row, and fewer than the second number. Only a memoryless streak takes several.
    Win(u8, Option<u8>),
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
        let place = |name, place: &Option<String>, default| {
            place.as_ref().map_or(Ok(default), |place| ladder.find(place).map_err(|error| error.about(name)))
        };
        if options.star_bonus > ladder.most_star_bonus.into() {
            let error = Diagnostic::error(match ladder.most_star_bonus {
                1 => format!("{} has no star bonus", ladder.name),
                most => format!("`star-bonus` must be from 1 to {most} on {}", ladder.name),
            });
            return Err(error.about("star-bonus").offer("", Change::Unset("star-bonus".into())));
        }
        let win_rate = options.win_rate.clone().unwrap_or(Rational::ratio(1, 2).into());
        Ok(Self {
            ladder,
            skills: skills(ladder, &win_rate).map_err(|error| error.about("win-rate"))?,
            draws: (&options.draw_rate).into(),
            is_memoryless: options.streak.as_ref().map_or(ladder.is_memoryless, |rule| rule == "memoryless"),
            start: place("from", &options.from, ladder.start)?,
            star_bonus: options.star_bonus as u8,
            goal: place("to", &options.to, ladder.top)?,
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
            is_held: false,
        };
        self.skills.iter().enumerate().map(|(skill, kind)| (player(skill), kind.share.clone())).collect()
    }

    /// A player as the next season begins.
    pub fn reset(&self, player: &Player) -> Player {
        let reset = self.ladder.resets.iter().rfind(|(from, ..)| *from <= self.ladder.footing(player));
        let (position, star_bonus) =
            reset.map_or((self.ladder.start, 1), |&(_, start, bonus)| (start, bonus));
        Player { position, star_bonus, streak: 0, protection: 0, is_held: false, ..*player }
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

    /// Where one game may lead: each with how it goes, and the chance of the gain or the loss given that.
    pub fn ways(&self, player: &Player) -> Vec<(Player, GameResult, Number)> {
        if player.position >= self.goal {
            return vec![(*player, GameResult::Stays, Number::ONE)];
        }
        let band = self.ladder.band(self.ladder.footing(player));
        let mut ways =
            Vec::from_iter((!self.draws.is_zero()).then_some((*player, GameResult::Draw, Number::ONE)));
        let runs =
            band.wins.iter().enumerate().map(|(at, (run, gain))| {
                (GameResult::Win(*run, band.wins.get(at + 1).map(|next| next.0)), gain)
            });
        let runs = if self.is_memoryless {
            runs.collect()
        } else {
            vec![(GameResult::Win(1, None), band.gain(player.streak + 1))]
        };
        for (way, gain) in runs {
            ways.extend(
                gain.chances.iter().map(|(gain, chance)| (self.won(player, *gain), way, chance.clone())),
            );
        }
        ways.extend(
            band.loss
                .chances
                .iter()
                .map(|(loss, chance)| (self.lost(player, *loss), GameResult::Loss, chance.clone())),
        );
        ways
    }

    /// Where one game leads.
    pub fn game(&self, player: &Player) -> Vec<(Player, Number)> {
        let rate = self.rate(player.skill, self.ladder.footing(player));
        let decided = Number::ONE.minus(&self.draws);
        let run = |wins: u8| rate.pow(wins.into());
        let chance = |way| match way {
            GameResult::Stays => Number::ONE,
            GameResult::Draw => self.draws.clone(),
            GameResult::Loss => decided.times(&Number::ONE.minus(rate)),
            GameResult::Win(least, None) => decided.times(&run(least)),
            GameResult::Win(least, Some(too_many)) => decided.times(&run(least).minus(&run(too_many))),
        };
        let ways =
            self.ways(player).into_iter().map(|(next, way, factor)| (next, chance(way).times(&factor)));
        ways.filter(|(_, chance)| !chance.is_zero()).collect()
    }

    fn won(&self, player: &Player, gain: i64) -> Player {
        let ladder = self.ladder;
        let position = player.position + gain * i64::from(player.star_bonus);
        if position >= self.goal {
            return Player {
                position: self.goal,
                streak: 0,
                protection: 0,
                star_bonus: 1,
                is_held: false,
                ..*player
            };
        }
        let footing = ladder.footing(player);
        let is_promoted = ladder.rank(position) > ladder.rank(footing);
        let floors = ladder.floors.iter().filter(|&&floor| footing < floor && floor <= position).count();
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
            is_held: position < footing,
            ..*player
        }
    }

    fn lost(&self, player: &Player, loss: i64) -> Player {
        let ladder = self.ladder;
        let footing = ladder.footing(player);
        let floor = ladder.floors.iter().copied().rfind(|&floor| floor <= footing).unwrap_or(ladder.bottom);
        let mut lowest = (floor - ladder.floor_slack).max(ladder.bottom);
        if player.protection > 0 {
            lowest = lowest.max(ladder.span(ladder.rank(footing)).0);
        }
        let position = (player.position - loss).max(lowest);
        Player {
            position,
            is_held: position < floor,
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
fn skills(ladder: &Ladder, win_rate: &Value) -> Result<Vec<Skill>> {
    let checked = |rate: &Value, label: &str| {
        let rate = Param { name: "win-rate".into(), ..Param::chance("", 0) }.check(rate, label.trim())?;
        Ok(rate.as_number().map_or(Number::ZERO, |rate| (&rate).into()))
    };
    let Value::Text(text) = win_rate else {
        return Ok(vec![Skill {
            share: Number::ONE,
            rates: vec![(ladder.bottom, checked(win_rate, &figures::setting(win_rate))?)],
        }]);
    };
    let read = |text: &str| oddsmith_syntax::constant(text).unwrap_or_else(|_| text.into());
    let rate = |text: &str| checked(&read(text), text);
    let steady = |share, text: &str| Ok(Skill { share, rates: vec![(ladder.bottom, rate(text)?)] });
    if text.contains('=') {
        let entry = |entry: &str| match entry.split_once('=') {
            Some((place, text)) => Ok((ladder.find(place)?, rate(text)?)),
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
                error
                    .hint("a mix of players is `45%:1,55%:1`")
                    .offer("to compare rates", Change::Sweep("win-rate".into(), "45%,55%".into()))
            } else {
                error
            }
        };
        return Ok(vec![steady(Number::ONE, text).map_err(list)?]);
    }
    let entries = text.split(',').map(|entry| entry.split_once(':').unwrap_or((entry, "1")));
    let weighted = entries.map(|(rate, weight)| {
        Some((
            rate,
            read(weight).as_number().filter(|weight| *weight > Rational::ZERO && weight.bits() <= 256)?,
        ))
    });
    let weighted: Vec<_> = weighted
        .collect::<Option<_>>()
        .ok_or_else(|| Diagnostic::error("each weight in `win-rate` must be a number above 0"))?;
    let total = Number::from(&weighted.iter().fold(Rational::ZERO, |total, (_, weight)| &total + weight));
    weighted.iter().map(|(text, weight)| steady(Number::from(weight).over(&total), text)).collect()
}

/// A share for each [spot](super::spots).
pub(super) type Standing = Vec<Number>;
