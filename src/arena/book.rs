//! Finds balanced openings: random ones that a search scores near zero.

use std::collections::HashSet;

use rayon::prelude::*;

use super::RandomLines;
use crate::engine::Engine;
use crate::error::EngineError;
use crate::rules::{History, Position};
use crate::search::{Limits, Score};

/// Candidates that are drawn at a time, and shared among the engines.
const BATCH: u32 = 128;
/// The supply counts as used up after this many candidates in a row bring nothing.
const PATIENCE: u32 = 16 * BATCH;
/// Enough for these short searches.
const HASH_MEGABYTES: usize = 2;

/// Yields distinct positions, the same ones in the same order with any number of threads.
pub struct BalancedOpenings {
    candidates: RandomLines,
    judge: Judge,
    engines: Vec<Engine>,
    drawn: u32,
    seen: HashSet<u64>,
    found: std::vec::IntoIter<Position>,
}

#[derive(Clone, Copy)]
pub struct Judge {
    pub nodes: u64,
    /// In centipawns, for either side.
    pub max_score: u32,
}

impl BalancedOpenings {
    pub fn new(candidates: RandomLines, judge: Judge, threads: usize) -> Result<Self, EngineError> {
        let engine = |_| {
            let mut engine = Engine::new()?;
            // A book must not depend on the tables that this machine has.
            engine.set_table_path(None);
            engine.set_hash(HASH_MEGABYTES).map(|()| engine)
        };
        let engines = (0..threads).map(engine).collect::<Result<_, _>>()?;
        Ok(Self { candidates, judge, engines, drawn: 0, seen: HashSet::new(), found: Vec::new().into_iter() })
    }

    fn batch(&mut self) -> Vec<Position> {
        let rounds = self.drawn..self.drawn.saturating_add(BATCH);
        self.drawn = rounds.end;
        let ends = rounds.map(|round| self.candidates.get(round).position());
        let fresh: Vec<_> = ends.filter(|position| self.seen.insert(position.key())).collect();
        let shares = fresh.par_chunks(fresh.len().div_ceil(self.engines.len()).max(1));
        let judge = self.judge;
        (shares.zip(&mut self.engines))
            .flat_map_iter(|(share, engine)| share.iter().copied().filter(move |&end| judge.accepts(engine, end)))
            .collect()
    }
}

impl Iterator for BalancedOpenings {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        for _ in 0..PATIENCE / BATCH {
            if self.found.len() == 0 {
                self.found = self.batch().into_iter();
            }
        }
        self.found.next()
    }
}

impl Judge {
    /// Most candidates are far from balanced, which a search a fiftieth as long already shows.
    fn accepts(self, engine: &mut Engine, position: Position) -> bool {
        let mut is_within = |nodes: u64, max_score: u32| {
            engine.clear();
            let limits = Limits { nodes: Some(nodes), ..Limits::default() };
            let best = &engine.search(&History::new(position), &limits).lines[0];
            !best.lower_bound && matches!(best.score, Score::Centipawns(score) if score.unsigned_abs() <= max_score)
        };
        is_within(self.nodes / 50, self.max_score.saturating_add(100)) && is_within(self.nodes, self.max_score)
    }
}
