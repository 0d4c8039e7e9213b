//! The table file, as docs/tables.md describes it, and reading it in place.

use std::fs::File;
use std::path::Path;

use super::board::{Squares, TableKind, is_canonical, place};
use super::codec::{MAX_WORDS, Model};
use super::index::{FULL_PAWNS, Index, Placement};
use crate::solve::tables::bytes::{CHECKSUM, field, open, read_at, read_start, seal, unseal};
use crate::solve::tables::error::Problem;
use crate::solve::tables::value::{Code, Count, MAX_CODES, Value};

const MAGIC: &[u8; 8] = b"\x89NTB\r\n\x1a\n";
pub const VERSION: u32 = 1;
/// The header's bytes before the counts.
pub const FIXED: usize = 44;
/// A directory entry: the offset of a block from the first.
pub const ENTRY: usize = size_of::<u32>();
/// Fifteen rows with their lengths.
const MAX_BLOCK: usize = CHECKSUM + 15 * (1 + 2 * MAX_WORDS);

/// All that comes before the directory, but for the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub kind: TableKind,
    /// Pawns a side.
    pub pawns: u8,
    /// False for a checkpoint, which stores the positions that are still open as draws.
    pub finished: bool,
    pub file_len: u64,
    /// A position with the longest win.
    pub longest: Placement,
    /// By distance, from 0.
    pub counts: Vec<Count>,
}

impl Header {
    /// How many different codes a table with this many distances can hold.
    pub fn codes(distances: usize) -> usize {
        1 + 2 * distances
    }

    pub fn to_bytes(&self, model: &Model) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend([self.kind as u8, self.pawns, u8::from(self.finished), 0]);
        bytes.extend(self.file_len.to_le_bytes());
        let Placement { mover, waiter, neutron } = self.longest;
        bytes.extend([mover, waiter, neutron, self.counts.len() as u32].map(u32::to_le_bytes).as_flattened());
        seal(&mut bytes, 0, 0);
        bytes.extend(self.counts.iter().flat_map(|count| [count.won, count.lost]).flat_map(u64::to_le_bytes));
        bytes.extend(model.bounds().iter().flat_map(|bound| bound.to_le_bytes()));
        seal(&mut bytes, FIXED, 0);
        bytes
    }
}

/// An open table or checkpoint whose header is sound.
pub struct Reader {
    pub header: Header,
    pub index: Index,
    file: File,
    model: Model,
    /// Where the directory and the blocks begin.
    pub directory: u64,
    pub blocks: u64,
}

impl Reader {
    /// Returns `None` if there is no such file.
    pub fn open(path: &Path, kind: TableKind) -> Result<Option<Self>, Problem> {
        let Some(file) = open(path)? else { return Ok(None) };
        let (mut header, distances) = read_fixed(&file)?;
        if header.kind != kind {
            return Err(Problem::OtherGame { found: header.kind.ruleset(), expected: kind.ruleset() });
        }

        let bounds = Model::len(Header::codes(distances));
        let mut bytes = vec![0; distances * 2 * size_of::<u64>() + bounds * size_of::<u16>() + CHECKSUM];
        read_at(&file, &mut bytes, FIXED as u64)?;
        let mut rest = unseal(&bytes, 0).ok_or(Problem::Damaged("the checksum of its counts and model is wrong"))?;
        let mut count = || u64::from_le_bytes(field(&mut rest));
        header.counts = (0..distances).map(|_| Count { won: count(), lost: count() }).collect();
        let index = Index::new(header.pawns);
        let bounds = rest.as_chunks().0.iter().map(|&bound| u16::from_le_bytes(bound)).collect();
        let model = Model::from_bounds(&index, bounds).ok_or(Problem::Damaged("its model is unsound"))?;

        let directory = (FIXED + bytes.len()) as u64;
        let blocks = directory + ((index.set_count + 1) * ENTRY) as u64;
        Ok(Some(Self { header, index, file, model, directory, blocks }))
    }

    /// The value of a canonical position with the neutron on a contested square.
    pub fn read(&self, setup: Placement) -> Result<Value, Problem> {
        let block = self.read_block(setup.pawns())?;
        let row = place(self.header.kind.contested(setup.pawns()), setup.neutron.ilog2() as usize);
        let packed = block.rows().nth(row).expect("a block has a row for each contested square");
        let colouring = self.index.colouring_number(setup.colouring());
        Ok(Value::from_code(self.model.unpack(packed, colouring + 1)[colouring]))
    }

    /// The codes of all of one set's rows, end to end. A set that is not canonical has none.
    pub fn read_set(&self, pawns: Squares) -> Result<Vec<Code>, Problem> {
        let width = self.index.colourings.len();
        let mut codes = Vec::new();
        for packed in self.read_block(pawns)?.rows() {
            codes.extend(&self.model.unpack(packed, width)[..width]);
        }
        Ok(codes)
    }

    /// Reads one set's block and checks it.
    pub fn read_block(&self, pawns: Squares) -> Result<Block, Problem> {
        let mut entries = [[0; ENTRY]; 2];
        read_at(
            &self.file,
            entries.as_flattened_mut(),
            self.directory + (self.index.set_number(pawns) * ENTRY) as u64,
        )?;
        let [start, end] = entries.map(u32::from_le_bytes);
        let len = end.wrapping_sub(start) as usize;
        let rows = if is_canonical(pawns) { self.header.kind.contested(pawns).count_ones() as usize } else { 0 };
        if len > MAX_BLOCK || (len == 0) != (rows == 0) || self.blocks + u64::from(end) > self.header.file_len {
            return Err(Problem::Damaged("its directory is unsound"));
        }
        let mut bytes = vec![0; len];
        if rows > 0 {
            read_at(&self.file, &mut bytes, self.blocks + u64::from(start))?;
            let body = unseal(&bytes, pawns).ok_or(Problem::Damaged("the checksum of a block is wrong"))?;
            let words: usize = body.iter().take(rows).map(|&words| usize::from(words)).sum();
            if body.len() != rows + 2 * words {
                return Err(Problem::Damaged("a block is unsound"));
            }
        }
        Ok(Block { bytes, rows })
    }
}

/// The rows of one set: their lengths in words, then the words.
pub struct Block {
    bytes: Vec<u8>,
    rows: usize,
}

impl Block {
    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        let (lengths, mut packed) = self.bytes.split_at(self.rows);
        lengths.iter().map_while(move |&words| packed.split_off(..2 * usize::from(words)))
    }
}

/// Reads the header up to the counts, and how many of those there are.
fn read_fixed(file: &File) -> Result<(Header, usize), Problem> {
    let bytes = read_start::<FIXED>(file, MAGIC, VERSION)?;
    let mut rest = &bytes[MAGIC.len() + size_of::<u32>()..];
    let [kind, pawns, finished, _] = field(&mut rest);
    let file_len = u64::from_le_bytes(field(&mut rest));
    let [mover, waiter, neutron, distances] = [(); 4].map(|()| u32::from_le_bytes(field(&mut rest)));
    let is_sound = (1..=FULL_PAWNS).contains(&pawns) && (1..=MAX_CODES as u32 / 2).contains(&distances);
    let kind =
        *TableKind::ALL.get(usize::from(kind)).filter(|_| is_sound).ok_or(Problem::Damaged("its header is unsound"))?;
    Problem::check_length(file.metadata()?.len(), file_len)?;
    let longest = Placement { mover, waiter, neutron };
    Ok((Header { kind, pawns, finished: finished == 1, file_len, longest, counts: Vec::new() }, distances as usize))
}
