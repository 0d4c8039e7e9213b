//! Cuts a problem into positions that can be solved apart.

use super::plan::Plan;
use super::status::UNLIMITED;
use super::stretch::{Goal, Prover};
use crate::rules::{Color, History, Move, Position};
use crate::search::MustStop;

/// The expansions in which a position may be proved, instead of being split.
const EXPANSIONS: u64 = 20_000;

struct Part {
    turns: Vec<Move>,
    position: Position,
    cost: f32,
}

/// At least `count` lines from the game's last position, dearest first, unless the problem runs out before. If `winner`
/// wins after each, the prover can finish the proof from those.
pub fn split(prover: &mut Prover, game: &History, winner: Color, count: usize, must_stop: MustStop) -> Vec<Vec<Move>> {
    let goal = Goal { winner, within: UNLIMITED };
    let mut parts = vec![Part { turns: Vec::new(), position: game.position(), cost: 0.0 }];
    while let Some(Part { mut turns, mut position, .. }) = parts.pop() {
        if position.side_to_move() == winner {
            let Some(turn) = choose(prover, &position, goal, must_stop) else { continue };
            turns.push(turn);
            position = position.play(turn);
        }
        let replies = prover.look(&position, goal).branches;
        parts.extend(replies.into_iter().filter(|reply| !reply.status.is_proved()).map(|reply| Part {
            turns: [&turns[..], &[reply.turn]].concat(),
            position: position.play(reply.turn),
            cost: reply.status.cost(),
        }));
        parts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        if parts.len() >= count || turns.len() >= usize::from(UNLIMITED) || must_stop() {
            break;
        }
    }
    parts.into_iter().rev().map(|part| part.turns).collect()
}

/// The winner's turn, unless the position is soon settled. The plan picks it, so a search that resumes the checkpoint
/// works on the same turn.
fn choose(prover: &mut Prover, position: &Position, goal: Goal, must_stop: MustStop) -> Option<Move> {
    if prover.work(position, goal, EXPANSIONS, must_stop).status.is_settled() {
        return None;
    }
    let mut plan = Plan::begin(prover, position, goal);
    while plan.as_mut().is_some_and(|plan| plan.turn().is_none() && plan.advance(prover, EXPANSIONS, must_stop)) {}
    let finding = prover.look(position, goal);
    plan.and_then(|plan| plan.turn()).or_else(|| finding.best_turn()).filter(|_| !finding.status.is_settled())
}
