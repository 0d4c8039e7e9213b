//! A position's turns in a table's order, allowing for the draws that tables know nothing of.

use std::cmp::Reverse;

use crate::rules::{History, Move};
use crate::search::{Line, Score};
use crate::solve::tables::{Solution, TableError, Value};

/// What is known of a turn, from best to worst. A draw by repetition can spoil a win and soften a loss, but never
/// turn a draw into either, and the longest wins and losses are the first in doubt.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Win,
    DoubtfulWin,
    Draw,
    DoubtfulLoss,
    Loss,
}

struct Ranked {
    turn: Move,
    value: Value,
    class: Class,
}

/// Best first.
pub struct Ranking(Vec<Ranked>);

impl Class {
    fn is_doubtful(self) -> bool {
        matches!(self, Self::DoubtfulWin | Self::DoubtfulLoss)
    }
}

impl Ranking {
    /// `None` if the table does not have the position.
    pub fn new(table: &dyn Solution, game: &History, turns: &[Move]) -> Result<Option<Self>, TableError> {
        let Some(valued) = table.rank(&game.position())? else { return Ok(None) };
        let [safe_win, safe_loss] = longest_unhindered(table, game)?;
        let rank = |(turn, value)| {
            let value = in_this_game(game, turn, value);
            let class = match value {
                Value::Win(turns) if turns > safe_win => Class::DoubtfulWin,
                Value::Loss(turns) if turns > safe_loss => Class::DoubtfulLoss,
                Value::Win(_) => Class::Win,
                Value::Loss(_) => Class::Loss,
                Value::Draw => Class::Draw,
            };
            Ranked { turn, value, class }
        };
        let mut ranked: Vec<_> = valued.into_iter().filter(|(turn, _)| turns.contains(turn)).map(rank).collect();
        ranked.sort_by_key(|ranked| Reverse(ranked.value));
        Ok(Some(Self(ranked)))
    }

    /// The drawing turns, if none is better.
    pub fn best_draws(&self) -> Vec<Move> {
        self.0.iter().take_while(|ranked| ranked.class == Class::Draw).map(|ranked| ranked.turn).collect()
    }

    /// Puts one of the best turns first.
    pub fn prefer(&mut self, turn: Option<Move>) {
        self.0.sort_by_key(|ranked| Some(ranked.turn) != turn);
    }

    /// The best turn's value, unless it is in doubt.
    pub fn certain_best(&self) -> Option<Value> {
        self.certain(1).next().map(|(_, _, value)| value)
    }

    /// Those of the `wanted` best turns whose values hold, each with its rank.
    pub fn certain(&self, wanted: usize) -> impl Iterator<Item = (usize, Move, Value)> {
        let best = self.0[..wanted].iter().enumerate();
        best.filter(|(_, ranked)| !ranked.class.is_doubtful()).map(|(rank, ranked)| (rank, ranked.turn, ranked.value))
    }

    /// The turns that a search must rank to fill the other `wanted` places, and how many lines it must give.
    pub fn doubtful(&self, wanted: usize) -> (Vec<Move>, usize) {
        let last = self.0[wanted - 1].class;
        let rivals = self.0.iter().filter(|ranked| ranked.class.is_doubtful() && ranked.class <= last);
        let turns: Vec<Move> = rivals.clone().map(|ranked| ranked.turn).collect();
        // The search may take a loss for better than a win, and leave the win out.
        let mixed = last >= Class::DoubtfulLoss && rivals.clone().any(|ranked| ranked.class == Class::DoubtfulWin);
        let lines = if mixed { turns.len() } else { wanted - self.certain(wanted).count() };
        (turns, lines)
    }

    /// The `wanted` best lines, class by class. They end at the first place that the search has left empty.
    pub fn merge(&self, certain: &[Line], searched: &[Line], wanted: usize) -> Vec<Line> {
        let class_of = |line: &Line| self.0.iter().find(|ranked| ranked.turn == line.moves[0]).map(|r| r.class);
        let mut lines: Vec<Line> = certain.iter().chain(searched).cloned().collect();
        lines.sort_by_cached_key(class_of);
        let places = lines.into_iter().zip(&self.0[..wanted]);
        let filled = places.take_while(|(line, place)| class_of(line) == Some(place.class));
        let held_to_its_class = |(line, place): (Line, &Ranked)| match place.class {
            Class::DoubtfulWin => Line { score: line.score.max(Score::Centipawns(0)), ..line },
            Class::DoubtfulLoss => Line { score: line.score.min(Score::Centipawns(0)), ..line },
            _ => line,
        };
        filled.map(held_to_its_class).collect()
    }
}

/// A turn draws if it repeats, or if the move limit comes before the end that it leads to.
fn in_this_game(game: &History, turn: Move, value: Value) -> Value {
    match value {
        Value::Win(turns) | Value::Loss(turns) if i32::from(turns) > game.turns_until_limit() => Value::Draw,
        _ if game.would_repeat(&game.position().play(turn)) => Value::Draw,
        _ => value,
    }
}

/// The longest win and loss that no repetition can get in the way of. A winner's line comes nearer the end with every
/// turn, so it can only run into a position that has stood twice if that has the same winner and is nearer still.
fn longest_unhindered(table: &dyn Solution, game: &History) -> Result<[u16; 2], TableError> {
    let mut longest = [u16::MAX; 2];
    for position in game.seen_twice() {
        let same_side = position.side_to_move() == game.position().side_to_move();
        let (lost, nearer) = match table.probe(&position)? {
            Some(Value::Win(distance)) => (!same_side, distance),
            Some(Value::Loss(distance)) => (same_side, distance),
            _ => continue,
        };
        longest[usize::from(lost)] = longest[usize::from(lost)].min(nearer + 1);
    }
    Ok(longest)
}
