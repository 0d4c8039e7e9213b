//! Time management.

use std::time::Duration;

use web_time::Instant;

use super::limits::{Control, Limits};
use super::task::SearchTask;
use crate::rules::History;

/// The percentage of the soft limit that is used, by how long the best turn has stood.
const PATIENCE: [u32; 5] = [200, 140, 100, 80, 65];

/// How a game's time is spread over its moves.
pub trait TimeUse {
    /// Whether a move gets more time while the best turn keeps changing, and less once it stands.
    const BY_STABILITY: bool;
    /// How many more moves a player should keep time for.
    const MOVES_AHEAD: u32;
}

pub struct Clock {
    start: Instant,
    /// No iteration begins after this, scaled by [`PATIENCE`]. Only a game clock sets it: a move time is to be used.
    soft: Option<Duration>,
    /// The search is cut off here.
    hard: Option<Duration>,
}

impl Clock {
    /// `overhead` is what the trip to the referee may cost; `moves_ahead` is how many more moves to keep time for.
    pub fn new(start: Instant, limits: &Limits, overhead: Duration, moves_ahead: u32) -> Self {
        let (soft, hard) = limits.clock.map(|clock| share(clock.saturating_sub(overhead), limits, moves_ahead)).unzip();
        let fixed = limits.move_time.map(|time| time - overhead.min(time / 50));
        Self { start, soft, hard: hard.into_iter().chain(fixed).min() }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// Whether time that is not used now is kept for later moves.
    pub fn saves_time(&self) -> bool {
        self.soft.is_some()
    }

    /// `steady` is the number of iterations in a row that have kept the best turn, if that is to count.
    pub fn allows_iteration(&self, steady: Option<usize>) -> bool {
        let percent = steady.map_or(100, |steady| PATIENCE[steady.min(PATIENCE.len() - 1)]);
        self.soft.is_none_or(|soft| self.elapsed() < (soft / 100).saturating_mul(percent))
    }

    pub fn has_run_out(&self) -> bool {
        self.hard.is_some_and(|hard| self.elapsed() >= hard)
    }
}

impl Limits {
    /// The time at which a search of this game is cut off.
    pub(crate) fn longest_search(&self, game: &History, move_overhead: Duration) -> Duration {
        SearchTask { move_overhead, ..SearchTask::plain(game, &[], self, &Control::default()) }
            .clock()
            .hard
            .unwrap_or(Duration::MAX)
    }
}

/// The soft and hard limits for one move. Most of the increment goes through the clock, which in a long game then
/// settles at some twenty increments: enough to outlast a stall of the system.
fn share(usable: Duration, limits: &Limits, moves_ahead: u32) -> (Duration, Duration) {
    let moves = limits.moves_to_go.filter(|&moves| moves > 0).map_or(moves_ahead, |moves| moves.min(2 * moves_ahead));
    let target = (usable / moves).saturating_add(limits.increment / 4);
    let hard = target.saturating_mul(3).min(if moves == 1 { usable / 4 * 3 } else { usable / 2 });
    ((target / 3 * 2).min(hard), hard)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_best_turn_in_doubt_gets_more_time() {
        let start = Instant::now() - Duration::from_secs(9);
        let clock = Clock { start, soft: Some(Duration::from_secs(13)), hard: None };
        assert!(clock.allows_iteration(Some(0)) && !clock.allows_iteration(Some(9)));
    }

    #[test]
    fn no_clock_is_ever_overdrawn() {
        let times = [0, 1, 29, 31, 1000, 3_600_000, u64::MAX].map(Duration::from_millis);
        let overhead = Duration::from_millis(30);
        for (clock, increment) in times.iter().flat_map(|&clock| times.map(|increment| (clock, increment))) {
            for moves_to_go in [None, Some(0), Some(1), Some(2), Some(40)] {
                let limits = Limits { clock: Some(clock), increment, moves_to_go, ..Limits::default() };
                let Clock { soft, hard, .. } = Clock::new(Instant::now(), &limits, overhead, 16);
                assert!(soft <= hard && hard.unwrap() <= clock.saturating_sub(overhead), "{limits:?}");
            }
        }
    }
}
