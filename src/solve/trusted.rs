//! The files that need no checking, known by the SHA-256 of their content: proofs that this user's program has checked,
//! and checkpoints that it has written.

use std::fs;
use std::path::PathBuf;

use crate::system::data_folder;
use crate::system::output::{OutputFile, Replace};

/// A SHA-256.
pub(crate) type Fingerprint = sha2::digest::Output<sha2::Sha256>;

/// A folder with an empty file for each fingerprint. Where it cannot be written, files are simply checked again.
#[derive(Clone, Debug)]
pub struct TrustedFiles(Option<PathBuf>);

impl TrustedFiles {
    /// Those in the user's data folder.
    pub fn of_user() -> Self {
        Self(data_folder("trusted"))
    }

    /// Those in another folder. With `None` no file is trusted.
    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        Self(folder)
    }

    pub(crate) fn contains(&self, fingerprint: &Fingerprint) -> bool {
        self.path(fingerprint).is_some_and(|path| path.is_file())
    }

    pub(crate) fn insert(&self, fingerprint: &Fingerprint) {
        if self.0.as_ref().is_some_and(|folder| fs::create_dir_all(folder).is_ok()) {
            self.entry(fingerprint).and_then(|entry| entry.write(&[]).ok());
        }
    }

    pub(crate) fn remove(&self, fingerprint: &Fingerprint) {
        self.entry(fingerprint).and_then(|entry| entry.remove().ok());
    }

    fn entry(&self, fingerprint: &Fingerprint) -> Option<OutputFile> {
        OutputFile::claim(&self.path(fingerprint)?, Replace::Nothing).ok()
    }

    fn path(&self, fingerprint: &Fingerprint) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(format!("{fingerprint:x}")))
    }
}
