//! The conversation with one engine: greeting, options, searching and pondering.

mod countdown;
mod entrant;
#[cfg(any(feature = "fuzz", test))]
#[doc(hidden)]
pub mod fuzz;
pub mod hints;
mod limits;
mod log;
mod process;
mod reply;
mod spec;
mod tether;

use std::sync::Arc;
use std::time::Duration;

use countdown::Countdown;
pub use entrant::Entrant;
pub use limits::{EngineLimits, GameClock, TimeControl, TimeLimit, seconds};
pub use log::EngineLog;
use process::Process;
pub use process::{Failure, Supervision};
use reply::{BestMove, EngineOption, Reply};
pub use reply::{Info, Protocol, ReportedScore};
pub use spec::EngineSpec;

use super::Error;
use crate::rules::{History, Move};

/// How long an engine that is out of time has to answer `stop`. This only tells a slow engine from a silent one.
const GRACE: Duration = Duration::from_secs(1);
/// How long an engine of unknown protocol has to answer `ugi` before it is sent `uci`.
const UGI_HEAD_START: Duration = Duration::from_secs(1);

pub struct Player {
    process: Process,
    timeout: Duration,
    /// An `isready` is unanswered, so any move heard is left over from before it.
    unsynced: bool,
    /// The reply that it is pondering on.
    expects: Option<Move>,
}

/// An engine's answer to `ugi` or `uci`.
struct Greeting {
    protocol: Protocol,
    /// From its `id name` line.
    name: String,
    options: Vec<EngineOption>,
}

impl Player {
    pub fn spawn(spec: &EngineSpec, supervision: &Arc<Supervision>) -> Result<Self, Error> {
        let process = Process::spawn(spec, supervision).map_err(|error| {
            if hints::is_shortage(&error) {
                return Error::Shortage(error);
            }
            let hint = hints::for_failed_start(spec, &error).map_or(String::new(), |hint| format!("; {hint}"));
            let place = spec.dir.as_ref().map_or(String::new(), |dir| format!(" in {}", dir.display()));
            Error::engine(spec, format!("cannot run {}{place}: {error}{hint}", spec.program.display()))
        })?;
        Ok(Self { process, timeout: supervision.timeout, unsynced: false, expects: None })
    }

    pub fn set_up(&mut self, entrant: &Entrant) -> Result<(), Failure> {
        self.greet(entrant.protocol)?;
        self.sync(&entrant.setup).map(drop)
    }

    pub fn new_game(&mut self, protocol: Protocol) -> Result<(), Failure> {
        self.sync(&[format!("{protocol}newgame")]).map(drop)
    }

    /// The engine's answer and the time that it took, which may be more than was `allowed`.
    pub fn think(
        &mut self,
        game: &History,
        limits: &str,
        allowed: Option<Duration>,
    ) -> Result<(BestMove, Duration), Failure> {
        if self.expects.is_some() && self.expects == game.moves().last().copied() {
            self.expects = None;
            self.process.send("ponderhit");
        } else {
            self.stop_pondering()?;
            self.go(game, limits);
        }
        let mut countdown = Countdown::new(allowed.unwrap_or(self.timeout));
        let best = match self.best(&mut countdown)? {
            Some(best) => best,
            None if allowed.is_none() => return Err(self.silence("go")),
            None => {
                self.process.send("stop");
                countdown.extend(GRACE);
                let silence = || Failure::Silence("out of time, and no answer to stop".into());
                self.best(&mut countdown)?.ok_or_else(silence)?
            }
        };
        let spent = countdown.spent_by(best.at);
        Ok((best, spent))
    }

    /// Thinks on the opponent's time; `game` ends with the expected reply.
    pub fn ponder(&mut self, game: &History, limits: &str) {
        self.expects = game.moves().last().copied();
        self.go(game, &format!("ponder {limits}"));
    }

    pub fn stop_pondering(&mut self) -> Result<(), Failure> {
        if self.expects.take().is_some() {
            self.process.send("stop");
            self.best(&mut Countdown::new(self.timeout))?.ok_or_else(|| self.silence("stop"))?;
        }
        Ok(())
    }

    pub fn quit(self) {
        self.process.quit();
    }

    /// UGI promises an `isready` after each position. Not waiting for its answer saves a round trip a move.
    fn go(&mut self, game: &History, limits: &str) {
        let start = game.start();
        let mut position =
            if start == start.ruleset().start() { "position startpos".into() } else { format!("position fen {start}") };
        if !game.moves().is_empty() {
            position.push_str(" moves");
            position.extend(game.moves().iter().map(|mv| format!(" {mv}")));
        }
        self.unsynced = true;
        self.process.send(&format!("{position}\nisready\ngo {limits}"));
    }

    fn best(&mut self, countdown: &mut Countdown) -> Result<Option<BestMove>, Failure> {
        while let Some(reply) = self.process.receive(countdown)? {
            match reply {
                Reply::Ready => self.unsynced = false,
                Reply::BestMove(best) if !self.unsynced => return Ok(Some(best)),
                _ => {}
            }
        }
        Ok(None)
    }

    fn greet(&mut self, protocol: Protocol) -> Result<Greeting, Failure> {
        self.greet_within(protocol, self.timeout)?.ok_or_else(|| self.silence(&protocol.to_string()))
    }

    /// Tries UGI, and after a silence UCI: both have engines ignore unknown commands. `None` if the engine was only
    /// slow to answer the first, and may now switch to the second.
    fn probe(&mut self) -> Result<Option<Greeting>, Failure> {
        if let Some(greeting) = self.greet_within(Protocol::Ugi, UGI_HEAD_START.min(self.timeout))? {
            return Ok(Some(greeting));
        }
        let greeting = self.greet_within(Protocol::Uci, self.timeout)?.ok_or_else(|| self.silence("ugi or uci"))?;
        Ok((greeting.protocol == Protocol::Uci).then_some(greeting))
    }

    fn greet_within(&mut self, protocol: Protocol, allowed: Duration) -> Result<Option<Greeting>, Failure> {
        self.process.send(&protocol.to_string());
        let mut countdown = Countdown::new(allowed);
        let (mut name, mut options) = (String::new(), Vec::new());
        while let Some(reply) = self.process.receive(&mut countdown)? {
            match reply {
                Reply::Name(own) => name = own,
                Reply::Option(option) => options.push(option),
                Reply::Greeted(protocol) => return Ok(Some(Greeting { protocol, name, options })),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Sends commands and waits until they are done. Returns the engine's first complaint about them.
    fn sync(&mut self, commands: &[String]) -> Result<Option<String>, Failure> {
        self.process.send(&[commands, &["isready".into()]].concat().join("\n"));
        let mut countdown = Countdown::new(self.timeout);
        let mut complaint = None;
        loop {
            match self.process.receive(&mut countdown)? {
                Some(Reply::Ready) => return Ok(complaint),
                Some(Reply::Complaint(cause)) => complaint = complaint.or(Some(cause)),
                Some(_) => {}
                None => return Err(self.silence("isready")),
            }
        }
    }

    fn silence(&self, command: &str) -> Failure {
        Failure::Silence(format!("no answer to {command} within {:?} (see --timeout)", self.timeout))
    }
}
