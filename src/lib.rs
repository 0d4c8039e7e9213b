//! An engine for board games in which both players move one neutral piece: Neutron, Bobail, CoNeutron, Neutron 45 and
//! Neutral King Chess.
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

mod arena;
#[doc(hidden)]
pub mod cli;
mod cpu;
mod engine;
mod eval;
mod game;
mod protocol;
mod record;
mod search;
mod tables;
mod training;

pub use engine::{Engine, EngineError};
pub use game::{
    Color, FenError, History, Move, MoveError, Outcome, Position, Reason, Square, UnknownVariant, Variant, split_moves,
};
pub use search::{Control, Limits, Line, Report, Score};
