//! What `analyse`, `review` and `play` share: how long to think, with which tables, and how to word a score.

use std::path::PathBuf;
use std::sync::Once;
use std::time::Duration;

use serde_json::json;

use super::common::EngineArgs;
use crate::engine::Engine;
use crate::game::{Color, History, Move, Position};
use crate::search::{Limits, Report, Score};
use crate::tables::Game;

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
    /// The folder of the solved tables [default: where `neutron tables build` puts them]
    #[arg(long, value_name = "DIR")]
    table_path: Option<PathBuf>,
    /// Search even where a table has the answer
    #[arg(long, conflicts_with = "table_path")]
    no_tables: bool,
    /// Evaluate with this network instead of the built-in one
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
}

const DEFAULT_MOVETIME: u64 = 500;

impl ThinkingArgs {
    pub fn limits(&self) -> Limits {
        let default = (self.depth.is_none() && self.nodes.is_none()).then_some(DEFAULT_MOVETIME);
        let move_time = self.movetime.or(default).map(Duration::from_millis);
        Limits { depth: self.depth, nodes: self.nodes, move_time, ..Limits::default() }
    }

    pub fn engine(&self, resources: EngineArgs) -> anyhow::Result<Engine> {
        if let Some(dir) = &self.table_path {
            anyhow::ensure!(dir.is_dir(), "--table-path: {} is not a folder", dir.display());
        }
        let mut engine = Engine::new()?;
        engine.set_hash(resources.hash)?;
        engine.set_threads(resources.threads)?;
        engine.set_eval_file(self.eval_file.as_deref())?;
        engine.warm_up();
        engine.set_table_path(self.table_path.clone().or_else(Engine::default_table_path).filter(|_| !self.no_tables));
        Ok(engine)
    }

    /// Says, once, how to get exact values where only a table is missing.
    pub fn suggest_table(&self, position: &Position, report: &Report) {
        static SUGGESTED: Once = Once::new();
        let undecided = matches!(report.lines[0].score, Score::Centipawns(_)) && !report.exact;
        if let Some(game) = Game::covering(position).filter(|_| undecided && !self.no_tables) {
            let path = self.table_path.as_ref().map_or(String::new(), |dir| format!(" --path {dir:?}"));
            let command = format!("neutron tables build --variant {game}{path}");
            SUGGESTED.call_once(|| eprintln!("note: for exact values in this game, run `{command}` once"));
        }
    }
}

pub fn think(engine: &mut Engine, game: &History, limits: &Limits) -> Report {
    let report = engine.search(game, limits);
    warn(&report);
    report
}

/// Tells of a table that could not be used.
pub fn warn(report: &Report) {
    report.table_error.iter().for_each(|error| eprintln!("warning: {error}; searching instead"));
}

/// A score for `mover` in words. Estimates are shown from White's side, as chess players expect.
pub fn in_words(score: Score, mover: Color, exact: bool) -> String {
    match if mover == Color::White { score } else { -score } {
        Score::Centipawns(_) if exact => "Draw".to_owned(),
        Score::Centipawns(value) => format!("{:+.2}", f64::from(value) / 100.0),
        Score::Win(turns) => wins(Color::White, turns),
        Score::Loss(turns) => wins(Color::Black, turns),
    }
}

fn wins(winner: Color, turns: u32) -> String {
    match turns {
        0 => format!("{winner} has won"),
        1 => format!("{winner} wins in 1 turn"),
        _ => format!("{winner} wins in {turns} turns"),
    }
}

/// A score as UGI would give it: for the side to move, with mates in turns.
pub fn score_json(score: Score) -> serde_json::Value {
    match score {
        Score::Centipawns(value) => json!({ "cp": value }),
        Score::Win(turns) => json!({ "mate": turns.max(1) }),
        Score::Loss(turns) => json!({ "mate": -i64::from(turns) }),
    }
}

pub fn texts(moves: &[Move]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}

/// `7.` before White's turn and `7...` before Black's.
pub fn numbering(position: &Position) -> String {
    format!("{}{}", position.move_number(), if position.side_to_move() == Color::White { "." } else { "..." })
}
