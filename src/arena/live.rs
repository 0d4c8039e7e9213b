//! The file through which a match is watched. docs/matches.md has the format.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::runner::MatchPlan;
use crate::record::Record;
use crate::record::collection::Results;
use crate::rules::variants::own_definition;
use crate::rules::{Move, Position, Ruleset};
use crate::system::output::{OutputError, OutputFile, Replace};

const FORMAT: &str = "neutron-match";
const VERSION: u32 = 1;
/// The shortest time between two versions of the file.
pub const INTERVAL: Duration = Duration::from_millis(200);
/// The file is written this often even if nothing has happened, so that a reader can tell a slow match from a dead one.
const HEARTBEAT: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MatchState {
    Running,
    Finished,
    Interrupted,
}

#[derive(Serialize)]
struct Content {
    format: &'static str,
    version: u32,
    state: MatchState,
    /// Unix time in milliseconds.
    updated: i64,
    variant: Ruleset,
    definition: Option<String>,
    move_limit: u32,
    total_games: u64,
    results: Results,
    games: Vec<LiveGame>,
}

#[derive(Clone, Serialize)]
struct LiveGame {
    round: Option<String>,
    white: Option<String>,
    black: Option<String>,
    fen: Position,
    moves: Vec<Move>,
    comments: Vec<String>,
    position: Position,
    white_ms: Option<u64>,
    black_ms: Option<u64>,
    result: String,
    reason: Option<String>,
}

/// The latest game of each worker.
#[derive(Default)]
pub struct CurrentGames {
    games: Mutex<BTreeMap<usize, LiveGame>>,
    has_changed: AtomicBool,
}

impl CurrentGames {
    /// `position` is the one after the record's turns, and `clocks` are White's and Black's.
    pub fn set(&self, worker: usize, record: &Record, position: Position, clocks: [Option<Duration>; 2]) {
        let [round, white, black, reason] =
            ["Round", "White", "Black", "Reason"].map(|name| record.tag(name).map(String::from));
        let [white_ms, black_ms] = clocks.map(|clock| Some(clock?.as_millis() as u64));
        let (moves, comments) = record.turns.iter().map(|turn| (turn.mv, turn.comment.clone())).unzip();
        let (fen, result) = (record.start, record.result.to_string());
        let game = LiveGame { round, white, black, fen, moves, comments, position, white_ms, black_ms, result, reason };
        self.games().insert(worker, game);
        self.has_changed.store(true, Relaxed);
    }

    fn games(&self) -> MutexGuard<'_, BTreeMap<usize, LiveGame>> {
        self.games.lock().expect("no holder of the lock panics")
    }
}

pub struct LiveFile {
    file: OutputFile,
    written: Option<Instant>,
    has_failed: bool,
}

impl LiveFile {
    /// Only the live file of an earlier match is replaced.
    pub fn claim(path: &Path) -> Result<Self, OutputError> {
        let magic = format!("{{\"format\":\"{FORMAT}\"");
        let file =
            OutputFile::claim(path, Replace::Format { magic: magic.as_bytes(), name: "the live file of a match" })?;
        Ok(Self { file, written: None, has_failed: false })
    }

    /// Writes the file if that is due. Returns a failure only the first time that there is one.
    pub fn update(
        &mut self,
        state: MatchState,
        plan: &MatchPlan,
        results: impl FnOnce() -> Results,
    ) -> Option<OutputError> {
        let current = plan.current.as_ref()?;
        let wait = if current.has_changed.load(Relaxed) { INTERVAL } else { HEARTBEAT };
        if state == MatchState::Running && self.written.is_some_and(|written| written.elapsed() < wait) {
            return None;
        }
        current.has_changed.store(false, Relaxed);
        let games = current.games().values().cloned().collect();
        let content = Content {
            format: FORMAT,
            version: VERSION,
            state,
            updated: jiff::Timestamp::now().as_millisecond(),
            variant: plan.request.variant,
            definition: own_definition(plan.request.variant),
            move_limit: plan.request.move_limit,
            total_games: plan.schedule.game_count(),
            results: results(),
            games,
        };
        let outcome = self.file.write(&serde_json::to_vec(&content).expect("all its keys are text"));
        self.written = Some(Instant::now());
        outcome.err().filter(|_| !std::mem::replace(&mut self.has_failed, true))
    }
}
