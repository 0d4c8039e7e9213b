//! Lines to typed commands. Nothing here needs the position, so moves and FENs stay text.

use std::num::IntErrorKind;
use std::time::Duration;

use super::dialect::Dialect;
use super::jobs::JobCommand;
use super::query::Query;
use crate::rules::{Color, MAX_PERFT_DEPTH};
use crate::search::Limits;
use crate::system::text::excerpt;

/// What the listener answers or acts on by itself, and what it hands to the session.
#[derive(Debug)]
pub enum Input {
    Nothing,
    IsReady,
    Stop,
    PonderHit,
    Wait,
    Quit,
    Command(Command),
}

/// A bad `position`, `go` or `query` has consequences of its own, so each carries its error.
#[derive(Debug)]
pub enum Command {
    Greet(Dialect),
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    Define {
        name: String,
        definition: String,
    },
    /// Gets ready for the game, since `isready` has been sent.
    Prepare,
    Position(Result<Setup, String>),
    Go(Result<Box<Go>, String>),
    Perft(u8),
    Query(Result<Query, String>),
    Text(String),
    Job(Result<JobCommand, String>),
    ReadGames,
    WritePgn,
    ReadTurns,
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

#[derive(Debug, Default)]
pub struct Go {
    /// Without the clock and the search moves, and with `mate` as it was written.
    limits: Limits,
    clocks: [Option<Duration>; 2],
    increments: [Duration; 2],
    pub search_moves: String,
    /// The words that mean nothing here.
    pub unknown: Vec<String>,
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
        let Limits { depth, nodes, move_time, mate, .. } = self.limits;
        let timed = move_time.or(self.clocks[0]).or(self.clocks[1]).is_some();
        !self.infinite && (timed || nodes.is_some() || depth.or(mate).is_some())
    }
}

/// What a line asks for. As UCI says, unknown words before a command are skipped; they become a complaint.
pub fn parse(line: &str) -> impl Iterator<Item = Input> + use<> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let found = (0..words.len()).find_map(|skipped| Some((skipped, command(line, &words, skipped)?)));
    let unknown = words.first().filter(|_| !matches!(found, Some((0, _))));
    let complaint = unknown.map(|word| Command::Invalid(format!("unknown command '{}'; try 'help'", excerpt(word))));
    complaint.map(Input::Command).into_iter().chain(found.map(|(_, input)| input))
}

/// The command that begins with word `at` of the line, if one does.
fn command(line: &str, words: &[&str], at: usize) -> Option<Input> {
    let rest = &words[at + 1..];
    Some(Input::Command(match words[at].to_ascii_lowercase().as_str() {
        "isready" => return Some(Input::IsReady),
        "stop" => return Some(Input::Stop),
        "ponderhit" => return Some(Input::PonderHit),
        "wait" => return Some(Input::Wait),
        "quit" => return Some(Input::Quit),
        // UCI lets a GUI send these at any time, and they ask for nothing that this engine has.
        "debug" | "register" => return Some(Input::Nothing),
        "ugi" => Command::Greet(Dialect::Ugi),
        "uci" => Command::Greet(Dialect::Uci),
        "uginewgame" | "ucinewgame" => Command::NewGame,
        "setoption" => set_option(after_words(line, at + 1), rest).unwrap_or_else(Command::Invalid),
        "define" => match after_words(line, at + 1).split_once('=') {
            Some((name, text)) if at == 0 => Command::Define { name: name.trim().into(), definition: text.into() },
            None if at == 0 => Command::Invalid("expected 'define NAME = { KEY = VALUE, ... }'".to_owned()),
            _ => return None,
        },
        "position" => Command::Position(setup(rest)),
        "go" => match rest {
            [word, depth @ ..] if is(word, "perft") => perft(depth).unwrap_or_else(Command::Invalid),
            _ => Command::Go(go(rest)),
        },
        name @ ("review" | "solve" | "puzzle") if at == 0 => Command::Job(JobCommand::from_words(name, rest)),
        "job" if at == 0 => Command::Job(JobCommand::from_json(after_words(line, 1))),
        "text" if at == 0 => Command::Text(after_words(line, 1).to_owned()),
        "query" => match rest {
            [word] if is(word, "read-games") => Command::ReadGames,
            [word] if is(word, "write-pgn") => Command::WritePgn,
            [word] if is(word, "read-turns") => Command::ReadTurns,
            _ => Command::Query(Query::parse(rest)),
        },
        "d" => Command::Display,
        "eval" => Command::Eval,
        "help" => Command::Help,
        _ => return None,
    }))
}

/// What a line that cannot be read amounts to, going by how it begins.
pub fn refuse(beginning: &str, cause: String) -> Command {
    match beginning.split_whitespace().next() {
        Some(word) if is(word, "position") => Command::Position(Err(cause)),
        Some(word) if is(word, "go") => Command::Go(Err(cause)),
        Some(word) if is(word, "query") => Command::Query(Err(cause)),
        Some(word) if ["job", "solve", "review", "puzzle"].iter().any(|job| is(word, job)) => Command::Job(Err(cause)),
        Some(word) if is(word, "text") => Command::Text(String::new()),
        _ => Command::Invalid(cause),
    }
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

fn after_words(text: &str, count: usize) -> &str {
    (0..count).fold(text, |rest, _| rest.trim_start().trim_start_matches(|c: char| !c.is_whitespace()))
}

fn set_option(text: &str, words: &[&str]) -> Result<Command, String> {
    let end = words.iter().position(|word| is(word, "value")).unwrap_or(words.len());
    match &words[..end] {
        [keyword, name @ ..] if is(keyword, "name") && !name.is_empty() => {
            // The value is the rest of the line as it stands, since a path may hold runs of spaces.
            Ok(Command::SetOption { name: name.join(" "), value: after_words(text, end + 1).trim().to_owned() })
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
            "movetime" => go.limits.move_time = Some(Duration::from_millis(value()?)),
            "p1time" | "wtime" => go.clocks[0] = Some(Duration::from_millis(value()?)),
            "p2time" | "btime" => go.clocks[1] = Some(Duration::from_millis(value()?)),
            "p1inc" | "winc" => go.increments[0] = Duration::from_millis(value()?),
            "p2inc" | "binc" => go.increments[1] = Duration::from_millis(value()?),
            "ponder" => go.ponder = true,
            "infinite" => go.infinite = true,
            "searchmoves" => listing_moves = true,
            _ if listing_moves => go.search_moves.extend([word, " "]),
            _ => go.unknown.push(word.to_owned()),
        }
    }
    Ok(go)
}

/// A whole number, held between 0 and the largest there is: clocks do go negative.
pub fn number(keyword: &str, text: Option<&str>) -> Result<u64, String> {
    let text = text.ok_or_else(|| format!("'{}' needs a number", excerpt(keyword)))?;
    match text.parse::<i64>() {
        Ok(value) => Ok(value.try_into().unwrap_or(0)),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Ok(u64::MAX),
        Err(error) if *error.kind() == IntErrorKind::NegOverflow => Ok(0),
        Err(_) => Err(format!("'{}' needs a whole number, not '{}'", excerpt(keyword), excerpt(text))),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn the_help_names_the_commands_and_nothing_else() {
        // The commands are the words that the arms of `command` match.
        let source = include_str!("command.rs").split("\nfn command(").nth(1).unwrap().split("\n}").next().unwrap();
        let arms = source.lines().filter_map(|line| line.strip_prefix("        ")).filter(|arm| !arm.starts_with(' '));
        let patterns = arms.filter_map(|arm| Some(arm.split_once(" => ")?.0));
        let commands: BTreeSet<&str> = patterns.flat_map(|pattern| pattern.split('"').skip(1).step_by(2)).collect();

        let rows = include_str!("help.txt").lines().filter_map(|line| Some(line.split_once("  ")?.0));
        let first_words = rows.flat_map(|row| row.split(", ")).filter_map(|form| form.split(' ').next());
        let ignored = ["debug", "register"];
        assert_eq!(first_words.filter(|&word| word != "...").chain(ignored).collect::<BTreeSet<_>>(), commands);
        assert!(commands.iter().all(|word| super::command(word, &[word], 0).is_some()));
    }
}
