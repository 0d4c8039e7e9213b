//! What `analyse`, `review` and `play` share: how long to think, and with which tables.

use std::time::Duration;

use super::knowledge::KnowledgeArgs;
use super::streams::note;
use neutron::engine::Engine;
use neutron::rules::History;
use neutron::search::{Limits, Report};

#[derive(Clone, clap::Args)]
pub struct ThinkingArgs {
    /// Look this many turns ahead
    #[arg(long, value_name = "TURNS")]
    depth: Option<u32>,
    /// Think this long about each position [default, if no other limit is given: 500]
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
    /// Visit this many positions in each search
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    #[command(flatten)]
    pub knowledge: KnowledgeArgs,
    /// A Neutron game is drawn when the move number passes this; 0 means never
    #[arg(long, value_name = "N", default_value_t = History::DEFAULT_MOVE_LIMIT)]
    move_limit: u32,
}

#[derive(Clone, Copy, clap::Args)]
pub struct ExactArg {
    /// Fail where a value is not exact, instead of giving an estimate
    #[arg(long, conflicts_with = "no_tables")]
    pub exact: bool,
}

impl ThinkingArgs {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.depth, limits.nodes) = (self.depth, self.nodes);
        limits.move_time = self.movetime.map(Duration::from_millis);
        limits.for_each_position()
    }

    /// The game under the move limit that was asked for.
    pub fn limited(&self, mut game: History) -> History {
        game.set_move_limit(self.move_limit);
        game
    }
}

pub fn think(engine: &mut Engine, game: &History, limits: &Limits) -> Report {
    let report = engine.search(game, limits);
    warn(&report);
    report
}

/// Tells of a table that could not be used.
pub fn warn(report: &Report) {
    report.table_error.iter().for_each(|error| note(format_args!("warning: {error}; searching instead")));
}
