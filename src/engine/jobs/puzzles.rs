//! The job `puzzles`: positions in which exactly one turn works.

use std::ops::RangeInclusive;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::{Job, JobError};
use crate::engine::puzzles::{DRAW, Difficulty, Finder, Puzzle};
use crate::engine::{Engine, Theme};
use crate::rules::{History, Ruleset};
use crate::search::Control;

/// Finds puzzles of the game's variant: first those that are built in, then in games that the engine plays. A job that
/// is stopped gives those that it has found, if there are any.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PuzzlesRequest {
    /// The most puzzles to find.
    pub count: usize,
    /// Whether to look through the game's own positions, and nowhere else.
    pub from_game: bool,
    /// The most games that the engine plays against itself; each gives one puzzle at most.
    pub games: u32,
    /// Fixes which puzzles are found.
    pub seed: u32,
    /// The shortest win to take.
    pub minturns: u32,
    /// The longest win to take. With it, no puzzle saves a draw.
    pub maxturns: Option<u32>,
    /// Only puzzles with this theme.
    pub theme: Option<Theme>,
    /// Only puzzles of this difficulty.
    pub difficulty: Option<Difficulty>,
}

impl Default for PuzzlesRequest {
    fn default() -> Self {
        Self {
            count: 10,
            from_game: false,
            games: 500,
            seed: 1,
            minturns: 3,
            maxturns: None,
            theme: None,
            difficulty: None,
        }
    }
}

/// Told after each game, and for each puzzle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PuzzlesProgress {
    /// The games that have been looked through.
    pub games: u32,
    /// The puzzle that has just been found.
    pub puzzle: Option<Puzzle>,
}

/// The puzzles, of which there may be fewer than were asked for.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PuzzlesResult {
    /// In the order in which they were found.
    pub puzzles: Vec<Puzzle>,
}

impl Job for PuzzlesRequest {
    const NAME: &str = "puzzles";
    type Progress = PuzzlesProgress;
    type Output = PuzzlesResult;

    fn run(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(&PuzzlesProgress),
    ) -> Result<PuzzlesResult, JobError> {
        if self.from_game {
            return self.run_on_games(engine, [(1, game.clone())], control, progress);
        }
        self.validate(game.start().ruleset())?;
        let stocked = self.in_stock(engine, game);
        let mut finder = Finder::new(engine, control);
        let mut found = PuzzlesResult::default();
        for puzzle in stocked {
            finder.meet(&puzzle.fen);
            found.add(Some(puzzle), 0, progress);
        }
        for number in 1..=self.games {
            if found.puzzles.len() >= self.count || control.is_stopped() {
                break;
            }
            let puzzle = finder.in_casual_game(game, self.seed, number, &|puzzle| self.wants(puzzle))?;
            found.add(puzzle, number, progress);
        }
        found.unless_stopped(control)
    }
}

impl PuzzlesRequest {
    /// Refuses what no puzzle can satisfy, since the search for one would take minutes to give up.
    fn validate(&self, ruleset: Ruleset) -> Result<(), JobError> {
        if self.theme.is_some_and(|theme| !theme.occurs_in(ruleset.family())) {
            return Err(JobError::Invalid(format!("no puzzle of {ruleset} can have this theme")));
        }
        let graded = self.difficulty.map_or(1..=DRAW, Difficulty::turns);
        let themed = match self.theme {
            None => 1..=DRAW,
            Some(Theme::OnlyDefence) => DRAW..=DRAW,
            Some(_) => 1..=DRAW - 1,
        };
        let ranges = [self.turns(), graded, themed];
        if ranges.iter().map(RangeInclusive::start).max() > ranges.iter().map(RangeInclusive::end).min() {
            return Err(JobError::Invalid("no puzzle can have this length, difficulty and theme at once".to_owned()));
        }
        Ok(())
    }

    fn turns(&self) -> RangeInclusive<u32> {
        self.minturns..=self.maxturns.unwrap_or(DRAW)
    }

    fn wants(&self, puzzle: &Puzzle) -> bool {
        self.turns().contains(&puzzle.turns.unwrap_or(DRAW))
            && self.theme.is_none_or(|theme| theme == puzzle.theme)
            && self.difficulty.is_none_or(|difficulty| difficulty == puzzle.difficulty)
    }

    fn in_stock(&self, engine: &Engine, game: &History) -> Vec<Puzzle> {
        // They were made under the usual move limit, and a lower one may spoil them.
        let holds = !(1..History::DEFAULT_MOVE_LIMIT).contains(&game.move_limit());
        let ruleset = game.start().ruleset();
        let all = engine.stock(ruleset).filter(|_| holds).into_iter().flat_map(|stock| stock.puzzles(ruleset));
        let mut puzzles: Vec<Puzzle> = all.filter(|puzzle| self.wants(puzzle)).collect();
        puzzles.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(self.seed.into()));
        puzzles.truncate(self.count);
        puzzles
    }

    /// Looks through many games, each with its number, as `from_game` does through one.
    pub fn run_on_games(
        &self,
        engine: &mut Engine,
        games: impl IntoIterator<Item = (u32, History)>,
        control: &Control,
        progress: &mut dyn FnMut(&PuzzlesProgress),
    ) -> Result<PuzzlesResult, JobError> {
        let mut finder = Finder::new(engine, control);
        let mut found = PuzzlesResult::default();
        for (number, game) in games {
            let mut position = game.start();
            self.validate(position.ruleset())?;
            for turn in game.moves().iter().map(Some).chain([None]) {
                if let Some(puzzle) = finder.at(position, game.move_limit(), number, &|puzzle| self.wants(puzzle))? {
                    found.add(Some(puzzle), number, progress);
                }
                if found.puzzles.len() >= self.count || control.is_stopped() {
                    found.puzzles.truncate(self.count);
                    return found.unless_stopped(control);
                }
                position = turn.map_or(position, |&turn| position.play(turn));
            }
            found.add(None, number, progress);
        }
        Ok(found)
    }
}

impl PuzzlesResult {
    fn add(&mut self, puzzle: Option<Puzzle>, games: u32, progress: &mut dyn FnMut(&PuzzlesProgress)) {
        let news = PuzzlesProgress { games, puzzle };
        progress(&news);
        self.puzzles.extend(news.puzzle);
    }

    fn unless_stopped(self, control: &Control) -> Result<Self, JobError> {
        if self.puzzles.is_empty() && control.is_stopped() { Err(JobError::Stopped) } else { Ok(self) }
    }
}
