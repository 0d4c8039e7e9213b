//! What can go wrong with a table.

use std::cmp::Ordering;
use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

use super::value::Value;
use crate::error::EngineError;
use crate::rules::Ruleset;
use crate::system::output::{OutputError, OutputProblem};

/// A table that cannot be read or built. Its text names the file and the cause.
#[derive(Debug, Error)]
#[error("{}: {problem}", path.display())]
pub struct TableError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

impl TableError {
    /// Whether the file was a table of this game and version, and is spoilt.
    pub fn is_damage(&self) -> bool {
        matches!(self.problem, Problem::Truncated | Problem::Damaged(_) | Problem::Inconsistent { .. })
    }
}

impl From<TableError> for EngineError {
    fn from(TableError { path, problem }: TableError) -> Self {
        Self::Table { path, cause: problem.to_string() }
    }
}

impl From<OutputError> for TableError {
    fn from(OutputError { path, problem }: OutputError) -> Self {
        Self { path, problem: Problem::Output(problem) }
    }
}

/// What is wrong with a table, or stands in the way of building one.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Problem {
    /// It cannot be read.
    #[error(transparent)]
    Io(io::Error),
    /// It cannot be written.
    #[error(transparent)]
    Output(OutputProblem),
    /// The file is something else.
    #[error("not a table file")]
    Foreign,
    /// Another release wrote it.
    #[error("the table has format version {found}, but this program reads version {known}")]
    Version {
        /// The file's version.
        found: u32,
        /// The one that this program reads.
        known: u32,
    },
    /// It has the name of another game's table.
    #[error("the table is for {}", found.unlike(*expected))]
    OtherGame {
        /// The file's game.
        found: Ruleset,
        /// The game that its name stands for.
        expected: Ruleset,
    },
    /// It has more pawns a side than the build that would replace it.
    #[error("the table is for {0} pawns a side")]
    MorePawns(u8),
    /// It is a checkpoint.
    #[error("a checkpoint, not a finished table")]
    Unfinished,
    /// Its end is missing.
    #[error("the table is truncated")]
    Truncated,
    /// A part of it has changed.
    #[error("the table is damaged: {0}")]
    Damaged(&'static str),
    /// A value does not follow from those one turn on.
    #[error("the table says {stored} for {fen}, but the moves there give {derived}")]
    Inconsistent {
        /// The position.
        fen: String,
        /// Its value in the table.
        stored: Value,
        /// The value that its turns give.
        derived: Value,
    },
    /// There is too little memory or disk space.
    #[error("needs {} MB of {what}, but only {} MB are free", needed.div_ceil(1_000_000), free / 1_000_000)]
    Short {
        /// Which of the two.
        what: &'static str,
        /// In bytes.
        needed: u64,
        /// In bytes.
        free: u64,
    },
}

impl Problem {
    /// Fails unless a file is as long as its header says.
    pub(super) fn check_length(actual: u64, stated: u64) -> Result<(), Self> {
        match actual.cmp(&stated) {
            Ordering::Less => Err(Self::Truncated),
            Ordering::Equal => Ok(()),
            Ordering::Greater => Err(Self::Damaged("it is too long")),
        }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

/// Names the file that a problem is with.
pub trait At<T> {
    fn at(self, path: &Path) -> Result<T, TableError>;
}

impl<T, E: Into<Problem>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T, TableError> {
        self.map_err(|problem| TableError { path: path.to_owned(), problem: problem.into() })
    }
}
