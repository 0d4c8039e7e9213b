//! Matches between engine processes, refereed here, and their openings.
//!
//! A [`Match`] hands numbered games to worker threads. Each keeps two players, lets the referee play a game between them
//! and sends back its record. Records are the only state: a running match, a resumed one and the job `results` all count
//! them in the same way, and give the same [`Results`](crate::record::collection::Results).
//!
//! ```no_run
//! use neutron::Variant;
//! use neutron::arena::{EngineSpec, Match, MatchRequest};
//!
//! let words = ["cmd=./new", "cmd=./old"].map(|word| vec![word.to_owned()]);
//! let engines = EngineSpec::roster(&EngineSpec::default(), &words)?;
//! let mut played = Match::new(MatchRequest { games: 100, ..MatchRequest::new(Variant::Neutron7.into(), engines) })?;
//! played.play(|_| {})?;
//! println!("{:+.0} Elo", played.results().engines[0].performance.elo);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjudication;
mod key_value;
mod live;
mod r#match;
mod openings;
mod pgn_file;
mod player;
mod referee;
mod resources;
mod runner;
mod schedule;

use std::io;
use std::path::PathBuf;

pub use adjudication::Adjudication;
pub use r#match::{Match, MatchRequest, News};
pub use openings::{Balance, BalancedOpenings, OpeningSource, RandomLines, book_line, played_openings};
#[cfg(any(feature = "fuzz", test))]
pub use player::fuzz;
pub use player::{EngineLimits, EngineSpec, Protocol, TimeControl, TimeLimit, seconds};
pub use schedule::Tournament;

use crate::error::EngineError;
use crate::system::output::{OutputError, SameFile};

/// The `Event` tag of every game.
const EVENT: &str = "neutron match";

/// What stops a match, as opposed to what loses a game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request contradicts itself.
    #[error("{0}")]
    Invalid(String),
    /// An output is also an input, or another output.
    #[error(transparent)]
    SameFile(#[from] SameFile),
    /// An engine cannot play.
    #[error("engine {name}: {problem}")]
    Engine {
        /// Its name in the match.
        name: String,
        /// What is wrong with it.
        problem: String,
    },
    /// An input cannot be used.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// An output cannot be written.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// The openings that are needed cannot be found.
    #[error("{0}")]
    Lacking(String),
    /// The search that judges openings cannot be set up.
    #[error(transparent)]
    Search(#[from] EngineError),
    /// The process may not open enough files.
    #[error("the match needs {needed} open files and may have {limit}; raise ulimit -n or lower --concurrency")]
    OpenFiles {
        /// For all the games at once.
        needed: u64,
        /// The most that the system allows.
        limit: u64,
    },
    /// The system has run out of processes, files or memory.
    #[error("the system has no room for another engine: {0}; lower --concurrency, or raise ulimit -n and -u")]
    Shortage(io::Error),
    /// The system has run out of threads.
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
