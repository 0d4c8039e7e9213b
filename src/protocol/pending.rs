//! A command on its way to the session.

use super::command::Command;
use crate::search::Control;

/// A command, and the means to steer it if it is a search.
pub struct Pending {
    pub command: Command,
    pub search: Option<Search>,
}

impl Pending {
    pub fn new(command: Command) -> Self {
        let search = |control, finite, outlives_quit| Some(Search { control, finite, outlives_quit });
        let search = match &command {
            Command::Go(Ok(go)) if go.ponder => search(Control::pondering(), go.is_finite(), false),
            Command::Go(Ok(go)) => search(Control::default(), go.is_finite(), false),
            Command::Job(Ok(job)) => search(Control::default(), job.request.is_finite(), false),
            Command::Perft(_) => search(Control::default(), true, true),
            _ => None,
        };
        Self { command, search }
    }
}

/// The `bestmove` of a search that has ended, which may have to wait for `stop` or `ponderhit`.
pub struct Held {
    pub line: String,
    pub control: Control,
    pub infinite: bool,
}

impl Held {
    pub fn must_wait(&self) -> bool {
        !self.control.is_stopped() && (self.infinite || self.control.is_pondering())
    }
}

#[derive(Clone)]
pub struct Search {
    pub control: Control,
    pub finite: bool,
    /// `quit` lets a perft finish, as scripts written for chess engines expect.
    pub outlives_quit: bool,
}

impl Search {
    pub fn is_live(&self) -> bool {
        !self.control.is_stopped()
    }

    /// Whether only more input can end it.
    pub fn is_endless(&self) -> bool {
        self.is_live() && (!self.finite || self.control.is_pondering())
    }
}
