//! One bit for each of 256 positions, so that a single operation serves them all.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use bytemuck::{Pod, Zeroable};

pub const WORDS: usize = 4;

/// A set of numbers below 256. Its word-by-word loops compile to vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Mask(pub [u64; WORDS]);

impl Mask {
    pub const EMPTY: Self = Self([0; WORDS]);

    /// Every bit or none.
    #[inline(always)]
    pub fn splat(on: bool) -> Self {
        Self([u64::from(on).wrapping_neg(); WORDS])
    }

    #[inline(always)]
    pub fn contains(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    /// How many of its numbers are below this one.
    #[inline(always)]
    pub fn count_below(&self, number: usize) -> usize {
        let whole: u32 = self.0[..number / 64].iter().map(|word| word.count_ones()).sum();
        (whole + (self.0[number / 64] & ((1 << (number % 64)) - 1)).count_ones()) as usize
    }

    #[inline(always)]
    pub fn toggle(&mut self, number: usize) {
        self.0[number / 64] ^= 1 << (number % 64);
    }

    #[inline(always)]
    pub fn insert_if(&mut self, number: usize, on: bool) {
        self.0[number / 64] |= u64::from(on) << (number % 64);
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.merged() != 0
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline(always)]
    pub fn insert(&mut self, number: usize) {
        self.insert_if(number, true);
    }

    #[inline(always)]
    pub fn for_each(self, mut f: impl FnMut(usize)) {
        for (i, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                f(64 * i + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    #[inline(always)]
    pub fn zip(self, other: Self, f: impl Fn(u64, u64) -> u64) -> Self {
        let (a, b) = (self.0, other.0);
        Self([f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2]), f(a[3], b[3])])
    }

    #[inline(always)]
    pub fn shift_up(self, by: Self) -> Self {
        self.zip(by, |word, by| word << (by % 64))
    }

    #[inline(always)]
    pub fn shift_down(self, by: Self) -> Self {
        self.zip(by, |word, by| word >> (by % 64))
    }

    #[inline(always)]
    pub fn merged(self) -> u64 {
        self.0[0] | self.0[1] | self.0[2] | self.0[3]
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Mask {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.zip(self, |a, _| !a)
    }
}

impl BitAndAssign for Mask {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl BitOrAssign for Mask {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
