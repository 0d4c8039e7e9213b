//! Following an abridged proof, of which nothing is believed.

use super::status::{Status, UNLIMITED};
use super::stretch::{Goal, Prover};
use crate::rules::{Color, Position};
use crate::search::MustStop;
use crate::solve::proof::{Flaw, Proof};

/// The proof's claims, to be proved from the end of the game backwards. Each then needs only its short lines searched.
pub struct Guide {
    winner: Color,
    /// The last comes first.
    steps: Vec<Step>,
}

struct Step {
    /// The position that is said to be won, and within how many turns.
    won: (Position, u8),
    /// The one from which the winner's turn leads there.
    before: Option<Position>,
}

impl Guide {
    pub fn new(proof: &Proof, prover: &mut Prover) -> Result<Self, Flaw> {
        prover.favour_line(&proof.game, proof.winner);
        let mut steps = vec![Step { won: (proof.game.position(), proof.turns), before: None }];
        for walked in proof.walk() {
            let (position, claim) = walked?;
            steps
                .push(Step { won: (position.play(claim.turn), claim.turns.saturating_sub(1)), before: Some(position) });
        }
        steps.sort_by_key(|step| std::cmp::Reverse(step.won.1));
        Ok(Self { winner: proof.winner, steps })
    }

    pub fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    /// Works for about `nodes` expansions, and says whether that has proved any claim.
    pub fn advance(&mut self, prover: &mut Prover, nodes: u64, must_stop: MustStop) -> bool {
        let (end, mut has_proved) = (prover.nodes.saturating_add(nodes), false);
        while let Some(Step { won: (position, within), before }) = self.steps.last() {
            let goal = Goal { winner: self.winner, within: (UNLIMITED - 2).min(*within) };
            let status = prover.work(position, goal, end.saturating_sub(prover.nodes), must_stop).status;
            if let Some((turns, before)) = status.turns().zip(before.as_ref()) {
                prover.learn(before, self.winner, Status::proved(turns + 1, status.amount + 1.0));
            }
            if status.is_settled() {
                has_proved |= status.is_proved();
                self.steps.pop();
            }
            if prover.nodes >= end || must_stop() {
                break;
            }
        }
        has_proved
    }
}
