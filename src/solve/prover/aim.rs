//! What is to be proved of a position, and what the rules alone say about it.

use super::cost;
use super::status::{Status, UNLIMITED};
use super::table::Key;
use super::turns::Repetitions;
use crate::eval::{FREE, Hints};
use crate::rules::Verdict;

#[derive(Clone, Copy)]
pub struct Aim {
    /// Whether it is the side to move that is to win.
    pub attacking: bool,
    pub within: u8,
}

impl Aim {
    /// The aim one turn later.
    #[inline(always)]
    pub fn next(self) -> Self {
        Self { attacking: !self.attacking, within: if self.within == UNLIMITED { UNLIMITED } else { self.within - 1 } }
    }

    /// What a result that needs no search comes to.
    #[inline(always)]
    pub fn judge(self, verdict: Verdict) -> Status {
        match (verdict, self.attacking) {
            (Verdict::Win(turns), true) | (Verdict::Loss(turns), false) if turns <= self.within => {
                Status::proved(turns, 0.0)
            }
            _ => Status::HOPELESS,
        }
    }

    /// The status of a position that the rules decide at a glance. Of any other, the amount is the defender's replies.
    #[inline(always)]
    pub fn glance(self, position: &impl Hints, repetitions: &Repetitions) -> Status {
        if repetitions.draws(position) {
            return Status::HOPELESS;
        }
        if let Some(verdict) = position.verdict() {
            return self.judge(verdict);
        }
        let replies = match self.attacking {
            // An attacker without a safe turn is rare, and shows as soon as it is expanded.
            true => 1,
            false if self.within > 2 && position.rough_mobility() >= FREE => FREE,
            false => position.mobility(),
        };
        match if replies == 0 { repetitions.forced_result(position) } else { None } {
            Some(verdict) => self.judge(verdict),
            None if self.within > u8::from(!self.attacking) => Status::open(replies as f32),
            None => Status::HOPELESS,
        }
    }

    /// The cost of a fresh position that a [glance](Self::glance) has left open.
    #[inline(always)]
    pub fn estimate(self, glanced: Status, score: i16) -> Status {
        Status::open(if self.attacking { cost::of_attack(score) } else { cost::of_defence(score, glanced.amount) })
    }

    /// Proofs hold whatever the limit, but a cost only under its own.
    #[inline(always)]
    pub fn open_key(self, key: Key) -> Key {
        if self.within == UNLIMITED { key } else { key.within(self.within) }
    }
}
