//! A forked process has the parent's memory, but none of its other threads. What waits for those would wait for ever.

use std::mem;
use std::process;
use std::sync::Mutex;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::arguments::invalid;
use super::waiting::lock;
use neutron::{Engine, Ruleset};

/// A value that other threads work with. Only the process that made it may use it or drop it.
pub struct ProcessBound<T> {
    value: Option<T>,
    process: u32,
}

impl<T> ProcessBound<T> {
    pub fn new(value: T) -> Self {
        Self { value: Some(value), process: process::id() }
    }

    pub fn get(&self) -> PyResult<&T> {
        let value = self.value.as_ref().filter(|_| self.process == process::id());
        value.ok_or_else(|| PyRuntimeError::new_err("this was begun before the process forked; begin it again here"))
    }
}

impl<T> Drop for ProcessBound<T> {
    fn drop(&mut self) {
        if self.process != process::id() {
            mem::forget(self.value.take());
        }
    }
}

/// The games that an engine has been asked about since the last fork. It is locked only with the GIL, as a fork is made.
static IN_USE: Mutex<Vec<Ruleset>> = Mutex::new(Vec::new());

pub fn note_use(_: Python, ruleset: Ruleset) {
    let mut in_use = lock(&IN_USE);
    if !in_use.contains(&ruleset) {
        in_use.push(ruleset);
    }
}

/// Finishes what all engines share and another thread may be making, such as Neutreeko's solution.
#[pyfunction]
pub fn before_fork() -> PyResult<()> {
    for ruleset in mem::take(&mut *lock(&IN_USE)) {
        Engine::new().map_err(invalid)?.prepare(ruleset);
    }
    Ok(())
}

/// Runs `work` with threads of its own, since those of rayon's global pool may have been left in the parent.
pub fn with_own_threads<T: Send>(work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().build();
    Ok(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?.install(work))
}
