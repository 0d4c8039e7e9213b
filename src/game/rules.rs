//! What a game gives the search: its rules ([`Game`]) and what follows from them at a glance ([`Tactics`]).

use super::{Color, Move, Square, Step, Steps};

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

    /// The square of the piece that both players move.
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
    fn play_turn(&self, turn: Move) -> Self {
        turn.steps().fold(*self, |position, step| position.play(step))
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
    /// Whether the table holds this position's steps mirrored.
    pub mirrored: bool,
}

/// Exact shortcuts through the rules. Proofs rest on them, so none may be a guess.
pub trait Tactics: Game {
    /// Whether the loser's own turn can be the last of a game.
    const SELF_DEFEAT: bool;

    /// The result, where it shows without generating steps.
    fn verdict(&self) -> Option<Verdict>;

    /// Adds the steps worth searching in a position with no verdict. None that is left out beats one that is kept.
    fn candidates(&self, steps: &mut Steps);

    /// The result of a position with no verdict and no candidates.
    fn doom(&self) -> Verdict;

    /// False only if the side to move, in a position with no verdict, cannot win within `turns`.
    fn may_win_within(&self, turns: i32) -> bool;

    /// False only if the side to move, in a position with no verdict, cannot be made to lose within `turns`.
    fn may_lose_within(&self, turns: i32) -> bool;

    /// Whether the side to move has already made the first step of its turn, or has only one to make.
    fn halfway(&self) -> bool {
        false
    }

    fn table_key(&self) -> TableKey {
        TableKey { hash: self.key(), mirrored: false }
    }

    /// The step's mirror image, in a game whose table keys are ever mirrored.
    fn mirror(step: Step) -> Step {
        step
    }

    /// Turns until a count that the position itself carries draws the game.
    fn turns_until_draw(&self) -> i32 {
        i32::MAX
    }

    fn in_check(&self) -> bool {
        false
    }
}
