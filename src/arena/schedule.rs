//! Who plays whom, on which opening: a pure function of the game's number.
//!
//! A round is one opening, played by every pairing with both colours.

use std::fmt;
use std::str::FromStr;

use crate::system::shard::Shard;

/// Which engines meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tournament {
    /// Every two.
    RoundRobin,
    /// The first engine against each of the others.
    Gauntlet,
}

#[derive(Clone)]
pub struct Schedule {
    pub(super) pairings: Vec<[usize; 2]>,
    /// For each pairing.
    games: u32,
    shard: Shard,
}

/// One game. `Display` writes its `Round` tag, `ROUND.GAME`, counting both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScheduledGame {
    pub round: u32,
    index: usize,
    /// White and Black, as places in the list of engines.
    pub engines: [usize; 2],
}

impl Schedule {
    pub fn new(tournament: Tournament, engines: usize, games: u32, shard: Shard) -> Self {
        let leaders = if tournament == Tournament::Gauntlet { 1 } else { engines };
        let pairings = (0..leaders).flat_map(|a| (a + 1..engines).map(move |b| [a, b])).collect();
        Self { pairings, games, shard }
    }

    pub fn games(&self) -> impl Iterator<Item = ScheduledGame> + Send {
        self.rounds().flat_map(move |round| (0..2 * self.pairings.len()).filter_map(move |i| self.game(round, i)))
    }

    pub fn game_count(&self) -> u64 {
        let half_round = self.games % 2 == 1 && self.shard.holds(self.games / 2);
        (2 * self.rounds().len() as u64 - u64::from(half_round)) * self.pairings.len() as u64
    }

    /// The game that a `Round` tag names, if it is in this schedule.
    pub fn find(&self, tag: &str) -> Option<ScheduledGame> {
        let (round, index) = tag.split_once('.')?;
        let (round, index) = (round.parse::<u32>().ok()?.checked_sub(1)?, index.parse::<usize>().ok()?.checked_sub(1)?);
        self.game(round, index).filter(|_| self.shard.holds(round))
    }

    fn rounds(&self) -> impl ExactSizeIterator<Item = u32> + Send + use<> {
        self.shard.below(self.games.div_ceil(2))
    }

    fn game(&self, round: u32, index: usize) -> Option<ScheduledGame> {
        let mut engines = *self.pairings.get(index / 2)?;
        let leg = index % 2;
        engines.rotate_left(leg);
        (2 * u64::from(round) + (leg as u64) < u64::from(self.games)).then_some(ScheduledGame { round, index, engines })
    }
}

impl FromStr for Tournament {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "roundrobin" | "round-robin" => Ok(Self::RoundRobin),
            "gauntlet" => Ok(Self::Gauntlet),
            _ => Err("expected roundrobin or gauntlet"),
        }
    }
}

impl fmt::Display for ScheduledGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.round + 1, self.index + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_swap_colours() {
        let games = |tournament| {
            Schedule::new(tournament, 3, 2, Shard::WHOLE).games().map(|game| game.engines).collect::<Vec<_>>()
        };
        assert_eq!(games(Tournament::Gauntlet), [[0, 1], [1, 0], [0, 2], [2, 0]]);
        assert_eq!(games(Tournament::RoundRobin), [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]);
    }

    #[test]
    fn shards_split_the_match_exactly() {
        for (games, count) in (1..12).flat_map(|games| (1..8).map(move |count| (games, count))) {
            let schedule = |shard| Schedule::new(Tournament::RoundRobin, 3, games, shard);
            let shards: Vec<_> =
                (1..=count).map(|index| schedule(format!("{index}/{count}").parse().unwrap())).collect();
            assert!(shards.iter().all(|shard| shard.game_count() == shard.games().count() as u64));
            assert_eq!(shards.iter().map(Schedule::game_count).sum::<u64>(), 3 * u64::from(games));
            for game in schedule(Shard::WHOLE).games() {
                let holders: Vec<_> = shards.iter().filter(|shard| shard.games().any(|own| own == game)).collect();
                assert_eq!(holders.len(), 1);
                assert_eq!(Vec::from_iter(shards.iter().filter_map(|shard| shard.find(&game.to_string()))), [game]);
            }
        }
    }
}
