//! Standard output, one whole line at a time from any thread.

use std::fmt::Display;
use std::io::{self, Write};

pub fn send(text: impl Display) -> io::Result<()> {
    let line = format!("{text}\n");
    log::debug!("> {}", line.trim_end());
    io::stdout().write_all(line.as_bytes())
}

pub fn send_error(cause: impl Display) -> io::Result<()> {
    send(format_args!("info string error: {cause}"))
}
