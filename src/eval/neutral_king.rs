//! Neutral King Chess: material, activity, pawns on their way, and the net round the king.

use super::Evaluate;
use crate::game::neutral_king::{Board, Man, attacks};
use crate::game::{Color, Game, Square, Step, Steps, squares};

// Tables by kind are in the order of `Man`.
const WORTH: [i32; 4] = [100, 310, 320, 510];
const SQUARE_REACHED: [i32; 4] = [0, 5, 4, 3];
const STEP_NEARER_KING: [i32; 4] = [0, 6, 2, 2];
const PAWN_BY_RANK: [i32; 8] = [-10, 0, 3, 8, 16, 30, 50, 0];
const PASSED_PAWN_BY_RANK: [i32; 8] = [5, 8, 12, 25, 45, 80, 130, 0];
/// By how many of the king's neighbours a side attacks.
const NET: [i32; 9] = [0, 4, 12, 24, 40, 60, 80, 100, 120];
/// For the side that is ahead, by each of the king's steps from the centre.
const KING_CORNERED: i32 = 8;
const TEMPO: i32 = 12;

#[inline(always)]
fn distance(a: Square, b: Square) -> i32 {
    a.file().abs_diff(b.file()).max(a.rank().abs_diff(b.rank())).into()
}

/// The squares from which a pawn of the opponent's could stop this one.
#[inline(always)]
fn span(pawn: Square, color: Color) -> u64 {
    let files = u64::from((7_u16 << pawn.file() >> 1) as u8) * 0x0101_0101_0101_0101;
    let rank = 8 * u32::from(pawn.rank());
    files & if color == Color::White { !0 << 8 << rank } else { (1 << rank) - 1 }
}

#[inline(always)]
fn side_score(board: &Board, color: Color) -> i32 {
    let (king, ours) = (board.neutral(), board.men(color));
    let occupied = board.all_men() | king.bit();
    let their_pawns = board.men(!color) & board.all(Man::Pawn);
    let (mut score, mut attacked) = (0, 0);
    for man in Man::ALL {
        for from in squares(ours & board.all(man)) {
            let reach = match man {
                Man::Pawn => attacks::pawn(from, color),
                Man::Knight => attacks::knight(from),
                Man::Bishop => attacks::bishop(from, occupied),
                Man::Rook => attacks::rook(from, occupied),
            };
            attacked |= reach;
            score += WORTH[man as usize] + SQUARE_REACHED[man as usize] * (reach & !ours).count_ones() as i32
                - STEP_NEARER_KING[man as usize] * distance(from, king);
            if man == Man::Pawn {
                let rank = usize::from(if color == Color::White { from.rank() } else { 7 - from.rank() });
                let passed = span(from, color) & their_pawns == 0;
                score += if passed { PASSED_PAWN_BY_RANK[rank] } else { PAWN_BY_RANK[rank] };
            }
        }
    }
    score + NET[(attacked & attacks::king(king)).count_ones() as usize]
}

impl Evaluate for Board {
    const MOVES_AHEAD: u32 = 26;

    #[inline(always)]
    fn evaluate(&self) -> i32 {
        let lead = side_score(self, self.side()) - side_score(self, !self.side());
        let off_centre = |line: u8| i32::from(line.max(7 - line) - 4);
        let cornered = off_centre(self.neutral().file()) + off_centre(self.neutral().rank());
        lead + (lead / 200).clamp(-2, 2) * KING_CORNERED * cornered + TEMPO
    }

    #[inline(always)]
    fn freedom(&self) -> i32 {
        self.count_turns() as i32
    }

    #[inline(always)]
    fn loud_steps(&self, steps: &mut Steps) {
        self.generate::<false>(steps);
    }

    /// The dearest victim first, and for it the cheapest man. The king risks nothing.
    #[inline(always)]
    fn gain(&self, step: Step) -> i32 {
        let worth = |square| self.man_at(square).map_or(0, |man| WORTH[man as usize]);
        let promoted = WORTH[step.promotion()] - WORTH[Man::Pawn as usize];
        match step.to().bit() {
            to if to & self.men(!self.side()) != 0 => worth(step.to()) + promoted - worth(step.from()) / 16,
            to if to & self.men(self.side()) != 0 => -worth(step.to()),
            _ => promoted,
        }
    }
}
