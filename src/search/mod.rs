//! The search, generic over the game and compiled for each.
//!
//! Every thread runs the same search on the same root with one transposition table. They keep out of each
//! other's nodes.

mod busy;
mod clock;
mod deepening;
mod draws;
mod limits;
mod line;
mod mate;
mod node;
mod ordering;
mod quick;
mod quiescence;
mod report;
mod score;
mod selectivity;
#[cfg(not(target_family = "wasm"))]
mod shallow;
mod task;
#[cfg(test)]
mod tests;
mod transposition;
mod tuning;
mod variation;
mod worker;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

pub(crate) use limits::MustStop;
pub use limits::{Control, Limits};
pub(crate) use quick::QuickSearcher;
use rayon::ThreadPoolBuildError;
pub use report::{Line, Report};
pub use score::{MAX_DEPTH, Score};
#[cfg(not(target_family = "wasm"))]
pub(crate) use shallow::QuickResult;
pub(crate) use task::SearchTask;
use transposition::TranspositionTable;
use tuning::Searchable;
use worker::{Memory, Shared, Worker};

use crate::eval::{Network, Networks};
use crate::rules::{Ruleset, with_board};
use crate::system::cpu::{Cpu, with_cpu};
use crate::system::pool::Pool;

/// How deep the ordinary search goes for the move that `go mate` plays if it finds no win.
const FALLBACK_DEPTH: u32 = 3;

/// The table and the threads, which outlive single searches.
pub(crate) struct Searcher {
    table: TranspositionTable,
    /// One for each thread. The first is the caller's.
    memories: Vec<Memory>,
    /// The other threads, if there are any.
    pool: Pool,
    pub networks: Networks,
}

impl Searcher {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        Ok(Self {
            table: TranspositionTable::new(megabytes)?,
            memories: vec![Memory::default()],
            pool: Pool::default(),
            networks: Networks::new(),
        })
    }

    /// On failure the old table stays.
    pub fn resize_table(&mut self, megabytes: usize) -> io::Result<()> {
        TranspositionTable::new(megabytes).map(|table| self.table = table)
    }

    /// On failure the old threads stay.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ThreadPoolBuildError> {
        self.pool = Pool::of_helpers("search", threads - 1)?;
        self.memories.resize_with(threads, Memory::default);
        Ok(())
    }

    pub fn network_for(&self, ruleset: Ruleset) -> Arc<Network> {
        self.networks.choose(ruleset).network
    }

    /// Has the system provide the table's memory now, which would otherwise be done on the clock.
    pub fn warm_up(&mut self) {
        self.table.warm_up();
    }

    /// Forgets all that earlier searches have learned.
    pub fn clear(&mut self) {
        self.table.clear();
        self.networks.refresh();
        self.memories.iter_mut().for_each(|memory| *memory.histories = Default::default());
    }

    /// Searches, telling `observe` of every iteration but the last, whose report it returns.
    pub fn run(&mut self, task: &SearchTask, observe: &mut dyn FnMut(&Report)) -> Report {
        with_cpu!(cpu => with_board!(&task.game.position().board, root => self.run_on(cpu, root, task, observe)))
    }

    fn run_on<C: Cpu, G: Searchable>(
        &mut self,
        cpu: C,
        root: &G,
        task: &SearchTask,
        observe: &mut dyn FnMut(&Report),
    ) -> Report {
        self.table.begin_search();
        let network = self.network_for(task.game.position().ruleset());
        let shared = Shared::new(task, &self.table, &network, self.memories.len());
        let (own, others) = self.memories.split_first_mut().expect("there is always one thread");
        let mut main = Worker::new(cpu, &shared, own, true);
        let mut team = Team { pool: &self.pool, others };

        let depth = task.limits.depth.unwrap_or(u32::MAX).min(MAX_DEPTH as u32);
        let mut report = match task.limits.mate {
            None => team.race(&mut main, observe, &|worker, observe| worker.deepen(root, depth as i32, observe)),
            Some(most) => team.find_mate(&mut main, root, most, observe),
        };
        main.stamp(&mut report);
        report
    }
}

/// A whole search as one thread runs it.
type ThreadSearch<'a, C> = dyn Fn(&mut Worker<C>, &mut dyn FnMut(&Report)) -> Report + Sync + 'a;

/// The threads beside the caller's.
struct Team<'a> {
    pool: &'a Pool,
    others: &'a mut [Memory],
}

impl Team<'_> {
    /// Proves a win of at most `most` turns. Without one, the move is that of a shallow search.
    fn find_mate<C: Cpu, G: Searchable>(
        &mut self,
        main: &mut Worker<C>,
        root: &G,
        most: u32,
        observe: &mut dyn FnMut(&Report),
    ) -> Report {
        let most = main.shared.task.limits.depth.map_or(most, |depth| depth.min(most));
        let fallback = main.deepen(root, most.min(FALLBACK_DEPTH) as i32, &mut |_| {});
        let proof = self.race(main, observe, &|worker, observe| worker.prove(root, most, observe));
        if proof.lines.is_empty() { Report { no_win_within: proof.no_win_within, ..fallback } } else { proof }
    }

    /// Runs `search` on every thread. The first to complete it calls off the others, and its report is the result. If a
    /// limit cuts them all off, the main thread's is.
    fn race<C: Cpu>(
        &mut self,
        main: &mut Worker<C>,
        observe: &mut dyn FnMut(&Report),
        search: &ThreadSearch<C>,
    ) -> Report {
        let Some(pool) = self.pool.threads() else { return search(main, observe) };
        let (cpu, shared, first) = (main.cpu, main.shared, OnceLock::new());
        let own = pool.in_place_scope(|scope| {
            for memory in &mut *self.others {
                scope.spawn(|_| {
                    if shared.finished.load(Relaxed) {
                        return;
                    }
                    let mut helper = Worker::new(cpu, shared, memory, false);
                    let report = search(&mut helper, &mut |_| {});
                    if !helper.aborted && !shared.finished.swap(true, Relaxed) {
                        first.get_or_init(|| report);
                    }
                });
            }
            let _call_off = SetOnDrop(&shared.finished);
            search(main, observe)
        });
        first.into_inner().unwrap_or(own)
    }
}

/// Even a panic in the caller's `observe` must call off the helpers, or it would wait for them for ever.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
