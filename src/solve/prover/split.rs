//! Cuts a problem into positions that can be solved apart.

use super::status::{Status, UNLIMITED};
use super::stretch::{Goal, Prover};
use crate::rules::{Color, History, Move, Position};

/// The expansions in which a position may be proved, instead of being split.
const EXPANSIONS: u64 = 20_000;
/// The fewest nodes and the most in the search for the winner's first turn. Each later turn has a quarter as many.
const FIRST_NODES: (u64, u64) = (1 << 21, 1 << 25);
const FEWEST_NODES: u64 = 1 << 17;
/// The search is overruled if another turn is this many times as cheap.
const DOUBT: f32 = 16.0;

struct Part {
    turns: Vec<Move>,
    position: Position,
    cost: f32,
}

/// At least `count` lines from the game's last position, dearest first, unless the problem runs out before. If `winner`
/// wins after each, the prover can finish the proof from those.
pub fn split(
    prover: &mut Prover,
    game: &History,
    winner: Color,
    count: usize,
    must_stop: &(dyn Fn() -> bool + Sync),
) -> Vec<Vec<Move>> {
    let goal = Goal { winner, within: UNLIMITED };
    // A turn that changes wastes the jobs below it, so the search grows with the work only in steps.
    let first_nodes = (prover.nodes / 16).clamp(FIRST_NODES.0, FIRST_NODES.1).next_power_of_two();
    let mut parts = vec![Part { turns: Vec::new(), position: game.position(), cost: 0.0 }];
    while let Some(Part { mut turns, mut position, .. }) = parts.pop() {
        if position.side_to_move() == winner {
            let nodes = first_nodes.unbounded_shr((turns.len() / 2 * 2) as u32).max(FEWEST_NODES);
            let Some(turn) = choose(prover, &position, goal, nodes, must_stop) else { continue };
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
    // The progress that is reported next must be that of the turn which is split.
    if let Some(part) = parts.last().filter(|_| game.position().side_to_move() == winner) {
        prover.learn(&game.position().play(part.turns[0]), winner, Status::open(1.0));
    }
    parts.into_iter().rev().map(|part| part.turns).collect()
}

/// The winner's turn, unless the position is soon settled. The ordinary search picks it: a turn that loses can look
/// as cheap as one that wins.
fn choose(
    prover: &mut Prover,
    position: &Position,
    goal: Goal,
    nodes: u64,
    must_stop: &(dyn Fn() -> bool + Sync),
) -> Option<Move> {
    let finding = prover.work(position, goal, EXPANSIONS, must_stop);
    if finding.status.is_settled() {
        return None;
    }
    // With an empty table it answers alike in every round.
    prover.team.adviser.forget();
    let advised = prover.team.adviser.best_line(position, nodes, must_stop).map(|line| line.moves[0]);
    let mut affordable = finding.branches.iter().filter(|branch| branch.status.cost() < DOUBT * finding.status.cost());
    advised.filter(|&turn| affordable.any(|branch| branch.turn == turn)).or_else(|| finding.best_turn())
}
