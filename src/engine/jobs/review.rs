//! The job `review`: the mistakes of a game.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Job, JobError};
use crate::engine::wording::in_words;
use crate::engine::{Drawing, Engine, Inaccuracy, Judgement, Mark, Mistake, Review, Summary, Theme};
use crate::record::GameResult;
use crate::rules::{Color, History, Move};
use crate::search::{Control, Limits, Score};

/// Judges each turn of the game. The limits are for each search, which takes half a second if there is none.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReviewRequest {
    /// Turns to look ahead.
    pub depth: Option<u32>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// Milliseconds.
    pub movetime: Option<u64>,
    /// How the game ended if the rules did not end it, as PGN writes it: `1-0` after Black's resignation.
    pub result: Option<String>,
    /// So many first turns were given, not chosen. They get scores but no marks, and do not count for their players.
    pub opening: usize,
}

/// How far a review has got.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewProgress {
    /// The turns that are judged.
    pub done: usize,
    /// The turns of the game.
    pub total: usize,
}

/// A reviewed game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReviewResult {
    /// The game's place in its file, from 1.
    pub game: usize,
    /// The variant's name.
    pub variant: String,
    /// As PGN writes it. Where the rules end the game, it is theirs.
    pub result: String,
    /// Each turn, in order.
    pub turns: Vec<ReviewedTurn>,
    /// The index of the turn that did most to lose the game.
    pub turning_point: Option<usize>,
    /// How each side has played.
    pub players: Players,
    /// What the user should be told.
    pub warnings: Vec<String>,
}

/// What the review says of one turn. Scores are for its player, and a distance counts the turn itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReviewedTurn {
    /// The number that a record writes before it.
    pub move_number: u32,
    /// Its player.
    pub side: Color,
    /// The position before it.
    pub fen: String,
    /// The turn.
    #[serde(rename = "move")]
    pub played: Move,
    /// What it is worth.
    pub score: Score,
    /// That score for people.
    pub words: String,
    /// The turn, and the best play after it.
    pub pv: Vec<Move>,
    /// The best turn.
    pub bestmove: Move,
    /// What that is worth.
    pub bestscore: Score,
    /// That score for people.
    pub bestwords: String,
    /// The best turn, and the best play after it.
    pub bestpv: Vec<Move>,
    /// Whether both scores are exact: a distance is then the true one, and 0 is a draw.
    pub exact: bool,
    /// What the turn did to the result.
    pub mistake: Option<Mistake>,
    /// What it did to the result's distance.
    pub inaccuracy: Option<Inaccuracy>,
    /// How grave that is.
    pub mark: Option<Mark>,
    /// The same in words, such as "Throws away the win".
    pub fault: Option<String>,
    /// The fault and the better turn.
    pub advice: Option<String>,
    /// What is proved against a turn with a mark, in a sentence. `None` if its mark rests on estimates.
    pub why: Option<String>,
    /// The same in a word.
    pub theme: Option<Theme>,
    /// The same on a board: the end of `pv` if the turn loses, and else the end of `bestpv`.
    pub drawing: Option<Drawing>,
}

/// Both players' summaries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Players {
    /// White's.
    pub white: PlayerSummary,
    /// Black's.
    pub black: PlayerSummary,
}

/// How one side has played.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerSummary {
    /// The turns that it chose.
    pub turn_count: usize,
    /// Those that were as good as the best.
    pub best_count: usize,
    /// Those with each mark.
    pub marks: Marks,
}

/// A count for each mark.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Marks {
    /// `??`.
    #[serde(rename = "??")]
    pub blunders: usize,
    /// `?`.
    #[serde(rename = "?")]
    pub poor: usize,
    /// `?!`.
    #[serde(rename = "?!")]
    pub dubious: usize,
}

impl Job for ReviewRequest {
    const NAME: &str = "review";
    type Progress = ReviewProgress;
    type Output = ReviewResult;

    fn run(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(&ReviewProgress),
    ) -> Result<ReviewResult, JobError> {
        let recorded = GameResult::parse(self.result.as_deref().unwrap_or("*"))
            .ok_or_else(|| JobError::Invalid("result must be 1-0, 0-1, 1/2-1/2 or *".to_owned()))?;
        let result = game.outcome().map_or(recorded, |outcome| GameResult::won_by(outcome.winner));
        let move_time = self.movetime.map(Duration::from_millis);
        let limits = Limits { depth: self.depth, nodes: self.nodes, move_time, ..Limits::default() };
        let tell = |done| progress(&ReviewProgress { done, total: game.moves().len() });
        let mut review = engine.review_with(game, &limits, control, tell).ok_or(JobError::Stopped)?;
        review.excuse_opening(self.opening);

        let table_errors = review.turns.iter().flat_map(|turn| &turn.report.table_error);
        Ok(ReviewResult {
            game: 1,
            variant: game.start().ruleset().to_string(),
            result: result.to_string(),
            turns: review.turns.iter().map(ReviewedTurn::from).collect(),
            turning_point: review.turning_point(result.winner()),
            players: Players {
                white: PlayerSummary::new(&review, Color::White),
                black: PlayerSummary::new(&review, Color::Black),
            },
            warnings: table_errors.map(|error| format!("{error}; searching instead")).collect(),
        })
    }
}

impl From<&Judgement> for ReviewedTurn {
    fn from(turn: &Judgement) -> Self {
        let (side, exact, best) = (turn.position.side_to_move(), turn.report.exact, turn.best());
        let (fault, explanation, bestwords) = (turn.fault(), turn.explanation(), in_words(best.score, side, exact));
        Self {
            move_number: turn.position.move_number(),
            side,
            fen: turn.position.to_string(),
            played: turn.played(),
            score: turn.played_line.score,
            words: in_words(turn.played_line.score, side, exact),
            pv: turn.played_line.moves.clone(),
            bestmove: best.moves[0],
            bestscore: best.score,
            bestpv: best.moves.clone(),
            exact,
            mistake: turn.mistake,
            inaccuracy: turn.inaccuracy,
            mark: turn.mark(),
            fault: fault.map(str::to_owned),
            advice: fault.map(|fault| format!("{fault}. Better: {} ({bestwords})", best.moves[0])),
            bestwords,
            why: explanation.as_ref().map(|explanation| explanation.why.clone()),
            theme: explanation.as_ref().map(|explanation| explanation.theme),
            drawing: explanation.and_then(|explanation| explanation.drawing),
        }
    }
}

impl PlayerSummary {
    fn new(review: &Review, side: Color) -> Self {
        let Summary { turns, best, blunders, poor, dubious } = review.summary(side);
        Self { turn_count: turns, best_count: best, marks: Marks { blunders, poor, dubious } }
    }
}
