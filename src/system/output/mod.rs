//! The one piece of code that writes files.
//!
//! A command first hands the names of all its files to [`keep_apart`]. Before any long work it then opens each output:
//! an [`OutputFile`] if the file is replaced whole, or a [`Journal`] if it grows by finished items. Opening fails if the
//! file cannot be written, if it holds other work, or if another run has it.

mod apart;
mod journal;
mod lock;
mod whole;

use std::io;
use std::path::{self, Path, PathBuf};

pub use apart::{Named, SameFile, keep_apart};
pub use journal::Journal;
pub use whole::{OutputFile, Replace};

/// Added to an output's name for the file that keeps other runs out.
const LOCK: &str = ".neutron-lock";
/// Added to an output's name for its next version, until that is whole.
const PARTIAL: &str = ".neutron-partial";
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// An output that cannot be written. The file is as it was.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct OutputError {
    /// The file.
    pub path: PathBuf,
    /// What stood in the way.
    pub problem: OutputProblem,
}

/// Why an output cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum OutputProblem {
    /// The system refused.
    #[error("cannot write it: {0}")]
    Io(io::Error),
    /// Another run has the file.
    #[error("another run is writing to it")]
    Busy,
    /// The file holds other work. The text says what, as in "is not empty".
    #[error("it {0}, and would be overwritten; name another file")]
    Occupied(String),
    /// A pipe or a device was to be read back.
    #[error("only a regular file can be resumed")]
    NotAFile,
}

impl From<io::Error> for OutputProblem {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Does some work on an output, and names the output in its error.
fn on<T>(path: &Path, work: impl FnOnce() -> Result<T, OutputProblem>) -> Result<T, OutputError> {
    work().map_err(|problem| OutputError { path: path.to_owned(), problem })
}

/// Whether something other than a regular file is there: a pipe, a device or a folder.
fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

/// The one spelling of the file that writing to `path` reaches or makes, at the end of any links.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let target = std::iter::successors(Some(path::absolute(path)?), follow).take(MAX_LINKS).last().unwrap_or_default();
    let names_folder = target.to_string_lossy().ends_with(path::is_separator);
    match target.parent().zip(target.file_name()).filter(|_| !names_folder) {
        Some((folder, name)) => Ok(folder.canonicalize()?.join(name)),
        None => Err(io::ErrorKind::IsADirectory.into()),
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
