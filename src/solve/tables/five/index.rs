//! Numbers the positions: a set of pawn squares, a neutron square and a colouring of the pawns.

use std::iter::successors;

use super::board::{Each, MIDDLE, SQUARES, Squares, flip, is_canonical, mirror, place};
use crate::rules::{self, Color, Position, Square};

/// Pawns a side in the 5×5 games.
pub const FULL_PAWNS: u8 = 5;
/// The ways to share ten pawns between two sides.
pub const MAX_COLOURINGS: usize = 252;
/// A set's number is the sum of two look-ups, one for this many low bits and one for the rest.
const LOW_BITS: usize = 13;

/// The numbering for one count of pawns. Sets and colourings are numbered in rising order of their bits.
pub struct Index {
    /// Pawns a side.
    pub pawns: u8,
    /// Bit `i` of a colouring is set when the mover owns the `i`th pawn from a1.
    pub colourings: Vec<u32>,
    /// How many sets of squares the pawns can stand on.
    pub set_count: usize,
    /// For each pattern, the lower ones with as many bits.
    low: Vec<u32>,
    /// For each high part, the sets with a lower one.
    high: Vec<u32>,
}

impl Index {
    pub fn new(pawns: u8) -> Self {
        let men = 2 * u32::from(pawns);
        let mut by_size = [0; LOW_BITS + 1];
        let low = (0..1u32 << LOW_BITS).map(|low| take(&mut by_size[low.count_ones() as usize], 1)).collect();
        let completions = |high: u32| men.checked_sub(high.count_ones()).map_or(0, |rest| by_size[rest as usize]);
        let mut sets = 0;
        let high = (0..1 << (SQUARES - LOW_BITS)).map(|high| take(&mut sets, completions(high))).collect();
        Self { pawns, colourings: subsets(pawns.into(), men).collect(), set_count: sets as usize, low, high }
    }

    /// The positions with the neutron due and off the home ranks, for one side to move.
    pub fn position_count(&self) -> u64 {
        // With the neutron on one of 15 squares, the pawns' sets are those that leave that square free.
        let sets = self.set_count as u64 * (25 - 2 * u64::from(self.pawns)) / 25;
        u64::from(MIDDLE.count_ones()) * sets * self.colourings.len() as u64
    }

    /// Every set of pawn squares, in order.
    pub fn sets(&self) -> impl Iterator<Item = Squares> + use<> {
        subsets(2 * u32::from(self.pawns), SQUARES as u32)
    }

    #[inline(always)]
    pub fn set_number(&self, pawns: Squares) -> usize {
        (self.high[pawns as usize >> LOW_BITS] + self.low[pawns as usize % (1 << LOW_BITS)]) as usize
    }

    #[inline(always)]
    pub fn colouring_number(&self, colouring: u32) -> usize {
        self.low[colouring as usize] as usize
    }
}

/// Returns the counter, then advances it.
pub fn take(counter: &mut u32, count: u32) -> u32 {
    *counter += count;
    *counter - count
}

/// The numbers below `2^of` with `size` bits set, rising.
pub fn subsets(size: u32, of: u32) -> impl Iterator<Item = u32> + Clone {
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
    };
    successors(Some((1 << size) - 1), next).take_while(move |set| set >> of == 0)
}

/// A board seen by the side to move, whose goal is the first rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Placement {
    pub mover: Squares,
    pub waiter: Squares,
    pub neutron: Squares,
}

impl Placement {
    pub fn new(pawns: Squares, neutron: usize, colouring: u32) -> Self {
        let mover = Each(pawns).enumerate().map(|(i, square)| (colouring >> i & 1) << square).sum();
        Self { mover, waiter: pawns ^ mover, neutron: 1 << neutron }
    }

    /// The board of a position in one of the 5×5 variants.
    pub fn of(position: &Position) -> Self {
        let mut setup = Self::default();
        let white = position.side_to_move() == Color::White;
        for square in 0..SQUARES as u8 {
            match position.piece_at(Square::new(square % 5, square / 5)) {
                None => {}
                Some('*') => setup.neutron = 1 << square,
                Some(pawn) if pawn.is_ascii_uppercase() == white => setup.mover |= 1 << square,
                Some(_) => setup.waiter |= 1 << square,
            }
        }
        if white == position.ruleset().has_far_goal() { setup.map(flip) } else { setup }
    }

    /// The position with White to move the neutron, as FEN.
    pub fn fen(self) -> String {
        let pieces = [(self.mover, 'P'), (self.waiter, 'p'), (self.neutron, '*')];
        let letter = |square: Square| {
            let held = pieces.iter().find(|(set, _)| set >> (5 * square.rank() + square.file()) & 1 == 1);
            held.map_or(rules::EMPTY, |&(_, letter)| letter)
        };
        format!("{} w n 1", rules::board_field(5, 5, letter))
    }

    pub fn pawns(self) -> Squares {
        self.mover | self.waiter
    }

    #[inline(always)]
    pub fn colouring(self) -> u32 {
        Each(self.mover).map(|square| 1 << place(self.pawns(), square)).sum()
    }

    /// This board or its mirror image, whichever the table holds.
    #[inline(always)]
    pub fn canonical(self) -> Self {
        if is_canonical(self.pawns()) { self } else { self.map(mirror) }
    }

    #[inline(always)]
    pub fn map(self, f: impl Fn(Squares) -> Squares) -> Self {
        Self { mover: f(self.mover), waiter: f(self.waiter), neutron: f(self.neutron) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_and_colourings_are_numbered_without_gaps() {
        for (pawns, sets, colourings) in [(1, 300, 2), (3, 177_100, 20), (FULL_PAWNS, 3_268_760, MAX_COLOURINGS)] {
            let index = Index::new(pawns);
            assert_eq!(index.set_count, sets);
            assert!(index.sets().map(|set| index.set_number(set)).eq(0..sets));
            assert!(index.colourings.iter().map(|&colouring| index.colouring_number(colouring)).eq(0..colourings));
        }
    }
}
