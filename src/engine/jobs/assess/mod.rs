//! The job `assess`: is a variant any good?

mod self_play;

use serde::{Deserialize, Serialize};

pub use self_play::{SelfPlay, Share};

use super::{Job, JobError, SolveRequest};
use crate::engine::solve::WholeGame;
use crate::engine::wording::in_turns;
use crate::engine::{Answer, Engine};
use crate::rules::{Color, History, Position, Ruleset};
use crate::search::Control;

/// Says who wins the game's last position, which is usually the start, and how many first turns win, draw and lose.
/// Where that cannot be proved, the engine plays itself from there and the result is an estimate.
///
/// A job that is stopped gives what it has found, if that is anything.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AssessRequest {
    /// Milliseconds for proofs, where the game does not fit in memory. One that fits is solved however long it takes.
    pub movetime: u64,
    /// The games for an estimate.
    pub games: u32,
    /// The positions that a player searches for a turn, on average.
    pub nodes: u64,
    /// Fixes which games are played.
    pub seed: u32,
    /// As in [`SolveRequest`].
    pub hash: Option<usize>,
    /// As in [`SolveRequest`].
    pub threads: Option<usize>,
}

impl Default for AssessRequest {
    fn default() -> Self {
        Self { movetime: 10_000, games: 200, nodes: 5000, seed: 1, hash: None, threads: None }
    }
}

/// Told about once a second while solving, and after each game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AssessProgress {
    /// What is being done, in words.
    pub text: String,
    /// News of the checkpoint of a long solution, for the user. Each is given once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// What is known of a game. It has either `first_turns` or `estimate`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AssessResult {
    /// The game.
    pub variant: Ruleset,
    /// The position that was assessed.
    pub fen: Position,
    /// Whether it is proved who wins, or that nobody does.
    pub solved: bool,
    /// Who is proved to win.
    pub winner: Option<Color>,
    /// Whether it is proved that neither side can force a win.
    pub draw: bool,
    /// The win takes at most so many.
    pub turns: Option<u32>,
    /// Whether `turns` is the fewest there are.
    pub exact: bool,
    /// If it is solved: what the first turns lead to, for the player who makes them.
    pub first_turns: Option<FirstTurns>,
    /// If it is not: how the engine's games against itself went.
    pub estimate: Option<SelfPlay>,
    /// The answer in words.
    pub verdict: String,
}

/// How many first turns have each result.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct FirstTurns {
    /// Those that are proved to win.
    pub win: usize,
    /// Those that are proved to draw.
    pub draw: usize,
    /// Those that are proved to lose.
    pub lose: usize,
    /// Those for which the time ran out.
    pub undecided: usize,
}

impl Job for AssessRequest {
    const NAME: &str = "assess";
    type Progress = AssessProgress;
    type Output = AssessResult;

    fn run(
        &self,
        engine: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(&AssessProgress),
    ) -> Result<AssessResult, JobError> {
        if let Some(outcome) = game.outcome() {
            return Err(JobError::Invalid(format!("there is nothing to assess: the game is over ({outcome})")));
        }
        if !(1..=Self::MAX_GAMES).contains(&self.games) || self.nodes == 0 {
            return Err(JobError::Invalid(format!(
                "games must be from 1 to {}, and nodes at least 1",
                Self::MAX_GAMES
            )));
        }
        let solving = SolveRequest { hash: self.hash, threads: self.threads, ..SolveRequest::default() };
        solving.validate()?;
        let tell_answer = &mut |answer: &Answer, notes| progress(&AssessProgress { text: answer.verdict(game), notes });
        if let Some(whole) = WholeGame::within(solving.allowance(engine), game, &mut engine.tables)? {
            whole.solve(&mut engine.tables, &|| control.is_stopped(), tell_answer)?;
        }

        // The first turns get only the time that the position itself leaves.
        let mut solve = |every_turn, movetime| {
            let (movetime, default_checkpoint) = (Some(movetime), Some(false));
            let request = SolveRequest { every_turn, movetime, default_checkpoint, ..solving.clone() };
            request.solve(engine, game, control, tell_answer).map(|(answer, _)| answer)
        };
        let answer = solve(false, self.movetime)?;
        if answer.is_decided() {
            let left = self.movetime.saturating_sub(answer.time.as_millis() as u64);
            let first_turns = FirstTurns::count(&game.position(), &answer, || solve(true, left))?;
            return Ok(AssessResult::solved(game, &answer, first_turns));
        }
        let tell = &mut |text| progress(&AssessProgress { text, notes: Vec::new() });
        let estimate = SelfPlay::run(self, engine, game, control, tell).ok_or(JobError::Stopped)?;
        Ok(AssessResult::estimated(game, estimate))
    }
}

impl AssessRequest {
    /// The most games that can be asked for.
    pub const MAX_GAMES: u32 = 100_000;
}

impl FirstTurns {
    /// `answer` decides the position, and `every_turn` looks for the value of each turn.
    fn count(
        position: &Position,
        answer: &Answer,
        every_turn: impl FnOnce() -> Result<Answer, JobError>,
    ) -> Result<Self, JobError> {
        let (mover, mut counts) = (position.side_to_move(), Self::default());
        if answer.win.is_some_and(|win| win.winner != mover) {
            return Ok(Self { lose: position.legal_moves().len(), ..counts });
        }
        let known_win = answer.win.and_then(|win| win.best_move);
        for value in every_turn()?.every_turn.iter().flatten() {
            *match value.winner {
                _ if known_win == Some(value.turn) => &mut counts.win,
                Some(winner) if winner == mover => &mut counts.win,
                Some(_) => &mut counts.lose,
                None if value.draw => &mut counts.draw,
                None => &mut counts.undecided,
            } += 1;
        }
        Ok(counts)
    }
}

impl AssessResult {
    fn solved(game: &History, answer: &Answer, first_turns: FirstTurns) -> Self {
        let result = match answer.win {
            Some(win) if answer.exact => format!("{} wins in {}", win.winner, in_turns(win.turns)),
            Some(win) => format!("{} wins within {}", win.winner, in_turns(win.turns)),
            None if answer.late_win.is_some() => "the game is a draw, but only because of the move limit".to_owned(),
            None => "the game is a draw".to_owned(),
        };
        let (FirstTurns { win, draw, lose, undecided }, mover) = (first_turns, game.position().side_to_move());
        let rest = if undecided > 0 { format!(", {undecided} undecided in the time") } else { String::new() };
        Self {
            variant: game.position().ruleset(),
            fen: game.position(),
            solved: true,
            winner: answer.win.map(|win| win.winner),
            draw: answer.drawn,
            turns: answer.win.map(|win| win.turns),
            exact: answer.exact,
            first_turns: Some(first_turns),
            estimate: None,
            verdict: format!(
                "Solved: with perfect play {result}.\n\
                 {mover}'s first turns: {win} winning, {draw} drawing, {lose} losing{rest}."
            ),
        }
    }

    fn estimated(game: &History, estimate: SelfPlay) -> Self {
        Self {
            variant: game.position().ruleset(),
            fen: game.position(),
            solved: false,
            winner: None,
            draw: false,
            turns: None,
            exact: false,
            first_turns: None,
            verdict: format!("Not solved. This is only an estimate, and perfect play may differ.\n{estimate}"),
            estimate: Some(estimate),
        }
    }
}
