//! Time that stands still while the runner does: after Ctrl-Z, or in a suspended job.
//!
//! An engine's answer lies unread for as long as such a pause lasts. No signal tells of every kind of pause, but each
//! shows as a gap between two looks at the time.

use std::time::{Duration, Instant};

/// The longest that the holder of a [`Countdown`] may go without a look at it.
pub const POLL: Duration = Duration::from_millis(20);
/// A longer gap between two looks is a pause. The default time margin covers a shorter one.
const PAUSE: Duration = Duration::from_millis(100);

pub struct Countdown {
    allowed: Duration,
    /// Moved on by each pause.
    start: Instant,
    last_look: Instant,
}

impl Countdown {
    pub fn new(allowed: Duration) -> Self {
        let start = Instant::now();
        Self { allowed, start, last_look: start }
    }

    pub fn left(&mut self) -> Duration {
        self.allowed.saturating_sub(self.look(Instant::now()))
    }

    /// The time from the start to a moment just past.
    pub fn spent_by(&mut self, moment: Instant) -> Duration {
        self.look(Instant::now());
        moment.saturating_duration_since(self.start)
    }

    /// Lets it run on until `more` from now.
    pub fn extend(&mut self, more: Duration) {
        self.allowed = self.look(Instant::now()) + more;
    }

    /// Returns the time spent. A pause counts as one poll, so that even a starved runner reaches the end.
    fn look(&mut self, now: Instant) -> Duration {
        let gap = now - std::mem::replace(&mut self.last_look, now);
        if gap > PAUSE {
            self.start += gap - POLL;
        }
        now - self.start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_counts_as_one_poll() {
        let mut countdown = Countdown::new(Duration::ZERO);
        let start = countdown.start;
        let spent = [20, 90, 60_000, 60_005].map(|ms| countdown.look(start + Duration::from_millis(ms)).as_millis());
        assert_eq!(spent, [20, 90, 110, 115]);
    }
}
