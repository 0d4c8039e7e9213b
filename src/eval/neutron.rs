//! The Neutron games are won by leaving the opponent no safe turn.

use super::layout::Subject;
use super::{Evaluate, Evaluator, Hints, Layout, MAX_PLANES, Planes, quarter_bits};
use crate::rules::neutron::{Board, Kind, Shape};
use crate::rules::{Color, Describe, Game, Step, Variant, squares};
use crate::system::cpu::Cpu;

#[inline(always)]
fn safe_piece_moves<S: Shape>(board: &Board<S>) -> i32 {
    let mut count = 0;
    board.for_each_safe_piece(
        #[inline(always)]
        |_, targets| count += targets.count_ones() as i32,
    );
    count
}

/// The width of a compiled board's network.
const fn neurons(variant: Variant) -> usize {
    match variant {
        Variant::Neutron | Variant::Bobail => 192,
        Variant::Neutron7 => 128,
        Variant::Neutron45 => 64,
        _ => panic!("a board that is compiled in needs its own width"),
    }
}

impl<S: Shape> Evaluate for Board<S> {
    #[inline(always)]
    fn layout(&self) -> Layout {
        let compiled =
            const { if let Some(variant) = S::COMPILED_FOR { Some((variant.name(), neurons(variant))) } else { None } };
        let general = Layout::on(self.terrain(), true);
        compiled.map_or(general, |(name, hidden)| Layout { subject: Subject::Named(name), hidden, ..general })
    }

    #[inline(always)]
    fn planes(&self) -> Planes {
        let (ours, theirs) = (self.ours, self.theirs);
        let (p, h, c, n) =
            (self.all(Kind::Pawn), self.all(Kind::Hopper), self.all(Kind::Castle), self.all(Kind::Knight));
        // A view may be flipped or mirrored, so holes that need not be symmetric are shown, as pawns of both sides.
        let holes = if S::COMPILED_FOR.is_some() { 0 } else { self.terrain().holes };
        [ours & p | holes, theirs & p | holes, ours & h, theirs & h, ours & c, theirs & c, ours & n, theirs & n]
    }

    /// But for a Castle's, a step changes just two inputs of the position after a pass. With the neutron on the middle
    /// file that may be seen mirrored where the step's own position is not, which is why this is only a guess.
    #[inline(always)]
    fn guess_each(
        &self,
        cpu: impl Cpu,
        steps: &[Step],
        mut evaluator: Option<&mut Evaluator>,
        mut visit: impl FnMut(usize, i32),
    ) {
        let mut guessed = 0;
        let of_pieces = |pieces: u64| steps.iter().enumerate().filter(move |(_, step)| step.from().bit() & pieces != 0);
        if let Some(evaluator) = evaluator.as_deref_mut() {
            let neurons = self.passed().neurons(cpu, evaluator);
            guessed = !self.all(Kind::Castle);
            for (index, step) in of_pieces(guessed) {
                // The planes begin with the pawns, which are the last kind, and the mover is now the opponent.
                let plane = (2 * self.kind_at(step.from()) as usize + 3) % MAX_PLANES;
                visit(index, -neurons.score_with(plane, *step));
            }
        }
        for (index, &step) in of_pieces(!guessed) {
            visit(index, self.score_after(cpu, step, evaluator.as_deref_mut()));
        }
    }

    /// Safe turns count on a logarithmic scale, the mover's for more. So does room on one's home rank.
    #[inline(always)]
    fn estimate(&self) -> i32 {
        if S::COMPILED_FOR.is_some() {
            unreachable!("every compiled board has a network");
        }
        let choice = |board: &Self| quarter_bits(board.mobility() as u64 + 2);
        let open = self.terrain().homes & self.empty();
        let (first, last) = ((open & 0xff).count_ones() as i32, (open >> 8).count_ones() as i32);
        let room = if self.side() == Color::White { first - last } else { last - first };
        24 * choice(self) - 16 * choice(&self.passed()) + 40 * room - 130
    }
}

impl<S: Shape> Hints for Board<S> {
    #[inline(always)]
    fn mobility(&self) -> i32 {
        self.mobility_up_to(i32::MAX)
    }

    #[inline(always)]
    fn mobility_up_to(&self, enough: i32) -> i32 {
        if !self.neutron_due() {
            return safe_piece_moves(self).min(enough);
        }
        let mut total = 0;
        for stop in squares(self.playable_stops()) {
            total += safe_piece_moves(&self.with_neutron_on(stop));
            if enough < i32::MAX && total >= enough {
                return enough;
            }
        }
        total
    }
}
