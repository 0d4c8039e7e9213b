//! The guesses that steer the solver. None can make a proof wrong. They are tuned on some forty wins in 7×7 and Neutron 45.

use crate::eval::FREE;

/// The attacker stays with a turn until it costs this many times as much as the next best.
pub const LOYALTY: f32 = 1.2;

/// The score at which a position is as good as proved.
const DECIDED: i32 = 2500;
/// The centipawns that halve a position's cost.
const HALVING: f32 = 190.0;
/// What each of a defender's replies costs, as a share of a position with the same score and the attacker to move.
const REPLY: f32 = 0.42;
/// What a proof of one position adds to the cost of the replies beside it.
const REFUTED: f32 = 200.0;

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

/// What the open replies cost besides, once others are refuted by proofs of so many positions. Replies tend to be
/// alike. Without this, a turn with a vast proof looks cheaper the more work it gets, and is never given up.
#[inline(always)]
pub fn of_refuted(size: f32) -> f32 {
    REFUTED * size.sqrt()
}

/// The nodes of the ordinary search that a choice of turn is worth, given the attacker's score by that search. The
/// narrower the lead, the larger the proof, and the more a poor turn wastes. With hardly any there may be no win.
pub fn advice_nodes(score: i32) -> u64 {
    if score < 150 { 0 } else { (400_000.0 * exp2((400 - score) as f32 / 40.0)) as u64 }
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
