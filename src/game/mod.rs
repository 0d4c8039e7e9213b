//! The rules. [`Position`] serves any variant; the boards behind it implement [`Game`] for the search.

mod custom;
mod description;
mod encoding;
mod fen;
pub mod geometry;
mod history;
pub mod neutral_king;
pub mod neutreeko;
pub mod neutron;
mod notation;
mod outcome;
mod perft;
mod position;
mod row;
mod rules;
mod ruleset;
mod square;
mod step;
mod terrain;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod variant;
mod zobrist;

pub use custom::Unplayable;
pub use fen::{EMPTY, FenError, MISSING, board_field};
pub use history::History;
#[cfg(any(feature = "python", feature = "wasm"))]
pub use notation::parse_square;
pub use notation::{MoveError, split_moves};
pub use outcome::{Outcome, Reason};
pub use perft::MAX_PERFT_DEPTH;
pub use position::Position;
pub(crate) use position::{AnyBoard, with_board};
pub use row::{Family, Landing, Switches};
pub use rules::{Describe, Game, TableKey, Tactics, Verdict, steps_to_search};
pub use ruleset::Ruleset;
pub use square::{Color, Square, squares};
pub use step::{MAX_PIECES, MAX_STEPS, Move, Step, Steps};
pub use terrain::Terrain;
pub use variant::{UnknownVariant, Variant};
