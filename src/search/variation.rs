//! Principal variations, collected as steps.

use super::score::MAX_PLY;
use crate::rules::{Step, Tactics};

/// The best line found below each node of the current line, last step first.
pub struct Variations(Vec<Vec<Step>>);

impl Default for Variations {
    fn default() -> Self {
        Self(vec![Vec::new(); 2 * (MAX_PLY + 1)])
    }
}

/// A node's place in the current line.
#[inline(always)]
pub fn height(position: &impl Tactics, ply: i32) -> usize {
    2 * ply as usize + usize::from(position.halfway())
}

impl Variations {
    #[inline(always)]
    pub fn clear(&mut self, height: usize) {
        self.0[height].clear();
    }

    /// Makes `step` and the line below `child` the line at `height`.
    pub fn extend(&mut self, height: usize, step: Step, child: usize) {
        self.0.swap(height, child);
        self.0[height].push(step);
    }

    pub fn steps(&self, height: usize) -> impl Iterator<Item = Step> {
        self.0[height].iter().rev().copied()
    }
}
