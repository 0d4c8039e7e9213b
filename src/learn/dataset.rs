//! A folder of numbered data files, made in parallel, in shards, and over several runs.

use std::collections::HashSet;
use std::io::BufRead;
use std::path::PathBuf;
use std::sync::Arc;

use rand::SeedableRng;
use rayon::prelude::*;

use super::self_play::{Labelling, Lesson, PATIENCE, SelfPlayer};
use super::{DataFile, Rng, Sample, TrainError, exact};
use crate::eval::{self, Layout, Network, View};
use crate::record::{Fault, LineReader, ReadError};
use crate::rules::Ruleset;
use crate::rules::variants::Catalog;
use crate::solve::tables::Solution;
use crate::system::digest::short_digest;
use crate::system::output::{OutputFile, Replace};
use crate::system::shard::Shard;

/// Where a dataset's labels come from.
pub enum Source<'a> {
    /// The engine's games against itself.
    SelfPlay {
        /// For each turn.
        nodes: u64,
        /// The network that plays.
        network: Arc<Network>,
    },
    /// Random walks through a solved game.
    Exact(&'a dyn Solution),
}

/// Numbered files, each fixed by these settings and its number.
pub struct Dataset<'a> {
    /// The folder, which must exist.
    pub dir: PathBuf,
    /// The game.
    pub variant: Ruleset,
    /// What labels the positions.
    pub source: Source<'a>,
    /// It is part of the files' names.
    pub seed: u32,
    /// In each file.
    pub positions: usize,
    /// Positions that tests use, and that a network must therefore not be shown.
    pub excluded: HashSet<View>,
}

impl Dataset<'_> {
    /// The numbers of the shard's files, among the first `files`, that are still to be made. It fails if any of the
    /// `files` is there from a run with other settings, or is cut short.
    pub fn missing(&self, files: u32, shard: Shard) -> Result<Vec<u32>, TrainError> {
        let settings = self.settings();
        for path in (0..files).map(|number| self.path(number)).filter(|path| path.exists()) {
            let (made_with, samples) = DataFile::read_summary(&path).map_err(|error| TrainError::file(&path, error))?;
            if made_with != settings {
                let problem = "it was made with other settings or by an earlier release; choose another seed or folder";
                return Err(TrainError::file(path, problem));
            }
            if samples != self.positions as u64 {
                let problem = format!("it has {samples} positions, not {}; delete it, and run again", self.positions);
                return Err(TrainError::file(path, problem));
            }
        }
        Ok(shard.below(files).filter(|&number| !self.path(number).exists()).collect())
    }

    /// Makes the files on the current thread pool, and calls `tick` after each.
    pub fn write(&self, numbers: &[u32], tick: impl Fn() + Sync) -> Result<(), TrainError> {
        let (layout, settings) = (Layout::of(self.variant), self.settings());
        numbers.iter().par_bridge().try_for_each(|&number| {
            let file = OutputFile::claim(&self.path(number), Replace::Nothing)?;
            file.write(&DataFile { layout, settings, samples: self.samples(number)? }.to_bytes())?;
            tick();
            Ok(())
        })
    }

    fn path(&self, number: u32) -> PathBuf {
        self.dir.join(format!("{}-{}-{number:05}.data", self.variant, self.seed))
    }

    fn settings(&self) -> u64 {
        let source = match &self.source {
            Source::SelfPlay { nodes, network } => format!("{nodes} {}", short_digest(&network.to_bytes())),
            Source::Exact(_) => "exact".to_owned(),
        };
        let mut excluded: Vec<_> = self.excluded.iter().map(|view| (view.anchor, view.planes)).collect();
        excluded.sort_unstable();
        short_digest(format!("{} {source} {} {excluded:?}", self.variant.identity(), self.positions).as_bytes())
    }

    fn samples(&self, number: u32) -> Result<Vec<Sample>, TrainError> {
        let mut rng = Rng::seed_from_u64(u64::from(self.seed) << 32 | u64::from(number));
        match &self.source {
            Source::Exact(solution) => {
                self.gather(|samples| Ok(exact::walk(self.variant, *solution, &mut rng, samples)?))
            }
            Source::SelfPlay { nodes, network } => {
                let labelling = Labelling::usual(*nodes);
                let lesson = Lesson { start: self.variant.start(), labelling, known: &|_| None };
                let mut player = SelfPlayer::new(network, rng)?;
                self.gather(|samples| {
                    player.play(&lesson, samples);
                    Ok(())
                })
            }
        }
    }

    /// Plays games until there are samples enough for a file.
    fn gather(
        &self,
        mut play: impl FnMut(&mut Vec<Sample>) -> Result<(), TrainError>,
    ) -> Result<Vec<Sample>, TrainError> {
        let (mut samples, mut game, mut barren) = (Vec::new(), Vec::new(), 0);
        while samples.len() < self.positions {
            play(&mut game)?;
            game.retain(|sample| !self.excluded.contains(&sample.view));
            barren = if game.is_empty() { barren + 1 } else { 0 };
            if barren == PATIENCE {
                return Err(TrainError::barren());
            }
            samples.append(&mut game);
        }
        samples.truncate(self.positions);
        Ok(samples)
    }
}

/// The positions of a file whose lines begin with a variant, a tab and a FEN.
pub fn listed_views(input: impl BufRead, catalog: &Catalog) -> Result<Vec<View>, ReadError> {
    let mut views = Vec::new();
    for (line, text) in (1..).zip(LineReader::new(input)) {
        let text = text?;
        let mut fields = text.split('\t');
        let (name, fen) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
        if !name.is_empty() && !name.eq_ignore_ascii_case("variant") {
            let refuse = |cause: String| ReadError { line, fault: Fault::BadStart(cause) };
            let variant = catalog.find(name).map_err(|error| refuse(error.to_string()))?;
            views.extend(eval::view(&variant.position(fen).map_err(|error| refuse(error.to_string()))?));
        }
    }
    Ok(views)
}
