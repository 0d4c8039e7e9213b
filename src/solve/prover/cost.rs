//! The guesses that steer the solver. None can make a proof wrong. The costs are tuned on some forty wins in 7×7 and
//! Neutron 45. [`expansions`] is only a rough fit to Neutron 45.

use crate::eval::FREE;
use crate::search::Score;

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

/// The expansions that a proof is likely to take, given the attacker's score by the ordinary search. They are 1.6 million
/// at +4, and double with every 35 centipawns less, or sooner where the lead is narrow.
pub fn expansions(score: Score) -> f32 {
    let shortfall = 400.0
        - match score {
            Score::Centipawns(score) => score as f32,
            Score::Win(turns) => 1000.0 - 12.0 * turns.min(35) as f32,
            Score::Loss(_) => -1000.0,
        };
    exp2((20.6 + shortfall / 35.0 + (shortfall.max(0.0) / 123.0).powi(2)).clamp(8.0, 53.0))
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
