//! A Neutral King Chess board from FEN and back.

use super::{Board, FIFTY_MOVES, Man, attacks};
use crate::rules::fen::{self, FenFlaw, Fields, Grid, Reading};
use crate::rules::keys::Switches;
use crate::rules::{Color, Describe, Game, Outcome, Reason, Square, Tactics, squares};

const KING: char = 'k';
/// In the order of [`Man`].
const LETTERS: [char; 4] = ['p', 'n', 'b', 'r'];

impl Board {
    /// Reads the ko, en passant and clock fields, and validates the position.
    pub(in crate::rules) fn read(fen: &mut Reading) -> Result<Self, FenFlaw> {
        let (side, Switches { ko: ko_rule, double_step, .. }) = (fen.side, fen.ruleset.switches());
        let mut board = Self {
            colors: [0; 2],
            kinds: [0; 4],
            checkers: 0,
            key: 0,
            clock: 0,
            king: find_king(&fen.grid)?,
            side,
            ko_rule,
            double_step,
            ko: None,
            passant: None,
        };
        board.place_men(fen)?;
        let fields = &mut fen.fields;
        if board.attackers(board.king, board.all_men()) & board.men(side) != 0 {
            return Err(FenFlaw::KingAttackedByMover(side));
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
            optional_square(fields, "ko square", "- (this variant has no ko rule)", 0)
        }?;
        let their_pawns = if double_step { board.men(!side) & board.all(Man::Pawn) } else { 0 };
        let skipped = board.rank(5) & empty & board.backward(empty) & board.forward(their_pawns);
        board.passant = optional_square(fields, "en passant square", "- or one that a pawn has just skipped", skipped)?;
        board.clock = fields.counter("halfmove clock", 0)?;
        board.settle();
        Ok(board)
    }

    fn place_men(&mut self, fen: &Reading) -> Result<(), FenFlaw> {
        for (color, last_rank) in [(Color::White, 7), (Color::Black, 0)] {
            for (man, letter) in Man::ALL.into_iter().zip(LETTERS) {
                squares(fen.grid.all(fen::cased(letter, color))).for_each(|square| self.toggle(color, man, square));
            }
            let pawns = self.men(color) & self.all(Man::Pawn);
            if let Some(square) = squares(pawns).find(|square| square.rank() == last_rank) {
                return Err(FenFlaw::PawnOnLastRank(square));
            }
            fen.pieces("p", color, "pawns")?;
            fen.pieces("pnbr", color, "men")?;
        }
        Ok(())
    }
}

impl Describe for Board {
    fn outcome(&self) -> Option<Outcome> {
        match !self.can_move() {
            true if self.in_check() => Some(Outcome::win(!self.side, Reason::Checkmate)),
            true => Some(Outcome::draw(Reason::Stalemate)),
            false if self.is_bare() => Some(Outcome::draw(Reason::InsufficientMaterial)),
            false => (self.clock >= FIFTY_MOVES).then_some(Outcome::draw(Reason::FiftyMoves)),
        }
    }

    fn piece_at(&self, square: Square) -> Option<(char, Option<Color>)> {
        match self.man_at(square) {
            Some(man) => Some((LETTERS[man as usize], Some(self.owner_of(square)))),
            None => (square == self.king).then_some((KING, None)),
        }
    }

    fn state_fields(&self) -> String {
        let name = |square: Option<Square>| square.map_or("-".to_owned(), |square| square.to_string());
        format!("{} {} {}", name(self.ko), name(self.passant), self.clock)
    }
}

/// Checks every letter. The king belongs to neither side, so it may be written in either case.
fn find_king(grid: &Grid) -> Result<Square, FenFlaw> {
    for (square, letter) in grid.cells() {
        match letter.to_ascii_lowercase() {
            'q' => return Err(FenFlaw::Queen(square)),
            lower if LETTERS.contains(&lower) || lower == KING || lower == fen::EMPTY => {}
            _ => return Err(FenFlaw::UnknownPiece { letter, square, known: "P, N, B, R and k" }),
        }
    }
    fen::only(grid.all(KING) | grid.all(KING.to_ascii_uppercase()), "king")
}

fn optional_square(
    fields: &mut Fields,
    field: &'static str,
    expected: &'static str,
    allowed: u64,
) -> Result<Option<Square>, FenFlaw> {
    fields.read(field, expected, |text| match text {
        "-" => Some(None),
        _ => Square::parse(text.as_bytes()).filter(|square| square.bit() & allowed != 0).map(Some),
    })
}
