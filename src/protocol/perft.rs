//! The answer to `go perft`.

use std::io;

use super::output::Output;
use crate::rules::Position;
use crate::search::Control;

/// Sends the count below each legal turn, and the total.
pub fn write_perft(out: &Output, position: &Position, depth: u8, control: &Control) -> io::Result<()> {
    let mut total = u64::from(depth == 0);
    let mut turns = if depth == 0 { Vec::new() } else { position.legal_moves() };
    turns.sort_by_cached_key(ToString::to_string);
    for turn in turns {
        let Some(count) = position.play(turn).perft_until(depth - 1, &|| control.is_stopped()) else {
            return out.error("perft was stopped before it had a total");
        };
        out.send(format_args!("{turn}: {count}"))?;
        total += count;
    }
    out.send(format_args!("Nodes searched: {total}"))
}
