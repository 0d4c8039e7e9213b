//! Neutreeko, which has no neutral piece and so one set of weights.

use super::{Evaluate, Hints, Layout, Planes};
use crate::rules::Game;
use crate::rules::neutreeko::Board;

impl Evaluate for Board {
    #[inline(always)]
    fn layout(&self) -> Layout {
        Layout::on(self.terrain, false)
    }

    #[inline(always)]
    fn planes(&self) -> Planes {
        let holes = self.terrain.holes;
        [self.ours | holes, self.theirs | holes, 0, 0, 0, 0, 0, 0]
    }
}

impl Hints for Board {
    fn mobility(&self) -> i32 {
        self.count_turns() as i32
    }
}
