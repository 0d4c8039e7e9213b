//! Files that are replaced in one step.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::lock::Lock;
use super::{OutputError, OutputProblem, PARTIAL, is_special, on, resolve, with_suffix};

/// What an [`OutputFile`] may replace, besides an empty file.
#[derive(Clone, Copy)]
pub enum Replace<'a> {
    /// Nothing.
    Nothing,
    /// A file of the same format.
    Format {
        /// The bytes that such a file begins with.
        magic: &'a [u8],
        /// What it is called, as in "a network".
        name: &'a str,
    },
    /// A file to which this function has no objection. An objection reads like "is the proof of another position".
    Unless(&'a dyn Fn(&Path) -> Option<String>),
    /// Anything. This is for names that the program chooses, in a folder of its own, or that the caller checks.
    Anything,
}

impl Replace<'_> {
    fn objection(self, path: &Path) -> io::Result<Option<String>> {
        Ok(match self {
            Self::Nothing => Some("is not empty".to_owned()),
            Self::Format { magic, name } => {
                let mut start = Vec::new();
                File::open(path)?.take(magic.len() as u64).read_to_end(&mut start)?;
                (start != magic).then(|| format!("is not {name}"))
            }
            Self::Unless(objection) => objection(path),
            Self::Anything => None,
        })
    }
}

/// The right to write a file, any number of times. A reader, a kill or a full disk never meets half a version.
pub struct OutputFile {
    path: PathBuf,
    place: Place,
}

enum Place {
    /// `target` is at the end of any links, so that a link stays a link.
    Regular { target: PathBuf, _lock: Lock },
    /// A pipe or a device, which is written in place.
    Stream(File),
}

impl OutputFile {
    /// Makes sure that the file can be written, and keeps other runs out of it. The file itself is not touched yet.
    pub fn claim(path: &Path, replace: Replace) -> Result<Self, OutputError> {
        on(path, || {
            let open = || File::options().write(true).open(path);
            if is_special(path) {
                return Ok(Self { path: path.to_owned(), place: Place::Stream(open()?) });
            }
            let target = resolve(path)?;
            let lock = Lock::take(&target)?;
            // Opening it respects a file that was made read-only, which renaming over it would not.
            if target.exists()
                && open()?.metadata()?.len() > 0
                && let Some(objection) = replace.objection(&target)?
            {
                return Err(OutputProblem::Occupied(objection));
            }
            // A trial, which also clears away what a killed run left.
            Partial::create(&target)?.file.write_all(&[0])?;
            Ok(Self { path: path.to_owned(), place: Place::Regular { target, _lock: lock } })
        })
    }

    /// The name that it was claimed by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file with these bytes, or leaves it as it was.
    pub fn write(&self, bytes: &[u8]) -> Result<(), OutputError> {
        self.write_with(|file| file.write_all(bytes))
    }

    /// Replaces the file with what `fill` writes, or leaves it as it was.
    pub fn write_with<T>(&self, fill: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, OutputError> {
        on(&self.path, || match &self.place {
            Place::Stream(stream) => Ok(fill(&mut stream.try_clone()?)?),
            Place::Regular { target, .. } => {
                let mut partial = Partial::create(target)?;
                let result = fill(&mut partial.file)?;
                partial.rename_to(target)?;
                Ok(result)
            }
        })
    }

    /// Removes the file, if it is there.
    pub fn remove(&self) -> Result<(), OutputError> {
        on(&self.path, || match &self.place {
            Place::Regular { target, .. } => Ok(remove(target)?),
            Place::Stream(_) => Ok(()),
        })
    }
}

/// A version in the making. Dropping it unfinished removes it.
struct Partial {
    file: File,
    path: PathBuf,
}

impl Partial {
    fn create(target: &Path) -> io::Result<Self> {
        let path = with_suffix(target, PARTIAL);
        // Removed and not emptied, since it may be a link to something else.
        remove(&path)?;
        Ok(Self { file: File::create_new(&path)?, path })
    }

    fn rename_to(self, target: &Path) -> io::Result<()> {
        // Not every file system has permissions, or can sync a folder.
        target.metadata().and_then(|old| self.file.set_permissions(old.permissions())).ok();
        self.file.sync_all()?;
        fs::rename(&self.path, target)?;
        File::open(target.with_file_name("")).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        // The error that led here is the one to tell.
        remove(&self.path).ok();
    }
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
