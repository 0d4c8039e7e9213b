//! When `solve` values every position of a game in memory, which is the one way to prove most draws.

use std::time::Duration;

use web_time::Instant;

use super::{Answer, Task, Tell};
use crate::engine::from_tables::Tables;
use crate::error::EngineError;
use crate::rules::History;
use crate::search::MustStop;
use crate::solve::prover::{Prover, Run};
use crate::solve::tables::{PassCheckpoint, Problem, Size, TableError};

/// About what one of the prover's expansions takes. A limit on expansions is turned into time by it.
pub const EXPANSION: Duration = Duration::from_micros(3);
/// Before a long solution, the prover gets this share of its time to find a win.
const PROVER_SHARE: u32 = 8;

/// What a solution may take.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub megabytes: usize,
    pub threads: usize,
    pub time: Duration,
    /// Whether it may write checkpoints to the user's data folder.
    pub keeps_work: bool,
    /// The time between checkpoints, in place of a minute or more.
    pub interval: Option<Duration>,
}

/// A game that can be solved within an allowance.
pub struct WholeGame<'a> {
    game: &'a History,
    size: Size,
    allowance: Allowance,
    /// Whether it takes so little that nothing else is worth trying.
    is_quick: bool,
}

impl<'a> WholeGame<'a> {
    /// `None` if the game is over or too large, or if a solution is at hand or not wanted.
    pub fn within(allowance: Allowance, game: &'a History, tables: &mut Tables) -> Result<Option<Self>, EngineError> {
        let Allowance { megabytes, threads, time, .. } = allowance;
        if tables.ignored || game.outcome().is_some() || tables.solution(&game.position())?.is_some() {
            return Ok(None);
        }
        let fits = |size: &Size| size.memory >> 20 < megabytes as u64 && size.time() / threads as u32 <= time;
        let is_quick = |size: Size| size.is_small() && size.time() <= time / 2;
        Ok(Size::of(&game.position()).filter(fits).map(|size| Self { game, size, allowance, is_quick: is_quick(size) }))
    }

    /// Leaves the solution in `tables`, unless it is stopped or the memory is not free.
    pub fn solve(self, tables: &mut Tables, must_stop: MustStop, tell: &mut Tell) -> Result<(), EngineError> {
        let (start, mut seconds_told) = (Instant::now(), None);
        let (position, Allowance { threads, keeps_work, interval, .. }) = (self.game.position(), self.allowance);
        let checkpoint = PassCheckpoint::in_data_folder(&position, interval).filter(|_| keeps_work);
        let solved = tables.solve_in_memory(&position, threads, checkpoint, &mut |distance, note| {
            let time = start.elapsed();
            if seconds_told.replace(time.as_secs()) != Some(time.as_secs()) || note.is_some() {
                tell(&Answer { pass: Some((self.size, distance)), time, ..Answer::default() }, Vec::from_iter(note));
            }
            !must_stop()
        });
        match solved {
            Err(TableError { problem: Problem::Short { .. }, .. }) => Ok(()),
            solved => Ok(solved?),
        }
    }

    /// Whether the prover does the task in a fraction of the time. The win is then in its table.
    pub fn is_needless(&self, task: &Task, prover: &mut Prover, must_stop: MustStop) -> bool {
        if self.is_quick || task.every_turn {
            return false;
        }
        let end = prover.nodes + (self.size.time() / PROVER_SHARE).div_duration_f64(EXPANSION) as u64;
        let mut run = Run::new(prover, self.game, &task.winners);
        while run.is_open() && prover.nodes < end && !must_stop() {
            run.advance(prover, end - prover.nodes, must_stop);
        }
        run.win.is_some()
    }
}
