//! What a search tells its caller.

use std::time::Duration;

use super::score::Score;
use crate::error::EngineError;
use crate::rules::Move;

/// A turn, its score and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// For the side to move.
    pub score: Score,
    /// Legal turns from the searched position. Empty only if the game is over.
    pub moves: Vec<Move>,
    /// Whether the search ended before it had found by how much the turn is better than this estimate.
    pub lower_bound: bool,
}

impl Line {
    pub(crate) fn new(score: Score, moves: Vec<Move>) -> Self {
        Self { score, moves, lower_bound: false }
    }
}

/// The state of a search, after an iteration or at its end.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The turn to play, `None` if there is no legal one. At full strength it begins the first line.
    pub best_move: Option<Move>,
    /// The best lines, best first. A final report has at least one.
    pub lines: Vec<Line>,
    /// Whether the scores come from a solved table or a finished game, so that distances are exact and 0 is a draw.
    pub exact: bool,
    /// Why a table that is there could not be used, the first time that it happens.
    pub table_error: Option<EngineError>,
    /// In a search for mate: the side to move is proved to have no win of this many turns or fewer that begins with
    /// one of the turns searched.
    pub no_win_within: Option<u32>,
    /// Turns looked ahead.
    pub depth: u32,
    /// Turns in the longest line looked at.
    pub selective_depth: u32,
    /// Positions visited.
    pub nodes: u64,
    /// Time since the search began.
    pub time: Duration,
    /// How full the transposition table is, in thousandths.
    pub hash_permille: u32,
}

impl Report {
    /// Positions visited in a second.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}
