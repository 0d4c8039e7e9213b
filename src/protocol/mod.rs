//! UGI and UCI on standard input and output; `protocol.md` is the reference.
//!
//! One thread only listens, so that `stop` and `isready` are never held up. It queues everything else for the
//! session, which obeys in order and searches on its own thread.

mod command;
mod dialect;
mod inbox;
mod listener;
mod options;
mod output;
mod perft;
mod session;

use std::io;
use std::sync::Arc;

use inbox::Inbox;
pub use options::Settings;
pub use perft::write_perft;
pub use session::Session;

/// Obeys standard input until `quit` or its end.
pub fn serve(mut session: Session) -> io::Result<()> {
    let inbox = Arc::new(Inbox::default());
    let listening = Arc::clone(&inbox);
    std::thread::Builder::new()
        .name("listener".into())
        .spawn(move || listener::listen(io::stdin().lock(), &listening))?;
    while let Some(order) = inbox.take() {
        session.obey(order)?;
        // After the answer, so that the greeting is prompt, and before `readyok`.
        session.engine.warm_up();
    }
    Ok(())
}
