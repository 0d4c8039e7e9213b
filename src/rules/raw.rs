//! A position as bare sets of squares, for the tables to number.

use super::neutron::Kind;
use super::{AnyBoard, Color, Describe, EMPTY, MISSING, Position, Ruleset, Square, board_field, cased};

/// One player's pieces: their squares, by [`Kind`].
pub type Army = [u64; 4];

/// A position of the Neutron or Neutreeko family at the start of a turn. Nothing about it is validated.
#[derive(Clone, Copy)]
pub struct RawPosition {
    /// White's and Black's.
    pub armies: [Army; 2],
    /// The neutron's square, or none.
    pub neutron: u64,
    pub side: Color,
}

/// A board that can be taken apart and put together.
pub trait Raw: Describe {
    fn from_raw(ruleset: Ruleset, raw: &RawPosition) -> Self;

    fn raw(&self, ruleset: Ruleset) -> RawPosition;
}

impl Position {
    /// `None` in Neutral King Chess.
    pub(crate) fn raw(&self) -> Option<RawPosition> {
        Some(match &self.board {
            AnyBoard::Five(board) => board.raw(self.ruleset()),
            AnyBoard::Bobail(board) => board.raw(self.ruleset()),
            AnyBoard::Seven(board) => board.raw(self.ruleset()),
            AnyBoard::FortyFive(board) => board.raw(self.ruleset()),
            AnyBoard::RunTime(board) => board.raw(self.ruleset()),
            AnyBoard::Neutreeko(board) => board.raw(self.ruleset()),
            AnyBoard::NeutralKing(_) => return None,
        })
    }
}

impl RawPosition {
    /// # Panics
    /// If it is no position of this variant.
    pub fn validate(&self, ruleset: Ruleset) -> Position {
        let letter = |square: Square| {
            let piece = |owner: Color| {
                let is_here = |kind: &Kind| self.armies[owner as usize][*kind as usize] & square.bit() != 0;
                Some(cased(Kind::ALL.into_iter().find(is_here)?.letter(), owner))
            };
            let neutron = (self.neutron == square.bit()).then_some('*');
            let vacant = if ruleset.has_square(square) { EMPTY } else { MISSING };
            piece(Color::White).or(piece(Color::Black)).or(neutron).unwrap_or(vacant)
        };
        let (side, phase) = (['w', 'b'][self.side as usize], if self.neutron == 0 { 'p' } else { 'n' });
        let fen = format!("{} {side} {phase}", board_field(ruleset.files(), ruleset.ranks(), letter));
        ruleset.position(&fen).expect("a table numbers only valid positions")
    }
}
