//! Files that grow by finished items.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::lock::{Lock, lock};
use super::{OutputError, OutputProblem, is_special, on, resolve};

/// Items that come faster than this share a trip to the disk.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// A file of games, lines or the like. A kill or a full disk keeps every item that was finished. Threads may share it.
pub struct Journal {
    path: PathBuf,
    file: File,
    /// `None` for a pipe, a device or a log, which others may write to as well.
    lock: Option<Lock>,
    synced: Mutex<Option<Instant>>,
}

impl Journal {
    /// Begins a file. One that holds anything is refused.
    pub fn create(path: &Path) -> Result<Self, OutputError> {
        on(path, || {
            if is_special(path) {
                return Ok(Self::new(path, File::options().write(true).open(path)?, None));
            }
            let journal = Self::locked(path)?;
            match journal.file.metadata()?.len() {
                0 => Ok(journal),
                _ => Err(OutputProblem::Occupied("is not empty".to_owned())),
            }
        })
    }

    /// Opens or begins a file. The caller reads [`file`](Self::file) to see that the work there is its own.
    pub fn resume(path: &Path) -> Result<Self, OutputError> {
        on(path, || if is_special(path) { Err(OutputProblem::NotAFile) } else { Self::locked(path) })
    }

    /// Opens or begins a log, to which several runs may add at once.
    pub fn log(path: &Path) -> Result<Self, OutputError> {
        on(path, || Ok(Self::new(path, File::options().create(true).append(true).open(path)?, None)))
    }

    fn locked(path: &Path) -> Result<Self, OutputProblem> {
        let beside = Lock::take(&resolve(path)?)?;
        // Not in append mode, in which Windows cannot cut a file.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Against a run that reaches it by a hard link. Only Unix's locks let others read along.
        if cfg!(unix) {
            lock(&file)?;
        }
        Ok(Self::new(path, file, Some(beside)))
    }

    fn new(path: &Path, file: File, lock: Option<Lock>) -> Self {
        Self { path: path.to_owned(), file, lock, synced: Mutex::new(None) }
    }

    /// The name that it was opened by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For reading what an earlier run wrote.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Drops what follows the first `length` bytes, such as an item that a power cut left unfinished.
    pub fn truncate(&self, length: u64) -> Result<(), OutputError> {
        on(&self.path, || Ok(self.file.set_len(length)?))
    }

    /// Adds an item at the end, whole or not at all.
    pub fn append(&self, item: &[u8]) -> Result<(), OutputError> {
        let (mut synced, mut file) = (self.synced.lock().unwrap_or_else(PoisonError::into_inner), &self.file);
        on(&self.path, || {
            if self.lock.is_none() {
                return Ok(file.write_all(item)?);
            }
            let end = file.seek(SeekFrom::End(0))?;
            file.write_all(item).inspect_err(|_| _ = file.set_len(end))?;
            if synced.is_none_or(|synced| synced.elapsed() >= SYNC_INTERVAL) {
                file.sync_data()?;
                *synced = Some(Instant::now());
            }
            Ok(())
        })
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.lock.is_some() {
            self.file.sync_data().ok();
            self.file.unlock().ok();
        }
    }
}
