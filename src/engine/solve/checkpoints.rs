//! Where and when a solve keeps its work.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::rules::History;
use crate::solve::prover::{Checkpoint, CheckpointError, Prover, Resumed};
use crate::solve::trusted::TrustedFiles;
use crate::system::pacer::Pacer;

pub struct Checkpoints<'a> {
    game: &'a History,
    trusted: &'a TrustedFiles,
    /// A file that the user has named. It is written however short the run is.
    named: Option<&'a Path>,
    /// The file in the user's data folder, which is made only once the first checkpoint is due.
    default: Option<PathBuf>,
    open: Option<Checkpoint>,
    pacer: Pacer,
    /// The prover's expansions at the last checkpoint.
    saved_at: Option<u64>,
    /// What the user is still to be told.
    pub notes: Vec<String>,
}

impl<'a> Checkpoints<'a> {
    pub fn new(
        game: &'a History,
        trusted: &'a TrustedFiles,
        named: Option<&'a Path>,
        default: Option<PathBuf>,
        interval: Option<Duration>,
    ) -> Self {
        Self {
            game,
            trusted,
            named,
            default: default.filter(|_| named.is_none()),
            open: None,
            pacer: Pacer::new(interval),
            saved_at: None,
            notes: Vec::new(),
        }
    }

    /// Adds any earlier work to the prover's table, and returns the time that it took.
    pub(super) fn resume(&mut self, prover: &mut Prover) -> Result<Duration, CheckpointError> {
        let Some(path) = self.named.or(self.default.as_deref().filter(|path| path.exists())) else {
            return Ok(Duration::ZERO);
        };
        match Checkpoint::open(path, self.game, self.trusted, prover) {
            Ok((checkpoint, resumed)) => {
                self.open = Some(checkpoint);
                let Some(Resumed { time, is_trusted }) = resumed else { return Ok(Duration::ZERO) };
                self.notes.push(format!("Resuming after {:.0} s, from {}.", time.as_secs_f64(), path.display()));
                let doubt = "That file is from elsewhere, another release or the middle of a run, so its wins are proved again.";
                if !is_trusted {
                    self.notes.push(doubt.to_owned());
                }
                Ok(time)
            }
            Err(error) if self.named.is_some() => Err(error),
            // The user has not asked for this file, so it must not stand in the way.
            Err(error) => {
                self.notes.push(format!("warning: this run keeps no checkpoint: {error}"));
                self.default = None;
                Ok(Duration::ZERO)
            }
        }
    }

    /// Writes a checkpoint if it is time for one. If that fails the run goes on, and the last one stays.
    pub(super) fn save_if_due(&mut self, prover: &mut Prover, time: Duration) {
        if self.pacer.is_due()
            && let Err(error) = self.save(prover, time)
        {
            self.notes.push(format!("warning: no checkpoint was written: {error}"));
        }
    }

    /// Writes a checkpoint, unless the run is too short to have a default one or has done nothing since the last.
    pub fn save(&mut self, prover: &mut Prover, time: Duration) -> Result<(), CheckpointError> {
        if let Some(path) = self.default.as_deref().filter(|_| self.open.is_none() && self.pacer.is_due()) {
            // If the folder cannot be made, opening the file says so.
            fs::create_dir_all(path.with_file_name("")).ok();
            // Another run may have made the file meanwhile. Its work is then taken in, and this run's count kept.
            let nodes = prover.nodes;
            let opened = self.pacer.time(|| Checkpoint::open(path, self.game, self.trusted, prover));
            (self.open, prover.nodes) = (Some(opened?.0), nodes);
            self.notes.push(format!("Keeping the work in {}. The same command goes on from it.", path.display()));
        }
        if let Some(checkpoint) = self.open.as_mut().filter(|_| self.saved_at != Some(prover.nodes)) {
            self.pacer.time(|| checkpoint.save(prover, time))?;
            self.saved_at = Some(prover.nodes);
        }
        Ok(())
    }

    /// Removes the default file, for when a proof holds the result.
    pub fn discard_default(&mut self) -> Result<(), CheckpointError> {
        self.open.take_if(|_| self.named.is_none()).map_or(Ok(()), Checkpoint::remove)
    }
}
