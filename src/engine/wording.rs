//! Scores, move numbers and proofs as people read them.

use crate::rules::{Color, Move, Position};
use crate::search::{Line, Score};

/// A score for `mover` in words. Estimates are shown from White's side, as chess players expect. A distance that is not
/// `exact` is an upper bound, and says so.
pub fn in_words(score: Score, mover: Color, exact: bool) -> String {
    match if mover == Color::White { score } else { -score } {
        Score::Centipawns(_) if exact => "Draw".to_owned(),
        Score::Centipawns(value) => format!("{:+.2}", f64::from(value) / 100.0),
        Score::Win(turns) => wins(Color::White, turns, exact),
        Score::Loss(turns) => wins(Color::Black, turns, exact),
    }
}

/// The same for a line, whose score may be a lower bound.
pub(crate) fn line_in_words(line: &Line, mover: Color, exact: bool) -> String {
    let words = in_words(line.score, mover, exact);
    match mover {
        _ if !line.lower_bound => words,
        Color::White => format!("{words} or more"),
        Color::Black => format!("{words} or less"),
    }
}

fn wins(winner: Color, turns: u32, exact: bool) -> String {
    match turns {
        0 => format!("{winner} has won"),
        2.. if !exact => format!("{winner} wins in at most {}", in_turns(turns)),
        _ => format!("{winner} wins in {}", in_turns(turns)),
    }
}

/// `1 turn` or `7 turns`.
pub fn in_turns(count: impl Into<i64>) -> String {
    match count.into() {
        1 => "1 turn".to_owned(),
        count => format!("{count} turns"),
    }
}

/// `white` or `black`.
pub fn side_name(side: Color) -> String {
    side.to_string().to_lowercase()
}

/// `7.` before White's turn and `7...` before Black's.
pub fn numbering(position: &Position) -> String {
    format!("{}{}", position.move_number(), if position.side_to_move() == Color::White { "." } else { "..." })
}

/// The protocol's text of each turn.
pub fn texts(moves: &[Move]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}
