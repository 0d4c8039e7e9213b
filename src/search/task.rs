//! One search, as the engine hands it over.

use std::time::Duration;

use web_time::Instant;

use super::clock::{Clock, TimeUse};
use super::limits::{Control, Limits, MustStop};
use super::report::Report;
use crate::rules::{History, Move, with_board};

pub struct SearchTask<'a> {
    pub game: &'a History,
    /// The legal turns to choose among; there is at least one.
    pub turns: &'a [Move],
    pub limits: &'a Limits,
    pub control: &'a Control,
    /// When the time began to run.
    pub start: Instant,
    /// Whether the caller has no more use for the search, having found the answer in another way.
    pub is_settled: MustStop<'a>,
    /// Gets the counters about once a second, in a report without lines.
    pub pulse: &'a (dyn Fn(&Report) + Sync),
    pub multi_pv: usize,
    pub move_overhead: Duration,
    /// Whether lines may be searched less deeply than the iteration's depth. Without it the result is plain negamax's.
    pub selective: bool,
    /// Whether guesses prune on the principal variation too. In a very shallow search that is most of the tree.
    pub rough: bool,
}

impl<'a> SearchTask<'a> {
    /// A search for one line that begins now and reports nothing on the way.
    pub fn plain(game: &'a History, turns: &'a [Move], limits: &'a Limits, control: &'a Control) -> Self {
        let (start, move_overhead) = (Instant::now(), Duration::ZERO);
        Self {
            game,
            turns,
            limits,
            control,
            start,
            is_settled: &|| false,
            pulse: &|_| {},
            multi_pv: 1,
            move_overhead,
            selective: true,
            rough: false,
        }
    }

    pub(super) fn clock(&self) -> Clock {
        fn moves_ahead<G: TimeUse>(_: &G) -> u32 {
            G::MOVES_AHEAD
        }
        let moves_ahead = with_board!(&self.game.position().board, board => moves_ahead(board));
        Clock::new(self.start, self.limits, self.move_overhead, moves_ahead)
    }

    /// Whether the search was stopped, or has lasted as long as a search may.
    pub fn is_overdue(&self) -> bool {
        self.control.is_stopped() || !self.control.is_pondering() && self.clock().has_run_out()
    }
}
