//! Where a session's lines go.

use std::fmt::Display;
use std::io;
use std::sync::Arc;

use crate::search::Control;

type Sink = dyn Fn(&str) -> io::Result<()> + Send + Sync;

/// Takes whole lines from any thread.
#[derive(Clone)]
pub struct Output(Arc<Sink>);

impl Output {
    /// `write` gets one or more lines at a time, each with its line feed.
    pub fn new(write: impl Fn(&str) -> io::Result<()> + Send + Sync + 'static) -> Self {
        Self(Arc::new(write))
    }

    /// Sends the text and a line feed.
    pub fn send(&self, text: impl Display) -> io::Result<()> {
        let line = format!("{text}\n");
        log::debug!("> {}", line.trim_end());
        (self.0)(&line)
    }

    /// Sends a job's progress, and stops the job if the write fails. The next write returns the error.
    pub fn tell(&self, text: impl Display, job: &Control) {
        self.send(text).unwrap_or_else(|_| job.stop());
    }

    /// Every query gets its `response`, since harnesses wait for one.
    pub fn respond(&self, answer: Result<impl Display, String>) -> io::Result<()> {
        match answer {
            Ok(answer) => self.send(format!("response {answer}").trim_end()),
            Err(cause) => self.error(cause).and_then(|()| self.send("response none")),
        }
    }

    /// Sends the line that tells of bad input.
    pub fn error(&self, cause: impl Display) -> io::Result<()> {
        self.send(format_args!("info string error: {cause}"))
    }
}
