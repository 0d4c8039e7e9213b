//! Neutreeko is won by keeping one's pawns together.

use super::{Evaluate, Hints, Layout, Planes};
use crate::rules::geometry::NEIGHBOURS;
use crate::rules::neutreeko::Board;
use crate::rules::{Game, squares};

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

    fn estimate(&self) -> i32 {
        let contacts =
            |pawns| squares(pawns).map(|at| (NEIGHBOURS[at.index()] & pawns).count_ones() as i32).sum::<i32>();
        10 * (contacts(self.ours) - contacts(self.theirs))
    }
}

impl Hints for Board {
    fn mobility(&self) -> i32 {
        self.count_turns() as i32
    }
}
