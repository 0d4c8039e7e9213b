//! What can be wrong with a text.

use std::{fmt, io};

use super::{MAX_GAME, MAX_NESTING, MAX_TAGS, MAX_TURNS};
use crate::rules::{Color, Move};
use crate::system::text::LongLine;

/// A fault in the input, with the line it is on.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct ReadError {
    /// Counted from 1.
    pub line: usize,
    pub(crate) fault: Fault,
}

/// What is wrong with a game, a position or a turn. Its message names squares as the text does.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The input cannot be read.
    #[error("{0}")]
    Io(#[from] io::Error),
    /// A line ends in CR alone.
    #[error("the lines end in a bare carriage return; save the file with LF or CRLF line ends")]
    BareReturn,
    /// A line is past the limit.
    #[error("{LongLine}")]
    LongLine,
    /// A game's text is past the limit.
    #[error("the game is longer than {} MiB", MAX_GAME >> 20)]
    LongGame,
    /// A game has too many turns.
    #[error("more than {MAX_TURNS} turns")]
    ManyTurns,
    /// A game has too many tags.
    #[error("more than {MAX_TAGS} tags")]
    ManyTags,
    /// Variations are nested too deeply.
    #[error("variations are nested more than {MAX_NESTING} deep")]
    DeepVariations,
    /// A line seems to be a tag, and is none.
    #[error("a tag should read [Name \"value\"]")]
    BadTag,
    /// Text that begins as JSON does not go on so.
    #[error("bad JSON: {0}")]
    BadJson(String),
    /// JSON does not follow Abstract Play's schema.
    #[error("this JSON is not a game record of Abstract Play: {0}")]
    NotAbstractPlay(String),
    /// A comment, a variation or a quotation has no end.
    #[error("a {0} is never closed")]
    Unclosed(&'static str),
    /// A square is written like `c 3`.
    #[error("a square seems to have a space in it; write a turn like c3a3,c1c4")]
    SplitSquare,
    /// The variant, the first position or an operation of EPD is wrong.
    #[error("{0}")]
    BadStart(String),
    /// A word is no turn. The move is a legal one, to show the form.
    #[error("{0} is not a move; write one like {1}{hint}", hint = encoding_hint(&.0.text))]
    Unreadable(WrittenTurn, Move),
    /// A turn breaks the rules. The text says why, and which legal turns are nearest.
    #[error("{0} is illegal: {1}")]
    Illegal(WrittenTurn, String),
    /// A turn lacks its piece move. The move is a whole turn that begins so.
    #[error("{0} is only the neutron's step; write a whole turn, like {1}")]
    HalfTurn(WrittenTurn, Move),
    /// A turn may mean several, which the text lists.
    #[error("{0} is ambiguous; write {1}")]
    Ambiguous(WrittenTurn, String),
    /// A turn follows the game's last.
    #[error("{0} comes after the end of the game")]
    AfterEnd(WrittenTurn),
    /// The fault would be none in these variants.
    #[error("{0}; it is legal with --variant {names}", names = .1.join(" or "))]
    OtherGame(Box<Fault>, Vec<&'static str>),
    /// The fault of a text that seems to number the ranks from the other end.
    #[error("with the ranks read from the other end, which is how the game begins, {0}")]
    Reversed(Box<Fault>),
}

/// A turn as the text has it, and its place in the game.
#[derive(Debug)]
pub struct WrittenTurn {
    pub(super) number: u32,
    pub(super) side: Color,
    pub(super) text: String,
}

impl fmt::Display for WrittenTurn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "move {} for {}, \"{}\",", self.number, self.side, self.text)
    }
}

impl Fault {
    /// For an illegal turn: why it is illegal, and which legal turns are nearest.
    pub fn advice(&self) -> Option<&str> {
        match self {
            Self::Illegal(_, advice) => Some(advice),
            Self::OtherGame(fault, _) | Self::Reversed(fault) => fault.advice(),
            _ => None,
        }
    }

    /// Whether reading stops here, with the rest of the input unseen.
    pub(crate) fn is_fatal(&self) -> bool {
        matches!(self, Self::Io(_) | Self::BareReturn | Self::LongLine | Self::LongGame | Self::BadJson(_))
    }

    /// The same fault, which these variants do not have.
    pub(super) fn unless_in(self, variants: Vec<&'static str>) -> Self {
        match self {
            fault if variants.is_empty() => fault,
            Self::OtherGame(fault, _) => Self::OtherGame(fault, variants),
            fault => Self::OtherGame(Box::new(fault), variants),
        }
    }
}

fn encoding_hint(text: &str) -> &'static str {
    if text.contains(char::REPLACEMENT_CHARACTER) { ". If the file is not in UTF-8, give --encoding" } else { "" }
}
