//! Neutral King Chess: captures and promotions are what must be resolved before a score is trusted.

use super::{Evaluate, FREE, Hints, Layout, Planes};
use crate::rules::neutral_king::{Board, Man};
use crate::rules::{Game, Square, Step, Steps, Tactics};

/// In the order of [`Man`].
const WORTH: [i32; 4] = [100, 310, 320, 510];

#[inline(always)]
fn worth(board: &Board, square: Square) -> i32 {
    board.man_at(square).map_or(0, |man| WORTH[man as usize])
}

impl Evaluate for Board {
    #[inline(always)]
    fn layout(&self) -> Layout {
        Layout::CHESS
    }

    #[inline(always)]
    fn planes(&self) -> Planes {
        let sides = [self.men(self.side()), self.men(!self.side())];
        std::array::from_fn(|plane| self.all(Man::ALL[plane / 2]) & sides[plane % 2])
    }
}

impl Hints for Board {
    #[inline(always)]
    fn mobility(&self) -> i32 {
        self.count_turns() as i32
    }

    #[inline(always)]
    fn rough_mobility(&self) -> i32 {
        if self.in_check() { 0 } else { FREE }
    }

    #[inline(always)]
    fn noisy_steps(&self, steps: &mut Steps) {
        self.generate::<false>(steps);
    }

    /// The dearest victim first, and for it the cheapest man. The king risks nothing.
    #[inline(always)]
    fn gain(&self, step: Step) -> i32 {
        let worth = |square| worth(self, square);
        let promoted = WORTH[step.promotion()] - WORTH[Man::Pawn as usize];
        match step.to().bit() {
            to if to & self.men(!self.side()) != 0 => worth(step.to()) + promoted - worth(step.from()) / 16,
            to if to & self.men(self.side()) != 0 => -worth(step.to()),
            _ => promoted,
        }
    }

    /// A man takes a cheaper one that is guarded.
    #[inline(always)]
    fn is_costly(&self, step: Step) -> bool {
        let occupied = self.all_men() & !step.from().bit() | self.neutral().bit();
        worth(self, step.from()) > worth(self, step.to()) + WORTH[Man::Pawn as usize] / 2
            && self.attackers(step.to(), occupied) & self.men(!self.side()) != 0
    }
}
