//! Proofs that a position is won: what they hold, their file, and their checker. docs/proofs.md describes all three.
//!
//! Nothing here knows how a proof is found.

mod check;
mod file;
mod output;
#[cfg(test)]
mod tests;

pub use check::Flaw;
pub use file::{Loaded, Problem, ProofError};
pub use output::ProofOutput;

use crate::rules::{Color, History, Move, Position};

/// A way for one player to win, whatever the other does. It ignores the draws by count.
#[derive(Clone, Debug)]
pub struct Proof {
    /// The proof is of the last position. The turns before it tell a larger proof where this one belongs.
    pub game: History,
    /// Whose win it is.
    pub winner: Color,
    /// The win takes at most so many.
    pub turns: u8,
    /// Whether the parts that are quickly proved again have been left out.
    pub abridged: bool,
    /// Each comes after the one that it follows from. A position that is reached in several ways needs only one.
    pub claims: Vec<Claim>,
}

/// A position in which the winner is to move, given by the way to it, and the turn that wins there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The loser's turns since the proof's position.
    pub depth: u8,
    /// The last of them, played after the latest claim of one less depth. At depth 0 there is none.
    pub reply: Option<Move>,
    /// The winning turn.
    pub turn: Move,
    /// The win takes at most so many, this one counted.
    pub turns: u8,
}

impl Proof {
    /// Each claim with its position, up to the first that cannot be reached or whose turn is illegal.
    pub fn walk(&self) -> impl Iterator<Item = Result<(Position, Claim), Flaw>> {
        let root = self.game.position();
        let loser_begins = root.side_to_move() != self.winner;
        // For each depth so far, the position in which the loser is to reply.
        let mut line = Vec::from_iter(loser_begins.then_some(root));
        self.claims.iter().map(move |&claim| {
            let play = |position: Position, turn| position.try_play(turn).ok_or(Flaw::Illegal { position, turn });
            line.truncate(claim.depth.into());
            let position = match (line.last(), claim.reply) {
                (None, None) if claim.depth == 0 && !loser_begins => root,
                (Some(&before), Some(reply)) if line.len() == usize::from(claim.depth) => play(before, reply)?,
                _ => return Err(Flaw::Astray),
            };
            line.push(play(position, claim.turn)?);
            Ok((position, claim))
        })
    }
}
