//! The claims of some proofs, by position.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::stretch::key;
use super::table::Key;
use crate::rules::{Color, Move, Position, Ruleset, Tactics, Variant, with_board};
use crate::solve::proof::{Flaw, Proof};

/// What is known of one game. A position and its mirror image share an entry.
pub struct ProofIndex {
    pub ruleset: Ruleset,
    /// With the winner to move: a winning turn, in the key's orientation, and the most turns that the win takes.
    wins: HashMap<Key, (Move, u8)>,
    /// With the loser to move.
    losses: HashMap<Key, u8>,
}

impl ProofIndex {
    pub fn new(ruleset: Ruleset) -> Self {
        Self { ruleset, wins: HashMap::new(), losses: HashMap::new() }
    }

    pub fn of(proof: &Proof) -> Result<Self, Flaw> {
        let mut index = Self::new(proof.game.start().ruleset());
        index.add(proof).map(|()| index)
    }

    /// The index of the proof that is built in for a variant.
    pub fn built_in(ruleset: Ruleset) -> Option<&'static Self> {
        static INDEXES: [OnceLock<Option<ProofIndex>>; Variant::ALL.len()] =
            [const { OnceLock::new() }; Variant::ALL.len()];
        let variant = ruleset.restates()?;
        let read = || Proof::built_in(variant.into()).map(|proof| Self::of(&proof).expect("a built-in proof is valid"));
        INDEXES[variant as usize].get_or_init(read).as_ref()
    }

    /// The proof must be of this index's game.
    pub fn add(&mut self, proof: &Proof) -> Result<(), Flaw> {
        let (root, winner) = (proof.game.position(), proof.winner);
        if root.side_to_move() != winner {
            self.add_loss(&root, winner, proof.turns);
        }
        for walked in proof.walk() {
            let (position, claim) = walked?;
            let new = (oriented(&position, claim.turn), claim.turns);
            let known = self.wins.entry(key(&position, winner)).or_insert(new);
            *known = if claim.turns < known.1 { new } else { *known };
            self.add_loss(&position.play(claim.turn), winner, claim.turns.saturating_sub(1));
        }
        Ok(())
    }

    fn add_loss(&mut self, position: &Position, winner: Color, turns: u8) {
        self.losses.entry(key(position, winner)).and_modify(|known| *known = turns.min(*known)).or_insert(turns);
    }

    /// A turn with which the side to move wins, and within how many turns.
    pub fn win(&self, position: &Position) -> Option<(Move, u8)> {
        let (turn, turns) = *self.wins.get(&key(position, position.side_to_move()))?;
        Some((oriented(position, turn), turns)).filter(|&(turn, _)| position.is_legal(turn))
    }

    /// Within how many turns the side to move loses.
    pub fn loss(&self, position: &Position) -> Option<u8> {
        self.losses.get(&key(position, !position.side_to_move())).copied()
    }
}

fn oriented(position: &Position, turn: Move) -> Move {
    let key = with_board!(&position.board, board => board.table_key());
    let [first, second] = turn.halves().map(|step| key.orient(step));
    Move::new(first, second)
}
