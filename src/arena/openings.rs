//! The opening of each round: from a book, or random. Both depend on the seed alone.

use std::path::Path;
use std::sync::Mutex;

use rand::seq::SliceRandom;

use super::Error;
use super::random::{RandomLines, generator};
use crate::record::{self, Numbering, PositionList, Reader};
use crate::rules::variants::Catalog;
use crate::rules::{History, Move, Position, Ruleset};

const MAX_BOOK_TURNS: usize = 200;
const MAX_BOOK_LINES: usize = 5_000_000;

pub enum Openings {
    Random(Box<Mutex<RandomLines>>),
    Book(Vec<(Position, Box<[Move]>)>),
}

impl Openings {
    pub fn random(lines: RandomLines) -> Self {
        Self::Random(Box::new(Mutex::new(lines)))
    }

    /// Reads a position list, or games if the name ends in `.pgn`. With a seed, the order is shuffled.
    pub fn load(path: &Path, variant: Ruleset, catalog: &Catalog, seed: Option<u64>) -> Result<Self, Error> {
        let input = record::open(path, None).map_err(|error| Error::file(path, error))?;
        let is_pgn = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
        let (unit, entries): (_, Box<dyn Iterator<Item = _>>) = if is_pgn {
            let games = (1..).zip(Reader::new(input, variant, catalog, Numbering::Usual));
            ("game", Box::new(games.map(|(number, game)| game.map(|game| (number, game.history())))))
        } else {
            (
                "line",
                Box::new(
                    PositionList::new(input, variant).map(|listed| listed.map(|listed| (listed.line, listed.game))),
                ),
            )
        };
        let mut book = Vec::new();
        for entry in entries {
            let (number, opening) = entry.map_err(|error| Error::file(path, error))?;
            let problem = if opening.start().ruleset() != variant {
                format!("it is of {}", opening.start().ruleset().unlike(variant))
            } else if let Some(outcome) = opening.outcome() {
                format!("the game is already over ({})", outcome.reason)
            } else if opening.moves().len() > MAX_BOOK_TURNS {
                format!("an opening has at most {MAX_BOOK_TURNS} turns")
            } else if book.len() == MAX_BOOK_LINES {
                format!("a book holds at most {MAX_BOOK_LINES} openings")
            } else {
                book.push((opening.start(), opening.moves().into()));
                continue;
            };
            return Err(Error::file(path, format!("{unit} {number}: {problem}")));
        }
        if book.is_empty() {
            return Err(Error::file(path, "it holds no openings"));
        }
        if let Some(seed) = seed {
            book.shuffle(&mut generator(seed, 0));
        }
        Ok(Self::Book(book))
    }

    /// Whether openings are being played again by this round.
    pub fn have_run_out(&self, round: u32) -> bool {
        match self {
            Self::Random(lines) => lines.lock().expect("no holder of the lock panics").have_run_out(),
            Self::Book(book) => round as usize >= book.len(),
        }
    }

    /// A book starts again when it runs out.
    pub fn get(&self, round: u32) -> History {
        match self {
            Self::Random(lines) => lines.lock().expect("no holder of the lock panics").get(round),
            Self::Book(book) => {
                let (start, moves) = &book[round as usize % book.len()];
                let mut opening = History::new(*start);
                moves.iter().for_each(|&mv| opening.push(mv));
                opening
            }
        }
    }
}
