//! Positions in which exactly one turn wins, or exactly one saves the game.

mod finder;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub(super) use finder::Finder;

use super::Engine;
use super::explanation::{Drawing, Explanation, Theme};
use super::wording::in_words;
use crate::record::{quoted, to_epd};
use crate::rules::{History, Move, Position, Ruleset};
use crate::search::{Limits, Line, Score};

/// The nodes that may go into showing that a win is the shortest.
const SHORTEST_NODES: u64 = 300_000;

/// As a number of turns: that of a puzzle which saves a draw.
pub(super) const DRAW: u32 = u32::MAX;

/// A position with one solution.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// Its variant, game and move number.
    pub id: String,
    /// The game.
    pub variant: Ruleset,
    /// The position.
    pub fen: Position,
    /// What to do, such as "White wins in 5 turns".
    pub task: String,
    /// The solution.
    pub bestmove: Move,
    /// The solution, and the play after it.
    pub pv: Vec<Move>,
    /// The turns that the win takes, both players' counted. `None` if the solution saves a draw.
    pub turns: Option<u32>,
    /// Whether those are the fewest there are. If not, they are the most that the win takes.
    pub shortest: bool,
    /// The depth from which the search keeps to the solution, and sees the win if there is one. `None` if it does
    /// not get that far.
    pub depth: Option<u32>,
    /// How far ahead a player has to see.
    pub difficulty: Difficulty,
    /// How the solution works, in a word.
    pub theme: Theme,
    /// The same in a sentence.
    pub why: String,
    /// The same on a board.
    pub drawing: Option<Drawing>,
}

/// How hard a puzzle is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    /// A win in up to four turns.
    Easy,
    /// A win in five to eight.
    Medium,
    /// A longer win, or a draw to save.
    Hard,
}

impl Difficulty {
    pub(super) fn turns(self) -> RangeInclusive<u32> {
        match self {
            Self::Easy => 0..=4,
            Self::Medium => 5..=8,
            Self::Hard => 9..=DRAW,
        }
    }

    fn of(turns: u32) -> Self {
        [Self::Easy, Self::Medium].into_iter().find(|grade| grade.turns().contains(&turns)).unwrap_or(Self::Hard)
    }
}

impl Puzzle {
    /// `number` is that of the game that it comes from. The solution's score is a win, or else it stands for a draw.
    pub(super) fn new(position: Position, number: u32, solution: Line, shortest: bool) -> Self {
        let (mover, bestmove) = (position.side_to_move(), solution.moves[0]);
        let turns = if let Score::Win(turns) = solution.score { Some(turns) } else { None };
        let Explanation { why, theme, drawing } = match turns {
            Some(_) => Explanation::of_win(position, &solution.moves, &format!("Only {bestmove} wins")),
            None => Explanation::of_only_defence(bestmove),
        };
        Self {
            id: format!("{} game {number} move {}", position.ruleset(), position.move_number()),
            variant: position.ruleset(),
            fen: position,
            task: turns.map_or(format!("{mover} saves the draw"), |_| in_words(solution.score, mover, shortest)),
            bestmove,
            pv: solution.moves,
            turns,
            shortest,
            depth: None,
            difficulty: Difficulty::of(turns.unwrap_or(DRAW)),
            theme,
            why,
            drawing,
        }
    }

    /// The puzzle as a line of a test suite.
    pub fn to_epd(&self) -> String {
        let mut operations =
            vec![("bm", self.bestmove.to_string()), ("c0", quoted(&self.task)), ("id", quoted(&self.id))];
        operations.extend(self.depth.map(|depth| ("acd", depth.to_string())));
        to_epd(&self.fen, &operations)
    }
}

/// The variant's name in a [`Puzzle::id`].
pub fn variant_in(id: &str) -> Option<&str> {
    let [variant, "game", game, "move", _] = id.split(' ').collect::<Vec<_>>()[..] else { return None };
    game.parse::<u32>().is_ok().then_some(variant)
}

impl Engine {
    /// The shortest win that begins with `turn`, against the longest defence, if a brief search can tell. An ordinary
    /// search may settle for a longer one, which is not what a puzzle's task has promised.
    pub fn shortest_win(&mut self, game: &History, turn: Move) -> Option<Line> {
        let (mate, nodes) = (Some(u32::MAX), Some(SHORTEST_NODES));
        let mut report = self.search(game, &Limits { mate, nodes, search_moves: vec![turn], ..Limits::default() });
        let line = report.lines.swap_remove(0);
        (matches!(line.score, Score::Win(_)) && report.no_win_within.is_none()).then_some(line)
    }
}
