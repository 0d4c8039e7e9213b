//! Files in the user's data folder, for games that would otherwise be lost.

use std::{fs, io};

use neutron::system::data_folder;
use tempfile::{Builder, TempPath};

/// An empty file in one of the data folders, named after the time. Dropping it removes it.
pub fn new_file(folder: &str) -> io::Result<TempPath> {
    let folder = data_folder(folder).ok_or_else(|| io::Error::other("the system has no data folder for this user"))?;
    fs::create_dir_all(&folder)?;
    let time = jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S-").to_string();
    Ok(Builder::new().prefix(&time).suffix(".pgn").tempfile_in(folder)?.into_temp_path())
}
