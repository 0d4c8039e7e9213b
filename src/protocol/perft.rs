//! The answer to `go perft`.

use std::io;

use super::output::{send, send_error};
use crate::game::Position;
use crate::search::Control;

/// Prints the count below each legal turn, and the total.
pub fn write_perft(position: &Position, depth: u8, control: &Control) -> io::Result<()> {
    let mut total = u64::from(depth == 0);
    let mut turns = if depth == 0 { Vec::new() } else { position.legal_moves() };
    turns.sort_by_cached_key(ToString::to_string);
    for turn in turns {
        let Some(count) = position.play(turn).perft(depth - 1, control.stop_flag()) else {
            return send_error("perft was stopped before it had a total");
        };
        send(format_args!("{turn}: {count}"))?;
        total += count;
    }
    send(format_args!("Nodes searched: {total}"))
}
