//! Keeps the passes of a game that is solved in memory. The user has not asked for the file, so no fault of it is an error.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::{Scope, Solver, Table};
use crate::rules::Position;
use crate::solve::tables::longest_win;
use crate::system::data_folder;
use crate::system::output::{OutputError, OutputFile, Replace};
use crate::system::pacer::Pacer;

/// Is told the distance that has been reached, and any news for the user. It answers whether to go on.
pub type GoesOn<'a> = dyn FnMut(usize, Option<String>) -> bool + 'a;

/// A file that is made once the first checkpoint is due, and removed when the game is solved.
pub struct PassCheckpoint {
    path: PathBuf,
    file: Option<OutputFile>,
    pacer: Pacer,
}

impl PassCheckpoint {
    /// Every position with the same rules and pieces shares it.
    pub fn in_data_folder(position: &Position, interval: Option<Duration>) -> Option<Self> {
        let path = data_folder("solving")?.join(format!("{}.checkpoint", Scope::of(position)?.file_stem()));
        Some(Self::new(path, interval))
    }

    pub(super) fn new(path: PathBuf, interval: Option<Duration>) -> Self {
        Self { path, file: None, pacer: Pacer::new(interval) }
    }

    /// As [`Table::solve`], from the last checkpoint on.
    pub fn solve(mut self, scope: Scope, threads: usize, goes_on: &mut GoesOn) -> Option<Table> {
        let (resumed, mut note) = match Solver::resume(&self.path, scope, threads) {
            Ok(None) => (None, None),
            Ok(resumed) => (resumed, Some(format!("Resuming the whole game from {}.", self.path.display()))),
            Err(problem) => (None, Some(format!("warning: starting afresh: {}: {problem}", self.path.display()))),
        };
        let mut solver = resumed.or_else(|| Solver::new(scope, None, threads, &mut || goes_on(0, None)))?;
        loop {
            let turns = solver.totals.counts.len();
            if !goes_on(turns, note.take()) {
                return None;
            }
            if !solver.pass(&mut || goes_on(turns, None))? {
                break;
            }
            // The file shows its pieces by a position that takes more than a turn to win.
            if self.pacer.is_due() && longest_win(&solver.totals.counts) > Some(1) {
                note = self
                    .save(&solver)
                    .unwrap_or_else(|error| Some(format!("warning: no checkpoint was written: {error}")));
            }
        }
        fs::remove_file(&self.path).ok();
        Some(solver.into_table())
    }

    /// The first time, it returns a note of where the file is.
    fn save(&mut self, solver: &Solver) -> Result<Option<String>, OutputError> {
        let Self { path, file, pacer } = self;
        let note = format!("Keeping the whole game's work in {}. The same command goes on from it.", path.display());
        let note = file.is_none().then_some(note);
        pacer.time(|| {
            let file = match file {
                Some(file) => file,
                None => {
                    // If the folder cannot be made, claiming the file says so.
                    fs::create_dir_all(path.with_file_name("")).ok();
                    file.insert(OutputFile::claim(path, Replace::Anything)?)
                }
            };
            file.write_with(|file| solver.save(false, file, &|_| {})).map(|()| note)
        })
    }
}
