//! Reckoning with proved scores and their lines.

use crate::rules::{History, Move};
use crate::search::{Line, Score};

impl Score {
    /// The turns to the end, if this is a proved win or loss.
    pub fn turns(self) -> Option<u32> {
        match self {
            Self::Win(turns) | Self::Loss(turns) => Some(turns),
            Self::Centipawns(_) => None,
        }
    }
}

impl Line {
    /// The line of `turn`, from this one of the position after it.
    pub(super) fn preceded_by(&self, turn: Move) -> Self {
        let score = match self.score {
            Score::Win(turns) => Score::Loss(turns + 1),
            Score::Loss(turns) => Score::Win(turns + 1),
            estimate @ Score::Centipawns(_) => -estimate,
        };
        Self::new(score, [&[turn], &self.moves[..]].concat())
    }
}

/// The game with one more turn.
pub(super) fn after(game: &History, turn: Move) -> History {
    let mut next = game.clone();
    next.push(turn);
    next
}
