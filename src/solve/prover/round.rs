//! How several workers share a search. They work in rounds of equal length. During a round the table does not change,
//! and each keeps notes that go into it afterwards. So nothing depends on the threads' timing.
//!
//! All search from the root. The first goes its own way. Each other takes replies that are off the lines on which those
//! before it ended the last round, since every reply must be refuted in the end.

use super::advice::Advice;
use super::aim::Aim;
use super::branch::Branch;
use super::pace::Effort;
use super::search::Trail;
use super::table::{Key, ProofTable};
use super::turns::Repetitions;
use crate::rules::Position;
use crate::search::MustStop;

/// A reply that one other worker has taken must cost this many times as much as a free one, to be taken too.
const CROWD: f32 = 100.0;
/// Workers that choose in the same round cannot see each other, so each weighs the replies differently, by up to this.
const WHIM: f32 = 3.0;

/// What a stretch of work is to prove.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// It has no verdict.
    pub root: &'a Position,
    pub aim: Aim,
    pub repetitions: &'a Repetitions,
    pub must_stop: MustStop<'a>,
}

/// What all the workers of a round see.
pub struct Round<'a> {
    pub problem: Problem<'a>,
    pub table: &'a ProofTable,
    pub advice: &'a Advice,
    /// A worker stops when it has reached either figure.
    pub limit: Effort,
    pub taken: Taken,
}

/// Each position of the workers' last lines, with the worker's rank. Sorted.
pub struct Taken(Vec<(Key, usize)>);

impl Taken {
    pub fn of<'a>(trails: impl Iterator<Item = &'a Trail>) -> Self {
        let ranked = trails.enumerate().flat_map(|(rank, trail)| trail.keys.iter().map(move |&key| (key, rank)));
        let mut taken: Vec<_> = ranked.collect();
        taken.sort_unstable();
        Self(taken)
    }

    /// Sets a worker's aversion to the replies in a position. `company` is how many workers before it would come this
    /// way too. Those that were not here in the last round are taken to share out the replies, the dearest first.
    pub fn steer(&self, rank: usize, company: u16, key: Key, replies: &mut [Branch]) {
        let seen = self.crowd(rank, key);
        if seen.max(company) == 0 {
            return;
        }
        let aversion = |company: u16| 1.0 + f32::from(company) * CROWD;
        replies.iter_mut().for_each(|reply| reply.company = self.crowd(rank, reply.key));
        for _ in seen..company {
            let appeal = |reply: &&mut Branch| (reply.status.cost() / aversion(reply.company)).to_bits();
            if let Some(reply) = replies.iter_mut().rev().max_by_key(appeal) {
                reply.company += 1;
            }
        }
        for reply in replies {
            let whim = (reply.key.hash.wrapping_mul(2 * rank as u64 + 1) >> 56) as f32 / 256.0;
            reply.aversion = aversion(reply.company) * if seen < company { 1.0 } else { 1.0 + whim * WHIM };
        }
    }

    /// How many workers before this one were at or below a position.
    fn crowd(&self, rank: usize, key: Key) -> u16 {
        let place = |rank| self.0.partition_point(|&taken| taken < (key, rank));
        (place(rank) - place(0)) as u16
    }
}
