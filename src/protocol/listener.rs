//! The thread that reads the input.

use std::io::{self, BufRead, Read};

use super::command::{self, Input};
use super::inbox::Inbox;
use super::output::{send, send_error};

const MAX_LINE: usize = 1 << 20;

/// Reads until `quit`, the end of the input or a broken stream, then lets the session finish.
pub fn listen(input: impl BufRead, inbox: &Inbox) {
    let orderly = relay(input, inbox).inspect_err(|error| log::debug!("stream broken: {error}")).is_ok();
    inbox.for_each_search(|search| {
        if !orderly || search.is_endless() {
            search.control.stop();
        }
    });
    inbox.close();
}

fn relay(mut input: impl BufRead, inbox: &Inbox) -> io::Result<()> {
    let mut bytes = Vec::new();
    loop {
        bytes.clear();
        if input.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(());
        }
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim_end();
        let parsed = if bytes.len() > MAX_LINE && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Some(Input::Command(command::refuse(line, format!("the line is longer than {} MiB", MAX_LINE >> 20))))
        } else {
            log::debug!("< {line}");
            command::parse(line)
        };

        match parsed {
            None => {}
            Some(Input::IsReady) => {
                inbox.wait_until_ready();
                send("readyok")?;
            }
            Some(Input::Wait) => inbox.wait_until_done(),
            Some(Input::PonderHit) => inbox.for_each_search(|search| search.control.ponder_hit()),
            Some(Input::Stop) => inbox.for_each_search(|search| search.control.stop()),
            Some(Input::Quit) => {
                inbox.for_each_search(|search| {
                    if !search.outlives_quit {
                        search.control.stop()
                    }
                });
                return Ok(());
            }
            Some(Input::Command(command)) => {
                inbox.put(command, line.len()).or_else(send_error)?;
            }
        }
    }
}
