//! Writes out a win as a proof, from whatever knows the winning turns.

use std::collections::HashMap;
use std::ops::ControlFlow::Continue;

use super::index::ProofIndex;
use super::status::UNLIMITED;
use super::stretch::{Goal, Prover, key};
use super::table::Key;
use super::turns::{Repetitions, whole_turn};
use crate::rules::{Color, History, Move, Position, Tactics, with_board};
use crate::solve::proof::{Claim, Flaw, Proof};

/// Given a position with the winner to move: a turn that wins within so many turns, and within how many it does.
pub type Oracle<'a> = dyn FnMut(&Position, u8) -> Option<(Move, u8)> + 'a;

struct Writer<'a, 'b> {
    winner: Color,
    oracle: &'a mut Oracle<'b>,
    /// Whether a position with no answer is left out, instead of ending the attempt.
    abridged: bool,
    /// The turns that are claimed for each position so far.
    done: HashMap<Key, u8>,
    claims: Vec<Claim>,
}

/// The proof that `winner` wins the game's last position within `turns`. `None` if the oracle gives up.
pub fn extract(game: &History, winner: Color, turns: u8, oracle: &mut Oracle) -> Option<Proof> {
    Writer { winner, oracle, abridged: false, done: HashMap::new(), claims: Vec::new() }.write(game, turns)
}

/// The proof without the positions that `prover`, starting afresh, wins as quickly in `nodes` expansions.
pub fn abridge(proof: &Proof, prover: &mut Prover, nodes: u64) -> Result<Proof, Flaw> {
    let (index, winner) = (ProofIndex::of(proof)?, proof.winner);
    let oracle = &mut |position: &Position, within| {
        prover.forget();
        let finding = prover.work(position, Goal { winner, within: UNLIMITED }, nodes, &|| false);
        index.win(position).filter(|_| !finding.status.is_proved_within(within))
    };
    let writer = Writer { winner, oracle, abridged: true, done: HashMap::new(), claims: Vec::new() };
    Ok(writer.write(&proof.game, proof.turns).expect("an abridged proof can do without any answer"))
}

impl Writer<'_, '_> {
    fn write(mut self, game: &History, turns: u8) -> Option<Proof> {
        let root = game.position();
        if root.side_to_move() == self.winner {
            self.claim(&root, 0, None, turns)
        } else {
            self.refute(&root, 0, turns)
        }?;
        Some(Proof { game: game.clone(), winner: self.winner, turns, abridged: self.abridged, claims: self.claims })
    }

    fn claim(&mut self, position: &Position, depth: u8, reply: Option<Move>, within: u8) -> Option<()> {
        let key = key(position, self.winner);
        if is_decided(position) || self.done.get(&key).is_some_and(|&turns| turns <= within) {
            return Some(());
        }
        let Some((turn, turns)) = (self.oracle)(position, within) else {
            self.done.insert(key, within);
            return self.abridged.then_some(());
        };
        self.done.insert(key, turns);
        if turns > 1 {
            self.claims.push(Claim { depth, reply, turn, turns });
            self.refute(&position.play(turn), depth, turns - 1)?;
        }
        Some(())
    }

    /// Makes a claim after each reply that does not lose at a glance.
    fn refute(&mut self, position: &Position, depth: u8, within: u8) -> Option<()> {
        let mut replies = Vec::new();
        if !is_decided(position) {
            let _ = with_board!(&position.board, board => Repetitions::default().for_each_beginning(board, |first, _, lasts| {
                replies.extend(lasts.iter().map(|&last| whole_turn(first, last)));
                Continue(())
            }));
        }
        let within = within.saturating_sub(1);
        replies.into_iter().try_for_each(|reply| self.claim(&position.play(reply), depth + 1, Some(reply), within))
    }
}

fn is_decided(position: &Position) -> bool {
    with_board!(&position.board, board => board.verdict().is_some())
}
