//! The Neutron games are won by leaving the opponent no safe place for the neutron.

use super::Evaluate;
use crate::game::neutron::{Board, Shape};
use crate::game::{Color, Game, squares};

/// What a stop is worth to the mover by the number of lanes that it opens to the opponent: one can be closed.
const STOP_BY_OPEN_LANES: [i32; 4] = [3, 1, 0, 0];
/// The first safe stops matter most.
const BY_STOPS: [i32; 13] = [-500, -190, -120, -70, -40, -15, 5, 20, 32, 42, 50, 56, 60];
const OPEN_HOME_SQUARE: i32 = 45;
const NEUTRON_ADVANCE: i32 = 15;

#[inline(always)]
fn stops_worth<S: Shape>(board: &Board<S>) -> i32 {
    let mut worth = 0;
    for stop in squares(board.playable_stops()) {
        worth += STOP_BY_OPEN_LANES[board.open_lanes_from(stop, !board.side())];
    }
    worth
}

impl<S: Shape> Evaluate for Board<S> {
    const MOVES_AHEAD: u32 = 16;

    #[inline(always)]
    fn evaluate(&self) -> i32 {
        let open = |home: Color| (S::HOME[home as usize] & self.empty()).count_ones() as i32;
        let towards_white = i32::from(S::SIZE / 2) - i32::from(self.neutral().rank());
        let advance = if self.side() == Color::White { towards_white } else { -towards_white };
        BY_STOPS[(stops_worth(self) as usize).min(BY_STOPS.len() - 1)]
            + OPEN_HOME_SQUARE * (open(self.side()) - open(!self.side()))
            + NEUTRON_ADVANCE * advance
    }

    #[inline(always)]
    fn freedom(&self) -> i32 {
        let safe_moves = |board: &Self| {
            let mut count = 0;
            board.for_each_safe_piece(|_, targets| count += targets.count_ones() as i32);
            count
        };
        if !self.neutron_due() {
            return safe_moves(self);
        }
        let mut total = 0;
        for stop in squares(self.playable_stops()) {
            total += safe_moves(&self.with_neutron_on(stop));
        }
        total
    }
}
