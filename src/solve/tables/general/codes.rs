//! One tile's values in memory.

use std::collections::BTreeMap;

use super::LANES;
use super::index::{Index, Tile};
use crate::solve::tables::value::Code;

/// The byte of a code that does not fit in one.
pub const ESCAPE: u8 = u8::MAX;

/// A byte for each stored position. The few that are over 126 turns from the end have their codes beside those.
pub struct Codes {
    /// Where each row begins, and where the last ends.
    starts: Vec<u32>,
    bytes: Vec<u8>,
    long: BTreeMap<u32, Code>,
}

impl Codes {
    /// With every position drawn.
    #[inline(always)]
    pub fn new(index: &Index, tile: &Tile) -> Self {
        let (mut starts, mut len) = (vec![0], 0);
        for row in tile.rows() {
            len += index.row_len(row);
            starts.push(len as u32);
        }
        Self { starts, bytes: vec![0; len], long: BTreeMap::new() }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Where an army's row begins.
    #[inline(always)]
    pub fn start(&self, army: usize) -> usize {
        self.starts[army % LANES] as usize
    }

    /// The bytes of an army's row, and the codes of the escapes among them.
    pub fn row(&self, army: usize) -> (&[u8], impl Iterator<Item = Code>) {
        let (start, end) = (self.starts[army % LANES], self.starts[army % LANES + 1]);
        (&self.bytes[start as usize..end as usize], self.long.range(start..end).map(|(_, &code)| code))
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Code {
        match self.bytes[at] {
            ESCAPE => self.long[&(at as u32)],
            byte => byte.into(),
        }
    }

    /// Each position is set once at most.
    #[inline(always)]
    pub fn set(&mut self, at: usize, code: Code) {
        self.bytes[at] = code.min(ESCAPE.into()) as u8;
        if code >= ESCAPE.into() {
            self.long.insert(at as u32, code);
        }
    }

    /// The first position with this code: its row's place in the tile, and its own in the row.
    pub fn find(&self, code: Code) -> Option<(usize, usize)> {
        let at = match u8::try_from(code) {
            Ok(byte) if byte != ESCAPE && self.bytes.contains(&byte) => {
                self.bytes.iter().position(|&other| other == byte)?
            }
            _ => *self.long.iter().find(|(_, other)| **other == code)?.0 as usize,
        };
        let row = self.starts.partition_point(|&start| start as usize <= at) - 1;
        Some((row, at - self.starts[row] as usize))
    }
}
