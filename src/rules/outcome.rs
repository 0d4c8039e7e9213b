//! How games end.

use std::fmt;

use super::Color;

/// The end of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` in a draw.
    pub winner: Option<Color>,
    /// The rule that ended it.
    pub reason: Reason,
}

impl Outcome {
    pub(crate) const fn win(winner: Color, reason: Reason) -> Self {
        Self { winner: Some(winner), reason }
    }

    pub(crate) const fn draw(reason: Reason) -> Self {
        Self { winner: None, reason }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} wins: {}", self.reason),
            None => write!(f, "Draw: {}", self.reason),
        }
    }
}

/// A rule that ends a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The neutron stands on a home rank.
    NeutronHome,
    /// The side to move in a Neutron game or Neutreeko has no complete turn.
    NoLegalTurn,
    /// The side to move is in check and has no move.
    Checkmate,
    /// The side to move is not in check and has no move.
    Stalemate,
    /// The position stands for the third time.
    Repetition,
    /// The move number has passed the limit.
    MoveLimit,
    /// Fifty moves went by without a capture or a pawn move.
    FiftyMoves,
    /// There is no pawn, and at most one man beside the king.
    InsufficientMaterial,
    /// Three pawns of one colour stand side by side, in Neutreeko.
    ThreeInARow,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NeutronHome => "neutron on a home rank",
            Self::NoLegalTurn => "no legal turn",
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "threefold repetition",
            Self::MoveLimit => "move limit",
            Self::FiftyMoves => "fifty moves",
            Self::InsufficientMaterial => "insufficient material",
            Self::ThreeInARow => "three in a row",
        })
    }
}
