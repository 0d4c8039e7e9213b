//! The checker. It has the bare rules alone: every legal turn, playing one, and who has won. It knows a position by
//! its FEN, and so needs no hash key.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{Claim, Proof};
use crate::rules::{Color, Describe, Family, Move, Position, Reason, Steps, with_board};

/// Where a proof first fails.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Flaw {
    #[error("a claim does not follow from any before it")]
    Astray,
    #[error("in {position}, {turn} is not legal")]
    Illegal { position: Position, turn: Move },
    #[error("in {0}, the proof has no winning turn")]
    Missing(Position),
    #[error("in {position}, the win must take at most {allowed} turns, and the proof's takes {claimed}")]
    TooLong { position: Position, allowed: i32, claimed: i32 },
    #[error("in {0}, the game is over and not won")]
    NotWon(Position),
}

/// The most memory that checking, indexing or exporting a proof takes for each claim.
pub(super) const WORKING_BYTES: usize = size_of::<(Position, Claim)>() + 256;

struct Checker {
    winner: Color,
    /// The fewest turns that are claimed for each position.
    claimed: HashMap<String, u8>,
}

impl Proof {
    /// Holds if every reply to every claim's turn loses, or leads to a win in one or to a claim of fewer turns. The
    /// turns fall along every line, so none can go in a circle.
    pub fn check(&self) -> Result<(), Flaw> {
        let mut claims = Vec::with_capacity(self.claims.len());
        self.walk().try_for_each(|walked| walked.map(|claim| claims.push(claim)))?;
        let mut checker = Checker { winner: self.winner, claimed: HashMap::with_capacity(claims.len()) };
        let names: Vec<String> = claims.par_iter().map(|(position, _)| name(position)).collect();
        for (name, (_, claim)) in names.into_iter().zip(&claims) {
            checker.claimed.entry(name).and_modify(|turns| *turns = claim.turns.min(*turns)).or_insert(claim.turns);
        }
        checker.holds(&self.game.position(), self.turns.into())?;
        let flaw = |(position, claim): &(Position, Claim)| {
            checker.holds(&position.play(claim.turn), i32::from(claim.turns) - 1).err()
        };
        claims.par_iter().find_map_first(flaw).map_or(Ok(()), Err)
    }

    /// The claims that another checker needs: one for each position that is not won in a single turn.
    pub fn essential_claims(&self) -> Result<Vec<(Position, Claim)>, Flaw> {
        let mut claims: Vec<(Position, Claim)> = Vec::with_capacity(self.claims.len());
        let mut places = HashMap::with_capacity(self.claims.len());
        for walked in self.walk() {
            let (position, claim) = walked?;
            if !wins_in_one(&position) {
                match *places.entry(name(&position)).or_insert(claims.len()) {
                    place if place == claims.len() => claims.push((position, claim)),
                    place if claim.turns < claims[place].1.turns => claims[place] = (position, claim),
                    _ => {}
                }
            }
        }
        Ok(claims)
    }
}

impl Checker {
    /// Whether the position is won within `allowed` turns, if the claims are true.
    fn holds(&self, position: &Position, allowed: i32) -> Result<(), Flaw> {
        let fits = |claimed| {
            if claimed <= allowed { Ok(()) } else { Err(Flaw::TooLong { position: *position, allowed, claimed }) }
        };
        // The fifty-move count depends on the way to a position, and a proof leaves it out.
        if let Some(outcome) = position.outcome().filter(|outcome| outcome.reason != Reason::FiftyMoves) {
            return if outcome.winner == Some(self.winner) { fits(0) } else { Err(Flaw::NotWon(*position)) };
        }
        if position.side_to_move() != self.winner {
            let replies = with_board!(&position.board, board => stubborn_replies(board, allowed));
            return replies.into_iter().try_for_each(|reply| self.holds(&position.play(reply), allowed - 1));
        }
        let name = name(position);
        let image = (position.ruleset().family() != Family::NeutralKing).then(|| mirrored(&name));
        match image.iter().chain([&name]).filter_map(|name| self.claimed.get(name)).min() {
            Some(&claimed) if i32::from(claimed) <= allowed => Ok(()),
            _ if wins_in_one(position) => fits(1),
            Some(&claimed) => fits(claimed.into()),
            None => Err(Flaw::Missing(*position)),
        }
    }
}

/// The legal turns, less those that one step answers with a win. That is most of them, and quickly seen.
fn stubborn_replies<G: Describe>(board: &G, allowed: i32) -> Vec<Move> {
    let is_answered = |next: &G| {
        let mut steps = Steps::new();
        next.legal_steps(&mut steps);
        let mut ends = steps.iter().map(|&step| next.play(step)).filter(|end| end.side() != next.side());
        ends.any(|end| end.outcome().is_some_and(|outcome| outcome.winner == Some(next.side())))
    };
    let mut replies = board.legal_turns();
    replies.retain(|&reply| allowed < 2 || !is_answered(&board.play_turn(reply)));
    replies
}

fn wins_in_one(position: &Position) -> bool {
    fn on<G: Describe>(board: &G) -> bool {
        let wins = |&turn: &Move| board.play_turn(turn).outcome().is_some_and(|end| end.winner == Some(board.side()));
        board.legal_turns().iter().any(wins)
    }
    with_board!(&position.board, board => on(board))
}

/// The FEN without its counters.
pub(super) fn name(position: &Position) -> String {
    let fields = if position.ruleset().family() == Family::NeutralKing { 4 } else { 3 };
    position.to_string().split(' ').take(fields).collect::<Vec<_>>().join(" ")
}

/// Holes are part of a FEN, so on a board that is not symmetric this names no position.
fn mirrored(name: &str) -> String {
    let (board, state) = name.split_once(' ').unwrap_or((name, ""));
    let ranks: Vec<String> = board.split('/').map(|rank| rank.chars().rev().collect()).collect();
    format!("{} {state}", ranks.join("/"))
}
