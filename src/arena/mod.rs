//! Matches between engine processes, refereed here, and their statistics.
//!
//! A [`Match`] hands numbered games to worker threads. Each keeps two `Player`s, lets the referee play a game between
//! them and sends back its record. Records are the only state: a running match, a resumed one and a sum of shards all
//! feed them to a [`Tally`].
#![allow(missing_docs)]

mod adjudication;
mod allowance;
mod archive;
mod book;
mod countdown;
#[cfg(any(feature = "fuzz", test))]
pub mod fuzz;
mod hints;
mod merger;
mod openings;
mod player;
mod process;
mod random;
mod referee;
mod reply;
mod resources;
mod runner;
mod schedule;
mod scoreboard;
mod setting;
mod spec;
mod stats;
mod tally;
mod tether;
mod traffic;

use std::io;
use std::path::PathBuf;

pub use adjudication::Adjudication;
pub use allowance::{Allowance, TimeLimit, seconds};
pub use archive::Archive;
pub use book::{BalancedOpenings, Judge};
pub use merger::{Merger, Omission};
pub use openings::Openings;
pub use process::Context;
pub use random::RandomLines;
pub use referee::Termination;
pub use runner::Match;
pub use schedule::{Schedule, Tournament};
pub use scoreboard::{News, Scoreboard};
pub use spec::EngineSpec;
pub use stats::{Estimate, Hypothesis, Pentanomial, Sprt};
pub use tally::{Standing, Tally};
pub use traffic::Traffic;

/// The `Event` tag of every game.
const EVENT: &str = "neutron match";
/// The comment on each turn of an opening.
const BOOK: &str = "book";

/// What stops a match, as opposed to what loses a game.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("engine {name}: {problem}")]
    Engine { name: String, problem: String },
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
    #[error("the match needs {needed} open files and may have {limit}; raise ulimit -n or lower --concurrency")]
    OpenFiles { needed: u64, limit: u64 },
    #[error("the system has no room for another engine: {0}; lower --concurrency, or raise ulimit -n and -u")]
    Shortage(io::Error),
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

impl Error {
    fn engine(spec: &EngineSpec, problem: impl ToString) -> Self {
        Self::Engine { name: spec.name.clone(), problem: problem.to_string() }
    }

    fn file(path: impl Into<PathBuf>, problem: impl ToString) -> Self {
        Self::File { path: path.into(), problem: problem.to_string() }
    }
}
