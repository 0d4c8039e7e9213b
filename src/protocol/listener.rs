//! The thread that reads the input.

use std::io::{self, BufRead};

use super::command::{self, Input};
use super::inbox::Inbox;
use super::output::{send, send_error};
use crate::text::{Line, LongLine, read_line};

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
    while let Some(Line { text, bytes, cut }) = read_line(&mut input)? {
        let parsed = if cut {
            input.skip_until(b'\n')?;
            Some(Input::Command(command::refuse(&text, LongLine.to_string())))
        } else {
            log::debug!("< {text}");
            command::parse(&text)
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
                inbox.put(command, bytes).or_else(send_error)?;
            }
        }
    }
    Ok(())
}
