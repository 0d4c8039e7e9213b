//! Where the search spends less than the iteration's depth. These are guesses, so none may produce a mate score, and
//! none that skips a step may be applied while every step so far is lost.

use super::tuning::Tuning;
use crate::eval::quarter_bits;

/// Reductions are added up in these parts of a turn.
const GRAIN: i32 = 64;
/// How far below alpha a step's guess may be before it is reduced no further.
const WIDEST_SHORTFALL: i32 = 600;
/// How much less deeply ProbCut searches.
pub const PROBCUT_REDUCTION: i32 = 3;

/// What is known of a quiet step that ends the turn, before it is searched.
pub struct Prospect {
    /// How many steps were tried before it.
    pub index: usize,
    pub history: i32,
    /// By how much the guess at its score is below alpha, or 0 without one.
    pub shortfall: i32,
    pub pv: bool,
    /// Whether the table has a step for the node.
    pub has_table_step: bool,
}

/// 16 × log₂ of the depth × log₂ of a step's place in the order.
#[inline(always)]
fn lateness(depth: i32, index: usize) -> i32 {
    quarter_bits(depth as u64) * quarter_bits(index as u64 + 1)
}

impl Tuning {
    /// By how much the static score must exceed beta for a node near the leaves to be taken on trust.
    #[inline(always)]
    pub fn reverse_futility_margin(&self, depth: i32) -> Option<i32> {
        (depth <= 3).then_some(self.reverse_futility_base + self.reverse_futility * depth)
    }

    /// By how much a shallow search must exceed beta to be taken on trust.
    #[inline(always)]
    pub fn probcut_margin(&self, depth: i32) -> Option<i32> {
        (self.probcut > 0 && depth > PROBCUT_REDUCTION).then_some(self.probcut)
    }

    /// Futility pruning: whether a step is guessed to fall so far short of alpha that it and the rest are given up.
    #[inline(always)]
    pub fn futility_prunes(&self, depth: i32, shortfall: i32) -> bool {
        depth <= self.futility_depth && shortfall >= self.futility_base + self.futility * (depth - 1)
    }

    /// Late-move pruning: whether the quiet steps that would end the turn are given up from the `index`th on.
    #[inline(always)]
    pub fn late_move_prunes(&self, depth: i32, index: usize) -> bool {
        self.late_move_base > 0 && index as i32 >= (self.late_move_base + self.late_move * depth * depth) / 16
    }

    /// Late-move reduction: the turns taken from a quiet step that ends the turn.
    #[inline(always)]
    pub fn reduction(&self, depth: i32, step: &Prospect) -> i32 {
        let parts = lateness(depth, step.index) * self.reduction / 16
            + if step.pv { self.reduction_pv } else { self.reduction_base }
            + if step.has_table_step { 0 } else { self.reduction_no_table_step }
            + step.shortfall.clamp(-self.widest_surplus, WIDEST_SHORTFALL) * self.reduction_shortfall / 256
            - step.history * self.reduction_history / 8192;
        (parts / GRAIN).max(0)
    }

    /// The turns taken from the neutral piece's `index`th step. The turn that it begins is always left.
    #[inline(always)]
    pub fn neutral_reduction(&self, depth: i32, index: usize) -> i32 {
        (lateness(depth, index) * self.reduction_neutral / 16 / GRAIN).min(depth - 1)
    }

    /// The turns taken from the root's `index`th turn. The reply to it is always searched.
    pub fn root_reduction(&self, depth: i32, index: usize) -> i32 {
        ((lateness(depth, index) * self.reduction_root / 16 - GRAIN / 4) / GRAIN).min(depth - 2).max(0)
    }
}

/// Delta pruning: whether a capture at a leaf is too small to bring the static score up to alpha.
#[inline(always)]
pub fn delta_prunes(static_score: i32, gain: i32, alpha: i32) -> bool {
    static_score + gain + 150 <= alpha
}

/// How far from the last iteration's score the root's window reaches, at first and after each miss.
pub fn aspiration_margins(depth: i32, last: i32) -> impl Iterator<Item = i32> {
    [40, 120, 360].into_iter().filter(move |_| depth >= 4 && last.abs() < 1000)
}
