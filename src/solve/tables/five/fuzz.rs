//! What must hold of any table, and of any checkpoint of one.

use std::fs;
use std::sync::LazyLock;
use std::time::Duration;

use tempfile::tempdir;

use super::board::{Each, Squares, is_canonical};
use super::file::{ENTRY, FIXED};
use super::index::Placement;
use super::{Solver, TableKind, save};
use crate::solve::tables::bytes::seal;
use crate::solve::tables::{Build, Solution, Table, path_in};

const KIND: TableKind = TableKind::Bobail;

/// A sound file of the game with one pawn a side.
struct Sample {
    bytes: Vec<u8>,
    directory: usize,
    blocks: usize,
    /// The sets that have a block, with their numbers.
    sets: Vec<(usize, Squares)>,
}

/// A table, and a checkpoint after two passes.
static SAMPLES: LazyLock<[Sample; 2]> = LazyLock::new(|| {
    [(usize::MAX, true), (2, false)].map(|(passes, finished)| {
        let (file, mut solver) = (tempfile::NamedTempFile::new().unwrap(), Solver::begin(KIND, 1).unwrap());
        (0..passes).take_while(|_| solver.pass()).for_each(drop);
        save(&solver, finished, &mut file.reopen().unwrap(), |_| {}).unwrap();
        let reader = super::file::Reader::open(file.path(), KIND).unwrap().unwrap();
        let sets = reader.index.sets().enumerate().filter(|&(_, set)| is_canonical(set) && KIND.contested(set) != 0);
        let (directory, blocks) = (reader.directory as usize, reader.blocks as usize);
        Sample { bytes: fs::read(file.path()).unwrap(), directory, blocks, sets: sets.collect() }
    })
});

/// A file with a changed part and the right checksums is refused, or else gives lines that end the game; a build goes
/// on from it or starts afresh. The input is the file and its part, a set of pawns, an offset, and bits to flip from there.
pub fn table(input: &[u8]) {
    let &[choice, set, low, high, ref flips @ ..] = input else { return };
    let is_checkpoint = choice & 4 != 0;
    let Sample { bytes, directory, blocks, sets } = &SAMPLES[usize::from(is_checkpoint)];
    let (number, pawns) = sets[usize::from(set) % sets.len()];
    let entry =
        |set: usize| blocks + u32::from_le_bytes(*bytes[directory + ENTRY * set..].first_chunk().unwrap()) as usize;
    let (part, seed) = match choice % 4 {
        0 => (0..FIXED, 0),
        1 => (FIXED..*directory, 0),
        2 => (directory + ENTRY * number..*blocks, 0),
        _ => (entry(number)..entry(number + 1), pawns),
    };
    let mut changed = bytes[part.start..part.end - 4].to_vec();
    let offset = usize::from(u16::from_le_bytes([low, high])) % changed.len();
    changed[offset..].iter_mut().zip(flips).for_each(|(byte, flip)| *byte ^= flip);
    seal(&mut changed, 0, seed);

    let dir = tempdir().unwrap();
    let path = path_in(dir.path(), KIND).with_extension(if is_checkpoint { "checkpoint" } else { "table" });
    fs::write(path, [&bytes[..part.start], &changed, &bytes[part.end..]].concat()).unwrap();
    if is_checkpoint {
        Build::new(dir.path(), KIND.ruleset(), Some(1)).unwrap().run(Some(Duration::MAX), |_| {}).unwrap();
    }
    let Ok(Some(table)) = Table::open(dir.path(), KIND.ruleset()) else { return };
    for neutron in Each(KIND.contested(pawns)) {
        let start = KIND.ruleset().position(&Placement::new(pawns, neutron, 1).fen()).unwrap();
        if let (Ok(Some(ranked)), Ok(Some(line))) = (table.rank(&start), table.line(&start, &mut |_| 0, &|| true)) {
            assert_eq!(ranked.len(), start.legal_moves().len());
            assert!(
                line.is_empty() || line.iter().fold(start, |position, &turn| position.play(turn)).outcome().is_some()
            );
        }
    }
    assert!(table.summary().positions > 0);
}
