//! The commands that the session has not finished, shared between it and the listener.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard};

use super::command::Command;
use super::pending::{Pending, Search};

/// How much input may wait for a search to end. Each command counts for its length and [`COMMAND_BYTES`].
const MAX_BACKLOG: usize = 8 << 20;
const COMMAND_BYTES: usize = 512;

#[derive(Default)]
struct State {
    waiting: VecDeque<(Pending, usize)>,
    bytes: usize,
    /// Whether the session is obeying a command, and the search if that is one.
    busy: bool,
    running: Option<Search>,
    closed: bool,
}

impl State {
    fn is_idle(&self) -> bool {
        !self.busy && self.waiting.is_empty()
    }

    fn is_stuck(&self) -> bool {
        self.running.as_ref().is_some_and(Search::is_endless)
    }
}

#[derive(Default)]
pub struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
}

impl Inbox {
    fn when(&self, condition: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let state = self.state.lock().expect("no holder of the lock can panic");
        self.changed.wait_while(state, |state| !condition(state)).expect("no holder of the lock can panic")
    }

    /// Queues a command, first waiting for room. Fails if an endless search means that there will be none.
    pub fn put(&self, command: Command, length: usize) -> Result<(), String> {
        let mut state = self.when(|state| state.bytes < MAX_BACKLOG || state.is_stuck());
        if state.bytes >= MAX_BACKLOG {
            return Err(format!("line dropped: {} MiB of input already wait for 'stop'", MAX_BACKLOG >> 20));
        }
        let bytes = length + COMMAND_BYTES;
        state.bytes += bytes;
        state.waiting.push_back((Pending::new(command), bytes));
        self.changed.notify_all();
        Ok(())
    }

    /// Marks the last command as finished and waits for the next. `None` once the input is over.
    pub fn take(&self) -> Option<Pending> {
        let mut state = self.when(|_| true);
        (state.busy, state.running) = (false, None);
        self.changed.notify_all();
        drop(state);

        let mut state = self.when(|state| state.closed || !state.waiting.is_empty());
        let (pending, bytes) = state.waiting.pop_front()?;
        (state.busy, state.running, state.bytes) = (true, pending.search.clone(), state.bytes - bytes);
        self.changed.notify_all();
        Some(pending)
    }

    /// Calls `steer` with every search that has been asked for and has not ended.
    pub fn for_each_search(&self, steer: impl Fn(&Search)) {
        let state = self.when(|_| true);
        state.running.iter().chain(state.waiting.iter().flat_map(|(pending, _)| &pending.search)).for_each(steer);
    }

    /// Waits until every command is finished, but for those behind a search that has not been stopped.
    pub fn wait_until_ready(&self) {
        drop(self.when(|state| state.is_idle() || state.running.as_ref().is_some_and(Search::is_live)));
    }

    /// Waits until every command is finished, but for those behind an endless search.
    pub fn wait_until_done(&self) {
        drop(self.when(|state| state.is_idle() || state.is_stuck()));
    }

    pub fn close(&self) {
        self.when(|_| true).closed = true;
        self.changed.notify_all();
    }
}
