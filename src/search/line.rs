//! A principal variation as it is reported: in whole turns, to where the game ends.

use super::report::Line;
use super::score::{self, DRAW, Score};
use super::tuning::Searchable;
use super::worker::{GRACE, Worker};
use crate::rules::{Move, Step, Tactics};
use crate::system::cpu::Cpu;

/// The most turns that the search's shortcuts leave off the end of a proved line.
const SHORTCUT_TURNS: i32 = 2;

impl<C: Cpu> Worker<'_, C> {
    /// The line that begins with `first` and goes on with `steps`, cut or completed to where the game ends.
    pub fn line<G: Searchable>(&mut self, root: &G, first: Move, steps: &[Step], value: i32) -> Line {
        let mut moves = vec![first];
        let mut position = root.play_turn(first);
        let mut steps = steps.iter().copied();
        while let Some(turn) = next_turn(&position, &mut steps) {
            moves.push(turn);
            position = position.play_turn(turn);
        }

        let missing = score::length(value).map(|turns| turns - moves.len() as i32);
        if let Some(left @ 1..=SHORTCUT_TURNS) = missing.filter(|_| !self.hurried) {
            // Hundreds of lines take too long to complete once the search is overdue.
            self.spend_grace(GRACE / 16);
            let winning = (value > 0) == (position.side() == root.side());
            moves.extend(self.unstoppable(|worker| worker.proved_line(&position, winning, left)));
        } else if value == DRAW && moves.len() == 1 {
            // Harnesses take a score of 0 with a line of one move for a draw on the spot.
            moves.extend(position.legal_turns().first());
        }
        Line::new(Score::from_value(value), self.shared.task.game.until_end(moves))
    }
}

pub fn next_turn(position: &impl Tactics, steps: &mut impl Iterator<Item = Step>) -> Option<Move> {
    let first = steps.next()?;
    let whole = position.play(first).side() != position.side();
    Some(Move::new(first, if whole { Step::NONE } else { steps.next()? }))
}
