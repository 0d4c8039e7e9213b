//! The parts of FEN that all games share: the board field, the side and the counters.

use std::str::SplitWhitespace;

use super::{Color, Ruleset, Square};
use crate::system::text::excerpt;

/// Why a FEN cannot be played. Its text names the field or the square.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct FenError(pub(super) FenFlaw);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FenFlaw {
    #[error("the FEN has no {0} field")]
    MissingField(&'static str),
    #[error("the FEN's {field} is '{found}', not {expected}")]
    BadField { field: &'static str, found: String, expected: &'static str },
    #[error("the FEN goes on after its last field, with '{0}'")]
    ExtraField(String),
    #[error("the board has {found} ranks, and this variant has {expected}")]
    RankCount { found: usize, expected: u8 },
    #[error("rank {rank} has {found} squares, and this variant has {expected}")]
    RankLength { rank: u8, found: usize, expected: u8 },
    #[error("unknown piece {letter:?} on {square}; this variant has {known}")]
    UnknownPiece { letter: char, square: Square, known: &'static str },
    #[error("there is a queen on {0}, and this game has no queens")]
    Queen(Square),
    #[error("there is no {0}")]
    NoNeutral(&'static str),
    #[error("there are {count} {name}s, and the game has one")]
    SeveralNeutrals { name: &'static str, count: u32 },
    #[error("{color} has too many {name}: {count}, and this variant has {most}")]
    TooMany { color: Color, name: &'static str, count: u32, most: u32 },
    #[error("{0} is missing from this board: it holds no piece and is written 'x'")]
    Hole(Square),
    #[error("{0} is written 'x', but this variant's board has that square")]
    NotAHole(Square),
    #[error("both players have three in a row")]
    TwoRows,
    #[error("the pawn on {0} stands on its last rank")]
    PawnOnLastRank(Square),
    #[error("the king is attacked by {0}, the side to move")]
    KingAttackedByMover(Color),
}

/// The letter of an empty square in a `Grid` and in diagrams.
pub const EMPTY: char = '.';
/// The letter of a square that the board does not have.
pub const MISSING: char = 'x';

/// A board field as it was written, of the right shape but otherwise unchecked.
pub struct Grid(Vec<(Square, char)>);

impl Grid {
    fn parse(text: &str, files: u8, ranks: u8) -> Result<Self, FenFlaw> {
        let found = text.split('/').count();
        if found != usize::from(ranks) {
            return Err(FenFlaw::RankCount { found, expected: ranks });
        }
        let mut cells = Vec::new();
        for (rank, row) in (0..ranks).rev().zip(text.split('/')) {
            let letters = row.chars().flat_map(|letter| match letter {
                '1'..='9' => std::iter::repeat_n(EMPTY, letter as usize - '0' as usize),
                _ => std::iter::repeat_n(letter, 1),
            });
            let found = letters.clone().count();
            if found != usize::from(files) {
                return Err(FenFlaw::RankLength { rank: rank + 1, found, expected: files });
            }
            cells.extend((0..files).map(|file| Square::new(file, rank)).zip(letters));
        }
        Ok(Self(cells))
    }

    pub fn cells(&self) -> impl Iterator<Item = (Square, char)> {
        self.0.iter().copied()
    }

    /// Where `letter` stands.
    pub fn all(&self, letter: char) -> u64 {
        self.cells().filter(|cell| cell.1 == letter).map(|cell| cell.0.bit()).sum()
    }
}

/// The square of the one neutral piece.
pub fn only(set: u64, name: &'static str) -> Result<Square, FenFlaw> {
    match set.count_ones() {
        0 => Err(FenFlaw::NoNeutral(name)),
        1 => Ok(Square::from_index(set.trailing_zeros() as usize)),
        count => Err(FenFlaw::SeveralNeutrals { name, count }),
    }
}

/// Writes a board field.
pub fn board_field(files: u8, ranks: u8, letter_at: impl Fn(Square) -> char) -> String {
    let rows = (0..ranks).rev().map(|rank| {
        let letters: Vec<char> = (0..files).map(|file| letter_at(Square::new(file, rank))).collect();
        let runs = letters.chunk_by(|a, b| *a == EMPTY && *b == EMPTY);
        runs.map(|run| if run[0] == EMPTY { char::from(b'0' + run.len() as u8) } else { run[0] }).collect::<String>()
    });
    rows.collect::<Vec<_>>().join("/")
}

/// A piece's letter in its owner's case.
pub fn cased(letter: char, color: Color) -> char {
    if color == Color::White { letter.to_ascii_uppercase() } else { letter }
}

/// How many of a player's pieces in a FEN have one of these lower-case letters.
pub fn count(fen: &str, letters: &str, owner: Color) -> u32 {
    let board = fen.split_whitespace().next().unwrap_or_default();
    letters.chars().map(|letter| board.matches(cased(letter, owner)).count() as u32).sum()
}

/// A FEN whose board and side have been read.
pub struct Reading<'a> {
    pub ruleset: Ruleset,
    pub grid: Grid,
    pub side: Color,
    pub fields: Fields<'a>,
}

impl<'a> Reading<'a> {
    pub fn begin(ruleset: Ruleset, fen: &'a str) -> Result<Self, FenFlaw> {
        let (mut fields, terrain) = (Fields(fen.split_whitespace()), ruleset.terrain());
        let grid = Grid::parse(fields.next("board")?, terrain.files, terrain.ranks)?;
        Ok(Self { ruleset, grid, side: fields.side()?, fields })
    }

    /// Checks the holes, and that every piece is one of `letters`, which an error calls `known`.
    pub fn check_letters(&self, letters: &str, known: &'static str) -> Result<(), FenFlaw> {
        self.grid.cells().try_for_each(|(square, letter)| {
            match (self.ruleset.terrain().holes & square.bit() != 0, letter.eq_ignore_ascii_case(&MISSING)) {
                (true, false) => Err(FenFlaw::Hole(square)),
                (false, true) => Err(FenFlaw::NotAHole(square)),
                (false, false) if letter != EMPTY && !letters.contains(letter) => {
                    Err(FenFlaw::UnknownPiece { letter, square, known })
                }
                _ => Ok(()),
            }
        })
    }

    /// Where a player's pieces with these lower-case letters stand. There may be no more than at the start.
    pub fn pieces(&self, letters: &str, color: Color, name: &'static str) -> Result<u64, FenFlaw> {
        let set: u64 = letters.chars().map(|letter| self.grid.all(cased(letter, color))).sum();
        match (set.count_ones(), self.ruleset.at_start(letters, color)) {
            (count, most) if count > most => Err(FenFlaw::TooMany { color, name, count, most }),
            _ => Ok(set),
        }
    }
}

/// The fields of a FEN that are still to be read.
pub struct Fields<'a>(SplitWhitespace<'a>);

impl<'a> Fields<'a> {
    fn next(&mut self, field: &'static str) -> Result<&'a str, FenFlaw> {
        self.0.next().ok_or(FenFlaw::MissingField(field))
    }

    /// Reads the next field, in lower case, with `parse`.
    pub fn read<T>(
        &mut self,
        field: &'static str,
        expected: &'static str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, FenFlaw> {
        let text = self.next(field)?;
        parse(&text.to_ascii_lowercase()).ok_or_else(|| FenFlaw::BadField { field, found: excerpt(text), expected })
    }

    fn side(&mut self) -> Result<Color, FenFlaw> {
        self.read("side", "w or b", |text| match text {
            "w" => Some(Color::White),
            "b" => Some(Color::Black),
            _ => None,
        })
    }

    /// A counter, which may be left out.
    pub fn counter(&mut self, field: &'static str, default: u32) -> Result<u32, FenFlaw> {
        match self.read(field, "a whole number up to 4294967295", |text| text.parse().ok()) {
            Err(FenFlaw::MissingField(_)) => Ok(default),
            read => read,
        }
    }

    pub fn finish(mut self) -> Result<(), FenFlaw> {
        self.0.next().map_or(Ok(()), |extra| Err(FenFlaw::ExtraField(excerpt(extra))))
    }
}
