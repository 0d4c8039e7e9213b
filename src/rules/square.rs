//! Colours, squares and bitboards. Every board lies in the lower left of one 8×8 grid, a1 being bit 0.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

/// A player. White starts on rank 1, and in most games moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Color {
    /// The first player.
    White,
    /// The second player.
    Black,
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::White => "White",
            Self::Black => "Black",
        })
    }
}

/// A square, shown as `a1` to `h8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square(u8);

impl Square {
    /// The square on a file and a rank, both counted from 0.
    ///
    /// # Panics
    /// If either is above 7.
    pub const fn new(file: u8, rank: u8) -> Self {
        assert!(file < 8 && rank < 8, "no board has more than eight files or ranks");
        Self(rank * 8 + file)
    }

    /// The file, 0 for `a`.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// The rank, 0 for `1`.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 >> 3 & 7
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self(index as u8 & 63)
    }

    /// Masked, so that indexing a 64-entry table needs no bounds check.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }

    /// The square that many files and ranks away, if the 8×8 grid has it.
    pub(crate) const fn offset(self, files: i8, ranks: i8) -> Option<Self> {
        let (file, rank) = (self.file() as i8 + files, self.rank() as i8 + ranks);
        if file < 0 || file > 7 || rank < 0 || rank > 7 { None } else { Some(Self::new(file as u8, rank as u8)) }
    }

    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let &[file, rank @ b'1'..=b'8'] = text else { return None };
        let file = file.to_ascii_lowercase();
        (b'a'..=b'h').contains(&file).then(|| Self::new(file - b'a', rank - b'1'))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

pub const FILE_A: u64 = 0x0101_0101_0101_0101;
pub const FILE_H: u64 = FILE_A << 7;
pub const RANK_1: u64 = 0xff;
pub const RANK_8: u64 = RANK_1 << 56;

/// The squares of a bitboard, lowest first.
#[inline(always)]
pub fn squares(set: u64) -> Squares {
    Squares(set)
}

/// The squares of a set, from [`squares`].
pub struct Squares(u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::from_index(self.0.trailing_zeros() as usize);
        self.0 &= self.0 - 1;
        Some(square)
    }
}
