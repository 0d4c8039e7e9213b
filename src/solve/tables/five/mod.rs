//! The special solver for the 5×5 games with five pawns a side, and its compressed tables.

mod board;
mod codec;
mod file;
#[cfg(any(feature = "fuzz", test))]
pub mod fuzz;
mod index;
mod probe;
mod save;
mod solver;
#[cfg(test)]
mod tests;
mod unpacked;
mod verify;

use std::io;
use std::path::Path;

pub use self::board::TableKind;
pub use self::index::FULL_PAWNS;
pub use self::probe::Table;
pub use self::save::save;
use self::solver::Plan;
pub use self::solver::Solver;

/// Memory for the file's directory and the blocks on their way out.
const SAVING: u64 = 85_000_000;
/// Disk space for a file's counts and model.
const HEADER: u64 = 600_000;

/// A game's positions, the bytes of memory that solving them takes, and the most bytes that its file has.
pub fn needs(kind: TableKind, pawns: u8) -> io::Result<(u64, u64, u64)> {
    let plan = Plan::new(kind, pawns)?;
    let stored = plan.row_count() as u64 * plan.width() as u64;
    // Half a byte a position, and a row's length and the coder's state.
    let file = HEADER + stored / 2 + (plan.row_count() * 7 + plan.sets.len() * 2 * file::ENTRY) as u64;
    Ok((plan.index.position_count(), plan.memory() + SAVING, file))
}

/// The pawns a side in a table or checkpoint, if it can be read.
pub fn pawns_in(path: &Path, kind: TableKind) -> Option<u8> {
    Some(file::Reader::open(path, kind).ok()??.header.pawns)
}
