//! The rules. [`Position`] serves any variant; the boards behind it implement `Game` for the search.

mod actions;
mod batch;
mod custom;
mod description;
mod encoding;
mod fen;
pub(crate) mod geometry;
mod history;
mod json;
pub(crate) mod keys;
pub(crate) mod neutral_king;
pub(crate) mod neutreeko;
pub(crate) mod neutron;
mod notation;
mod outcome;
mod perft;
mod position;
mod raw;
mod ruleset;
mod square;
mod step;
mod symmetry;
mod terrain;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod traits;
mod variant;
pub mod variants;
mod zobrist;

pub use actions::Actions;
pub use batch::{Batch, BatchError};
pub(crate) use custom::Unplayable;
pub(crate) use encoding::planes;
pub(crate) use fen::cased;
pub use fen::{EMPTY, FenError, MISSING, board_field};
pub use history::History;
pub use keys::Family;
pub(crate) use notation::WritersView;
pub use notation::{IllegalTurn, MoveError, parse_square, split_moves};
pub use outcome::{Outcome, Reason};
pub use perft::MAX_PERFT_DEPTH;
pub use position::Position;
pub(crate) use position::{AnyBoard, with_board};
pub(crate) use raw::{Army, Raw, RawPosition};
pub use ruleset::Ruleset;
pub use square::{Color, Square, squares};
pub(crate) use step::{MAX_PIECES, MAX_STEPS, Steps};
pub use step::{Move, Step};
pub use symmetry::Symmetry;
pub(crate) use terrain::Terrain;
pub(crate) use traits::{Describe, Game, TableKey, Tactics, Verdict, steps_to_search};
pub use variant::{UnknownVariant, Variant};
