//! Position lists: on each line a FEN, a move list, or a FEN followed by moves or by EPD's operations.

use std::io::BufRead;

use super::branch::Branch;
use super::epd::{Operations, split_unquoted};
use super::lexer::Lexer;
use super::lines::Lines;
use super::prose::mark_ending;
use super::replay::Replay;
use super::start::split_start;
use super::{Fault, ReadError};
use crate::rules::{History, Move, Position, Ruleset, Step};

/// Yields each position, and carries on after a bad line.
pub struct PositionList<R> {
    lines: Lines<R>,
    variant: Ruleset,
}

/// One line of a list.
pub struct Listed {
    pub line: usize,
    pub game: History,
    pub id: Option<String>,
    pub comment: Option<String>,
    /// The turns of `bm`, one of which should be played, and of `am`, none of which should.
    pub best: Vec<Move>,
    pub avoid: Vec<Move>,
}

impl Listed {
    pub fn new(game: History) -> Self {
        Self { line: 0, game, id: None, comment: None, best: Vec::new(), avoid: Vec::new() }
    }

    /// `None` if the line sets no test.
    pub fn is_solved_by(&self, turn: Option<Move>) -> Option<bool> {
        let passes = |turn: Move| (self.best.is_empty() || self.best.contains(&turn)) && !self.avoid.contains(&turn);
        (self.best.len() + self.avoid.len() > 0).then(|| turn.is_some_and(passes))
    }
}

impl<R: BufRead> PositionList<R> {
    pub fn new(input: R, variant: Ruleset) -> Self {
        Self { lines: Lines::new(input), variant }
    }
}

impl<R: BufRead> Iterator for PositionList<R> {
    type Item = Result<Listed, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let parsed = match self.lines.next()? {
                Ok(text) => parse_line(self.variant, &text),
                Err(error) => return Some(Err(error)),
            };
            let line = self.lines.number;
            if let Some(parsed) = parsed.transpose() {
                return Some(parsed.map(|listed| Listed { line, ..listed }).map_err(|fault| ReadError { line, fault }));
            }
        }
    }
}

/// Reads one line of a list; `None` if it is blank or a `#` comment. The words of the `position` command are allowed.
pub(super) fn parse_line(variant: Ruleset, line: &str) -> Result<Option<Listed>, Fault> {
    let line = split_unquoted(line, |before, c| c == '#' && before.is_whitespace()).next().unwrap_or_default().trim();
    if line.is_empty() {
        return Ok(None);
    }
    if line.starts_with('[') {
        return Err(Fault::BadStart("this is a PGN tag, and a FEN or moves are expected".into()));
    }
    let unquoted = line.strip_prefix('"').map(|rest| rest.replacen('"', " ", 1));
    let (start, rest) = split_start(variant, unquoted.as_deref().unwrap_or(line))?;
    let (moves, operations) =
        if start.is_some() { Operations::split(rest) } else { (rest.to_owned(), Operations::default()) };
    let game = play_moves(start.map_or(Ok(variant.start()), |start| operations.counted(start))?, &moves)?;
    if start.is_none() && game.moves().is_empty() {
        return Err(Fault::BadStart("expected a FEN or moves".into()));
    }
    operations.check()?;
    let (best, avoid) = (operations.turns("bm", game.position())?, operations.turns("am", game.position())?);
    Ok(Some(Listed { id: operations.text("id"), comment: operations.text("c0"), best, avoid, ..Listed::new(game) }))
}

/// The game that some move text plays from `start`.
pub fn play_moves(start: Position, moves: &str) -> Result<History, Fault> {
    let branch = read_moves(start, moves)?;
    branch.replay.end().map_err(|error| error.fault)?;
    let mut game = History::new(start);
    branch.variation.turns.iter().for_each(|turn| game.push(turn.mv));
    Ok(game)
}

/// The same for text that may end with the first step of a turn, which is returned too.
pub fn play_steps(start: Position, moves: &str) -> Result<(Vec<Move>, Option<Step>), Fault> {
    let Branch { replay, variation, .. } = read_moves(start, moves)?;
    let half = replay.half_turn().map_or_else(|| replay.end().map(|()| None), |step| Ok(Some(step)));
    Ok((variation.turns.iter().map(|turn| turn.mv).collect(), half.map_err(|error| error.fault)?))
}

/// What a player has typed towards one turn.
pub enum Typed {
    Turn(Move),
    /// The neutron's move, which a piece move must follow.
    Half(Step),
}

/// Reads a whole turn, or one half of it. `first` is the half that was typed before, which a whole turn replaces.
pub fn typed_turn(position: Position, first: Option<Step>, text: &str) -> Result<Option<Typed>, Fault> {
    let text = first.filter(|_| !text.contains(',')).map_or(text.to_owned(), |first| format!("{first},{text}"));
    let (turns, half) = play_steps(position, &text)?;
    Ok(match (&turns[..], half) {
        (&[turn], None) => Some(Typed::Turn(turn)),
        ([], Some(step)) => Some(Typed::Half(step)),
        _ => None,
    })
}

fn read_moves(start: Position, moves: &str) -> Result<Branch, Fault> {
    let (mut branch, mut lexer) = (Branch::new(Replay::new(start, false), false), Lexer::default());
    let mut tokens = lexer.tokens(moves, false)?;
    mark_ending(&mut tokens);
    tokens.iter().try_for_each(|token| branch.take(token, 0)).map_err(|error| error.fault)?;
    lexer.open().map_or(Ok(branch), |open| Err(Fault::Unclosed(open)))
}
