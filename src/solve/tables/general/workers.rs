//! Shares tasks among threads, and asks between them whether to go on.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::system::HAS_THREADS;

/// The tasks that each thread does between two questions: some hundredths of a second.
const TASKS: usize = 96;

/// One thread needs no pool, which is what lets the solver run in WebAssembly.
pub struct Workers(Option<ThreadPool>);

impl Workers {
    /// If the threads cannot be had, the caller's does the work.
    pub fn new(threads: usize) -> Self {
        Self((threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten())
    }

    /// The results in order, or `None` once `goes_on` is false. Only the calling thread asks it.
    pub fn map<T: Send, R: Send>(
        &self,
        mut tasks: impl Iterator<Item = T>,
        goes_on: &mut dyn FnMut() -> bool,
        work: impl Fn(T) -> R + Sync,
    ) -> Option<Vec<R>> {
        let (mut results, threads) = (Vec::new(), self.0.as_ref().map_or(1, ThreadPool::current_num_threads));
        loop {
            let round: Vec<T> = tasks.by_ref().take(TASKS * threads).collect();
            match &self.0 {
                _ if round.is_empty() => return Some(results),
                _ if !goes_on() => return None,
                Some(pool) if HAS_THREADS => {
                    pool.install(|| results.par_extend(round.into_par_iter().with_max_len(1).map(&work)))
                }
                _ => results.extend(round.into_iter().map(&work)),
            }
        }
    }
}
