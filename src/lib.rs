//! An engine for board games in which both players move one neutral piece: Neutron, Bobail, CoNeutron, Neutron 45 and
//! Neutral King Chess; for their cousin Neutreeko; and for any variant of them that a file defines.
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
//! The names that most programs need are at the top of the crate, and the modules hold the rest. With
//! `default-features = false` the crate is this library alone, without what only the two programs use.

// Training and matches are left out there, and some helpers serve only them.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

#[cfg(not(target_family = "wasm"))]
pub mod arena;
pub mod engine;
mod error;
pub mod eval;
#[cfg(any(feature = "fuzz", test))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(not(target_family = "wasm"))]
pub mod learn;
pub mod protocol;
pub mod record;
pub mod rules;
pub mod search;
pub mod solve;
#[cfg(not(target_family = "wasm"))]
pub mod stats;
pub mod system;

pub use engine::Answer;
pub use engine::{Engine, Inaccuracy, Judgement, Mark, Mistake, Review, Summary};
pub use error::EngineError;
pub use record::{AnnotatedMove, GameResult, ReadError, Record, Variation};
pub use rules::variants::{Catalog, VariantsError, VariantsFileError};
pub use rules::{
    Color, FenError, History, Move, MoveError, Outcome, Position, Reason, Ruleset, Square, UnknownVariant, Variant,
};
pub use search::{Control, Limits, Line, Report, Score};
pub use solve::prover::{Progress, Win};
pub use solve::tables::Value;

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
