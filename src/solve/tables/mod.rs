//! The solved 5×5 games: building, storing and probing their tables. docs/tables.md has the method and the format.
#![allow(missing_docs)]

mod board;
mod build;
mod codec;
mod error;
mod file;
#[cfg(any(feature = "fuzz", test))]
pub mod fuzz;
mod index;
#[cfg(test)]
mod naive;
mod neutreeko;
mod probe;
mod resources;
mod save;
mod solution;
mod solver;
#[cfg(test)]
mod tests;
mod unpacked;
mod value;
mod verify;

use std::path::{Path, PathBuf};

pub use self::board::TableKind;
pub use self::build::{Build, Event};
pub use self::error::TableError;
pub use self::file::VERSION;
pub use self::index::FULL_PAWNS;
pub use self::neutreeko::Neutreeko;
pub use self::probe::Table;
pub use self::solution::Solution;
pub use self::value::{Count, Value, longest_win};
use crate::system::cpu::{Cpu, with_cpu};

/// Where tables are unless the user says otherwise. `None` if the system knows no data folder for this user.
pub fn default_dir() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("neutron").join("tables"))
}

/// Where a game's table is in a folder.
pub fn path_in(dir: &Path, kind: TableKind) -> PathBuf {
    dir.join(format!("{kind}.table"))
}

/// Runs one task with the best instructions that this processor has. Mark the closure `#[inline(always)]`.
fn vectorised<T>(task: impl FnOnce() -> T) -> T {
    with_cpu!(cpu => cpu.run(task))
}
