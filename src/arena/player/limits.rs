//! How long an engine may think, and its clock.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// Far beyond any game, and far from overflowing an `Instant`.
const MAX_SECONDS: f64 = 1e7;

/// What an engine may spend on a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EngineLimits {
    /// Its time.
    pub time: Option<TimeLimit>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// Turns to look ahead.
    pub depth: Option<u32>,
}

/// How an engine's time is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    /// For the whole game.
    Clock(TimeControl),
    /// For each move.
    PerMove(Duration),
}

/// `[MOVES/]BASE[+INCREMENT]`, in seconds; the base may be `MINUTES:SECONDS`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeControl {
    /// After so many moves the base is added again.
    pub moves: Option<u32>,
    /// The time to begin with.
    pub base: Duration,
    /// What each move adds.
    pub increment: Duration,
}

#[derive(Clone, Copy)]
pub struct GameClock {
    pub left: Duration,
    pub moves_to_go: Option<u32>,
    pub control: TimeControl,
}

/// Reads a number of seconds, which may have a fraction.
pub fn seconds(text: &str) -> Result<Duration, String> {
    match text.trim().parse() {
        Ok(seconds) if (0.0..=MAX_SECONDS).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("\"{text}\" is not a number of seconds from 0 to {MAX_SECONDS}")),
    }
}

impl EngineLimits {
    pub(crate) fn clock(&self) -> Option<GameClock> {
        let Some(TimeLimit::Clock(control)) = self.time else { return None };
        Some(GameClock { left: control.base + control.increment, moves_to_go: control.moves, control })
    }
}

impl TimeControl {
    /// For an engine that has no other limit.
    pub const DEFAULT: Self = Self { moves: None, base: Duration::from_secs(1), increment: Duration::from_millis(10) };
}

impl GameClock {
    /// Charges one move. An overrun that the margin forgave empties the clock.
    pub fn charge(&mut self, spent: Duration) {
        self.left = self.left.saturating_sub(spent) + self.control.increment;
        self.moves_to_go = self.moves_to_go.map(|moves| moves - 1);
        if self.moves_to_go == Some(0) {
            self.left += self.control.base;
            self.moves_to_go = self.control.moves;
        }
    }
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (moves, rest) = match text.split_once('/') {
            Some(("inf" | "infinite", rest)) => (None, rest),
            Some((moves, rest)) => match moves.parse() {
                Ok(moves @ 1..) => (Some(moves), rest),
                _ => return Err(format!("\"{moves}\" is not a number of moves")),
            },
            None => (None, text),
        };
        let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let (minutes, base) = base.split_once(':').unwrap_or(("0", base));
        let (base, increment) = (seconds(minutes)? * 60 + seconds(base)?, seconds(increment)?);
        if base + increment < Duration::from_millis(1) {
            return Err("a time control needs at least a millisecond".into());
        }
        Ok(Self { moves, base, increment })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        // One division, so that 1.14 does not come out as 1.1400000000000001.
        let seconds = |time: Duration| time.as_nanos() as f64 / 1e9;
        write!(f, "{}+{}", seconds(self.base), seconds(self.increment))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_and_written() {
        for (text, plain) in
            [("0.5+0.005", "0.5+0.005"), ("1.14", "1.14+0"), ("40/1:30+1", "40/90+1"), ("0+1", "0+1"), ("inf/9", "9+0")]
        {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), plain);
        }
        for text in ["", "0", "-1+1", "1+", "nan", "inf", "1e300", "0/10", "1+1+1", "1s"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_clock_gains_its_increment_and_each_new_period() {
        let time = Some(TimeLimit::Clock("2/10+1".parse().unwrap()));
        let mut clock = EngineLimits { time, ..EngineLimits::default() }.clock().unwrap();
        let states = [4, 9, 1].map(|spent| {
            clock.charge(Duration::from_secs(spent));
            (clock.left.as_secs(), clock.moves_to_go)
        });
        assert_eq!(states, [(8, Some(1)), (11, Some(2)), (11, Some(1))]);
    }
}
