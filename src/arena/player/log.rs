//! The log of every line to and from the engines.

use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use crate::system::output::{Journal, OutputError};

pub struct EngineLog {
    file: Journal,
    opened: Instant,
    failure: Mutex<Option<OutputError>>,
}

impl EngineLog {
    pub fn open(path: &Path) -> Result<Self, OutputError> {
        Ok(Self { file: Journal::log(path)?, opened: Instant::now(), failure: Mutex::default() })
    }

    pub fn add(&self, who: &str, direction: char, line: &str) {
        let entry = format!("{:.6} {who} {direction} {line}\n", self.opened.elapsed().as_secs_f64());
        if let Err(error) = self.file.append(entry.as_bytes()) {
            *self.failure.lock().expect("no holder of the lock panics") = Some(error);
        }
    }

    /// Fails if a line could not be written since the last check.
    pub fn check(&self) -> Result<(), OutputError> {
        self.failure.lock().expect("no holder of the lock panics").take().map_or(Ok(()), Err)
    }
}
