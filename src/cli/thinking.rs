//! What `analyse`, `review` and `play` share: how long to think, and with which tables.

use super::common::MoveLimitArg;
use super::knowledge::KnowledgeArgs;
use super::streams::note;
use neutron::engine::Engine;
use neutron::engine::jobs::{Job, ReviewRequest, SearchRequest, SearchResult};
use neutron::rules::History;
use neutron::search::Control;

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
    #[command(flatten)]
    pub move_limit: MoveLimitArg,
}

#[derive(Clone, Copy, clap::Args)]
pub struct ExactArg {
    /// Fail where a value is not exact, instead of giving an estimate
    #[arg(long, conflicts_with = "no_tables")]
    pub exact: bool,
}

impl ThinkingArgs {
    pub fn search(&self) -> SearchRequest {
        SearchRequest { depth: self.depth, nodes: self.nodes, movetime: self.movetime, ..SearchRequest::default() }
    }

    pub fn review(&self) -> ReviewRequest {
        ReviewRequest { depth: self.depth, nodes: self.nodes, movetime: self.movetime, ..ReviewRequest::default() }
    }
}

/// Runs a search that nothing can stop, and passes its warnings on.
pub fn think(engine: &mut Engine, game: &History, request: &SearchRequest) -> SearchResult {
    let result = request.run(engine, game, &Control::default(), &mut |_| {}).expect("the shell's requests are valid");
    result.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    result
}
