//! A Neutral King Chess board from FEN and back.

use super::{Board, Man, attacks};
use crate::game::fen::{self, Fields, Flaw, Grid};
use crate::game::{Color, Square, squares};

const KING: char = 'k';
/// In the order of [`Man`].
const LETTERS: [char; 4] = ['p', 'n', 'b', 'r'];

impl Board {
    /// Reads the ko, en passant and clock fields, and validates the position.
    pub(in crate::game) fn read(grid: &Grid, side: Color, ko_rule: bool, fields: &mut Fields) -> Result<Self, Flaw> {
        let mut board = Self {
            colors: [0; 2],
            kinds: [0; 4],
            checkers: 0,
            key: 0,
            clock: 0,
            king: find_king(grid)?,
            side,
            ko_rule,
            ko: None,
            passant: None,
        };
        board.place_men(grid)?;
        if board.attackers(board.king, board.all_men()) & board.men(side) != 0 {
            return Err(Flaw::KingAttackedByMover(side));
        }

        let empty = !(board.all_men() | board.king.bit());
        board.ko = if ko_rule {
            optional_square(
                fields,
                "ko square",
                "- or an empty square beside the king",
                attacks::king(board.king) & empty,
            )
        } else {
            optional_square(fields, "ko square", "- (only neutralking-ko has the ko rule)", 0)
        }?;
        let their_pawns = board.men(!side) & board.all(Man::Pawn);
        let skipped = board.rank(5) & empty & board.backward(empty) & board.forward(their_pawns);
        board.passant = optional_square(fields, "en passant square", "- or one that a pawn has just skipped", skipped)?;
        board.clock = fields.counter("halfmove clock", 0)?;
        board.settle();
        Ok(board)
    }

    fn place_men(&mut self, grid: &Grid) -> Result<(), Flaw> {
        for (color, last_rank) in [(Color::White, 7), (Color::Black, 0)] {
            for (man, letter) in Man::ALL.into_iter().zip(LETTERS) {
                squares(grid.all(fen::cased(letter, color))).for_each(|square| self.toggle(color, man, square));
            }
            let pawns = self.men(color) & self.all(Man::Pawn);
            if let Some(square) = squares(pawns).find(|square| square.rank() == last_rank) {
                return Err(Flaw::PawnOnLastRank(square));
            }
            fen::at_most(6, pawns, color, "pawns")?;
            fen::at_most(12, self.men(color), color, "men")?;
        }
        Ok(())
    }

    /// The lower-case letter on a square, and the owner of the man.
    pub(in crate::game) fn letter_at(&self, square: Square) -> (char, Option<Color>) {
        match self.man_at(square) {
            Some(man) => (LETTERS[man as usize], Some(self.owner_of(square))),
            None => (if square == self.king { KING } else { fen::EMPTY }, None),
        }
    }

    /// The fields between the side and the move number.
    pub(in crate::game) fn state_fields(&self) -> String {
        let name = |square: Option<Square>| square.map_or("-".to_owned(), |square| square.to_string());
        format!("{} {} {}", name(self.ko), name(self.passant), self.clock)
    }
}

/// Checks every letter. The king belongs to neither side, so it may be written in either case.
fn find_king(grid: &Grid) -> Result<Square, Flaw> {
    for (square, letter) in grid.cells() {
        match letter.to_ascii_lowercase() {
            'q' => return Err(Flaw::Queen(square)),
            lower if LETTERS.contains(&lower) || lower == KING || lower == fen::EMPTY => {}
            _ => return Err(Flaw::UnknownPiece { letter, square, known: "P, N, B, R and k" }),
        }
    }
    fen::only(grid.all(KING) | grid.all(KING.to_ascii_uppercase()), "king")
}

fn optional_square(
    fields: &mut Fields,
    field: &'static str,
    expected: &'static str,
    allowed: u64,
) -> Result<Option<Square>, Flaw> {
    fields.read(field, expected, |text| match text {
        "-" => Some(None),
        _ => Square::parse(text.as_bytes()).filter(|square| square.bit() & allowed != 0).map(Some),
    })
}
