//! The job `search`: the best turns in a position.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Job, JobError};
use crate::engine::Engine;
use crate::engine::wording::line_in_words;
use crate::rules::{History, Move, Position, Ruleset};
use crate::search::{Control, Limits, Line, Report, Score};

/// Searches the game's last position until the first of the limits, or for half a second if there is none. Times are in
/// milliseconds. A search that is stopped gives what it has found so far.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchRequest {
    /// Turns to look ahead.
    pub depth: Option<u32>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// Time for this turn.
    pub movetime: Option<u64>,
    /// Looks exhaustively for the shortest win of at most this many turns.
    pub mate: Option<u32>,
    /// The time on the mover's clock, of which the engine takes a share.
    pub clock: Option<u64>,
    /// What that clock gains after each move.
    pub increment: u64,
    /// Moves until it is refilled.
    pub movestogo: Option<u32>,
    /// Without a limit, goes on until it is stopped.
    pub infinite: bool,
    /// The turns to choose among; all, if there are none.
    pub searchmoves: Vec<String>,
    /// How many of the best turns get a line. The default is one.
    pub multipv: Option<usize>,
}

/// What a search has found. `score`, `words`, `lowerbound` and `pv` are those of the first line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SearchResult {
    /// The game.
    pub variant: Ruleset,
    /// The position that was searched.
    pub fen: Position,
    /// The turn to play, unless there is no legal one. Below full skill it need not begin the first line.
    pub bestmove: Option<Move>,
    /// The first line's fields.
    #[serde(flatten)]
    pub best: SearchLine,
    /// The best lines, best first.
    pub lines: Vec<SearchLine>,
    /// Whether the scores are exact: a distance is then the true one, and 0 is a draw.
    pub exact: bool,
    /// Turns looked ahead.
    pub depth: u32,
    /// Positions visited.
    pub nodes: u64,
    /// Milliseconds taken.
    pub time: u64,
    /// What the user should be told, such as that a table is damaged.
    pub warnings: Vec<String>,
}

/// One turn's worth, and the play expected from it on.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SearchLine {
    /// For the side to move.
    pub score: Score,
    /// The score for people, such as "White wins in at most 9 turns".
    pub words: String,
    /// Whether the turn is only known to be at least this good.
    pub lowerbound: bool,
    /// The turns, this one first.
    pub pv: Vec<Move>,
}

impl Job for SearchRequest {
    const NAME: &str = "search";
    type Progress = SearchResult;
    type Output = SearchResult;

    fn run(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(&SearchResult),
    ) -> Result<SearchResult, JobError> {
        let (limits, lines) = (self.limits(&game.position())?, self.multipv.unwrap_or(1));
        if !(1..=Engine::MAX_MULTI_PV).contains(&lines) {
            return Err(JobError::Invalid(format!("multipv must be from 1 to {}", Engine::MAX_MULTI_PV)));
        }
        let before = std::mem::replace(&mut engine.multi_pv, lines);
        let report = engine.search_with(game, &limits, control, |report| {
            if !report.lines.is_empty() {
                progress(&SearchResult::new(game, report));
            }
        });
        engine.multi_pv = before;
        Ok(SearchResult::new(game, &report))
    }

    fn is_finite(&self) -> bool {
        !self.infinite || self.has_limit()
    }
}

impl SearchRequest {
    fn has_limit(&self) -> bool {
        self.nodes.or(self.movetime).or(self.clock).is_some() || self.depth.or(self.mate).is_some()
    }

    fn limits(&self, position: &Position) -> Result<Limits, JobError> {
        let turns = self.searchmoves.iter().map(|text| position.parse_move(text)).collect::<Result<_, _>>();
        let limits = Limits {
            depth: self.depth,
            nodes: self.nodes,
            move_time: self.movetime.map(Duration::from_millis),
            clock: self.clock.map(Duration::from_millis),
            increment: Duration::from_millis(self.increment),
            moves_to_go: self.movestogo,
            mate: self.mate,
            search_moves: turns.map_err(|error| JobError::Invalid(format!("searchmoves: {error}")))?,
        };
        Ok(match self.has_limit() || self.infinite {
            true => limits,
            false => Limits { move_time: limits.for_each_position().move_time, ..limits },
        })
    }
}

impl SearchResult {
    fn new(game: &History, report: &Report) -> Self {
        let (position, mut report) = (game.position(), report.clone());
        // The turns stay legal after a draw by count, so the search names one. But none of them changes the result.
        if game.outcome().is_some_and(|outcome| outcome.winner.is_none()) {
            report.exact = true;
            for line in &mut report.lines {
                *line = Line::new(Score::Centipawns(0), line.moves.iter().copied().take(1).collect());
            }
        }
        let lines = report.lines.iter().map(|line| SearchLine {
            score: line.score,
            words: line_in_words(line, position.side_to_move(), report.exact),
            lowerbound: line.lower_bound,
            pv: line.moves.clone(),
        });
        let lines: Vec<SearchLine> = lines.collect();
        Self {
            variant: position.ruleset(),
            fen: position,
            bestmove: report.best_move,
            best: lines[0].clone(),
            lines,
            exact: report.exact,
            depth: report.depth,
            nodes: report.nodes,
            time: report.time.as_millis() as u64,
            warnings: report.table_error.iter().map(|error| format!("{error}; searching instead")).collect(),
        }
    }
}
