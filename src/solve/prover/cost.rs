//! The guesses that steer the solver. None can make a proof wrong. docs/proofs.md says how they were chosen.

/// The attacker stays with a turn until it costs this many times as much as the next best.
pub const LOYALTY: f32 = 1.3;
/// Counting a defender's replies beyond this takes more time than it saves.
pub const MANY_REPLIES: i32 = 16;

/// The score at which a position is as good as proved.
const DECIDED: i32 = 2500;
/// The centipawns that halve a position's cost.
const HALVING: f32 = 190.0;
/// What each of a defender's replies costs, as a share of a position with the same score and the attacker to move.
const REPLY: f32 = 0.42;

/// The cost of a fresh position, given its score for the attacker and the defender's replies if it is their turn.
#[inline(always)]
pub fn estimate(score: i32, replies: i32, attacking: bool) -> f32 {
    1.0 + exp2((DECIDED - score) as f32 / HALVING) * if attacking { 1.0 } else { REPLY * replies as f32 }
}

/// Two to a power, to within 6%: straight lines between the whole powers.
#[inline(always)]
fn exp2(power: f32) -> f32 {
    f32::from_bits(((power.clamp(-20.0, 60.0) + 127.0) * (1 << 23) as f32) as u32)
}
