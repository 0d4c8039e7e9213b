//! Numbers the ways to place one player's pieces.

use super::ones;
use crate::rules::{Army, MAX_PIECES};

/// Pascal's triangle.
static CHOOSE: [[u64; MAX_PIECES as usize + 1]; 65] = {
    let mut table = [[0; MAX_PIECES as usize + 1]; 65];
    let mut index = 0;
    while index < table.len() * table[0].len() {
        let (of, count) = (index / table[0].len(), index % table[0].len());
        table[of][count] = match (of, count) {
            (_, 0) => 1,
            (0, _) => 0,
            _ => table[of - 1][count - 1] + table[of - 1][count],
        };
        index += 1;
    }
    table
};

#[inline(always)]
fn choose(of: u32, count: u32) -> u64 {
    CHOOSE[of as usize][count as usize]
}

/// The ways to put so many pieces of each kind on `free` squares.
pub fn arrangements(mut free: u32, counts: &[u32]) -> f64 {
    let ways = |&count: &u32| {
        let ways = choose(free, count);
        free = free.saturating_sub(count);
        ways as f64
    };
    counts.iter().map(ways).product()
}

/// Each kind of piece is a digit of an army's number: the rank of its set among the squares that the kinds before it
/// leave free. Sets are ranked in rising order of their bits.
#[derive(Clone, Copy)]
pub struct SetRanking {
    pub squares: u64,
    pub counts: [u32; 4],
}

impl SetRanking {
    /// How many armies there are.
    pub fn len(&self) -> usize {
        arrangements(self.squares.count_ones(), &self.counts) as usize
    }

    #[inline(always)]
    pub fn number(&self, army: &Army) -> usize {
        let (mut free, mut number) = (self.squares, 0);
        for (&set, &count) in army.iter().zip(&self.counts).filter(|(set, _)| **set != 0) {
            number *= choose(free.count_ones(), count);
            for (square, nth) in ones(set).zip(1..) {
                number += choose((free & ((1 << square) - 1)).count_ones(), nth);
            }
            free &= !set;
        }
        number as usize
    }

    pub fn army(&self, number: usize) -> Army {
        let (mut free, mut rest, mut weight) = (self.squares, number as u64, self.len() as u64);
        self.counts.map(|count| {
            weight /= choose(free.count_ones(), count);
            let (mut rank, mut set, mut below) = (rest / weight, 0_u64, free);
            rest %= weight;
            while set.count_ones() < count {
                let highest = 1 << below.ilog2();
                below ^= highest;
                if let Some(less) = rank.checked_sub(choose(below.count_ones(), count - set.count_ones())) {
                    (rank, set) = (less, set | highest);
                }
            }
            free &= !set;
            set
        })
    }
}
