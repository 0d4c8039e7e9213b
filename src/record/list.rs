//! Position lists: on each line a FEN, a move list, or a FEN followed by moves or by EPD's operations.

use std::io::BufRead;

use super::branch::Branch;
use super::epd::{Operations, without_comment};
use super::lexer::Lexer;
use super::lines::LineReader;
use super::numbering::{REVERSED, merit};
use super::prose::mark_ending;
use super::replay::Replay;
use super::start::split_start;
use super::{Fault, Numbering, ReadError, played_past_draw};
use crate::rules::{History, Move, Position, Ruleset, Step};

/// Yields each position, and carries on after a bad line.
pub struct PositionList<R> {
    lines: LineReader<R>,
    variant: Ruleset,
    numbering: Numbering,
}

/// One line of a list.
pub struct Listed {
    /// Its number, from 1; or 0 if it is of no list.
    pub line: usize,
    /// The position, and the turns that lead to it.
    pub game: History,
    /// EPD's `id`.
    pub id: Option<String>,
    /// EPD's `c0`.
    pub comment: Option<String>,
    /// The turns of `bm`, one of which should be played.
    pub best: Vec<Move>,
    /// The turns of `am`, none of which should be played.
    pub avoid: Vec<Move>,
    /// `dm N` or `bm #N`: the side to move wins within so many turns, or loses if the number is negative.
    pub mate: Option<i32>,
    /// What the reader has had to assume. The user should be told.
    pub warnings: Vec<String>,
}

impl Listed {
    /// A position that sets no test.
    pub fn new(game: History) -> Self {
        let (best, avoid, warnings) = Default::default();
        Self { line: 0, game, id: None, comment: None, best, avoid, mate: None, warnings }
    }

    /// The position that some move text leads to, with its ranks numbered from either end.
    pub fn from_moves(start: Position, moves: &str) -> Result<Self, Fault> {
        Self::read(start, moves, &Operations::default(), Numbering::Either)
    }

    /// Whether an answer passes the line's test; `None` if it sets none. `mate` is what a search has proved, counted
    /// as in the field of that name.
    pub fn is_solved_by(&self, turn: Option<Move>, mate: Option<i32>) -> Option<bool> {
        let passes = |turn: Move| (self.best.is_empty() || self.best.contains(&turn)) && !self.avoid.contains(&turn);
        let is_quick = |asked: i32| mate.is_some_and(|found| (1..=asked.abs()).contains(&(found * asked.signum())));
        let is_test = self.best.len() + self.avoid.len() > 0 || self.mate.is_some();
        is_test.then(|| turn.is_some_and(passes) && self.mate.is_none_or(is_quick))
    }

    /// The line's test in words, such as "play b1b4 or d1d4".
    pub fn task(&self) -> String {
        let listed = |turns: &[Move], word| turns.iter().map(Move::to_string).collect::<Vec<_>>().join(word);
        let turns = match (&self.best[..], &self.avoid[..]) {
            ([], []) => None,
            ([], avoid) => Some(format!("avoid {}", listed(avoid, " and "))),
            (best, _) => Some(format!("play {}", listed(best, " or "))),
        };
        let mate = self.mate.map(|turns| {
            let (end, plural) = (if turns > 0 { "win" } else { "loss" }, if turns.abs() == 1 { "" } else { "s" });
            format!("find a {end} within {} turn{plural}", turns.abs())
        });
        turns.into_iter().chain(mate).collect::<Vec<_>>().join(", and ")
    }

    fn read(start: Position, moves: &str, operations: &Operations, numbering: Numbering) -> Result<Self, Fault> {
        let mut readings = Vec::new();
        for &reversed in numbering.ways(start) {
            let mut branch = Branch::new(Replay::new(start, reversed), false);
            let listed = read_into(&mut branch, moves).and_then(|()| Self::of(start, &branch, operations));
            let is_legal = listed.is_ok();
            readings.push((merit(reversed, listed.as_ref().err(), branch.variation.turns.len()), reversed, listed));
            if is_legal {
                break;
            }
        }
        let (_, reversed, listed) = readings.into_iter().max_by(|a, b| a.0.cmp(&b.0)).expect("there is always a way");
        if !reversed || numbering != Numbering::Either {
            return listed;
        }
        let mut listed = listed.map_err(|fault| Fault::Reversed(Box::new(fault)))?;
        listed.warnings.insert(0, REVERSED.to_owned());
        Ok(listed)
    }

    fn of(start: Position, branch: &Branch, operations: &Operations) -> Result<Self, Fault> {
        let game = game_of(start, branch)?;
        Ok(Self {
            id: operations.text("id"),
            comment: operations.text("c0"),
            best: operations.turns("bm", &branch.replay)?,
            avoid: operations.turns("am", &branch.replay)?,
            mate: operations.mate()?,
            warnings: Vec::from_iter(played_past_draw(start, game.moves().iter().copied(), 0)),
            ..Self::new(game)
        })
    }
}

impl<R: BufRead> PositionList<R> {
    /// A list of positions of one variant.
    pub fn new(input: R, variant: Ruleset) -> Self {
        Self { lines: LineReader::new(input), variant, numbering: Numbering::Either }
    }

    /// Settles on which rank the text has White begin.
    #[must_use]
    pub fn with_numbering(self, numbering: Numbering) -> Self {
        Self { numbering, ..self }
    }
}

impl<R: BufRead> Iterator for PositionList<R> {
    type Item = Result<Listed, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let parsed = match self.lines.next()? {
                Ok(text) => parse_line(self.variant, &text, self.numbering),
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
pub(super) fn parse_line(variant: Ruleset, line: &str, numbering: Numbering) -> Result<Option<Listed>, Fault> {
    let line = without_comment(line).trim();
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
    operations.check()?;
    let first = start.map_or(Ok(variant.start()), |start| operations.counted(start))?;
    let listed = Listed::read(first, &moves, &operations, numbering)?;
    if start.is_none() && listed.game.moves().is_empty() {
        return Err(Fault::BadStart("expected a FEN or moves".into()));
    }
    Ok(Some(listed))
}

/// The game that some move text plays from `start`, with the ranks numbered as usual.
pub fn play_moves(start: Position, moves: &str) -> Result<History, Fault> {
    game_of(start, &read_moves(start, moves)?)
}

/// The same for text that may end with the first step of a turn, which is returned too.
pub fn play_steps(start: Position, moves: &str) -> Result<(Vec<Move>, Option<Step>), Fault> {
    let Branch { replay, variation, .. } = read_moves(start, moves)?;
    let half = replay.half_turn().map_or_else(|| replay.end().map(|()| None), |step| Ok(Some(step)));
    Ok((variation.turns.iter().map(|turn| turn.mv).collect(), half.map_err(|error| error.fault)?))
}

/// What a player has typed towards one turn.
pub enum Typed {
    /// All of it.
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
    let mut branch = Branch::new(Replay::new(start, false), false);
    read_into(&mut branch, moves).map(|()| branch)
}

fn read_into(branch: &mut Branch, moves: &str) -> Result<(), Fault> {
    let mut lexer = Lexer::default();
    let mut tokens = lexer.tokens(moves, false)?;
    mark_ending(&mut tokens, moves);
    tokens.iter().try_for_each(|token| branch.take(token, 0)).map_err(|error| error.fault)?;
    lexer.open().map_or(Ok(()), |open| Err(Fault::Unclosed(open)))
}

fn game_of(start: Position, branch: &Branch) -> Result<History, Fault> {
    branch.replay.end().map_err(|error| error.fault)?;
    let mut game = History::new(start);
    branch.variation.turns.iter().for_each(|turn| game.push(turn.mv));
    Ok(game)
}
