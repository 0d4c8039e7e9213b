//! What must hold of any general table, and of any checkpoint of one.

use std::fs;
use std::sync::LazyLock;
use std::time::Duration;

use tempfile::{NamedTempFile, tempdir};

use super::file::{ENTRY, FIXED};
use super::{Scope, Solver};
use crate::rules::Ruleset;
use crate::rules::variants::parse_definition;
use crate::solve::tables::bytes::{CHECKSUM, seal};
use crate::solve::tables::{Build, Solution, Table};

static GAME: LazyLock<Ruleset> =
    LazyLock::new(|| parse_definition("tiny", "{ start = '1p1/3/1*1/C1P w n', neutron = 'steps' }").unwrap());

/// A table, and a checkpoint after three passes.
static SAMPLES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    [(usize::MAX, true), (3, false)].map(|(passes, finished)| {
        let mut solver = Solver::new(Scope::of(&GAME.start()).unwrap(), None, 1, &mut || true).unwrap();
        (0..passes).take_while(|_| solver.pass(&mut || true) == Some(true)).for_each(drop);
        let file = NamedTempFile::new().unwrap();
        solver.save(finished, &mut file.reopen().unwrap(), &|_| {}).unwrap();
        fs::read(file.path()).unwrap()
    })
});

/// A file with a changed part and the right checksums is refused, or else gives lines that end the game; a build goes
/// on from it or starts afresh. The input is the file and its part, a row, an offset, and bits to flip from there.
pub fn general_table(input: &[u8]) {
    let &[choice, row, offset, ref flips @ ..] = input else { return };
    let (is_checkpoint, row) = (choice & 4 != 0, usize::from(row % 128));
    let bytes = &SAMPLES[usize::from(is_checkpoint)];
    let number = |at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
    let directory = FIXED + number(16) + 16 * number(20) + CHECKSUM;
    let entry = directory + ENTRY * row;
    let (part, seed) = match choice % 4 {
        0 => (0..FIXED, 0),
        1 => (FIXED..directory, 0),
        2 => (entry..entry + 3 * ENTRY, 0),
        _ => (number(entry)..number(entry + ENTRY), row as u32),
    };
    let mut changed = bytes[part.start..part.end - CHECKSUM].to_vec();
    let offset = usize::from(offset) % changed.len().max(1);
    changed[offset..].iter_mut().zip(flips).for_each(|(byte, flip)| *byte ^= flip);
    seal(&mut changed, 0, seed);

    let dir = tempdir().unwrap();
    let build = Build::new(dir.path(), *GAME, None).unwrap();
    let path = build.path().with_extension(if is_checkpoint { "checkpoint" } else { "table" });
    fs::write(path, [&bytes[..part.start], &changed, &bytes[part.end..]].concat()).unwrap();
    if is_checkpoint {
        build.run(Some(Duration::MAX), |_| {}).unwrap();
    }
    for table in Table::open_all(dir.path()).unwrap().into_iter().flatten() {
        let summary = table.summary();
        for start in summary.longest.into_iter().chain([summary.game.start()]) {
            if let Ok(Some(line)) = table.line(&start, &mut |_| 0, &|| true) {
                let end = line.iter().fold(start, |position, &turn| position.play(turn));
                assert!(line.is_empty() || end.outcome().is_some());
            }
        }
        // What passes the full check must be the sound table.
        if table.verify_all(&|_| {}).is_ok() && summary.game.has_rules_of(*GAME) {
            let sound = Table::solve(&GAME.start(), 1, &mut |_| true).unwrap().unwrap();
            assert_eq!(summary.counts, sound.summary().counts);
        }
    }
}
