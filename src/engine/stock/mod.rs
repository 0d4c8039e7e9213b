//! What the program has in stock for each built-in game: the values of its first turns, and puzzles.
//!
//! A file is [`MAGIC`], a version byte, and a `Stock` as JSON in a zlib stream. `neutron stock` makes the files. The
//! WebAssembly build carries none, so that a page downloads only that of its game, and hands it in.

mod consult;
#[cfg(any(feature = "fuzz", test))]
pub(crate) mod fuzz;
mod make;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

pub(super) use consult::consult;
pub use make::{StockEffort, make_stock};

use super::puzzles::Puzzle;
use crate::rules::{Move, Position, Ruleset, Symmetry, Variant};
use crate::search::{Line, Score};

/// How a stock file begins.
pub const MAGIC: &[u8] = b"NTRNSTCK";
const VERSION: u8 = 1;
/// The most bytes of JSON in a file.
const MAX_SIZE: usize = 16 << 20;

macro_rules! files {
    ($($name:literal),*) => {
        [$((
            concat!($name, ".stock"),
            #[cfg(not(target_family = "wasm"))]
            include_bytes!(concat!("files/", $name, ".stock")),
            #[cfg(target_family = "wasm")]
            &[],
        )),*]
    };
}

const FILES: [(&str, &[u8]); Variant::ALL.len()] = files![
    "bobail",
    "coneutron",
    "neutralking",
    "neutralking-ko",
    "neutreeko",
    "neutron",
    "neutron-double-restricted",
    "neutron-full",
    "neutron-restricted",
    "neutron45",
    "neutron5x7",
    "neutron7",
    "neutron7x5"
];

static PARSED: [OnceLock<Stock>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Stock {
    variant: String,
    /// Whether the values come from a table. Otherwise they come from proofs, and a distance is an upper bound.
    exact: bool,
    /// By FEN, without the move number. Of two mirror images only one is here.
    openings: BTreeMap<String, Opening>,
    puzzles: Vec<StockPuzzle>,
}

/// What is known of a position's turns.
#[derive(Serialize, Deserialize)]
struct Opening {
    /// For each of [`turns_in_order`]: the turns to the end, negative for a loss, 0 for a draw and `None` if unknown.
    values: Vec<Option<i32>>,
    /// The best turn, and the play after it.
    line: Vec<Move>,
}

/// A puzzle whose win, if it has one, is the shortest and takes all of `pv`.
#[derive(Serialize, Deserialize)]
struct StockPuzzle {
    game: u32,
    fen: String,
    wins: bool,
    pv: Vec<Move>,
    depth: Option<u32>,
}

/// Bytes that are not the stock of a built-in game, in this program's format.
#[derive(Debug, thiserror::Error)]
#[error("this is not a stock file of this version of the program")]
pub struct NotStock;

/// The file of `src/engine/stock/files/` that [`provide_stock`] should be given before this game is played. It is always
/// `None` but in WebAssembly, where a game without its file is searched from the first turn.
pub fn missing_stock(ruleset: Ruleset) -> Option<&'static str> {
    let index = file_index(ruleset.restates()?.name())?;
    (FILES[index].1.is_empty() && PARSED[index].get().is_none()).then_some(FILES[index].0)
}

/// Takes a file that [`missing_stock`] has asked for.
pub fn provide_stock(bytes: &[u8]) -> Result<(), NotStock> {
    let stock = Stock::parse(bytes).ok_or(NotStock)?;
    let index = file_index(&stock.variant).ok_or(NotStock)?;
    // What the program carries is never replaced.
    if FILES[index].1.is_empty() {
        PARSED[index].get_or_init(|| stock);
    }
    Ok(())
}

fn file_index(variant: &str) -> Option<usize> {
    FILES.iter().position(|(name, _)| name.strip_suffix(".stock") == Some(variant))
}

impl Stock {
    /// The stock of the built-in game that has these rules.
    pub fn of(ruleset: Ruleset) -> Option<&'static Self> {
        let index = file_index(ruleset.restates()?.name())?;
        match FILES[index].1 {
            [] => PARSED[index].get(),
            bytes => Some(PARSED[index].get_or_init(|| Self::parse(bytes).expect("a built-in stock is valid"))),
        }
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let packed = bytes.strip_prefix(MAGIC)?.strip_prefix(&[VERSION])?;
        serde_json::from_slice(&miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, MAX_SIZE).ok()?).ok()
    }

    fn to_bytes(&self) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("a stock has only text for its keys");
        [MAGIC, &[VERSION], &miniz_oxide::deflate::compress_to_vec_zlib(&json, 10)].concat()
    }

    /// Whether the values are a table's.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// The puzzles, as puzzles of a variant that has this game's rules.
    pub fn puzzles(&self, ruleset: Ruleset) -> impl Iterator<Item = Puzzle> {
        self.puzzles.iter().map(move |puzzle| {
            let position = ruleset.position(&puzzle.fen).expect("a built-in puzzle is valid");
            let score = if puzzle.wins { Score::Win(puzzle.pv.len() as u32) } else { Score::Centipawns(0) };
            Puzzle {
                depth: puzzle.depth,
                ..Puzzle::new(position, puzzle.game, Line::new(score, puzzle.pv.clone()), true)
            }
        })
    }

    /// A line for each turn whose value is known, best first. Only the first goes on past its turn.
    pub fn lines(&self, position: &Position) -> Option<Vec<Line>> {
        if let Some(opening) = self.openings.get(&name_of(position)) {
            return Some(opening.lines(position));
        }
        let image = Symmetry::Mirror.position(position)?;
        let mut lines = self.openings.get(&name_of(&image))?.lines(&image);
        for turn in lines.iter_mut().flat_map(|line| &mut line.moves) {
            *turn = Symmetry::Mirror.turn(position.ruleset(), *turn);
        }
        Some(lines)
    }
}

impl Opening {
    /// `known` are some turns with their scores, the best among them, which `line` begins with.
    fn new(position: &Position, known: &[(Move, Score)], line: Vec<Move>) -> Self {
        let value = |turn: Move| {
            known.iter().find(|known| known.0 == turn).map(|&(_, score)| match score {
                Score::Win(turns) => turns as i32,
                Score::Loss(turns) => -(turns as i32),
                Score::Centipawns(_) => 0,
            })
        };
        Self { values: turns_in_order(position).into_iter().map(value).collect(), line }
    }

    fn lines(&self, position: &Position) -> Vec<Line> {
        let line = |(turn, value): (Move, &Option<i32>)| {
            let score = match (*value)? {
                0 => Score::Centipawns(0),
                turns @ 1.. => Score::Win(turns.unsigned_abs()),
                turns => Score::Loss(turns.unsigned_abs()),
            };
            Some(Line::new(score, if self.line[0] == turn { self.line.clone() } else { vec![turn] }))
        };
        let mut lines: Vec<Line> = turns_in_order(position).into_iter().zip(&self.values).filter_map(line).collect();
        lines.sort_by_key(|line| (std::cmp::Reverse(line.score), line.moves[0] != self.line[0]));
        lines
    }
}

/// An order that does not change with the move generator.
fn turns_in_order(position: &Position) -> Vec<Move> {
    let mut turns = position.legal_moves();
    turns.sort_by_key(|turn| turn.halves().map(|step| step.0));
    turns
}

fn name_of(position: &Position) -> String {
    let mut fen = position.to_string();
    fen.truncate(fen.rfind(' ').expect("a FEN ends with the move number"));
    fen
}
