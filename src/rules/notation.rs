//! Moves as people type them.

mod illegal;

use arrayvec::ArrayVec;

pub(crate) use illegal::WritersView;

use super::{Move, Position, Square, Step};
use crate::system::text::excerpt;

/// Why some text is not a legal turn. Each case has the start of the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// It does not have the form of a move.
    #[error("'{0}' is not a move; write one like b1b4 or c3a3,c1c4")]
    Malformed(String),
    /// It has the form of a move, but not of a legal one.
    #[error("'{}' is not a legal move: {}", .0.text, .0.advice)]
    Illegal(IllegalTurn),
    /// It is only the neutron's half of a turn.
    #[error("'{0}' is half a turn: a comma and a piece move must follow")]
    Incomplete(String),
    /// It takes a pawn to its last rank and does not say what it becomes.
    #[error("'{0}' needs a promotion letter: r, b or n")]
    NoPromotion(String),
    /// There is no legal turn at all.
    #[error("'{0}' comes after the end of the game")]
    GameOver(String),
}

/// A turn that breaks the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IllegalTurn {
    /// The start of its text.
    pub text: String,
    /// Why it is illegal, and which legal turns are nearest.
    pub advice: String,
}

/// A square's name in either case, or the cause of its refusal.
pub fn parse_square(name: &str) -> Result<Square, String> {
    let square = Square::parse(name.to_ascii_lowercase().as_bytes());
    square.ok_or_else(|| format!("'{}' is not a square; write one like c3", excerpt(name)))
}

/// Splits a list of moves into turns. White space separates them, except beside a comma.
pub fn split_moves(text: &str) -> Vec<String> {
    let mut turns: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match turns.last_mut() {
            Some(turn) if turn.ends_with(',') || word.starts_with(',') => turn.push_str(word),
            _ => turns.push(word.to_owned()),
        }
    }
    turns
}

pub(super) fn parse_move(position: &Position, text: &str) -> Result<Move, MoveError> {
    let neutron = position.neutron_due().then(|| position.neutral());
    let Some(turn) = read(neutron, text) else {
        // Chess players promote to a queen from habit.
        let without_queen = text.strip_suffix(['q', 'Q']).filter(|rest| read(neutron, rest).is_some());
        let to_queen =
            matches!(without_queen.map(|rest| parse_move(position, rest)), Some(Err(MoveError::NoPromotion(_))));
        return Err(if to_queen { MoveError::NoPromotion } else { MoveError::Malformed }(excerpt(text)));
    };
    if position.is_legal(turn) {
        return Ok(turn);
    }
    let legal = position.legal_moves();
    let begins_with = |step: Step| legal.iter().any(|other| other.steps().next() == Some(step));
    let steps: Vec<Step> = turn.steps().collect();
    let fault = match steps[..] {
        _ if legal.is_empty() => MoveError::GameOver,
        [step] if begins_with(step) => MoveError::Incomplete,
        [step] if step.promotion() == 0 && begins_with(step.promoting(1)) => MoveError::NoPromotion,
        _ => {
            let view = WritersView { position: *position, reversed: false };
            let advice = format!("{}; {}", view.why_illegal(&steps).unwrap_or_default(), view.nearest(&steps, None));
            return Err(MoveError::Illegal(IllegalTurn { text: excerpt(text), advice }));
        }
    };
    Err(fault(excerpt(text)))
}

/// Reads a turn that is written in full, legal or not. [`Position::parse_move`] takes more, and checks it.
impl std::str::FromStr for Move {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        read(None, text).ok_or_else(|| MoveError::Malformed(excerpt(text)))
    }
}

/// The turn that `text` spells, legal or not. Where the neutron is to move, its square may be left out.
fn read(neutron: Option<Square>, text: &str) -> Option<Move> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | '/' | '-' | '–' | '=' | 'x' | 'X');
    let letters = text.replace(is_separator, "").to_ascii_lowercase();
    let mut pairs = letters.as_bytes().chunks_exact(2);
    let promotion = match *pairs.remainder() {
        [letter] => 1 + Step::PROMOTION_LETTERS.iter().position(|&known| known == char::from(letter))?,
        _ => 0,
    };
    let mut squares = ArrayVec::<Square, 4>::new();
    pairs.try_for_each(|pair| squares.try_push(Square::parse(pair)?).ok())?;
    if let Some(neutron) = neutron.filter(|_| squares.len() % 2 == 1) {
        squares.insert(0, neutron);
    }
    match squares[..] {
        [a, b] if a != b => Some(Move::new(Step::new(a, b).promoting(promotion), Step::NONE)),
        [a, b, c, d] if a != b && c != d && promotion == 0 => Some(Move::new(Step::new(a, b), Step::new(c, d))),
        _ => None,
    }
}
