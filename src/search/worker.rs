//! One thread of a search: what it owns, what it shares, and when it must stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::busy::BusyNodes;
use super::clock::Clock;
use super::draws::Draws;
use super::ordering::HistoryScores;
use super::report::Report;
use super::task::SearchTask;
use super::transposition::{Entry, TranspositionTable};
use super::variation::Variations;
use crate::eval::{Evaluate, Evaluator, Network};
use crate::rules::TableKey;
use crate::system::cpu::Cpu;

/// Nodes between looks at the clock: about a tenth of a millisecond.
const POLL_INTERVAL: u64 = 1024;
/// The nodes that a search which must finish may take in full once a limit is reached.
pub const GRACE: u64 = 2048;
/// The time between two calls of a task's `pulse`.
const PULSE: Duration = Duration::from_secs(1);

/// What all the threads of one search see.
pub struct Shared<'a> {
    pub task: &'a SearchTask<'a>,
    pub table: &'a TranspositionTable,
    pub network: &'a Arc<Network>,
    pub clock: Clock,
    pub busy: BusyNodes,
    pub nodes: AtomicU64,
    /// Set by the first thread to finish, to call off the others.
    pub finished: AtomicBool,
}

impl<'a> Shared<'a> {
    pub fn new(
        task: &'a SearchTask<'a>,
        table: &'a TranspositionTable,
        network: &'a Arc<Network>,
        threads: usize,
    ) -> Self {
        let busy = BusyNodes::new(threads > 1);
        Self { task, table, network, clock: task.clock(), busy, nodes: 0.into(), finished: false.into() }
    }
}

/// What a thread keeps from one search to the next.
#[derive(Default)]
pub struct Memory {
    pub histories: Box<HistoryScores>,
    variations: Variations,
    evaluator: Option<Evaluator>,
}

pub struct Worker<'a, C> {
    pub cpu: C,
    pub shared: &'a Shared<'a>,
    pub table: &'a TranspositionTable,
    pub histories: &'a mut HistoryScores,
    pub variations: &'a mut Variations,
    pub evaluator: &'a mut Evaluator,
    /// Only the main thread decides when the time is well spent.
    pub is_main: bool,
    pub draws: Draws,
    /// The key of the last position that was entered with a guess at its score, and that guess. It is nearly
    /// always what an evaluation would give, so it stands in for one.
    pub guessed: (u64, i32),
    pub selective_depth: i32,
    /// Once set, every result that comes up from the tree is void.
    pub aborted: bool,
    /// Cleared for the small searches that must finish for there to be an answer at all.
    pub may_abort: bool,
    /// Set once those have used up their [`GRACE`]. Every position then gets its static score, since a crowded board
    /// has millions of captures to resolve.
    pub hurried: bool,
    grace: u64,
    next_pulse: Duration,
    /// Nodes not yet added to the shared count, and how many there may be before the next poll.
    uncounted: u64,
    poll_at: u64,
}

impl<'a, C: Cpu> Worker<'a, C> {
    pub fn new(cpu: C, shared: &'a Shared<'a>, memory: &'a mut Memory, is_main: bool) -> Self {
        Self {
            cpu,
            shared,
            table: shared.table,
            histories: &mut memory.histories,
            variations: &mut memory.variations,
            evaluator: Evaluator::renew(&mut memory.evaluator, shared.network),
            is_main,
            draws: Draws::new(shared.task.game),
            guessed: (0, 0),
            selective_depth: 0,
            aborted: false,
            may_abort: true,
            hurried: false,
            grace: GRACE,
            next_pulse: PULSE,
            uncounted: 0,
            poll_at: 1,
        }
    }

    #[inline(always)]
    pub fn count_node(&mut self) {
        self.uncounted += 1;
        if self.uncounted >= self.poll_at {
            self.poll();
        }
    }

    /// Shares the node count and checks every reason to stop.
    #[cold]
    pub fn poll(&mut self) {
        let Shared { task, clock, nodes, .. } = self.shared;
        let counted = std::mem::take(&mut self.uncounted);
        let total = nodes.fetch_add(counted, Relaxed) + counted;
        self.poll_at = task.limits.nodes.map_or(POLL_INTERVAL, |limit| limit.saturating_sub(total).min(POLL_INTERVAL));
        if self.may_abort {
            self.aborted |= self.is_overdue();
        } else {
            self.spend_grace(counted);
        }
        if self.is_main && clock.elapsed() >= self.next_pulse {
            let mut report = Report::default();
            self.stamp(&mut report);
            self.next_pulse = report.time + PULSE;
            (task.pulse)(&report);
        }
    }

    fn is_overdue(&self) -> bool {
        let Shared { task, clock, nodes, finished, .. } = self.shared;
        let out_of_nodes = task.limits.nodes.is_some_and(|limit| nodes.load(Relaxed) >= limit);
        let out_of_time = !task.control.is_pondering() && clock.has_run_out();
        out_of_nodes || out_of_time || task.control.is_stopped() || finished.load(Relaxed) || (task.is_settled)()
    }

    /// Accounts for work that cannot be aborted, worth so many nodes.
    pub fn spend_grace(&mut self, nodes: u64) {
        if self.is_overdue() {
            self.grace = self.grace.saturating_sub(nodes);
            self.hurried = self.grace == 0;
        }
    }

    /// Runs a search that is small enough to finish whatever the limits say.
    pub fn unstoppable<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.aborted, self.may_abort);
        (self.aborted, self.may_abort) = (false, false);
        let result = search(self);
        (self.aborted, self.may_abort) = before;
        result
    }

    #[inline(always)]
    pub fn evaluate<G: Evaluate>(&mut self, position: &G) -> i32 {
        if position.key() == self.guessed.0 { self.guessed.1 } else { position.evaluate(self.evaluator) }
    }

    /// The table's entry, with its step turned to fit the position.
    #[inline(always)]
    pub fn probe(&self, key: TableKey) -> Option<Entry> {
        self.table.probe(key.hash).map(|entry| Entry { step: key.orient(entry.step), ..entry })
    }

    #[inline(always)]
    pub fn store(&self, key: TableKey, entry: Entry) {
        self.table.store(key.hash, Entry { step: key.orient(entry.step), ..entry });
    }

    /// The nodes of the search so far, but for those that other threads have not yet shared.
    pub fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed) + self.uncounted
    }

    /// Brings a report's counters up to date.
    pub fn stamp(&self, report: &mut Report) {
        report.nodes = self.nodes();
        report.time = self.shared.clock.elapsed();
        report.hash_permille = self.table.permille_full();
    }
}
