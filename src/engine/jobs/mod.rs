//! The engine's jobs. Each is one request type, one result type and one function, [`Job::run`].
//!
//! The shell builds a request from its arguments. The protocol, Python and JavaScript send one as JSON, which
//! [`Request::new`] finds by the job's name. All four show the result's fields as serde writes them.
//!
//! ```
//! use neutron::engine::jobs::{Job, SearchRequest};
//! use neutron::{Control, Engine, History, Variant};
//!
//! let request = SearchRequest { depth: Some(2), ..SearchRequest::default() };
//! let game = History::new(Variant::Neutron45.start());
//! let result = request.run(&mut Engine::new()?, &game, &Control::default(), &mut |_| {})?;
//! assert_eq!(result.depth, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assess;
mod puzzles;
#[cfg(not(target_family = "wasm"))]
mod results;
mod review;
mod score;
mod search;
mod solve;
#[cfg(not(target_family = "wasm"))]
mod train;

use std::error::Error;
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use assess::{AssessProgress, AssessRequest, AssessResult, FirstTurns, SelfPlay, Share};
pub use puzzles::{PuzzlesProgress, PuzzlesRequest, PuzzlesResult};
#[cfg(not(target_family = "wasm"))]
pub use results::{ExploreRequest, FromFiles, ResultsRequest};
pub use review::{Marks, PlayerSummary, Players, ReviewProgress, ReviewRequest, ReviewResult, ReviewedTurn};
pub use search::{SearchLine, SearchRequest, SearchResult};
pub use solve::{SolveProducts, SolveRequest, SolveResult};
#[cfg(not(target_family = "wasm"))]
pub use train::{TrainRequest, TrainResult};

use super::Engine;
use crate::error::EngineError;
use crate::rules::History;
use crate::search::Control;
use crate::system::text::{excerpt, shortened};

/// Every job. A new one is a file in this folder and a line here.
const JOBS: &[Entry] = &[
    entry::<SearchRequest>(),
    entry::<SolveRequest>(),
    entry::<AssessRequest>(),
    entry::<ReviewRequest>(),
    entry::<PuzzlesRequest>(),
    #[cfg(not(target_family = "wasm"))]
    entry::<TrainRequest>(),
    #[cfg(not(target_family = "wasm"))]
    entry::<ResultsRequest>(),
    #[cfg(not(target_family = "wasm"))]
    entry::<ExploreRequest>(),
];

/// A request for one kind of work.
pub trait Job: DeserializeOwned + fmt::Debug + Send + Sync + 'static {
    /// What the protocol and the bindings call it.
    const NAME: &'static str;
    /// What it tells while it works.
    type Progress: Serialize;
    /// What it finds.
    type Output: Serialize;

    /// Does the work on `game`: its last position, its turns or just its variant, as the job has it.
    fn run(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(&Self::Progress),
    ) -> Result<Self::Output, JobError>;

    /// Whether it ends without being stopped.
    fn is_finite(&self) -> bool {
        true
    }
}

/// Why a job has no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// It was stopped first.
    #[error("stopped before there was an answer")]
    Stopped,
    /// The request cannot be obeyed as it stands.
    #[error("{0}")]
    Invalid(String),
    /// The engine cannot use a table, a file or its memory.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The work itself failed.
    #[error(transparent)]
    Failed(Box<dyn Error + Send + Sync>),
}

impl JobError {
    /// A failure with any cause.
    pub fn failed(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Failed(cause.into())
    }
}

/// A job's result or progress as every front end shows it, with the fields in alphabetical order.
pub fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("a result has only text for its keys")
}

/// A request for any job, for front ends that speak JSON.
#[derive(Debug)]
pub struct Request(Box<dyn AnyJob>);

impl Request {
    /// The names of the jobs.
    pub fn names() -> impl Iterator<Item = &'static str> {
        JOBS.iter().map(|entry| entry.name)
    }

    /// Reads a request from a JSON object. A field that is left out or `null` has its default.
    pub fn new(name: &str, fields: Value) -> Result<Self, JobError> {
        let Some(entry) = JOBS.iter().find(|entry| entry.name == name) else {
            let known = Self::names().collect::<Vec<_>>().join(", ");
            return Err(JobError::Invalid(format!("unknown job '{}'; try {known}", excerpt(name))));
        };
        let Value::Object(mut fields) = fields else {
            return Err(JobError::Invalid(format!("the request for '{name}' must be a JSON object")));
        };
        fields.retain(|_, value| !value.is_null());
        (entry.read)(fields.into())
            .map_err(|error| JobError::Invalid(format!("'{name}': {}", shortened(&error.to_string(), 400))))
    }

    /// The same from JSON text, of which none stands for an empty object.
    pub fn parse(name: &str, text: &str) -> Result<Self, JobError> {
        let fields = serde_json::from_str(if text.trim().is_empty() { "{}" } else { text });
        Self::new(name, fields.map_err(|error| JobError::Invalid(format!("the request is not JSON: {error}")))?)
    }

    /// See [`Job::run`].
    pub fn run(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(Value),
    ) -> Result<Value, JobError> {
        self.0.run_as_json(engine, game, control, progress)
    }

    /// See [`Job::is_finite`].
    pub fn is_finite(&self) -> bool {
        self.0.ends_by_itself()
    }
}

impl<J: Job> From<J> for Request {
    fn from(job: J) -> Self {
        Self(Box::new(job))
    }
}

struct Entry {
    name: &'static str,
    read: fn(Value) -> Result<Request, serde_path_to_error::Error<serde_json::Error>>,
}

const fn entry<J: Job>() -> Entry {
    Entry { name: J::NAME, read: |fields| serde_path_to_error::deserialize::<_, J>(fields).map(Request::from) }
}

/// [`Job`] without its types.
trait AnyJob: fmt::Debug + Send + Sync {
    fn run_as_json(
        &self,
        _: &mut Engine,
        _: &History,
        _: &Control,
        _: &mut dyn FnMut(Value),
    ) -> Result<Value, JobError>;
    fn ends_by_itself(&self) -> bool;
}

impl<J: Job> AnyJob for J {
    fn run_as_json(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(Value),
    ) -> Result<Value, JobError> {
        Ok(to_json(&self.run(engine, game, control, &mut |news| progress(to_json(news)))?))
    }

    fn ends_by_itself(&self) -> bool {
        self.is_finite()
    }
}
