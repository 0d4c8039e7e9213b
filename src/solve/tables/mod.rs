//! Games that are solved whole: building, storing and probing their tables. docs/tables.md has the methods and formats.

mod build;
mod bytes;
mod error;
pub(crate) mod five;
pub(crate) mod general;
mod mask;
mod neutreeko;
mod resources;
mod solution;
mod table;
mod value;

use std::path::{Path, PathBuf};

pub use self::build::{Build, Event, Existing, Needs, Unsolvable};
pub use self::error::{Problem, TableError};
pub use self::five::{FULL_PAWNS, TableKind};
pub use self::general::Size;
pub(crate) use self::general::{GoesOn, PassCheckpoint};
pub use self::neutreeko::Neutreeko;
pub use self::solution::Solution;
pub use self::table::{Table, TableSummary, Tick};
pub use self::value::{Count, Value, longest_win};
use crate::system::cpu::{Cpu, with_cpu};

/// Where tables are unless the user says otherwise. `None` if the system knows no data folder for this user.
pub fn default_dir() -> Option<PathBuf> {
    crate::system::data_folder("tables")
}

/// Where the table of a 5×5 game is in a folder.
pub fn path_in(dir: &Path, kind: TableKind) -> PathBuf {
    dir.join(format!("{kind}.table"))
}

/// Runs one task with the best instructions that this processor has. Mark the closure `#[inline(always)]`.
fn vectorised<T>(task: impl FnOnce() -> T) -> T {
    with_cpu!(cpu => cpu.run(task))
}
