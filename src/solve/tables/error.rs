//! What can go wrong with a table.

use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

use super::board::TableKind;
use super::value::Value;
use crate::error::EngineError;

/// A table that cannot be read or built. Its text names the file and the cause.
#[derive(Debug, Error)]
#[error("{}: {problem}", path.display())]
pub struct TableError {
    pub path: PathBuf,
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

#[derive(Debug, Error)]
pub enum Problem {
    #[error(transparent)]
    Io(io::Error),
    #[error("not a table file")]
    Foreign,
    #[error("the table has format version {found}, but this program reads version {known}")]
    Version { found: u32, known: u32 },
    #[error("the table is for {found}, not {expected}")]
    OtherGame { found: TableKind, expected: TableKind },
    #[error("a checkpoint, not a finished table")]
    Unfinished,
    #[error("the table is truncated")]
    Truncated,
    #[error("the table is damaged: {0}")]
    Damaged(&'static str),
    #[error("the table says {stored} for {fen}, but the moves there give {derived}")]
    Inconsistent { fen: String, stored: Value, derived: Value },
    #[error("needs {} MB of {what}, but only {} MB are free", needed.div_ceil(1_000_000), free / 1_000_000)]
    Short { what: &'static str, needed: u64, free: u64 },
    #[error("another build of this table is running")]
    Busy,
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
