//! Chess moves in short and long algebraic notation.

use super::words::letters;
use crate::rules::{Move, Position, Square};

/// One way to read a word.
struct Pattern {
    /// In lower case. `None` for any piece.
    piece: Option<char>,
    file: Option<u8>,
    rank: Option<u8>,
    target: Square,
    promotion: Option<char>,
}

/// The legal moves that a word may mean, or `None` if it has not the form of one. `named` is the piece that the word
/// before it has named, and `turned` gives the square that is meant by one that is written.
pub fn meanings(
    position: &Position,
    word: &str,
    named: Option<char>,
    turned: impl Fn(Square) -> Square,
) -> Option<Vec<Move>> {
    let mut written = letters(word);
    let promotion = written.pop_if(|last| last.is_ascii_alphabetic()).map(|letter| letter.to_ascii_lowercase());
    let lower: Vec<u8> = written.iter().map(|c| u8::try_from(c.to_ascii_lowercase()).ok()).collect::<Option<_>>()?;
    let (before, target) = lower.split_last_chunk::<2>()?;
    let target = turned(Square::parse(target)?);
    let pattern = |piece: Option<char>, origin: &[u8]| {
        let rank = |digit: u8| Some(turned(Square::new(0, digit - b'1')).rank());
        let (file, rank) = match *origin {
            [] => (None, None),
            [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
            [digit @ b'1'..=b'8'] if piece.is_some() => (None, rank(digit)),
            [file @ b'a'..=b'h', digit @ b'1'..=b'8'] => (Some(file - b'a'), rank(digit)),
            _ => return None,
        };
        // Without a letter it is a pawn's move, unless the origin is given in full.
        Some(Pattern { piece: piece.or((origin.len() < 2).then_some('p')), file, rank, target, promotion })
    };
    // A `b` may be the file or the bishop. A capital among small letters is the bishop.
    let is_capital = written[0].is_ascii_uppercase() && written.iter().any(char::is_ascii_lowercase);
    let lettered = before.split_first().filter(|(letter, _)| b"pnbrkq".contains(letter));
    let lettered = lettered.and_then(|(&letter, origin)| pattern(Some(letter.into()), origin));
    let plain = pattern(named, before)
        .filter(|_| !is_capital || lettered.is_none() || before.len() == 2 && before[1].is_ascii_digit());
    let mut readings = [plain, lettered].into_iter().flatten().map(|pattern| pattern.moves(position)).peekable();
    readings.peek()?;
    Some(readings.find(|moves| !moves.is_empty()).unwrap_or_default())
}

impl Pattern {
    fn moves(&self, position: &Position) -> Vec<Move> {
        let fits = |(from, to): (Square, Square)| {
            let piece = position.piece_at(from).map(|letter| letter.to_ascii_lowercase());
            to == self.target
                && self.piece.is_none_or(|wanted| piece == Some(wanted))
                && self.file.is_none_or(|file| file == from.file())
                && self.rank.is_none_or(|rank| rank == from.rank())
        };
        let mut moves = position.legal_moves();
        moves.retain(|turn| turn.promotion() == self.promotion && turn.paths().all(fits));
        moves
    }
}
