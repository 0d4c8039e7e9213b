//! Steps, which move one piece, and the turns that are made of them.

use std::fmt;

use arrayvec::ArrayVec;

use super::{Square, squares};

/// The most pieces that a player may have.
pub const MAX_PIECES: u32 = 32;
/// The most steps in one position. A ranging pawn has up to 27 and any other piece 8, and at most 8 pawns reach one
/// square. The worst case is 10 such pawns, with 8 steps to each of 32 empty squares, and 22 other pieces.
pub const MAX_STEPS: usize = 8 * 32 + 8 * 22;

pub type Steps = ArrayVec<Step, MAX_STEPS>;

/// One piece's move: six bits of origin, six of target and two of promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step(pub u16);

impl Step {
    /// Stands for the half that a turn does not have.
    pub const NONE: Self = Self(0);
    /// What a pawn may become, in the order of the promotion codes 1 to 3.
    pub const PROMOTION_LETTERS: [char; 3] = ['n', 'b', 'r'];

    /// A move without a promotion.
    #[inline(always)]
    pub const fn new(from: Square, to: Square) -> Self {
        Self((from.index() | to.index() << 6) as u16)
    }

    /// The same move with a promotion code.
    #[inline(always)]
    pub const fn promoting(self, code: usize) -> Self {
        Self(self.0 | (code as u16) << 12)
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0 as usize)
    }

    /// The square on which it lands.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.0 as usize >> 6)
    }

    /// The promotion code, 0 for none.
    #[inline(always)]
    pub const fn promotion(self) -> usize {
        self.0 as usize >> 12 & 3
    }

    /// The mirror image on a board of so many files.
    #[inline(always)]
    pub fn mirrored(self, files: u8) -> Self {
        let image = |square: Square| Square::new((files - 1).wrapping_sub(square.file()) & 7, square.rank());
        if self == Self::NONE { self } else { Self::new(image(self.from()), image(self.to())) }
    }

    /// Origin and target as one number below 4096.
    #[inline(always)]
    pub const fn path(self) -> usize {
        self.0 as usize & 4095
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.from(), self.to())?;
        match self.promotion() {
            0 => Ok(()),
            code => write!(f, "{}", Self::PROMOTION_LETTERS[code - 1]),
        }
    }
}

/// Adds a step from `from` to each of `targets`.
#[inline(always)]
pub fn add(steps: &mut Steps, from: Square, targets: u64) {
    for to in squares(targets) {
        steps.push(Step::new(from, to));
    }
}

/// A whole turn: all that one player does before the other plays. Shown as `c3a3,c1c4`, `b1b4` or `a7a8r`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    first: Step,
    second: Step,
}

impl Move {
    /// `second` is [`Step::NONE`] in a turn of one step.
    #[inline(always)]
    pub(crate) const fn new(first: Step, second: Step) -> Self {
        Self { first, second }
    }

    /// The origin and the target of each piece that the player moves, the neutron's first.
    pub fn paths(self) -> impl Iterator<Item = (Square, Square)> {
        self.steps().map(|step| (step.from(), step.to()))
    }

    /// What a pawn becomes: `n`, `b` or `r`.
    pub fn promotion(self) -> Option<char> {
        self.first.promotion().checked_sub(1).map(|index| Step::PROMOTION_LETTERS[index])
    }

    /// Its two steps. In a turn of one, the second is [`Step::NONE`].
    #[inline(always)]
    pub fn halves(self) -> [Step; 2] {
        [self.first, self.second]
    }

    #[inline(always)]
    pub(crate) fn steps(self) -> impl Iterator<Item = Step> {
        [self.first, self.second].into_iter().filter(|&step| step != Step::NONE)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.second {
            Step::NONE => f.pad(&self.first.to_string()),
            second => f.pad(&format!("{},{second}", self.first)),
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
