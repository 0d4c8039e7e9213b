//! What a caller asks of one search, and how it steers the search from another thread.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::time::Duration;

use crate::rules::Move;

/// When a search ends: at the first of these that it reaches. With none it goes on until it is stopped or has
/// nothing more to learn. Whatever they say, it looks one turn ahead, so that there is a move and a score.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Turns to look ahead.
    pub depth: Option<u32>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// Time for this move.
    pub move_time: Option<Duration>,
    /// The time on the mover's clock, from which the engine takes a share.
    pub clock: Option<Duration>,
    /// What the clock gains after each move.
    pub increment: Duration,
    /// Moves until the clock is next refilled.
    pub moves_to_go: Option<u32>,
    /// Search exhaustively for the shortest win of at most this many turns.
    pub mate: Option<u32>,
    /// The turns to choose among. Illegal ones are ignored, and if that leaves none, all are considered.
    pub search_moves: Vec<Move>,
}

impl Limits {
    /// The depth, the nodes and the time for a move; or half a second if there is none of those.
    pub fn for_each_position(&self) -> Self {
        let Self { depth, nodes, move_time, .. } = *self;
        let default = (depth.is_none() && nodes.is_none()).then_some(Duration::from_millis(500));
        Self { depth, nodes, move_time: move_time.or(default), ..Self::default() }
    }
}

/// Polled from any thread while work goes on.
pub(crate) type MustStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Steers a search from any thread. Clones steer the same search; each search needs a new one.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Signals>);

#[derive(Debug, Default)]
struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
    lock: Mutex<()>,
    changed: Condvar,
    watch: OnceLock<Watch>,
}

struct Watch(Box<dyn Fn(&Control) + Send + Sync + RefUnwindSafe + UnwindSafe>);

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Watch")
    }
}

impl Control {
    /// A control for a search whose time limits do not apply until [`Control::ponder_hit`].
    pub fn pondering() -> Self {
        Self(Arc::new(Signals { pondering: true.into(), ..Signals::default() }))
    }

    /// Ends the search at once, or as soon as it has begun.
    pub fn stop(&self) {
        self.set(&self.0.stopped, true);
    }

    /// Puts a pondering search on the clock. The time that it has already used counts.
    pub fn ponder_hit(&self) {
        self.set(&self.0.pondering, false);
    }

    fn set(&self, flag: &AtomicBool, value: bool) {
        let _guard = self.0.lock.lock();
        flag.store(value, Relaxed);
        self.0.changed.notify_all();
    }

    /// Where no other thread can steer, the search itself has to ask: it calls `watch` whenever it looks for a stop.
    pub(crate) fn watch(&self, watch: impl Fn(&Self) + Send + Sync + RefUnwindSafe + UnwindSafe + 'static) {
        self.0.watch.get_or_init(|| Watch(Box::new(watch)));
    }

    /// Whether it has been told to stop.
    pub fn is_stopped(&self) -> bool {
        self.0.watch.get().inspect(|watch| watch.0(self));
        self.0.stopped.load(Relaxed)
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.0.pondering.load(Relaxed)
    }

    /// Blocks while `held` is true, asking again after each signal.
    pub(crate) fn wait_while(&self, held: impl Fn() -> bool) {
        let guard = self.0.lock.lock().expect("no holder of the lock can panic");
        drop(self.0.changed.wait_while(guard, |()| held()));
    }
}
