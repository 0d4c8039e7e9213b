//! When a long job writes its checkpoints.

use std::time::Duration;

use web_time::Instant;

pub const SHORTEST_INTERVAL: Duration = Duration::from_secs(60);
/// The work done for each unit of time that checkpoints may take.
const WORK_RATIO: u32 = 12;

/// Spaces checkpoints by a fixed interval, or else by what they cost.
pub struct Pacer {
    interval: Option<Duration>,
    started: Instant,
    /// Since the start: when the last checkpoint ended.
    last_end: Duration,
    last_cost: Duration,
    total_cost: Duration,
}

impl Pacer {
    pub fn new(interval: Option<Duration>) -> Self {
        let zero = Duration::ZERO;
        Self { interval, started: Instant::now(), last_end: zero, last_cost: zero, total_cost: zero }
    }

    pub fn is_due(&self) -> bool {
        self.is_due_at(self.started.elapsed())
    }

    /// Writes a checkpoint with `save`, and notes what it cost.
    pub fn time<T>(&mut self, save: impl FnOnce() -> T) -> T {
        let begun = self.started.elapsed();
        let result = save();
        self.record(begun, self.started.elapsed());
        result
    }

    fn is_due_at(&self, now: Duration) -> bool {
        let affordable = (self.total_cost + self.last_cost) * WORK_RATIO <= now - self.total_cost;
        now - self.last_end >= self.interval.unwrap_or(SHORTEST_INTERVAL) && (affordable || self.interval.is_some())
    }

    fn record(&mut self, begun: Duration, ended: Duration) {
        (self.last_end, self.last_cost) = (ended, ended - begun);
        self.total_cost += self.last_cost;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The checkpoints in a job of 1,200 passes that take a second each.
    fn checkpoints(interval: Option<u64>, cost: u64) -> u64 {
        let (mut pacer, mut now, mut count) = (Pacer::new(interval.map(Duration::from_secs)), Duration::ZERO, 0);
        for _ in 0..1200 {
            now += Duration::from_secs(1);
            if pacer.is_due_at(now) {
                pacer.record(now, now + Duration::from_secs(cost));
                (now, count) = (pacer.last_end, count + 1);
            }
        }
        count
    }

    #[test]
    fn dear_checkpoints_are_spaced_out_unless_the_interval_is_given() {
        assert_eq!([checkpoints(None, 1), checkpoints(None, 25), checkpoints(Some(100), 25)], [20, 4, 12]);
    }
}
