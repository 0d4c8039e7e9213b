//! The thread that reads the input.

use std::io::{self, BufRead};

use super::command::{self, Command, Input};
use super::inbox::Inbox;
use super::output::Output;
use crate::system::text::{InputLine, LongLine, read_line};

/// Reads until `quit`, the end of the input or a broken stream, then lets the session finish.
pub fn listen(input: impl BufRead, inbox: &Inbox, out: &Output) {
    let orderly = relay(input, inbox, out).inspect_err(|error| log::debug!("stream broken: {error}")).is_ok();
    inbox.for_each_search(|search| {
        if !orderly || search.is_endless() {
            search.control.stop();
        }
    });
    inbox.close();
}

fn relay(mut input: impl BufRead, inbox: &Inbox, out: &Output) -> io::Result<()> {
    while let Some(InputLine { text, bytes, cut }) = read_line(&mut input)? {
        if cut {
            input.skip_until(b'\n')?;
            inbox.put(command::refuse(&text, LongLine.to_string()), bytes).or_else(|cause| out.error(cause))?;
            continue;
        }
        log::debug!("< {text}");
        for parsed in command::parse(&text) {
            match parsed {
                Input::Nothing => {}
                Input::IsReady => {
                    // If there is no room, the session is deep in a search and has nothing to prepare.
                    inbox.put(Command::Prepare, 0).unwrap_or_default();
                    inbox.wait_until_ready();
                    out.send("readyok")?;
                }
                Input::Wait => inbox.wait_until_done(),
                Input::PonderHit => inbox.for_each_search(|search| search.control.ponder_hit()),
                Input::Stop => inbox.for_each_search(|search| search.control.stop()),
                Input::Quit => {
                    inbox.for_each_search(|search| {
                        if !search.outlives_quit {
                            search.control.stop()
                        }
                    });
                    return Ok(());
                }
                Input::Command(command) => inbox.put(command, bytes).or_else(|cause| out.error(cause))?,
            }
        }
    }
    Ok(())
}
