//! The log of every line to and from the engines.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Instant;

use super::Error;

pub struct Traffic {
    file: File,
    path: PathBuf,
    opened: Instant,
    failure: OnceLock<String>,
}

impl Traffic {
    pub fn append_to(path: &Path) -> Result<Self, Error> {
        let file = File::options().create(true).append(true).open(path).map_err(|error| Error::file(path, error))?;
        Ok(Self { file, path: path.to_owned(), opened: Instant::now(), failure: OnceLock::new() })
    }

    /// One unbuffered write a line: threads do not interleave, and a kill loses nothing.
    pub(super) fn log(&self, who: &str, direction: char, line: &str) {
        let entry = format!("{:.6} {who} {direction} {line}\n", self.opened.elapsed().as_secs_f64());
        if let Err(error) = (&self.file).write_all(entry.as_bytes()) {
            self.failure.get_or_init(|| error.to_string());
        }
    }

    /// Fails once a line could not be written.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.failure.get().map_or(Ok(()), |problem| Err(Error::file(&self.path, problem)))
    }
}
