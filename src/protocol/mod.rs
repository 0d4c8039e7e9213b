//! UGI and UCI, as lines in and lines out; `protocol.md` is the reference.
//!
//! One thread only listens, so that `stop` and `isready` are never held up. It queues everything else for the
//! session, which obeys in order and searches on its own thread. Where there is only one thread, `solo` takes the
//! listener's place.

mod command;
mod dialect;
#[cfg(any(feature = "fuzz", test))]
pub mod fuzz;
mod inbox;
mod jobs;
mod listener;
mod margin;
mod options;
mod output;
mod pending;
mod perft;
mod query;
mod reading;
mod session;
pub mod solo;
mod tree;

use std::io::{self, BufRead};
use std::sync::Arc;

use inbox::Inbox;
pub use options::Defaults;
pub use output::Output;
pub use perft::write_perft;
pub use session::Session;

/// Obeys the input until `quit` or its end.
pub fn serve(mut session: Session, input: impl BufRead + Send + 'static) -> io::Result<()> {
    let inbox = Arc::new(Inbox::default());
    let (listening, out) = (Arc::clone(&inbox), session.output().clone());
    std::thread::Builder::new().name("listener".into()).spawn(move || listener::listen(input, &listening, &out))?;
    while let Some(pending) = inbox.take() {
        if let Some(held) = session.obey(pending)? {
            held.control.wait_while(|| held.must_wait());
            session.output().send(held.line)?;
        }
    }
    Ok(())
}
