//! The PGN file of a match, which is all that resuming needs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::player::Entrant;
use super::runner::MatchPlan;
use super::schedule::ScheduledGame;
use super::{EVENT, Error, MatchRequest};
use crate::record::collection::Standings;
use crate::record::{GameResult, Numbering, Reader, Record};
use crate::rules::History;
use crate::system::output::{Journal, OutputProblem};

/// Enough games to notice another book. Random openings take too long to draw them all again.
const OPENINGS_CHECKED: usize = 200;

pub struct PgnFile(Journal);

impl PgnFile {
    /// Opens or creates the file, and keeps other matches out of it.
    pub fn open(path: &Path, resume: bool) -> Result<Self, Error> {
        let journal = if resume { Journal::resume(path) } else { Journal::create(path) };
        journal.map(Self).map_err(|error| match error.problem {
            OutputProblem::Occupied(_) => {
                Error::file(path, "it is not empty; add --resume to continue its match, or name another file")
            }
            _ => error.into(),
        })
    }

    /// Whether the file was begun by version 0.1 or 0.2, which left the engines' tables on and wrote no `MoveLimit`.
    pub fn is_from_before_0_3(&self, request: &MatchRequest) -> bool {
        let Ok(mut reader) = self.reader(request) else { return false };
        matches!(reader.next(), Some(Ok(game)) if game.move_limit().is_none()) && reader.closed_at() > 0
    }

    /// Counts the games already played and returns them. A last game that was cut off is removed.
    pub fn resume(
        &self,
        plan: &MatchPlan,
        entrants: &[Entrant],
        standings: &mut Standings,
    ) -> Result<HashSet<ScheduledGame>, Error> {
        let refuse = |problem: String| Error::file(self.0.path(), format!("cannot resume: {problem}"));
        let mut reader = self.reader(&plan.request).map_err(|error| refuse(error.to_string()))?;
        let mut done = HashSet::new();
        let mut end = 0;
        while let Some(record) = reader.next() {
            if reader.closed_at() == end && !record.as_ref().is_err_and(|error| error.fault.is_fatal()) {
                if reader.next().is_some() {
                    return Err(refuse(format!("game {} has no result", done.len() + 1)));
                }
                break;
            }
            end = reader.closed_at();
            let mut record = record.map_err(|error| refuse(error.to_string()))?;
            record.set_tag("MoveLimit", record.move_limit().unwrap_or(History::DEFAULT_MOVE_LIMIT));
            let number = done.len() + 1;
            let game = identify(plan, entrants, &record, number <= OPENINGS_CHECKED)
                .map_err(|problem| refuse(format!("game {number} {problem}")))?;
            if !done.insert(game) {
                return Err(refuse(format!("round {game} is there twice")));
            }
            standings.add(&record);
        }
        let gap = self.gap_after(end).map_err(|error| refuse(error.to_string()))?;
        let gap = gap.ok_or_else(|| refuse("it holds something other than this match".into()))?;
        self.0.truncate(end)?;
        self.0.append(gap.as_bytes())?;
        Ok(done)
    }

    pub fn append(&self, game: &Record) -> Result<(), Error> {
        Ok(self.0.append(game.to_string().as_bytes())?)
    }

    fn reader(&self, request: &MatchRequest) -> io::Result<Reader<BufReader<&File>>> {
        self.0.file().rewind()?;
        Ok(Reader::new(BufReader::new(self.0.file()), request.variant, &request.catalog, Numbering::Usual))
    }

    /// The line ends that must follow byte `end` before another game. `None` if what is there now may not be cut off,
    /// being neither space nor the start of one of our games.
    fn gap_after(&self, end: u64) -> io::Result<Option<&'static str>> {
        let mut bytes = Vec::new();
        self.0.file().seek(SeekFrom::Start(end.saturating_sub(1)))?;
        self.0.file().take(256).read_to_end(&mut bytes)?;
        let (last, tail) = bytes.split_at(bytes.len().min(usize::from(end > 0)));
        let (tail, ours) = (tail.trim_ascii_start(), format!("[Event \"{EVENT}\"]"));
        let may_go =
            if tail.is_empty() { bytes.len() < 256 } else { tail.iter().zip(ours.bytes()).all(|(&a, b)| a == b) };
        Ok(may_go.then_some(match last {
            [] => "",
            [b'\n'] => "\n",
            _ => "\n\n",
        }))
    }
}

/// Which game of the match this is, or how it differs from what the match would have played.
fn identify(
    plan: &MatchPlan,
    entrants: &[Entrant],
    record: &Record,
    check_opening: bool,
) -> Result<ScheduledGame, String> {
    let round = record.tag("Round").unwrap_or("?");
    let game = plan.schedule.find(round).ok_or(format!("is of round {round}, outside these --games and --shard"))?;
    let line = if check_opening { plan.openings.get(game.round) } else { History::new(record.start) };
    let expected = plan.blank_record(entrants, game, &line);
    if record.start.ruleset() != plan.request.variant {
        return Err(format!("is of {}", record.start.ruleset().unlike(plan.request.variant)));
    }
    for (name, value) in &expected.tags {
        let found = record.tag(name).unwrap_or_default();
        if found != value {
            return Err(format!("has {name} \"{found}\" where this match has \"{value}\""));
        }
    }
    if check_opening && (record.start != expected.start || record.opening() != expected.opening()) {
        return Err("has another opening than this match gives it".into());
    }
    if record.result == GameResult::Unfinished {
        return Err("has no result".into());
    }
    Ok(game)
}
