//! What can be wrong with a text.

use std::io;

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

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("the lines end in a bare carriage return; save the file with LF or CRLF line ends")]
    BareReturn,
    #[error("{LongLine}")]
    LongLine,
    #[error("the game is longer than {} MiB", MAX_GAME >> 20)]
    LongGame,
    #[error("more than {MAX_TURNS} turns")]
    ManyTurns,
    #[error("more than {MAX_TAGS} tags")]
    ManyTags,
    #[error("a tag should read [Name \"value\"]")]
    BadTag,
    #[error("a {0} is never closed")]
    Unclosed(&'static str),
    #[error("a square seems to have a space in it; write a turn like c3a3,c1c4")]
    SplitSquare,
    #[error("{0}")]
    BadStart(String),
    #[error("move {number} for {side}, \"{text}\", is not a move; write one like {example}{}", encoding_hint(text))]
    Unreadable { number: u32, side: Color, text: String, example: Move },
    #[error("move {number} for {side}, \"{text}\", is illegal{}; the legal turns {legal}", hint(variant, elsewhere))]
    Illegal {
        number: u32,
        side: Color,
        text: String,
        variant: &'static str,
        elsewhere: Vec<&'static str>,
        legal: String,
    },
    #[error("move {number} for {side}, \"{text}\", is only the neutron's step; write a whole turn, like {example}")]
    HalfTurn { number: u32, side: Color, text: String, example: Move },
    #[error("move {number} for {side}, \"{text}\", is ambiguous; write {choices}")]
    Ambiguous { number: u32, side: Color, text: String, choices: String },
    #[error("{fault}; the game is legal with --variant {}", elsewhere.join(" or "))]
    OtherGame { fault: Box<Fault>, elsewhere: Vec<&'static str> },
    #[error("with the ranks read from the other end, which is how the game begins, {0}")]
    Reversed(Box<Fault>),
    #[error("variations are nested more than {MAX_NESTING} deep")]
    DeepVariations,
    #[error("move {number} for {side}, \"{text}\", comes after the end of the game")]
    AfterEnd { number: u32, side: Color, text: String },
}

impl Fault {
    /// Whether reading stops here, with the rest of the input unseen.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Io(_) | Self::BareReturn | Self::LongLine | Self::LongGame)
    }
}

fn encoding_hint(text: &str) -> &'static str {
    if text.contains(char::REPLACEMENT_CHARACTER) { ". If the file is not in UTF-8, give --encoding" } else { "" }
}

fn hint(variant: &str, elsewhere: &[&str]) -> String {
    if elsewhere.is_empty() {
        String::new()
    } else {
        format!(" in {variant}, though not with --variant {}", elsewhere.join(" or "))
    }
}
