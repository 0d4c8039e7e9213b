//! Labels from the engine's games against itself.

use rand::RngExt;

use super::{Rng, expectation, expectation_of_win, open_turns};
use crate::engine::Engine;
use crate::eval;
use crate::rules::{History, Move, Position, Ruleset};
use crate::search::{Limits, Report, Score};

const MAX_TURNS: usize = 160;
/// How much of a position's label comes from how the game went on, and not from its own search.
const HINDSIGHT: f32 = 0.7;
/// How often a random turn beside the game's is labelled too. Most positions in a search are of that kind.
const DETOURS: f64 = 0.5;
/// How far from even a random turn may leave the opening. Most decide the game, which would then teach little.
const FAIR: f32 = 0.25;

/// Plays one game from a random opening, and labels its quiet positions.
pub fn game(variant: Ruleset, engine: &mut Engine, nodes: u64, rng: &mut Rng) -> Vec<(Position, f32)> {
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    let (mut labelled, mut line) = (Vec::new(), Vec::new());
    let mut detour = |engine: &mut Engine, position: Position| {
        let report = engine.search(&History::new(position), &limits);
        labelled.extend(is_quiet(&position, &report).then(|| (position, label(&report))));
        label(&report)
    };

    engine.clear();
    let mut game = History::new(variant.start());
    for _ in 0..rng.random_range(4..=10) {
        let position = game.position();
        // The first two turns are too few to be worth a search each time.
        let is_fair = |&turn: &Move| game.moves().len() < 2 || (detour(engine, position.play(turn)) - 0.5).abs() < FAIR;
        let Some(turn) = open_turns(&position, rng).take(3).find(is_fair) else { break };
        game.push(turn);
    }

    while game.outcome().is_none() && game.moves().len() < MAX_TURNS {
        let position = game.position();
        if let Some(turn) = rng.random_bool(DETOURS).then(|| open_turns(&position, rng).next()).flatten() {
            detour(engine, position.play(turn));
        }
        let report = engine.search(&game, &limits);
        line.push((position, label(&report), is_quiet(&position, &report)));
        match report.best_move {
            Some(turn) if matches!(report.lines[0].score, Score::Centipawns(_) | Score::Loss(_)) => game.push(turn),
            _ => break,
        }
    }

    let mut later = None;
    for (position, own, quiet) in line.into_iter().rev() {
        let target = later.map_or(own, |later: f32| own + HINDSIGHT * (1.0 - later - own));
        labelled.extend(quiet.then_some((position, target)));
        later = Some(target);
    }
    labelled
}

fn label(report: &Report) -> f32 {
    match report.lines[0].score {
        Score::Centipawns(value) => expectation(value as f32),
        Score::Win(turns) => expectation_of_win(turns),
        Score::Loss(turns) => 1.0 - expectation_of_win(turns),
    }
}

/// Checks and captures are the search's to resolve, so the network is not taught them.
fn is_quiet(position: &Position, report: &Report) -> bool {
    !position.in_check() && report.best_move.is_some_and(|turn| !eval::is_noisy(position, turn))
}
