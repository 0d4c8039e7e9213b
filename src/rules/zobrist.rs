//! Random keys, fixed at compile time.

use std::ops::{BitXor, BitXorAssign};

/// The keys of a position and of its mirror image. One key cannot serve both: whatever turned it into the image's
/// would have to leave a symmetric position's unchanged, and only half of its bits could then be free.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KeyPair {
    pub own: u64,
    pub image: u64,
}

/// For Black to move.
pub const BLACK_KEY: KeyPair = KeyPair::both(0xbb67_ae85_84ca_a73b);

impl KeyPair {
    /// For what a mirror does not change.
    pub const fn both(key: u64) -> Self {
        Self { own: key, image: key }
    }
}

impl BitXor for KeyPair {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self { own: self.own ^ other.own, image: self.image ^ other.image }
    }
}

impl BitXorAssign for KeyPair {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

/// `N` rows of one pair a square, for a board of so many files.
pub const fn pairs<const N: usize>(files: u8) -> [[KeyPair; 64]; N] {
    let (keys, mut pairs) = (keys::<N>(files as u64), [[KeyPair::both(0); 64]; N]);
    let mut index = 0;
    while index < N * 64 {
        let (row, rank, file) = (index / 64, index / 8 % 8, index % 8);
        let opposite = (files as usize - 1).wrapping_sub(file) % 8;
        pairs[row][8 * rank + file] =
            KeyPair { own: keys[row][8 * rank + file], image: keys[row][8 * rank + opposite] };
        index += 1;
    }
    pairs
}

/// `N` rows of one key a square, from the SplitMix64 sequence that starts at `seed`.
pub const fn keys<const N: usize>(seed: u64) -> [[u64; 64]; N] {
    let mut table = [[0; 64]; N];
    let mut index = 0;
    while index < N * 64 {
        table[index / 64][index % 64] = mix(seed.wrapping_add((index as u64 + 1).wrapping_mul(GOLDEN)));
        index += 1;
    }
    table
}

/// A hash of some words that is the same in every build, so that files may hold it.
pub const fn digest(mut words: &[u64]) -> u64 {
    let mut hash: u64 = 0;
    while let [word, rest @ ..] = words {
        (hash, words) = (mix(hash.wrapping_add(GOLDEN) ^ *word), rest);
    }
    hash
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

const fn mix(mut key: u64) -> u64 {
    key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    key ^ key >> 31
}
