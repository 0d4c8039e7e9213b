//! For each parser, what must hold of any input. A property panics where it fails.
//!
//! `scripts/fuzz.sh` gives them to libFuzzer, and the tests here to proptest. Both begin from `tests/data/fuzz/`.

mod files;
#[cfg(test)]
mod tests;
mod text;

pub use files::{checkpoint, data, general, network, proof};
pub use text::{epd, fen, records, turns, variants};

pub use crate::arena::fuzz::{replies, settings};
pub use crate::engine::stock::fuzz::stock;
pub use crate::learn::fuzz::run_record;
pub use crate::protocol::fuzz::protocol;
pub use crate::solve::tables::five::fuzz::table;
pub use crate::solve::tables::general::fuzz::general_table;
