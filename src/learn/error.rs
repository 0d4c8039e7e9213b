//! Why learning fails.

use std::io;
use std::path::PathBuf;

use crate::solve::tables::TableError;
use crate::system::output::OutputError;

/// Why training, or making or fitting data, cannot go on. What was finished is kept.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// The game has nothing to learn. The text says how it ends.
    #[error("there is nothing to learn, since the game is decided at once: {0}")]
    Decided(String),
    /// A file or a folder cannot be read, or belongs to other work.
    #[error("{}: {problem}", path.display())]
    File {
        /// Which.
        path: PathBuf,
        /// What is wrong.
        problem: String,
    },
    /// A file cannot be written.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// A table is damaged.
    #[error(transparent)]
    Table(#[from] TableError),
    /// The threads cannot be started.
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// A search cannot have its table.
    #[error("cannot allocate memory: {0}")]
    Memory(#[from] io::Error),
}

impl TrainError {
    pub(crate) fn file(path: impl Into<PathBuf>, problem: impl ToString) -> Self {
        Self::File { path: path.into(), problem: problem.to_string() }
    }

    pub(super) fn barren() -> Self {
        Self::Decided("its games end within a few turns".to_owned())
    }
}
