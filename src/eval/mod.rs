//! Guesses about positions: static scores, and what the search needs to try good steps first.

mod neutral_king;
mod neutron;

use crate::game::{Position, Step, Steps, Tactics, with_board};

/// What a game tells the search beyond its rules. None of it has to be exact.
pub trait Evaluate: Tactics {
    /// How many more moves a player should keep time for.
    const MOVES_AHEAD: u32;

    /// The score for the side to move at the start of its turn, in hundredths of a pawn or the like.
    fn evaluate(&self) -> i32;

    /// How much choice the side to move has. Steps that leave the opponent little are tried first.
    fn freedom(&self) -> i32;

    /// Adds the steps that change the score too much for it to be trusted before they are tried.
    fn loud_steps(&self, _steps: &mut Steps) {}

    /// The rank of a step among the loud ones: positive if it takes from the opponent, negative if from the mover.
    fn gain(&self, _step: Step) -> i32 {
        0
    }
}

/// The static score for the side to move.
pub fn static_score(position: &Position) -> i32 {
    with_board!(&position.board, board => board.evaluate())
}
