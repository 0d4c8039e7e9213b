//! What a board gives: its rules ([`Game`]), what follows from them at a glance ([`Tactics`]), and what people are
//! shown of it ([`Describe`]).

use super::{Color, Move, Outcome, Square, Step, Steps};

/// A result that needs no search, for the side to move, with the turns left until the final position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win(u8),
    Loss(u8),
    Draw,
}

/// A position of one game. A turn is one or two steps; it is over when [`Game::side`] changes.
pub trait Game: Copy + Send + Sync {
    fn side(&self) -> Color;

    /// The square of the piece that both players move; in a game without one, any fixed square.
    fn neutral(&self) -> Square;

    /// Equal for positions that count as a repetition of each other.
    fn key(&self) -> u64;

    /// Adds every legal step: none if the game is over. Draws by count or material do not count as over.
    fn legal_steps(&self, steps: &mut Steps);

    /// The number of legal turns.
    fn count_turns(&self) -> u32;

    /// For rare cases, which should not each get a copy of the move generator.
    #[cold]
    #[inline(never)]
    fn can_move(&self) -> bool {
        self.count_turns() > 0
    }

    /// The position after a legal step.
    fn play(&self, step: Step) -> Self;

    /// The position after a legal turn.
    #[inline(always)]
    fn play_turn(&self, turn: Move) -> Self {
        let mut position = *self;
        for step in turn.steps() {
            position = position.play(step);
        }
        position
    }

    fn legal_turns(&self) -> Vec<Move> {
        let mut turns = Vec::new();
        let mut firsts = Steps::new();
        self.legal_steps(&mut firsts);
        for &first in &firsts {
            let halfway = self.play(first);
            if halfway.side() == self.side() {
                let mut seconds = Steps::new();
                halfway.legal_steps(&mut seconds);
                turns.extend(seconds.iter().map(|&second| Move::new(first, second)));
            } else {
                turns.push(Move::new(first, Step::NONE));
            }
        }
        turns
    }
}

/// A position's name in the transposition table, which it shares with its mirror image.
#[derive(Clone, Copy)]
pub struct TableKey {
    pub hash: u64,
    /// The board's width, if the table holds this position's steps mirrored.
    pub mirror: Option<u8>,
}

impl TableKey {
    /// Turns a step from the position's orientation to the table's, or back.
    #[inline(always)]
    pub fn orient(self, step: Step) -> Step {
        self.mirror.map_or(step, |files| step.mirrored(files))
    }
}

/// Exact shortcuts through the rules. Proofs rest on them, so none may be a guess.
pub trait Tactics: Game {
    /// Whether the loser's own turn can be the last of a game.
    const SELF_DEFEAT: bool;
    /// Whether a player can be [in check](Tactics::in_check).
    const HAS_CHECKS: bool = false;
    /// Whether a turn has a [halfway](Tactics::halfway) position.
    const HAS_TWO_STEPS: bool = false;

    /// The result, where it shows without generating steps.
    fn verdict(&self) -> Option<Verdict>;

    /// Adds the steps worth searching in a position with no verdict. None that is left out beats one that is kept.
    fn candidates(&self, steps: &mut Steps);

    /// The result of a position with no verdict and no candidates.
    fn forced_result(&self) -> Verdict;

    /// False only if the side to move, in a position with no verdict, cannot win within `turns`.
    fn may_win_within(&self, turns: i32) -> bool;

    /// The same for the turns that begin or go on with a legal step.
    fn may_win_by(&self, _step: Step, _turns: i32) -> bool {
        true
    }

    /// False only if the side to move, in a position with no verdict, cannot be made to lose within `turns`.
    fn may_lose_within(&self, turns: i32) -> bool;

    /// Whether the side to move has already made the first step of its turn, or has only one to make.
    fn halfway(&self) -> bool {
        false
    }

    fn table_key(&self) -> TableKey {
        TableKey { hash: self.key(), mirror: None }
    }

    /// More bits of the position's name, independent of [`Tactics::table_key`] and shared with the same image.
    fn second_key(&self) -> u64;

    /// Turns until a count that the position itself carries draws the game.
    fn turns_until_draw(&self) -> i32 {
        i32::MAX
    }

    fn in_check(&self) -> bool {
        false
    }
}

/// All that a [`Position`](super::Position) needs beyond the moves.
pub trait Describe: Game {
    /// Whether the turn starts with a move of the neutron.
    fn neutron_due(&self) -> bool {
        false
    }

    fn outcome(&self) -> Option<Outcome>;

    /// The lower-case letter of the piece on a square, and its owner.
    fn piece_at(&self, square: Square) -> Option<(char, Option<Color>)>;

    /// The FEN's fields between the side and the move number.
    fn state_fields(&self) -> String;
}

/// Adds the steps worth searching in a game of which [`History::win_was_missed`](super::History) is as given.
#[inline(always)]
pub fn steps_to_search(position: &impl Tactics, win_was_missed: bool, steps: &mut Steps) {
    #[cold]
    fn all(position: &impl Tactics, steps: &mut Steps) {
        position.legal_steps(steps);
    }
    if win_was_missed && position.halfway() { all(position, steps) } else { position.candidates(steps) }
}
