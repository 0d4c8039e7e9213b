//! The exact value of a position, and how many positions have each.

use std::cmp::Ordering;
use std::fmt;

use crate::search::Score;

/// The result of perfect play for the side to move, with the turns until the game ends. Better values compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// The side to move wins in so many turns, and no fewer.
    Win(u16),
    /// It loses, and can hold out for so many.
    Loss(u16),
    /// Neither side can force a win.
    Draw,
}

/// A value as the file holds it: 0 for a draw, then a loss and a win for each distance from 0.
pub type Code = u16;

/// The 5×5 solver keeps a distance in a byte.
pub const MAX_CODES: usize = 1 + 2 * 256;

impl From<Value> for Score {
    fn from(value: Value) -> Self {
        match value {
            Value::Win(turns) => Self::Win(turns.into()),
            Value::Loss(turns) => Self::Loss(turns.into()),
            Value::Draw => Self::Centipawns(0),
        }
    }
}

impl Value {
    /// The value, for the other player, of the turn that led here.
    pub(crate) fn before(self) -> Self {
        match self {
            Self::Win(turns) => Self::Loss(turns + 1),
            Self::Loss(turns) => Self::Win(turns + 1),
            Self::Draw => Self::Draw,
        }
    }

    #[inline(always)]
    pub(super) fn code(self) -> Code {
        match self {
            Self::Draw => 0,
            Self::Loss(turns) => 2 * turns + 1,
            Self::Win(turns) => 2 * turns + 2,
        }
    }

    #[inline(always)]
    pub(super) fn from_code(code: Code) -> Self {
        match code {
            0 => Self::Draw,
            _ if code % 2 == 1 => Self::Loss(code / 2),
            _ => Self::Win(code / 2 - 1),
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        let merit = |value: &Self| match *value {
            Self::Win(turns) => i32::MAX - i32::from(turns),
            Self::Loss(turns) => i32::MIN + i32::from(turns),
            Self::Draw => 0,
        };
        merit(self).cmp(&merit(other))
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Win(turns) => write!(f, "win in {turns}"),
            Self::Loss(turns) => write!(f, "loss in {turns}"),
            Self::Draw => write!(f, "draw"),
        }
    }
}

/// How many positions are won and lost in one number of turns. A position and its mirror image count as two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// Those that the side to move wins.
    pub won: u64,
    /// Those that it loses.
    pub lost: u64,
}

impl Count {
    /// The sum over all distances.
    pub fn total(counts: &[Self]) -> Self {
        let sum = |of: fn(&Self) -> u64| counts.iter().map(of).fold(0, u64::saturating_add);
        Self { won: sum(|count| count.won), lost: sum(|count| count.lost) }
    }
}

/// The distance of the longest win, given the counts for each distance from 0.
pub fn longest_win(counts: &[Count]) -> Option<u16> {
    counts.iter().rposition(|count| count.won > 0).map(|turns| turns as u16)
}
