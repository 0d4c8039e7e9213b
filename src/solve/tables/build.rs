//! Builds a table: checks for room, solves with checkpoints, and puts the file in place only when it is whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::board::TableKind;
use super::error::{At, Problem, TableError};
use super::file::{ENTRY, Reader};
use super::save::save;
use super::solver::{Plan, Solver};
use super::{path_in, resources};
use crate::system::pacer::Pacer;
use crate::system::staged::{self, StagedFile};

/// Memory for the file's directory, the blocks on their way out and the program itself.
const HEADROOM: u64 = 100_000_000;
/// Disk space for a file's counts and model.
const HEADER: u64 = 600_000;
/// The share of a build that goes into writing the table.
const SAVING: f64 = 0.08;

/// What a running build reports.
#[derive(Debug)]
pub enum Event {
    /// The checkpoint had every position up to this many turns from the end.
    Resumed {
        turns: usize,
        done: f64,
    },
    /// The checkpoint cannot be used, so the build starts afresh.
    Discarded(TableError),
    /// The positions this many turns from the end are next. `done` estimates the share of the build behind it.
    Solving {
        turns: usize,
        done: f64,
    },
    Checkpointing,
    Saving {
        done: f64,
    },
}

/// A build that has the table's lock, and has not yet claimed its memory.
pub struct Build {
    plan: Plan,
    files: Files,
}

impl Build {
    pub fn new(dir: &Path, kind: TableKind, pawns: u8) -> Result<Self, TableError> {
        Ok(Self { files: Files::lock(dir, kind)?, plan: Plan::new(kind, pawns).at(dir)? })
    }

    /// The bytes of memory that it needs.
    pub fn memory(&self) -> u64 {
        self.plan.memory() + HEADROOM
    }

    /// The bytes of disk that it needs: a checkpoint stays until the next file is whole.
    pub fn disk(&self) -> u64 {
        let positions = self.plan.row_count() as u64 * self.plan.width() as u64;
        // Half a byte a position, and a row's length and the coder's state.
        let file = HEADER + positions / 2 + (self.plan.row_count() * 7 + self.plan.sets.len() * 2 * ENTRY) as u64;
        2 * file - self.files.checkpoint.metadata().map_or(0, |checkpoint| checkpoint.len().min(file))
    }

    /// Fails if the memory or the disk space is not there.
    pub fn check_room(&self) -> Result<(), TableError> {
        let table = &self.files.table;
        resources::check_memory(self.memory()).at(table)?;
        resources::check_disk(&self.files.dir, self.disk()).at(table)
    }

    /// Solves the game and writes the table, with checkpoints between passes as a [`Pacer`] of `interval` allows.
    pub fn run(self, interval: Option<Duration>, report: impl Fn(Event)) -> Result<(), TableError> {
        let Self { plan, files } = self;
        let mut solver = start(plan, &files, &report)?;
        let mut pacer = Pacer::new(interval);
        loop {
            let turns = solver.counts.len();
            report(Event::Solving { turns, done: solved(solver.plan.kind, turns) });
            if !solver.pass() {
                break;
            }
            if pacer.is_due() {
                report(Event::Checkpointing);
                pacer.time(|| files.replace(&files.checkpoint, |file| save(&solver, false, file, |_| {})))?;
            }
        }
        let progress = |saved| report(Event::Saving { done: 1.0 - SAVING * (1.0 - saved) });
        files.replace(&files.table, |file| save(&solver, true, file, progress))?;
        remove(&files.checkpoint)
    }
}

/// A solver at the checkpoint if there is a sound one, else at the beginning.
fn start(plan: Plan, files: &Files, report: impl Fn(Event)) -> Result<Solver, TableError> {
    let (kind, pawns) = (plan.kind, plan.index.pawns);
    let mut solver = Solver::new(plan).at(&files.table)?;
    let restored = Reader::open(&files.checkpoint, kind).and_then(|checkpoint| match checkpoint {
        Some(checkpoint) if checkpoint.header.pawns == pawns => solver.restore(&checkpoint).map(|()| true),
        _ => Ok(false),
    });
    match restored.at(&files.checkpoint) {
        Ok(true) => report(Event::Resumed { turns: solver.counts.len() - 1, done: solved(kind, solver.counts.len()) }),
        Ok(false) => {}
        Err(error) => {
            report(Event::Discarded(error));
            drop(solver);
            solver = Plan::new(kind, pawns).and_then(Solver::new).at(&files.table)?;
        }
    }
    Ok(solver)
}

/// The share of a build that goes into the passes before this one: a curve fitted to full builds.
fn solved(kind: TableKind, turns: usize) -> f64 {
    let half_way: f64 = match kind {
        TableKind::Neutron | TableKind::Restricted | TableKind::DoubleRestricted => 19.0,
        TableKind::Bobail => 44.0,
    };
    (1.0 - SAVING) * (1.0 - 0.5f64.powf((turns as f64 / half_way).powf(1.3)))
}

/// The files of one table's build. Holding this keeps other builds of that table out.
struct Files {
    dir: PathBuf,
    table: PathBuf,
    checkpoint: PathBuf,
    partial: PathBuf,
    _lock: File,
}

impl Files {
    fn lock(dir: &Path, kind: TableKind) -> Result<Self, TableError> {
        fs::create_dir_all(dir).at(dir)?;
        let table = path_in(dir, kind);
        let lock_path = table.with_extension("lock");
        let lock = staged::lock(&lock_path).at(&lock_path)?.ok_or(Problem::Busy).at(&table)?;
        let [checkpoint, partial] = ["checkpoint", "partial"].map(|extension| table.with_extension(extension));
        remove(&partial)?;
        Ok(Self { dir: dir.to_owned(), table, checkpoint, partial, _lock: lock })
    }

    /// Replaces `path` in one step with what `write` produces, or leaves it as it was.
    fn replace(&self, path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<(), TableError> {
        let mut staged = StagedFile::named(&self.partial, path).at(path)?;
        write(&mut staged.file).and_then(|()| staged.finish()).at(path)
    }
}

/// Removes a file if it is there.
fn remove(path: &Path) -> Result<(), TableError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error).at(path),
        _ => Ok(()),
    }
}
