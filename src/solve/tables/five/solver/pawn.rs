//! What a pawn's move does to a mask, which has one bit for each colouring of a set of pawns.

use crate::solve::tables::five::index::Index;
use crate::solve::tables::mask::{Mask, WORDS};

impl Mask {
    /// The colourings that pass `test`.
    pub fn of(index: &Index, test: impl Fn(u32) -> bool) -> Self {
        let mut mask = Self::EMPTY;
        index.colourings.iter().enumerate().filter(|(_, c)| test(**c)).for_each(|(number, _)| mask.insert(number));
        mask
    }
}

/// A set of colourings of the nine pawns that stay while one moves: 126 bits, in a low and a high word.
/// Each word is held as pieces to be merged, which can wait until the pawn is put down.
#[derive(Clone, Copy)]
pub struct Lifted {
    low: Mask,
    high: Mask,
}

impl Lifted {
    pub const EMPTY: Self = Self { low: Mask::EMPTY, high: Mask::EMPTY };
}

/// What moving the `i`th pawn from a1 does to the numbers of the colourings.
///
/// The colourings in which the mover owns this pawn keep their order when it is lifted off the board. So lifting
/// packs their bits together, and putting it down elsewhere spreads them out. That is PEXT and PDEP, but done with
/// shifts, which work on four words at once and are fast on every processor.
pub struct Pawn {
    /// The colourings in which the mover owns this pawn.
    pub owned: Mask,
    /// Packing shifts the bits of `shifted[s]` down by `2^s`, within each word.
    shifted: [Mask; 6],
    /// Each packed word then rotates into place by these two shifts. A `rotate_left` would not be vectorised.
    up: Mask,
    down: Mask,
    /// The bits of each that then belong to the low word.
    low: Mask,
}

impl Pawn {
    pub fn new(index: &Index, i: usize) -> Self {
        let owned = Mask::of(index, |colouring| colouring >> i & 1 == 1);
        let mut pawn = Self { owned, shifted: [Mask::EMPTY; 6], up: Mask::EMPTY, down: Mask::EMPTY, low: Mask::EMPTY };
        let mut offset = 0;
        for (w, word) in owned.0.into_iter().enumerate() {
            for (packed, mut bit) in (0..64).filter(|bit| word >> bit & 1 == 1).enumerate() {
                for (stage, shifted) in pawn.shifted.iter_mut().enumerate() {
                    if (bit - packed) >> stage & 1 == 1 {
                        shifted.0[w] |= 1 << bit;
                        bit -= 1 << stage;
                    }
                }
            }
            pawn.up.0[w] = u64::from(offset % 64);
            pawn.down.0[w] = u64::from(64 - offset % 64);
            pawn.low.0[w] = u64::MAX.unbounded_shl(offset);
            offset += word.count_ones();
        }
        pawn
    }

    /// Adds to `others` the colourings of the other pawns that are in `mask` when this one is the mover's.
    #[inline(always)]
    pub fn lift(&self, mask: Mask, others: &mut Lifted) {
        let mut mask = mask & self.owned;
        for (stage, &shifted) in self.shifted.iter().enumerate() {
            mask = mask.zip(shifted, |word, shifted| word & !shifted | (word & shifted) >> (1 << stage));
        }
        let mask = mask.shift_up(self.up) | mask.shift_down(self.down);
        others.low |= mask & self.low;
        others.high |= mask & !self.low;
    }

    /// The inverse of [`Self::lift`].
    #[inline(always)]
    pub fn put(&self, others: Lifted) -> Mask {
        let mask = Mask([others.low.merged(); WORDS]) & self.low | Mask([others.high.merged(); WORDS]) & !self.low;
        let mut mask = mask.shift_down(self.up) | mask.shift_up(self.down);
        for (stage, &shifted) in self.shifted.iter().enumerate().rev() {
            mask = mask.zip(shifted, |word, shifted| word & !shifted | word << (1 << stage) & shifted);
        }
        mask & self.owned
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::tables::five::index::FULL_PAWNS;

    /// The reduced games fill one word of a mask at most, so this covers the full width.
    #[test]
    fn lifting_and_putting_a_pawn_moves_its_bit_in_every_colouring() {
        let index = Index::new(FULL_PAWNS);
        let pawns: Vec<_> = (0..10).map(|i| Pawn::new(&index, i)).collect();
        for (from, to) in (0..100).map(|n| (n / 10, n % 10)) {
            for &colouring in &index.colourings {
                let mut owners: Vec<_> = (0..10).map(|i| colouring >> i & 1).collect();
                let owner = owners.remove(from);
                owners.insert(to, owner);
                let moved = owners.iter().rev().fold(0, |bits, owner| bits << 1 | owner);
                let mut others = Lifted::EMPTY;
                pawns[from].lift(Mask::of(&index, |c| c == colouring), &mut others);
                assert_eq!(pawns[to].put(others), Mask::of(&index, |c| owner == 1 && c == moved));
            }
        }
    }
}
