//! The rules. [`Position`] serves any variant; the boards behind it implement [`Game`] for the search.

mod fen;
mod history;
pub mod neutral_king;
pub mod neutron;
mod notation;
mod outcome;
mod perft;
mod position;
mod rules;
mod square;
mod step;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod variant;
mod zobrist;

pub use fen::{EMPTY, FenError, MISSING, board_field};
pub use history::History;
pub use notation::{MoveError, split_moves};
pub use outcome::{Outcome, Reason};
pub use perft::MAX_PERFT_DEPTH;
pub use position::Position;
pub(crate) use position::{AnyBoard, with_board};
pub use rules::{Game, TableKey, Tactics, Verdict};
pub use square::{Color, Square, squares};
pub use step::{MAX_STEPS, Move, Step, Steps};
pub use variant::{UnknownVariant, Variant};
