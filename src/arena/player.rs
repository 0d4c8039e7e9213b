//! The conversation with one engine: greeting, options, searching and pondering.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::countdown::Countdown;
use super::process::{Context, Failure, Process};
use super::reply::{Best, EngineOption, Protocol, Reply};
use super::{EngineSpec, Error, hints};
use crate::rules::{History, Move, Ruleset, Variant};

/// How long an engine that is out of time has to answer `stop`. This only tells a slow engine from a silent one.
const GRACE: Duration = Duration::from_secs(1);
/// How long an engine of unknown protocol has to answer `ugi` before it is sent `uci`.
const UGI_HEAD_START: Duration = Duration::from_secs(1);

const VARIANT_PATH: &str = "Variant Path";

/// An engine that has passed the inspection before the first game.
pub struct Entrant {
    pub spec: EngineSpec,
    pub protocol: Protocol,
    /// Its `setoption` commands.
    setup: Vec<String>,
}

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
    options: Vec<EngineOption>,
}

impl Entrant {
    /// Starts the engine once, to learn its protocol and to try its options, among them the variants `file`.
    /// `None` if the match was stopped.
    pub fn inspect(
        spec: &EngineSpec,
        variant: Ruleset,
        file: Option<&Path>,
        context: &Arc<Context>,
    ) -> Result<Option<Self>, Error> {
        let refuse = |failure| match failure {
            Failure::Stopped => Ok(None),
            Failure::Crash(cause) => Err(Error::engine(spec, format!("it ended before the first game: {cause}"))),
            Failure::Silence(cause) => Err(Error::engine(spec, format!("{cause}; {}", hints::FLUSH))),
            Failure::Flood => Err(Error::engine(spec, "it floods its output")),
        };
        let mut player = Player::spawn(spec, context)?;
        let greeting = match spec.protocol {
            Some(protocol) => player.greet(protocol).map(Some),
            None => player.probe(),
        };
        let Greeting { protocol, options } = match greeting {
            Ok(Some(greeting)) => greeting,
            Ok(None) => {
                player.quit();
                return Self::inspect(
                    &EngineSpec { protocol: Some(Protocol::Ugi), ..spec.clone() },
                    variant,
                    file,
                    context,
                );
            }
            Err(failure) => return refuse(failure),
        };
        let setup = setup_commands(spec, variant, file, &options).map_err(|problem| Error::engine(spec, problem))?;
        match player.sync(&[]).and_then(|_| player.sync(&setup)) {
            Ok(None) => player.quit(),
            Ok(Some(complaint)) => return Err(Error::engine(spec, format!("it refuses its options: {complaint}"))),
            Err(failure) => return refuse(failure),
        }
        Ok(Some(Self { spec: spec.clone(), protocol, setup }))
    }
}

fn setup_commands(
    spec: &EngineSpec,
    variant: Ruleset,
    file: Option<&Path>,
    options: &[EngineOption],
) -> Result<Vec<String>, String> {
    let is_variant = |name: &str| ["Variant", "UCI_Variant"].iter().any(|known| known.eq_ignore_ascii_case(name));
    let find = |name: &str| {
        let same = |option: &&EngineOption| {
            option.name.eq_ignore_ascii_case(name) || is_variant(name) && is_variant(&option.name)
        };
        options.iter().find(same)
    };
    let is_path = |name: &str| name.eq_ignore_ascii_case(VARIANT_PATH);
    let own_file = spec.options.iter().find(|(name, _)| is_path(name)).map(|(_, file)| file.clone());
    let file = own_file.or(file.map(|file| file.display().to_string()));
    // The file comes first, and adds choices that the greeting could not list.
    let handed_on = find(VARIANT_PATH).zip(file).map_or(Ok(None), |(option, file)| option.command(&file))?;
    let mut commands = Vec::from_iter(handed_on.clone());
    match (spec.options.iter().find(|(name, _)| is_variant(name)), find("Variant")) {
        (Some((name, value)), _) if value.parse::<Variant>().is_ok_and(|named| variant != named.into()) => {
            return Err(format!("option {name} is {value}, but the match is of {variant}; use --variant"));
        }
        // The engine has its own name for the game, or plays no other.
        (Some(_), _) | (None, None) => {}
        (None, Some(option)) if handed_on.is_some() && !variant.is_built_in() => {
            commands.push(format!("setoption name {} value {variant}", option.name));
        }
        (None, Some(option)) => commands.extend(option.command(variant.name())?),
    }
    if spec.ponder {
        commands.extend(find("Ponder").ok_or("it cannot ponder: it lists no Ponder option")?.command("true")?);
    }
    for (name, value) in spec.options.iter().filter(|(name, _)| !is_path(name) || handed_on.is_none()) {
        let option = find(name).ok_or_else(|| {
            let names: Vec<_> = options.iter().map(|option| option.name.as_str()).collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            format!("unknown option \"{name}\"; it lists {names}")
        })?;
        commands.extend(option.command(value)?);
    }
    Ok(commands)
}

impl Player {
    pub fn spawn(spec: &EngineSpec, context: &Arc<Context>) -> Result<Self, Error> {
        let process = Process::spawn(spec, context).map_err(|error| {
            if hints::is_shortage(&error) {
                return Error::Shortage(error);
            }
            let hint = hints::for_failed_start(spec, &error).map_or(String::new(), |hint| format!("; {hint}"));
            let place = spec.dir.as_ref().map_or(String::new(), |dir| format!(" in {}", dir.display()));
            Error::engine(spec, format!("cannot run {}{place}: {error}{hint}", spec.program.display()))
        })?;
        Ok(Self { process, timeout: context.timeout, unsynced: false, expects: None })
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
    ) -> Result<(Best, Duration), Failure> {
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

    fn best(&mut self, countdown: &mut Countdown) -> Result<Option<Best>, Failure> {
        while let Some(reply) = self.process.receive(countdown)? {
            match reply {
                Reply::Ready => self.unsynced = false,
                Reply::Best(best) if !self.unsynced => return Ok(Some(best)),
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
        let mut options = Vec::new();
        while let Some(reply) = self.process.receive(&mut countdown)? {
            match reply {
                Reply::Option(option) => options.push(option),
                Reply::Greeted(protocol) => return Ok(Some(Greeting { protocol, options })),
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
