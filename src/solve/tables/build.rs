//! Builds a table: checks for room, solves with checkpoints, and puts the file in place only when it is whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::error::{At, Problem, TableError};
use super::five::{self, FULL_PAWNS, TableKind};
use super::table::{Subject, Table, Tick};
use super::{general, resources};
use crate::rules::Ruleset;
use crate::system::output::{OutputFile, Replace};
use crate::system::pacer::Pacer;

/// Memory for the program itself, and for the file on its way out.
const HEADROOM: u64 = 15_000_000;
/// The share of a build that goes into writing the table.
const SAVING: f64 = 0.08;

/// What a running build reports. `done` estimates the share of the build that is behind it.
#[derive(Debug)]
pub enum Event {
    /// It goes on from a checkpoint.
    Resumed {
        /// The checkpoint had every position up to this many turns from the end.
        turns: usize,
        /// From 0 to 1.
        done: f64,
    },
    /// The checkpoint cannot be used, so the build starts afresh.
    Discarded(TableError),
    /// A pass begins.
    Solving {
        /// It finds the positions this many turns from the end.
        turns: usize,
        /// From 0 to 1.
        done: f64,
    },
    /// A checkpoint is being written.
    Checkpointing,
    /// The table is being written.
    Saving {
        /// From 0 to 1.
        done: f64,
    },
}

/// Why a variant can have no table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unsolvable {
    /// Its men are captured and promoted.
    #[error("{0} has no table: only games of the Neutron and Neutreeko families are solved")]
    Chess(Ruleset),
    /// No machine has the memory.
    #[error("{0} has no table: it has far too many positions to fit in memory")]
    TooLarge(Ruleset),
    /// Fewer pawns were asked for in a game that is not one of the 5×5 ones.
    #[error("{0} is solved with the pieces of its start; only the built-in 5x5 games can have 1 to 5 pawns instead")]
    Pawns(Ruleset),
}

/// What a build finds in its table's place.
#[derive(Debug)]
pub enum Existing {
    /// No file, or a table with fewer pawns.
    Nothing,
    /// The table, with every checksum right.
    Sound,
    /// The table, spoilt.
    Damaged(TableError),
}

/// What a build takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Needs {
    /// The positions that it solves.
    pub positions: u64,
    /// Bytes of memory.
    pub memory: u64,
    /// Bytes of disk space, beyond what a checkpoint has now. A checkpoint stays until the next file is whole.
    pub disk: u64,
}

/// The building of one table.
pub struct Build {
    subject: Subject,
    pawns: u8,
    dir: PathBuf,
    path: PathBuf,
}

/// What a build needs of either solver.
trait Passes {
    /// The distance that the next pass finds.
    fn turns(&self) -> usize;
    /// Runs that pass, and returns whether there is more to find.
    fn next_pass(&mut self) -> bool;
    fn write(&self, finished: bool, file: &mut File, progress: &dyn Fn(f64)) -> io::Result<()>;
}

impl Build {
    /// Does nothing yet. With `pawns`, one of the 5×5 games is solved for that many a side.
    pub fn new(dir: &Path, ruleset: Ruleset, pawns: Option<u8>) -> Result<Self, Unsolvable> {
        match (Subject::of(ruleset).ok_or(Unsolvable::Chess(ruleset))?, pawns) {
            (Subject::General(scope), _) if scope.size().is_none() => Err(Unsolvable::TooLarge(ruleset)),
            (subject, None) | (subject @ Subject::Five(_), Some(1..=FULL_PAWNS)) => Ok(Self {
                subject,
                pawns: pawns.unwrap_or(FULL_PAWNS),
                dir: dir.to_owned(),
                path: subject.path_in(dir),
            }),
            _ => Err(Unsolvable::Pawns(ruleset)),
        }
    }

    /// The variant that the table is named after. Others may share it.
    pub fn game(&self) -> Ruleset {
        match self.subject {
            Subject::Five(kind) => kind.ruleset(),
            Subject::General(scope) => scope.ruleset,
        }
    }

    /// The table's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Checks the file in the table's place. It fails if that, or a checkpoint, is something else that may be worth keeping.
    pub fn existing(&self, tick: Tick) -> Result<Existing, TableError> {
        if let Subject::Five(kind) = self.subject
            && let Some(pawns) = five::pawns_in(&self.checkpoint(), kind).filter(|&pawns| pawns > self.pawns)
        {
            return Err(Problem::MorePawns(pawns)).at(&self.checkpoint());
        }
        let checked = |table: Table| table.verify_checksums(tick).map(|()| table.summary().pawns.unwrap_or(self.pawns));
        match Table::open(&self.dir, self.game()).and_then(|table| table.map(checked).transpose()) {
            Ok(Some(pawns)) if pawns > self.pawns => Err(Problem::MorePawns(pawns)).at(&self.path),
            Ok(pawns) => Ok(if pawns == Some(self.pawns) { Existing::Sound } else { Existing::Nothing }),
            Err(error) if error.is_damage() => Ok(Existing::Damaged(error)),
            Err(error) => Err(error),
        }
    }

    /// The size of the work.
    pub fn needs(&self) -> Result<Needs, TableError> {
        let (positions, memory, file) = match self.subject {
            Subject::Five(kind) => five::needs(kind, self.pawns).at(&self.path)?,
            Subject::General(scope) => {
                scope.size().map(|size| (size.positions, size.memory, size.disk)).expect("`new` has checked it")
            }
        };
        let kept = self.checkpoint().metadata().map_or(0, |checkpoint| checkpoint.len().min(file));
        Ok(Needs { positions, memory: memory + HEADROOM, disk: 2 * file - kept })
    }

    /// Fails if the memory or the disk space is not there.
    pub fn check_room(&self, needs: Needs) -> Result<(), TableError> {
        resources::check_memory(needs.memory).at(&self.path)?;
        fs::create_dir_all(&self.dir).at(&self.dir)?;
        resources::check_disk(&self.dir, needs.disk).at(&self.path)
    }

    /// Solves the game on the threads of the current rayon pool, and replaces the table's file. It writes a checkpoint
    /// between passes after each `interval`, which by default is a minute or more.
    pub fn run(&self, interval: Option<Duration>, report: impl Fn(Event)) -> Result<(), TableError> {
        fs::create_dir_all(&self.dir).at(&self.dir)?;
        let table = OutputFile::claim(&self.path, Replace::Anything)?;
        let checkpoint = OutputFile::claim(&self.checkpoint(), Replace::Anything)?;
        let (mut solver, mut pacer) = (self.start(&report)?, Pacer::new(interval));
        loop {
            report(Event::Solving { turns: solver.turns(), done: self.done_before(solver.turns()) });
            if !solver.next_pass() {
                break;
            }
            if pacer.is_due() {
                report(Event::Checkpointing);
                pacer.time(|| checkpoint.write_with(|file| solver.write(false, file, &|_| {})))?;
            }
        }
        let progress = |saved| report(Event::Saving { done: 1.0 - SAVING * (1.0 - saved) });
        table.write_with(|file| solver.write(true, file, &progress))?;
        Ok(checkpoint.remove()?)
    }

    fn checkpoint(&self) -> PathBuf {
        self.path.with_extension("checkpoint")
    }

    /// A solver at the checkpoint if there is a sound one, else at the beginning.
    fn start(&self, report: impl Fn(Event)) -> Result<Box<dyn Passes>, TableError> {
        fn boxed(solver: impl Passes + 'static) -> Box<dyn Passes> {
            Box::new(solver)
        }
        let (path, threads) = (self.checkpoint(), rayon::current_num_threads());
        let resumed = match self.subject {
            Subject::Five(kind) => five::Solver::resume(&path, kind, self.pawns).map(|solver| solver.map(boxed)),
            Subject::General(scope) => general::Solver::resume(&path, scope, threads).map(|solver| solver.map(boxed)),
        };
        match resumed.at(&path) {
            Ok(Some(solver)) => {
                report(Event::Resumed { turns: solver.turns() - 1, done: self.done_before(solver.turns()) });
                return Ok(solver);
            }
            Ok(None) => {}
            Err(error) => report(Event::Discarded(error)),
        }
        Ok(match self.subject {
            Subject::Five(kind) => boxed(five::Solver::begin(kind, self.pawns).at(&self.path)?),
            Subject::General(scope) => {
                boxed(general::Solver::new(scope, None, threads, &mut || true).expect("nothing stops it"))
            }
        })
    }

    /// The share of a build that goes into the passes before this one: a curve fitted to full builds of the 5×5 games.
    fn done_before(&self, turns: usize) -> f64 {
        let half_way: f64 = match self.subject {
            Subject::Five(TableKind::Bobail) => 44.0,
            Subject::Five(_) => 19.0,
            Subject::General(_) => 30.0,
        };
        (1.0 - SAVING) * (1.0 - 0.5f64.powf((turns as f64 / half_way).powf(1.3)))
    }
}

impl Passes for five::Solver {
    fn turns(&self) -> usize {
        self.counts.len()
    }

    fn next_pass(&mut self) -> bool {
        self.pass()
    }

    fn write(&self, finished: bool, file: &mut File, progress: &dyn Fn(f64)) -> io::Result<()> {
        five::save(self, finished, file, progress)
    }
}

impl Passes for general::Solver {
    fn turns(&self) -> usize {
        self.totals.counts.len()
    }

    fn next_pass(&mut self) -> bool {
        self.pass(&mut || true).expect("nothing stops it")
    }

    fn write(&self, finished: bool, file: &mut File, progress: &dyn Fn(f64)) -> io::Result<()> {
        self.save(finished, file, progress)
    }
}
