//! Long work on another thread, so that the caller's lets go of the interpreter and still sees Ctrl-C.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use neutron::Control;

/// How often Python's signal handlers get to run.
const PATIENCE: Duration = Duration::from_millis(20);

/// `work` may give `None` only once it is stopped.
pub fn interruptible<T: Send>(py: Python, work: impl FnOnce(&Control) -> Option<T> + Send) -> PyResult<T> {
    let control = &Control::default();
    py.detach(|| {
        thread::scope(|scope| {
            let (sender, result) = mpsc::channel();
            thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(work(control))))?;
            receive(&result, control)?.flatten().ok_or_else(failure)
        })
    })
}

/// The next message, or `None` after the last. An exception from a signal's handler stops the work.
pub fn receive<T>(messages: &Receiver<T>, work: &Control) -> PyResult<Option<T>> {
    loop {
        match messages.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals()).inspect_err(|_| work.stop())?,
            message => return Ok(message.ok()),
        }
    }
}

/// Waits for another thread's call to end, unless `control` is stopped first.
pub fn in_turn<'a, T>(mutex: &'a Mutex<T>, control: &Control) -> Option<MutexGuard<'a, T>> {
    loop {
        match mutex.try_lock() {
            Err(TryLockError::WouldBlock) if !control.is_stopped() => thread::sleep(Duration::from_millis(1)),
            locked => return locked.ok(),
        }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn failure() -> PyErr {
    PyRuntimeError::new_err("the engine ended without an answer")
}
