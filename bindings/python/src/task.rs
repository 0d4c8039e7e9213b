//! `Task`: a job on a thread of its own.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use pyo3::prelude::*;
use serde_json::Value;

use super::fork::ProcessBound;
use super::waiting::{lock, receive};
use neutron::Control;

/// Whether it is the result and not progress, and its JSON.
type Message = (bool, String);

/// Yields the job's progress and then its result. Dropping it stops the job.
#[pyclass(module = "pyneutron._core", frozen)]
pub struct Task(ProcessBound<Running>);

struct Running {
    control: Control,
    messages: Mutex<Receiver<PyResult<Message>>>,
}

impl Task {
    /// `work` is given a function to tell its progress with.
    pub fn spawn(
        control: Control,
        work: impl FnOnce(&Control, &(dyn Fn(Value) + Sync)) -> PyResult<Value> + Send + 'static,
    ) -> PyResult<Self> {
        let (steered, (sender, messages)) = (control.clone(), mpsc::channel());
        thread::Builder::new().spawn(move || {
            let result = work(&steered, &|progress| drop(sender.send(Ok((false, progress.to_string())))));
            sender.send(result.map(|result| (true, result.to_string()))).ok();
        })?;
        Ok(Self(ProcessBound::new(Running { control, messages: Mutex::new(messages) })))
    }
}

#[pymethods]
impl Task {
    fn stop(&self) -> PyResult<()> {
        self.0.get().map(|running| running.control.stop())
    }

    fn __iter__(task: Bound<Self>) -> Bound<Self> {
        task
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Message>> {
        let running = self.0.get()?;
        py.detach(|| receive(&lock(&running.messages), &running.control))?.transpose()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.control.stop();
    }
}
