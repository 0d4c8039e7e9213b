//! Lines to typed commands. Nothing here needs the position, so moves and FENs stay text.

use std::num::IntErrorKind;
use std::time::Duration;

use super::dialect::Dialect;
use crate::game::{Color, excerpt};
use crate::search::Limits;

/// What the listener answers or acts on by itself, and what it hands to the session.
#[derive(Debug)]
pub enum Input {
    IsReady,
    Stop,
    PonderHit,
    Wait,
    Quit,
    Command(Command),
}

/// A bad `position` or `go` has consequences of its own, so each carries its error.
#[derive(Debug)]
pub enum Command {
    Greet(Dialect),
    NewGame,
    SetOption { name: String, value: String },
    Position(Result<Setup, String>),
    Go(Result<Box<Go>, String>),
    Perft(u8),
    Query(Query),
    Display,
    Eval,
    Help,
    Invalid(String),
}

#[derive(Debug)]
pub struct Setup {
    /// `None` for the start position.
    pub fen: Option<String>,
    pub moves: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Query {
    P1Turn,
    GameOver,
    Result,
    Reason,
    Check,
    Fen,
    Moves,
}

#[derive(Debug, Default)]
pub struct Go {
    /// Without the clock and the search moves, and with `mate` as it was written.
    limits: Limits,
    clocks: [Option<Duration>; 2],
    increments: [Duration; 2],
    pub search_moves: String,
    pub ponder: bool,
    pub infinite: bool,
}

impl Go {
    /// A lone clock is taken for the mover's, whichever side it names.
    pub fn limits(&self, mover: Color, dialect: Dialect) -> Limits {
        Limits {
            clock: self.clocks[mover as usize].or(self.clocks[!mover as usize]),
            increment: self.increments[mover as usize],
            mate: self.limits.mate.map(|count| dialect.mate_turns(count)),
            ..self.limits.clone()
        }
    }

    /// Whether it ends without a `stop`, pondering aside.
    pub fn is_finite(&self) -> bool {
        let Limits { depth, nodes, movetime, mate, .. } = self.limits;
        let timed = movetime.or(self.clocks[0]).or(self.clocks[1]).is_some();
        !self.infinite && (timed || nodes.is_some() || depth.or(mate).is_some())
    }
}

const MAX_PERFT_DEPTH: u64 = 64;

/// `None` for a blank line.
pub fn parse(line: &str) -> Option<Input> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let (first, rest) = words.split_first()?;
    Some(Input::Command(match first.to_ascii_lowercase().as_str() {
        "isready" => return Some(Input::IsReady),
        "stop" => return Some(Input::Stop),
        "ponderhit" => return Some(Input::PonderHit),
        "wait" => return Some(Input::Wait),
        "quit" => return Some(Input::Quit),
        // UCI lets a GUI send these at any time, and they ask for nothing that this engine has.
        "debug" | "register" => return None,
        "ugi" => Command::Greet(Dialect::Ugi),
        "uci" => Command::Greet(Dialect::Uci),
        "uginewgame" | "ucinewgame" => Command::NewGame,
        "setoption" => set_option(line, rest).unwrap_or_else(Command::Invalid),
        "position" => Command::Position(setup(rest)),
        "go" => match rest {
            [word, depth @ ..] if is(word, "perft") => perft(depth).unwrap_or_else(Command::Invalid),
            _ => Command::Go(go(rest)),
        },
        "query" => query(rest).map_or_else(Command::Invalid, Command::Query),
        "d" => Command::Display,
        "eval" => Command::Eval,
        "help" => Command::Help,
        _ => Command::Invalid(format!("unknown command '{}'; try 'help'", excerpt(first))),
    }))
}

/// What a line that cannot be read amounts to, going by how it begins.
pub fn refuse(beginning: &str, cause: String) -> Command {
    match beginning.split_whitespace().next() {
        Some(word) if is(word, "position") => Command::Position(Err(cause)),
        Some(word) if is(word, "go") => Command::Go(Err(cause)),
        _ => Command::Invalid(cause),
    }
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

fn set_option(line: &str, words: &[&str]) -> Result<Command, String> {
    let end = words.iter().position(|word| is(word, "value")).unwrap_or(words.len());
    match &words[..end] {
        [keyword, name @ ..] if is(keyword, "name") && !name.is_empty() => {
            // The value is the rest of the line as it stands, since a path may hold runs of spaces.
            let skip_word = |text: &str| text.trim_start().trim_start_matches(|c: char| !c.is_whitespace()).len();
            let start = (0..end + 2).fold(0, |start, _| line.len() - skip_word(&line[start..]));
            Ok(Command::SetOption { name: name.join(" "), value: line[start..].trim().to_owned() })
        }
        _ => Err("expected 'setoption name NAME [value VALUE]'".to_owned()),
    }
}

fn setup(words: &[&str]) -> Result<Setup, String> {
    let mut parts = words.split(|word| is(word, "moves"));
    let fen = match parts.next().unwrap_or_default() {
        [word] if is(word, "startpos") => None,
        [word, start] if is(word, "fen") && is(start, "startpos") => None,
        [word, fen @ ..] if is(word, "fen") => Some(fen.join(" ")),
        _ => return Err("expected 'position startpos|fen FEN [moves MOVE ...]'".to_owned()),
    };
    Ok(Setup { fen, moves: parts.flatten().copied().collect::<Vec<_>>().join(" ") })
}

fn perft(words: &[&str]) -> Result<Command, String> {
    match (number("perft", words.first().copied())?, words.len()) {
        (depth @ ..=MAX_PERFT_DEPTH, 1) => Ok(Command::Perft(depth as u8)),
        _ => Err(format!("expected 'go perft DEPTH', with a depth of at most {MAX_PERFT_DEPTH}")),
    }
}

fn go(words: &[&str]) -> Result<Box<Go>, String> {
    let mut go = Box::<Go>::default();
    let mut listing_moves = false;
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        let mut value = || number(word, words.next());
        let count = |value: u64| Some(u32::try_from(value).unwrap_or(u32::MAX));
        match word.to_ascii_lowercase().as_str() {
            "depth" => go.limits.depth = count(value()?),
            "nodes" => go.limits.nodes = Some(value()?),
            "mate" => go.limits.mate = count(value()?),
            "movestogo" => go.limits.moves_to_go = count(value()?),
            "movetime" => go.limits.movetime = Some(Duration::from_millis(value()?)),
            "p1time" | "wtime" => go.clocks[0] = Some(Duration::from_millis(value()?)),
            "p2time" | "btime" => go.clocks[1] = Some(Duration::from_millis(value()?)),
            "p1inc" | "winc" => go.increments[0] = Duration::from_millis(value()?),
            "p2inc" | "binc" => go.increments[1] = Duration::from_millis(value()?),
            "ponder" => go.ponder = true,
            "infinite" => go.infinite = true,
            "searchmoves" => listing_moves = true,
            _ if listing_moves => go.search_moves.extend([word, " "]),
            _ => return Err(format!("unknown word '{}' in 'go'", excerpt(word))),
        }
    }
    Ok(go)
}

/// A whole number, held between 0 and the largest there is: clocks do go negative.
fn number(keyword: &str, text: Option<&str>) -> Result<u64, String> {
    let text = text.ok_or_else(|| format!("'{keyword}' needs a number"))?;
    match text.parse::<i64>() {
        Ok(value) => Ok(value.try_into().unwrap_or(0)),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Ok(u64::MAX),
        Err(error) if *error.kind() == IntErrorKind::NegOverflow => Ok(0),
        Err(_) => Err(format!("'{keyword}' needs a whole number, not '{}'", excerpt(text))),
    }
}

fn query(words: &[&str]) -> Result<Query, String> {
    Ok(match words.join(" ").to_ascii_lowercase().as_str() {
        "p1turn" => Query::P1Turn,
        "gameover" => Query::GameOver,
        "result" => Query::Result,
        "reason" => Query::Reason,
        "check" => Query::Check,
        "fen" => Query::Fen,
        "moves" => Query::Moves,
        _ => return Err("expected 'query p1turn|gameover|result|reason|check|fen|moves'".to_owned()),
    })
}
