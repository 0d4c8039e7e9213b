//! The guesses that steer the solver. None can make a proof wrong. docs/proofs.md says how they were chosen.

use crate::eval::FREE;

/// The attacker stays with a turn until it costs this many times as much as the next best.
pub const LOYALTY: f32 = 1.3;

/// The score at which a position is as good as proved.
const DECIDED: i32 = 2500;
/// The centipawns that halve a position's cost.
const HALVING: f32 = 190.0;
/// What each of a defender's replies costs, as a share of a position with the same score and the attacker to move.
const REPLY: f32 = 0.42;

/// The cost of a fresh position with the attacker to move, given the attacker's score.
#[inline(always)]
pub fn of_attack(score: i16) -> f32 {
    1.0 + by_score(score)
}

/// The same with the defender to move, who has so many replies.
#[inline(always)]
pub fn of_defence(score: i16, replies: f32) -> f32 {
    1.0 + by_score(score) * REPLY * replies.min(FREE as f32)
}

#[inline(always)]
fn by_score(score: i16) -> f32 {
    exp2((DECIDED - i32::from(score)) as f32 * HALVING.recip())
}

/// Two to a power, to within 6%: straight lines between the whole powers.
#[inline(always)]
fn exp2(power: f32) -> f32 {
    f32::from_bits(((power.clamp(-20.0, 60.0) + 127.0) * (1 << 23) as f32) as i32 as u32)
}
