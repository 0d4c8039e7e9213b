//! A session on a single thread, as in a Web Worker. No line can arrive during a search, so the host raises a signal for
//! those that steer one, and sends the line as well.

use std::collections::VecDeque;
use std::io;
use std::sync::Mutex;
use std::time::Duration;

use web_time::Instant;

use super::command::{self, Command, Input};
use super::pending::{Held, Pending, Search};
use super::session::Session;
use crate::search::Control;
use crate::system::text::{LongLine, MAX_LINE};

/// Asking for a signal may take a browser a millisecond.
const ASKING_INTERVAL: Duration = Duration::from_millis(25);
/// The commands that may wait for a `stop`.
const MAX_WAITING: usize = 10_000;

/// What has happened since the line that was heard last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// `stop` has been sent.
    Stop,
    /// `ponderhit` has been sent.
    PonderHit,
    /// The input is over.
    End,
    /// `quit` has been sent.
    Quit,
}

/// Gives a session its lines, one call at a time.
pub struct Solo {
    session: Session,
    is_raised: fn(Signal) -> bool,
    held: Option<Held>,
    /// Behind the search that is held.
    waiting: VecDeque<Pending>,
}

impl Solo {
    /// `is_raised` asks the host for a signal.
    pub fn new(session: Session, is_raised: fn(Signal) -> bool) -> Self {
        Self { session, is_raised, held: None, waiting: VecDeque::new() }
    }

    /// Obeys a line, and returns once nothing more can be done without another.
    pub fn hear(&mut self, line: &str) -> io::Result<()> {
        if line.len() > MAX_LINE {
            self.put(command::refuse(line, LongLine.to_string()))?;
            return self.work();
        }
        for input in command::parse(line) {
            match input {
                Input::Nothing | Input::Wait => {}
                Input::IsReady => {
                    self.put(Command::Prepare)?;
                    self.work()?;
                    self.session.output().send("readyok")?;
                }
                Input::PonderHit => self.steer(Control::ponder_hit),
                Input::Stop | Input::Quit => self.steer(Control::stop),
                Input::Command(command) => self.put(command)?,
            }
            self.work()?;
        }
        Ok(())
    }

    /// The input is over: what is left is done, but for searches that only more input could end.
    pub fn finish(&mut self) -> io::Result<()> {
        self.held.iter().for_each(|held| held.control.stop());
        self.searches().filter(|search| search.is_endless()).for_each(|search| search.control.stop());
        self.work()
    }

    fn put(&mut self, command: Command) -> io::Result<()> {
        if self.waiting.len() == MAX_WAITING {
            return self.session.output().error(format_args!("line dropped: {MAX_WAITING} already wait for 'stop'"));
        }
        self.waiting.push_back(Pending::new(command));
        Ok(())
    }

    fn searches(&self) -> impl Iterator<Item = &Search> {
        self.waiting.iter().flat_map(|pending| &pending.search)
    }

    fn steer(&self, steer: impl Fn(&Control)) {
        self.held.iter().map(|held| &held.control).chain(self.searches().map(|search| &search.control)).for_each(steer);
    }

    fn work(&mut self) -> io::Result<()> {
        while !self.held.as_ref().is_some_and(Held::must_wait) {
            if let Some(held) = self.held.take() {
                self.session.output().send(held.line)?;
            }
            let Some(pending) = self.waiting.pop_front() else { break };
            pending.search.iter().for_each(|search| watch(search, self.is_raised));
            self.held = self.session.obey(pending)?;
        }
        Ok(())
    }
}

/// Has a search ask for the signals that concern it.
fn watch(search: &Search, is_raised: fn(Signal) -> bool) {
    let (&Search { finite, outlives_quit, .. }, asked) = (search, Mutex::new(Instant::now()));
    search.control.watch(move |control| {
        let Some(mut asked) = asked.try_lock().ok().filter(|asked| asked.elapsed() >= ASKING_INTERVAL) else { return };
        if control.is_pondering() && is_raised(Signal::PonderHit) {
            control.ponder_hit();
        }
        let is_endless = !finite || control.is_pondering();
        if is_raised(Signal::Stop) || !outlives_quit && is_raised(Signal::Quit) || is_endless && is_raised(Signal::End)
        {
            control.stop();
        }
        *asked = Instant::now();
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::protocol::{Defaults, Output};

    /// The first word of each line of the answer, but for `info`. An empty line ends the input.
    fn converse(is_raised: fn(Signal) -> bool, lines: &[&str]) -> Vec<String> {
        let said = Arc::new(Mutex::new(String::new()));
        let sink = Arc::clone(&said);
        let out = Output::new(move |text| {
            sink.lock().unwrap().push_str(text);
            Ok(())
        });
        let mut solo = Solo::new(Session::new(Defaults::default(), out).unwrap(), is_raised);
        lines.iter().for_each(|&line| if line.is_empty() { solo.finish() } else { solo.hear(line) }.unwrap());
        let said = said.lock().unwrap();
        said.lines().flat_map(|line| line.split(' ').next()).filter(|&word| word != "info").map(str::to_owned).collect()
    }

    #[test]
    fn a_signal_ends_a_search_and_a_finished_one_waits_for_its_line() {
        let endless = ["setoption name Variant value neutron45", "go infinite", "query fen"];
        assert_eq!(converse(|signal| signal == Signal::Stop, &endless), ["bestmove", "response"]);
        assert_eq!(converse(|signal| signal == Signal::End, &endless), ["bestmove", "response"]);
        for (go, release) in
            [("go depth 1 infinite", "stop"), ("go depth 1 ponder", "ponderhit"), ("go depth 1 ponder", "")]
        {
            assert_eq!(converse(|_| false, &[go, "query fen", "isready"]), ["readyok"]);
            assert_eq!(converse(|_| false, &[go, "query fen", release]), ["bestmove", "response"]);
        }
    }
}
