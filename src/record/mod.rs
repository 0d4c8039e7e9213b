//! Game records: PGN out; PGN, Abstract Play's JSON, typed games and position lists in.

mod abstract_play;
mod algebraic;
mod branch;
#[cfg(not(target_family = "wasm"))]
pub mod collection;
mod draft;
mod epd;
mod fault;
mod lexer;
mod lines;
mod list;
mod numbering;
mod prose;
mod read;
mod replay;
mod start;
mod tags;
#[cfg(test)]
mod tests;
mod words;
mod write;

use std::fmt;
use std::io::BufRead;

pub use epd::{quoted, to_epd};
pub use fault::{Fault, ReadError, WrittenTurn};
pub(crate) use lines::LineReader;
pub use lines::open;
pub use list::{Listed, PositionList, Typed, play_moves, play_steps, typed_turn};
pub use numbering::Numbering;
pub use read::Reader;
pub use tags::is_free_tag;

use crate::rules::variants::Catalog;
use crate::rules::{Color, History, Move, Outcome, Position, Reason, Ruleset};

/// The comment on each turn of an opening.
pub(crate) const BOOK: &str = "book";

/// The most bytes in one game, comments included.
pub const MAX_GAME: usize = 8 << 20;
/// The most tags in one game.
pub const MAX_TAGS: usize = 256;
/// The most turns in one game or move list.
pub const MAX_TURNS: usize = 20_000;
/// The most variations that may be open at once.
pub const MAX_NESTING: usize = 64;

/// One game, with its variations. `Display` writes it as PGN, the closing blank line included, and panics if a turn
/// has been put in that is not legal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// Every tag but `Result`, `Variant`, `VariantDefinition`, `SetUp` and `FEN`, which follow from the other fields.
    pub tags: Vec<(String, String)>,
    /// The position before the first turn.
    pub start: Position,
    /// What is said before the first turn.
    pub comment: String,
    /// The main line.
    pub turns: Vec<AnnotatedMove>,
    /// As recorded, whatever the rules say of the last position.
    pub result: GameResult,
    /// What the reader has had to assume, or could not keep. The user should be told.
    pub warnings: Vec<String>,
    /// If the text names no variant: one in which the turns lead to the result, where in the assumed one they do not.
    pub(crate) likelier_variant: Option<Ruleset>,
}

/// A turn of a record, and what is said of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnnotatedMove {
    /// The turn itself.
    pub mv: Move,
    /// PGN's numeric annotation glyphs: 2 is `?`, 4 is `??`, 6 is `?!`.
    pub glyphs: Vec<u8>,
    /// Empty for none.
    pub comment: String,
    /// Other lines from the position before this turn.
    pub variations: Vec<Variation>,
}

/// A line of turns beside a record's own.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    /// What is said before its first turn.
    pub comment: String,
    /// Its turns, which may have variations in their turn.
    pub turns: Vec<AnnotatedMove>,
}

/// How a record says that its game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// `1-0` or `0-1`.
    Win(Color),
    /// `1/2-1/2`.
    Draw,
    /// `*`.
    Unfinished,
}

impl Record {
    /// A game with no turns yet.
    pub fn new(start: Position) -> Self {
        let (comment, result) = (String::new(), GameResult::Unfinished);
        Self {
            tags: Vec::new(),
            start,
            comment,
            turns: Vec::new(),
            result,
            warnings: Vec::new(),
            likelier_variant: None,
        }
    }

    /// Reads PGN, Abstract Play's JSON, or games as people type them. `variant` is that of the games which name none. A game with a fault is
    /// an error, and the reading goes on with the next.
    ///
    /// ```
    /// use neutron::{Record, Variant};
    ///
    /// let text = "1. D1-D4 {mine} (1. A1-A4) C3-D2, B5-A4";
    /// let game = Record::read(text.as_bytes(), Variant::Neutron).next().unwrap()?;
    /// assert_eq!(game.turns[0].variations[0].turns[0].mv.to_string(), "a1a4");
    /// assert!(game.to_string().contains("1. d1d4 {mine} (1. a1a4) 1... c3d2,b5a4 *"));
    /// # Ok::<(), neutron::ReadError>(())
    /// ```
    pub fn read(input: impl BufRead, variant: impl Into<Ruleset>) -> impl Iterator<Item = Result<Self, ReadError>> {
        Reader::new(input, variant.into(), &Catalog::default(), Numbering::Either)
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Adds a tag, or changes its value.
    pub fn set_tag(&mut self, name: &str, value: impl ToString) {
        match self.tags.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.to_string(),
            None => self.tags.push((name.to_owned(), value.to_string())),
        }
    }

    /// Where the rules end the game, theirs is the result. Returns the one that was recorded, if that was another.
    pub fn settle_result(&mut self, outcome: Option<Outcome>) -> Option<GameResult> {
        let recorded = std::mem::replace(&mut self.result, GameResult::won_by(outcome?.winner));
        Some(recorded).filter(|recorded| ![GameResult::Unfinished, self.result].contains(recorded))
    }

    /// The record of a game, with the result that the rules give.
    pub fn of(game: &History) -> Self {
        let mut record =
            Self { turns: game.moves().iter().copied().map(AnnotatedMove::new).collect(), ..Self::new(game.start()) };
        if game.move_limit() != History::DEFAULT_MOVE_LIMIT {
            record.set_tag("MoveLimit", game.move_limit());
        }
        record.settle_result(game.outcome());
        record
    }

    /// The game before its first turn, under its own [move limit](Self::move_limit) if it has one.
    pub fn beginning(&self) -> History {
        let mut history = History::new(self.start);
        history.set_move_limit(self.move_limit().unwrap_or(History::DEFAULT_MOVE_LIMIT));
        history
    }

    /// The same with all its turns played.
    pub fn history(&self) -> History {
        let mut history = self.beginning();
        self.turns.iter().for_each(|turn| history.push(turn.mv));
        history
    }

    /// The first turns, as far as their comments begin with `book`. No player chose them.
    pub fn opening(&self) -> &[AnnotatedMove] {
        let is_from_book = |turn: &&AnnotatedMove| turn.comment.split_whitespace().next() == Some(BOOK);
        &self.turns[..self.turns.iter().take_while(is_from_book).count()]
    }

    /// The number in the `MoveLimit` tag, where 0 is no limit.
    pub fn move_limit(&self) -> Option<u32> {
        self.tag("MoveLimit")?.trim().parse().ok()
    }

    fn played_past_draw(&self) -> Option<String> {
        played_past_draw(self.start, self.turns.iter().map(|turn| turn.mv), self.move_limit().unwrap_or(0))
    }
}

fn doubt_on_variant(record: &Record, likelier: Ruleset) -> String {
    format!(
        "it names no variant, and its result fits {likelier}, not {}; give --variant {likelier}",
        record.start.ruleset()
    )
}

/// A warning that says where the rules had drawn a game which goes on.
fn played_past_draw(start: Position, turns: impl ExactSizeIterator<Item = Move>, move_limit: u32) -> Option<String> {
    let (mut game, count) = (History::new(start), turns.len());
    game.set_move_limit(move_limit);
    for (played, turn) in (1..count).zip(turns) {
        let (number, side) = (game.position().move_number(), game.position().side_to_move());
        game.push(turn);
        let what = match game.outcome().map(|outcome| outcome.reason) {
            Some(Reason::Repetition) => "the position stands for the third time (threefold repetition)".into(),
            Some(reason) => format!("the game is drawn ({reason})"),
            None => continue,
        };
        return Some(format!(
            "after move {number} for {side}, turn {played} of {count}, {what}, but the record goes on"
        ));
    }
    None
}

impl AnnotatedMove {
    /// A turn of which nothing is said.
    pub fn new(mv: Move) -> Self {
        Self { mv, glyphs: Vec::new(), comment: String::new(), variations: Vec::new() }
    }

    /// Adds to the comment.
    pub fn remark(&mut self, text: &str) {
        append(&mut self.comment, text);
    }
}

impl GameResult {
    /// `None` for a draw or an unfinished game.
    pub fn winner(self) -> Option<Color> {
        if let Self::Win(winner) = self { Some(winner) } else { None }
    }

    /// The result that the rules give.
    pub fn of(outcome: Option<Outcome>) -> Self {
        outcome.map_or(Self::Unfinished, |outcome| Self::won_by(outcome.winner))
    }

    /// The result of a finished game.
    pub fn won_by(winner: Option<Color>) -> Self {
        winner.map_or(Self::Draw, Self::Win)
    }

    /// Reads `1-0`, `0-1`, `1/2-1/2` or `*`, and their common other spellings.
    pub fn parse(text: &str) -> Option<Self> {
        match text {
            "1-0" | "1:0" => Some(Self::Win(Color::White)),
            "0-1" | "0:1" => Some(Self::Win(Color::Black)),
            "1/2-1/2" | "½-½" | "0.5-0.5" => Some(Self::Draw),
            "*" => Some(Self::Unfinished),
            _ => None,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Win(Color::White) => "1-0",
            Self::Win(Color::Black) => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unfinished => "*",
        })
    }
}

fn append(comment: &mut String, text: &str) {
    for word in text.split_whitespace() {
        if !comment.is_empty() {
            comment.push(' ');
        }
        comment.push_str(word);
    }
}
