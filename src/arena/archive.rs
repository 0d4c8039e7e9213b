//! The PGN file of a match, which is all that resuming needs.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::schedule::Fixture;
use super::tally::opening;
use super::{EVENT, Error, Match, Tally};
use crate::record::{GameResult, Numbering, Reader, Record};
use crate::rules::History;

/// Enough games to notice another book. Random openings take too long to draw them all again.
const OPENINGS_CHECKED: usize = 200;

pub struct Archive {
    file: File,
    path: PathBuf,
}

impl Archive {
    /// Opens or creates the file, and keeps other matches out of it.
    pub fn open(path: &Path, resume: bool) -> Result<Self, Error> {
        let fail = |error| Error::file(path, error);
        // Not in append mode, in which Windows cannot cut a file.
        let file = File::options().read(resume).write(true).create(true).truncate(false).open(path).map_err(fail)?;
        let metadata = file.metadata().map_err(fail)?;
        // Only Unix's locks let others read along, and a file system without locks is no reason to stop.
        if cfg!(unix) && metadata.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::file(path, "another match is writing to it"));
        }
        if resume && !metadata.is_file() {
            return Err(Error::file(path, "only a regular file can be resumed"));
        }
        if !resume && metadata.is_file() && metadata.len() > 0 {
            return Err(Error::file(path, "it is not empty; add --resume to continue its match, or name another file"));
        }
        Ok(Self { file, path: path.to_owned() })
    }

    /// Counts the games already played and returns them. A last game that was cut off is removed.
    pub fn resume(&mut self, plan: &Match, tally: &mut Tally) -> Result<HashSet<Fixture>, Error> {
        let refuse = |problem: String| Error::file(&self.path, format!("cannot resume: {problem}"));
        let mut reader = Reader::new(BufReader::new(&self.file), plan.variant, &plan.catalog, Numbering::Usual);
        let mut done = HashSet::new();
        let mut end = 0;
        while let Some(game) = reader.next() {
            if reader.closed_at() == end && !game.as_ref().is_err_and(|error| error.fault.is_fatal()) {
                if reader.next().is_some() {
                    return Err(refuse(format!("game {} has no result", done.len() + 1)));
                }
                break;
            }
            end = reader.closed_at();
            let game = game.map_err(|error| refuse(error.to_string()))?;
            let number = done.len() + 1;
            let fixture = identify(plan, &game, number <= OPENINGS_CHECKED)
                .map_err(|problem| refuse(format!("game {number} {problem}")))?;
            if !done.insert(fixture) {
                return Err(refuse(format!("round {fixture} is there twice")));
            }
            tally.add(&game);
        }
        match self.cut_after(end) {
            Ok(true) => Ok(done),
            Ok(false) => Err(Error::file(&self.path, "cannot resume: it holds something other than this match")),
            Err(error) => Err(Error::file(&self.path, error)),
        }
    }

    /// One write a game, so that a kill leaves whole games.
    pub fn append(&mut self, game: &Record) -> Result<(), Error> {
        self.file.write_all(game.to_string().as_bytes()).map_err(|error| Error::file(&self.path, error))
    }

    /// Leaves the file ready for a game after byte `end`, unless what follows is not the start of one of ours.
    fn cut_after(&mut self, end: u64) -> io::Result<bool> {
        let mut bytes = Vec::new();
        self.file.seek(SeekFrom::Start(end.saturating_sub(1)))?;
        (&self.file).take(256).read_to_end(&mut bytes)?;
        let (last, tail) = bytes.split_at(bytes.len().min(usize::from(end > 0)));
        let (tail, ours) = (tail.trim_ascii_start(), format!("[Event \"{EVENT}\"]"));
        let only_space = tail.is_empty() && bytes.len() < 256;
        if !only_space && (tail.is_empty() || !tail.iter().zip(ours.bytes()).all(|(&a, b)| a == b)) {
            return Ok(false);
        }
        self.file.set_len(end)?;
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(match last {
            [] => b"",
            [b'\n'] => b"\n",
            _ => b"\n\n",
        })?;
        Ok(true)
    }
}

/// Which game of the match this is, or how it differs from what the match would have played.
fn identify(plan: &Match, game: &Record, check_opening: bool) -> Result<Fixture, String> {
    let round = game.tag("Round").unwrap_or("?");
    let fixture = plan.schedule.find(round).ok_or(format!("is of round {round}, outside these --games and --shard"))?;
    let line = if check_opening { plan.openings.get(fixture.round) } else { History::new(game.start) };
    let expected = plan.blank_record(fixture, &line);
    if game.start.ruleset() != plan.variant {
        return Err(format!("is of {}", game.start.ruleset().unlike(plan.variant)));
    }
    for (name, value) in &expected.tags {
        let found = game.tag(name).unwrap_or_default();
        if found != value {
            return Err(format!("has {name} \"{found}\" where this match has \"{value}\""));
        }
    }
    if check_opening && (game.start != expected.start || opening(game) != opening(&expected)) {
        return Err("has another opening than this match gives it".into());
    }
    if game.result == GameResult::Unfinished {
        return Err("has no result".into());
    }
    Ok(fixture)
}
