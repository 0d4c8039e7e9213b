//! Files that get their names only when they are whole, and the locks that keep other writers out.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// A file in the making, under its name with `.partial` added. Dropping it unfinished leaves the old file as it was.
pub struct StagedFile {
    pub file: File,
    /// Where it is and where it is to go, unless it is a pipe or a device and so written in place.
    paths: Option<(PathBuf, PathBuf)>,
}

impl StagedFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        Self::with_suffix(path, ".partial")
    }

    /// With a name of the caller's choice for the time in which it is not whole.
    pub fn named(partial: &Path, target: &Path) -> io::Result<Self> {
        Ok(Self { file: File::create(partial)?, paths: Some((partial.to_owned(), target.to_owned())) })
    }

    fn with_suffix(path: &Path, suffix: &str) -> io::Result<Self> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self { file: File::options().write(true).open(path)?, paths: None });
        }
        // A link stays a link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut partial = target.clone().into_os_string();
        partial.push(suffix);
        Self::named(partial.as_ref(), &target)
    }

    pub fn finish(mut self) -> io::Result<()> {
        if let Some((partial, target)) = &self.paths {
            self.file.sync_all()?;
            fs::rename(partial, target)?;
        }
        self.paths = None;
        Ok(())
    }
}

impl Drop for StagedFile {
    fn drop(&mut self) {
        if let Some((partial, _)) = &self.paths {
            // The error that led here is the one to tell.
            fs::remove_file(partial).ok();
        }
    }
}

/// Replaces the file with `bytes` in one step, or leaves it as it was. Several processes may do so at once.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut staged = StagedFile::with_suffix(path, &format!(".{:08x}.partial", rand::random::<u32>()))?;
    io::Write::write_all(&mut staged.file, bytes)?;
    staged.finish()
}

/// A lock that lasts as long as the file is open, or `None` if another process has it. The file is never removed, since
/// two processes could then lock two files.
pub fn lock(path: &Path) -> io::Result<Option<File>> {
    let file = File::create(path)?;
    // A file system without locks is no reason to stop.
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}
