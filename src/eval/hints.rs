//! What a game tells a search about which steps to try first. None of it has to be exact.

use crate::rules::{Step, Steps, Tactics};

/// The mobility from which a player is under no pressure.
pub const FREE: i32 = 16;

pub trait Hints: Tactics {
    /// How much choice the side to move has. Steps that leave the opponent little are tried first.
    fn mobility(&self) -> i32;

    /// A far quicker guess at the mobility at the start of a turn. Below [`FREE`] it leans low, and is worth making
    /// sure of.
    #[inline(always)]
    fn rough_mobility(&self) -> i32 {
        self.mobility()
    }

    /// Adds the steps that change the score too much for it to be trusted before they are tried.
    fn noisy_steps(&self, _steps: &mut Steps) {}

    /// The rank of a step among the noisy ones: positive if it takes from the opponent, negative if from the mover.
    fn gain(&self, _step: Step) -> i32 {
        0
    }

    /// Whether a noisy step is likely to lose more in the reply than it gains.
    fn is_costly(&self, _step: Step) -> bool {
        false
    }
}

/// 4 × log₂ of a value below 65,536.
#[inline(always)]
pub fn quarter_bits(value: u64) -> i32 {
    value.pow(4).ilog2() as i32
}
