//! An engine for board games in which both players move one neutral piece: Neutron, Bobail, CoNeutron, Neutron 45 and
//! Neutral King Chess; and for their cousin Neutreeko.
//!
//! ```
//! use neutron::{Engine, History, Limits, Position, Score, Variant};
//!
//! let position = Position::from_fen(Variant::Neutron, "pp3/1pPp1/3*p/3P1/1P1PP b n 8")?;
//! let mut limits = Limits::default();
//! limits.depth = Some(4);
//!
//! let report = Engine::new()?.search(&History::new(position), &limits);
//! assert_eq!(report.lines[0].score, Score::Win(1));
//! assert!(position.play(report.best_move.unwrap()).outcome().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With `default-features = false` the crate is this library alone. The feature `records` adds reading and writing
//! games and variants files, `cli` the `neutron` program, and `board` `neutron-board`.

// Building tables, checkpoints and the like are reached only from the program.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "records")]
mod annotation;
#[cfg(feature = "cli")]
mod arena;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cpu;
mod engine;
mod error;
mod eval;
#[cfg(any(feature = "fuzz", all(test, feature = "cli")))]
#[doc(hidden)]
pub mod fuzz;
mod game;
#[cfg(feature = "protocol")]
mod json;
mod memory;
mod pacer;
mod proof;
#[cfg(feature = "protocol")]
mod protocol;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "records")]
mod record;
mod search;
#[cfg(feature = "cli")]
mod shard;
mod solver;
mod staged;
mod tables;
mod text;
#[cfg(feature = "cli")]
mod training;
#[cfg(feature = "records")]
mod variants;
#[cfg(feature = "wasm")]
mod wasm;
#[cfg(feature = "records")]
mod wording;

pub use engine::solving::Answer;
pub use engine::{Engine, Inaccuracy, Judgement, Mark, Mistake, Review, Summary};
pub use error::EngineError;
pub use game::{
    Color, FenError, History, Move, MoveError, Outcome, Position, Reason, Ruleset, Square, UnknownVariant, Variant,
};
#[cfg(feature = "records")]
pub use record::{AnnotatedMove, GameResult, ReadError, Record, Variation};
pub use search::{Control, Limits, Line, Report, Score};
pub use solver::{Progress, Win};
pub use tables::Value;
#[cfg(feature = "records")]
pub use variants::{Catalog, VariantsError, VariantsFileError};
