//! The file of a general table or its checkpoint, as docs/tables.md describes it. It is read in place, a row at a time.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use rayon::prelude::*;

use super::codes::{Codes, ESCAPE};
use super::index::{Index, Row, Tile};
use super::scope::Scope;
use super::solver::Solver;
use super::table::{Store, Table, Totals, longest};
use super::workers::Workers;
use crate::rules::{Position, Ruleset};
use crate::solve::tables::bytes::{CHECKSUM, field, open, read_at, read_start, seal, unseal};
use crate::solve::tables::error::Problem;
use crate::solve::tables::value::{Code, Count};

const MAGIC: &[u8; 8] = b"\x89NTG\r\n\x1a\n";
pub const VERSION: u32 = 1;
/// The header's bytes before the text.
pub const FIXED: usize = 44;
/// A directory entry: the offset of a row in the file.
pub const ENTRY: usize = size_of::<u64>();
const MAX_TEXT: usize = 1000;
/// Far beyond any game that fits in memory, and well within what a [`Code`] holds.
const MAX_DISTANCES: usize = 20_000;

/// An open file whose header is sound.
pub struct Reader {
    file: File,
    pub len: u64,
    pub directory: u64,
    /// False for a checkpoint, which stores the positions that are still open as draws.
    finished: bool,
    /// One more than the greatest code.
    codes: usize,
    pub longest: Option<Position>,
}

impl Solver {
    /// Fills `file`, and reports the share done as it goes. The header comes last, so a part of a file is not a table.
    pub fn save(&self, finished: bool, file: &mut File, progress: &dyn Fn(f64)) -> io::Result<()> {
        let (tiles, ruleset) = (self.index.tiles(), self.index.scope.ruleset);
        let longest = longest(&self.index, &self.totals, self.codes());
        let text = format!("{}\n{}", ruleset.signature(), longest.map_or(String::new(), |it| it.to_string()));
        let counts = self.totals.counts.iter().flat_map(|count| [count.won, count.lost]).flat_map(u64::to_le_bytes);
        let mut rest: Vec<u8> = text.bytes().chain(counts).collect();
        seal(&mut rest, 0, 0);

        let rows: usize = tiles.iter().map(|tile| tile.armies.len()).sum();
        let mut end = file.seek(SeekFrom::Start((FIXED + rest.len() + (rows + 1) * ENTRY) as u64))?;
        let (mut out, mut bytes) = (BufWriter::with_capacity(1 << 20, &mut *file), Vec::new());
        for (number, (tile, codes)) in tiles.iter().zip(self.codes()).enumerate() {
            for row in tile.rows() {
                let (short, long) = codes.row(row.army);
                bytes.clear();
                bytes.extend(short);
                bytes.extend(long.flat_map(Code::to_le_bytes));
                seal(&mut bytes, 0, self.index.row_number(row) as u32);
                out.write_all(&bytes)?;
                rest.extend(end.to_le_bytes());
                end += bytes.len() as u64;
            }
            progress(number as f64 / tiles.len() as f64);
        }
        out.into_inner()?;
        rest.extend(end.to_le_bytes());

        let mut fixed = MAGIC.to_vec();
        let sizes = [VERSION, finished.into(), text.len() as u32, self.totals.counts.len() as u32];
        fixed.extend(sizes.map(u32::to_le_bytes).as_flattened());
        fixed.extend([end, self.totals.positions].map(u64::to_le_bytes).as_flattened());
        seal(&mut fixed, 0, 0);
        file.seek(SeekFrom::Start(FIXED as u64))?;
        file.write_all(&rest)?;
        file.rewind()?;
        file.write_all(&fixed)
    }

    /// A solver at the checkpoint in `path`, if there is one.
    pub fn resume(path: &Path, scope: Scope, threads: usize) -> Result<Option<Self>, Problem> {
        let Some((index, totals, reader)) = Reader::open(path, Some(scope))? else { return Ok(None) };
        let read = |tile: Tile| reader.read_tile(&index, &tile);
        let codes = Workers::new(threads).map(index.tiles().into_iter(), &mut || true, read).expect("nothing stops it");
        let codes = codes.into_iter().collect::<Result<_, _>>()?;
        Ok(Self::new(scope, Some((totals, codes)), threads, &mut || true))
    }
}

impl Table {
    /// Opens a finished table, reading only its header. It must be of `scope`, if that is given.
    pub fn open(path: &Path, scope: Option<Scope>) -> Result<Option<Self>, Problem> {
        let Some((index, totals, reader)) = Reader::open(path, scope)? else { return Ok(None) };
        if !reader.finished {
            return Err(Problem::Unfinished);
        }
        Ok(Some(Self { path: path.to_owned(), index, totals, store: Store::File(reader) }))
    }
}

impl Reader {
    fn open(path: &Path, expected: Option<Scope>) -> Result<Option<(Index, Totals, Self)>, Problem> {
        let Some(file) = open(path)? else { return Ok(None) };
        let fixed = read_start::<FIXED>(&file, MAGIC, VERSION)?;
        let mut fixed = &fixed[MAGIC.len() + size_of::<u32>()..];
        let [finished, text_len, distances] = [(); 3].map(|()| u32::from_le_bytes(field(&mut fixed)) as usize);
        let [len, positions] = [(); 2].map(|()| u64::from_le_bytes(field(&mut fixed)));
        if finished > 1 || text_len > MAX_TEXT || !(1..=MAX_DISTANCES).contains(&distances) {
            return Err(Problem::Damaged("its header is unsound"));
        }
        Problem::check_length(file.metadata()?.len(), len)?;

        let mut bytes = vec![0; text_len + distances * 2 * size_of::<u64>() + CHECKSUM];
        read_at(&file, &mut bytes, FIXED as u64)?;
        let rest = unseal(&bytes, 0).ok_or(Problem::Damaged("the checksum of its game and counts is wrong"))?;
        let (text, mut rest) = rest.split_at(text_len);
        let mut count = || u64::from_le_bytes(field(&mut rest));
        let counts = (0..distances).map(|_| Count { won: count(), lost: count() }).collect();

        let (scope, longest) = read_text(text).ok_or(Problem::Damaged("it names no game that this program has"))?;
        if let Some(expected) = expected.filter(|expected| !expected.covers(&longest.unwrap_or(scope.ruleset.start())))
        {
            return Err(Problem::OtherGame { found: scope.ruleset, expected: expected.ruleset });
        }
        // Before the index is made, which a few bytes could otherwise make large.
        if scope.size().is_none_or(|size| size.rows * (ENTRY + CHECKSUM) as u64 > len) {
            return Err(Problem::Damaged("it is too short for its game"));
        }
        let (directory, finished, codes) = ((FIXED + bytes.len()) as u64, finished == 1, 1 + 2 * distances);
        Ok(Some((
            Index::new(scope),
            Totals { positions, counts },
            Self { file, len, directory, finished, codes, longest },
        )))
    }

    /// The codes of a row's stored positions.
    pub fn read_row(&self, index: &Index, row: Row) -> Result<Vec<Code>, Problem> {
        let (number, count, mut entries) = (index.row_number(row), index.row_len(row), [[0; ENTRY]; 2]);
        read_at(&self.file, entries.as_flattened_mut(), self.directory + (number * ENTRY) as u64)?;
        let [start, end] = entries.map(u64::from_le_bytes);
        let lengths = (count + CHECKSUM) as u64..=(3 * count + CHECKSUM) as u64;
        if start > end || end > self.len || !lengths.contains(&(end - start)) {
            return Err(Problem::Damaged("its directory is unsound"));
        }
        let mut bytes = vec![0; (end - start) as usize];
        read_at(&self.file, &mut bytes, start)?;
        let body = unseal(&bytes, number as u32).ok_or(Problem::Damaged("the checksum of a row is wrong"))?;
        let (short, long) = body.split_at(count);
        let mut codes: Vec<Code> = short.iter().map(|&byte| byte.into()).collect();
        let escapes = short.iter().filter(|&&byte| byte == ESCAPE).count();
        for (code, &long) in
            codes.iter_mut().filter(|code| **code == Code::from(ESCAPE)).zip(long.as_chunks().0).take(escapes)
        {
            *code = Code::from_le_bytes(long);
        }
        let is_sound = long.len() == 2 * escapes && usize::from(codes.iter().copied().max().unwrap_or(0)) < self.codes;
        if is_sound { Ok(codes) } else { Err(Problem::Damaged("a row is unsound")) }
    }

    pub fn read_tile(&self, index: &Index, tile: &Tile) -> Result<Codes, Problem> {
        let mut codes = Codes::new(index, tile);
        for row in tile.rows() {
            (codes.start(row.army)..).zip(self.read_row(index, row)?).for_each(|(at, code)| codes.set(at, code));
        }
        Ok(codes)
    }

    pub fn read_all(&self, index: &Index) -> Result<Vec<Codes>, Problem> {
        index.tiles().par_iter().map(|tile| self.read_tile(index, tile)).collect()
    }
}

/// The scope, and a position with the longest win.
fn read_text(text: &[u8]) -> Option<(Scope, Option<Position>)> {
    let (signature, fen) = str::from_utf8(text).ok()?.split_once('\n')?;
    let ruleset = Ruleset::from_signature(signature)?;
    let longest = ruleset.position(fen).ok();
    // The checkpoint of a position that was set up may have other pieces than the start.
    Some((Scope::of(&longest.unwrap_or(ruleset.start()))?, longest))
}
