//! The Neutron games are won by leaving the opponent no safe turn.

use super::evaluator::Scores;
use super::{Evaluate, Evaluator, FREE, Hints, Layout, Planes};
use crate::rules::neutron::{Board, Kind, Shape};
use crate::rules::{Describe, Game, Step, squares};

impl<S: Shape> Evaluate for Board<S> {
    #[inline(always)]
    fn layout(&self) -> Layout {
        Layout::on(self.terrain(), true)
    }

    #[inline(always)]
    fn planes(&self) -> Planes {
        let (ours, theirs) = (self.ours, self.theirs);
        let (p, h, c, n) =
            (self.all(Kind::Pawn), self.all(Kind::Hopper), self.all(Kind::Castle), self.all(Kind::Knight));
        // A view may be flipped or mirrored, and holes need not be symmetric, so they are shown, as pawns of both sides.
        let holes = self.terrain().holes;
        [ours & p | holes, theirs & p | holes, ours & h, theirs & h, ours & c, theirs & c, ours & n, theirs & n]
    }

    /// But for a Castle's, a step changes just two inputs of the position after a pass. With the neutron on the middle
    /// file that may be seen mirrored where the step's own position is not, which is why this is only a guess.
    #[inline(always)]
    fn guess_each(&self, steps: &[Step], evaluator: &mut Evaluator, mut visit: impl FnMut(usize, i32)) {
        let passed = self.passed();
        let mut replies = Scores::new();
        evaluator.score_each(&passed.planes(), passed.viewpoint(), steps, &mut replies);
        for (index, (&step, &reply)) in steps.iter().zip(&replies).enumerate() {
            let is_castle = step.from().bit() & self.all(Kind::Castle) != 0;
            visit(index, if is_castle { self.score_after(step, evaluator) } else { -reply });
        }
    }
}

impl<S: Shape> Hints for Board<S> {
    #[inline(always)]
    fn mobility(&self) -> i32 {
        if !self.neutron_due() {
            return self.count_safe_piece_moves() as i32;
        }
        let mut total = 0;
        for stop in squares(self.playable_stops()) {
            total += self.with_neutron_on(stop).count_safe_piece_moves() as i32;
        }
        total
    }

    /// By the lanes that each stop leaves open to the opponent: with none nearly any piece move will do, with one only
    /// a block, and with two nothing.
    #[inline(always)]
    fn rough_mobility(&self) -> i32 {
        let (terrain, filled, mut total) = (self.terrain(), !self.empty() & !self.neutral().bit(), 0);
        for stop in squares(self.neutron_stops() & !terrain.homes) {
            let open =
                terrain.lanes(stop, !self.side()).iter().filter(|&lane| lane & (filled | stop.bit()) == 0).count();
            total += [FREE, 1, 0, 0][open];
        }
        total
    }
}
