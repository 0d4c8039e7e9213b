//! The retrograde solver for any variant of the Neutron and Neutreeko families. docs/tables.md has the method.
//!
//! A position is the mover's *army*, the waiter's army and the neutron's *slot*. A turn leaves the waiter's army where it
//! is, so one [`Mask`](super::mask::Mask) holds a position for each of 256 waiting armies, and one operation plays the
//! same move in all of them.
//!
//! | Word | Is |
//! |---|---|
//! | army | One way to place a player's pieces. Armies are numbered |
//! | slot | A square off the home ranks, where the neutron stands while the game goes on. Neutreeko has a single one |
//! | group | 256 armies with consecutive numbers; a *lane* is the place of one in its group |
//! | row | The positions with one moving army and one group of waiting armies: a mask for each slot |
//! | tile | The rows of one group of moving armies. It is one thread's task |

mod checkpoint;
mod codes;
mod file;
#[cfg(any(feature = "fuzz", test))]
pub mod fuzz;
mod index;
mod numbering;
mod plan;
mod scan;
mod scope;
mod solver;
mod table;
#[cfg(test)]
mod tests;
mod verify;
mod ways;
mod workers;

pub use self::checkpoint::{GoesOn, PassCheckpoint};
pub use self::scope::{Scope, Size};
pub use self::solver::Solver;
pub use self::table::Table;

/// The armies in a group.
const LANES: usize = 256;
/// The squares off the home ranks of the largest board.
const MAX_SLOTS: usize = 48;

/// The numbers of the bits that are set, lowest first.
#[inline(always)]
fn ones(set: u64) -> impl Iterator<Item = usize> {
    crate::rules::squares(set).map(crate::rules::Square::index)
}
