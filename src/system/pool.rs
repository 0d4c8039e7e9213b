//! Threads to share work among.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// By default it has no threads, and the caller's does all the work.
#[derive(Default)]
pub struct Pool(Option<ThreadPool>);

impl Pool {
    /// So many threads beside the caller's, which works too.
    pub fn of_helpers(name: &'static str, helpers: usize) -> Result<Self, ThreadPoolBuildError> {
        let builder = ThreadPoolBuilder::new().num_threads(helpers).thread_name(move |index| format!("{name}-{index}"));
        (helpers > 0).then(|| builder.build()).transpose().map(Self)
    }

    /// So many threads while the caller's waits. It has none if one is enough, or if they cannot be started.
    pub fn of_workers(name: &'static str, workers: usize) -> Self {
        Self::of_helpers(name, if workers > 1 { workers } else { 0 }).unwrap_or_default()
    }

    /// WebAssembly never has any. Saying so here keeps the code that shares out work from a page's download.
    #[inline(always)]
    pub fn threads(&self) -> Option<&ThreadPool> {
        self.0.as_ref().filter(|_| !cfg!(target_family = "wasm"))
    }
}
