//! The job `solve`: who wins a position.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::{Job, JobError};
use crate::engine::{Engine, json};
use crate::rules::History;
use crate::search::{Control, Limits};

/// Proves who wins the game's last position. Without a limit, a drawn position may never be answered.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SolveRequest {
    /// Milliseconds after which to give up.
    pub movetime: Option<u64>,
    /// Expansions after which to give up.
    pub nodes: Option<u64>,
}

impl Job for SolveRequest {
    const NAME: &str = "solve";
    type Progress = Value;
    type Output = Value;

    fn run(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(&Value),
    ) -> Result<Value, JobError> {
        let move_time = self.movetime.map(Duration::from_millis);
        let limits = Limits { move_time, nodes: self.nodes, ..Limits::default() };
        let answer = engine.solve_with(game, &limits, control, |answer| progress(&json::answer(answer, game)))?;
        Ok(json::answer(&answer, game))
    }

    fn is_finite(&self) -> bool {
        self.movetime.or(self.nodes).is_some()
    }

    fn is_privileged(&self) -> bool {
        false
    }
}
