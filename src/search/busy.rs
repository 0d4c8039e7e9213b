//! How threads share a search (ABDADA): each puts off the steps that another is busy with, until the rest are done.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::rules::Tactics;

const SLOTS: usize = 4096;

/// The positions that some thread is searching now. A collision only costs a little time.
pub struct BusyNodes(Vec<AtomicU64>);

/// Marks a position until it is dropped.
pub struct Busy<'a>(&'a AtomicU64);

impl BusyNodes {
    /// A lone thread needs no room for them.
    pub fn new(shared_by_threads: bool) -> Self {
        Self((0..if shared_by_threads { SLOTS } else { 0 }).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    pub fn mark(&self, position: &impl Tactics) -> Option<Busy<'_>> {
        let hash = position.table_key().hash;
        self.0.get(hash as usize % SLOTS).inspect(|slot| slot.store(hash, Relaxed)).map(Busy)
    }

    #[inline(always)]
    pub fn contains(&self, position: &impl Tactics) -> bool {
        let hash = position.table_key().hash;
        self.0.get(hash as usize % SLOTS).is_some_and(|slot| slot.load(Relaxed) == hash)
    }
}

impl Drop for Busy<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
