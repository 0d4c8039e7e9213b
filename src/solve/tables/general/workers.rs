//! Shares tasks among threads, and asks between them whether to go on.

use rayon::ThreadPool;
use rayon::prelude::*;

use crate::system::pool::Pool;

/// The tasks that each thread does between two questions: some hundredths of a second.
const TASKS: usize = 96;

pub struct Workers(Pool);

impl Workers {
    pub fn new(threads: usize) -> Self {
        Self(Pool::of_workers("solver", threads))
    }

    /// The results in order, or `None` once `goes_on` is false. Only the calling thread asks it.
    pub fn map<T: Send, R: Send>(
        &self,
        mut tasks: impl Iterator<Item = T>,
        goes_on: &mut dyn FnMut() -> bool,
        work: impl Fn(T) -> R + Sync,
    ) -> Option<Vec<R>> {
        let (mut results, threads) = (Vec::new(), self.0.threads().map_or(1, ThreadPool::current_num_threads));
        loop {
            let round: Vec<T> = tasks.by_ref().take(TASKS * threads).collect();
            match self.0.threads() {
                _ if round.is_empty() => return Some(results),
                _ if !goes_on() => return None,
                Some(pool) => pool.install(|| results.par_extend(round.into_par_iter().with_max_len(1).map(&work))),
                None => results.extend(round.into_iter().map(&work)),
            }
        }
    }
}
