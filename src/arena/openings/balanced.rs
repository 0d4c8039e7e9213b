//! Finds balanced openings: those that a search scores near zero.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::engine::Engine;
use crate::error::EngineError;
use crate::rules::{Family, History, Position};
use crate::search::{Limits, Score};

/// Candidates that are drawn at a time, and shared among the engines.
const BATCH: usize = 128;
/// An endless supply counts as used up after this many batches in a row bring nothing.
const PATIENCE: usize = 16;
/// Enough for these short searches.
const HASH_MEGABYTES: usize = 2;

/// Yields openings with distinct ends, the same ones in the same order with any number of threads.
pub struct BalancedOpenings<I> {
    candidates: I,
    balance: Balance,
    engines: Vec<Engine>,
    seen: HashSet<u64>,
    found: std::vec::IntoIter<History>,
}

/// When an opening counts as balanced.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    /// The length of the search that judges it.
    pub nodes: u64,
    /// The largest advantage for either side, in centipawns.
    pub max_score: u32,
}

impl<I: Iterator<Item = History>> BalancedOpenings<I> {
    /// The candidates may be endless.
    pub fn new(candidates: I, balance: Balance, threads: usize) -> Result<Self, EngineError> {
        let engine = |_| {
            let mut engine = Engine::new()?;
            // A book must not depend on the tables that this machine has.
            engine.set_table_path(None);
            engine.set_hash(HASH_MEGABYTES).map(|()| engine)
        };
        let engines = (0..threads.max(1)).map(engine).collect::<Result<_, _>>()?;
        Ok(Self { candidates, balance, engines, seen: HashSet::new(), found: Vec::new().into_iter() })
    }

    /// `None` if there are no more candidates.
    fn batch(&mut self) -> Option<Vec<History>> {
        let mut fresh: Vec<_> = self.candidates.by_ref().take(BATCH).collect();
        fresh.first()?;
        fresh.retain(|line| self.seen.insert(line.position().key()));
        let (shares, balance) = (fresh.par_chunks(fresh.len().div_ceil(self.engines.len()).max(1)), self.balance);
        let judged = shares.zip(&mut self.engines).flat_map_iter(|(share, engine)| {
            share.iter().filter(move |line| balance.holds(engine, line.position())).cloned()
        });
        Some(judged.collect())
    }
}

impl<I: Iterator<Item = History>> Iterator for BalancedOpenings<I> {
    type Item = History;

    fn next(&mut self) -> Option<History> {
        let mut batches = 0;
        while self.found.len() == 0 && (batches < PATIENCE || self.candidates.size_hint().1.is_some()) {
            (self.found, batches) = (self.batch()?.into_iter(), batches + 1);
        }
        self.found.next()
    }
}

impl Balance {
    /// Most candidates are far from balanced, which a search a fiftieth as long already shows.
    fn holds(self, engine: &mut Engine, position: Position) -> bool {
        // The built-in values would call every short opening of a won game decided. Neutreeko's table finds true draws.
        engine.set_use_tables(position.ruleset().family() == Family::Neutreeko);
        let mut is_within = |nodes: u64, max_score: u32| {
            engine.clear();
            let limits = Limits { nodes: Some(nodes), ..Limits::default() };
            let best = &engine.search(&History::new(position), &limits).lines[0];
            !best.lower_bound && matches!(best.score, Score::Centipawns(score) if score.unsigned_abs() <= max_score)
        };
        is_within(self.nodes / 50, self.max_score.saturating_add(100)) && is_within(self.nodes, self.max_score)
    }
}
