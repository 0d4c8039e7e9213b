//! The opening of each round: from a book, or random. Both depend on the seed alone.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use super::Error;
use crate::game::{History, Move, Position, Variant};
use crate::record::{PositionList, Reader};

/// The most turns in a random opening.
pub const MAX_OPENING_TURNS: u32 = 40;
const MAX_BOOK_TURNS: usize = 200;
const MAX_BOOK_LINES: usize = 5_000_000;

pub enum Openings {
    Random { start: Position, turns: u32, seed: u64 },
    Book(Vec<(Position, Box<[Move]>)>),
}

impl Openings {
    /// Reads a position list, or games if the name ends in `.pgn`. With a seed, the order is shuffled.
    pub fn load(path: &Path, variant: Variant, seed: Option<u64>) -> Result<Self, Error> {
        let input = BufReader::new(File::open(path).map_err(|error| Error::file(path, error))?);
        let is_pgn = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
        let (unit, entries): (_, Box<dyn Iterator<Item = _>>) = if is_pgn {
            let games = (1..).zip(Reader::new(input, variant));
            ("game", Box::new(games.map(|(number, game)| game.map(|game| (number, game.history())))))
        } else {
            ("line", Box::new(PositionList::new(input, variant)))
        };
        let mut book = Vec::new();
        for entry in entries {
            let (number, opening) = entry.map_err(|error| Error::file(path, error))?;
            let problem = if opening.start().variant() != variant {
                format!("it is of {}, but the match is of {variant}", opening.start().variant())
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

    /// A book starts again when it runs out.
    pub fn get(&self, round: u32) -> History {
        match self {
            Self::Random { start, turns, seed } => {
                let mut rng = generator(*seed, round);
                std::iter::repeat_with(|| random_line(*start, *turns, &mut rng)).flatten().next().expect("endless")
            }
            Self::Book(book) => {
                let (start, moves) = &book[round as usize % book.len()];
                let mut opening = History::new(*start);
                moves.iter().for_each(|&mv| opening.push(mv));
                opening
            }
        }
    }
}

/// A named algorithm, since shards on different machines must agree.
fn generator(seed: u64, round: u32) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(round.into()))
}

/// Random turns, none of which loses at once or leaves the last mover's opponent without such a turn.
fn random_line(start: Position, turns: u32, rng: &mut Xoshiro256PlusPlus) -> Option<History> {
    let mut line = History::new(start);
    for _ in 0..turns {
        line.push(safe_turn(line.position(), rng)?);
    }
    safe_turn(line.position(), rng)?;
    line.outcome().is_none().then_some(line)
}

fn safe_turn(position: Position, rng: &mut Xoshiro256PlusPlus) -> Option<Move> {
    let mut moves = position.legal_moves();
    moves.shuffle(rng);
    moves.into_iter().find(|&mv| {
        let next = position.play(mv);
        next.outcome().is_none() && !wins_at_once(next)
    })
}

fn wins_at_once(position: Position) -> bool {
    let wins = |&mv: &Move| position.play(mv).outcome().is_some_and(|end| end.winner == Some(position.side_to_move()));
    position.legal_moves().iter().any(wins)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn random_openings_are_varied_repeatable_and_undecided() {
        for variant in Variant::ALL {
            let ends = |seed, turns| {
                let openings = Openings::Random { start: variant.start(), turns, seed };
                (0..20).map(|round| openings.get(round).position()).collect::<Vec<_>>()
            };
            assert_eq!(ends(1, 4), ends(1, 4));
            assert_eq!(ends(1, 0), [variant.start(); 20]);
            let all = [ends(1, 4), ends(2, 4), ends(1, MAX_OPENING_TURNS)].concat();
            assert!(all.iter().map(Position::key).collect::<HashSet<_>>().len() >= 58, "{variant}");
            assert!(all.iter().all(|&end| end.outcome().is_none() && !wins_at_once(end)));
        }
    }
}
