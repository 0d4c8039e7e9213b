//! Scores inside the search are integers. Those near ±[`MATE`] are proofs, and count turns from the root.

use std::cmp::Ordering;
use std::ops::Neg;

use crate::rules::Verdict;

/// The deepest iteration, in turns.
pub const MAX_DEPTH: i32 = 128;
/// The longest line, in turns.
pub const MAX_PLY: usize = 192;

pub const DRAW: i32 = 0;
pub const MATE: i32 = 32_000;
pub const INFINITE: i32 = MATE + 1;
/// Every score from here up is a proved win.
pub const PROVED: i32 = MATE - 1000;

pub const fn win_in(turns: i32) -> i32 {
    MATE - turns
}

pub const fn loss_in(turns: i32) -> i32 {
    turns - MATE
}

/// The length of the game, if the score is a proof.
pub const fn length(score: i32) -> Option<i32> {
    if score.abs() >= PROVED { Some(MATE - score.abs()) } else { None }
}

/// The same score for a game that lasts `turns` longer. The table counts from each position, not from the root.
pub const fn lengthened(score: i32, turns: i32) -> i32 {
    if score.abs() >= PROVED { score - score.signum() * turns } else { score }
}

/// The score of a verdict at `ply`, where the game is drawn if it lasts more than `turns_left`.
#[inline(always)]
pub fn of_verdict(verdict: Verdict, ply: i32, turns_left: i32) -> i32 {
    match verdict {
        Verdict::Win(turns) if i32::from(turns) <= turns_left => win_in(ply + i32::from(turns)),
        Verdict::Loss(turns) if i32::from(turns) <= turns_left => loss_in(ply + i32::from(turns)),
        _ => DRAW,
    }
}

/// What a position or a turn is worth to the side to move. Better scores compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// An estimate, in hundredths of a pawn or the like. In an [exact](super::Report::exact) report it is 0, a draw.
    Centipawns(i32),
    /// A proved win in at most this many turns, both players' counted.
    Win(u32),
    /// A proved loss in at most this many turns.
    Loss(u32),
}

impl Score {
    pub(crate) fn from_value(value: i32) -> Self {
        match length(value) {
            None => Self::Centipawns(value),
            Some(turns) if value > 0 => Self::Win(turns.unsigned_abs()),
            Some(turns) => Self::Loss(turns.unsigned_abs()),
        }
    }

    fn rank(self) -> (i8, i64) {
        match self {
            Self::Win(turns) => (1, -i64::from(turns)),
            Self::Centipawns(value) => (0, value.into()),
            Self::Loss(turns) => (-1, turns.into()),
        }
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The same score as the opponent sees it.
impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Centipawns(value) => Self::Centipawns(-value),
            Self::Win(turns) => Self::Loss(turns),
            Self::Loss(turns) => Self::Win(turns),
        }
    }
}
