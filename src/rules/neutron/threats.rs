//! Threats decide Neutron. The neutron has at most three lanes to a home rank, and they never cross: a piece move must
//! fill a lane that is open towards the opponent, and must not leave one that it alone closes.

use super::{Board, Kind, Shape};
use crate::rules::geometry::{count_slides, count_slides_to, either_side};
use crate::rules::step::add;
use crate::rules::{Color, Game, Square, Step, Steps, TableKey, Tactics, Verdict, squares};

impl<S: Shape> Board<S> {
    /// Whether the neutron could go straight to `home`.
    #[inline(always)]
    fn lane_is_open(&self, home: Color) -> bool {
        let filled = !self.empty();
        self.terrain().lanes(self.neutron, home).iter().fold(false, |open, lane| open | (lane & filled == 0))
    }

    /// With a piece to move: the squares on which it must land, and the pieces that alone close a lane.
    #[inline(always)]
    fn duties(&self) -> (u64, u64) {
        let (mut to_fill, mut pinned, filled) = (u64::MAX, 0, !self.empty());
        for lane in self.terrain().lanes(self.neutron, !self.side) {
            let guards = lane & filled;
            to_fill &= if guards == 0 { *lane } else { u64::MAX };
            pinned |= if guards & guards.wrapping_sub(1) == 0 { guards } else { 0 };
        }
        (to_fill, pinned)
    }

    /// With a piece to move: how many moves do not lose by the opponent's next neutron move.
    #[inline(always)]
    pub fn count_safe_piece_moves(&self) -> u32 {
        let (to_fill, pinned) = self.duties();
        let sliders = self.plain_sliders() & !pinned;
        let mut count = match to_fill {
            0 => 0,
            u64::MAX => count_slides(sliders, self.empty()),
            lane => count_slides_to(sliders, self.empty(), lane),
        };
        self.for_each_safe_piece(
            self.ours & !sliders,
            #[inline(always)]
            |_, targets| count += targets.count_ones(),
        );
        count
    }

    /// Calls `visit` with each of the mover's pieces among `movers`, and the targets of its safe moves.
    #[inline(always)]
    fn for_each_safe_piece(&self, movers: u64, mut visit: impl FnMut(Square, u64)) {
        let (lanes, (to_fill, pinned)) = (self.terrain().lanes(self.neutron, !self.side), self.duties());
        let castles = movers & self.all(Kind::Castle);
        match to_fill {
            // Two lanes are open.
            0 => {}
            u64::MAX => self.for_each_piece(
                movers & !castles,
                #[inline(always)]
                |from, targets| {
                    let held = pinned & from.bit();
                    let own_lane = lanes.iter().fold(!0, |own, &lane| if lane & held != 0 { lane } else { own });
                    visit(from, targets & own_lane);
                },
            ),
            _ => self.for_each_piece(
                movers & !castles & !pinned,
                #[inline(always)]
                |from, targets| visit(from, targets & to_fill),
            ),
        }

        // A Castle moves two things at once, perhaps the neutron, so each of its moves is simply tried.
        for from in squares(castles) {
            let mut safe = 0;
            for to in squares(self.castle_targets(from)) {
                let next = self.play(Step::new(from, to));
                safe |= if matches!(next.verdict(), Some(Verdict::Win(_))) { 0 } else { to.bit() };
            }
            visit(from, safe);
        }
    }

    /// Only a Castle that stands on a home rank can put the neutron there.
    #[inline(always)]
    fn castle_at_home(&self) -> bool {
        self.all(Kind::Castle) & self.terrain().homes != 0
    }

    /// With a piece to move: false only if no move wins within `turns`, which is 1 or 2. Either way the opponent
    /// must be left without a playable stop.
    #[inline(always)]
    fn may_trap(&self, turns: i32) -> bool {
        let castles = self.ours & self.all(Kind::Castle);
        if castles != 0 && self.castles_may_trap(castles, turns) {
            return true;
        }
        // A piece takes one square from the neutron, and may by leaving stretch one more slide to a home rank.
        let (exits, most) = match turns {
            1 => (self.terrain().neutron_exits(self.neutron, self.empty()), 1),
            _ => (self.neutron_stops() & !self.terrain().homes, 2),
        };
        exits.count_ones() <= most || self.pawn_room(!self.side) <= 2
    }

    #[inline(always)]
    fn castles_may_trap(&self, castles: u64, turns: i32) -> bool {
        for from in squares(castles) {
            for to in squares(self.castle_targets(from)) {
                if self.may_trap_by(Step::new(from, to), turns) {
                    return true;
                }
            }
        }
        false
    }

    /// [`Self::may_trap`] for one move, which is not played: only the squares that it fills and empties count.
    #[inline(always)]
    fn may_trap_by(&self, step: Step, turns: i32) -> bool {
        let is_castle = self.all(Kind::Castle) & step.from().bit() != 0;
        let (taken, put) = if is_castle { either_side(step.from(), step.to()) } else { (step.from(), step.to()) };
        let empty = (self.empty() | step.from().bit() | taken.bit()) & !(step.to().bit() | put.bit());
        let (terrain, neutron) = (self.terrain(), if taken == self.neutron { put } else { self.neutron });
        let ways = match turns {
            1 => terrain.neutron_exits(neutron, empty),
            _ => terrain.neutron_targets(neutron, empty) & !terrain.homes,
        };
        let room = terrain.room_of(!self.side, self.theirs & self.all(Kind::Pawn) & !taken.bit()) & empty;
        ways == 0 || room.count_ones() <= 1
    }
}

impl<S: Shape> Tactics for Board<S> {
    const SELF_DEFEAT: bool = true;
    const HAS_TWO_STEPS: bool = true;

    #[inline(always)]
    fn verdict(&self) -> Option<Verdict> {
        match self.neutron_home() {
            Some(winner) if winner == self.side => Some(Verdict::Win(0)),
            Some(_) => Some(Verdict::Loss(0)),
            None => (self.neutron_due && self.lane_is_open(self.side)).then_some(Verdict::Win(1)),
        }
    }

    #[inline(always)]
    fn candidates(&self, steps: &mut Steps) {
        if self.neutron_due {
            add(steps, self.neutron, self.playable_stops());
        } else {
            self.for_each_safe_piece(
                self.ours,
                #[inline(always)]
                |from, targets| add(steps, from, targets),
            );
        }
    }

    #[inline(always)]
    fn forced_result(&self) -> Verdict {
        if self.neutron_due {
            return Verdict::Loss(u8::from(self.lane_is_open(!self.side)));
        }
        if !self.castle_at_home() {
            return Verdict::Loss(if self.has_piece_move() { 2 } else { 0 });
        }
        let mut steps = Steps::new();
        self.legal_steps(&mut steps);
        let lengths = steps.iter().map(|&step| if self.play(step).neutron_home().is_some() { 1 } else { 2 });
        Verdict::Loss(lengths.max().unwrap_or(0))
    }

    #[inline(always)]
    fn may_win_within(&self, turns: i32) -> bool {
        turns > 2 || turns > 0 && (self.neutron_due || self.castle_at_home() || self.may_trap(turns))
    }

    #[inline(always)]
    fn may_win_by(&self, step: Step, turns: i32) -> bool {
        turns > 2 || self.neutron_due || self.castle_at_home() || self.may_trap_by(step, turns)
    }

    #[inline(always)]
    fn may_lose_within(&self, turns: i32) -> bool {
        turns > 1
            || self.castle_at_home()
            || if self.neutron_due { self.playable_stops() == 0 } else { !self.has_piece_move() }
    }

    #[inline(always)]
    fn halfway(&self) -> bool {
        !self.neutron_due
    }

    #[inline(always)]
    fn table_key(&self) -> TableKey {
        self.terrain().table_key(self.keys)
    }

    #[inline(always)]
    fn second_key(&self) -> u64 {
        self.terrain().second_key(self.keys)
    }
}
