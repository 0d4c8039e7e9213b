//! What was played in one position of a collection of games, and how it scored.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;

use super::{CollectionError, GameFiles, Notice, Wanted};
use crate::record::GameResult;
use crate::rules::{Color, History, Move, Position, Ruleset};

/// The games that reached a position, by any order of turns.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explored {
    /// The game.
    pub variant: Ruleset,
    /// The position.
    pub fen: Position,
    /// Of all those games, also the ones that end here.
    #[serde(flatten)]
    pub counts: GameCounts,
    /// The turns that they went on with, the most played first.
    pub turns: Vec<ExploredTurn>,
}

/// The games that went on with one turn.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExploredTurn {
    /// The turn.
    #[serde(rename = "move")]
    pub turn: Move,
    /// How those games ended.
    #[serde(flatten)]
    pub counts: GameCounts,
}

/// How some games ended, for the side to move in the position.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct GameCounts {
    /// The unfinished ones included.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The points a finished game, from 0 to 1, if there is such a game.
    pub score: Option<f64>,
}

impl GameCounts {
    fn add(&mut self, result: GameResult, mover: Color) {
        self.games += 1;
        match result {
            GameResult::Win(winner) if winner == mover => self.wins += 1,
            GameResult::Win(_) => self.losses += 1,
            GameResult::Draw => self.draws += 1,
            GameResult::Unfinished => return,
        }
        self.score = Some((self.wins as f64 + self.draws as f64 / 2.0) / (self.wins + self.draws + self.losses) as f64);
    }
}

/// Counts each game once, with the turn that it played when it first had the position.
pub fn explore(
    files: &GameFiles,
    position: Position,
    is_stopped: &dyn Fn() -> bool,
    tell: &mut dyn FnMut(Notice),
) -> Result<Explored, CollectionError> {
    let (mut counts, mut by_turn, mut any) = (GameCounts::default(), HashMap::<Move, GameCounts>::new(), false);
    files.read(Wanted::Only(position.ruleset()), is_stopped, tell, |record, game| {
        any = true;
        if let Some(turns) = turns_from(game, position) {
            counts.add(record.result, position.side_to_move());
            turns
                .iter()
                .take(1)
                .for_each(|&turn| by_turn.entry(turn).or_default().add(record.result, position.side_to_move()));
        }
        Ok(())
    })?;
    if !any {
        return Err(CollectionError::Lacking("found no games".into()));
    }
    let mut turns: Vec<_> = by_turn.into_iter().map(|(turn, counts)| ExploredTurn { turn, counts }).collect();
    turns.sort_by_cached_key(|ExploredTurn { turn, counts }| {
        (Reverse(counts.games), Reverse(2 * counts.wins + counts.draws), turn.to_string())
    });
    Ok(Explored { variant: position.ruleset(), fen: position, counts, turns })
}

/// A game's turns from where it first has this position, whatever the move number.
pub fn turns_from(game: &History, position: Position) -> Option<&[Move]> {
    let (mut at, mut turns) = (game.start(), game.moves());
    while at.key() != position.key() {
        let (&turn, rest) = turns.split_first()?;
        (at, turns) = (at.play(turn), rest);
    }
    Some(turns)
}
