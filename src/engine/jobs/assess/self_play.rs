//! Estimates a game's balance from the engine's games against itself.
//!
//! Every game begins at the position in question. Given or filtered openings could hide a forced win, so the games
//! differ only in that the players draw lots among turns of about equal worth, and think for varying lengths.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use super::AssessRequest;
use crate::engine::Engine;
use crate::engine::wording::in_turns;
use crate::rules::{Color, History, Move, Outcome};
use crate::search::{Control, Limits, Line, Score, SearchTask};

/// In so many turns from the start, a player draws lots among the best few.
const VARIED_TURNS: usize = 8;
const CANDIDATES: usize = 4;
/// A turn that is worse by so many centipawns is e times less likely.
const TEMPERATURE: f64 = 20.0;
/// The quantile of the normal distribution for an interval of 95%.
const Z: f64 = 1.96;

/// The results of the engine's games against itself.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SelfPlay {
    /// The games that were finished.
    pub games: usize,
    /// How many of them differ.
    pub different_games: usize,
    /// White's results.
    pub white: Share,
    /// Black's results.
    pub black: Share,
    /// The share of the games that were drawn, from 0 to 1.
    pub draws: f64,
    /// The median length of a game.
    pub turns: usize,
    /// How many games each rule ended.
    pub reasons: BTreeMap<String, usize>,
}

/// One side's results.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The games that it won.
    pub wins: usize,
    /// Its share of the points, from 0 to 1. A draw is half a point.
    pub score: f64,
    /// The 95% confidence interval of that score.
    pub interval: [f64; 2],
}

impl SelfPlay {
    /// `None` if it is stopped before a game has ended.
    pub(super) fn run(
        request: &AssessRequest,
        engine: &mut Engine,
        start: &History,
        control: &Control,
        tell: &mut dyn FnMut(String),
    ) -> Option<Self> {
        let (mut games, rng) = (Vec::new(), &mut Xoshiro256PlusPlus::seed_from_u64(request.seed.into()));
        while games.len() < request.games as usize
            && let Some(game) = play(engine, start, request.nodes, control, rng)
        {
            games.push(game);
            tell(format!("Played {} of {} games.", games.len(), request.games));
        }
        games.sort_by_key(|(turns, _)| turns.len());
        let turns = games.get(games.len() / 2)?.0.len();
        let count = |winner| games.iter().filter(|(_, outcome)| outcome.winner == winner).count();
        let [white, black] =
            [Color::White, Color::Black].map(|side| Share::new(count(Some(side)), count(None), games.len()));
        let mut reasons = BTreeMap::new();
        games.iter().for_each(|(_, outcome)| *reasons.entry(outcome.reason.to_string()).or_default() += 1);
        Some(Self {
            games: games.len(),
            different_games: games.iter().map(|(turns, _)| turns).collect::<HashSet<_>>().len(),
            white,
            black,
            draws: count(None) as f64 / games.len() as f64,
            turns,
            reasons,
        })
    }
}

/// The turns of one game and its end, or `None` if it is stopped.
fn play(
    engine: &mut Engine,
    start: &History,
    nodes: u64,
    control: &Control,
    rng: &mut Xoshiro256PlusPlus,
) -> Option<(Vec<Move>, Outcome)> {
    let (mut game, before) = (start.clone(), start.moves().len());
    engine.searcher.clear();
    while game.outcome().is_none() {
        let nodes = Some(rng.random_range(nodes.div_ceil(2)..=nodes.saturating_add(nodes / 2)));
        let (turns, limits) = (game.position().legal_moves(), Limits { nodes, ..Limits::default() });
        let multi_pv = if game.moves().len() < before + VARIED_TURNS { CANDIDATES.min(turns.len()) } else { 1 };
        let report = engine
            .searcher
            .run(&SearchTask { multi_pv, ..SearchTask::plain(&game, &turns, &limits, control) }, &mut |_| {});
        if control.is_stopped() {
            return None;
        }
        game.push(draw_lots(&report.lines, rng));
    }
    Some((game.moves()[before..].to_vec(), game.outcome()?))
}

/// A win that the search has seen is never given away, and a loss never chosen without need.
fn draw_lots(lines: &[Line], rng: &mut Xoshiro256PlusPlus) -> Move {
    let weight = |line: &Line| match (line.score, lines[0].score) {
        (Score::Centipawns(own), Score::Centipawns(best)) => (f64::from(own - best) / TEMPERATURE).exp(),
        (own, best) => f64::from(own == best),
    };
    lines.choose_weighted(rng, weight).unwrap_or(&lines[0]).moves[0]
}

impl Share {
    /// The interval is Wilson's, which keeps a width when one side wins every game. Draws make it wider than need be.
    fn new(wins: usize, draws: usize, games: usize) -> Self {
        let (points, games) = (wins as f64 + draws as f64 / 2.0, games as f64);
        let spread = Z * (points * (games - points) / games + Z * Z / 4.0).sqrt();
        let bound = |spread: f64| ((points + Z * Z / 2.0 + spread) / (games + Z * Z)).clamp(0.0, 1.0);
        Self { wins, score: points / games, interval: [-spread, spread].map(bound) }
    }
}

impl fmt::Display for SelfPlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Games against itself: {}, of which {} different.", self.games, self.different_games)?;
        for (side, Share { score, interval, .. }) in [(Color::White, self.white), (Color::Black, self.black)] {
            let [score, low, high] = [score, interval[0], interval[1]].map(|share| 100.0 * share);
            writeln!(f, "{side} scores {score:.0}% (95% interval: {low:.0}% to {high:.0}%).")?;
        }
        writeln!(f, "Draws: {:.0}%. Usual length: {}.", 100.0 * self.draws, in_turns(self.turns as u32))?;
        let reasons: Vec<_> = self.reasons.iter().map(|(reason, count)| format!("{reason} {count}")).collect();
        write!(f, "Endings: {}.", reasons.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::Share;

    #[test]
    fn the_interval_is_wilsons() {
        for (share, expected) in [(Share::new(10, 0, 10), [0.7225, 1.0]), (Share::new(40, 20, 100), [0.4038, 0.5962])] {
            assert_eq!(share.interval.map(|bound| (bound * 1e4).round() / 1e4), expected);
        }
    }
}
