//! Files in the user's data folder, for games that would otherwise be lost.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, io};

use neutron::system::data_folder;
use tempfile::{Builder, TempPath};

/// The games of a match that is broken off sooner are not kept.
const WORTH_KEEPING: Duration = Duration::from_secs(60);

/// An empty file in one of the data folders, named after the time. Dropping it removes it.
pub fn new_file(folder: &str) -> io::Result<TempPath> {
    let folder = data_folder(folder).ok_or_else(|| io::Error::other("the system has no data folder for this user"))?;
    fs::create_dir_all(&folder)?;
    let time = jiff::Timestamp::now().strftime("%Y-%m-%d-%H%M%S-").to_string();
    Ok(Builder::new().prefix(&time).suffix(".pgn").tempfile_in(folder)?.into_temp_path())
}

/// The file of a match for which the user has named none.
pub struct SpareFile {
    file: TempPath,
    worthwhile_from: Instant,
    is_named: bool,
}

impl SpareFile {
    pub fn new(file: TempPath) -> Self {
        Self { file, worthwhile_from: Instant::now() + WORTH_KEEPING, is_named: false }
    }

    pub fn path(&self) -> PathBuf {
        self.file.to_path_buf()
    }

    /// How to resume from the file, the first time that it is worth keeping. A kill would leave no chance to say so.
    pub fn news(&mut self) -> Option<String> {
        let advice = if self.is_named { None } else { self.advice() };
        self.is_named |= advice.is_some();
        advice
    }

    /// Ends a match that is unfinished, and says how to resume it if the file is worth keeping.
    pub fn break_off(self) -> Option<String> {
        self.advice().filter(|_| self.file.keep().is_ok())
    }

    fn advice(&self) -> Option<String> {
        let has_games = || self.file.metadata().is_ok_and(|file| file.len() > 0);
        (Instant::now() >= self.worthwhile_from && has_games()).then(|| {
            format!("the games are in {}; give that file to --pgn, with --resume, to go on later", self.file.display())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_match_that_is_broken_off_leaves_its_games() {
        for (is_long, games, is_broken_off) in
            [(true, "*", true), (false, "*", true), (true, "", true), (true, "*", false)]
        {
            let folder = tempfile::tempdir().unwrap();
            let mut spare = SpareFile::new(Builder::new().tempfile_in(&folder).unwrap().into_temp_path());
            let (path, is_worthwhile) = (spare.path(), is_long && !games.is_empty());
            fs::write(&path, games).unwrap();
            spare.worthwhile_from = Instant::now() + Duration::from_secs(if is_long { 0 } else { 3600 });
            assert_eq!((spare.news().is_some(), spare.news()), (is_worthwhile, None));
            let advice = is_broken_off.then_some(spare).and_then(SpareFile::break_off);
            assert_eq!([advice.is_some(), path.exists()], [is_worthwhile && is_broken_off; 2]);
        }
    }
}
