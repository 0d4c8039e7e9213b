//! Exact answers in a solved game: a position's value, its turns in order, and a best line.

use std::cmp::Reverse;
use std::path::Path;

use super::error::{At, Problem, TableError};
use super::value::Value;
use crate::rules::{Move, Position};

/// The values of a game's positions. They ignore the draws by repetition and by the move limit.
pub trait Values {
    /// The value for the side to move.
    fn value(&self, position: &Position) -> Result<Value, Problem>;

    /// The value of a turn for the player who makes it.
    fn worth(&self, position: &Position, turn: Move) -> Result<Value, Problem> {
        Ok(self.value(&position.play(turn))?.before())
    }

    /// The value that follows from the rules and the values one turn on.
    fn derive(&self, position: &Position) -> Result<Value, Problem> {
        if position.winner() == Some(position.side_to_move()) {
            return Ok(Value::Win(0));
        }
        let mut turns = position.legal_moves().into_iter();
        turns.try_fold(Value::Loss(0), |best, turn| Ok(best.max(self.worth(position, turn)?)))
    }

    /// Fails unless the position's value follows from those one turn on.
    fn check(&self, position: &Position) -> Result<(), Problem> {
        let (stored, derived) = (self.value(position)?, self.derive(position)?);
        if stored == derived {
            Ok(())
        } else {
            Err(Problem::Inconsistent { fen: position.to_string(), stored, derived })
        }
    }
}

/// A position that a solution does not cover, of another game or with other material, gets `None` from every method.
pub trait Solution: Values + Send + Sync {
    /// What messages call it.
    fn path(&self) -> &Path;

    /// Whether it has this position, and so all that follow from it.
    fn covers(&self, position: &Position) -> bool;

    /// The value for the side to move. In a finished game that is a win or a loss in 0.
    fn probe(&self, position: &Position) -> Result<Option<Value>, TableError> {
        answer(self, position, || self.value(position))
    }

    /// Every legal turn with its value for the mover, this turn counted, best first.
    fn rank(&self, position: &Position) -> Result<Option<Vec<(Move, Value)>>, TableError> {
        answer(self, position, || {
            let valued = position.legal_moves().into_iter().map(|turn| Ok((turn, self.worth(position, turn)?)));
            let mut turns = valued.collect::<Result<Vec<_>, Problem>>()?;
            turns.sort_by_key(|&(_, value)| Reverse(value));
            Ok(turns)
        })
    }

    /// The fastest win against the longest defence, to the end of the game. A drawn position's line is empty.
    ///
    /// Turns are tried in rising order of `guess` for the position after them. A good guess saves most of the probes.
    /// The line is cut short once `goes_on` is false.
    fn line(
        &self,
        position: &Position,
        guess: &mut dyn FnMut(&Position) -> i32,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Option<Vec<Move>>, TableError> {
        answer(self, position, || {
            let (mut position, mut line) = (*position, Vec::new());
            while goes_on()
                && let value @ (Value::Win(1..) | Value::Loss(1..)) = self.value(&position)?
            {
                let mut turns = position.legal_moves();
                turns.sort_by_cached_key(|&turn| guess(&position.play(turn)));
                let turn = self.turn_worth(&position, turns, value)?;
                line.push(turn);
                position = position.play(turn);
            }
            Ok(line)
        })
    }

    /// A turn that keeps the position's value, if the game is not over.
    fn best_turn(&self, position: &Position) -> Result<Option<Move>, TableError> {
        let turn = || self.turn_worth(position, position.legal_moves(), self.value(position)?);
        if position.outcome().is_some() { Ok(None) } else { answer(self, position, turn) }
    }

    /// The first of the position's turns that achieves its value.
    fn turn_worth(&self, position: &Position, turns: Vec<Move>, value: Value) -> Result<Move, Problem> {
        for turn in turns {
            if self.worth(position, turn)? == value {
                return Ok(turn);
            }
        }
        Err(Problem::Inconsistent { fen: position.to_string(), stored: value, derived: self.derive(position)? })
    }
}

fn answer<T>(
    solution: &(impl Solution + ?Sized),
    position: &Position,
    find: impl FnOnce() -> Result<T, Problem>,
) -> Result<Option<T>, TableError> {
    solution.covers(position).then(find).transpose().at(solution.path())
}
