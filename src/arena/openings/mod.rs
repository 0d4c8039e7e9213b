//! The opening of each round: from a book, or random. Both depend on the seed alone. Books are made here too.

mod balanced;
mod played;
mod random;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rand::seq::SliceRandom;

pub use balanced::{Balance, BalancedOpenings};
pub use played::played_openings;
pub use random::RandomLines;

use super::{Error, MatchRequest};
use crate::record::{self, Numbering, PositionList, ReadError, Reader};
use crate::rules::{History, Move, Position};

const MAX_BOOK_TURNS: usize = 200;
const MAX_BOOK_LINES: usize = 5_000_000;

/// Where a match gets its openings.
#[derive(Clone, Debug)]
pub enum OpeningSource {
    /// Random turns after which neither side wins quickly.
    Random {
        /// How many, up to [`RandomLines::MAX_TURNS`]; 0 plays from the start.
        turns: u32,
    },
    /// A position list, or games if the name ends in `.pgn` or `.json`.
    Book {
        /// The file.
        path: PathBuf,
        /// Whether to take it in the order that the seed gives, and not in its own.
        shuffle: bool,
    },
}

impl OpeningSource {
    pub(super) fn file(&self) -> Option<&Path> {
        if let Self::Book { path, .. } = self { Some(path) } else { None }
    }
}

/// An opening as a line of a book: its turns, after its first position unless that is the start.
pub fn book_line(opening: &History) -> String {
    let (start, turns) = (opening.start(), opening.moves().iter().map(Move::to_string));
    let fen = (start != start.ruleset().start()).then(|| format!("{start} moves"));
    if opening.moves().is_empty() {
        start.to_string()
    } else {
        fen.into_iter().chain(turns).collect::<Vec<_>>().join(" ")
    }
}

pub(super) enum Openings {
    Random(Box<Mutex<RandomLines>>),
    Book { lines: Vec<(Position, Box<[Move]>)>, warning: Option<String> },
}

/// An opening as it was read, with its number in the file and the reader's warnings.
type BookEntry = Result<(usize, History, Vec<String>), ReadError>;

impl Openings {
    pub fn new(request: &MatchRequest) -> Result<Self, Error> {
        match request.openings {
            OpeningSource::Random { turns } => Self::random(request, turns),
            OpeningSource::Book { ref path, shuffle } => Self::book(request, path, shuffle),
        }
    }

    fn random(request: &MatchRequest, turns: u32) -> Result<Self, Error> {
        let variant = request.variant;
        let mut lines = RandomLines::new(variant.start(), turns, request.seed)?;
        if !lines.is_viable() {
            return Err(Error::Lacking(format!(
                "every opening of {variant} that was tried is soon decided; try a lower --opening-turns, or `neutron solve`"
            )));
        }
        let mut first = lines.get(0);
        first.set_move_limit(request.move_limit);
        if first.outcome().is_some() {
            return Err(Error::Invalid("the move limit leaves no turn to play after the opening".into()));
        }
        Ok(Self::Random(Box::new(Mutex::new(lines))))
    }

    fn book(request: &MatchRequest, path: &Path, shuffle: bool) -> Result<Self, Error> {
        let variant = request.variant;
        let input = record::open(path, None).map_err(|error| Error::file(path, error))?;
        let has_games =
            path.extension().is_some_and(|end| ["pgn", "json"].iter().any(|known| end.eq_ignore_ascii_case(known)));
        let (unit, entries): (_, Box<dyn Iterator<Item = BookEntry>>) = if has_games {
            let games = (1..).zip(Reader::new(input, variant, &request.catalog, Numbering::Either));
            ("game", Box::new(games.map(|(number, game)| game.map(|game| (number, game.history(), game.warnings)))))
        } else {
            let list = PositionList::new(input, variant);
            ("line", Box::new(list.map(|listed| listed.map(|listed| (listed.line, listed.game, listed.warnings)))))
        };
        let (mut lines, mut warning, mut doubtful) = (Vec::new(), None, 0);
        for entry in entries {
            let (number, mut opening, warnings) = entry.map_err(|error| Error::file(path, error))?;
            if let Some(first) = warnings.first() {
                warning.get_or_insert_with(|| format!("{}: {unit} {number}: {first}", path.display()));
                doubtful += 1;
            }
            opening.set_move_limit(request.move_limit);
            let problem = if opening.start().ruleset() != variant {
                format!("it is of {}", opening.start().ruleset().unlike(variant))
            } else if let Some(outcome) = opening.outcome() {
                format!("the game is already over ({})", outcome.reason)
            } else if opening.moves().len() > MAX_BOOK_TURNS {
                format!("an opening has at most {MAX_BOOK_TURNS} turns")
            } else if lines.len() == MAX_BOOK_LINES {
                format!("a book holds at most {MAX_BOOK_LINES} openings")
            } else {
                lines.push((opening.start(), opening.moves().into()));
                continue;
            };
            return Err(Error::file(path, format!("{unit} {number}: {problem}")));
        }
        if lines.is_empty() {
            return Err(Error::file(path, "it holds no openings"));
        }
        if shuffle {
            lines.shuffle(&mut random::generator(request.seed, 0));
        }
        let in_all = |first| if doubtful > 1 { format!("{first} ({doubtful} {unit}s have a warning)") } else { first };
        Ok(Self::Book { lines, warning: warning.map(in_all) })
    }

    /// What the reader has had to assume about the book.
    pub fn warning(&self) -> Option<String> {
        if let Self::Book { warning, .. } = self { warning.clone() } else { None }
    }

    /// A book starts again when it runs out.
    pub fn get(&self, round: u32) -> History {
        match self {
            Self::Random(lines) => lines.lock().expect("no holder of the lock panics").get(round),
            Self::Book { lines, .. } => {
                let (start, turns) = &lines[round as usize % lines.len()];
                played::history(*start, turns)
            }
        }
    }
}
