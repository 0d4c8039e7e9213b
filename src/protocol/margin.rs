//! The time that is kept back on a game's clock. It grows with the delays that the engine sees.
//!
//! There are two kinds. A search overruns its limit when the system does not let it run. And the referee may charge more
//! than the search took, which shows in the clock of the next `go`.

use std::time::Duration;

use crate::engine::Engine;
use crate::rules::{Color, Position};
use crate::search::Limits;

/// A longer delay, such as a paused game, counts as this long.
const LONGEST_DELAY: Duration = Duration::from_secs(1);
/// The worst delay so far fades by this fraction with every move, and so by half in 180 moves.
const FADING: u32 = 256;
/// The next delay may be so many times the worst one so far.
const SAFETY: u32 = 3;
/// A lag that comes with every move is set aside for so many moves, and averaged over as many.
const MOVES: u32 = 24;

pub struct TimeMargin {
    /// The option `Move Overhead`.
    pub least: Duration,
    worst_delay: Duration,
    mean_lag: Duration,
    last: Option<LastMove>,
}

/// A move that was searched on the clock.
struct LastMove {
    side: Color,
    number: u32,
    /// What the clock would show at that side's next move, if it had been charged only for the search.
    clock: Duration,
}

impl Default for TimeMargin {
    fn default() -> Self {
        Self { least: Engine::DEFAULT_MOVE_OVERHEAD, worst_delay: Duration::ZERO, mean_lag: Duration::ZERO, last: None }
    }
}

impl TimeMargin {
    /// The margin for a search that is about to begin.
    pub fn before_search(&mut self, position: &Position, limits: &Limits) -> Duration {
        let (last, Some(clock)) = (self.last.take(), limits.clock) else { return self.least };
        let follows = |last: &LastMove| {
            last.side == position.side_to_move() && position.move_number().checked_sub(1) == Some(last.number)
        };
        if let Some(last) = last.filter(follows) {
            let lag = last.clock.saturating_sub(clock).min(LONGEST_DELAY);
            self.worst_delay = (self.worst_delay - self.worst_delay / FADING).max(lag);
            self.mean_lag = (self.mean_lag * (MOVES - 1) + lag) / MOVES;
        }
        // Some of the clock is always left to think with.
        (self.worst_delay * SAFETY + self.mean_lag * MOVES).min(clock / 8 * 7).max(self.least)
    }

    /// Notes how long a search took, and the most that it was `allowed`. Not for one that began by pondering.
    pub fn after_search(&mut self, position: &Position, limits: &Limits, allowed: Duration, took: Duration) {
        let Some(clock) = limits.clock else { return };
        self.worst_delay = self.worst_delay.max(took.saturating_sub(allowed).min(LONGEST_DELAY));
        let clock = clock.saturating_sub(took).saturating_add(limits.increment);
        self.last = Some(LastMove { side: position.side_to_move(), number: position.move_number(), clock });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{History, Variant};

    const MS: Duration = Duration::from_millis(1);

    /// Plays 130 moves at 2 s + 4 ms, each for a third of its limit and then for `delay(move)` more, of which the search
    /// itself sees all or nothing. Returns the last margin, or `None` if the clock ran out.
    fn play(adapts: bool, is_seen: bool, delay: impl Fn(u32) -> u32) -> Option<Duration> {
        let (mut margin, mut clock, mut kept) = (TimeMargin::default(), 2000 * MS, Duration::ZERO);
        for number in 1..=130 {
            let position = Position::from_fen(Variant::Neutron, &format!("ppppp/5/2*2/5/PPPPP w n {number}")).unwrap();
            let limits = Limits { clock: Some(clock), increment: 4 * MS, ..Limits::default() };
            kept = if adapts { margin.before_search(&position, &limits) } else { margin.least };
            let allowed = limits.longest_search(&History::new(position), kept);
            let (searched, delay) = (allowed / 3, delay(number) * MS);
            margin.after_search(&position, &limits, allowed, if is_seen { searched + delay } else { searched });
            clock = clock.checked_sub(searched + delay)? + limits.increment;
        }
        Some(kept)
    }

    #[test]
    fn a_quiet_machine_keeps_the_least_margin() {
        assert_eq!(play(true, false, |_| 0), Some(Engine::DEFAULT_MOVE_OVERHEAD));
    }

    #[test]
    fn stalls_and_lag_that_a_fixed_margin_would_not_survive_are_survived() {
        let stalls = |number| if number % 40 == 0 { 120 } else { 0 };
        for is_seen in [true, false] {
            assert!(play(false, is_seen, stalls).is_none() && play(true, is_seen, stalls).is_some());
        }
        assert!(play(false, false, |_| 5).is_none() && play(true, false, |_| 5).is_some());
    }

    #[test]
    fn the_clock_of_another_game_is_no_delay() {
        let (mut margin, start) = (TimeMargin::default(), Variant::Neutron.start());
        let limits = |clock| Limits { clock: Some(clock * MS), ..Limits::default() };
        margin.after_search(&start, &limits(60_000), 900 * MS, 500 * MS);
        assert_eq!(margin.before_search(&start, &limits(1000)), margin.least);
    }
}
