//! Positions and turns as numbers, for those who train players of their own.

use super::{Color, Describe, Family, Move, Position, Ruleset, Square, squares, with_board};

/// The numbers of those [`Position::planes`] that are not of a player's pieces.
pub(crate) mod planes {
    pub const NEUTRAL: usize = 8;
    pub const HOLES: usize = 9;
    pub const WHITE_TO_MOVE: usize = 10;
    pub const NEUTRON_DUE: usize = 11;
    pub const KO: usize = 12;
    pub const EN_PASSANT: usize = 13;
}

/// The ways for a turn to begin: without the neutron, or with its step in one of eight directions. In Neutral King
/// Chess they are the four ways to promote or not.
fn kinds(family: Family) -> usize {
    match family {
        Family::Neutron => 9,
        Family::Neutreeko => 1,
        Family::NeutralKing => 4,
    }
}

impl Ruleset {
    /// One more than the greatest [`Position::move_index`].
    pub fn move_index_count(self) -> usize {
        kinds(self.family()) * self.squares().pow(2)
    }

    /// The number of [`Position::planes`].
    pub fn plane_count(self) -> usize {
        14
    }

    /// The length of [`Position::planes`].
    pub fn plane_cells(self) -> usize {
        self.plane_count() * self.squares()
    }

    fn squares(self) -> usize {
        usize::from(self.files() * self.ranks())
    }

    fn number(self, square: Square) -> usize {
        usize::from(square.rank() * self.files() + square.file())
    }
}

impl Position {
    /// A 0 or a 1 for each plane, rank and file, in that order, from a1.
    ///
    /// | Plane | Marks |
    /// |---|---|
    /// | 0 to 3 | White's `P`, `N`, `H` and `C`; in Neutral King Chess `P`, `N`, `B` and `R` |
    /// | 4 to 7 | Black's |
    /// | 8 | The neutron or the king |
    /// | 9 | Holes |
    /// | 10 | Every square, if White is to move |
    /// | 11 | Every square, if the turn starts with the neutron |
    /// | 12, 13 | The ko square and the en passant square |
    pub fn planes(&self) -> Vec<u8> {
        let mut planes = vec![0; self.ruleset().plane_cells()];
        self.write_planes(&mut planes);
        planes
    }

    /// The same, marked in an array of zeros.
    pub fn write_planes(&self, planes: &mut [u8]) {
        let (ruleset, area) = (self.ruleset(), self.ruleset().squares());
        planes[planes::WHITE_TO_MOVE * area..][..area].fill((self.side_to_move() == Color::White).into());
        planes[planes::NEUTRON_DUE * area..][..area].fill(self.neutron_due().into());
        let mut mark = |plane: usize, square| planes[plane * area + ruleset.number(square)] = 1;
        squares(ruleset.terrain().holes).for_each(|square| mark(planes::HOLES, square));
        with_board!(&self.board, board => {
            for square in squares(ruleset.terrain().squares) {
                let Some((letter, owner)) = board.piece_at(square) else { continue };
                let kind = match letter {
                    'p' => 0,
                    'n' => 1,
                    'h' | 'b' => 2,
                    _ => 3,
                };
                mark(owner.map_or(planes::NEUTRAL, |owner| kind + 4 * ruleset.recolor(owner) as usize), square);
            }
            if ruleset.family() == Family::NeutralKing {
                for (plane, field) in [planes::KO, planes::EN_PASSANT].into_iter().zip(board.state_fields().split(' ')) {
                    Square::parse(field.as_bytes()).into_iter().for_each(|square| mark(plane, square));
                }
            }
        });
    }

    /// A legal turn as `(kind * squares + from) * squares + to`, with the squares numbered by rank and file from a1.
    ///
    /// `from` and `to` are those of the piece move, and both 0 if there is none. `kind` is 0 without a neutron move,
    /// and else 1 to 8 for its direction: south-west, south, south-east, west, east, north-west, north, north-east. In
    /// Neutral King Chess it is 1 to 3 for a promotion to knight, bishop or rook.
    pub fn move_index(&self, turn: Move) -> usize {
        let (ruleset, [first, second]) = (self.ruleset(), turn.halves());
        let (kind, step) = if self.neutron_due() {
            let way = |of: fn(Square) -> u8| (of(first.to()).cmp(&of(first.from())) as isize + 1) as usize;
            let place = 3 * way(Square::rank) + way(Square::file);
            (place + usize::from(place < 4), second)
        } else {
            (first.promotion(), first)
        };
        (kind * ruleset.squares() + ruleset.number(step.from())) * ruleset.squares() + ruleset.number(step.to())
    }

    /// The legal turn with this [`Position::move_index`].
    pub fn move_at_index(&self, index: usize) -> Option<Move> {
        self.legal_moves().into_iter().find(|&turn| self.move_index(turn) == index)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::Variant;

    #[test]
    fn every_turn_has_an_index_of_its_own_and_the_neutron_its_targets() {
        for ruleset in Ruleset::built_in() {
            let mut position = ruleset.start();
            for choice in 0..60 {
                let turns = position.legal_moves();
                let indices: HashSet<usize> = turns.iter().map(|&turn| position.move_index(turn)).collect();
                assert_eq!(indices.len(), turns.len(), "{position:?}");
                assert!(indices.iter().all(|&index| index < ruleset.move_index_count()));
                let by_target = position.neutron_targets().into_iter().flat_map(|to| position.legal_moves_after(to));
                assert_eq!(by_target.collect::<Vec<_>>(), if position.neutron_due() { &turns[..] } else { &[] });

                let Some(&turn) = turns.get(choice * 37 % turns.len().max(1)) else { break };
                assert_eq!(position.move_at_index(position.move_index(turn)), Some(turn));
                position = position.play(turn);
            }
        }
    }

    #[test]
    fn the_numbers_are_the_documented_ones() {
        let position = Position::from_fen(Variant::Neutron, "ppppp/1P3/2*2/5/P1PPP b n 1").unwrap();
        assert_eq!(position.move_index(position.parse_move("c3d2,b5a4").unwrap()), (3 * 25 + 21) * 25 + 15);
        let marked = |position: &Position, squares: usize| -> Vec<Vec<usize>> {
            position.planes().chunks(squares).map(|plane| (0..squares).filter(|&at| plane[at] == 1).collect()).collect()
        };
        let planes = marked(&position, 25);
        assert_eq!([&planes[0][..], &planes[4], &planes[8]], [&[0, 2, 3, 4, 16][..], &[20, 21, 22, 23, 24], &[12]]);
        assert_eq!([9, 10, 11].map(|plane| planes[plane].len()), [0, 0, 25]);

        let chess = Position::from_fen(Variant::NeutralKing, "r7/8/8/3pP3/8/7k/8/8 w - d6 0 2").unwrap();
        let planes = marked(&chess, 64);
        assert_eq!([7, 8, 12, 13].map(|plane| planes[plane].first().copied()), [Some(56), Some(23), None, Some(43)]);
    }
}
