//! Packs the values of one row with range asymmetric numeral systems (rANS).
//!
//! Exchanging the colours of two neighbouring pawns seldom changes a value much. So each value is coded with the odds
//! that go with two earlier ones of that kind. Every row stands alone, and a probe decodes only one.

use super::index::{Index, MAX_COLOURINGS};
use crate::solve::tables::value::{Code, MAX_CODES};

/// Frequencies add up to `2^PRECISION`.
const PRECISION: u32 = 15;
const TOTAL: u16 = 1 << PRECISION;
/// The coder's state stays at or above this, and moves 16 bits at a time.
const FLOOR: u32 = 1 << 16;
/// Codes below this are a class each. The rest are a class of losses and one of wins.
const EXACT: Code = 21;
const CLASSES: usize = EXACT as usize + 2;
const CONTEXTS: usize = CLASSES * CLASSES;
/// Symbols 0 and 1 repeat the first or second neighbour; the codes follow.
const REPEATS: usize = 2;
/// The longest packed row, in 16-bit words. It fits the byte that the file has for it.
pub const MAX_WORDS: usize = 2 + (MAX_COLOURINGS * (PRECISION as usize + 1)).div_ceil(16);

/// A row's codes by colouring number. The entry that no colouring has stays 0, and stands for a missing neighbour.
pub type RowCodes = [Code; 256];

/// For each colouring, the two that differ from it by the lowest and the highest exchange of adjacent pawns that lowers
/// its number.
#[derive(Clone)]
pub struct Neighbours(Vec<[u8; 2]>);

impl Neighbours {
    pub fn new(index: &Index) -> Self {
        let of = |&colouring: &u32| {
            let exchanges = colouring >> 1 & !colouring;
            let exchanged = |at: u32| index.colouring_number(colouring ^ 0b11 << at) as u8;
            exchanges
                .checked_ilog2()
                .map_or([u8::MAX; 2], |highest| [exchanges.trailing_zeros(), highest].map(exchanged))
        };
        Self(index.colourings.iter().map(of).collect())
    }
}

#[inline(always)]
fn context([first, second]: [Code; 2]) -> usize {
    let class = |code: Code| usize::from(code.min(EXACT + (code + 1) % 2));
    class(first) * CLASSES + class(second)
}

/// The context of a colouring's code, and the symbol that stands for it there.
#[inline(always)]
fn symbol(row: &RowCodes, code: Code, neighbours: [u8; 2]) -> (usize, usize) {
    let near = [row[usize::from(neighbours[0])], row[usize::from(neighbours[1])]];
    let unlike_first = if code == near[1] { 1 } else { REPEATS + usize::from(code) };
    (context(near), usize::from(code != near[0]) * unlike_first)
}

/// Counts the symbols of sample rows, to make a [`Model`].
pub struct Trainer {
    neighbours: Neighbours,
    symbols: usize,
    seen: Vec<u64>,
}

impl Trainer {
    /// For rows whose codes are below `codes`.
    pub fn new(index: &Index, codes: usize) -> Self {
        assert!(codes <= MAX_CODES);
        let symbols = REPEATS + codes;
        Self { neighbours: Neighbours::new(index), symbols, seen: vec![0; CONTEXTS * symbols] }
    }

    pub fn add(&mut self, row: &RowCodes) {
        for (&code, &neighbours) in row.iter().zip(&self.neighbours.0) {
            let (context, symbol) = symbol(row, code, neighbours);
            self.seen[context * self.symbols + symbol] += 1;
        }
    }

    /// Every symbol gets a frequency of at least 1, so that rows outside the sample can be coded too.
    pub fn finish(self) -> Model {
        let spare = u64::from(TOTAL) - self.symbols as u64;
        let mut bounds = Vec::new();
        for seen in self.seen.chunks(self.symbols) {
            let total = seen.iter().sum::<u64>().max(1);
            let mut below = 0;
            for (symbol, count) in seen.iter().enumerate() {
                bounds.push((below * spare / total) as u16 + symbol as u16);
                below += count;
            }
            bounds.push(TOTAL);
        }
        Model { neighbours: self.neighbours, stride: self.symbols + 1, bounds }
    }
}

/// The odds of each symbol in each context.
pub struct Model {
    neighbours: Neighbours,
    stride: usize,
    /// For each context, the summed frequencies below each symbol, and then the total.
    bounds: Vec<u16>,
}

impl Model {
    /// How many bounds the model for this many codes has.
    pub fn len(codes: usize) -> usize {
        CONTEXTS * (REPEATS + codes + 1)
    }

    /// Returns `None` unless each context's bounds rise from 0 to the total.
    pub fn from_bounds(index: &Index, bounds: Vec<u16>) -> Option<Self> {
        let stride = bounds.len() / CONTEXTS;
        let sound = |bounds: &[u16]| bounds[0] == 0 && bounds[stride - 1] == TOTAL && bounds.is_sorted_by(|a, b| a < b);
        bounds.chunks(stride).all(sound).then(|| Self { neighbours: Neighbours::new(index), stride, bounds })
    }

    pub fn bounds(&self) -> &[u16] {
        &self.bounds
    }

    /// Appends the packed row to `out`, and returns its length in words.
    #[inline(always)]
    pub fn pack(&self, row: &RowCodes, out: &mut Vec<u8>) -> u8 {
        // The decoder is the encoder run backwards, so the last code goes in first and the words come out last first.
        let mut words = [0; MAX_WORDS + 1];
        let mut len = 0;
        let mut state = FLOOR;
        for (&code, &neighbours) in row.iter().zip(&self.neighbours.0).rev() {
            let (context, symbol) = symbol(row, code, neighbours);
            let bounds = &self.bounds[context * self.stride + symbol..][..2];
            let (below, frequency) = (u32::from(bounds[0]), u32::from(bounds[1] - bounds[0]));
            let full = state >> (32 - PRECISION) >= frequency;
            words[len] = state as u16;
            len += usize::from(full);
            state >>= 16 * u32::from(full);
            state = ((state / frequency) << PRECISION) + state % frequency + below;
        }
        out.extend(state.to_le_bytes());
        out.extend(words[..len].iter().rev().flat_map(|word| word.to_le_bytes()));
        len as u8 + 2
    }

    /// Unpacks the first `count` codes of a row.
    pub fn unpack(&self, packed: &[u8], count: usize) -> RowCodes {
        let mut words = packed.as_chunks().0.iter().map(|&word| u32::from(u16::from_le_bytes(word)));
        let mut next = || words.next().unwrap_or(0);
        let mut state = next() | next() << 16;
        let mut row = [0; 256];
        for (i, neighbours) in self.neighbours.0.iter().enumerate().take(count) {
            let near = neighbours.map(|neighbour| row[usize::from(neighbour)]);
            let bounds = &self.bounds[context(near) * self.stride..][..self.stride];
            let slot = state as u16 % TOTAL;
            let symbol = if slot < bounds[REPEATS] {
                usize::from(slot >= bounds[1])
            } else {
                bounds.partition_point(|&bound| bound <= slot) - 1
            };
            row[i] = near.get(symbol).copied().unwrap_or_else(|| (symbol - REPEATS) as Code);
            state = u32::from(bounds[symbol + 1] - bounds[symbol]) * (state >> PRECISION)
                + u32::from(slot - bounds[symbol]);
            if state < FLOOR {
                state = state << 16 | next();
            }
        }
        row
    }
}

#[cfg(test)]
mod tests {
    use std::array;

    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::solve::tables::five::index::FULL_PAWNS;

    #[test]
    fn rows_come_back_whether_or_not_the_model_expects_them() {
        let mut rng = SmallRng::seed_from_u64(1);
        let mut random_row =
            |codes: usize| array::from_fn(|i| if i < MAX_COLOURINGS { rng.random_range(0..codes as Code) } else { 0 });
        for trained_on in [1, 5, MAX_CODES] {
            let mut trainer = Trainer::new(&Index::new(FULL_PAWNS), MAX_CODES);
            (0..200).for_each(|_| trainer.add(&random_row(trained_on)));
            let model = trainer.finish();
            for codes in [1, 2, 5, 40, MAX_CODES].repeat(20) {
                let (row, mut packed) = (random_row(codes), Vec::new());
                assert_eq!(2 * usize::from(model.pack(&row, &mut packed)), packed.len());
                assert_eq!(model.unpack(&packed, MAX_COLOURINGS), row);
            }
        }
    }
}
