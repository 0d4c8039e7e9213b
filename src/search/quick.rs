//! A search on one thread with a table of its own, for the parts of the engine that need an opinion.

use std::io;
use std::sync::Arc;

use super::limits::{Control, Limits, MustStop};
use super::report::Line;
use super::score::MAX_DEPTH;
use super::task::SearchTask;
use super::transposition::TranspositionTable;
use super::worker::{Memory, Shared, Worker};
use crate::eval::Network;
use crate::rules::{History, Move, Position, with_board};
use crate::system::cpu::with_cpu;

pub struct QuickSearcher {
    pub(super) table: TranspositionTable,
    pub(super) memory: Memory,
    pub(super) network: Arc<Network>,
}

impl QuickSearcher {
    pub fn with_table(network: Arc<Network>, megabytes: usize) -> io::Result<Self> {
        Ok(Self { table: TranspositionTable::new(megabytes)?, memory: Memory::default(), network })
    }

    /// The best line that begins with one of `turns`, after so many nodes. `None` if there are none. The `multi_pv` best
    /// are searched alike.
    pub fn best_line(
        &mut self,
        position: &Position,
        turns: &[Move],
        multi_pv: usize,
        nodes: u64,
        must_stop: MustStop,
    ) -> Option<Line> {
        let (game, turns) = (History::new(*position), Some(turns).filter(|turns| !turns.is_empty())?);
        let (limits, control) = (Limits { nodes: Some(nodes), ..Limits::default() }, Control::default());
        let task = SearchTask { is_settled: must_stop, multi_pv, ..SearchTask::plain(&game, turns, &limits, &control) };
        self.table.begin_search();
        let shared = Shared::new(&task, &self.table, &self.network, 1);
        let report = with_cpu!(cpu => with_board!(&position.board, root => {
            Worker::new(cpu, &shared, &mut self.memory, false).deepen(root, MAX_DEPTH, &mut |_| {})
        }));
        report.lines.into_iter().next()
    }
}
