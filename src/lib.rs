//! An engine for board games in which both players move one neutral piece.
#![allow(dead_code, unused_imports)]

mod cpu;
mod game;
#[allow(dead_code, unused_imports)]
mod record;
mod tables;

pub use game::{
    Color, FenError, History, Move, MoveError, Outcome, Position, Reason, Square, UnknownVariant, Variant, split_moves,
};
