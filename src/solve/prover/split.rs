//! Cuts a problem into positions that can be solved apart.

use super::prover::{Goal, Prover};
use super::standing::UNLIMITED;
use crate::rules::{Color, History, Move, Position};

/// The expansions that go into choosing the winner's turn in a position that is split.
const NODES: u64 = 20_000;

struct Job {
    turns: Vec<Move>,
    position: Position,
    cost: f32,
}

/// At least `count` lines from the game's last position, dearest first, unless the problem runs out before. If `winner`
/// wins after each, the prover can finish the proof from those.
pub fn split(prover: &mut Prover, game: &History, winner: Color, count: usize) -> Vec<Vec<Move>> {
    let goal = Goal { winner, within: UNLIMITED };
    let mut jobs = vec![Job { turns: Vec::new(), position: game.position(), cost: 0.0 }];
    while let Some(Job { mut turns, mut position, .. }) = jobs.pop() {
        if position.side_to_move() == winner {
            let finding = prover.work(&position, goal, NODES, &|| false);
            let is_open = !finding.standing.is_proved() && !finding.standing.is_hopeless();
            let Some(turn) = finding.best_turn().filter(|_| is_open) else { continue };
            turns.push(turn);
            position = position.play(turn);
        }
        let replies = prover.work(&position, goal, 0, &|| true).branches;
        jobs.extend(replies.into_iter().filter(|reply| !reply.standing.is_proved()).map(|reply| Job {
            turns: [&turns[..], &[reply.turn]].concat(),
            position: position.play(reply.turn),
            cost: reply.standing.cost(),
        }));
        jobs.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        if jobs.len() >= count || turns.len() >= usize::from(UNLIMITED) {
            break;
        }
    }
    jobs.into_iter().rev().map(|job| job.turns).collect()
}
