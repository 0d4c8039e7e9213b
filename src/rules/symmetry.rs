//! Mirror images of positions and turns, and their images with the colours exchanged.

use super::fen::{MISSING, board_field};
use super::{Color, Family, Move, Position, Ruleset, Square, Step};

/// A way to turn the board that leaves every result as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// Left and right change places.
    Mirror,
    /// The ranks are reversed, and the players exchange their pieces and the right to move.
    ColorFlip,
}

impl Symmetry {
    /// The image of a square on a variant's board.
    pub fn square(self, ruleset: Ruleset, square: Square) -> Square {
        let reversed = |size: u8, at: u8| (size - 1).wrapping_sub(at) & 7;
        match self {
            Self::Mirror => Square::new(reversed(ruleset.files(), square.file()), square.rank()),
            Self::ColorFlip => Square::new(square.file(), reversed(ruleset.ranks(), square.rank())),
        }
    }

    /// The turn that does in a position's image what `turn` does in the position.
    pub fn turn(self, ruleset: Ruleset, turn: Move) -> Move {
        let [first, second] = turn.halves().map(|step| match step {
            Step::NONE => step,
            _ => Step::new(self.square(ruleset, step.from()), self.square(ruleset, step.to()))
                .promoting(step.promotion()),
        });
        Move::new(first, second)
    }

    /// The image of a position. `None` if the variant has no such position, because its holes or its armies are not
    /// symmetric.
    pub fn position(self, position: &Position) -> Option<Position> {
        let (ruleset, flips) = (position.ruleset(), self == Self::ColorFlip);
        let placement = board_field(ruleset.files(), ruleset.ranks(), |square| {
            match position.letter_at(self.square(ruleset, square)) {
                letter if !flips || letter == MISSING => letter,
                letter if letter.is_ascii_uppercase() => letter.to_ascii_lowercase(),
                letter => letter.to_ascii_uppercase(),
            }
        });
        let side = if (position.side_to_move() == Color::White) != flips { "w" } else { "b" };
        let fen = position.to_string();
        let state = fen.split(' ').skip(2).map(|field| match Square::parse(field.as_bytes()) {
            Some(square) if ruleset.family() == Family::NeutralKing => self.square(ruleset, square).to_string(),
            _ => field.to_owned(),
        });
        ruleset.position(&format!("{placement} {side} {}", state.collect::<Vec<_>>().join(" "))).ok()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::variants::parse_definition;

    #[test]
    fn an_image_has_the_images_of_the_turns_and_of_the_result() {
        for (ruleset, symmetry) in Ruleset::built_in().flat_map(|r| [(r, Symmetry::Mirror), (r, Symmetry::ColorFlip)]) {
            let mut position = ruleset.start();
            for choice in 0..40 {
                let (image, turns) = (symmetry.position(&position).unwrap(), position.legal_moves());
                assert_eq!(symmetry.position(&image), Some(position));
                let expected: HashSet<Move> = turns.iter().map(|&turn| symmetry.turn(ruleset, turn)).collect();
                assert_eq!(HashSet::from_iter(image.legal_moves()), expected, "{position:?}");
                let mover_won =
                    |at: &Position| at.outcome().map(|end| end.winner.map(|side| side == at.side_to_move()));
                assert_eq!(mover_won(&image), mover_won(&position));
                let Some(&turn) = turns.get(choice * 37 % turns.len().max(1)) else { break };
                position = position.play(turn);
            }
        }
    }

    #[test]
    fn a_lopsided_board_has_no_images() {
        let start = parse_definition("lopsided", "{ start = 'pppp/x3/1*2/4/PPPP w p' }").unwrap().start();
        assert_eq!([Symmetry::Mirror, Symmetry::ColorFlip].map(|symmetry| symmetry.position(&start)), [None; 2]);
    }
}
