//! Keeps a second run away from an output.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{LOCK, OutputProblem, with_suffix};

/// An empty file beside the output, locked until this is dropped. One that a killed run left behind stops nobody.
pub struct Lock {
    path: PathBuf,
    handle: Handle,
}

impl Lock {
    pub fn take(target: &Path) -> Result<Self, OutputProblem> {
        let path = with_suffix(target, LOCK);
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            lock(&file)?;
            // The last holder may have removed the file between our opening and our locking it.
            let handle = Handle::from_file(file)?;
            match Handle::from_path(&path) {
                Ok(named) if named == handle => return Ok(Self { path, handle }),
                Err(error) if path.exists() => return Err(error.into()),
                _ => {}
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let file = self.handle.as_file();
        if file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            fs::remove_file(&self.path).ok();
        }
        // Closing is not enough while a child process that is just being started shares the file.
        file.unlock().ok();
    }
}

/// A file system without locks is no reason to stop.
pub fn lock(file: &File) -> Result<(), OutputProblem> {
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) { Err(OutputProblem::Busy) } else { Ok(()) }
}
