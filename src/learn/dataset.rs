//! A folder of numbered data files, made in parallel, in shards, and over several runs.

use std::collections::HashSet;
use std::io::{self, BufRead};
use std::path::PathBuf;

use rayon::prelude::*;

use super::{Teacher, chunk, encode};
use crate::engine::Engine;
use crate::error::EngineError;
use crate::eval::{self, View};
use crate::record::{Fault, Lines, ReadError};
use crate::rules::Ruleset;
use crate::rules::variants::Catalog;
use crate::solve::tables::{self, Neutreeko, Table, TableError};
use crate::system::shard::Shard;
use crate::system::staged;

/// Where a dataset's labels come from.
pub enum Source {
    SelfPlay { nodes: u64, network: Option<PathBuf> },
    Exact(Box<Table>),
    Neutreeko,
}

impl Source {
    /// The game's solution: its full table in `dir` or the default folder, unless it needs none.
    pub fn exact(variant: Ruleset, dir: Option<PathBuf>) -> Result<Self, DatasetError> {
        if Neutreeko::solves(variant) {
            return Ok(Self::Neutreeko);
        }
        let dir = dir.or_else(tables::default_dir).unwrap_or_default();
        let table = Table::open_full(&dir, variant)?.ok_or(DatasetError::NoTable { dir, variant })?;
        Ok(Self::Exact(Box::new(table)))
    }
}

pub struct Dataset {
    pub dir: PathBuf,
    pub variant: Ruleset,
    pub source: Source,
    pub seed: u32,
    /// In each file.
    pub positions: usize,
    /// Positions that tests use, and that a network must therefore not be shown.
    pub excluded: HashSet<View>,
}

#[derive(Debug, thiserror::Error)]
pub enum DatasetError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("{} has no full table for {variant}", dir.display())]
    NoTable { dir: PathBuf, variant: Ruleset },
    #[error("{0} is decided too quickly to have positions worth learning")]
    Trivial(Ruleset),
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

impl Dataset {
    /// The numbers of the shard's files, among the first `files`, that are still to be made.
    pub fn missing(&self, files: u32, shard: Shard) -> Vec<u32> {
        shard.below(files).filter(|&number| !self.path(number).exists()).collect()
    }

    /// Makes the files on the current thread pool, and calls `tick` after each.
    pub fn write(&self, numbers: &[u32], tick: impl Fn() + Sync) -> Result<(), DatasetError> {
        numbers.iter().par_bridge().try_for_each(|&number| self.write_file(number).map(|()| tick()))
    }

    fn path(&self, number: u32) -> PathBuf {
        self.dir.join(format!("{}-{}-{number:05}.data", self.variant, self.seed))
    }

    fn write_file(&self, number: u32) -> Result<(), DatasetError> {
        let teacher = match &self.source {
            Source::Exact(table) => Teacher::Solution(&**table),
            Source::Neutreeko => Teacher::Solution(Neutreeko::get()),
            Source::SelfPlay { nodes, network } => {
                let mut engine = Box::new(Engine::new()?);
                engine.set_hash(2)?;
                engine.set_use_tables(false);
                engine.set_eval_file(network.as_deref())?;
                Teacher::Search { engine, nodes: *nodes }
            }
        };
        let samples = chunk(self.variant, teacher, (self.seed, number), self.positions, &self.excluded)?;
        if samples.len() < self.positions {
            return Err(DatasetError::Trivial(self.variant));
        }
        // A file gets its name only when it is whole, so a run that is killed can simply be started again.
        let path = self.path(number);
        staged::write(&path, &encode(&eval::layout(self.variant), &samples))
            .map_err(|cause| DatasetError::Write { path, cause })
    }
}

/// The positions of a file whose lines begin with a variant, a tab and a FEN.
pub fn listed_views(input: impl BufRead, catalog: &Catalog) -> Result<Vec<View>, ReadError> {
    let mut views = Vec::new();
    for (line, text) in (1..).zip(Lines::new(input)) {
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
