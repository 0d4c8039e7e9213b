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
    /// This release's, in the user's data folder. Machines that work together name a shared one in `NEUTRON_TRUSTED`.
    pub fn of_user() -> Self {
        let shared = std::env::var_os("NEUTRON_TRUSTED").filter(|name| !name.is_empty());
        let folder = shared.map(PathBuf::from).or_else(|| data_folder("trusted"));
        Self(folder.map(|folder| folder.join(env!("CARGO_PKG_VERSION"))))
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
